//! Global variables, which scripts can read but never write.
//!
//! Because only the host changes them, compiled code reads them from a copy in a piccolo table,
//! which takes one plain instruction. A second piccolo table has the mirror of each, as `table::mirror` describes.

use super::links::Link;
use crate::{
    Context, IntoValue, Table, Value,
    error::until_nul,
    native::{Call, Error, Outcome},
};

/// Words the error for reading a name that is not there. It gets nothing when the key is neither a
/// string nor a number.
pub type MissingGlobal = fn(name: Option<&[u8]>) -> Vec<u8>;

impl<'gc> Context<'gc> {
    /// The table `_G`.
    pub fn globals(self) -> Table<'gc> {
        self.state.known.get().globals.expect("a VM has globals")
    }

    /// Sets a field of `_G`. The value stays writable, unless it is [frozen](Table::freeze).
    pub fn set_global(self, name: &str, value: impl IntoValue<'gc>) {
        let (globals, value) = (self.globals(), value.into_value(self));
        globals.define(self, name, value);
        if self.state.known.get().visible_globals != Some(globals) {
            return;
        }
        // Removing a key from a piccolo table can make it panic later.
        if value.is_nil() {
            self.use_globals(globals)
        } else {
            self.copy_global(name.into_value(self), value)
        }
    }

    /// From now on all code, whenever it was compiled, finds its globals in this [sealed](Self::seal)
    /// table. `ctx.use_globals(ctx.globals())` goes back to the usual ones.
    pub fn use_globals(self, globals: Table<'gc>) {
        for link in [Link::Globals, Link::Mirrors] {
            self.set_link(link, self.indexed_by(self.instruction(missing)));
        }
        self.update_known(|known| known.visible_globals = Some(globals));
        for (name, value) in globals.entries(self) {
            self.copy_global(name, value);
        }
    }

    /// Freezes a table, and makes reading a missing field of it the error that a missing global is.
    pub fn seal(self, table: Table<'gc>) {
        let metatable = Table::from_fields(self, [("__index", Value::Function(self.function(missing)))]);
        // A table that is already frozen keeps the metatable that it has.
        let _ = table.set_metatable(self, Some(metatable));
        table.freeze(self);
    }

    fn copy_global(self, name: Value<'gc>, value: Value<'gc>) {
        let mirror = match value {
            // `_G` is frozen, but the host still changes it.
            Value::Table(table) if table != self.globals() => table.mirror(self),
            _ => piccolo::Table::new(self.mutation()),
        };
        for (link, value) in [(Link::Globals, value.into_register(self)), (Link::Mirrors, mirror.into())] {
            if let piccolo::Value::Table(copy) = self.link(link) {
                self.copy_field(copy, name, value);
            }
        }
    }

    /// Other keys than strings are left out.
    pub(crate) fn copy_field(self, copy: piccolo::Table<'gc>, name: Value<'gc>, value: piccolo::Value<'gc>) {
        if let Value::String(name) = name {
            copy.set_value(self.mutation(), name.0.into(), value).expect("a string is a valid key");
        }
    }
}

fn missing<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let name = call.ctx.to_string(call.get(2));
    Err(Error::Message((call.ctx.state.missing_global.0)(name.as_deref().map(until_nul))))
}
