//! What comes due during CLIENT PAUSE, or on a replica, is hidden from readers but stays stored.
//!
//! Readers get a copy of the keys from which each overdue thing is taken in silence, so lookups still need not check
//! deadlines. After a pause it expires in the usual way. A replica keeps it until its primary deletes it, and the
//! primary's commands see it meanwhile, because the primary may have moved the deadline in time.

use super::{Database, Edit, Keyspace};
use crate::server::context::Context;
use crate::table::{Command, Flags};
use crate::value::Value;
use crate::{Bytes, State};

impl State {
    /// The keys as commands see them.
    pub(crate) fn visible_keys(&self) -> &Keyspace {
        self.visible.as_ref().filter(|_| !self.unit.is_obeyed).unwrap_or(&self.keyspace)
    }

    /// Drops the copy once nothing is overdue, or nothing has to be kept.
    pub(crate) fn stop_hiding_if_done(&mut self) {
        let keeps = self.pause.is_some() || self.is_replica();
        if !keeps || self.keyspace.next_due().is_none_or(|(at, ..)| at > self.clock.now) {
            self.visible = None;
        }
    }
}

impl Context<'_> {
    /// As [`Self::database`], with what is overdue. Redis shows that to a few commands, such as DBSIZE.
    pub fn stored_database(&self) -> &Database {
        self.server.state.keyspace.db(self.db)
    }

    /// The key's next deadline has come.
    pub(in crate::server) fn expire_or_hide(&mut self, key: &Bytes) {
        let state = &self.server.state;
        let Some(entry) = self.database().get(key) else { return };
        let is_whole_key = entry.expires_at.is_some_and(|at| at <= self.now());
        // No primary will tell of a writable replica's own keys, or of what a stream forgets about its producers.
        let is_own = !is_whole_key && !matches!(entry.value, Value::Hash(_))
            || state.replication.own_keys.contains_key(&(self.db, key.clone()));
        if state.pause.is_some() || (state.is_replica() && !is_own) {
            self.hide_overdue(key, is_whole_key);
        } else {
            self.expire(key);
            self.show_as_stored(key);
        }
    }

    /// A hash stays, even if no field of it is left.
    fn hide_overdue(&mut self, key: &Bytes, is_whole_key: bool) {
        let State { visible, keyspace, clock, config, random, .. } = &mut self.server.state;
        let visible = visible.get_or_insert_with(|| keyspace.clone()).db_mut(self.db);
        if is_whole_key {
            visible.remove(key);
            self.break_watches(key, "expired");
        } else {
            visible.modify(key, |entry| {
                entry.value.expire_parts(&mut Edit::new(clock.now, config, random, entry.value.events()))
            });
        }
    }

    pub(super) fn note_change_on_replica(&mut self, key: &Bytes) {
        let has_deadline = self.stored_database().get(key).is_some_and(|entry| entry.expires_at.is_some());
        let State { replication, unit, .. } = &mut self.server.state;
        if unit.is_obeyed || !has_deadline {
            replication.own_keys.remove(&(self.db, key.clone()));
        } else if self.by.is_some() && !self.config().replica_read_only {
            self.server.state.replication.own_keys.insert((self.db, key.clone()), ());
        }
        self.show_as_stored(key);
    }

    /// Readers get the key as it is stored, and the clock hides it again if it must.
    fn show_as_stored(&mut self, key: &Bytes) {
        let State { visible, keyspace, .. } = &mut self.server.state;
        if let Some(visible) = visible {
            let visible = visible.db_mut(self.db);
            _ = match keyspace.db(self.db).get(key) {
                Some(entry) => visible.insert(key, entry.clone()),
                None => visible.remove(key),
            };
        }
    }

    /// A client's write on a writable replica first removes what is overdue among its keys.
    pub(in crate::server) fn clear_way_for(&mut self, command: &Command) {
        let state = &self.server.state;
        if state.visible.is_none() || state.unit.is_obeyed || !command.flags.contains(Flags::WRITE) {
            return;
        }
        for at in command.keys.positions(self.argv).unwrap_or_default() {
            self.expire(&self.argv[at]);
        }
    }
}
