//! What stands in for the RDB file: the state at the last save, which SHUTDOWN restarts from.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::keyspace::{DATABASES, Keyspace};
use super::scripting::{Libraries, Machines};
use super::{ControlContext, Options, Output, Server, State};
use crate::config::{Settings, parameters};
use crate::{ClientId, Event, Millis};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, BorshSerialize, BorshDeserialize,
)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stop {
    Shutdown,
    Kill,
    PowerCut,
}

/// What outlives a restart, besides the data.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Machine {
    file: Rc<Settings>,
    stays_down: bool,
    is_down: bool,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Disk {
    pub keyspace: Keyspace,
    libraries: Rc<Libraries>,
    pub saved_at: Millis,
    pub unsaved_changes: u64,
    machine: Machine,
}

impl Disk {
    pub fn new(now: Millis) -> Self {
        Self {
            keyspace: Keyspace::default(),
            libraries: Rc::default(),
            saved_at: now,
            unsaved_changes: 0,
            machine: Machine::default(),
        }
    }

    /// It counts in full, because any write can end its sharing with the live data.
    pub fn size(&self) -> u64 {
        self.keyspace.size() + self.libraries.size()
    }
}

impl ControlContext<'_> {
    pub fn save(&mut self) {
        let by = self.by;
        self.server.save(by);
    }

    pub fn restart(&mut self) {
        let by = self.by;
        self.server.restart(by);
    }
}

impl Server {
    pub fn stop(&mut self, how: Stop) {
        if how == Stop::Shutdown && self.state.config.has_save_points && self.job.is_none() {
            self.save(None);
        }
        self.restart(None);
    }

    pub fn start(&mut self) {
        if std::mem::take(&mut self.state.disk.machine.is_down) {
            self.resume_replication(&self.state.replication.clone(), None);
        }
    }

    pub fn is_down(&self) -> bool {
        self.state.disk.machine.is_down
    }

    pub fn stays_down(&mut self, stays_down: bool) {
        self.state.disk.machine.stays_down = stays_down;
    }

    /// As if from the configuration file.
    pub fn configure(&mut self, settings: &[(&str, &str)]) -> Result<(), String> {
        for &(name, value) in settings {
            let parameter =
                parameters::find(name.as_bytes()).ok_or(format!("There is no setting {name}."))?;
            Rc::make_mut(&mut self.state.disk.machine.file).set(parameter, &value.into())?;
            self.state.set_setting(parameter.name, &value.into());
            if let ("replicaof", Some((host, port))) = (parameter.name, value.split_once(' ')) {
                self.follow(port.parse().ok().map(|port| (host, port)));
            }
        }
        Ok(())
    }

    fn save(&mut self, by: Option<ClientId>) {
        let Server { state, outbox, .. } = self;
        state.stats.saves += 1;
        state.disk = Disk {
            keyspace: state.keyspace.clone(),
            libraries: Rc::clone(&state.sources.libraries),
            machine: state.disk.machine.clone(),
            ..Disk::new(state.clock.now)
        };
        outbox.emit(|| Event::Saved { by, keys: state.keyspace.key_count() });
    }

    /// Only what was saved survives: connections, settings and cached scripts do not.
    fn restart(&mut self, by: Option<ClientId>) {
        let server = self;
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
        server.resume_replication(&old.replication, None);
        let machine = Machine { is_down: true, ..old.disk.machine };
        machine.file.iter().for_each(|(name, value)| server.state.set_setting(name, value));
        server.state.set_port(old.config.port);
        server.state.disk.machine = machine;
        if !server.state.disk.machine.stays_down {
            server.start();
        }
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
