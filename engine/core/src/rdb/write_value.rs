//! Writing a value in the form that Redis 8.8 gives its encoding.

use super::listpack::Listpack;
use super::output::Output;
use super::{tag, write_stream};
use crate::Millis;
use crate::number::{format_float, parse_integer};
use crate::value::listpack::{EMPTY_SIZE, element_size};
use crate::value::{Hash, Kind, List, Set, SetEncoding, SortedSet, Value, listpack_limits};

/// What Redis allows for an element's header and trailer, when it asks whether a list's node has room.
const ELEMENT_ALLOWANCE: u64 = 8;

pub fn tag_of(value: &Value) -> u8 {
    match value {
        Value::Text(_) => tag::STRING,
        Value::List(_) => tag::LIST_OF_LISTPACKS,
        Value::Set(set) if set.is_encoded_as(SetEncoding::Intset) => tag::SET_INTSET,
        Value::Set(set) if set.is_encoded_as(SetEncoding::Listpack) => tag::SET_LISTPACK,
        Value::Set(_) => tag::SET,
        Value::SortedSet(set) if set.is_compact() => tag::ZSET_LISTPACK,
        Value::SortedSet(_) => tag::ZSET,
        Value::Hash(hash) if hash.is_compact_with_deadlines() => tag::HASH_LISTPACK_EXPIRING,
        Value::Hash(hash) if hash.is_compact() => tag::HASH_LISTPACK,
        Value::Hash(hash) if hash.next_deadline().is_some() => tag::HASH_EXPIRING,
        Value::Hash(_) => tag::HASH,
        Value::Stream(_) => tag::STREAM_5,
    }
}

/// `node_limit` is a value of `list-max-listpack-size`.
pub fn write(out: &mut Output, value: &Value, node_limit: i64, now: Millis) {
    match value {
        Value::Text(text) => out.string(text),
        Value::List(list) => write_list(out, list, node_limit),
        Value::Set(set) => write_set(out, set),
        Value::SortedSet(set) => write_sorted_set(out, set),
        Value::Hash(hash) => write_hash(out, hash),
        Value::Stream(stream) => write_stream::write(out, stream, now),
    }
}

/// The nodes are those that RPUSH would have filled.
fn write_list(out: &mut Output, list: &List, node_limit: i64) {
    let (max_bytes, max_len) = listpack_limits(node_limit);
    let max_bytes = max_bytes.unwrap_or(8192);
    let (mut starts, mut bytes, mut len) = (vec![0], EMPTY_SIZE, 0);
    for (at, element) in list.iter().enumerate().filter(|_| !list.is_compact()) {
        // The first node was filled as a listpack, which allows nothing.
        let allowance = if starts.len() == 1 { 0 } else { ELEMENT_ALLOWANCE };
        if len > 0 && (len >= max_len || bytes + element.len() as u64 + allowance > max_bytes) {
            starts.push(at);
            (bytes, len) = (EMPTY_SIZE, 0);
        }
        (bytes, len) = (bytes + element_size(element), len + 1);
    }
    out.count(starts.len());
    starts.push(list.len());
    for bounds in starts.windows(2) {
        let is_large = |element: &&crate::Bytes| !list.is_compact() && element.len() as u64 > max_bytes;
        if let Some(element) = list.get(bounds[0]).filter(is_large) {
            out.length(tag::ONE_ELEMENT_NODE);
            out.string(element);
        } else {
            let mut node = Listpack::new();
            list.range(bounds[0]..bounds[1]).for_each(|element| node.text(element));
            out.length(tag::LISTPACK_NODE);
            out.string(&node.finish());
        }
    }
}

fn write_set(out: &mut Output, set: &Set) {
    if set.is_encoded_as(SetEncoding::Intset) {
        let numbers = || set.members().filter_map(|member| parse_integer(member));
        let width_of = |number| {
            2 << (u8::from(i16::try_from(number).is_err()) + u8::from(i32::try_from(number).is_err()))
        };
        let width: usize = numbers().map(width_of).fold(2, usize::max);
        let mut block = [(width as u32).to_le_bytes(), (set.len() as u32).to_le_bytes()].concat();
        numbers().for_each(|number| block.extend_from_slice(&number.to_le_bytes()[..width]));
        out.string(&block);
    } else if set.is_encoded_as(SetEncoding::Listpack) {
        let mut block = Listpack::new();
        set.members().for_each(|member| block.text(member));
        out.string(&block.finish());
    } else {
        out.count(set.len());
        set.members().for_each(|member| out.string(member));
    }
}

fn write_sorted_set(out: &mut Output, set: &SortedSet) {
    if set.is_compact() {
        let mut block = Listpack::new();
        for (member, score) in set.iter() {
            block.text(member);
            block.text(format_float(*score).as_bytes());
        }
        return out.string(&block.finish());
    }
    out.count(set.len());
    for (member, score) in set.iter().rev() {
        out.string(member);
        out.raw(&score.to_le_bytes());
    }
}

fn write_hash(out: &mut Output, hash: &Hash) {
    let earliest = hash.next_deadline().or(hash.is_compact_with_deadlines().then_some(0));
    if let Some(earliest) = earliest {
        out.time(earliest);
    }
    if hash.is_compact() {
        let mut block = Listpack::new();
        for (name, field) in hash.fields().iter() {
            block.text(name);
            block.text(&field.value);
            if earliest.is_some() {
                block.integer(field.expires_at.unwrap_or(0));
            }
        }
        return out.string(&block.finish());
    }
    out.count(hash.len());
    for (name, field) in hash.fields().iter() {
        if let Some(earliest) = earliest {
            out.length(field.expires_at.map_or(0, |at| at.abs_diff(earliest) + 1));
        }
        out.string(name);
        out.string(&field.value);
    }
}
