//! The envelope of what DUMP and FUNCTION DUMP give: a version, the contents, and a checksum.
//!
//! It is not Redis's RDB format. Users store these, so every released version must stay readable.

use crate::error::{Error, Result};
use crate::protocol::check_size;
use crate::{Bytes, limits, memory};

const HEADER: &[u8] = b"RP\x01";
const CHECKSUM_BYTES: usize = 8;

pub const BAD_CONTENTS: Error = Error::new("ERR Bad data format");

fn checksum(bytes: &[u8]) -> Vec<u8> {
    sha1_smol::Sha1::from(bytes).digest().bytes()[..CHECKSUM_BYTES].to_vec()
}

pub struct Writer(Vec<u8>);

impl Writer {
    pub fn new(kind: &str) -> Self {
        let mut writer = Self(HEADER.to_vec());
        writer.bytes(kind.as_bytes());
        writer
    }

    /// Seven bits to a byte, lowest first; the top bit says that more follow.
    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    pub fn optional(&mut self, number: Option<u64>) {
        self.list(number.into_iter(), Self::number);
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        // Past the limit nothing will be sent, and a consumer's name comes again with each of its pending entries.
        if check_size(&self.0).is_ok() {
            self.0.extend_from_slice(bytes);
        }
    }

    pub fn list<T>(&mut self, items: impl Iterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        let (start, mut count) = (self.0.len(), 0);
        for item in items {
            write(self, item);
            count += 1;
        }
        self.insert_number(start, count);
    }

    fn insert_number(&mut self, at: usize, number: u64) {
        let mut digits = Self(Vec::new());
        digits.number(number);
        self.0.splice(at..at, digits.0);
    }

    pub fn finish(mut self) -> Result<Bytes> {
        check_size(&self.0)?;
        self.0.extend(checksum(&self.0));
        Ok(self.0.into())
    }
}

/// No element of any value counts as less.
const LEAST_ITEM_SIZE: u64 = 32;

pub struct Reader<'a> {
    unread: &'a [u8],
    /// What the items so far will count as, at least. An item can take one byte here, and a hundred once it is read.
    size: u64,
}

impl<'a> Reader<'a> {
    /// Checks the envelope, and gives the kind of thing inside.
    pub fn open(payload: &'a [u8]) -> Result<(Bytes, Self)> {
        let (signed, signature) = payload.split_at(payload.len().saturating_sub(CHECKSUM_BYTES));
        let contents = signed.strip_prefix(HEADER).filter(|_| checksum(signed) == signature);
        let unread = contents.ok_or(Error::new("ERR DUMP payload version or checksum are wrong"))?;
        let mut reader = Self { unread, size: 0 };
        Ok((reader.bytes()?, reader))
    }

    pub fn number(&mut self) -> Result<u64> {
        let length = 1 + self.unread.iter().take(9).take_while(|&&byte| byte >= 0x80).count();
        let digits = self.unread.split_off(..length).ok_or(BAD_CONTENTS)?;
        Ok(digits.iter().rev().fold(0, |number, &digit| number << 7 | u64::from(digit & 0x7f)))
    }

    pub fn optional(&mut self) -> Result<Option<u64>> {
        self.optional_with(Self::number)
    }

    pub fn optional_with<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.number()? {
            0 => Ok(None),
            1 => read(self).map(Some),
            _ => Err(BAD_CONTENTS),
        }
    }

    pub fn bytes(&mut self) -> Result<Bytes> {
        let length = usize::try_from(self.number()?).map_err(|_| BAD_CONTENTS)?;
        Ok(self.unread.split_off(..length).ok_or(BAD_CONTENTS)?.into())
    }

    pub fn list<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.list_of(LEAST_ITEM_SIZE, read)
    }

    /// A list whose items each count as `item_size` towards the limit on data.
    pub fn list_of<T>(
        &mut self,
        item_size: u64,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        // Each item takes at least a byte.
        let count =
            Some(self.number()?).filter(|&count| count <= self.unread.len() as u64).ok_or(BAD_CONTENTS)?;
        self.size += count * item_size;
        if self.size > limits::DATA_BYTES + limits::SPARE_DATA_BYTES {
            return Err(memory::refusal("keys and values", limits::DATA_BYTES));
        }
        let mut items = Vec::new();
        for _ in 0..count {
            items.push(read(self)?);
        }
        Ok(items)
    }

    pub fn finish(self) -> Result<()> {
        if self.unread.is_empty() { Ok(()) } else { Err(BAD_CONTENTS) }
    }
}
