//! A string under construction, which pays its own fuel and keeps within the memory limit.

use allocator_api2::vec::Vec;
use gc_arena::{Collect, allocator_api::MetricsAlloc};

use crate::{Context, MEMORY_LIMIT, Str, meter::OutOfMemory};

/// It may live in a [`Task`](super::Task), across pauses.
#[derive(Collect)]
#[collect(no_drop)]
pub struct Buffer<'gc>(Vec<u8, MetricsAlloc<'gc>>);

impl<'gc> Buffer<'gc> {
    pub fn new(ctx: Context<'gc>) -> Self {
        Buffer(Vec::new_in(MetricsAlloc::new(ctx.mutation())))
    }

    pub fn push(&mut self, ctx: Context<'gc>, bytes: impl AsRef<[u8]>) -> Result<(), OutOfMemory> {
        let bytes = bytes.as_ref();
        self.pay_for(ctx, bytes.len())?;
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends a copy of a part of itself.
    pub fn push_again(&mut self, ctx: Context<'gc>, part: std::ops::Range<usize>) -> Result<(), OutOfMemory> {
        self.pay_for(ctx, part.len())?;
        self.0.extend_from_within(part);
        Ok(())
    }

    fn pay_for(&self, ctx: Context<'gc>, bytes: usize) -> Result<(), OutOfMemory> {
        if self.0.len() + bytes >= MEMORY_LIMIT {
            return Err(OutOfMemory);
        }
        ctx.charge(1);
        ctx.reserve(bytes)
    }

    pub fn to_string(&self, ctx: Context<'gc>) -> Str<'gc> {
        ctx.string(&self.0)
    }
}

impl std::ops::Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}
