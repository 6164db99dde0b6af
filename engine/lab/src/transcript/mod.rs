//! The transcript: steps, and the output expected of each. `docs/transcripts.md` is its reference.
//!
//! [`Transcript::parse`] reads one. [`Transcript::play_here`] runs it on our engine, and [`Transcript::play`] on
//! another [`Stage`]. What was heard then goes to [`Transcript::compare`] or [`Transcript::rewrite`].
//!
//! A page gets one from [`crate::Lab::transcript`], opens one with a [`Playback`], and saves with an [`Export`].

mod check;
mod compare;
mod cue;
mod directive;
mod documents;
mod expected;
mod export;
mod footprint;
mod hearing;
mod options;
mod parse;
mod play;
mod playback;
mod point;
mod race;
mod rewrite;
mod section;
mod shell;
pub(crate) mod spell;
mod stated;
mod version_1;

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use resplay_core::Millis;

pub use check::{Check, Errand, Verdict};
pub use compare::Unstated;
pub use cue::{Cue, Cues};
use documents::EditorSettings;
pub use documents::{Documents, ScriptFile};
pub(crate) use expected::{ANY_LINES, ANY_TEXT};
use expected::{AnyOrder, Expected};
pub use export::{Export, Exported, Format};
pub use footprint::{Danger, Footprint, Hazard, Probe, Subject, Traffic, WrittenKey};
pub use options::check_option;
pub(crate) use parse::DEFAULT_OPENING;
pub use play::{CLOSED, Received, Settled, Stage, Until};
pub(crate) use playback::LONGEST_UNANNOUNCED_JOB;
pub use playback::{Playback, Purpose};
pub(crate) use point::Point;
pub use rewrite::Edits;
pub(crate) use section::{Section, SectionRun};

use crate::cli::Source;
use crate::race::{HEARER, Race};

pub struct Transcript {
    pub opening: Opening,
    /// What `@join`, `@views` and the like say, by name.
    pub options: BTreeMap<String, String>,
    editor: EditorSettings,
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
    /// It stands between `@setup` and `@end`, so an embed hides it.
    is_setup: bool,
}

/// What a lab starts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opening {
    pub seed: u64,
    pub start: Millis,
    /// Whether a page keeps its clock paused after the last step.
    pub is_paused: bool,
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
    Fresh,
    File {
        name: String,
        source: String,
    },
    RemoveFile(String),
    Race(Rc<Race>),
}

/// What can be done to a client other than typing.
pub(crate) enum Control {
    Disconnect,
    Reconnect,
    Interrupt,
    Remove,
    Rename(String),
    Repeat { line: String, per_second: u32 },
    Read { per_second: u32 },
}

/// What the directives just above a step say about its output.
#[derive(Default)]
struct Modifiers {
    is_raw: bool,
    any_order: Vec<AnyOrder>,
}

impl Step {
    fn client(&self) -> Option<&str> {
        match &self.action {
            Action::Type { client, .. } => Some(client),
            Action::Race(_) => Some(HEARER),
            _ => None,
        }
    }
}

/// The lines that each client was shown during one step.
pub type Heard = BTreeMap<String, Vec<String>>;

/// Something wrong with a transcript: it cannot be read, it cannot be run, or its output does not hold.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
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
