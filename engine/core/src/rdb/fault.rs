//! Why a snapshot or a payload cannot be read.

use std::fmt;

use crate::error::Error;
use crate::{Bytes, limits};

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    NotASnapshot,
    /// The first nine bytes, such as `REDIS0015` or `VALKEY080`.
    LaterVersion(Bytes),
    /// The name of a module's type, or `array`.
    ForeignType(Bytes),
    Database(u64),
    CutOff,
    Damaged,
    TooMuchData,
    LongString,
    Library(Error),
}

pub fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::Damaged) }
}

/// A time or a count, which is never negative.
pub fn signed(number: u64) -> Result<i64> {
    number.try_into().map_err(|_| Fault::Damaged)
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotASnapshot => write!(out, "the file is not an RDB snapshot"),
            Self::LaterVersion(format) => {
                write!(out, "the snapshot's format is {format}, which is later than Redis 8.8's")
            }
            Self::ForeignType(name) => {
                write!(out, "the snapshot has a key of the type {name}, which Resplay does not have")
            }
            Self::Database(number) => {
                write!(out, "the snapshot uses database {number}, and Resplay has only 0 to 15")
            }
            Self::CutOff => write!(out, "the snapshot is cut off before its end"),
            Self::Damaged => write!(out, "the snapshot is damaged"),
            Self::TooMuchData => {
                write!(out, "the snapshot's data exceeds Resplay's limit of {} MB", limits::DATA_BYTES >> 20)
            }
            Self::LongString => {
                write!(
                    out,
                    "a string in the snapshot exceeds Resplay's limit of {} MB",
                    limits::STRING_BYTES >> 20
                )
            }
            Self::Library(error) => {
                write!(out, "a library in the snapshot does not load: {}", Bytes::from(error.text()))
            }
        }
    }
}
