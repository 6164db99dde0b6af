//! The recent past of a watched lab: some copies of it, and the journal that leads on from them.

use std::collections::VecDeque;
use std::ops::Range;

use resplay_core::{Server, State};

use super::tracker::Tracker;
use super::{Entry, Moment, WatchInput};
use crate::lab::server_options;
use crate::lab::timeline::History as Timeline;
use crate::lab::transcript_writer::TranscriptWriter;
use crate::lab::{Lab, LabState};
use crate::network::Network;

const JOURNAL_BYTES: u64 = 64 << 20;
/// Counts the data that a checkpoint does not share with the next.
const CHECKPOINT_BYTES: u64 = 128 << 20;
/// After a checkpoint, the first write to a list or a string copies it. To keep that a small part of all work, the next
/// one waits for a unit of fuel for every so many bytes that were copied.
const COPIED_BYTES_PER_FUEL: u64 = 8;

impl Entry {
    /// Roughly what it takes in memory.
    pub fn bytes(&self) -> u64 {
        let held = match &self.input {
            WatchInput::Receive { bytes, .. } => bytes.len(),
            other => borsh::object_length(other).unwrap_or(0),
        };
        (size_of::<Self>() + held) as u64
    }
}

/// Entries keep their numbers when earlier ones go.
#[derive(Default)]
pub struct Journal {
    first: u64,
    entries: VecDeque<Entry>,
    bytes: u64,
}

impl Journal {
    pub fn starting_at(first: u64) -> Self {
        Self { first, ..Self::default() }
    }

    pub fn numbers(&self) -> Range<u64> {
        self.first..self.first + self.entries.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&Entry> {
        self.entries.get(usize::try_from(number.checked_sub(self.first)?).ok()?)
    }

    pub fn push(&mut self, entry: Entry) {
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
    }

    pub fn part(&self, numbers: Range<u64>) -> Self {
        let mut part = Self::starting_at(numbers.start);
        numbers.filter_map(|number| self.get(number)).for_each(|entry| part.push(entry.clone()));
        part
    }

    fn drop_first(&mut self) {
        self.bytes -= self.entries.pop_front().map_or(0, |entry| entry.bytes());
        self.first += 1;
    }
}

pub struct Checkpoint {
    pub moment: Moment,
    pub server: State,
    pub lab: LabState,
    pub tracker: Tracker,
    /// What it holds that the next does not.
    bytes: u64,
}

impl Checkpoint {
    pub fn new(moment: Moment, server: State, lab: LabState, tracker: Tracker) -> Self {
        Self { moment, server, lab, tracker, bytes: 0 }
    }

    pub fn restore(&self) -> (Lab, Tracker) {
        (
            Lab::watched(Server::resume(self.server.clone()), self.lab.clone(), &self.tracker),
            self.tracker.silenced(),
        )
    }
}

impl Lab {
    /// It keeps no timeline and writes no transcript, and is silent until its server is told to listen.
    pub(super) fn watched(mut server: Server, state: LabState, tracker: &Tracker) -> Self {
        server.listen(false);
        server.report_requests(true);
        let mut history = Timeline::new(0, tracker.started_at);
        history.journal.close(0);
        let state = LabState { step_ends_at: None, writer: TranscriptWriter::overflowed(), ..state };
        let network = Network::around(server, server_options(0, state.now));
        Self { network, state, history, outputs: Vec::new(), read_only: None, tapped: Some(Vec::new()) }
    }
}

/// How many checkpoints to keep, and how much fuel apart.
#[derive(Clone, Copy)]
pub struct Spacing {
    pub most: usize,
    pub least_apart: u64,
    /// To stay within `most`, one goes if its neighbours are no further apart than this. Otherwise the oldest does.
    pub most_apart: u64,
}

pub struct History {
    pub journal: Journal,
    pub checkpoints: VecDeque<Checkpoint>,
    spacing: Spacing,
    /// The fuel at which the next checkpoint is taken.
    due_at: u64,
    /// Nor is it taken before this, which pays for what the last one made the server copy.
    paid_at: u64,
}

impl History {
    pub fn new(first: Checkpoint, spacing: Spacing) -> Self {
        let (journal, due_at) =
            (Journal::starting_at(first.moment.entries), first.moment.fuel_used + spacing.least_apart);
        Self { journal, checkpoints: [first].into(), spacing, due_at, paid_at: 0 }
    }

    pub fn record(&mut self, entry: Entry) {
        // Large values cost little fuel, and must not push every checkpoint out of the journal.
        self.due_at = self.due_at.saturating_sub(entry.bytes());
        self.journal.push(entry);
    }

    pub fn take_checkpoint_if_due(&mut self, lab: &mut Lab, tracker: &Tracker) {
        if lab.fuel_used() >= self.due_at.max(self.paid_at) && lab.job().is_none() {
            self.take_checkpoint(lab, tracker);
        }
    }

    pub fn keep_within_limits(&mut self, tracker: &Tracker) {
        while self.journal.bytes > JOURNAL_BYTES && self.journal.first < tracker.entries {
            self.journal.drop_first();
        }
        while self.checkpoints.pop_front_if(|oldest| oldest.moment.entries < self.journal.first).is_some() {}
    }

    /// Lets go of all that only earlier moments need.
    pub fn forget_before(&mut self, moment: &Moment) {
        while self.checkpoints.get(1).is_some_and(|second| !second.moment.is_after(moment)) {
            self.checkpoints.pop_front();
        }
        let needed = self.checkpoints.front().map_or(moment.entries, |oldest| oldest.moment.entries);
        while self.journal.first < needed {
            self.journal.drop_first();
        }
    }

    fn take_checkpoint(&mut self, lab: &mut Lab, tracker: &Tracker) {
        self.due_at = lab.fuel_used() + self.spacing.least_apart;
        let Some(server) = lab.network.first_mut().checkpoint() else { return };
        self.checkpoints.push_back(Checkpoint::new(
            tracker.moment(lab),
            server,
            lab.state.clone(),
            tracker.clone(),
        ));
        if let Some(previous) = self.checkpoints.len().checked_sub(2) {
            self.paid_at = lab.fuel_used() + self.weigh(previous) / COPIED_BYTES_PER_FUEL;
        }
        if self.checkpoints.len() > self.spacing.most {
            self.thin_out();
        }
        while self.checkpoints.iter().map(|checkpoint| checkpoint.bytes).sum::<u64>() > CHECKPOINT_BYTES {
            self.checkpoints.pop_front();
        }
    }

    fn thin_out(&mut self) {
        let fuel = |at: usize| self.checkpoints[at].moment.fuel_used;
        let closest = (1..self.checkpoints.len() - 1).map(|at| (fuel(at + 1) - fuel(at - 1), at)).min();
        let at = closest.filter(|(gap, _)| *gap <= self.spacing.most_apart).map_or(0, |(_, at)| at);
        self.checkpoints.remove(at);
        if at > 0 {
            self.weigh(at - 1);
        }
    }

    fn weigh(&mut self, at: usize) -> u64 {
        let (own, next) = (&self.checkpoints[at], &self.checkpoints[at + 1]);
        self.checkpoints[at].bytes = own.server.bytes_apart_from(&next.server) + own.lab.bytes();
        self.checkpoints[at].bytes
    }
}
