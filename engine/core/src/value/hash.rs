//! Redis's hash type, whose fields may each have a deadline.
//!
//! Every encoding is the same table here. The encoding decides only the order of the fields, which users
//! can see: a listpack keeps the order of arrival, and a `listpackex` puts what expires soonest first.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Kind, fits_compactly};
use crate::config::Config;
use crate::server::keyspace::{Edit, EventClasses, Expiry};
use crate::shared::{SharedDict, SortedMap};
use crate::{Bytes, Millis};

pub const FIELD_OVERHEAD: u64 = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
enum Encoding {
    #[default]
    Listpack,
    ListpackEx,
    Hashtable,
}

#[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub struct Field {
    pub value: Bytes,
    pub expires_at: Option<Millis>,
}

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Hash {
    fields: SharedDict<Field>,
    deadlines: SortedMap<(Millis, Bytes)>,
    encoding: Encoding,
    payload: u64,
}

impl Hash {
    pub fn fields(&self) -> &SharedDict<Field> {
        &self.fields
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    pub fn get(&self, name: &[u8]) -> Option<&Bytes> {
        self.fields.get(name).map(|field| &field.value)
    }

    pub fn is_compact(&self) -> bool {
        self.encoding != Encoding::Hashtable
    }

    pub fn is_compact_with_deadlines(&self) -> bool {
        self.encoding == Encoding::ListpackEx
    }

    /// Redis picks an encoding from all that a command offers, before it knows which fields are new.
    pub fn make_room(&mut self, pairs: &[[Bytes; 2]], config: &Config) {
        if !fits_compactly(pairs.len(), config.hash_max_listpack_entries) {
            self.encoding = Encoding::Hashtable;
        }
    }

    /// Redis converts a listpack as soon as a command sets out to change deadlines, even if it changes none.
    pub fn allow_deadlines(&mut self) {
        if self.encoding == Encoding::Listpack {
            self.encoding = Encoding::ListpackEx;
        }
    }

    /// The fields whose time has come, in the order in which they go.
    pub fn due_fields(&self, now: Millis) -> Vec<Bytes> {
        let due = self.deadlines.iter().take_while(|((at, _), _)| *at <= now).map(|((_, name), _)| name);
        if self.is_compact() {
            self.fields.names().take(due.count()).cloned().collect()
        } else {
            due.cloned().collect()
        }
    }

    /// Returns whether the field is new.
    pub fn insert(&mut self, name: &Bytes, value: &Bytes, expiry: Expiry, config: &Config) -> bool {
        let old = self.fields.get_mut(name).map(|field| std::mem::replace(&mut field.value, value.clone()));
        self.payload += value.len() as u64;
        match &old {
            Some(old) => self.payload -= old.len() as u64,
            None => {
                self.payload += name.len() as u64;
                self.fields.insert(name, Field { value: value.clone(), expires_at: None });
            }
        }
        if !fits_compactly(self.len(), config.hash_max_listpack_entries)
            || name.len().max(value.len()) as u64 > config.hash_max_listpack_value
        {
            self.encoding = Encoding::Hashtable;
        }
        match expiry {
            Expiry::Keep => {}
            Expiry::Never if self.deadlines.is_empty() => {}
            Expiry::Never => _ = self.set_deadline(name, None),
            Expiry::At(at) => _ = self.set_deadline(name, Some(at)),
        }
        old.is_none()
    }

    pub fn remove(&mut self, name: &Bytes) -> Option<Bytes> {
        let field =
            if self.is_compact() { self.fields.shift_remove(name) } else { self.fields.swap_remove(name) }?;
        self.payload -= (name.len() + field.value.len()) as u64;
        if let Some(at) = field.expires_at {
            self.deadlines.remove(&(at, name.clone()));
        }
        Some(field.value)
    }

    /// Returns whether it did anything: not for a missing field, nor to clear a deadline that is not there.
    pub fn set_deadline(&mut self, name: &Bytes, expires_at: Option<Millis>) -> bool {
        let Some(place) = self.fields.place_of(name) else { return false };
        // The caller's would be a second copy, which nothing counts.
        let name = self.fields.at(place).0.clone();
        match std::mem::replace(&mut self.fields.value_at_mut(place).expires_at, expires_at) {
            Some(old) => _ = self.deadlines.remove(&(old, name.clone())),
            None if expires_at.is_none() => return false,
            None => {}
        }
        if let Some(at) = expires_at {
            self.deadlines.insert((at, name), ());
        }
        self.allow_deadlines();
        if self.is_compact() {
            let is_sooner =
                |(_, other): &(_, &Field)| other.expires_at.is_some() && other.expires_at < expires_at;
            let sooner = self.fields.iter().filter(is_sooner).count();
            self.fields.move_place(place, if expires_at.is_some() { sooner } else { self.len() - 1 });
        }
        true
    }
}

impl Kind for Hash {
    const NAME: &'static str = "hash";
    const EVENTS: EventClasses = EventClasses::HASH;

    fn encoding(&self) -> &'static str {
        match self.encoding {
            Encoding::Listpack => "listpack",
            Encoding::ListpackEx => "listpackex",
            Encoding::Hashtable => "hashtable",
        }
    }

    fn size(&self) -> u64 {
        self.payload + FIELD_OVERHEAD * self.len() as u64
    }

    fn bytes_apart_from(&self, other: &Self) -> u64 {
        self.fields.sum_apart_from(&other.fields, &|place| {
            let (name, field) = self.fields.at(place);
            FIELD_OVERHEAD + (name.len() + field.value.len()) as u64
        })
    }

    fn is_spent(&self) -> bool {
        self.fields.is_empty()
    }

    fn next_deadline(&self) -> Option<Millis> {
        self.deadlines.first().map(|((at, _), _)| *at)
    }

    fn expire_parts(&mut self, edit: &mut Edit) {
        let due = self.due_fields(edit.now);
        for name in &due {
            self.remove(name);
        }
        edit.changed_fields("hexpired", &due);
        edit.count_as(0);
    }
}
