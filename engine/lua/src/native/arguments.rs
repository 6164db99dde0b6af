//! Typed access to a call's arguments, with 5.1's complaints. Positions count from 1.

use super::{Call, Error, Result, Role};
use crate::{
    Function, Str, Table, Value, number,
    runtime::sites::{Name, NameKind},
};

impl<'gc> Call<'gc, '_> {
    #[inline]
    pub fn count(&self) -> usize {
        self.stack.len()
    }

    /// The value at a position; nil past the end.
    #[inline]
    pub fn get(&self, position: usize) -> Value<'gc> {
        Value::from_register(self.stack.get(position - 1))
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'gc>> {
        (&self.stack).into_iter().map(Value::from_register)
    }

    /// Any value, even nil, as long as it was passed.
    pub fn any(&self, position: usize) -> Result<'gc, Value<'gc>> {
        if position > self.count() {
            return Err(self.bad_argument(position, "value expected"));
        }
        Ok(self.get(position))
    }

    pub fn number(&self, position: usize) -> Result<'gc, f64> {
        self.ctx.to_number(self.get(position)).ok_or_else(|| self.wrong_type(position, "number"))
    }

    /// C's `luaL_checkinteger`.
    pub fn integer(&self, position: usize) -> Result<'gc, i64> {
        self.number(position).map(number::to_integer)
    }

    /// C's `luaL_checkint`, which keeps the low 32 bits.
    pub fn int(&self, position: usize) -> Result<'gc, i32> {
        self.integer(position).map(|integer| integer as i32)
    }

    pub fn string(&self, position: usize) -> Result<'gc, Str<'gc>> {
        self.ctx.to_string(self.get(position)).ok_or_else(|| self.wrong_type(position, "string"))
    }

    pub fn table(&self, position: usize) -> Result<'gc, Table<'gc>> {
        match self.get(position) {
            Value::Table(table) => Ok(table),
            _ => Err(self.wrong_type(position, "table")),
        }
    }

    pub fn function(&self, position: usize) -> Result<'gc, Function<'gc>> {
        match self.get(position) {
            Value::Function(function) => Ok(function),
            _ => Err(self.wrong_type(position, "function")),
        }
    }

    /// An argument that may be nil or missing: `call.optional(2, Call::int)?.unwrap_or(1)`.
    pub fn optional<T>(
        &self,
        position: usize,
        read: impl FnOnce(&Self, usize) -> Result<'gc, T>,
    ) -> Result<'gc, Option<T>> {
        if self.get(position).is_nil() { Ok(None) } else { read(self, position).map(Some) }
    }

    /// C's `luaL_checkoption`: the one of `options` that the argument names.
    pub fn option<'o>(&self, position: usize, options: &[&'o str]) -> Result<'gc, &'o str> {
        let name = crate::error::until_nul(self.string(position)?.as_bytes());
        let found = options.iter().find(|option| option.as_bytes() == name);
        found.copied().ok_or_else(|| self.bad_argument(position, [b"invalid option '", name, b"'"].concat()))
    }

    /// `bad argument #1 to 'f' (table expected, got nil)`
    #[cold]
    pub fn wrong_type(&self, position: usize, expected: &str) -> Error<'gc> {
        let found = if position > self.count() { "no value" } else { self.get(position).type_name() };
        self.bad_argument(position, format!("{expected} expected, got {found}"))
    }

    /// `bad argument #1 to 'f' (reason)`. Lua names the function as its caller spelled it.
    #[cold]
    pub fn bad_argument(&self, position: usize, reason: impl AsRef<[u8]>) -> Error<'gc> {
        let callee = self.ctx.calling_site().and_then(|site| site.callee());
        let is_method = callee.is_some_and(|name| name.kind == NameKind::Method);
        let name = callee.map_or(&b"?"[..], |name| &name.text);
        let (before, after) = match position - usize::from(is_method && position > 0) {
            0 if is_method => ("calling '".to_owned(), "' on bad self ("),
            position => (format!("bad argument #{position} to '"), "' ("),
        };
        Error::Message([before.as_bytes(), name, after.as_bytes(), reason.as_ref(), b")"].concat())
    }

    /// The variable that an operand of the running instruction came from.
    pub(crate) fn operand_name(&self, operand: usize) -> Option<&'gc Name> {
        self.note_site();
        self.ctx.calling_site().filter(|_| self.role == Role::Instruction)?.operand(operand)
    }

    /// Compiled code records where it is before a call, but not before each instruction.
    pub(super) fn note_site(&self) {
        if self.role == Role::Instruction
            && let Some(frame) = self.execution.upper_lua_frame()
        {
            self.ctx.set_site(frame.current_line.0);
        }
    }

    /// A value as piccolo holds it, for instructions whose operands are not Lua values.
    pub(crate) fn register(&self, position: usize) -> piccolo::Value<'gc> {
        self.stack.get(position - 1)
    }

    pub(crate) fn give_register(&mut self, value: piccolo::Value<'gc>) -> super::Outcome<'gc> {
        self.clear();
        self.stack.push_back(value);
        Ok(super::Flow::Return)
    }
}
