//! One database: its keys, with their deadlines, lengths and total size kept in step.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Usage;
use super::lengths::{LengthClass, Lengths};
use crate::shared::{SharedDict, SortedMap};
use crate::value::Value;
use crate::{Bytes, Millis};

const KEY_OVERHEAD: u64 = 96;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Entry {
    pub value: Value,
    pub expires_at: Option<Millis>,
    pub used_at: Millis,
    pub usage: Usage,
}

impl Entry {
    pub fn size(&self, key: &[u8]) -> u64 {
        KEY_OVERHEAD + key.len() as u64 + self.value.size()
    }

    /// As OBJECT ENCODING reports it. A short string is embedded only if it and its key take at most 41 bytes.
    pub fn encoding(&self, key: &[u8]) -> &'static str {
        match self.value.encoding() {
            "embstr" if key.len() as u64 + self.value.size() > 41 => "raw",
            encoding => encoding,
        }
    }

    fn schedule(&self) -> Schedule {
        let next_part = self.value.next_deadline();
        Schedule {
            due_at: self.expires_at.into_iter().chain(next_part).min(),
            expires_at: self.expires_at,
            has_volatile_fields: next_part.is_some() && matches!(self.value, Value::Hash(_)),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Schedule {
    due_at: Option<Millis>,
    expires_at: Option<Millis>,
    has_volatile_fields: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Database {
    entries: SharedDict<Entry>,
    due: SortedMap<(Millis, Bytes)>,
    /// The keys that expire as a whole, where eviction can pick one by chance.
    volatile: SharedDict<()>,
    /// Of all the `expires_at`. Like the figures below it is kept up, so that INFO visits no key.
    sum_of_deadlines: i128,
    hashes_with_volatile_fields: usize,
    size: u64,
    lengths: Lengths,
}

impl Database {
    /// Removing a key moves the last one into its place, which SCAN relies on.
    pub fn entries(&self) -> &SharedDict<Entry> {
        &self.entries
    }

    pub fn get(&self, key: &[u8]) -> Option<&Entry> {
        self.entries.get(key)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn lengths(&self) -> &Lengths {
        &self.lengths
    }

    /// At most how much of [`Self::size`] it does not share with `other`.
    pub fn bytes_apart_from(&self, other: &Self) -> u64 {
        if other.entries.is_empty() {
            return self.size;
        }
        self.entries.sum_apart_from(&other.entries, &|place| {
            let (key, Entry { value, .. }) = self.entries.at(place);
            let others = other.key_at(place, false).map(|(_, entry)| &entry.value);
            KEY_OVERHEAD
                + key.len() as u64
                + others.map_or(value.size(), |others| value.bytes_apart_from(others))
        })
    }

    pub fn key_count(&self, only_volatile: bool) -> usize {
        if only_volatile { self.volatile.len() } else { self.entries.len() }
    }

    /// The entries that expire, in whole or in part.
    pub fn expiring(&self) -> impl Iterator<Item = &Entry> {
        self.due.iter().filter_map(|((_, key), _)| self.get(key))
    }

    /// Over the keys that have one, or else 0.
    pub fn average_ttl(&self, now: Millis) -> Millis {
        let deadline = self.sum_of_deadlines.checked_div(self.volatile.len() as i128);
        deadline.map_or(0, |deadline| (deadline as Millis - now).max(0))
    }

    pub fn hashes_with_volatile_fields(&self) -> usize {
        self.hashes_with_volatile_fields
    }

    pub fn key_at(&self, place: usize, only_volatile: bool) -> Option<(&Bytes, &Entry)> {
        if place >= self.key_count(only_volatile) {
            return None;
        }
        let place = if only_volatile { self.entries.place_of(self.volatile.at(place).0)? } else { place };
        Some(self.entries.at(place))
    }

    pub(super) fn usage_mut(&mut self, key: &[u8]) -> Option<&mut Usage> {
        self.entries.get_mut(key).map(|entry| &mut entry.usage)
    }

    pub(super) fn next_due(&self) -> Option<&(Millis, Bytes)> {
        self.due.first().map(|(due, _)| due)
    }

    pub(super) fn mark_used(&mut self, key: &[u8], at: Millis) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.used_at = at;
        }
    }

    /// Gives a key that is yet to be inserted its place among those that expire.
    pub(crate) fn expect_volatile(&mut self, key: &Bytes) {
        self.volatile.insert(key, ());
    }

    /// Returns the entry that was there before.
    pub(crate) fn insert(&mut self, key: &Bytes, entry: Entry) -> Option<Entry> {
        let (schedule, length) = (entry.schedule(), LengthClass::of(&entry.value));
        self.size += entry.size(key);
        let old = self.entries.insert(key, entry);
        self.lengths.note(old.as_ref().and_then(|old| LengthClass::of(&old.value)), length);
        self.size -= old.as_ref().map_or(0, |old| old.size(key));
        self.reschedule(key, old.as_ref().map(Entry::schedule).unwrap_or_default(), schedule);
        old
    }

    pub(super) fn remove(&mut self, key: &Bytes) -> Option<Entry> {
        let old = self.entries.swap_remove(key)?;
        self.size -= old.size(key);
        self.lengths.note(LengthClass::of(&old.value), None);
        self.reschedule(key, old.schedule(), Schedule::default());
        Some(old)
    }

    pub(super) fn modify<T>(&mut self, key: &Bytes, change: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        let entry = self.entries.get_mut(key)?;
        let (old_size, old_schedule) = (entry.size(key), entry.schedule());
        let old_length = LengthClass::of(&entry.value);
        let result = change(entry);
        self.lengths.note(old_length, LengthClass::of(&entry.value));
        self.size = self.size - old_size + entry.size(key);
        let schedule = entry.schedule();
        self.reschedule(key, old_schedule, schedule);
        Some(result)
    }

    fn reschedule(&mut self, key: &Bytes, from: Schedule, to: Schedule) {
        if from == to {
            return;
        }
        // The caller's would be a second copy, which nothing counts.
        let key = self.entries.place_of(key).map_or(key, |place| self.entries.at(place).0);
        if let Some(at) = from.due_at {
            self.due.remove(&(at, key.clone()));
        }
        if let Some(at) = to.due_at {
            self.due.insert((at, key.clone()), ());
        }
        self.sum_of_deadlines +=
            i128::from(to.expires_at.unwrap_or(0)) - i128::from(from.expires_at.unwrap_or(0));
        self.hashes_with_volatile_fields += usize::from(to.has_volatile_fields);
        self.hashes_with_volatile_fields -= usize::from(from.has_volatile_fields);
        if to.expires_at.is_some() {
            self.volatile.insert(key, ());
        } else {
            self.volatile.swap_remove(key);
        }
    }
}
