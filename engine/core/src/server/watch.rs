//! WATCH compares no values. It only remembers whether anything wrote to the key, or it expired.

use borsh::{BorshDeserialize, BorshSerialize};

use super::ControlContext;
use super::context::Context;
use super::keyspace::DbKey;
use crate::error::Result;
use crate::memory::{self, entry_size};
use crate::snapshot::shown;
use crate::{Bytes, ClientId, Dict, DictSet, Event, Server};

/// The keys that one client watches, and whether each has changed since.
pub type Watches = Dict<DbKey, bool>;

/// Who watches each key that has not changed yet.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Watchers(Dict<DbKey, DictSet<ClientId>>);

impl Watchers {
    pub fn key_count(&self) -> usize {
        self.0.len()
    }

    pub fn keys_in(&self, db: u8) -> Vec<Bytes> {
        self.0.keys().filter(|(watched_db, _)| *watched_db == db).map(|(_, key)| key.clone()).collect()
    }
}

impl ControlContext<'_> {
    pub fn watch(&mut self, keys: &[Bytes]) -> Result<()> {
        let (db, watches) = (self.db, &self.server.state.clients[&self.client_id()].watches);
        let new = keys.iter().filter(|&key| !watches.contains_key(&(db, key.clone())));
        self.server.state.check_room_for_names(new.map(entry_size).sum())?;
        keys.iter().for_each(|key| self.watch_one(key));
        Ok(())
    }

    fn watch_one(&mut self, key: &Bytes) {
        let (client, db) = (self.client_id(), self.db);
        let watched = (db, key.clone());
        if !self.client().watches.contains_key(&watched) {
            self.client().watches.insert(watched.clone(), false);
            self.server.state.watchers.0.entry(watched).or_default().insert(client);
            self.server.state.name_bytes += entry_size(key);
            self.emit(|| Event::Watched { client, db, key: key.clone() });
        }
    }
}

impl Context<'_> {
    pub(super) fn break_watches(&mut self, key: &Bytes, change: &'static str) {
        let (by, db, argv) = (self.by, self.db, self.argv);
        let watched = (db, key.clone());
        for client in self.server.state.watchers.0.swap_remove(&watched).unwrap_or_default() {
            self.server.client(client).watches.insert(watched.clone(), true);
            self.emit(|| Event::WatchBroken {
                client,
                db,
                key: key.clone(),
                by,
                command: shown(argv),
                change,
            });
        }
    }
}

impl Server {
    /// Returns whether any of the client's watches was broken.
    pub(crate) fn unwatch_all(&mut self, id: ClientId) -> bool {
        let watches = std::mem::take(&mut self.client(id).watches);
        let watchers = &mut self.state.watchers.0;
        for key in watches.keys() {
            self.state.name_bytes -= entry_size(&key.1);
            if let Some(clients) = watchers.get_mut(key) {
                memory::remove_from(clients, &id);
                if clients.is_empty() {
                    watchers.swap_remove(key);
                }
            }
        }
        watches.values().any(|&broken| broken)
    }
}
