//! Plays a transcript's steps.
//!
//! A [`Playback`] gives them to a lab, in slices, and a `Recording` also keeps the output. A [`RemotePlayback`] does
//! both on a real Redis. `transcript/step_end.rs` has the rule by which all of them end a step.

mod connection;
mod playback;
mod recording;
mod remote;

pub use playback::{Playback, Purpose};
pub(crate) use recording::Recording;
pub use remote::{Operation, RemotePlayback};

use crate::cli::{Cap, Files, Line, MAX_REPEAT, Refusal, Style, print};
use crate::transcript::race::TALLY_CLIENT;
use crate::transcript::{Action, Printed, Problem, Step, Transcript};

/// As long as anything waits for a real server, which is enough for a machine under heavy load.
pub(crate) const TIMEOUT_MILLIS: u32 = 60_000;
const MOST_OUTPUT_BYTES: usize = 64 << 20;

/// The inner error is redis-cli's own complaint, which is output. The outer one is a mistake in the transcript.
fn check_line(text: &str, files: &Files) -> Result<Result<Line, &'static str>, String> {
    match Line::parse(text, files) {
        Ok(line) => Ok(Ok(line)),
        Err(Refusal::Invalid(complaint)) => Ok(Err(complaint)),
        Err(Refusal::TooManyRepeats) => Err(format!("a command repeats at most {MAX_REPEAT} times")),
        Err(Refusal::UnknownFile(name)) => Err(format!("there is no `@file {name}` above this line")),
        Err(Refusal::UnknownOption(option)) => Err(format!("redis-cli's `{option}` does not work here")),
    }
}

/// For each step, the count of its race if it is one. A race has a server of its own, which is always our engine,
/// since no other can be taken back a step.
fn count_races(transcript: &Transcript) -> Result<Vec<Printed>, Problem> {
    let mut printed = vec![Printed::new(); transcript.steps.len()];
    for (step, printed) in transcript.steps.iter().zip(&mut printed) {
        if let Action::Race(race) = &step.action {
            let search = race.search().map_err(|fault| fault.problem_in(transcript, step))?;
            add_lines(printed, TALLY_CLIENT, &search.tally().to_string());
        }
    }
    Ok(printed)
}

fn print_reply(step: &Step, resp: &[u8], style: Style) -> String {
    let style = if step.modifiers.is_raw { Style::Wire } else { style };
    print(resp, style, Cap { lines: 100_000, bytes: 16 << 20 })
}

/// Blank lines and trailing spaces do not survive copying, so they are never compared.
fn add_lines(printed: &mut Printed, client: &str, text: &str) {
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    printed.entry(client.into()).or_default().extend(lines.map(String::from));
}
