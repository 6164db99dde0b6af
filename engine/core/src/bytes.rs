//! The binary-safe string that keys, values and arguments are made of.

use std::borrow::Borrow;
use std::fmt::{self, Write};
use std::ops::Deref;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

/// Views get this much of a string: more would not fit on a screen, and costs time to copy.
const SHOWN_BYTES: usize = 1024;

/// Immutable bytes that are cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Bytes(#[cfg_attr(feature = "typescript", tsify(type = "string"))] Rc<[u8]>);

impl Bytes {
    /// Whether this spells `word`, in any letter case.
    pub fn is(&self, word: &str) -> bool {
        self.eq_ignore_ascii_case(word.as_bytes())
    }

    /// Its start, which is displayed as the whole is. An event that holds this keeps no long string alive.
    pub(crate) fn shown_part(&self) -> Self {
        self.get(..2 * SHOWN_BYTES).map_or_else(|| self.clone(), Self::from)
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Borrow<[u8]> for Bytes {
    fn borrow(&self) -> &[u8] {
        self
    }
}

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Bytes {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Bytes {
    fn from(text: String) -> Self {
        text.as_bytes().into()
    }
}

impl From<&Bytes> for Bytes {
    fn from(bytes: &Bytes) -> Self {
        bytes.clone()
    }
}

impl From<i64> for Bytes {
    fn from(number: i64) -> Self {
        itoa::Buffer::new().format(number).into()
    }
}

/// For people: text stays text, and every other byte becomes `\xNN`.
impl fmt::Display for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_continuation = |at: &usize| self.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
        let cut = (SHOWN_BYTES..SHOWN_BYTES + 4).find(|at| !is_continuation(at)).unwrap_or(SHOWN_BYTES);
        for chunk in self[..cut.min(self.len())].utf8_chunks() {
            for character in chunk.valid().chars() {
                if character.is_control() {
                    write!(out, "{}", character.encode_utf8(&mut [0; 4]).as_bytes().escape_ascii())?;
                } else {
                    out.write_char(character)?;
                }
            }
            write!(out, "{}", chunk.invalid().escape_ascii())?;
        }
        if self.len() > cut { out.write_char('…') } else { Ok(()) }
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\"{self}\"")
    }
}

impl serde::Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
