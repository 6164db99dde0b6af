//! The append-only file: a base, which is a snapshot, and increments, which hold the effects of the writes since.
//!
//! What is written is in the system's memory, which outlives the process. Only what is synced outlives the power.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;

use super::view::Rewrite;
use super::{Disk, Image, Recent, Task};
use crate::config::Config;
use crate::server::effects::{Effect, Targets, words};
use crate::{Bytes, Millis, Server, State, encode_request, limits};

/// A write after a checkpoint copies one chunk.
const CHUNK_BYTES: usize = 16 * 1024;
/// Under `everysec` the first write after a quiet second is synced straight away, but the reply does not wait for that.
const SYNC_MILLIS: Millis = 10;
/// Linux writes out by itself what has waited for this long.
const SYSTEM_SYNC_MILLIS: Millis = 30_000;
/// A larger base is not encoded just to learn its size.
const MEASURED_BYTES: u64 = 1 << 20;

/// The values of `appendfsync`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum SyncPolicy {
    Always,
    EverySec,
    No,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Log {
    /// Without one there is no log.
    pub(super) base: Option<Base>,
    pub(super) increments: Vec<Increment>,
    increments_made: u32,
    /// The last change that it holds, and the last that is synced.
    pub(super) written_change: u64,
    pub(super) synced_change: u64,
    unsynced_since: Option<Millis>,
    synced_at: Millis,
    /// The database and the second that the last increment has named.
    selected: Option<u8>,
    stamped: Option<i64>,
    pub(super) last_rewrite: Option<Rewrite>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Base {
    pub(super) image: Image,
    pub(super) number: u32,
    pub(super) bytes: u64,
    /// Otherwise it is written as commands.
    pub(super) is_rdb: bool,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Increment {
    pub(super) number: u32,
    /// All but the last are full.
    pub(super) chunks: Vec<Rc<Vec<u8>>>,
    pub(super) bytes: u64,
    pub(super) synced_bytes: u64,
    /// Each is marked with where it ends.
    pub(super) lines: Recent,
}

impl Increment {
    pub(super) fn append(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let filled = self.bytes as usize % CHUNK_BYTES;
            if filled == 0 {
                self.chunks.push(Rc::default());
            }
            let (part, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES - filled));
            Rc::make_mut(&mut self.chunks[self.bytes as usize / CHUNK_BYTES]).extend_from_slice(part);
            (self.bytes, bytes) = (self.bytes + part.len() as u64, rest);
        }
    }

    pub(super) fn cut_at(&mut self, bytes: u64) {
        self.chunks.truncate((bytes as usize).div_ceil(CHUNK_BYTES));
        if let Some(last) = self.chunks.get_mut(bytes as usize / CHUNK_BYTES) {
            Rc::make_mut(last).truncate(bytes as usize % CHUNK_BYTES);
        }
        (self.bytes, self.synced_bytes) = (bytes, bytes);
        self.lines.keep_up_to(bytes);
    }
}

impl Log {
    #[inline]
    pub(super) fn size(&self) -> u64 {
        self.base.as_ref().map_or(0, |base| base.image.size + self.increment_bytes())
    }

    pub(super) fn increment_bytes(&self) -> u64 {
        self.increments.iter().map(|increment| increment.bytes).sum()
    }

    pub(super) fn lose_power(&mut self) {
        self.increments.iter_mut().for_each(|increment| increment.cut_at(increment.synced_bytes));
        self.written_change = self.synced_change;
    }

    /// The next process does not know what the file has named.
    pub(super) fn close(&mut self) {
        (self.selected, self.stamped) = (None, None);
    }
}

impl Disk {
    /// The size of the log's files.
    pub fn log_bytes(&self) -> u64 {
        self.log.base.as_ref().map_or(0, |base| base.bytes) + self.log.increment_bytes()
    }

    /// The end of a rewrite. Only the increment that was opened when it began is still needed.
    pub(super) fn replace_base(&mut self, image: Image, config: &Config) {
        let (bytes_before, log) = (self.log_bytes(), &mut self.log);
        let number = log.base.as_ref().map_or(1, |old| old.number + 1);
        let mut base =
            Base { bytes: image.size, image, number, is_rdb: config.is_on("aof-use-rdb-preamble") };
        if base.bytes <= MEASURED_BYTES {
            base.bytes = base.encode().len() as u64;
        }
        log.increments.drain(..log.increments.len() - usize::from(self.run.is_logging));
        log.written_change = log.written_change.max(base.image.last_change);
        log.synced_change = log.synced_change.max(base.image.last_change);
        log.base = Some(base);
        self.run.rewritten_bytes = self.log_bytes();
        self.log.last_rewrite = Some(Rewrite { bytes_before, bytes_after: self.run.rewritten_bytes });
    }
}

impl State {
    fn sync_policy(&self) -> SyncPolicy {
        let is_spared = self.config.no_appendfsync_on_rewrite && self.disk.run.child.is_some();
        if is_spared { SyncPolicy::No } else { self.config.appendfsync }
    }

    pub(super) fn next_sync(&self) -> Option<Millis> {
        let since = self.disk.log.unsynced_since?;
        let due = match self.sync_policy() {
            _ if !self.disk.run.is_logging => since + SYSTEM_SYNC_MILLIS,
            SyncPolicy::Always => since,
            SyncPolicy::EverySec => (self.disk.log.synced_at + 1000).max(since + SYNC_MILLIS),
            SyncPolicy::No => since + SYSTEM_SYNC_MILLIS,
        };
        Some(due.max(self.clock.now + 1))
    }

    /// Whether the server knows that all of the log is synced. It cannot tell when the system has done that by itself.
    pub(in crate::server) fn knows_log_is_synced(&self) -> bool {
        self.disk.log.unsynced_since.is_none() && self.config.appendfsync != SyncPolicy::No
    }

    pub(super) fn sync_log(&mut self) {
        let log = &mut self.disk.log;
        log.increments.iter_mut().for_each(|increment| increment.synced_bytes = increment.bytes);
        (log.synced_change, log.unsynced_since, log.synced_at) = (log.written_change, None, self.clock.now);
    }

    pub(super) fn open_increment(&mut self) {
        self.sync_log();
        let log = &mut self.disk.log;
        log.close();
        log.increments_made += 1;
        log.increments.push(Increment { number: log.increments_made, ..Increment::default() });
    }

    /// Starts the log anew from the data, at once. Redis takes a child for that, and has no log until it is done.
    pub(super) fn begin_log(&mut self) {
        self.disk.run.child.take_if(|child| child.task == Task::Rewrite);
        self.disk.run.is_logging = true;
        self.unit.withdraw_from(Targets::AOF);
        self.open_increment();
        self.disk.replace_base(self.image(true), &self.config);
        self.disk.log.last_rewrite = None;
    }

    pub(in crate::server) fn log_effects(&mut self, effects: &[Effect], keeps_lines: bool) {
        if self.knows_log_is_synced() {
            self.replication.note_all_synced();
        }
        let (last_change, now, log) = (self.disk.last_change(), self.clock.now, &mut self.disk.log);
        let Some(increment) = log.increments.last_mut() else { return };
        for Effect { db, words, by, .. } in effects.iter().filter(|it| it.targets.contains(Targets::AOF)) {
            if self.config.aof_timestamp_enabled && log.stamped.replace(now / 1000) != Some(now / 1000) {
                increment.append(format!("#TS:{}\r\n", now / 1000).as_bytes());
            }
            let mut write = |words: &[Bytes], by| {
                increment.append(&encode_request(words));
                if keeps_lines {
                    increment.lines.add(words, by, increment.bytes);
                }
            };
            if let Some(db) = *db
                && log.selected.replace(db) != Some(db)
            {
                write(&words!["SELECT", i64::from(db)], None);
            }
            write(words, *by);
            log.unsynced_since.get_or_insert(now);
        }
        log.written_change = last_change;
        if log.increment_bytes() > limits::LOG_BYTES {
            self.begin_log();
        } else if self.sync_policy() == SyncPolicy::Always {
            self.sync_log();
        }
    }
}

impl Server {
    /// Starts or ends the log, if `appendonly` has changed.
    pub(super) fn switch_log(&mut self) {
        let state = &mut self.state;
        if state.config.appendonly == state.disk.run.is_logging || state.disk.run.loading.is_some() {
            return;
        }
        state.disk.is_used = true;
        if state.config.appendonly {
            state.begin_log();
            (state.stats.rewrites, state.disk.run.last_rewrite_millis) = (state.stats.rewrites + 1, Some(0));
        } else {
            state.sync_log();
            state.disk.run.child.take_if(|child| child.task == Task::Rewrite);
            (state.disk.run.is_logging, state.disk.run.is_rewrite_scheduled) = (false, false);
        }
        self.announce_sync();
    }
}
