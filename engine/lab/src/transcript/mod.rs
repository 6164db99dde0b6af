//! The transcript: steps, and the output expected of each. `docs/transcripts.md` is its reference.
//!
//! [`Transcript::parse`] reads one, and [`crate::runner`] plays it. The output then goes to
//! [`Transcript::compare`] or [`Transcript::rewrite`].

mod comments;
mod compare;
mod directive;
mod documents;
mod expected;
pub(crate) mod loose;
mod monitor;
mod options;
mod pairing;
mod parse;
mod prose;
pub mod race;
mod rewrite;
mod servers;
mod step_end;
pub(crate) mod stringify;
mod version_1;

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use resplay_core::{Millis, Stop};

pub use comments::Comments;
pub use compare::Unstated;
pub(crate) use directive::{LATEST_START, snapshot_on};
pub(crate) use directive::{MAX_PER_SECOND, per_minute};
use documents::EditorSettings;
pub use documents::{Documents, ScriptFile};
use expected::{AnyOrder, Expected};
pub use monitor::{MonitorLimits, MonitorLog};
pub use options::check_option;
pub(crate) use parse::{DEFAULT_OPENING, Kind, states_version};
use race::{Race, TALLY_CLIENT};
pub use rewrite::Edits;
pub(crate) use step_end::{ENDLESS_SCRIPT, MOST_FUEL_WITHOUT_UNTIL, Point, Status, StepEnd, StepHistory};

use crate::cli::Source;
use crate::network::{NetworkChange, Port};

pub struct Transcript {
    pub opening: Opening,
    /// What `@join`, `@views` and the like say, by name.
    pub options: BTreeMap<String, String>,
    pub(crate) editor: EditorSettings,
    pub(crate) source: Source,
    line_ending: &'static str,
    pub(crate) steps: Vec<Step>,
}

impl Transcript {
    /// At the first line of the step with this index.
    pub(crate) fn problem_at(&self, step: usize, message: impl Into<String>) -> Problem {
        Problem::at(self.steps.get(step).map_or(0, |step| step.lines.start), message)
    }
}

pub(crate) struct Step {
    pub action: Action,
    /// The indexes of its own lines, which its output follows.
    pub lines: std::ops::Range<usize>,
    pub outputs: BTreeMap<String, Vec<Expected>>,
    pub modifiers: Modifiers,
    /// It stands between `@setup` and `@end`, so an embed hides it.
    pub is_setup: bool,
}

/// What a lab starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub seed: u64,
    pub start: Millis,
    /// Whether a page keeps its clock paused after the last step.
    pub is_paused: bool,
    /// Whether a terminal that reconnects is in database 0, and not in the one that it had selected.
    pub forgets_database: bool,
}

pub(crate) enum Action {
    /// With `is_verbatim`, a line that the terminal refuses is no mistake.
    Type {
        client: String,
        text: String,
        is_verbatim: bool,
    },
    Wait(Millis),
    /// A wait that is a step on the timeline.
    Jump(Millis),
    Until(Point),
    Clients(Vec<String>),
    Control {
        client: String,
        control: Control,
    },
    Network(NetworkChange),
    /// With no server, the first.
    Stop {
        how: Stop,
        server: Option<Port>,
    },
    Fresh,
    File {
        name: String,
        source: String,
    },
    RemoveFile(String),
    Load(crate::snapshots::SnapshotName),
    Race(Rc<Race>),
}

/// What can be done to a client other than typing.
pub(crate) enum Control {
    Disconnect,
    Reconnect,
    Interrupt,
    Remove,
    Rename(String),
    Repeat { line: String, per_second: f64 },
    Read { per_second: f64 },
}

/// What the directives just above a step say about its output.
#[derive(Default)]
pub(crate) struct Modifiers {
    pub is_raw: bool,
    any_order: Vec<AnyOrder>,
    pub reading: Reading,
}

/// How a step came to be read, which decides how its output is compared and whether it can be rewritten.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reading {
    #[default]
    Strict,
    /// Its output may be in any of the forms that people write.
    Loose,
    /// The same, but redis-cli's usual output has no place under it: the reply is raw, or follows an arrow.
    Fixed,
    /// The text only takes it for granted, like the SELECT behind `redis-cli -n 3`.
    Implied,
}

impl Step {
    pub fn is_written_command(&self) -> bool {
        matches!(self.action, Action::Type { .. }) && self.modifiers.reading != Reading::Implied
    }

    pub fn client(&self) -> Option<&str> {
        match &self.action {
            Action::Type { client, .. } => Some(client),
            Action::Race(_) => Some(TALLY_CLIENT),
            _ => None,
        }
    }
}

/// The lines that each client was shown during one step.
pub type Printed = BTreeMap<String, Vec<String>>;

/// Something wrong with a transcript: it cannot be read, it cannot be run, or its output does not hold.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl Problem {
    pub(crate) fn at(index: usize, message: impl Into<String>) -> Self {
        Self { line: index + 1, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Problem {}
