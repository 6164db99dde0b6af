//! Tables, laid out as Lua 5.1 lays them out, so that `pairs` and `#` give its answers.
//!
//! The layout depends on a table's whole history. To match a table that C code builds, create it
//! with the same capacity and set the same keys in the same order.

mod hash_part;
mod mirror;
mod storage;

use std::cell::{Cell, Ref, RefMut};

use gc_arena::{Collect, Rootable, barrier, lock::RefLock};
use piccolo::UserData;

use self::{mirror::Mirror, storage::Storage};
use crate::{Context, IntoValue, Value, meter::OutOfMemory, serials::Lifetime};

/// The logical size of a table with nothing in it.
const EMPTY_TABLE_BYTES: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableError {
    ReadOnly,
    NilKey,
    NanKey,
    /// `next` was given a key that the table does not have.
    UnknownKey,
    Overflow,
    OutOfMemory,
}

impl TableError {
    pub fn message(self) -> &'static str {
        match self {
            TableError::ReadOnly => "Attempt to modify a readonly table",
            TableError::NilKey => "table index is nil",
            TableError::NanKey => "table index is NaN",
            TableError::UnknownKey => "invalid key to 'next'",
            TableError::Overflow => {
                "table overflow (the limit is 2097152 items in a list, or 1048576 other keys)"
            }
            TableError::OutOfMemory => "not enough memory",
        }
    }
}

impl From<OutOfMemory> for TableError {
    fn from(_: OutOfMemory) -> Self {
        TableError::OutOfMemory
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct Inner<'gc> {
    storage: RefLock<Storage<'gc>>,
    serial: Cell<u32>,
    /// A key that came and went leaves no entry, but can change the order of later ones.
    writes: Cell<u32>,
    frozen: Cell<bool>,
}

type InnerRoot = Rootable![Inner<'_>];

/// A reference to a table. Every method is raw: none looks at a metamethod.
#[derive(Clone, Copy, Debug, PartialEq, Collect)]
#[collect(no_drop)]
pub struct Table<'gc>(UserData<'gc>);

impl<'gc> Table<'gc> {
    pub fn new(ctx: Context<'gc>) -> Self {
        // A refusal here is repeated by the table's first growth, which can report it.
        let _ = ctx.reserve(EMPTY_TABLE_BYTES);
        let inner = Inner {
            storage: RefLock::new(Storage::new(ctx)),
            serial: Cell::new(0),
            writes: Cell::new(0),
            frozen: Cell::new(false),
        };
        let data = UserData::new::<InnerRoot>(ctx.mutation(), inner);
        data.set_metatable(ctx.mutation(), Some(ctx.state.callable));
        Table(data)
    }

    /// C's `lua_createtable`: room for keys 1 to `array`, and for `fields` others.
    pub fn with_capacity(ctx: Context<'gc>, array: usize, fields: usize) -> Result<Self, TableError> {
        let table = Table::new(ctx);
        if array > 0 || fields > 0 {
            table.write(ctx)?.resize(ctx, array, fields)?;
        }
        Ok(table)
    }

    /// A table that starts empty and gains a few fields in this order.
    pub fn from_fields<'a>(
        ctx: Context<'gc>,
        fields: impl IntoIterator<Item = (&'a str, Value<'gc>)>,
    ) -> Self {
        let table = Table::new(ctx);
        fields.into_iter().for_each(|(name, value)| table.define(ctx, name, value));
        table
    }

    /// Makes this a list of these strings, which cannot be told from a new table that was made with room for them.
    pub fn renew_as_list(self, ctx: Context<'gc>, words: &[impl AsRef<[u8]>]) -> Result<(), TableError> {
        let inner = self.inner();
        inner.serial.set(0);
        inner.writes.set(0);
        inner.frozen.set(false);
        self.unlock(ctx).renew_as_list(ctx, words)
    }

    /// See [`mirror`].
    pub(crate) fn mirror(self, ctx: Context<'gc>) -> piccolo::Table<'gc> {
        if let Some(mirror) = &self.read().mirror {
            return mirror.table;
        }
        let mirror = self.unlock(ctx).mirror.insert(Mirror::new(ctx)).table;
        if self.inner().frozen.get() {
            for (name, value) in self.entries(ctx) {
                ctx.copy_field(mirror, name, value.into_register(ctx));
            }
        }
        mirror
    }

    /// Sets a field while a library is being set up, even in a frozen table.
    pub fn define(self, ctx: Context<'gc>, name: &str, value: impl IntoValue<'gc>) {
        let (key, value) = (name.into_value(ctx), value.into_value(ctx));
        // The only possible refusal is for memory, in a step that has already overrun the limit.
        let _ = self.write_even_if_frozen(ctx).set(ctx, key, value);
    }

    #[inline]
    pub fn get(self, ctx: Context<'gc>, key: impl IntoValue<'gc>) -> Value<'gc> {
        self.read().get(ctx, key.into_value(ctx))
    }

    /// `get` for a string key, without making the string.
    pub fn field(self, ctx: Context<'gc>, name: impl AsRef<[u8]>) -> Value<'gc> {
        self.read().field(ctx, name.as_ref())
    }

    #[inline]
    pub fn set(
        self,
        ctx: Context<'gc>,
        key: impl IntoValue<'gc>,
        value: impl IntoValue<'gc>,
    ) -> Result<(), TableError> {
        self.write(ctx)?.set(ctx, key.into_value(ctx), value.into_value(ctx))
    }

    /// Sets an item of the array part, if that can neither fail nor concern a metamethod. Returns whether it did.
    #[inline]
    pub(crate) fn replace_item(self, ctx: Context<'gc>, key: Value<'gc>, value: Value<'gc>) -> bool {
        matches!(key, Value::Number(_))
            && self.metatable().is_none()
            && self
                .write(ctx)
                .is_ok_and(|mut storage| storage.item_mut(key).map(|item| *item = value).is_some())
    }

    /// The `#` operator.
    pub fn length(self, ctx: Context<'gc>) -> usize {
        self.read().length(ctx)
    }

    /// The entry after `key` in the order of `pairs`; the first one for nil.
    pub fn next(
        self,
        ctx: Context<'gc>,
        key: Value<'gc>,
    ) -> Result<Option<(Value<'gc>, Value<'gc>)>, TableError> {
        self.read().next(ctx, key)
    }

    /// All entries, in the order of `pairs`.
    pub fn entries(self, ctx: Context<'gc>) -> impl Iterator<Item = (Value<'gc>, Value<'gc>)> {
        let mut position = 0;
        std::iter::from_fn(move || {
            let (found, entry) = self.read().entry_from(ctx, position)?;
            position = found + 1;
            Some(entry)
        })
    }

    #[inline]
    pub fn metatable(self) -> Option<Table<'gc>> {
        self.read().metatable
    }

    pub fn set_metatable(self, ctx: Context<'gc>, metatable: Option<Table<'gc>>) -> Result<(), TableError> {
        self.write(ctx)?.metatable = metatable;
        Ok(())
    }

    /// Makes this table, its metatable and every table in them read-only, so that all runs can
    /// share them. It is meant for libraries, not for tables that a script made.
    pub fn freeze(self, ctx: Context<'gc>) {
        let mut pending = vec![Value::Table(self)];
        while let Some(value) = pending.pop() {
            ctx.serial(value, Lifetime::Shared);
            if let Value::Table(table) = value
                && !table.inner().frozen.replace(true)
            {
                pending.extend(table.entries(ctx).map(|(_, value)| value));
                pending.extend(table.metatable().map(Value::Table));
            }
        }
    }

    /// Makes this table alone read-only. Unlike a frozen one, it belongs to the run that made it.
    pub(crate) fn make_read_only(self) {
        self.inner().frozen.set(true);
    }

    /// Makes sure that keys 1 to `size` live in the array part, as a constructor does.
    pub(crate) fn grow_array(self, ctx: Context<'gc>, size: usize) -> Result<(), TableError> {
        self.write(ctx)?.grow_array(ctx, size)
    }

    #[inline]
    pub(crate) fn downcast(data: UserData<'gc>) -> Option<Self> {
        data.is::<InnerRoot>().then_some(Table(data))
    }

    pub(crate) fn userdata(self) -> UserData<'gc> {
        self.0
    }

    pub(crate) fn writes(self) -> u32 {
        self.inner().writes.get()
    }

    pub(crate) fn serial_slot(self) -> &'gc Cell<u32> {
        &self.inner().serial
    }

    #[inline]
    fn inner(self) -> &'gc Inner<'gc> {
        self.0.downcast::<InnerRoot>().expect("a Table wraps a table")
    }

    #[inline]
    fn read(self) -> Ref<'gc, Storage<'gc>> {
        self.inner().storage.borrow()
    }

    #[inline]
    fn write(self, ctx: Context<'gc>) -> Result<RefMut<'gc, Storage<'gc>>, TableError> {
        if self.inner().frozen.get() { Err(TableError::ReadOnly) } else { Ok(self.write_even_if_frozen(ctx)) }
    }

    #[inline]
    fn write_even_if_frozen(self, ctx: Context<'gc>) -> RefMut<'gc, Storage<'gc>> {
        self.inner().writes.update(|writes| writes.wrapping_add(1));
        let mut storage = self.unlock(ctx);
        if let Some(mirror) = &mut storage.mirror {
            mirror.show_items(ctx, &[]);
        }
        storage
    }

    #[inline]
    fn unlock(self, ctx: Context<'gc>) -> RefMut<'gc, Storage<'gc>> {
        let inner = self.0.downcast_write::<InnerRoot>(ctx.mutation()).expect("a Table wraps a table");
        barrier::unlock!(inner, Inner, storage).borrow_mut()
    }
}
