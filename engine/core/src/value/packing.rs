//! Each type's contents inside a DUMP payload. Users keep these, so the layout of a version never changes.
//!
//! A payload's checksum is no proof of where it came from, so unpacking trusts nothing in it.

use super::stream::{Group, Producers, RECORD_OVERHEAD, Stream, StreamId};
use super::{Hash, Kind, List, Set, SetEncoding, SortedSet, Text, Value, hash, set, sorted_set};
use crate::config::Config;
use crate::error::Result;
use crate::payload::{BAD_CONTENTS, Reader, Writer};
use crate::server::keyspace::Expiry;
use crate::{Bytes, Millis};

impl Value {
    pub fn pack(&self, now: Millis) -> Result<Bytes> {
        let mut out = Writer::new(self.type_name());
        match self {
            Self::Text(text) => out.bytes(text),
            Self::List(list) => out.list(list.iter(), |out, element| out.bytes(element)),
            Self::Set(set) => out.list(set.members(), |out, member| out.bytes(member)),
            Self::SortedSet(set) => out.list(set.iter(), |out, (member, score)| {
                out.bytes(member);
                out.number(score.to_bits());
            }),
            Self::Hash(hash) => out.list(hash.fields().iter(), |out, (name, field)| {
                out.bytes(name);
                out.bytes(&field.value);
                out.optional(field.expires_at.map(|at| at as u64));
            }),
            Self::Stream(stream) => pack_stream(&mut out, stream, now),
        }
        out.finish()
    }

    pub fn unpack(payload: &[u8], config: &Config) -> Result<Self> {
        let (kind, mut input) = Reader::open(payload)?;
        let value: Self = match str::from_utf8(&kind) {
            Ok(Text::NAME) => Text::Whole(input.bytes()?).into(),
            Ok(List::NAME) => List::from_elements(input.list(Reader::bytes)?, config).into(),
            Ok(Set::NAME) => Set::from_members(
                SetEncoding::Intset,
                &input.list_of(set::MEMBER_OVERHEAD, Reader::bytes)?,
                config,
            )
            .into(),
            Ok(SortedSet::NAME) => {
                SortedSet::from_members(input.list_of(sorted_set::MEMBER_OVERHEAD, unpack_scored)?, config)
                    .into()
            }
            Ok(Hash::NAME) => unpack_hash(&mut input, config)?.into(),
            Ok(Stream::NAME) => unpack_stream(&mut input, config)?.into(),
            _ => return Err(BAD_CONTENTS),
        };
        input.finish()?;
        require(!value.is_spent()).map(|()| value)
    }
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

fn pack_id(out: &mut Writer, id: StreamId) {
    out.number(id.ms);
    out.number(id.seq);
}

fn unpack_id(input: &mut Reader) -> Result<StreamId> {
    Ok(StreamId { ms: input.number()?, seq: input.number()? })
}

fn pack_stream(out: &mut Writer, stream: &Stream, now: Millis) {
    let Stream { log, producers, .. } = stream;
    out.list(log.all(), |out, (id, fields)| {
        pack_id(out, id);
        out.list(fields.iter(), |out, word| out.bytes(word));
    });
    pack_id(out, log.last_id);
    pack_id(out, log.max_deleted);
    out.number(log.entries_added);
    out.list(stream.groups().iter(), |out, (name, group)| {
        out.bytes(name);
        pack_group(out, group);
    });
    out.number(producers.seconds);
    out.number(producers.capacity);
    out.list(producers.remembered(now), |out, (producer, token, id)| {
        out.bytes(producer);
        out.bytes(token);
        pack_id(out, id);
    });
    out.number(producers.added);
    out.number(producers.duplicates);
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
    require(
        (1..=Producers::MAX_SECONDS).contains(&seconds) && (1..=Producers::MAX_CAPACITY).contains(&capacity),
    )?;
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

fn pack_group(out: &mut Writer, group: &Group) {
    pack_id(out, group.last_delivered);
    out.optional(group.entries_read);
    out.list(group.consumers().iter(), |out, (name, consumer)| {
        out.bytes(name);
        out.number(consumer.seen_at as u64);
        out.optional(consumer.active_at.map(|at| at as u64));
    });
    let mut pending: Vec<_> = group.pending().iter().collect();
    pending.sort_unstable_by_key(|(_, pending)| pending.turn);
    out.list(pending.into_iter(), |out, (id, pending)| {
        pack_id(out, *id);
        out.list(pending.owner.iter(), |out, owner| out.bytes(owner));
        out.number(pending.delivered_at as u64);
        out.number(pending.deliveries as u64);
    });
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
