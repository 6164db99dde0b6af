//! Brings a [`Lab`] up from a transcript, in slices, by the inputs that a user would have given.

use std::ops::Range;
use std::rc::Rc;

use resplay_core::Millis;
use resplay_core::snapshot::ScriptPhase;

use super::check_line;
use crate::cli::{MAX_PASTE_BYTES, Paste};
use crate::lab::{Input, Lab, LabOutput, TerminalId};
use crate::race::{Fault, Search};
use crate::transcript::race::Race;
use crate::transcript::{Action, Control, LONGEST_UNANNOUNCED_JOB, Point, Problem, Transcript};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A point that never comes is a problem.
    Test,
    /// A point may have moved since the transcript was written, and the rest is still worth seeing.
    Open,
    /// As `Open`, for a reader who plays the steps one by one, and can undo a wait or kill an endless script.
    Embed,
}

pub struct Playback {
    transcript: Rc<Transcript>,
    purpose: Purpose,
    /// The index of the step that is under way, and of the one after it and its `@until` lines.
    at: usize,
    next: usize,
    /// It stops before the step with this index.
    end: usize,
    goal: Option<Goal>,
    now: Millis,
    /// A job was left running, and steps do not wait for it.
    leaves_job: bool,
    /// The last step was left with work to do.
    was_cut: bool,
    job_fuel: u64,
    /// Of the race that is the step under way. A page does its own.
    search: Option<Result<Search, Fault>>,
}

/// Where a step ends.
#[derive(Clone, Copy, Default)]
struct Goal {
    moves: Option<u64>,
    phase: Option<Point>,
    may_take_long: bool,
}

impl Playback {
    /// The lab to run it on comes with it.
    pub fn new(transcript: Rc<Transcript>, purpose: Purpose) -> (Lab, Self) {
        let (lab, steps) =
            (Lab::new(transcript.opening.seed, transcript.opening.start), 0..transcript.steps.len());
        let playback = Self::within(transcript, steps, &lab);
        (lab, Self { purpose, ..playback })
    }

    /// Tests some of the steps, on a lab that is already there.
    pub(crate) fn within(transcript: Rc<Transcript>, steps: Range<usize>, lab: &Lab) -> Self {
        Self {
            transcript,
            purpose: Purpose::Test,
            at: steps.start,
            next: steps.start,
            end: steps.end,
            goal: None,
            now: lab.horizon(),
            leaves_job: false,
            was_cut: false,
            job_fuel: 0,
            search: None,
        }
    }

    /// The index of the first step that has not begun.
    pub(crate) fn steps_begun(&self) -> usize {
        self.next
    }

    pub(crate) fn is_between_steps(&self) -> bool {
        self.goal.is_none()
    }

    pub fn steps(&self) -> usize {
        self.transcript.steps.len()
    }

    /// The index of the last step that does something to the lab's server, and does not merely wait for a point.
    pub fn last_step(&self) -> usize {
        let is_idle = |action: &Action| matches!(action, Action::Until(_) | Action::Race(_));
        self.transcript.steps.iter().rposition(|step| !is_idle(&step.action)).unwrap_or(0)
    }

    /// As [`Self::run`], but it goes no further than the step at `index` and the `@until` lines after it.
    pub fn run_through(&mut self, lab: &mut Lab, index: usize, fuel: u64) -> Result<bool, Problem> {
        self.end = self.steps().min(index.saturating_add(1));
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
            if self.search.is_some() {
                self.search_on(lab, fuel)?;
                watch(self.at, lab);
                if self.search.is_some() {
                    break;
                }
            }
            let before = lab.fuel_used();
            let (outcome, cost) = match self.goal {
                Some(goal) => (self.advance(lab, goal), 1),
                None if self.next >= self.end => return Ok(false),
                None => (self.begin(lab), FUEL_PER_STEP),
            };
            watch(self.at, lab);
            outcome.map_err(|message| Problem::at(self.transcript.steps[self.at].lines.start, message))?;
            fuel = fuel.saturating_sub(lab.fuel_used().saturating_sub(before).max(cost));
        }
        Ok(true)
    }

    fn search_on(&mut self, lab: &mut Lab, fuel: u64) -> Result<(), Problem> {
        let step = &self.transcript.steps[self.at];
        let problem = |fault: Fault| fault.problem_in(&self.transcript, step);
        let mut search = self.search.take().transpose().map_err(problem)?;
        if let Some(search) = &mut search
            && !search.run(fuel).map_err(problem)?
        {
            lab.emit(LabOutput::Raced { text: search.tally().to_string() });
        } else {
            self.search = search.map(Ok);
        }
        Ok(())
    }

    /// Begins the step at `index`, and will stop after it. Others may have used the lab since the last one.
    pub(crate) fn begin_at(&mut self, lab: &mut Lab, index: usize) -> Result<(), String> {
        (self.next, self.end, self.now) = (index, index + 1, lab.horizon());
        self.leaves_job = lab.is_running_job();
        self.was_cut |= !lab.is_settled(None);
        self.begin(lab)
    }

    fn begin(&mut self, lab: &mut Lab) -> Result<(), String> {
        let transcript = self.transcript.clone();
        let steps = &transcript.steps;
        self.at = self.next;
        let (mut goal, moves_before) = (Goal::default(), lab.moves());
        self.next = self.at
            + usize::from(!matches!(steps[self.at].action, Action::Until(point) if point != Point::Idle));
        while let Some(Action::Until(point)) = steps.get(self.next).map(|step| &step.action) {
            goal.may_take_long = true;
            match *point {
                // It is a step of its own, with its own output.
                Point::Idle => break,
                Point::Moves(count) => goal.moves = Some(moves_before.saturating_add(count)),
                phase => goal.phase = Some(phase),
            }
            self.next += 1;
        }
        goal.may_take_long |=
            self.purpose == Purpose::Embed || matches!(steps[self.at].action, Action::Until(_));
        self.goal = Some(goal);
        self.act(lab, &steps[self.at].action)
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
                let has_work = self.was_cut || self.leaves_job;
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
            Action::Until(point) => {
                self.leaves_job &= *point != Point::Idle;
                return Ok(());
            }
            Action::Fresh if self.purpose == Purpose::Test => {
                let opening = &self.transcript.opening;
                let old = std::mem::replace(lab, Lab::new(opening.seed, opening.start));
                (self.now, self.leaves_job) = (opening.start, false);
                return old.files().iter().try_for_each(|(name, source)| {
                    apply(lab, Input::SetFile { name: name.clone(), source: source.as_str().into() })
                });
            }
            Action::Fresh => return Err("a page has one server: split the file at each `@fresh`".into()),
            Action::Clients(names) => return names.iter().try_for_each(|name| terminal(lab, name).map(drop)),
            Action::File { name, source } => {
                let editor = &self.transcript.editor;
                let is_open = editor.open_file.as_ref() == Some(name);
                lab.emit(LabOutput::FileSet { file: editor.file(name, source), is_open });
                Input::SetFile { name: name.clone(), source: source.as_str().into() }
            }
            Action::Race(race) => {
                // A race has a server of its own, so the lab has no work to do for it.
                self.goal = None;
                self.search = (self.purpose == Purpose::Test).then(|| Search::new(race));
                lab.emit(LabOutput::RaceSet { race: Race::clone(race) });
                return Ok(());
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
    fn advance(&mut self, lab: &mut Lab, goal: Goal) -> Result<(), String> {
        let job = lab.job().filter(|job| !job.is_killed);
        let is_running = job.is_some_and(|job| job.phase != ScriptPhase::Parked);
        let is_in_phase = goal.phase.is_none_or(|phase| job.is_some_and(|job| phase.has_come(job)));
        let has_arrived = match goal.moves {
            Some(moves) => {
                is_in_phase && lab.moves() >= moves && lab.now() >= self.now && !lab.has_line_to_take()
            }
            None if goal.phase.is_some() => is_in_phase && is_running && lab.is_settled(None),
            None => {
                self.leaves_job &= is_running;
                self.leaves_job && lab.is_settled(None)
            }
        };
        if has_arrived {
            (self.goal, self.leaves_job, self.was_cut) = (None, is_running, goal.moves.is_some());
            return Ok(());
        }
        let before = lab.fuel_used();
        let has_more = lab.run(1);
        self.job_fuel =
            if is_running && !goal.may_take_long { self.job_fuel + lab.fuel_used() - before } else { 0 };
        if self.job_fuel > LONGEST_UNANNOUNCED_JOB {
            return Err("the script does not end: put `@until busy` after this step".into());
        }
        if has_more || lab.fuel_used() > before {
            return Ok(());
        }
        (self.goal, self.leaves_job, self.was_cut) = (None, false, false);
        match goal {
            _ if self.purpose != Purpose::Test => Ok(()),
            Goal { phase: Some(phase), .. } if !is_in_phase => {
                Err(format!("no script is {} here", phase.name()))
            }
            Goal { moves: Some(moves), .. } if lab.moves() < moves => {
                Err("this step ends in fewer moves".into())
            }
            _ => Ok(()),
        }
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
            Self::Disconnect => Input::Disconnect(terminal),
            Self::Reconnect => Input::Reconnect(terminal),
            Self::Interrupt => Input::Interrupt(terminal),
            Self::Remove => Input::Remove(terminal),
            Self::Rename(ref name) => Input::Rename { terminal, name: name.clone() },
            Self::Repeat { ref line, per_second } => {
                Input::Repeat { terminal, line: line.as_str().into(), per_second }
            }
            Self::Read { per_second } => Input::ReadSlowly { terminal, per_second },
        }
    }
}
