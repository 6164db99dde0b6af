//! Redis's set type.
//!
//! Every encoding is the same table here. The encoding decides only the order of the members, which users
//! can see: an intset is sorted by value, and a listpack keeps the order of arrival.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Kind, fits_compactly};
use crate::Bytes;
use crate::config::Config;
use crate::number::parse_integer;
use crate::server::keyspace::EventClasses;
use crate::shared::SharedDict;

pub const MEMBER_OVERHEAD: u64 = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum SetEncoding {
    #[default]
    Intset,
    Listpack,
    Hashtable,
}

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Set {
    members: SharedDict<()>,
    encoding: SetEncoding,
    payload: u64,
}

impl Set {
    pub fn empty(encoding: SetEncoding) -> Self {
        Self { encoding, ..Self::default() }
    }

    /// Starts in `encoding`, and leaves it if the members outgrow it.
    pub fn from_members<'a>(
        encoding: SetEncoding,
        members: impl IntoIterator<Item = &'a Bytes>,
        config: &Config,
    ) -> Self {
        let mut set = Self::empty(encoding);
        for member in members {
            set.insert(member, config);
        }
        set
    }

    pub fn members(&self) -> impl ExactSizeIterator<Item = &Bytes> {
        self.members.names()
    }

    pub fn at(&self, place: usize) -> &Bytes {
        self.members.at(place).0
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn contains(&self, member: &[u8]) -> bool {
        self.members.place_of(member).is_some()
    }

    pub fn is_encoded_as(&self, encoding: SetEncoding) -> bool {
        self.encoding == encoding
    }

    /// Adds members as SADD does, and counts the new ones. Redis picks an encoding from how many are
    /// offered, before it knows how many of them are new.
    pub fn add(&mut self, members: &[Bytes], config: &Config) -> usize {
        let fits_intset = fits_compactly(members.len(), config.set_max_intset_entries);
        if self.members.is_empty() && !(fits_intset && members.first().is_some_and(is_integer)) {
            self.encoding = SetEncoding::Listpack;
        }
        match self.encoding {
            SetEncoding::Intset if fits_intset => {}
            SetEncoding::Listpack if fits_compactly(members.len(), config.set_max_listpack_entries) => {}
            _ => self.encoding = SetEncoding::Hashtable,
        }
        members.iter().filter(|member| self.insert(member, config)).count()
    }

    /// Returns whether the member is new.
    pub fn insert(&mut self, member: &Bytes, config: &Config) -> bool {
        if self.contains(member) {
            return false;
        }
        self.encoding = self.encoding_with(member, config);
        self.payload += member.len() as u64;
        self.members.insert(member, ());
        if self.encoding == SetEncoding::Intset {
            self.sort_in_last();
        }
        true
    }

    fn sort_in_last(&mut self) {
        let last = self.len() - 1;
        let (number, mut places) = (parse_integer(self.at(last)), 0..last);
        while !places.is_empty() {
            let middle = places.start.midpoint(places.end);
            if parse_integer(self.at(middle)) < number {
                places.start = middle + 1
            } else {
                places.end = middle
            }
        }
        self.members.move_place(last, places.start);
    }

    /// Returns whether the member was there.
    pub fn remove(&mut self, member: &[u8]) -> bool {
        let was_there = match self.encoding {
            SetEncoding::Hashtable => self.members.swap_remove(member),
            _ => self.members.shift_remove(member),
        }
        .is_some();
        if was_there {
            self.payload -= member.len() as u64;
        }
        was_there
    }

    /// Turns a set of few enough integers back into an intset, which only SINTERSTORE does.
    pub fn prefer_intset(&mut self, config: &Config) {
        if fits_compactly(self.len(), config.set_max_intset_entries) && self.members().all(is_integer) {
            *self = Self::from_members(SetEncoding::Intset, self.members(), config);
        }
    }

    fn encoding_with(&self, newcomer: &Bytes, config: &Config) -> SetEncoding {
        let has_room = |limit| fits_compactly(self.len() + 1, limit);
        let is_short = |member: &Bytes| member.len() as u64 <= config.set_max_listpack_value;
        let fits_listpack = has_room(config.set_max_listpack_entries) && is_short(newcomer);
        match self.encoding {
            SetEncoding::Intset if is_integer(newcomer) => {
                if has_room(config.set_max_intset_entries) {
                    self.encoding
                } else {
                    SetEncoding::Hashtable
                }
            }
            SetEncoding::Intset if fits_listpack && self.members().all(is_short) => SetEncoding::Listpack,
            SetEncoding::Listpack if fits_listpack => SetEncoding::Listpack,
            _ => SetEncoding::Hashtable,
        }
    }
}

fn is_integer(member: &Bytes) -> bool {
    parse_integer(member).is_some()
}

impl Kind for Set {
    const NAME: &'static str = "set";
    const EVENTS: EventClasses = EventClasses::SET;

    fn encoding(&self) -> &'static str {
        match self.encoding {
            SetEncoding::Intset => "intset",
            SetEncoding::Listpack => "listpack",
            SetEncoding::Hashtable => "hashtable",
        }
    }

    fn size(&self) -> u64 {
        self.payload + MEMBER_OVERHEAD * self.len() as u64
    }

    fn bytes_apart_from(&self, other: &Self) -> u64 {
        self.members.sum_apart_from(&other.members, &|place| MEMBER_OVERHEAD + self.at(place).len() as u64)
    }

    fn is_spent(&self) -> bool {
        self.members.is_empty()
    }
}
