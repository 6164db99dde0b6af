//! How handlers look at keys.

use super::{Database, Entry, EventClasses};
use crate::error::{Error, Result};
use crate::server::context::Context;
use crate::value::Stored;
use crate::{Bytes, Millis};

impl Context<'_> {
    pub fn database(&self) -> &Database {
        self.server.state.visible_keys().db(self.db)
    }

    pub fn expires_at(&self, key: &Bytes) -> Option<Millis> {
        self.database().get(key)?.expires_at
    }

    /// Looks without leaving a trace, as a command does before it writes.
    pub fn peek<T: Stored>(&self, key: &Bytes) -> Result<Option<&T>> {
        value_of(self.database().get(key))
    }

    /// Reads on the user's behalf: it counts as a hit or a miss, and as a use of the key.
    pub fn read<T: Stored>(&mut self, key: &Bytes) -> Result<Option<&T>> {
        value_of(self.read_entry(key))
    }

    /// As [`Self::read`], with the parts that are overdue during a pause, which HLEN counts.
    pub fn read_stored<T: Stored>(&mut self, key: &Bytes) -> Result<Option<&T>> {
        value_of(self.read_stored_entry(key))
    }

    pub fn read_stored_entry(&mut self, key: &Bytes) -> Option<&Entry> {
        self.read_entry(key)?;
        self.stored_database().get(key)
    }

    /// Reads several keys of one type, and stops at the first of another.
    pub fn read_all<T: Stored>(&mut self, keys: &[Bytes]) -> Result<Vec<Option<&T>>> {
        for key in keys {
            self.read::<T>(key)?;
        }
        keys.iter().map(|key| self.peek(key)).collect()
    }

    /// As [`Self::read`], for a key of any type.
    pub fn read_entry(&mut self, key: &Bytes) -> Option<&Entry> {
        let now = self.now();
        let is_stale = self.look_up(key)? != now;
        if (is_stale || self.config().maxmemory_policy.is_some()) && self.touches_keys() {
            self.server.state.keyspace.db_mut(self.db).mark_used(key, now);
            self.note_usage(key, false);
        }
        self.database().get(key)
    }

    /// Whether what is done to a key counts as a use of it.
    pub(super) fn touches_keys(&mut self) -> bool {
        self.by.is_some_and(|id| !self.server.client(id).no_touch || self.argv[0].is("TOUCH"))
    }

    /// Counts a hit or a miss but leaves the key's idle time alone, as TYPE, TTL and EXISTS do.
    pub fn inspect(&mut self, key: &Bytes) -> Option<&Entry> {
        self.look_up(key)?;
        self.stored_database().get(key)
    }

    /// Counts a hit or a miss, and returns when the key was last used, if it exists.
    #[inline(always)]
    pub fn count_lookup(&mut self, key: &Bytes) -> Option<Millis> {
        let used_at = self.database().get(key).map(|entry| entry.used_at);
        if used_at.is_some() {
            self.server.state.stats.keyspace_hits += 1;
        } else {
            self.server.state.stats.keyspace_misses += 1;
        }
        used_at
    }

    fn look_up(&mut self, key: &Bytes) -> Option<Millis> {
        self.count_lookup(key).or_else(|| {
            self.notify(EventClasses::KEY_MISS, "keymiss", key);
            None
        })
    }
}

fn value_of<T: Stored>(entry: Option<&Entry>) -> Result<Option<&T>> {
    entry.map(|entry| T::of(&entry.value).ok_or(Error::WRONG_TYPE)).transpose()
}
