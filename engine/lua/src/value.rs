//! Lua 5.1's values, and how they sit in piccolo's registers.

use gc_arena::Collect;

pub use crate::runtime::coroutine::Coroutine;
use crate::{Context, Table};

/// A Lua value. `==` is Lua's `rawequal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Collect)]
#[collect(no_drop)]
pub enum Value<'gc> {
    #[default]
    Nil,
    Boolean(bool),
    Number(f64),
    String(Str<'gc>),
    Table(Table<'gc>),
    Function(Function<'gc>),
    Coroutine(Coroutine<'gc>),
    /// The null light userdata, which scripts know as `cjson.null`. There is no other userdata.
    Null,
}

impl<'gc> Value<'gc> {
    pub fn is_nil(self) -> bool {
        matches!(self, Value::Nil)
    }

    pub fn is_truthy(self) -> bool {
        !matches!(self, Value::Nil | Value::Boolean(false))
    }

    /// What Lua's `type` returns.
    pub fn type_name(self) -> &'static str {
        match self {
            Value::Nil => "nil",
            Value::Boolean(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Table(_) => "table",
            Value::Function(_) => "function",
            Value::Coroutine(_) => "thread",
            Value::Null => "userdata",
        }
    }

    #[inline]
    pub(crate) fn from_register(value: piccolo::Value<'gc>) -> Self {
        match value {
            piccolo::Value::Boolean(boolean) => Value::Boolean(boolean),
            piccolo::Value::Number(number) => Value::Number(number),
            piccolo::Value::String(string) => Value::String(Str(string)),
            piccolo::Value::Function(function) => Value::Function(Function(function)),
            piccolo::Value::UserData(data) => Table::downcast(data)
                .map(Value::Table)
                .or_else(|| Coroutine::downcast(data).map(Value::Coroutine))
                .unwrap_or(Value::Null),
            // piccolo's integers, tables and threads do our bookkeeping and never reach a script.
            _ => Value::Nil,
        }
    }

    #[inline]
    pub(crate) fn into_register(self, ctx: Context<'gc>) -> piccolo::Value<'gc> {
        match self {
            Value::Nil => piccolo::Value::Nil,
            Value::Boolean(boolean) => boolean.into(),
            Value::Number(number) => number.into(),
            Value::String(string) => string.0.into(),
            Value::Table(table) => table.userdata().into(),
            Value::Function(function) => function.0.into(),
            Value::Coroutine(coroutine) => coroutine.userdata().into(),
            Value::Null => ctx.state.null.into(),
        }
    }
}

/// An immutable string of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Collect)]
#[collect(no_drop)]
pub struct Str<'gc>(pub(crate) piccolo::String<'gc>);

impl<'gc> Str<'gc> {
    pub fn as_bytes(self) -> &'gc [u8] {
        self.0.as_bytes()
    }
}

impl std::ops::Deref for Str<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

/// A function written in Lua, in this crate or by the host.
#[derive(Clone, Copy, Debug, PartialEq, Collect)]
#[collect(no_drop)]
pub struct Function<'gc>(pub(crate) piccolo::Function<'gc>);

impl Function<'_> {
    pub fn is_written_in_lua(self) -> bool {
        matches!(self.0, piccolo::Function::Closure(_))
    }
}

/// A Rust value that has a Lua counterpart. `None` is nil.
pub trait IntoValue<'gc> {
    fn into_value(self, ctx: Context<'gc>) -> Value<'gc>;
}

macro_rules! into_value {
    ($($type:ty: |$it:ident, $ctx:pat_param| $value:expr;)*) => {$(
        impl<'gc> IntoValue<'gc> for $type {
            #[inline]
            fn into_value(self, $ctx: Context<'gc>) -> Value<'gc> {
                let $it = self;
                $value
            }
        }
    )*};
}

into_value! {
    Value<'gc>: |value, _| value;
    bool: |boolean, _| Value::Boolean(boolean);
    f64: |number, _| Value::Number(number);
    i32: |number, _| Value::Number(number.into());
    i64: |number, _| Value::Number(number as f64);
    usize: |number, _| Value::Number(number as f64);
    Str<'gc>: |string, _| Value::String(string);
    &str: |text, ctx| Value::String(ctx.string(text));
    &[u8]: |bytes, ctx| Value::String(ctx.string(bytes));
    Table<'gc>: |table, _| Value::Table(table);
    Function<'gc>: |function, _| Value::Function(function);
}

impl<'gc, T: IntoValue<'gc>> IntoValue<'gc> for Option<T> {
    fn into_value(self, ctx: Context<'gc>) -> Value<'gc> {
        self.map_or(Value::Nil, |value| value.into_value(ctx))
    }
}
