//! The same keys on several servers, side by side.

use std::hash::{Hash, Hasher};

use serde::Serialize;

use super::excerpt;
use crate::number::format_float;
use crate::server::keyspace::{DATABASES, Entry};
use crate::value::Value;
use crate::{Bytes, DictSet, Fingerprint, Server};

const ROWS: usize = 12;
/// The newest so many of each server are looked at.
const KEYS_PER_SERVER: usize = 500;
/// A larger value is compared by its length and its expiry alone.
const VALUE_BYTES: u64 = 100_000;
const ALL_BYTES: u64 = 1_000_000;
const SHOWN_BYTES: usize = 40;
const SHOWN_ELEMENTS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct KeyComparison {
    /// Those that differ come first.
    pub rows: Vec<ComparedKey>,
    /// There are keys besides these, which may differ too.
    pub has_more: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ComparedKey {
    pub db: u8,
    pub key: String,
    pub differs: bool,
    pub values: Vec<ComparedValue>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ComparedValue {
    pub server: u16,
    /// Absent if the server has no such key.
    pub preview: Option<String>,
    /// It has expired, and waits for its primary's DEL.
    pub is_overdue: bool,
}

/// Each server comes with its port.
pub fn compare_keys(servers: &[(u16, &Server)]) -> KeyComparison {
    let mut keys = DictSet::default();
    for (_, server) in servers {
        let of_database = |db| {
            let entries = server.state.keyspace.db(db).entries();
            entries.range(0..entries.len()).rev().map(move |(name, _)| (db, name.clone()))
        };
        keys.extend((0..DATABASES).flat_map(of_database).take(KEYS_PER_SERVER));
    }
    let (mut differing, mut equal, mut read) = (Vec::new(), Vec::new(), 0);
    for (db, key) in &keys {
        let mut marks = servers.iter().map(|(_, server)| {
            let entry = server.state.keyspace.db(*db).get(key);
            read += key.len() as u64 + entry.map_or(0, |entry| entry.value.size().min(VALUE_BYTES));
            entry.map(mark)
        });
        let first = marks.next();
        let differs = marks.any(|mark| Some(mark) != first);
        if differs { &mut differing } else { &mut equal }.push((*db, key, differs));
        if differing.len() == ROWS || read > ALL_BYTES {
            break;
        }
    }
    let row = |&(db, key, differs): &(u8, &Bytes, bool)| {
        let value = |&(port, server): &(u16, &Server)| {
            let entry = server.state.keyspace.db(db).get(key);
            ComparedValue {
                server: port,
                preview: entry.map(|entry| preview(&entry.value)),
                is_overdue: entry
                    .and_then(|it| it.expires_at)
                    .is_some_and(|at| at <= server.state.clock.latest),
            }
        };
        ComparedKey {
            db,
            key: excerpt(key, 2 * SHOWN_BYTES),
            differs,
            values: servers.iter().map(value).collect(),
        }
    };
    let rows: Vec<_> = differing.iter().chain(&equal).take(ROWS).map(row).collect();
    KeyComparison { has_more: rows.len() < keys.len(), rows }
}

type Elements<'a> = Box<dyn Iterator<Item = Vec<Bytes>> + 'a>;

/// How many there are, and each as its words. A string has none, and its own length.
fn elements(value: &Value) -> (usize, Elements<'_>) {
    match value {
        Value::Text(text) => (text.len(), Box::new(std::iter::empty())),
        Value::List(list) => (list.len(), Box::new(list.range(0..list.len()).map(|it| vec![it.clone()]))),
        Value::Set(set) => (set.len(), Box::new(set.members().map(|it| vec![it.clone()]))),
        Value::Hash(hash) => {
            let fields = hash.fields().iter().map(|(name, field)| vec![name.clone(), field.value.clone()]);
            (hash.len(), Box::new(fields))
        }
        Value::SortedSet(set) => {
            let scored = (0..set.len()).map(|rank| set.at(rank));
            (set.len(), Box::new(scored.map(|(it, score)| vec![it.clone(), format_float(*score).into()])))
        }
        Value::Stream(stream) => {
            let entries = stream.log.all().map(|(id, words)| [&[id.to_string().into()], &words[..]].concat());
            (stream.log.len(), Box::new(entries))
        }
    }
}

/// Equal for equal contents. A snapshot may change a value's encoding, and the order of a set or a hash.
fn mark(entry: &Entry) -> u64 {
    let (value, mut out) = (&entry.value, Fingerprint::default());
    let (length, elements) = elements(value);
    (value.type_name(), length, entry.expires_at).hash(&mut out);
    let is_small = value.size() <= VALUE_BYTES;
    if let Value::Text(text) = value {
        out.write(&text[..length.min(VALUE_BYTES as usize)]);
    }
    let mut sum = out.finish();
    for (place, words) in elements.take_while(|_| is_small).enumerate() {
        out.0.clear();
        (matches!(value, Value::List(_)).then_some(place), words).hash(&mut out);
        sum = sum.wrapping_add(out.finish());
    }
    sum
}

fn preview(value: &Value) -> String {
    let (length, elements) = elements(value);
    let [open, close] = match value {
        Value::Text(text) => return excerpt(text, SHOWN_BYTES),
        Value::List(_) | Value::Stream(_) => ["[", "]"],
        Value::Set(_) | Value::Hash(_) | Value::SortedSet(_) => ["{", "}"],
    };
    let shown = |words: Vec<Bytes>| {
        words.iter().take(3).map(|word| excerpt(word, SHOWN_BYTES / 2)).collect::<Vec<_>>().join(" ")
    };
    let mut parts: Vec<_> = elements.take(SHOWN_ELEMENTS).map(shown).collect();
    parts.extend((length > SHOWN_ELEMENTS).then(|| format!("+{}", length - SHOWN_ELEMENTS)));
    [open, &parts.join(", "), close].concat()
}
