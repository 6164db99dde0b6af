//! What stands in for the RDB file: the state at the last save, which SHUTDOWN restarts from.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::keyspace::{DATABASES, Keyspace};
use super::scripting::{Libraries, Machines};
use super::{ControlContext, Options, Output, Server, State};
use crate::{Event, Millis};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Disk {
    pub keyspace: Keyspace,
    libraries: Rc<Libraries>,
    pub saved_at: Millis,
    pub unsaved_changes: u64,
}

impl Disk {
    pub fn new(now: Millis) -> Self {
        Self { keyspace: Keyspace::default(), libraries: Rc::default(), saved_at: now, unsaved_changes: 0 }
    }

    /// It counts in full, because any write can end its sharing with the live data.
    pub fn size(&self) -> u64 {
        self.keyspace.size() + self.libraries.size()
    }
}

impl ControlContext<'_> {
    pub fn save(&mut self) {
        let (by, Server { state, outbox, .. }) = (self.by, &mut *self.server);
        state.stats.saves += 1;
        state.disk = Disk {
            keyspace: state.keyspace.clone(),
            libraries: Rc::clone(&state.sources.libraries),
            ..Disk::new(state.clock.now)
        };
        outbox.emit(|| Event::Saved { by, keys: state.keyspace.key_count() });
    }

    /// Only what was saved survives: connections, settings and cached scripts do not.
    pub fn restart(&mut self) {
        let (by, server) = (self.by, &mut *self.server);
        (server.job, server.machines) = (None, Machines::default());
        let options =
            Options { seed: 0, now: server.state.clock.latest, script_ceiling: server.state.script_ceiling };
        let old = std::mem::replace(&mut server.state, State::new(options));
        for &client in old.clients.keys() {
            server.outbox.close(client);
        }
        let state = &mut server.state;
        state.keyspace = old.disk.keyspace.clone();
        state.count_loaded_keys();
        state.sources.libraries = Rc::clone(&old.disk.libraries);
        (state.disk.keyspace, state.disk.libraries) = (old.disk.keyspace, old.disk.libraries);
        (state.last_client_id, state.random, state.fuel_used, state.moves) =
            (old.last_client_id, old.random, old.fuel_used, old.moves);
        server.outbox.emit(|| Event::Restarted {
            by,
            keys_before: old.keyspace.key_count(),
            keys_after: state.keyspace.key_count(),
            lost_changes: old.disk.unsaved_changes,
        });
        if let Some(host) = old.host {
            server.describe_host(Rc::unwrap_or_clone(host));
        }
        server.state.set_port(old.config.port);
        server.resume_replication(&old.replication, None);
        server.outbox.send(Output::Shutdown);
    }
}

impl State {
    fn count_loaded_keys(&mut self) {
        let expiring = (0..DATABASES).flat_map(|db| self.keyspace.db(db).expiring());
        let expired =
            expiring.filter(|entry| entry.expires_at.is_some_and(|at| at <= self.clock.now)).count();
        self.stats.lasting.keys_expired_on_load = expired as u64;
        self.stats.lasting.keys_loaded = self.keyspace.key_count() - expired as u64;
    }
}
