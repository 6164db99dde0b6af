//! What a native function raises.

use crate::{TableError, Value, meter::OutOfMemory};

pub type Result<'gc, T> = std::result::Result<T, Error<'gc>>;

#[derive(Debug)]
pub enum Error<'gc> {
    /// Raised as it is.
    Value(Value<'gc>),
    /// A function's complaint. It gains the position of the Lua code that called the function.
    Message(Vec<u8>),
    /// A broken rule of the language, such as `t[nil] = 1`. It gains a position only when Lua code
    /// broke the rule itself, not through a library function.
    Rule(Vec<u8>),
    /// Ends the run: no `pcall` sees it.
    OutOfMemory,
}

impl Error<'_> {
    pub fn message(text: impl Into<Vec<u8>>) -> Self {
        Error::Message(text.into())
    }

    pub fn rule(text: impl Into<Vec<u8>>) -> Self {
        Error::Rule(text.into())
    }
}

impl From<OutOfMemory> for Error<'_> {
    fn from(_: OutOfMemory) -> Self {
        Error::OutOfMemory
    }
}

impl From<TableError> for Error<'_> {
    fn from(error: TableError) -> Self {
        match error {
            TableError::OutOfMemory => Error::OutOfMemory,
            _ => Error::rule(error.message()),
        }
    }
}

/// The part of a string that C sees: Lua cuts many of its messages at the first zero byte.
pub fn until_nul(text: &[u8]) -> &[u8] {
    text.split(|&byte| byte == 0).next().unwrap_or_default()
}
