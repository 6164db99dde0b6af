//! The steps that a lab has been through, and the way back to each.

use std::any::Any;
use std::collections::VecDeque;
use std::rc::Rc;

use resplay_core::{Millis, Stop};
use serde::Serialize;

use super::checkpoints::Checkpoints;
use super::{Entry, Input, Journal, Lab, LabOutput, TerminalId, limits};
use crate::network::{NetworkChange, Port};

/// What the user did. A step lasts until the lab has nothing left to do for it, or the next one begins.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TimelineStep {
    /// `text` is the start of the line.
    Line {
        terminal: TerminalId,
        text: String,
    },
    Load {
        file: String,
    },
    Jump {
        millis: f64,
    },
    /// Something was done to a terminal, such as Ctrl-C.
    Change {
        terminal: TerminalId,
        change: Change,
    },
    /// It names its server if there were several.
    Stop {
        how: Stop,
        server: Option<Port>,
    },
    Network {
        change: NetworkChange,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Added,
    Renamed,
    Removed,
    Interrupted,
    Disconnected,
    Reconnected,
    Repeating,
    Reading,
}

/// One point in a lab's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub fuel_used: u64,
    now: Millis,
    /// How many of the journal's entries had been taken.
    entries: usize,
}

#[derive(Clone)]
pub struct History {
    pub journal: Journal,
    steps: Vec<Rc<TimelineStep>>,
    /// Where each step ended. The first is the end of step 0: the terminals and files that the lab opened with.
    ends: Vec<Moment>,
    checkpoints: Checkpoints,
}

impl History {
    pub fn new(seed: u64, start: Millis) -> Self {
        let journal = Journal::new(seed, start);
        Self { journal, steps: Vec::new(), ends: Vec::new(), checkpoints: Checkpoints::default() }
    }

    fn until_end_of(&self, step: usize) -> Self {
        Self {
            journal: self.journal.first(self.ends[step].entries),
            steps: self.steps[..step].to_vec(),
            ends: self.ends[..=step].to_vec(),
            checkpoints: self.checkpoints.up_to(step),
        }
    }
}

/// A replay from a checkpoint to the end of a step, which runs in slices.
pub struct Seek {
    /// The step at whose end the checkpoint was taken.
    pub from: usize,
    entries: VecDeque<Entry>,
    end: Moment,
}

impl Seek {
    /// Works for about `fuel` on the lab that came with this, and returns whether there is more to do.
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> bool {
        let limit = lab.fuel_used().saturating_add(fuel);
        while let Some(entry) = self.entries.front() {
            if lab.fuel_used() >= limit || !lab.replay(entry, limit - lab.fuel_used()) {
                return true;
            }
            self.entries.pop_front();
        }
        if !lab.run_to(self.end.fuel_used, self.end.now, limit.saturating_sub(lab.fuel_used())) {
            return true;
        }
        lab.end_step();
        false
    }
}

impl Lab {
    pub fn step_count(&self) -> usize {
        self.history.steps.len()
    }

    /// Steps count from 1.
    pub fn step_at(&self, number: usize) -> Option<&TimelineStep> {
        self.history.steps.get(number.checked_sub(1)?).map(|step| &**step)
    }

    /// The steps for which a [`LabOutput::Checkpoint`] came, and has not been thinned out since.
    pub fn checkpoint_steps(&self) -> Vec<usize> {
        self.history.checkpoints.steps()
    }

    /// Keeps a value of the host's with the checkpoint of that step, so that it rewinds with the lab.
    pub fn attach(&self, step: usize, value: Box<dyn Any>) {
        if let Some(checkpoint) = self.history.checkpoints.at(step) {
            checkpoint.attachment.get_or_init(|| value);
        }
    }

    /// For the lab of a seek that has yet to run: what was attached to the checkpoint that it starts from.
    pub fn attachment(&self) -> Option<&dyn Any> {
        self.history.checkpoints.at(self.step_count())?.attachment.get().map(|value| &**value)
    }

    /// A second lab, and the seek that brings it to the end of `step`, if that has ended. This one stays as it is.
    ///
    /// What comes back may be [read-only](Self::is_read_only), and so show a step inside a long script at once.
    pub fn look_back(&self, step: usize) -> Option<(Self, Seek)> {
        self.seek(step, true)
    }

    /// As [`Self::look_back`], but the second lab can always carry on from there.
    pub fn go_back(&self, step: usize) -> Option<(Self, Seek)> {
        self.seek(step, false)
    }

    /// Such a lab answers queries and snapshots, but must not be given inputs or be run.
    pub fn is_read_only(&self) -> bool {
        self.read_only.is_some()
    }

    /// Lets a rewound lab take new input. The rest of a pasted block would otherwise run, just as it did before.
    pub fn branch_off(&mut self) {
        let ready = self.state.terminals.iter().filter(|terminal| terminal.is_about_to_take_a_line());
        for terminal in ready.map(|terminal| terminal.id).collect::<Vec<_>>() {
            // The terminal exists, so this cannot be refused.
            let _ = self.apply(Input::DropLines { terminal });
        }
    }

    fn seek(&self, step: usize, may_be_read_only: bool) -> Option<(Self, Seek)> {
        let history = &self.history;
        let end = *history.ends.get(step)?;
        let checkpoint = history.checkpoints.nearest(step, may_be_read_only)?;
        let from = checkpoint.step;
        let entries =
            history.journal.entries()[history.ends[from].entries..end.entries].iter().cloned().collect();
        Some((checkpoint.restore(history.until_end_of(from)), Seek { from, entries, end }))
    }

    /// The step lasts at least until the clock says `until`.
    pub(super) fn begin_step(&mut self, step: TimelineStep, until: Millis) {
        self.end_step();
        if self.step_count() == limits::STEPS {
            self.history.journal.close(self.fuel_used());
        }
        if self.history.journal.full_at().is_none() {
            self.history.steps.push(Rc::new(step));
            self.state.step_ends_at = Some(until);
        }
    }

    pub(super) fn end_step(&mut self) {
        if self.state.step_ends_at.take().is_none() {
            return;
        }
        let entries = self.history.journal.seal();
        self.history.ends.push(Moment { fuel_used: self.fuel_used(), now: self.state.now, entries });
        let History { checkpoints, ends, .. } = &mut self.history;
        if checkpoints.consider(&mut self.network, &self.state, ends) {
            self.outputs.push(LabOutput::Checkpoint { step: self.step_count() as u32 });
        }
    }

    pub(super) fn is_opening(&self) -> bool {
        self.history.ends.is_empty()
    }
}
