//! The simulated disk: a snapshot, the append-only log and a configuration file, which outlive the process.
//!
//! A snapshot, and the log's base, stay cheap clones of the data until someone asks for their bytes (`files.rs`). Every
//! change to the data has a number, and each file knows the last change that it holds. That is how `view.rs` can say
//! what a stop would lose.

mod background;
mod files;
mod loading;
mod log;
mod restart;
pub mod view;

use std::collections::VecDeque;
use std::hash::Hash;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use background::Child;
pub use background::Task;
pub use restart::Stop;

use super::context::Context;
use super::keyspace::Keyspace;
use super::{ControlContext, Details, Fingerprint, Server, State};
use crate::config::{Config, Settings, parameters};
use crate::rdb::{Dataset, Header};
use crate::{Bytes, ClientId, Event, Millis};
use loading::Loading;
use log::Log;
use restart::Stopped;

const RECENT_LINES: usize = 30;
const SHOWN_WORDS: usize = 8;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Disk {
    snapshot: Option<Image>,
    log: Log,
    /// The configuration file.
    settings: Rc<Settings>,

    /// Redis's `dirty`, which a save lowers.
    pub unsaved_changes: u64,
    /// Added to that, wrapping, it gives the number of the last change.
    other_changes: u64,
    /// The latest writes, each marked with its last change.
    writes: Recent,
    /// Whether anyone has asked anything of the disk. Until then it works unseen, and is nobody's deadline.
    pub(crate) is_used: bool,
    stays_down: bool,
    stopped: Option<Stopped>,
    last_restart: Option<Rc<view::Restart>>,

    pub run: Run,
}

/// What the process knows, and a restart forgets.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Run {
    pub saved_at: Millis,
    pub child: Option<Child>,
    pub is_save_scheduled: bool,
    pub is_rewrite_scheduled: bool,
    pub last_save_millis: Option<Millis>,
    pub last_rewrite_millis: Option<Millis>,
    /// The log's size after the last rewrite, from which its growth is measured.
    pub rewritten_bytes: u64,
    pub is_logging: bool,
    loading: Option<Loading>,
}

/// The data as it was at one moment.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Image {
    dataset: Dataset,
    header: Header,
    last_change: u64,
    size: u64,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct Line {
    command: Vec<Bytes>,
    by: Option<ClientId>,
    mark: u64,
}

/// The latest commands, cut short. They are only for showing, so they are kept only while someone listens.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Recent(Rc<VecDeque<Rc<Line>>>);

impl Recent {
    fn add(&mut self, words: &[Bytes], by: Option<ClientId>, mark: u64) {
        let lines = Rc::make_mut(&mut self.0);
        if lines.len() == RECENT_LINES {
            lines.pop_front();
        }
        let command = words.iter().take(SHOWN_WORDS).map(Bytes::shown_part).collect();
        lines.push_back(Rc::new(Line { command, by, mark }));
    }

    fn keep_up_to(&mut self, mark: u64) {
        Rc::make_mut(&mut self.0).retain(|line| line.mark <= mark);
    }
}

impl Disk {
    pub fn new(now: Millis) -> Self {
        Self { run: Run { saved_at: now, ..Run::default() }, ..Self::default() }
    }

    /// Each file counts in full, because any write can end its sharing with the live data. A child's copy is about to
    /// take the place of one of them.
    #[inline]
    pub fn size(&self) -> u64 {
        self.snapshot.as_ref().map_or(0, |image| image.size) + self.log.size()
    }

    pub(crate) fn keyspaces_mut(&mut self) -> impl Iterator<Item = &mut Keyspace> {
        let (base, child) = (self.log.base.as_mut(), self.run.child.as_mut());
        [self.snapshot.as_mut(), base.map(|base| &mut base.image), child.map(|child| &mut child.image)]
            .into_iter()
            .flatten()
            .map(|image| &mut image.dataset.keyspace)
    }

    #[inline]
    pub(super) fn last_change(&self) -> u64 {
        self.other_changes.wrapping_add(self.unsaved_changes)
    }

    fn count_as_saved(&mut self, changes: u64) {
        self.unsaved_changes -= changes;
        self.other_changes = self.other_changes.wrapping_add(changes);
    }
}

impl State {
    fn image(&self, is_aof_base: bool) -> Image {
        let header = Header {
            created_at: self.clock.now,
            is_aof_base,
            replication: if is_aof_base { None } else { self.replication_point() },
            is_compressed: self.config.rdbcompression,
        };
        let dataset = self.dataset();
        Image { size: dataset.size(), dataset, header, last_change: self.disk.last_change() }
    }

    /// A child that is saving an earlier moment is killed.
    fn save_at_once(&mut self) {
        let image = self.image(false);
        self.disk.run.child.take_if(|child| child.task == Task::Save);
        self.keep_snapshot(image);
    }

    fn keep_snapshot(&mut self, image: Image) {
        let disk = &mut self.disk;
        let missed = disk.last_change() - image.last_change;
        disk.count_as_saved(disk.unsaved_changes.saturating_sub(missed));
        (disk.snapshot, disk.run.saved_at) = (Some(image), self.clock.now);
    }

    /// The data came whole from elsewhere, and the files now hold it too.
    pub(super) fn store_replaced_data(&mut self) {
        (self.disk.writes, self.disk.run.loading) = Default::default();
        self.disk.unsaved_changes += 1;
        self.save_at_once();
        if self.config.appendonly {
            self.begin_log();
        }
    }
}

impl Server {
    /// Puts settings into the configuration file, and into effect.
    pub fn configure(&mut self, settings: &[(&str, &str)]) -> Result<(), String> {
        for &(name, value) in settings {
            let parameter =
                parameters::find(name.as_bytes()).ok_or(format!("There is no setting {name}."))?;
            Rc::make_mut(&mut self.state.disk.settings).set(parameter, &value.into())?;
            if self.is_down() {
                continue;
            }
            self.state.set_setting(parameter.name, &value.into());
            if let ("replicaof", Some((host, port))) = (parameter.name, value.split_once(' ')) {
                self.follow(port.parse().ok().map(|port| (host, port)));
            }
        }
        self.switch_log();
        Ok(())
    }

    /// All that a start after a kill would load.
    pub fn fingerprint_disk(&self, details: Details, out: &mut Fingerprint) {
        let Disk { snapshot, log, run, .. } = &self.state.disk;
        let (base, child) =
            (log.base.as_ref().map(|base| &base.image), run.child.as_ref().map(|child| &child.image));
        for image in [snapshot.as_ref(), base, child] {
            let point =
                image.map(|image| image.header.replication.as_ref().map(|point| (&point.id, point.offset)));
            point.hash(out);
            image.inspect(|image| image.dataset.keyspace.fingerprint(details, out));
        }
        log.increments.iter().for_each(|increment| increment.chunks.hash(out));
    }

    fn report_save(&mut self, by: Option<ClientId>) {
        let Self { state, outbox, .. } = self;
        if let Some(image) = state.disk.snapshot.as_ref().filter(|_| state.disk.is_used || by.is_some()) {
            outbox.emit(|| Event::Saved { by, keys: image.dataset.key_count() });
        }
    }
}

impl Context<'_> {
    /// The running command has changed the data.
    #[inline]
    pub(super) fn note_write(&mut self) {
        // A SHUTDOWN has just loaded the log.
        if self.server.outbox.has_listener && !self.argv[0].is("SHUTDOWN") {
            let disk = &mut self.server.state.disk;
            disk.writes.add(self.argv, self.by, disk.last_change());
        }
    }
}

impl ControlContext<'_> {
    pub fn save(&mut self) {
        let by = self.by;
        self.server.state.save_at_once();
        self.server.report_save(by);
    }

    /// From now on the disk is worth showing.
    pub fn use_disk(&mut self) -> &mut Run {
        self.server.state.disk.is_used = true;
        &mut self.server.state.disk.run
    }

    pub fn set_config(&mut self, config: Config) {
        let state = &mut self.server.state;
        let old = std::mem::replace(&mut state.config, Rc::new(config));
        let new = &state.config;
        state.disk.is_used |= old.save_points != new.save_points || old.appendfsync != new.appendfsync;
        self.server.switch_log();
    }

    pub fn rewrite_config(&mut self) {
        let state = &mut self.server.state;
        state.disk.settings = Rc::new(state.config.settings().clone());
    }
}
