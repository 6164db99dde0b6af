//! When a step is over.
//!
//! [`StepEnd`] is the rule. Whoever plays a transcript finds out the server's [`Status`] in its own way, and asks the
//! rule. [`StepHistory`] goes the other way, from what happened to the `@until` lines that say so.
//!
//! Nothing that a transcript names depends on fuel, so its steps end at the same points when the engine is tuned.

use resplay_core::JobProgress;
use resplay_core::snapshot::ScriptPhase;

use super::{Action, Step};

/// More than the default budget. A script that takes more needs an `@until` after its step.
pub const MOST_FUEL_WITHOUT_UNTIL: u64 = 300_000_000;
pub const ENDLESS_SCRIPT: &str = "the script does not end: put `@until busy` after this step";

/// What `@until` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    // A script passes through these four phases in this order.
    Running,
    Busy,
    Unkillable,
    Parked,
    Idle,
    /// So many of [`crate::Lab::moves`] after the step began.
    Moves(u64),
}

impl Point {
    pub fn named(name: &str) -> Option<Self> {
        let points = [Self::Running, Self::Busy, Self::Unkillable, Self::Parked, Self::Idle];
        points.into_iter().find(|point| point.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Busy => "busy",
            Self::Unkillable => "unkillable",
            Self::Parked => "parked",
            Self::Idle => "idle",
            Self::Moves(_) => "moves",
        }
    }

    /// A script that was killed has no phase, though it takes a moment more to end.
    pub fn of(job: JobProgress) -> Option<Self> {
        match job.phase {
            _ if job.is_killed => None,
            ScriptPhase::UnderBudget => Some(Self::Running),
            ScriptPhase::Busy if job.has_written => Some(Self::Unkillable),
            ScriptPhase::Busy => Some(Self::Busy),
            ScriptPhase::Parked => Some(Self::Parked),
        }
    }
}

/// How far a server has come with a step.
#[derive(Clone, Copy, Default)]
pub struct Status {
    /// Of the script or EXEC that is under way.
    pub phase: Option<Point>,
    /// There is nothing left to do, except to run that script.
    pub is_settled: bool,
    /// Since the step began. There is no count before its line is taken and its time has come.
    pub moves: Option<u64>,
}

impl Status {
    pub fn is_running(self) -> bool {
        self.phase.is_some_and(|phase| phase != Point::Parked)
    }
}

/// A step is over when the server has nothing left to do, unless `@until` names an earlier point. Later steps do not
/// wait for a script that was left running.
#[derive(Clone, Copy, Default)]
pub struct StepEnd {
    moves: Option<u64>,
    phase: Option<Point>,
    /// The script that is running was left by an earlier step.
    leaves_script: bool,
    pub has_until: bool,
    /// The index of the step after this one and its `@until` lines.
    pub next: usize,
}

impl StepEnd {
    /// Of the step at index `at`.
    pub fn of(steps: &[Step], at: usize, is_script_running: bool) -> Self {
        // `@until idle` is a step of its own, with its own output.
        let is_idle = matches!(steps[at].action, Action::Until(Point::Idle));
        let leaves_script = is_script_running && !is_idle;
        let mut end = Self { leaves_script, ..Self::default() };
        for (index, step) in steps.iter().enumerate().skip(at) {
            end.has_until |= matches!(step.action, Action::Until(_));
            match step.action {
                Action::Until(Point::Moves(count)) => end.moves = Some(count),
                Action::Until(phase) if phase != Point::Idle => end.phase = Some(phase),
                _ if index > at => break,
                _ => {}
            }
            end.next = index + 1;
        }
        end
    }

    /// Of work that is no step, and waits for no script.
    pub fn leaving_script() -> Self {
        Self { leaves_script: true, ..Self::default() }
    }

    /// Ask this whenever the status may have changed.
    pub fn is_reached(&mut self, status: Status) -> bool {
        self.leaves_script &= status.is_running();
        match (self.moves, self.phase) {
            _ if status.is_settled && !status.is_running() => true,
            (Some(_), _) => status.phase >= self.phase && status.moves >= self.moves,
            (None, Some(_)) => status.phase >= self.phase && status.is_settled,
            (None, None) => self.leaves_script && status.is_settled,
        }
    }

    /// Fails if the step was over before the point that it names had come.
    pub fn check(&self, status: Status) -> Result<(), String> {
        match self.phase {
            Some(phase) if status.phase < self.phase => Err(format!("no script is {} here", phase.name())),
            _ if status.moves < self.moves => Err("this step ends in fewer moves".into()),
            _ => Ok(()),
        }
    }
}

/// What happened during a step that is being written down.
#[derive(Clone, Copy, Default)]
pub struct StepHistory {
    /// The phase in which the step before left a script.
    pub left_at: Option<Point>,
    pub scripts_started: u32,
    pub has_pushes: bool,
    /// By a kill or a restart.
    pub has_ended_script: bool,
}

impl StepHistory {
    /// The `@until` lines with which [`StepEnd`] ends the step at `status`, after work that took `fuel`.
    ///
    /// A replay stops a script as soon as it is in its phase, and here it may have run on. So a phase alone will do
    /// only if nothing that a user can see depends on how far the script got.
    pub fn until(&self, status: Status, fuel: u64) -> [Option<Point>; 2] {
        let (moves, was_left) = (status.moves.unwrap_or(0), self.left_at.is_some());
        let phase_tells_all = match status.phase {
            None => true,
            // A step's own command is sent and, unless another script is in the way, started.
            Some(Point::Running) => moves <= if was_left { 1 } else { 2 },
            Some(_) => !self.has_pushes && self.scripts_started <= u32::from(!was_left),
        };
        let new_phase = status.phase.filter(|_| status.phase != self.left_at || self.scripts_started > 0);
        if !status.is_settled || !phase_tells_all {
            return [Some(Point::Moves(moves)), new_phase.filter(|&phase| phase != Point::Running)];
        }
        let has_waited = self.left_at.is_some_and(|phase| phase == Point::Running || !self.has_ended_script);
        let needs_idle = status.phase.is_none() && (has_waited || fuel > MOST_FUEL_WITHOUT_UNTIL / 2);
        [new_phase, needs_idle.then_some(Point::Idle)]
    }
}
