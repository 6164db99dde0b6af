//! Reading the payloads of Resplay's own format, which its first release gave for DUMP, and which users may have kept.
//!
//! One is a header, the name of a type, the contents, and the start of a SHA-1.

use super::payload::{BAD_CONTENTS, BAD_ENVELOPE, NOT_A_LIBRARY};
use crate::config::Config;
use crate::error::Result;
use crate::server::keyspace::Expiry;
use crate::value::stream::{Group, Producers, RECORD_OVERHEAD, Stream, StreamId};
use crate::value::{Hash, Kind, List, Set, SetEncoding, SortedSet, Text, Value, hash, set, sorted_set};
use crate::{Bytes, limits, memory};

/// No payload of Redis's starts so.
pub const HEADER: &[u8] = b"RP\x01";
const CHECKSUM_BYTES: usize = 8;

fn checksum(bytes: &[u8]) -> Vec<u8> {
    sha1_smol::Sha1::from(bytes).digest().bytes()[..CHECKSUM_BYTES].to_vec()
}

/// No element of any value counts as less.
const LEAST_ITEM_SIZE: u64 = 32;

struct Reader<'a> {
    unread: &'a [u8],
    /// What the items so far will count as, at least. An item can take one byte here, and a hundred once it is read.
    size: u64,
}

impl<'a> Reader<'a> {
    /// Checks the envelope, and gives the kind of thing inside.
    fn open(payload: &'a [u8]) -> Result<(Bytes, Self)> {
        let (signed, signature) = payload.split_at(payload.len().saturating_sub(CHECKSUM_BYTES));
        let contents = signed.strip_prefix(HEADER).filter(|_| checksum(signed) == signature);
        let unread = contents.ok_or(BAD_ENVELOPE)?;
        let mut reader = Self { unread, size: 0 };
        Ok((reader.bytes()?, reader))
    }

    fn number(&mut self) -> Result<u64> {
        let length = 1 + self.unread.iter().take(9).take_while(|&&byte| byte >= 0x80).count();
        let digits = self.unread.split_off(..length).ok_or(BAD_CONTENTS)?;
        Ok(digits.iter().rev().fold(0, |number, &digit| number << 7 | u64::from(digit & 0x7f)))
    }

    fn optional(&mut self) -> Result<Option<u64>> {
        self.optional_with(Self::number)
    }

    fn optional_with<T>(&mut self, read: fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.number()? {
            0 => Ok(None),
            1 => read(self).map(Some),
            _ => Err(BAD_CONTENTS),
        }
    }

    fn bytes(&mut self) -> Result<Bytes> {
        let length = usize::try_from(self.number()?).map_err(|_| BAD_CONTENTS)?;
        Ok(self.unread.split_off(..length).ok_or(BAD_CONTENTS)?.into())
    }

    fn list<T>(&mut self, read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.list_of(LEAST_ITEM_SIZE, read)
    }

    /// A list whose items each count as `item_size` towards the limit on data.
    fn list_of<T>(&mut self, item_size: u64, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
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

    fn finish(self) -> Result<()> {
        if self.unread.is_empty() { Ok(()) } else { Err(BAD_CONTENTS) }
    }
}

pub fn value(payload: &[u8], config: &Config) -> Result<Value> {
    let (kind, mut input) = Reader::open(payload)?;
    let value: Value = match str::from_utf8(&kind) {
        Ok(Text::NAME) => Text::Whole(input.bytes()?).into(),
        Ok(List::NAME) => List::from_elements(input.list(Reader::bytes)?, config).into(),
        Ok(Set::NAME) => Set::from_members(
            SetEncoding::Intset,
            &input.list_of(set::MEMBER_OVERHEAD, Reader::bytes)?,
            config,
        )
        .into(),
        Ok(SortedSet::NAME) => {
            SortedSet::from_members(input.list_of(sorted_set::MEMBER_OVERHEAD, unpack_scored)?, config).into()
        }
        Ok(Hash::NAME) => unpack_hash(&mut input, config)?.into(),
        Ok(Stream::NAME) => unpack_stream(&mut input, config)?.into(),
        _ => return Err(BAD_CONTENTS),
    };
    input.finish()?;
    require(!value.is_spent()).map(|()| value)
}

pub fn library_sources(payload: &[u8]) -> Result<Vec<Bytes>> {
    let (kind, mut input) = Reader::open(payload)?;
    if !kind.is("functions") {
        return Err(NOT_A_LIBRARY);
    }
    let sources = input.list(Reader::bytes)?;
    input.finish().map(|()| sources)
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(BAD_CONTENTS) }
}

/// A time or a count, which is never negative.
fn signed(number: u64) -> Result<i64> {
    number.try_into().map_err(|_| BAD_CONTENTS)
}

fn unpack_scored(input: &mut Reader) -> Result<(Bytes, f64)> {
    let (member, score) = (input.bytes()?, f64::from_bits(input.number()?));
    require(!score.is_nan()).map(|()| (member, score))
}

fn unpack_hash(input: &mut Reader, config: &Config) -> Result<Hash> {
    let fields = input.list_of(hash::FIELD_OVERHEAD, |input| {
        Ok((input.bytes()?, input.bytes()?, input.optional()?.map(signed).transpose()?))
    })?;
    let mut hash = Hash::default();
    for (name, value, _) in &fields {
        require(hash.insert(name, value, Expiry::Never, config))?;
    }
    // A compact hash puts a field before those with the same deadline, so going backwards keeps the order.
    for (name, _, expires_at) in fields.iter().rev() {
        hash.set_deadline(name, *expires_at);
    }
    Ok(hash)
}

fn unpack_id(input: &mut Reader) -> Result<StreamId> {
    Ok(StreamId { ms: input.number()?, seq: input.number()? })
}

fn unpack_stream(input: &mut Reader, config: &Config) -> Result<Stream> {
    let mut stream = Stream::default();
    let log = &mut stream.log;
    for (id, fields) in
        input.list_of(RECORD_OVERHEAD, |input| Ok((unpack_id(input)?, input.list(Reader::bytes)?)))?
    {
        require(id > log.last_id && !fields.is_empty() && fields.len() % 2 == 0)?;
        log.append(id, fields.into(), config);
    }
    let newest = log.last_id;
    (log.last_id, log.max_deleted, log.entries_added) =
        (unpack_id(input)?, unpack_id(input)?, input.number()?);
    require(log.last_id >= newest)?;
    input.list_of(RECORD_OVERHEAD, |input| {
        stream.insert_group(&input.bytes()?, unpack_group(input)?);
        Ok(())
    })?;

    let (seconds, capacity) = (input.number()?, input.number()?);
    require(Producers::allows(seconds, capacity))?;
    stream.producers.configure(seconds, capacity);
    for (producer, token, id) in
        input.list_of(RECORD_OVERHEAD, |input| Ok((input.bytes()?, input.bytes()?, unpack_id(input)?)))?
    {
        stream.producers.remember(&producer, &token, id);
    }
    (stream.producers.added, stream.producers.duplicates) =
        (signed(input.number()?)? as u64, signed(input.number()?)? as u64);
    Ok(stream)
}

fn unpack_group(input: &mut Reader) -> Result<Group> {
    let mut group = Group::default();
    (group.last_delivered, group.entries_read) = (unpack_id(input)?, input.optional()?);
    for (name, seen_at, active_at) in
        input.list_of(RECORD_OVERHEAD, |input| Ok((input.bytes()?, input.number()?, input.optional()?)))?
    {
        group.see(&name, signed(seen_at)?);
        if let Some(at) = active_at {
            group.mark_active(&name, signed(at)?);
        }
    }
    input.list_of(RECORD_OVERHEAD, |input| {
        let (id, owner) = (unpack_id(input)?, input.optional_with(Reader::bytes)?);
        group.assign(id, owner.as_ref(), signed(input.number()?)?, signed(input.number()?)?);
        Ok(())
    })?;
    Ok(group)
}
