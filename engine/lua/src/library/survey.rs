//! Looks at a table's keys, so that an encoder can choose between an array and a map.

use gc_arena::Collect;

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
    /// The largest key, as long as every key is a whole number from 1 up. cjson keeps it in an `int`, so
    /// a key that is too big for one wipes out those before it.
    pub largest_index: Option<usize>,
    pub has_huge_index: bool,
}

impl<'gc> Survey<'gc> {
    pub fn of(table: Table<'gc>) -> Self {
        Survey { table, key: Value::Nil, entries: 0, largest_index: Some(0), has_huge_index: false }
    }

    /// Takes in one more key. Returns false when there is none.
    pub fn step(&mut self, call: &Call<'gc, '_>) -> Result<'gc, bool> {
        let Some((key, _)) = self.table.next(call.ctx, self.key)? else { return Ok(false) };
        (self.key, self.entries) = (key, self.entries + 1);
        self.largest_index = match key {
            Value::Number(index) if index > i32::MAX.into() && index.floor() == index => {
                self.has_huge_index = true;
                self.largest_index.and(Some(0))
            }
            Value::Number(index) if index >= 1.0 && index.floor() == index => {
                self.largest_index.map(|largest| largest.max(index as usize))
            }
            _ => None,
        };
        Ok(true)
    }
}
