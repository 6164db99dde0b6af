//! Part of a global table, copied into a piccolo table.
//!
//! Reading one of our tables takes a call of the runtime, and reading piccolo's takes a plain instruction. So for
//! `redis.call` or `KEYS[1]`, compiled code looks in the mirror first. Nil or false there means "ask the table".
//!
//! A frozen table shows its fields. Any other shows the first items that the host gave it, until it is written to.

use gc_arena::Collect;

use crate::{Context, Value};

/// Each takes time to copy, whether or not the script reads it.
const MAX_ITEMS: usize = 8;

#[derive(Collect)]
#[collect(no_drop)]
pub struct Mirror<'gc> {
    pub table: piccolo::Table<'gc>,
    items: u8,
}

impl<'gc> Mirror<'gc> {
    pub fn new(ctx: Context<'gc>) -> Self {
        Mirror { table: piccolo::Table::new(ctx.mutation()), items: 0 }
    }

    /// Takes the place of the items that it showed before.
    pub fn show_items(&mut self, ctx: Context<'gc>, items: &[Value<'gc>]) {
        let shown = items.len().min(MAX_ITEMS);
        for index in 0..shown.max(self.items.into()) {
            // Removing a key from a piccolo table can make it panic later.
            let item = items.get(index).map_or(false.into(), |item| item.into_register(ctx));
            self.table
                .set_value(ctx.mutation(), (index as i64 + 1).into(), item)
                .expect("an integer is a valid key");
        }
        self.items = shown as u8;
    }
}
