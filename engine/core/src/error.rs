//! Error replies, and the texts that several command families share.

use std::borrow::Cow;

use borsh::{BorshDeserialize, BorshSerialize};

pub use resplay_lua::until_nul;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The text of an error reply, starting with its code. It is bytes because it may quote the user.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Error(Cow<'static, [u8]>);

impl Error {
    pub const SYNTAX: Self = Self::new("ERR syntax error");
    pub const WRONG_TYPE: Self =
        Self::new("WRONGTYPE Operation against a key holding the wrong kind of value");
    pub const NOT_INTEGER: Self = Self::new("ERR value is not an integer or out of range");
    pub const NOT_POSITIVE: Self = Self::new("ERR value is out of range, must be positive");
    pub const NOT_FLOAT: Self = Self::new("ERR value is not a valid float");
    pub const SUM_OVERFLOWS: Self = Self::new("ERR increment or decrement would overflow");
    pub const SUM_NOT_FINITE: Self = Self::new("ERR increment would produce NaN or Infinity");
    pub const NUMKEYS_TOO_SMALL: Self = Self::new("ERR numkeys should be greater than 0");
    pub const NUMKEYS_TOO_LARGE: Self = Self::new("ERR Number of keys can't be greater than number of args");
    pub const NO_SUCH_KEY: Self = Self::new("ERR no such key");
    pub const OUT_OF_MEMORY: Self = Self::new("OOM command not allowed when used memory > 'maxmemory'.");
    pub const READ_ONLY: Self = Self::new("READONLY You can't write against a read only replica.");
    pub const PRIMARY_DOWN: Self =
        Self::new("MASTERDOWN Link with MASTER is down and replica-serve-stale-data is set to 'no'.");
    pub const NO_REPLICAS: Self = Self::new("NOREPLICAS Not enough good replicas to write.");

    pub const fn new(text: &'static str) -> Self {
        Self(Cow::Borrowed(text.as_bytes()))
    }

    /// An error that repeats what the user sent. Redis formats these in C, so a NUL ends the quote,
    /// and it drops line breaks from the very end.
    pub fn quoting(before: &str, quoted: &[u8], after: &str) -> Self {
        let mut text = [before.as_bytes(), until_nul(quoted), after.as_bytes()].concat();
        while text.pop_if(|byte| matches!(byte, b'\r' | b'\n')).is_some() {}
        text.into()
    }

    /// Redis leaves a script's line breaks in its error. A CR goes all the same: it would end the reply early.
    pub fn multiline(text: Vec<u8>) -> Self {
        Self(text.into_iter().map(|byte| if byte == b'\r' { b' ' } else { byte }).collect())
    }

    pub fn arity(command: &str) -> Self {
        format!("ERR wrong number of arguments for '{command}' command").into()
    }

    pub fn text(&self) -> &[u8] {
        &self.0
    }

    /// The first word, such as `WRONGTYPE`.
    pub fn code(&self) -> &[u8] {
        self.0.split(|&byte| byte == b' ').next().unwrap_or_default()
    }
}

impl From<Vec<u8>> for Error {
    fn from(text: Vec<u8>) -> Self {
        Self(Cow::Owned(one_line(text)))
    }
}

impl From<String> for Error {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

pub fn one_line(text: Vec<u8>) -> Vec<u8> {
    text.into_iter().map(|byte| if matches!(byte, b'\r' | b'\n') { b' ' } else { byte }).collect()
}
