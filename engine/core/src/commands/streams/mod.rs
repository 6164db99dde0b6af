//! Streams. Unlike a channel, a stream keeps its messages for whoever reads later.

pub mod acknowledge;
pub mod add;
pub mod bookkeeping;
pub mod claim;
mod effects;
pub mod groups;
pub mod info;
pub mod read;

use super::prelude::*;
use crate::limits;
use crate::server::keyspace::Edit;
use crate::shared::SortedMap;
use crate::value::stream::{Fields, Group, Log, Producers, References, Stream, StreamId};

const BAD_ID: Error = Error::new("ERR Invalid stream ID specified as stream command argument");

const REFERENCES: &[(&str, References)] =
    &[("KEEPREF", References::Keep), ("DELREF", References::Delete), ("ACKED", References::Acknowledged)];

/// Half of an ID. Redis reads it with `strtoull`, so leading spaces, zeros and a plus sign pass.
fn parse_part(text: &[u8]) -> Result<u64> {
    str::from_utf8(text.trim_ascii_start()).ok().and_then(|digits| digits.parse().ok()).ok_or(BAD_ID)
}

/// An ID whose sequence number may be left out, and then is `missing_seq`.
fn parse_id_or(text: &[u8], missing_seq: u64) -> Result<StreamId> {
    let mut parts = text.splitn(2, |&byte| byte == b'-').map(parse_part);
    Ok(StreamId { ms: parts.next().ok_or(BAD_ID)??, seq: parts.next().unwrap_or(Ok(missing_seq))? })
}

fn parse_id(text: &[u8]) -> Result<StreamId> {
    parse_id_or(text, 0)
}

fn parse_ids(words: &[Bytes]) -> Result<Vec<StreamId>> {
    words.iter().map(|word| parse_id(word)).collect()
}

/// An ID, or `-` or `+` for the least and the greatest.
fn parse_position(text: &[u8], missing_seq: u64) -> Result<StreamId> {
    match text {
        b"-" => Ok(StreamId::MIN),
        b"+" => Ok(StreamId::MAX),
        _ => parse_id_or(text, missing_seq),
    }
}

/// The first ID of a range, where `(` leaves the named one out.
fn parse_start(text: &[u8]) -> Result<StreamId> {
    match text {
        [b'(', id @ ..] => {
            parse_id_or(id, 0)?.next().ok_or(Error::new("ERR invalid start ID for the interval"))
        }
        _ => parse_position(text, 0),
    }
}

fn parse_end(text: &[u8]) -> Result<StreamId> {
    match text {
        [b'(', id @ ..] => {
            parse_id_or(id, u64::MAX)?.previous().ok_or(Error::new("ERR invalid end ID for the interval"))
        }
        _ => parse_position(text, u64::MAX),
    }
}

fn entry_reply((id, fields): (StreamId, &Fields)) -> Reply {
    Reply::Array(vec![id.into(), Reply::array(fields.iter())])
}

/// A reply may hold the same entries again each time that they are named, which has no other bound.
fn check_repeats<T: Ord + Clone>(named: &[T], size: impl Fn(&T) -> u64) -> Result<()> {
    if named.len() < 2 {
        return Ok(());
    }
    let (mut seen, mut bytes) = (SortedMap::default(), 0);
    named.iter().filter(|&item| seen.insert(item.clone(), ()).is_some()).try_for_each(|repeated| {
        bytes += size(repeated);
        limits::check_visited_bytes(bytes.try_into().unwrap_or(usize::MAX))
    })
}

/// A COUNT for which 0 means all.
fn at_most(count: i64) -> usize {
    usize::try_from(count).ok().filter(|&count| count > 0).unwrap_or(usize::MAX)
}

fn no_key_or_group(key: &[u8], group: &[u8], context: &str) -> Error {
    let start = Error::quoting("NOGROUP No such key '", key, "' or consumer group '");
    [start.text(), Error::quoting("", group, "'").text(), context.as_bytes()].concat().into()
}

fn no_group(key: &[u8], group: &[u8]) -> Error {
    let start = Error::quoting("NOGROUP No such consumer group '", group, "' for key name '");
    [start.text(), Error::quoting("", key, "'").text()].concat().into()
}

fn has_group(ctx: &mut Context, key: &Bytes, name: &Bytes) -> Result<bool> {
    Ok(ctx.read::<Stream>(key)?.is_some_and(|stream| stream.groups().contains_key(name)))
}

/// Looks a group up on the user's behalf. Redis does so before it reads the other arguments.
fn read_group<'a>(ctx: &'a mut Context, key: &Bytes, name: &Bytes) -> Result<&'a Group> {
    ctx.read::<Stream>(key)?
        .and_then(|stream| stream.groups().get(name))
        .ok_or_else(|| no_key_or_group(key, name, ""))
}

/// Edits a group that exists, with the stream's entries at hand.
fn update_group<R>(
    ctx: &mut Context,
    key: &Bytes,
    name: &Bytes,
    work: impl FnOnce(&Log, &mut Group, &mut Edit) -> R,
) -> Result<R> {
    let result = ctx.update(key, |stream: &mut Stream, edit| {
        Ok(stream.edit_group(name, |log, group| work(log, group, edit)))
    })?;
    result.flatten().ok_or_else(|| no_key_or_group(key, name, ""))
}

/// A new stream takes the server's settings for retries.
fn adopt_settings(stream: &mut Stream, edit: &Edit) {
    if stream.producers.capacity == 0 {
        stream.producers = Producers::new(edit.config);
    }
}

/// A consumer comes to exist by being named. Returns whether it is new.
fn see_consumer(group: &mut Group, consumer: &Bytes, edit: &mut Edit) -> bool {
    let is_new = group.see(consumer, edit.now);
    if is_new {
        edit.changed_unwatched(Some("xgroup-createconsumer"), 1);
    }
    is_new
}

/// Reports changes to a group's pending list, for which there is no notification.
fn report_pending(edit: &mut Edit, count: usize) {
    if count > 0 {
        edit.changed_unwatched(None, count);
    }
}
