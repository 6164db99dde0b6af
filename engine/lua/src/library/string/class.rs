//! The parts of a pattern that match one byte: `a`, `.`, `%d` and `[^a-z]`.

use crate::{
    native::{Error, Result},
    number,
};

/// A class as the pattern spells it.
#[derive(Clone, Copy)]
pub struct Class<'p>(&'p [u8]);

impl<'p> Class<'p> {
    /// The class at the start of a pattern that is not empty.
    pub fn read<'gc>(pattern: &'p [u8]) -> Result<'gc, Self> {
        let length = match pattern {
            [b'%'] => return Err(Error::message("malformed pattern (ends with '%')")),
            [b'%', ..] => 2,
            [b'[', ..] => {
                set_length(pattern).ok_or_else(|| Error::message("malformed pattern (missing ']')"))?
            }
            _ => 1,
        };
        Ok(Class(&pattern[..length]))
    }

    pub fn length(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn accepts(self, byte: u8) -> bool {
        match self.0 {
            [b'.'] => true,
            [b'%', letter] => is_named_by(*letter, byte),
            [b'[', b'^', members @ .., _] => !is_among(members, byte),
            [b'[', members @ .., _] => is_among(members, byte),
            literal => literal[0] == byte,
        }
    }
}

/// A set has at least one member, so `[]]` holds a bracket.
fn set_length(pattern: &[u8]) -> Option<usize> {
    let mut length = if pattern.starts_with(b"[^") { 2 } else { 1 };
    loop {
        length += if *pattern.get(length)? == b'%' { 2 } else { 1 };
        if *pattern.get(length)? == b']' {
            return Some(length + 1);
        }
    }
}

fn is_among(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (found, rest) = match members {
            [] => return false,
            // In `[a-%%]` the range takes one `%`, and the other escapes the closing bracket.
            [b'%'] => return byte == b']',
            [b'%', letter, rest @ ..] => (is_named_by(*letter, byte), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [member, rest @ ..] => (*member == byte, rest),
        };
        if found {
            return true;
        }
        members = rest;
    }
}

fn is_named_by(letter: u8, byte: u8) -> bool {
    let is_member = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => number::is_space(byte),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_member == letter.is_ascii_lowercase()
}
