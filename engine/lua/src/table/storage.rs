//! A table's contents: which keys go in the array part, and when both parts are resized.

use allocator_api2::vec::Vec;
use gc_arena::{Collect, allocator_api::MetricsAlloc};

use super::{Table, TableError, hash_part::HashPart, mirror::Mirror};
use crate::{Context, Value};

const SLOT_BYTES: usize = 16;
/// What it costs to look for the next entry.
const POSITIONS_PER_FUEL: usize = 8;
/// Keys above 2 to this power never go in the array part.
const MAX_ARRAY_BITS: usize = 26;
/// A table grows no further. A script that fills one without end would take too long to run out of memory.
const MAX_KEYS: usize = 1 << 21;
const MAX_HASHED_KEYS: usize = 1 << 20;

type Entry<'gc> = (Value<'gc>, Value<'gc>);

#[derive(Collect)]
#[collect(no_drop)]
pub struct Storage<'gc> {
    array: Vec<Value<'gc>, MetricsAlloc<'gc>>,
    hash: HashPart<'gc>,
    pub metatable: Option<Table<'gc>>,
    pub mirror: Option<Mirror<'gc>>,
}

/// The place that a key would have in a long enough array part.
#[inline]
fn array_index(key: Value) -> Option<usize> {
    let Value::Number(number) = key else { return None };
    let whole = number as u32;
    (whole > 0 && f64::from(whole) == number).then(|| whole as usize - 1)
}

impl<'gc> Storage<'gc> {
    pub fn new(ctx: Context<'gc>) -> Self {
        let array = Vec::new_in(MetricsAlloc::new(ctx.mutation()));
        Storage { array, hash: HashPart::new(ctx), metatable: None, mirror: None }
    }

    pub fn renew_as_list(&mut self, ctx: Context<'gc>, words: &[impl AsRef<[u8]>]) -> Result<(), TableError> {
        if self.array.len() != words.len() || !self.hash.nodes.is_empty() {
            *self = Storage { mirror: self.mirror.take(), ..Storage::new(ctx) };
            self.grow_array(ctx, words.len())?;
        }
        self.metatable = None;
        for (item, word) in self.array.iter_mut().zip(words) {
            // Scripts are often run with some of the same arguments as the last time.
            if !matches!(*item, Value::String(old) if *old == *word.as_ref()) {
                *item = Value::String(ctx.string(word.as_ref()));
            }
        }
        if let Some(mirror) = &mut self.mirror {
            mirror.show_items(ctx, &self.array);
        }
        Ok(())
    }

    #[inline]
    fn array_slot(&self, key: Value) -> Option<usize> {
        array_index(key).filter(|&index| index < self.array.len())
    }

    #[inline]
    pub fn get(&self, ctx: Context<'gc>, key: Value<'gc>) -> Value<'gc> {
        match self.array_slot(key) {
            Some(index) => self.array[index],
            None => self.hash.find(ctx, key).map_or(Value::Nil, |at| self.hash.nodes[at].value),
        }
    }

    pub fn field(&self, ctx: Context<'gc>, name: &[u8]) -> Value<'gc> {
        self.hash.find_string(ctx, name).map_or(Value::Nil, |at| self.hash.nodes[at].value)
    }

    #[inline]
    pub fn item_mut(&mut self, key: Value<'gc>) -> Option<&mut Value<'gc>> {
        self.array.get_mut(array_index(key)?)
    }

    /// As in 5.1, setting a missing key to nil still takes a node, and may resize the table.
    pub fn set(&mut self, ctx: Context<'gc>, key: Value<'gc>, value: Value<'gc>) -> Result<(), TableError> {
        match key {
            Value::Nil => return Err(TableError::NilKey),
            Value::Number(number) if number.is_nan() => return Err(TableError::NanKey),
            _ => {}
        }
        if let Some(item) = self.item_mut(key) {
            *item = value;
        } else if let Some(at) = self.hash.find(ctx, key) {
            self.hash.nodes[at].value = value;
        } else if !self.hash.insert(ctx, key, value) {
            self.make_room_for(ctx, key)?;
            return self.set(ctx, key, value);
        }
        Ok(())
    }

    /// Gives the array part the largest power of two that would be more than half full.
    fn make_room_for(&mut self, ctx: Context<'gc>, new_key: Value<'gc>) -> Result<(), TableError> {
        ctx.charge(16 + self.array.len() + self.hash.nodes.len());
        let in_array = (0..self.array.len()).filter(|&index| !self.array[index].is_nil()).map(Some);
        let in_hash =
            self.hash.nodes.iter().filter(|node| !node.value.is_nil()).map(|node| array_index(node.key));
        let mut keys_by_bits = [0; MAX_ARRAY_BITS + 1];
        let mut keys = 0;
        in_array.chain(in_hash).chain([array_index(new_key)]).for_each(|index| {
            keys += 1;
            let bits = index.map(|index| (usize::BITS - index.leading_zeros()) as usize);
            if let Some(count) = bits.and_then(|bits| keys_by_bits.get_mut(bits)) {
                *count += 1;
            }
        });
        let (mut array_size, mut array_keys, mut keys_so_far) = (0, 0, 0);
        for (bits, count) in keys_by_bits.into_iter().enumerate() {
            keys_so_far += count;
            if count > 0 && keys_so_far > (1 << bits) / 2 {
                (array_size, array_keys) = (1 << bits, keys_so_far);
            }
        }
        if keys > MAX_KEYS || keys - array_keys > MAX_HASHED_KEYS {
            return Err(TableError::Overflow);
        }
        self.resize(ctx, array_size, keys - array_keys)
    }

    pub fn grow_array(&mut self, ctx: Context<'gc>, size: usize) -> Result<(), TableError> {
        if size > self.array.len() { self.resize(ctx, size, self.hash.nodes.len()) } else { Ok(()) }
    }

    pub fn resize(&mut self, ctx: Context<'gc>, array_size: usize, fields: usize) -> Result<(), TableError> {
        let new_hash = HashPart::with_capacity(ctx, fields)?;
        if array_size > self.array.len() {
            ctx.reserve(array_size.saturating_mul(SLOT_BYTES))?;
            self.array.reserve_exact(array_size - self.array.len());
            self.array.resize(array_size, Value::Nil);
        }
        let old_hash = std::mem::replace(&mut self.hash, new_hash);
        if array_size < self.array.len() {
            let evicted = self.array.split_off(array_size);
            self.array.shrink_to_fit();
            for (offset, &value) in evicted.iter().enumerate().filter(|(_, value)| !value.is_nil()) {
                self.set(ctx, Value::Number((array_size + offset + 1) as f64), value)?;
            }
        }
        for node in old_hash.nodes.iter().rev().filter(|node| !node.value.is_nil()) {
            if self.array_slot(node.key).is_some() || !self.hash.adopt(ctx, *node) {
                self.set(ctx, node.key, node.value)?;
            }
        }
        Ok(())
    }

    /// A border: a key that is present, or 0, whose successor is not. With holes there are several,
    /// and the path of the search picks one.
    pub fn length(&self, ctx: Context<'gc>) -> usize {
        let is_present = |key: usize| {
            let value = if key <= self.array.len() {
                self.array[key - 1]
            } else {
                ctx.charge(1);
                self.get(ctx, Value::Number(key as f64))
            };
            !matches!(value, Value::Nil)
        };
        let (mut present, mut absent) = (0, self.array.len());
        if !self.array.last().is_some_and(|last| last.is_nil()) {
            (present, absent) = (absent, absent + 1);
            while is_present(absent) {
                (present, absent) = (absent, absent * 2);
                if absent > i32::MAX as usize - 2 {
                    return (1..).take_while(|&key| is_present(key)).count();
                }
            }
        }
        while absent - present > 1 {
            let middle = present.midpoint(absent);
            *(if is_present(middle) { &mut present } else { &mut absent }) = middle;
        }
        present
    }

    pub fn next(&self, ctx: Context<'gc>, key: Value<'gc>) -> Result<Option<Entry<'gc>>, TableError> {
        let start = match self.array_slot(key) {
            Some(index) => index + 1,
            None if key.is_nil() => 0,
            None => self.array.len() + self.hash.find(ctx, key).ok_or(TableError::UnknownKey)? + 1,
        };
        Ok(self.entry_from(ctx, start).map(|(_, entry)| entry))
    }

    /// The first entry at or after a position, where the array's slots come before the nodes.
    pub fn entry_from(&self, ctx: Context<'gc>, start: usize) -> Option<(usize, Entry<'gc>)> {
        (start..self.array.len() + self.hash.nodes.len()).find_map(|position| {
            ctx.charge(usize::from((position - start).is_multiple_of(POSITIONS_PER_FUEL)));
            let (key, value) = match position.checked_sub(self.array.len()) {
                None => (Value::Number((position + 1) as f64), self.array[position]),
                Some(at) => (self.hash.nodes[at].key, self.hash.nodes[at].value),
            };
            (!value.is_nil()).then_some((position, (key, value)))
        })
    }
}
