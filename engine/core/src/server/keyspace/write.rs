//! The only way to change keys.
//!
//! Every write ends in [`Context::record`], which breaks watches, wakes blocked clients, sends the
//! keyspace notification and emits the event, so that no handler can forget one of them.

use std::ops::Range;
use std::rc::Rc;

use super::{Entry, EventClasses, Usage};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::event::KeyEffect;
use crate::random::Random;
use crate::server::context::Context;
use crate::server::effects::{LAZY_EXPIRY, words};
use crate::value::{Hash, Stored, Value};
use crate::{Bytes, Event, Millis, Server};

/// What happens to a key's deadline when its value is replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expiry {
    Never,
    Keep,
    At(Millis),
}

/// What events call a change that has no keyspace notification.
const UNNAMED_CHANGE: &str = "changed";

/// Handed to the closure that edits a value, which reports here what it did. No report means no write.
pub struct Edit<'a> {
    pub now: Millis,
    pub config: &'a Config,
    pub random: &'a mut Random,
    class: EventClasses,
    changes: Vec<Change>,
}

pub(super) struct Change {
    class: EventClasses,
    event: Option<&'static str>,
    count: usize,
    breaks_watches: bool,
    wakes: bool,
    creates: bool,
    /// The hash fields that changed, if a notification will name them.
    fields: Vec<Bytes>,
}

impl Change {
    pub(super) fn new(class: EventClasses, event: &'static str, count: usize) -> Self {
        Self {
            class,
            event: Some(event),
            count,
            breaks_watches: true,
            wakes: true,
            creates: false,
            fields: Vec::new(),
        }
    }

    pub(super) fn creating(self, creates: bool) -> Self {
        Self { creates, ..self }
    }
}

impl<'a> Edit<'a> {
    pub(super) fn new(now: Millis, config: &'a Config, random: &'a mut Random, class: EventClasses) -> Self {
        Self { now, config, random, class, changes: Vec::new() }
    }

    /// Reports that `count` elements changed, under the notification's name. A count of 0 reports nothing.
    pub fn changed(&mut self, event: &'static str, count: usize) {
        if count > 0 {
            self.changes.push(Change::new(self.class, event, count));
        }
    }

    /// Reports a write even if `count` is 0, as an LTRIM that removes nothing still breaks a watch.
    pub fn touched(&mut self, event: &'static str, count: usize) {
        self.changes.push(Change::new(self.class, event, count));
    }

    /// As [`Self::changed`], for the fields of a hash, which some notifications name.
    pub fn changed_fields<'n>(&mut self, event: &'static str, names: impl IntoIterator<Item = &'n Bytes>) {
        if !self.config.notify_keyspace_events.names_fields() {
            return self.changed(event, names.into_iter().count());
        }
        let fields: Vec<_> = names.into_iter().cloned().collect();
        if let count @ 1.. = fields.len() {
            self.changes.push(Change { fields, ..Change::new(self.class, event, count) });
        }
    }

    /// Reports a change that breaks a watch but sends no notification, as when PFCOUNT stores its count.
    pub fn changed_unannounced(&mut self) {
        self.changes.push(Change { event: None, ..Change::new(self.class, "", 1) });
    }

    /// Makes the reports so far, if there are any, count as `total` of the changes since the last save.
    pub fn count_as(&mut self, mut total: usize) {
        self.changes.iter_mut().for_each(|change| change.count = std::mem::take(&mut total));
    }

    /// Reports a change that WATCH does not see, such as one to a stream's consumer groups.
    pub fn changed_unwatched(&mut self, event: Option<&'static str>, count: usize) {
        self.changes.push(Change { event, breaks_watches: false, ..Change::new(self.class, "", count) });
    }
}

impl Context<'_> {
    /// Edits the value in place, if the key exists. A collection that is left empty is deleted.
    pub fn update<T: Stored, R>(
        &mut self,
        key: &Bytes,
        work: impl FnOnce(&mut T, &mut Edit) -> Result<R>,
    ) -> Result<Option<R>> {
        self.edit_value(key, |value, edit| work(T::of_mut(value).ok_or(Error::WRONG_TYPE)?, edit)).transpose()
    }

    /// As [`Self::update`], but a missing key starts empty, and comes to exist if `work` reports a change.
    pub fn upsert<T: Stored, R>(
        &mut self,
        key: &Bytes,
        work: impl FnOnce(&mut T, &mut Edit) -> Result<R>,
    ) -> Result<R> {
        if self.database().get(key).is_some() {
            return self.update(key, work)?.ok_or(Error::NO_SUCH_KEY);
        }
        let state = &mut self.server.state;
        let mut edit = Edit::new(state.clock.now, &state.config, &mut state.random, T::EVENTS);
        let mut value = T::default();
        let result = work(&mut value, &mut edit)?;
        let mut changes = edit.changes;
        if let Some(first) = changes.first_mut() {
            let is_spent = value.is_spent();
            first.creates = self.put(key, value.into(), None);
            self.settle(key, changes, is_spent);
        }
        Ok(result)
    }

    /// Replaces whatever the key holds. The notification's class is that of the value's type.
    pub fn store(&mut self, key: &Bytes, value: impl Into<Value>, expiry: Expiry, event: &'static str) {
        let value = value.into();
        self.store_as(key, value.events(), value, expiry, event);
    }

    /// As [`Self::store`], with the class given, as RENAME and RESTORE need.
    pub fn store_as(
        &mut self,
        key: &Bytes,
        class: EventClasses,
        value: Value,
        expiry: Expiry,
        event: &'static str,
    ) {
        let expires_at = match expiry {
            Expiry::Never => None,
            Expiry::Keep => self.expires_at(key),
            Expiry::At(at) => Some(at),
        };
        let creates = self.put(key, value, expires_at);
        self.record(key, Change::new(class, event, 1).creating(creates));
    }

    /// Stores as MSETEX does: `expire` is announced first, and a deadline that has come expires the key.
    pub fn store_expiring(&mut self, key: &Bytes, value: Value, at: Millis, event: &'static str) {
        let class = value.events();
        let creates = self.put(key, value, Some(at));
        self.notify(EventClasses::GENERIC, "expire", key);
        self.record(key, Change::new(class, event, 1).creating(creates));
        if self.has_come(at) {
            self.expire(key);
        }
    }

    /// Stores the result of a command such as SINTERSTORE, where an empty one deletes the key.
    pub fn store_result(
        &mut self,
        key: &Bytes,
        value: impl Into<Value>,
        event: &'static str,
        changes: usize,
    ) {
        let value = value.into();
        if value.is_spent() {
            self.delete(key);
            return;
        }
        // Redis wakes nobody for a key that was already there, except the groups of a stream that is lost.
        let wakes = self.database().get(key).is_none_or(|old| matches!(old.value, Value::Stream(_)));
        let change = Change { wakes, ..Change::new(value.events(), event, changes) };
        let creates = self.put(key, value, None);
        self.record(key, change.creating(creates));
    }

    pub fn delete(&mut self, key: &Bytes) -> Option<Entry> {
        self.remove(key, EventClasses::GENERIC, "del")
    }

    /// Takes the key away under another name than `del`, such as `rename_from` or `evicted`.
    pub fn remove(&mut self, key: &Bytes, class: EventClasses, event: &'static str) -> Option<Entry> {
        let entry = self.server.state.keyspace.db_mut(self.db).remove(key)?;
        self.record(key, Change::new(class, event, 1));
        Some(entry)
    }

    /// Sets or clears the deadline of a key that exists. A deadline that has come deletes the key.
    pub fn set_expiry(&mut self, key: &Bytes, expires_at: Option<Millis>) {
        if expires_at.is_some_and(|at| self.has_come(at)) {
            self.delete(key);
            self.removal_effect(key, LAZY_EXPIRY);
        } else if self.amend_expiry(key, expires_at) {
            self.server.state.disk.unsaved_changes += 1;
        }
    }

    /// Changes the deadline as part of a write that is already counted. Returns whether the key exists.
    pub fn amend_expiry(&mut self, key: &Bytes, expires_at: Option<Millis>) -> bool {
        let used_at = self.time_of_use();
        let amend = |entry: &mut Entry| {
            (entry.expires_at, entry.used_at) = (expires_at, used_at.unwrap_or(entry.used_at));
        };
        let exists = self.server.state.keyspace.db_mut(self.db).modify(key, amend).is_some();
        if exists {
            let event = if expires_at.is_some() { "expire" } else { "persist" };
            self.record(key, Change { wakes: false, ..Change::new(EventClasses::GENERIC, event, 0) });
        }
        exists
    }

    /// Gives a key that was just restored the idle time or the frequency that it had before.
    pub fn backdate(&mut self, key: &Bytes, idle_seconds: Option<i64>, frequency: Option<u8>) {
        let (now, counts_frequency) = (self.now(), self.config().counts_frequency());
        self.server.state.keyspace.db_mut(self.db).modify(key, |entry| match (idle_seconds, frequency) {
            (Some(seconds), _) if !counts_frequency => entry.used_at = now - seconds.min(now / 1000) * 1000,
            (_, Some(frequency)) if counts_frequency => entry.usage = entry.usage.with_frequency(frequency),
            _ => {}
        });
    }

    pub fn flush(&mut self, databases: Range<u8>) {
        for db in databases {
            let old = std::mem::take(&mut self.server.state.keyspace.databases[usize::from(db)]);
            self.server.state.disk.unsaved_changes += old.entries().len() as u64;
            self.in_db(db, |ctx| ctx.record_replacement(&old));
        }
        self.server.invalidate_all();
    }

    pub fn swap_databases(&mut self, first: u8, second: u8) {
        self.server.state.disk.unsaved_changes += 1;
        if first == second {
            return;
        }
        self.server.state.keyspace.swap(first, second);
        for (db, moved_to) in [(first, second), (second, first)] {
            let old = Rc::clone(&self.server.state.keyspace.databases[usize::from(moved_to)]);
            self.in_db(db, |ctx| ctx.record_replacement(&old));
        }
    }

    /// Removes a key whose time has come, or else the parts of it whose time has.
    pub fn expire(&mut self, key: &Bytes) {
        let deadline = self.stored_database().get(key).and_then(|entry| entry.expires_at);
        if let Some(at) = deadline.filter(|&at| at <= self.now()) {
            self.server.state.keyspace.db_mut(self.db).remove(key);
            self.server.state.stats.expired_keys += 1;
            self.removal_effect(key, LAZY_EXPIRY);
            // A pause has kept it. Watches broke when it was hidden, and later ones never saw it.
            let was_hidden = at < self.now();
            if was_hidden {
                self.server.invalidate(key, self.by);
            }
            let change = Change::new(EventClasses::EXPIRED, "expired", 0);
            self.record(key, Change { breaks_watches: !was_hidden, ..change });
        } else {
            let expired = self.edit_value(key, |value, edit| {
                let due = Hash::of(value).map_or_else(Vec::new, |hash| hash.due_fields(edit.now));
                value.expire_parts(edit);
                due
            });
            for field in expired.unwrap_or_default() {
                self.server.state.stats.expired_fields += 1;
                self.effect(|_| words!["HDEL", key, field]);
                self.server.end_unit();
            }
        }
    }

    /// Absent if the key's idle time is to be left alone.
    fn time_of_use(&mut self) -> Option<Millis> {
        self.touches_keys().then_some(self.now())
    }

    /// Returns whether the key is new.
    fn put(&mut self, key: &Bytes, value: Value, expires_at: Option<Millis>) -> bool {
        let type_name = value.type_name();
        let used_at = self.time_of_use().or_else(|| Some(self.database().get(key)?.used_at));
        // A new value does not make the key any less popular.
        let old = self.config().counts_frequency().then(|| self.database().get(key)).flatten();
        let usage = old.map_or(Usage::new(self.now()), |old| old.usage);
        let entry = Entry { value, expires_at, used_at: used_at.unwrap_or(self.now()), usage };
        let replaced = self.server.state.keyspace.db_mut(self.db).insert(key, entry);
        match &replaced {
            None => self.notify(EventClasses::NEW, "new", key),
            Some(old) => self.notify_overwritten(key, old.value.type_name() != type_name),
        }
        replaced.is_none()
    }

    pub fn notify_overwritten(&mut self, key: &Bytes, type_changed: bool) {
        self.notify(EventClasses::OVERWRITTEN, "overwritten", key);
        if type_changed {
            self.notify(EventClasses::TYPE_CHANGED, "type_changed", key);
        }
    }

    fn edit_value<R>(&mut self, key: &Bytes, work: impl FnOnce(&mut Value, &mut Edit) -> R) -> Option<R> {
        let used_at = self.time_of_use();
        let state = &mut self.server.state;
        let (now, config, random) = (state.clock.now, &*state.config, &mut state.random);
        let (result, changes, is_spent) = state.keyspace.db_mut(self.db).modify(key, |entry| {
            let mut edit = Edit::new(now, config, random, entry.value.events());
            entry.used_at = used_at.unwrap_or(entry.used_at);
            let result = work(&mut entry.value, &mut edit);
            for change in &mut edit.changes {
                change.wakes = change.event.is_some_and(|event| entry.value.waking_events().contains(&event));
            }
            (result, edit.changes, entry.value.is_spent())
        })?;
        self.settle(key, changes, is_spent);
        Some(result)
    }

    fn settle(&mut self, key: &Bytes, changes: Vec<Change>, is_spent: bool) {
        for change in changes {
            self.record(key, change);
        }
        if is_spent {
            self.server.state.keyspace.db_mut(self.db).remove(key);
            self.record(key, Change::new(EventClasses::GENERIC, "del", 0));
        }
    }

    pub(super) fn record(&mut self, key: &Bytes, change: Change) {
        let (by, db, name) = (self.by, self.db, change.event.unwrap_or(UNNAMED_CHANGE));
        self.server.state.disk.unsaved_changes += change.count as u64;
        self.note_usage(key, true);
        if self.server.state.is_replica() {
            self.note_change_on_replica(key);
        }
        if change.wakes {
            self.server.state.waiting.signal(db, key, by);
        }
        let Server { state, outbox, .. } = &mut *self.server;
        outbox.emit(|| Event::KeyChanged {
            by,
            db,
            key: key.clone(),
            change: name,
            effect: match state.keyspace.db(db).get(key) {
                None => KeyEffect::Removed,
                Some(_) if change.creates => KeyEffect::Created,
                Some(_) => KeyEffect::Changed,
            },
        });
        if change.breaks_watches {
            self.break_watches(key, name);
            self.server.invalidate(key, by);
        }
        if let Some(event) = change.event {
            self.notify(change.class, event, key);
            self.notify_fields(change.class, event, key, &change.fields);
        }
    }

    /// Records that the current database took the place of `old`. A key in neither has not changed.
    pub(in crate::server) fn record_replacement(&mut self, old: &super::Database) {
        let (by, db) = (self.by, self.db);
        self.emit(|| Event::DatabaseReplaced { by, db });
        self.server.state.visible = None;
        self.server.state.waiting.signal_all(db);
        for key in self.server.state.watchers.keys_in(db) {
            if old.get(&key).is_some() || self.database().get(&key).is_some() {
                self.break_watches(&key, UNNAMED_CHANGE);
            }
        }
    }
}
