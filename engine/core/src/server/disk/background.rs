//! What the disk does as time passes: a child's save or rewrite, save points, automatic rewrites, and syncs.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Image;
use crate::server::ControlContext;
use crate::{ClientId, Millis, Server, State};

/// Redis looks for such work, and for a child that is done, ten times a second.
const TICK: Millis = 100;
/// A child writes 100 MB a second.
const BYTES_PER_MILLISECOND: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Task {
    Save,
    Rewrite,
}

/// Redis forks, and has one child at a time. It writes the data as it was at the fork.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Child {
    pub task: Task,
    pub started_at: Millis,
    pub(super) ends_at: Millis,
    pub(super) image: Image,
    by: Option<ClientId>,
}

impl Child {
    pub fn key_count(&self) -> u64 {
        self.image.dataset.key_count()
    }
}

#[derive(Clone, Copy)]
enum Chore {
    Start(Task),
    EndChild,
    Sync,
}

impl State {
    #[inline]
    pub(in crate::server) fn next_disk_deadline(&self) -> Option<Millis> {
        if self.disk.is_used && self.disk.stopped.is_none() {
            self.next_chore().map(|(at, _)| at)
        } else {
            None
        }
    }

    /// It is always later than now.
    fn next_chore(&self) -> Option<(Millis, Chore)> {
        let (run, next_tick) = (&self.disk.run, (self.clock.now / TICK + 1) * TICK);
        let of_child = if let Some(child) = &run.child {
            Some((child.ends_at, Chore::EndChild))
        } else if run.is_rewrite_scheduled || self.has_log_outgrown() {
            Some((next_tick, Chore::Start(Task::Rewrite)))
        } else if run.is_save_scheduled {
            Some((next_tick, Chore::Start(Task::Save)))
        } else {
            self.next_save_point().map(|at| (at.max(next_tick), Chore::Start(Task::Save)))
        };
        match self.next_sync() {
            Some(at) if of_child.is_none_or(|(other, _)| at < other) => Some((at, Chore::Sync)),
            _ => of_child,
        }
    }

    /// When one fires if nothing more changes. Redis counts whole seconds, and wants more than the point names.
    pub(super) fn next_save_point(&self) -> Option<Millis> {
        let met = self.config.save_points.iter().filter(|point| self.disk.unsaved_changes >= point.changes);
        let seconds = met.map(|point| point.seconds).min()?;
        // With no change there is nothing new to save, and a point such as "1 0" would make a long jump slow.
        let is_news = self.disk.unsaved_changes > 0 || self.disk.snapshot.is_none();
        (self.disk.run.saved_at / 1000 + 1).checked_add(seconds)?.checked_mul(1000).filter(|_| is_news)
    }

    fn has_log_outgrown(&self) -> bool {
        let (config, disk) = (&self.config, &self.disk);
        disk.run.is_logging
            && config.auto_aof_rewrite_percentage > 0
            && disk.log_bytes() > config.auto_aof_rewrite_min_size
            && disk.log_bytes() * 100 / disk.run.rewritten_bytes.max(1)
                >= 100 + config.auto_aof_rewrite_percentage
    }

    fn fork(&mut self, task: Task, by: Option<ClientId>) {
        let (image, started_at) = (self.image(task == Task::Rewrite), self.clock.now);
        let ends_at = started_at + TICK + (image.size / BYTES_PER_MILLISECOND) as Millis;
        self.stats.forks += 1;
        match task {
            Task::Save => (self.disk.run.is_save_scheduled, self.stats.saves) = (false, self.stats.saves + 1),
            Task::Rewrite => {
                (self.disk.run.is_rewrite_scheduled, self.stats.rewrites) = (false, self.stats.rewrites + 1);
                if self.disk.run.is_logging {
                    self.open_increment();
                }
            }
        }
        self.disk.run.child = Some(Child { task, started_at, ends_at, image, by });
    }
}

impl Server {
    /// Does what the disk has to do until `time`, each thing at its own moment.
    pub(in crate::server) fn run_disk_until(&mut self, time: Millis) {
        while let Some((at, chore)) = self.state.next_chore().filter(|&(at, _)| at <= time) {
            self.state.move_clock_to(at);
            match chore {
                Chore::Start(task) => self.state.fork(task, None),
                Chore::EndChild => self.end_child(),
                Chore::Sync => {
                    self.state.sync_log();
                    self.announce_sync();
                }
            }
        }
    }

    fn end_child(&mut self) {
        let Some(Child { task, started_at, ends_at, image, by }) = self.state.disk.run.child.take() else {
            return;
        };
        let took = Some(ends_at - started_at);
        match task {
            Task::Save => {
                self.state.disk.run.last_save_millis = took;
                self.state.keep_snapshot(image);
                self.report_save(by);
            }
            Task::Rewrite => {
                self.state.disk.run.last_rewrite_millis = took;
                self.state.disk.replace_base(image, &self.state.config);
            }
        }
    }
}

impl ControlContext<'_> {
    /// There must be no child yet.
    pub fn fork(&mut self, task: Task) {
        let by = self.by;
        self.server.state.fork(task, by);
    }
}
