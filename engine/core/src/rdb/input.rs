//! Reading the lengths, strings and fixed numbers that everything else is made of.

use std::borrow::Cow;

use super::fault::{Fault, Result, signed};
use super::lzf;
use crate::{Bytes, Millis, limits};

/// The bytes that have yet to be read.
pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).ok_or(Fault::CutOff)
    }

    pub fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or(Fault::CutOff)
    }

    pub fn big_endian(&mut self, bytes: u64) -> Result<u64> {
        Ok(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }

    pub fn little_endian(&mut self, bytes: u64) -> Result<u64> {
        Ok(self.big_endian(bytes)?.swap_bytes() >> (64 - 8 * bytes))
    }

    /// A signed one, lowest byte first.
    pub fn integer(&mut self, bytes: u64) -> Result<i64> {
        Ok(self.big_endian(bytes)?.swap_bytes() as i64 >> (64 - 8 * bytes))
    }

    pub fn time(&mut self) -> Result<Millis> {
        signed(self.little_endian(8)?)
    }

    /// A count, or any other number without a sign.
    pub fn length(&mut self) -> Result<u64> {
        match self.byte()? {
            short @ ..0x40 => Ok(short.into()),
            high @ 0x40..0x80 => Ok(u64::from(high & 0x3f) << 8 | u64::from(self.byte()?)),
            0x80 => self.big_endian(4),
            0x81 => self.big_endian(8),
            _ => Err(Fault::Damaged),
        }
    }

    /// A key, a value or an element.
    pub fn string(&mut self) -> Result<Bytes> {
        Ok(self.string_within(limits::STRING_BYTES)?.as_ref().into())
    }

    /// A string that holds several elements. One command can put all its arguments into a stream's node.
    pub fn block(&mut self) -> Result<Cow<'a, [u8]>> {
        self.string_within(limits::INPUT_BYTES)
    }

    fn string_within(&mut self, limit: usize) -> Result<Cow<'a, [u8]>> {
        let within =
            |length: u64| if length > limit as u64 { Err(Fault::LongString) } else { Ok(length as usize) };
        let Some(&form @ 0xc0..=0xc3) = self.0.first() else {
            let length = self.length()?;
            let bytes = self.take(length)?;
            return within(length).map(|_| bytes.into());
        };
        self.byte()?;
        if form < 0xc3 {
            return Ok(itoa::Buffer::new().format(self.integer(1 << (form & 3))?).as_bytes().to_vec().into());
        }
        let (stored, length) = (self.length()?, self.length()?);
        Ok(lzf::decompress(self.take(stored)?, within(length)?).ok_or(Fault::Damaged)?.into())
    }
}
