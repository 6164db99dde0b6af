//! Rewrites a long string a piece at a time, so that the work can pause.

use std::ops::Range;

use gc_arena::Collect;

use crate::native::{Buffer, Call, Result};

/// How many bytes are handled between two looks at the fuel.
pub const PIECE: usize = 4096;

/// The part of a string that is still to be rewritten.
#[derive(Default, Collect)]
#[collect(require_static)]
pub struct Pieces(Range<usize>);

impl Pieces {
    pub fn of(source: &[u8]) -> Self {
        Pieces(0..source.len())
    }

    /// Appends what `rewrite` makes of each piece. Returns false if it is time to pause first.
    pub fn write<'gc>(
        &mut self,
        call: &Call<'gc, '_>,
        output: &mut Buffer,
        rewrite: impl Fn(Range<usize>) -> Vec<u8>,
    ) -> Result<'gc, bool> {
        while !self.0.is_empty() {
            if call.should_pause() {
                return Ok(false);
            }
            let piece = self.0.start..self.0.end.min(self.0.start + PIECE);
            self.0.start = piece.end;
            call.ctx.charge_bytes(piece.len());
            output.push(call.ctx, rewrite(piece))?;
        }
        Ok(true)
    }
}
