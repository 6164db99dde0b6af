//! Who has done what on a real server, as its MONITOR tells it.
//!
//! If the server was empty when this began, every key on it was written by a command that has come by here. So this
//! knows which keys are ours alone, also those whose names a script made up.

use std::collections::{BTreeMap, BTreeSet};

use resplay_core::{Bytes, split_words};
use serde::Serialize;

use super::danger::{is_among, number, row_of};
use super::resource::{runs_script, taken_by};
use super::{Footprint, Resource};

/// Clients are known by their addresses. Behind a proxy we may learn ours only after their first commands.
#[derive(Default)]
pub struct Traffic {
    own_addresses: BTreeSet<Bytes>,
    users: BTreeMap<Resource, BTreeSet<Bytes>>,
    /// Something happened that could not be followed, so nothing is known to be ours.
    has_lost_track: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct WrittenKey {
    pub db: u32,
    pub name: Vec<u8>,
    /// The name, for a message.
    pub shown: Bytes,
}

impl Traffic {
    pub fn add_own_client(&mut self, address: &str) {
        self.own_addresses.insert(address.into());
    }

    pub fn lose_track(&mut self) {
        self.has_lost_track = true;
    }

    /// Takes a line such as `1700000000.000001 [0 127.0.0.1:50000] "SET" "k" "v"`.
    pub fn note(&mut self, line: &str) {
        let Some((db, address, words)) = read(line) else { return self.lose_track() };
        let script_owner = self.users.get(&Resource::RunningScript).and_then(BTreeSet::first);
        let address = script_owner.filter(|_| address == "lua").cloned().unwrap_or_else(|| address.into());
        if runs_script(&words) {
            self.users.insert(Resource::RunningScript, [address.clone()].into());
        }
        // These put data under names that they do not give.
        self.has_lost_track |=
            row_of(&words).is_some_and(|row| is_among(row.name.as_bytes(), "swapdb function|restore"));
        for resource in taken_by(db, &words) {
            let any_key = matches!(resource, Resource::Key { .. }).then_some(Resource::AnyKey);
            for resource in any_key.into_iter().chain([resource]) {
                self.users.entry(resource).or_default().insert(address.clone());
            }
        }
    }

    /// Why the step at this line must not be sent now.
    pub fn clash(&self, footprint: &Footprint, line: usize) -> Option<String> {
        if self.has_lost_track {
            return Some("it is no longer known what on the server belongs to these steps".into());
        }
        footprint
            .claims
            .get(&line)?
            .keys()
            .find(|resource| self.is_taken_by(resource, false))
            .map(Resource::clash)
    }

    /// Whether the last script to start was ours.
    pub fn owns_script(&self) -> bool {
        self.owns(&Resource::RunningScript)
    }

    pub fn owns_key(&self, db: u32, name: &[u8]) -> bool {
        self.owns(&Resource::Key { db, name: name.into() })
    }

    pub fn owns_library(&self, name: &[u8]) -> bool {
        self.owns(&Resource::Library(name.into()))
    }

    /// Those that we wrote, whether or not another program did too.
    pub fn written_keys(&self) -> impl Iterator<Item = WrittenKey> {
        self.users.keys().filter(|resource| self.is_taken_by(resource, true)).filter_map(|resource| {
            match resource {
                Resource::Key { db, name } => {
                    Some(WrittenKey { db: *db, name: name.to_vec(), shown: name.clone() })
                }
                _ => None,
            }
        })
    }

    fn owns(&self, resource: &Resource) -> bool {
        !self.has_lost_track && self.is_taken_by(resource, true) && !self.is_taken_by(resource, false)
    }

    fn is_taken_by(&self, resource: &Resource, is_us: bool) -> bool {
        self.users
            .get(resource)
            .into_iter()
            .flatten()
            .any(|address| self.own_addresses.contains(address) == is_us)
    }
}

fn read(line: &str) -> Option<(u32, &str, Vec<Bytes>)> {
    let (_, line) = line.split_once(" [")?;
    let (db, line) = line.split_once(' ')?;
    let (address, command) = line.split_once("] ")?;
    let words = split_words(command.as_bytes()).ok().filter(|words| !words.is_empty())?;
    Some((number(db.as_bytes())?, address, words))
}
