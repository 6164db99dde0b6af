//! The transcript: steps, and the output expected of each. `docs/transcripts.md` is its reference.
//!
//! [`Transcript::parse`] reads one and [`Transcript::play`] runs it on a [`Stage`]. What was heard then goes
//! to [`Transcript::compare`] or [`Transcript::rewrite`].

mod compare;
mod expected;
mod parse;
mod play;
mod rewrite;
mod stage;

use std::collections::BTreeMap;
use std::fmt;

use resplay_core::Millis;

pub use compare::Unstated;
use expected::{AnyOrder, Expected};
pub use play::{CLOSED, Received, Settled, Stage, Until};
pub use stage::LabStage;

use crate::cli::Source;

pub struct Transcript {
    source: Source,
    line_ending: &'static str,
    steps: Vec<Step>,
}

struct Step {
    action: Action,
    /// The indexes of its own lines, which its output follows.
    lines: std::ops::Range<usize>,
    outputs: BTreeMap<String, Vec<Expected>>,
    modifiers: Modifiers,
}

enum Action {
    Type { client: String, text: String },
    Wait(Millis),
    Until(Until),
    Disconnect(String),
    Fresh,
    File { name: String, source: String },
}

/// What the directives just above a step say about its output.
#[derive(Default)]
struct Modifiers {
    is_raw: bool,
    any_order: Vec<AnyOrder>,
}

impl Step {
    fn client(&self) -> Option<&str> {
        if let Action::Type { client, .. } = &self.action { Some(client) } else { None }
    }
}

/// The lines that each client was shown during one step.
pub type Heard = BTreeMap<String, Vec<String>>;

/// Something wrong with a transcript: it cannot be read, it cannot be run, or its output does not hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl Problem {
    fn at(index: usize, message: impl Into<String>) -> Self {
        Self { line: index + 1, message: message.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for Problem {}
