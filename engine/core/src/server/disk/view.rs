//! The disk as plain data, for the Disk view. All of it is bounded.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;

pub use super::files::File;
pub use super::log::SyncPolicy;
use super::{Disk, Stop, Task};
use crate::{Bytes, ClientId, Millis, Server};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DiskView {
    pub keys: u64,
    /// The latest, oldest first.
    pub writes: Vec<DiskWrite>,
    pub snapshot: Option<SnapshotView>,
    /// A background save that is under way.
    pub saving: Option<ChildView>,
    pub save_points: Vec<SavePoint>,
    /// Those that the snapshot lacks. After a start from the log, INFO counts all of that log's.
    pub unsaved_changes: u64,
    /// Until a save point fires, if nothing more changes.
    pub next_save_in: Option<Millis>,
    pub log: Option<LogView>,
    pub rewriting: Option<ChildView>,
    /// The configuration file says `appendonly yes`, so a start loads the log and ignores the snapshot.
    pub starts_from_log: bool,
    pub after_shutdown: Loss,
    pub after_kill: Loss,
    pub after_power_cut: Loss,
    pub last_restart: Option<Restart>,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DiskWrite {
    pub command: Vec<Bytes>,
    pub by: Option<ClientId>,
    pub is_in_snapshot: bool,
    /// The save that is under way has it.
    pub is_being_saved: bool,
    pub is_in_log: bool,
    pub is_synced: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SnapshotView {
    pub keys: u64,
    pub taken_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ChildView {
    pub keys: u64,
    pub millis_left: Millis,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SavePoint {
    pub seconds: i64,
    pub changes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LogView {
    /// Without `appendonly`, the files stay as they were.
    pub is_on: bool,
    pub policy: SyncPolicy,
    pub base_keys: u64,
    pub base_bytes: u64,
    pub increment_bytes: u64,
    pub unsynced_bytes: u64,
    pub next_sync_in: Option<Millis>,
    /// The latest of the increments, oldest first.
    pub lines: Vec<LogLine>,
    /// The increments begin before those.
    pub has_earlier_lines: bool,
    #[cfg_attr(feature = "typescript", tsify(type = "LogRewrite | null"))]
    pub last_rewrite: Option<Rewrite>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LogLine {
    pub command: Vec<Bytes>,
    pub by: Option<ClientId>,
    pub is_synced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "LogRewrite"))]
#[serde(rename_all = "camelCase")]
pub struct Rewrite {
    pub bytes_before: u64,
    pub bytes_after: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Restart {
    pub how: Stop,
    pub keys_before: u64,
    pub keys_after: u64,
    pub loss: Loss,
}

/// What the next start lacks.
#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Loss {
    #[cfg_attr(feature = "typescript", tsify(type = "StartSource"))]
    pub source: Source,
    /// Counted as `rdb_changes_since_last_save` is: a write of three members is three.
    pub changes: u64,
    /// It says nothing if there are no changes.
    pub reason: LossReason,
    /// The latest of them, oldest first.
    pub writes: Vec<DiskWrite>,
}

/// What a start loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "StartSource"))]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Log,
    Snapshot,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LossReason {
    /// They came after the last snapshot, and there is no log.
    NotSaved,
    /// They were written to the log, and not yet synced.
    NotSynced,
    /// They are in the log, but the configuration file does not say `appendonly yes`.
    LogIgnored,
    /// The configuration file says `appendonly yes`, but the log was off when they came.
    NotLogged,
}

impl Disk {
    fn writes_after(&self, change: u64) -> Vec<DiskWrite> {
        let saving = self.run.child.as_ref().filter(|child| child.task == Task::Save);
        let later = self.writes.0.iter().filter(|line| line.mark > change);
        let shown = later.map(|line| DiskWrite {
            command: line.command.clone(),
            by: line.by,
            is_in_snapshot: self.snapshot.as_ref().is_some_and(|image| line.mark <= image.last_change),
            is_being_saved: saving.is_some_and(|child| line.mark <= child.image.last_change),
            is_in_log: line.mark <= self.log.written_change,
            is_synced: line.mark <= self.log.synced_change,
        });
        shown.collect()
    }

    fn starts_from_log(&self) -> bool {
        self.settings.is_on("appendonly")
    }

    /// `logged` is the last change that the log will have by then, and `saves` says that a snapshot comes first.
    pub(super) fn loss_at_start(&self, is_logging: bool, logged: u64, saves: bool) -> Loss {
        let (source, kept) = match &self.snapshot {
            _ if self.starts_from_log() && self.log.base.is_some() => (Source::Log, logged),
            _ if self.starts_from_log() => (Source::Nothing, 0),
            _ if saves => (Source::Snapshot, self.last_change()),
            Some(image) => (Source::Snapshot, image.last_change),
            None => (Source::Nothing, 0),
        };
        let reason = match (self.starts_from_log(), is_logging) {
            (true, true) => LossReason::NotSynced,
            (true, false) => LossReason::NotLogged,
            (false, true) => LossReason::LogIgnored,
            (false, false) => LossReason::NotSaved,
        };
        Loss {
            source,
            changes: self.last_change().saturating_sub(kept),
            reason,
            writes: self.writes_after(kept),
        }
    }
}

impl Server {
    pub fn disk_view(&self) -> DiskView {
        let (state, disk, log) = (&self.state, &self.state.disk, &self.state.disk.log);
        let from_now = |at: Millis| (at - state.clock.latest).max(0);
        let child_at = |task| {
            let child = disk.run.child.as_ref().filter(|child| child.task == task)?;
            Some(ChildView { keys: child.key_count(), millis_left: from_now(child.ends_at) })
        };
        let loss = |logged, saves| disk.loss_at_start(disk.run.is_logging, logged, saves);
        let save_points = state.config.save_points.clone();
        DiskView {
            keys: state.keyspace.key_count(),
            writes: disk.writes_after(0),
            snapshot: (disk.snapshot.as_ref()).map(|image| SnapshotView {
                keys: image.dataset.key_count(),
                taken_at: image.header.created_at,
            }),
            saving: child_at(Task::Save),
            unsaved_changes: disk
                .last_change()
                .saturating_sub(disk.snapshot.as_ref().map_or(0, |it| it.last_change)),
            next_save_in: state.next_save_point().map(from_now),
            log: log.base.as_ref().map(|base| {
                let mut lines = Vec::new();
                for increment in &log.increments {
                    lines.extend(increment.lines.0.iter().map(|line| LogLine {
                        command: line.command.clone(),
                        by: line.by,
                        is_synced: line.mark <= increment.synced_bytes,
                    }));
                }
                let earlier = lines.drain(..lines.len().saturating_sub(super::RECENT_LINES - 1)).count();
                LogView {
                    is_on: disk.run.is_logging,
                    policy: state.config.appendfsync,
                    base_keys: base.image.dataset.key_count(),
                    base_bytes: base.bytes,
                    increment_bytes: log.increment_bytes(),
                    unsynced_bytes: log.increments.iter().map(|it| it.bytes - it.synced_bytes).sum(),
                    next_sync_in: state.next_sync().map(from_now),
                    has_earlier_lines: earlier > 0 || (lines.is_empty() && log.increment_bytes() > 0),
                    lines,
                    last_rewrite: log.last_rewrite,
                }
            }),
            rewriting: child_at(Task::Rewrite),
            starts_from_log: disk.starts_from_log(),
            after_shutdown: loss(log.written_change, !save_points.is_empty() && !self.is_down()),
            after_kill: loss(log.written_change, false),
            after_power_cut: loss(log.synced_change, false),
            save_points,
            last_restart: disk.last_restart.as_deref().cloned(),
        }
    }
}
