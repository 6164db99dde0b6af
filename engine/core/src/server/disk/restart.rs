//! The three ways to stop, and starting again from the disk.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::loading::Loading;
use super::view::{Restart, Source};
use super::{Disk, Run};
use crate::config::Config;
use crate::server::keyspace::DATABASES;
use crate::server::scripting::Machines;
use crate::server::{ControlContext, Options, Output};
use crate::{ClientId, Event, Server, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stop {
    /// It syncs the log, and saves if there are save points.
    Shutdown,
    /// What was written survives.
    Kill,
    /// What was synced survives.
    PowerCut,
}

#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Stopped {
    how: Stop,
    by: Option<ClientId>,
    keys: u64,
    was_logging: bool,
}

impl Server {
    /// Closes every connection. A lone server starts again at once: see [`Self::stays_down`].
    pub fn stop(&mut self, how: Stop) {
        if self.is_down() {
            return;
        }
        // Half of a script, or of the log, must not become the snapshot.
        let is_whole = self.job.is_none() && !self.state.disk.is_loading();
        if is_whole {
            self.pass_time_to(self.state.clock.latest);
        }
        if is_whole && how == Stop::Shutdown && !self.state.config.save_points.is_empty() {
            self.state.save_at_once();
        }
        self.end_process(how, None);
    }

    /// Whether it waits for [`Self::start`] once it has stopped. At first it does not.
    pub fn stays_down(&mut self, stays_down: bool) {
        self.state.disk.stays_down = stays_down;
    }

    pub fn is_down(&self) -> bool {
        self.state.disk.stopped.is_some()
    }

    /// Reads the configuration file, and then the log if that says `appendonly yes`, or else the snapshot.
    pub fn start(&mut self) {
        let state = &mut self.state;
        let Some(Stopped { how, by, keys, was_logging }) = state.disk.stopped.take() else { return };
        state.move_clock_to(state.clock.latest);
        (state.clock.started_at, state.disk.run.saved_at) = (state.clock.now, state.clock.now);
        let port = state.config.port;
        state.config = Rc::new(Config::from((*state.disk.settings).clone()));
        state.set_port(port);

        let loss = state.disk.loss_at_start(was_logging, state.disk.log.written_change, false);
        let source = loss.source;
        state.disk.go_back_to(state.disk.last_change() - loss.changes);
        let report = Restart { how, keys_before: keys, keys_after: 0, loss };
        let image = match source {
            Source::Log => state.disk.log.base.as_ref().map(|base| &base.image),
            Source::Snapshot => state.disk.snapshot.as_ref(),
            Source::Nothing => None,
        };
        if let Some(dataset) = image.map(|image| image.dataset.clone()) {
            (state.keyspace, state.sources.libraries) = (dataset.keyspace, dataset.libraries);
            state.count_loaded_keys();
        }
        if source != Source::Log {
            return self.finish_start(report, by);
        }
        let disk = &mut state.disk;
        disk.other_changes = disk.log.base.as_ref().map_or(0, |base| base.image.last_change);
        disk.run.loading = Some(Loading::new(report, by));
        self.step_loading();
    }

    /// Puts other bytes in the place of the log's last increment, as a failing disk or an editor might. It must be down.
    pub fn replace_log(&mut self, bytes: &[u8]) {
        let disk = &mut self.state.disk;
        if let Some(increment) = disk.log.increments.last_mut().filter(|_| disk.stopped.is_some()) {
            increment.cut_at(0);
            increment.append(bytes);
        }
    }

    /// Only the disk is left, and what the simulation itself counts.
    fn end_process(&mut self, how: Stop, by: Option<ClientId>) {
        match how {
            Stop::Shutdown => self.state.sync_log(),
            Stop::Kill => {}
            Stop::PowerCut => {
                self.state.disk.log.lose_power();
                self.state.sync_log();
            }
        }
        (self.job, self.machines) = (None, Machines::default());
        let options =
            Options { seed: 0, now: self.state.clock.latest, script_ceiling: self.state.script_ceiling };
        let old = std::mem::replace(&mut self.state, State::new(options));
        for &client in old.clients.keys() {
            self.outbox.close(client);
        }
        let state = &mut self.state;
        (state.last_client_id, state.random, state.fuel_used, state.moves) =
            (old.last_client_id, old.random, old.fuel_used, old.moves);
        state.total_limit = old.total_limit;
        let stopped = Stopped { how, by, keys: old.keyspace.key_count(), was_logging: old.config.appendonly };
        let last_change =
            old.disk.run.loading.as_ref().map_or(old.disk.last_change(), |_| old.disk.log.written_change);
        state.disk = Disk {
            run: Run::default(),
            stopped: Some(stopped),
            is_used: true,
            unsaved_changes: 0,
            other_changes: last_change,
            ..old.disk
        };
        state.disk.log.close();
        state.set_port(old.config.port);
        if let Some(host) = old.host {
            self.describe_host(Rc::unwrap_or_clone(host));
        }
        self.resume_replication(&old.replication, None);
        if !self.state.disk.stays_down {
            self.start();
        }
        self.outbox.send(Output::Shutdown);
    }

    pub(super) fn finish_start(&mut self, mut report: Restart, by: Option<ClientId>) {
        let state = &mut self.state;
        let disk = &mut state.disk;
        let source = report.loss.source;
        if source == Source::Log {
            // What the log's commands changed is unsaved, but has its numbers already.
            disk.go_back_to(disk.log.written_change);
            disk.run.rewritten_bytes = disk.log.base.as_ref().map_or(0, |base| base.bytes);
            disk.run.is_logging = true;
            if disk.log.increments.is_empty() {
                state.open_increment();
            }
        } else if state.config.appendonly {
            state.begin_log();
        }
        report.keys_after = state.keyspace.key_count();
        let Restart { how, keys_before, keys_after, .. } = report;
        let lost_changes = report.loss.changes;
        state.disk.last_restart = Some(Rc::new(report));
        let snapshot = state.disk.snapshot.as_ref().filter(|_| source == Source::Snapshot);
        let point = snapshot.and_then(|image| image.header.replication.clone());
        self.outbox.emit(|| Event::Restarted { by, how, keys_before, keys_after, lost_changes });
        self.resume_replication(&self.state.replication.clone(), point.as_ref());
    }
}

impl Disk {
    #[inline]
    pub(super) fn is_loading(&self) -> bool {
        self.run.loading.is_some()
    }

    /// Later changes are lost, and their numbers will be given out again.
    fn go_back_to(&mut self, change: u64) {
        self.other_changes = change.wrapping_sub(self.unsaved_changes);
        self.writes.keep_up_to(change);
        let log = &mut self.log;
        let marks = [&mut log.written_change, &mut log.synced_change];
        let images = [self.snapshot.as_mut(), log.base.as_mut().map(|base| &mut base.image)];
        for mark in marks.into_iter().chain(images.into_iter().flatten().map(|image| &mut image.last_change))
        {
            *mark = change.min(*mark);
        }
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

impl ControlContext<'_> {
    pub fn shut_down(&mut self) {
        let by = self.by;
        self.server.end_process(Stop::Shutdown, by);
        // What loading the log changes is none of this command's doing.
        self.withhold_effect();
    }
}
