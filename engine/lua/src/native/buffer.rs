//! A string under construction, which pays its own fuel and keeps within the memory limit.

use gc_arena::{Collect, metrics::Metrics};

use crate::{Context, MEMORY_LIMIT, Str, meter::OutOfMemory};

/// It may live in a [`Task`](super::Task), across pauses. It reports its length to the collector itself,
/// because a vector with the collector's allocator copies one byte at a time.
#[derive(Collect)]
#[collect(require_static)]
pub struct Buffer {
    bytes: Vec<u8>,
    metrics: Metrics,
}

impl Buffer {
    pub fn new(ctx: Context) -> Self {
        Buffer { bytes: Vec::new(), metrics: ctx.mutation().metrics().clone() }
    }

    pub fn push(&mut self, ctx: Context, bytes: impl AsRef<[u8]>) -> Result<(), OutOfMemory> {
        let bytes = bytes.as_ref();
        self.pay_for(ctx, bytes.len())?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Appends a copy of a part of itself.
    pub fn push_again(&mut self, ctx: Context, part: std::ops::Range<usize>) -> Result<(), OutOfMemory> {
        self.pay_for(ctx, part.len())?;
        self.bytes.extend_from_within(part);
        Ok(())
    }

    fn pay_for(&self, ctx: Context, bytes: usize) -> Result<(), OutOfMemory> {
        if self.bytes.len() + bytes >= MEMORY_LIMIT {
            return Err(OutOfMemory);
        }
        ctx.charge(1);
        ctx.reserve(bytes)?;
        self.metrics.mark_external_allocation(bytes);
        Ok(())
    }

    pub fn to_string<'gc>(&self, ctx: Context<'gc>) -> Str<'gc> {
        ctx.string(&self.bytes)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        self.metrics.mark_external_deallocation(self.bytes.len());
    }
}

impl std::ops::Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}
