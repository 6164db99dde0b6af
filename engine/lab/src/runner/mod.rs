//! Plays a transcript's steps.
//!
//! A [`Playback`] gives them to a lab, in slices. [`Transcript::play_here`] does so at once and returns the output,
//! and [`Transcript::play`] does the same on another server.
//!
//! [`Transcript::play_here`]: crate::transcript::Transcript::play_here
//! [`Transcript::play`]: crate::transcript::Transcript::play

mod local;
mod playback;
mod remote;

pub(crate) use local::OutputCollector;
pub use playback::{Playback, Purpose};
pub(crate) use remote::{Operation, RemotePlayback};
pub use remote::{Received, RemoteServer, Settled, Until};

use crate::cli::{Cap, Files, Line, MAX_REPEAT, Refusal};
use crate::transcript::Printed;

const CAP: Cap = Cap { lines: 100_000, bytes: 16 << 20 };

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

/// Blank lines and trailing spaces do not survive copying, so they are never compared.
fn add_lines(printed: &mut Printed, client: &str, text: &str) {
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    printed.entry(client.into()).or_default().extend(lines.map(String::from));
}
