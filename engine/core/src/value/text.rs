//! Redis's string type.

use std::ops::Deref;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Kind;
use crate::Bytes;
use crate::number::parse_integer;
use crate::server::keyspace::EventClasses;

#[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub enum Text {
    /// Set as a whole, and shared with the command that set it and the replies that show it.
    Whole(Bytes),
    /// The result of adding floats, which Redis never keeps as an integer, even when it is one.
    Decimal(Bytes),
    /// Edited in place, so that a run of APPENDs does not copy it each time.
    Buffer(Vec<u8>),
}

impl Text {
    pub fn to_bytes(&self) -> Bytes {
        match self {
            Self::Whole(bytes) | Self::Decimal(bytes) => bytes.clone(),
            Self::Buffer(buffer) => buffer[..].into(),
        }
    }

    /// The bytes to edit, with zeros added if there are fewer than `len`.
    pub fn padded_to(&mut self, len: usize) -> &mut [u8] {
        let buffer = self.buffer();
        buffer.resize(len.max(buffer.len()), 0);
        buffer
    }

    pub fn buffer(&mut self) -> &mut Vec<u8> {
        match self {
            Self::Buffer(buffer) => buffer,
            Self::Whole(bytes) | Self::Decimal(bytes) => {
                *self = Self::Buffer(bytes.to_vec());
                self.buffer()
            }
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::Buffer(Vec::new())
    }
}

impl Deref for Text {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Whole(bytes) | Self::Decimal(bytes) => bytes,
            Self::Buffer(buffer) => buffer,
        }
    }
}

impl Kind for Text {
    const NAME: &'static str = "string";
    const EVENTS: EventClasses = EventClasses::STRING;

    fn encoding(&self) -> &'static str {
        match self {
            Self::Whole(bytes) if parse_integer(bytes).is_some() => "int",
            Self::Whole(bytes) | Self::Decimal(bytes) if bytes.len() <= 44 => "embstr",
            _ => "raw",
        }
    }

    fn size(&self) -> u64 {
        self.len() as u64
    }
}
