//! Looks at a table's keys, so that an encoder can choose between an array and a map.

use gc_arena::Collect;

use super::casts;
use crate::{
    Table, Value,
    native::{Call, Result},
};

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub struct Survey<'gc> {
    pub table: Table<'gc>,
    key: Value<'gc>,
    pub entries: usize,
    /// The largest key, as long as every key is a positive `int`.
    pub largest_index: Option<usize>,
}

impl<'gc> Survey<'gc> {
    pub fn of(table: Table<'gc>) -> Self {
        Survey { table, key: Value::Nil, entries: 0, largest_index: Some(0) }
    }

    /// Takes in one more key. Returns false when there is none.
    pub fn step(&mut self, call: &Call<'gc, '_>) -> Result<'gc, bool> {
        let Some((key, _)) = self.table.next(call.ctx, self.key)? else { return Ok(false) };
        (self.key, self.entries) = (key, self.entries + 1);
        self.largest_index = match key {
            Value::Number(index) if index >= 1.0 && f64::from(casts::to_int(index)) == index => {
                self.largest_index.map(|largest| largest.max(index as usize))
            }
            _ => None,
        };
        Ok(true)
    }
}
