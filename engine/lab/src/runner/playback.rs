//! Brings a [`Lab`] up from a transcript, in slices, by the inputs that a user would have given.

use std::ops::Range;
use std::rc::Rc;

use resplay_core::Millis;

use super::check_line;
use crate::cli::{MAX_PASTE_BYTES, Paste};
use crate::lab::{Input, Lab, LabOutput, TerminalId};
use crate::snapshots::SnapshotName;
use crate::transcript::race::Race;
use crate::transcript::{
    Action, Control, ENDLESS_SCRIPT, MOST_FUEL_WITHOUT_UNTIL, Problem, Status, StepEnd, Transcript,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A point that never comes is a problem.
    Test,
    /// A point may have moved since the transcript was written, and the rest is still worth seeing.
    Open,
    /// As `Open`, for a reader who plays the steps one by one, and can undo a wait or kill an endless script.
    Embed,
    /// As `Embed`, but a wait is only the time that the link's author took, and so is no step of the timeline.
    EmbeddedLink,
}

pub struct Playback {
    pub(super) transcript: Rc<Transcript>,
    purpose: Purpose,
    /// The index of the step that is under way, or was last.
    pub(super) at: usize,
    /// The indexes of the steps that are still to begin.
    left: Range<usize>,
    /// There is none between two steps.
    end: Option<StepEnd>,
    moves_before: u64,
    now: Millis,
    /// How the last step ended.
    status: Status,
    script_fuel: u64,
}

impl Playback {
    /// The lab to run it on comes with it.
    pub fn new(transcript: Rc<Transcript>, purpose: Purpose) -> (Lab, Self) {
        let (lab, steps) = (Lab::opening(transcript.opening), 0..transcript.steps.len());
        let playback = Self::within(transcript, steps, &lab);
        (lab, Self { purpose, ..playback })
    }

    /// Tests some of the steps, on a lab that is already there.
    pub(crate) fn within(transcript: Rc<Transcript>, steps: Range<usize>, lab: &Lab) -> Self {
        Self {
            transcript,
            purpose: Purpose::Test,
            at: steps.start,
            left: steps,
            end: None,
            moves_before: 0,
            now: lab.target_time(),
            status: Status { is_settled: true, ..Status::default() },
            script_fuel: 0,
        }
    }

    /// The index of the first step that has not begun.
    pub(crate) fn steps_begun(&self) -> usize {
        self.left.start
    }

    pub(crate) fn is_between_steps(&self) -> bool {
        self.end.is_none()
    }

    pub fn steps(&self) -> usize {
        self.transcript.steps.len()
    }

    /// The index of the last step that does something to the lab's server, and does not merely wait for a point.
    pub fn last_step(&self) -> usize {
        let is_idle = |action: &Action| matches!(action, Action::Until(_) | Action::Race(_));
        self.transcript.steps.iter().rposition(|step| !is_idle(&step.action)).unwrap_or(0)
    }

    /// The file that the step under way loads, if that is not open.
    pub fn missing_snapshot(&self) -> Option<&SnapshotName> {
        let Action::Load(snapshot) = &self.transcript.steps.get(self.at)?.action else { return None };
        snapshot.find().is_err().then_some(snapshot)
    }

    /// As [`Self::run`], but it goes no further than the step at `index` and the `@until` lines after it.
    pub fn run_through(&mut self, lab: &mut Lab, index: usize, fuel: u64) -> Result<bool, Problem> {
        self.left.end = self.steps().min(index.saturating_add(1));
        self.run(lab, fuel)
    }

    /// Works for about `fuel`, and returns whether there is more to do. After a problem the lab is as far as it got.
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<bool, Problem> {
        self.run_watched(lab, fuel, &mut |_, _| {})
    }

    /// `watch` is called with the index of the step after each piece of work.
    pub(crate) fn run_watched(
        &mut self,
        lab: &mut Lab,
        mut fuel: u64,
        watch: &mut dyn FnMut(usize, &mut Lab),
    ) -> Result<bool, Problem> {
        /// So that a slice also ends among steps that cost the lab nothing.
        const FUEL_PER_STEP: u64 = 100;
        while fuel > 0 {
            let before = lab.fuel_used();
            let (outcome, cost) = match self.end {
                Some(end) => (self.advance(lab, end), 1),
                None if self.left.is_empty() => return Ok(false),
                None => (self.begin(lab), FUEL_PER_STEP),
            };
            watch(self.at, lab);
            outcome.map_err(|message| self.transcript.problem_at(self.at, message))?;
            fuel = fuel.saturating_sub(lab.fuel_used().saturating_sub(before).max(cost));
        }
        Ok(true)
    }

    /// Begins the step at `index`, and will stop after it. Others may have used the lab since the last one.
    pub(crate) fn begin_at(&mut self, lab: &mut Lab, index: usize) -> Result<(), String> {
        (self.left, self.now) = (index..index + 1, lab.target_time());
        self.status.phase = lab.phase();
        self.status.is_settled &= lab.is_settled(None);
        self.begin(lab)
    }

    fn begin(&mut self, lab: &mut Lab) -> Result<(), String> {
        let (transcript, at) = (self.transcript.clone(), self.left.start);
        let end = StepEnd::of(&transcript.steps, at, self.status.is_running());
        (self.at, self.left.start, self.end, self.moves_before) = (at, end.next, Some(end), lab.moves());
        self.act(lab, &transcript.steps[at].action)
    }

    fn act(&mut self, lab: &mut Lab, action: &Action) -> Result<(), String> {
        let input = match action {
            Action::Type { client, text, is_verbatim } => {
                if !is_verbatim {
                    let _ = check_line(text, lab.files())?;
                }
                if text.len() > MAX_PASTE_BYTES {
                    return Err(format!("a command has {MAX_PASTE_BYTES} bytes at most"));
                }
                // Behind a prompt of its own, a line is not mistaken for a prompt or a comment.
                let text = if Paste::read(text).commands == [&**text] { text } else { &format!("> {text}") };
                Input::Submit { terminal: terminal(lab, client)?, text: text.as_str().into() }
            }
            Action::Wait(span) => {
                self.now = self.now.saturating_add(*span);
                let has_work = !self.status.is_settled || self.status.is_running();
                if self.purpose == Purpose::Embed && !has_work {
                    apply(lab, Input::Jump { millis: *span })?;
                }
                lab.set_time(self.now);
                // With work left over, the clock would stay behind until that is done.
                return if has_work { apply(lab, Input::Tick) } else { Ok(()) };
            }
            Action::Jump(span) => {
                self.now = self.now.saturating_add(*span);
                Input::Jump { millis: *span }
            }
            Action::Network(change) => Input::Network { change: change.clone() },
            &Action::Stop { how, server } => Input::Stop { how, server },
            Action::Until(_) => return Ok(()),
            Action::Fresh if self.purpose == Purpose::Test => {
                let opening = &self.transcript.opening;
                let old = std::mem::replace(lab, Lab::opening(*opening));
                (self.now, self.moves_before) = (opening.start, 0);
                return old.files().iter().try_for_each(|(name, source)| {
                    apply(lab, Input::SetFile { name: name.clone(), source: source.as_str().into() })
                });
            }
            Action::Fresh => return Err("a page cannot start afresh: split the file at each `@fresh`".into()),
            Action::Clients(names) => return names.iter().try_for_each(|name| terminal(lab, name).map(drop)),
            Action::File { name, source } => {
                let editor = &self.transcript.editor;
                let is_open = editor.open_file.as_ref() == Some(name);
                lab.emit(LabOutput::FileSet { file: editor.file(name, source), is_open });
                Input::SetFile { name: name.clone(), source: source.as_str().into() }
            }
            Action::Race(race) => {
                // A race has a server of its own, so the lab has no work to do for it.
                self.end = None;
                lab.emit(LabOutput::RaceSet { race: Race::clone(race) });
                return Ok(());
            }
            Action::Load(named) => {
                let checksum = named.find().map_err(|error| error.to_string())?.name.checksum;
                Input::Load { snapshot: SnapshotName { checksum, ..named.clone() } }
            }
            Action::RemoveFile(name) => {
                lab.emit(LabOutput::FileRemoved { name: name.clone() });
                Input::RemoveFile { name: name.clone() }
            }
            Action::Control { client, control } => control.input(terminal(lab, client)?),
        };
        apply(lab, input)
    }

    /// Does one piece of the step's work, or ends the step.
    fn advance(&mut self, lab: &mut Lab, mut end: StepEnd) -> Result<(), String> {
        let mut status = self.status_of(lab);
        if !end.is_reached(status) {
            self.end = Some(end);
            let before = lab.fuel_used();
            let has_more = lab.run(1);
            let fuel = lab.fuel_used() - before;
            let has_reader = matches!(self.purpose, Purpose::Embed | Purpose::EmbeddedLink);
            let is_limited = status.is_running() && !end.has_until && !has_reader;
            self.script_fuel = if is_limited { self.script_fuel + fuel } else { 0 };
            if self.script_fuel > MOST_FUEL_WITHOUT_UNTIL {
                return Err(ENDLESS_SCRIPT.into());
            }
            if has_more || fuel > 0 {
                return Ok(());
            }
            status = Status { is_settled: true, ..self.status_of(lab) };
        }
        (self.end, self.status) = (None, status);
        if self.purpose == Purpose::Test { end.check(status) } else { Ok(()) }
    }

    /// With no script running, only an attempt to run shows that the lab is settled, since that moves its clock.
    fn status_of(&self, lab: &Lab) -> Status {
        let has_begun = || lab.now() >= self.now && !lab.has_line_to_take();
        let is_counted = self.end.is_some_and(|end| end.has_until) && has_begun();
        let moves = is_counted.then(|| lab.moves().saturating_sub(self.moves_before));
        let status = Status { phase: lab.phase(), is_settled: false, moves };
        Status { is_settled: status.is_running() && lab.is_settled(None), ..status }
    }
}

/// A client connects at its first step.
fn terminal(lab: &mut Lab, client: &str) -> Result<TerminalId, String> {
    lab.terminal_named(client).map_or_else(|| lab.add_terminal(client).map_err(|error| error.to_string()), Ok)
}

fn apply(lab: &mut Lab, input: Input) -> Result<(), String> {
    lab.apply(input).map_err(|error| error.to_string())
}

impl Control {
    fn input(&self, terminal: TerminalId) -> Input {
        match *self {
            Self::Disconnect => Input::Disconnect { terminal },
            Self::Reconnect => Input::Reconnect { terminal },
            Self::Interrupt => Input::Interrupt { terminal },
            Self::Remove => Input::Remove { terminal },
            Self::Rename(ref name) => Input::Rename { terminal, name: name.clone() },
            Self::Repeat { ref line, per_second } => {
                Input::Repeat { terminal, line: line.as_str().into(), per_second }
            }
            Self::Read { per_second } => Input::ReadSlowly { terminal, per_second },
        }
    }
}
