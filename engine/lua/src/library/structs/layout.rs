//! Reads the format of a struct, one option at a time. Sizes are those of x86-64 on every machine.

use gc_arena::Collect;

use crate::{
    Str,
    native::{Call, Error, Result},
};

const MAX_INTEGER_SIZE: u64 = 32;
const NATIVE_ALIGNMENT: u64 = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
    Padding,
    /// `c`. With a size of 0, its length comes from the data.
    Bytes,
    /// `s`
    Terminated,
    /// Anything else is for [`Layout::apply`].
    Setting(u8),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub kind: Kind,
    pub size: u64,
    /// The bytes that go before it, to align it.
    pub gap: u64,
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Layout<'gc> {
    format: Str<'gc>,
    offset: usize,
    is_big_endian: bool,
    alignment: u64,
}

impl<'gc> Layout<'gc> {
    pub fn new(format: Str<'gc>) -> Self {
        Layout { format, offset: 0, is_big_endian: false, alignment: 1 }
    }

    /// The next field, for data that is `position` bytes long so far.
    pub fn next(&mut self, call: &Call<'gc, '_>, position: u64) -> Result<'gc, Option<Field>> {
        let Some(&option @ 1..) = self.format.get(self.offset) else { return Ok(None) };
        self.offset += 1;
        let integer = if option.is_ascii_lowercase() { Kind::Signed } else { Kind::Unsigned };
        let (kind, size) = match option {
            b'b' | b'B' => (integer, 1),
            b'h' | b'H' => (integer, 2),
            b'l' | b'L' | b'T' => (integer, 8),
            b'i' | b'I' => match self.number(call, 4)? {
                size @ ..=MAX_INTEGER_SIZE => (integer, size),
                size => {
                    let message = format!("integral size {size} is larger than limit of {MAX_INTEGER_SIZE}");
                    return Err(Error::message(message));
                }
            },
            b'f' => (Kind::Float, 4),
            b'd' => (Kind::Float, 8),
            b'x' => (Kind::Padding, 1),
            b'c' => (Kind::Bytes, self.number(call, 1)?),
            b's' => (Kind::Terminated, 0),
            _ => (Kind::Setting(option), 0),
        };
        call.ctx.charge(3);
        // For a size such as 3 these masks give no true alignment, but they give Redis's.
        let unit = if kind == Kind::Bytes { 1 } else { size.clamp(1, self.alignment) };
        Ok(Some(Field { kind, size, gap: (unit - (position & (unit - 1))) & (unit - 1) }))
    }

    /// Turns bytes that come most significant first into the format's order, or back.
    pub fn reorder(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        if !self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// Changes the byte order or the alignment.
    pub fn apply(&mut self, call: &Call<'gc, '_>, setting: u8) -> Result<'gc, ()> {
        match setting {
            b'<' | b'>' => self.is_big_endian = setting == b'>',
            b'!' => match self.number(call, NATIVE_ALIGNMENT)? {
                alignment if alignment.is_power_of_two() => self.alignment = alignment,
                alignment => {
                    return Err(Error::message(format!("alignment {alignment} is not a power of 2")));
                }
            },
            b' ' => {}
            _ => {
                return Err(call.bad_argument(1, [b"invalid format option '", &[setting][..], b"'"].concat()));
            }
        }
        Ok(())
    }

    fn number(&mut self, call: &Call, default: u64) -> Result<'gc, u64> {
        let mut number = None;
        while let Some(digit @ b'0'..=b'9') = self.format.get(self.offset) {
            call.ctx.charge(1);
            self.offset += 1;
            number = Some(number.unwrap_or(0) * 10 + u64::from(digit - b'0'));
            if number > Some(i32::MAX as u64) {
                return Err(Error::message("integral size overflow"));
            }
        }
        Ok(number.unwrap_or(default))
    }
}
