//! One database: its keys, with their deadlines and total size kept in step.

use std::collections::BTreeSet;

use crate::value::Value;
use crate::{Bytes, Dict, Millis};

const KEY_OVERHEAD: u64 = 96;

#[derive(Clone, Debug)]
pub struct Entry {
    pub value: Value,
    pub expires_at: Option<Millis>,
    pub used_at: Millis,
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

    fn due_at(&self) -> Option<Millis> {
        self.expires_at.into_iter().chain(self.value.next_deadline()).min()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Database {
    entries: Dict<Bytes, Entry>,
    due: BTreeSet<(Millis, Bytes)>,
    size: u64,
}

impl Database {
    /// Removing a key moves the last one into its place, which SCAN relies on.
    pub fn entries(&self) -> &Dict<Bytes, Entry> {
        &self.entries
    }

    pub fn get(&self, key: &[u8]) -> Option<&Entry> {
        self.entries.get(key)
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub(super) fn next_due(&self) -> Option<&(Millis, Bytes)> {
        self.due.first()
    }

    pub(super) fn mark_used(&mut self, key: &[u8], at: Millis) {
        if let Some(entry) = self.entries.get_mut(key) {
            entry.used_at = at;
        }
    }

    /// Returns the entry that was there before.
    pub(super) fn insert(&mut self, key: &Bytes, entry: Entry) -> Option<Entry> {
        let due_at = entry.due_at();
        self.size += entry.size(key);
        let old = self.entries.insert(key.clone(), entry);
        self.size -= old.as_ref().map_or(0, |old| old.size(key));
        self.reschedule(key, old.as_ref().and_then(Entry::due_at), due_at);
        old
    }

    pub(super) fn remove(&mut self, key: &Bytes) -> Option<Entry> {
        let old = self.entries.swap_remove(key)?;
        self.size -= old.size(key);
        self.reschedule(key, old.due_at(), None);
        Some(old)
    }

    pub(super) fn modify<T>(&mut self, key: &Bytes, change: impl FnOnce(&mut Entry) -> T) -> Option<T> {
        let entry = self.entries.get_mut(key)?;
        let (old_size, was_due_at) = (entry.size(key), entry.due_at());
        let result = change(entry);
        self.size = self.size - old_size + entry.size(key);
        let due_at = entry.due_at();
        self.reschedule(key, was_due_at, due_at);
        Some(result)
    }

    fn reschedule(&mut self, key: &Bytes, from: Option<Millis>, to: Option<Millis>) {
        if from == to {
            return;
        }
        if let Some(at) = from {
            self.due.remove(&(at, key.clone()));
        }
        if let Some(at) = to {
            self.due.insert((at, key.clone()));
        }
    }
}
