//! A mistake in a race, and where it is.

use std::fmt;

use serde::Serialize;

use super::limits;
use crate::cli::SERVER_CLOSED;
use crate::transcript::{Problem, Step, Transcript};

/// What Redis calls a script in its errors. Programs get the same name, so that one reader serves both.
pub const CHUNK: &str = "@user_script";
const MESSAGE_CHARS: usize = 300;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceFault"))]
pub struct Fault {
    #[cfg_attr(feature = "typescript", tsify(type = "RacePart"))]
    pub part: Part,
    /// Counted from 1, within the part.
    pub line: Option<u32>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RacePart"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Part {
    Whole,
    Setup,
    Program { place: usize, client: String },
    Condition,
}

impl Part {
    pub(super) fn fault(&self, line: Option<u32>, message: &str) -> Fault {
        Fault { part: self.clone(), line, message: message.chars().take(MESSAGE_CHARS).collect() }
    }

    pub(super) fn over_budget(&self, line: Option<u32>) -> Fault {
        self.fault(line, &format!("it used up its budget of {} instructions", limits::BUDGET))
    }

    /// Takes the position out of the text of a Lua error. `line` is used if the text has none.
    pub(super) fn lua_fault(&self, line: Option<u32>, error: &[u8]) -> Fault {
        let text = String::from_utf8_lossy(error);
        let (text, line) = script_failure(&text).map_or((&*text, line), |(text, line)| (text, Some(line)));
        let located = text.split_once("user_script:").and_then(|(_, rest)| {
            let (line, message) = rest.split_once(": ")?;
            Some((message, Some(line.parse().ok()?)))
        });
        let (message, line) = located.unwrap_or((text, line));
        self.fault(line, message)
    }
}

/// The message and the line, if this error says that a script failed. One that a script returned does not.
pub fn script_failure(error: &str) -> Option<(&str, u32)> {
    let (message, place) = error.rsplit_once(" script: ")?;
    Some((message, place.rsplit_once(':')?.1.strip_suffix('.')?.parse().ok()?))
}

/// Whether the text has what a program gets in place of a reply when its server is down, or has been.
pub fn is_connection_error(error: &[u8]) -> bool {
    let text = String::from_utf8_lossy(error);
    text.contains(": Connection refused") || text.contains(SERVER_CLOSED)
}

impl Fault {
    /// Points at the line of the file that it is on. `step` is the race.
    pub(crate) fn problem_in(&self, transcript: &Transcript, step: &Step) -> Problem {
        let mut headings = transcript.race_headings(step);
        let heading = match self.part {
            Part::Whole | Part::Setup => headings.next(),
            Part::Program { place, .. } => headings.nth(place + 1),
            Part::Condition => headings.nth_back(1),
        };
        let line = transcript.race_line(heading.unwrap_or(step.lines.start), self.line.unwrap_or(0) as usize);
        Problem::at(line, self.to_string())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.part {
            Part::Whole => return out.write_str(&self.message),
            Part::Setup => out.write_str("the starting state")?,
            Part::Program { client, .. } => write!(out, "{client}'s program")?,
            Part::Condition => out.write_str("the condition")?,
        }
        if let Some(line) = self.line {
            write!(out, ", line {line}")?;
        }
        write!(out, ": {}", self.message)
    }
}

impl std::error::Error for Fault {}
