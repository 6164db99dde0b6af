//! Looking at keys from outside, for the Keys view. Unlike a command, a look leaves no trace: no hit, no idle time, no fuel.
//!
//! Each call does a bounded amount of work, however many keys there are and however large their values.

mod compare;
mod picture;
mod stream;

use serde::Serialize;

use crate::server::keyspace::{DATABASES, Database};
use crate::{Bytes, Millis, Server, glob, split_words};
pub use compare::{KeyComparison, compare_keys};
pub use picture::{Looks, Picture};

/// A search finds this many keys, and counts the others.
const FOUND_KEYS: usize = 24;
/// One stretch of a search reads about this many bytes of names, each of which counts as a little longer.
const SEARCHED_BYTES: usize = 80_000;
const BYTES_PER_NAME: usize = 16;
/// A filter sees this much of a name, as much as is shown.
const FILTERED_BYTES: usize = 1024;
const ELEMENTS: usize = 6;
const ELEMENTS_WHEN_OPENED: usize = 100;

/// One stretch of a search, which goes from the newest key to the oldest.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct KeySearch {
    /// Where the first few matches are in the database. A deletion can move a key.
    pub places: Vec<u32>,
    pub matches: u32,
    /// How many keys are still to be searched.
    pub left: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct KeyQuery<'a> {
    pub db: u8,
    pub filter: &'a str,
    /// From a [`KeySearch`].
    pub places: &'a [u32],
    /// More keys, spelt as events spell them.
    pub names: &'a [String],
    /// The key of which to show more.
    pub opened: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct KeyListing {
    /// The number of keys in each database.
    pub counts: Vec<u32>,
    /// Those that were asked for, exist and pass the filter.
    pub keys: Vec<KeySnapshot>,
    /// The names that were asked for and pass the filter, but are no key.
    pub missing: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct KeySnapshot {
    pub name: String,
    /// As TYPE reports it.
    pub kind: &'static str,
    pub millis_left: Option<f64>,
    pub picture: Picture,
}

impl Server {
    /// Searches on from where the last stretch stopped, which had `left` keys to go. `u32::MAX` starts a search.
    pub fn search_keys(&self, db: u8, filter: &str, left: u32) -> KeySearch {
        let entries = self.state.keyspace.db(db % DATABASES).entries();
        let mut left = left.min(entries.len() as u32);
        if filter.is_empty() {
            return KeySearch { places: (0..left).rev().take(FOUND_KEYS).collect(), matches: left, left: 0 };
        }
        let (filter, mut places, mut read) = (Filter::new(filter), Vec::new(), 0);
        for (name, _) in entries.range(0..left as usize).rev() {
            left -= 1;
            places.extend(filter.passes(name).then_some(left));
            read += BYTES_PER_NAME + name.len().min(FILTERED_BYTES);
            if read >= SEARCHED_BYTES {
                break;
            }
        }
        let matches = places.len() as u32;
        places.truncate(FOUND_KEYS);
        KeySearch { places, matches, left }
    }

    pub fn list_keys(&self, query: &KeyQuery) -> KeyListing {
        let (keyspace, now) = (&self.state.keyspace, self.state.clock.latest);
        let (database, filter) = (keyspace.db(query.db % DATABASES), Filter::new(query.filter));
        let mut places: Vec<usize> = query.places.iter().take(FOUND_KEYS).map(|&at| at as usize).collect();
        let mut missing = Vec::new();
        for name in query.names {
            match place_of(database, name) {
                Some(place) if places.contains(&place) => {}
                Some(place) => places.push(place),
                None => missing.extend(filter.passes(name.as_bytes()).then(|| name.clone())),
            }
        }
        let found = places.iter().filter_map(|&place| database.key_at(place, false));
        let keys = found.filter(|(name, _)| filter.passes(name)).map(|(name, entry)| {
            let name = name.to_string();
            let room = if query.opened == Some(&name) { ELEMENTS_WHEN_OPENED } else { ELEMENTS };
            KeySnapshot {
                name,
                kind: entry.value.type_name(),
                millis_left: millis_left(entry.expires_at, now),
                picture: Picture::of(&entry.value, room, now),
            }
        });
        KeyListing {
            counts: (0..DATABASES).map(|db| keyspace.db(db).entries().len() as u32).collect(),
            keys: keys.collect(),
            missing,
        }
    }
}

/// A pattern as KEYS takes it or, with no wildcard in it, any part of a name.
struct Filter(String);

impl Filter {
    fn new(text: &str) -> Self {
        Self(if text.contains(['*', '?', '[']) {
            text.into()
        } else {
            format!("*{}*", text.replace('\\', r"\\"))
        })
    }

    fn passes(&self, name: &[u8]) -> bool {
        matches!(&*self.0, "*" | "**")
            || glob::matches_shown(self.0.as_bytes(), &name[..name.len().min(FILTERED_BYTES)])
    }
}

/// Events spell bytes that are not text as escapes, which a quoted word reads back.
fn place_of(database: &Database, spelt: &str) -> Option<usize> {
    database.entries().place_of(spelt.as_bytes()).or_else(|| {
        let quoted = format!("\"{}\"", spelt.replace('"', "\\\""));
        database.entries().place_of(split_words(quoted.as_bytes()).ok()?.first()?)
    })
}

fn millis_left(deadline: Option<Millis>, now: Millis) -> Option<f64> {
    deadline.map(|at| at.saturating_sub(now).max(0) as f64)
}

/// About the first `most` bytes as text, ending in an ellipsis if there are more.
fn excerpt(bytes: &[u8], most: usize) -> String {
    let shown = leading(bytes, most);
    format!("{}{}", Bytes::from(shown), if shown.len() < bytes.len() { "…" } else { "" })
}

/// At most `most` bytes, and no half of a character.
fn leading(bytes: &[u8], most: usize) -> &[u8] {
    let starts_character = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    &bytes[..(most - 3..=most).rev().find(starts_character).unwrap_or(most).min(bytes.len())]
}
