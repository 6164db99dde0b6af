//! Lets an encoder copy what it wrote for a table, when it meets that table again.
//!
//! Sixty tables that each hold the previous one twice encode to 2^60 items. Copying reaches the
//! memory limit in a moment, where walking the items would take a minute.

use std::ops::Range;

use gc_arena::{Collect, Gc};
use rustc_hash::FxHashMap;

use crate::{
    Context, Table,
    native::{Buffer, Result},
};

/// Shorter encodings are cheaper to make again than to remember.
const WORTH_REMEMBERING: usize = 256;
const MAX_REMEMBERED: usize = 1 << 16;

/// A table's address, and how deep it lay. Depth changes an encoding, because nesting is limited. The
/// address is only ever looked up, so no result depends on it.
type Place = (usize, usize);

fn place(table: Table, depth: usize) -> Place {
    (Gc::as_ptr(table.userdata().into_inner()).addr(), depth)
}

/// It holds good only while no Lua code runs, since that could change or free a table.
#[derive(Default, Collect)]
#[collect(require_static)]
pub struct Repeats(FxHashMap<Place, Range<usize>>);

impl Repeats {
    pub fn remember(&mut self, table: Table, depth: usize, written: Range<usize>) {
        if written.len() < WORTH_REMEMBERING {
            return;
        }
        if self.0.len() == MAX_REMEMBERED {
            self.0.clear();
        }
        self.0.insert(place(table, depth), written);
    }

    /// Returns false if the table has to be encoded.
    pub fn copy<'gc>(
        &self,
        ctx: Context<'gc>,
        table: Table,
        depth: usize,
        output: &mut Buffer,
    ) -> Result<'gc, bool> {
        let Some(written) = self.0.get(&place(table, depth)) else { return Ok(false) };
        output.push_again(ctx, written.clone())?;
        Ok(true)
    }
}
