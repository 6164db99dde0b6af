//! Makes a transcript of what a real Redis's MONITOR printed.
//!
//! A log is not quite a list of steps. It has the commands that scripts ran, it began while its clients were already
//! at work, and it has no replies, so nothing in it says when a client woke up or left.

mod connection;
mod lines;
mod terminals;

use std::collections::{BTreeMap, BTreeSet};

use resplay_core::{Bytes, SourceFacts};
use serde::Serialize;

use super::Problem;
use crate::cli::Source;
use connection::{Connection, is_about_subscriptions, longest_wait};
use lines::{Line, SCRIPT, is, remove_passwords};
use terminals::Terminals;

/// How much the transcript may hold.
#[derive(Clone, Copy)]
pub struct MonitorLimits {
    pub terminals: usize,
    pub steps: usize,
    pub bytes: usize,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MonitorLog {
    pub transcript: String,
    /// Calls of scripts that the log never loaded. The commands that they ran stand in their place.
    pub unknown_scripts: usize,
    /// If the log is too long, how many of its lines the transcript has.
    pub lines_that_fit: Option<usize>,
}

impl MonitorLog {
    /// There is none if the text is no such log.
    pub fn read(text: &str, limits: MonitorLimits) -> Result<Option<Self>, Problem> {
        if !text.contains("] \"") {
            return Ok(None);
        }
        let is_long = text.len() > limits.bytes;
        let mut source = Source::new(&text[..text.floor_char_boundary(limits.bytes)]);
        if is_long {
            source.lines.pop();
        }
        let lines = lines::read(&source)?;
        let Some(start) = lines.first().map(|line| line.time) else { return Ok(None) };
        let (lines, replaced) = each_command_once(lines);
        let (connections, senders) = connections_of(&lines);
        // A pool's spare connections would crowd out those that did something.
        let is_any_at_work = connections.iter().any(|it| it.has_worked);
        let is_shown: Vec<_> = connections.iter().map(|it| it.has_worked || !is_any_at_work).collect();

        let mut terminals = Terminals::new(connections, start, limits.terminals);
        let mut lines_that_fit = is_long.then_some(source.lines.len());
        for (line, sender) in lines.iter().zip(senders).filter(|&(_, sender)| is_shown[sender]) {
            if terminals.steps >= limits.steps || terminals.transcript.len() >= limits.bytes {
                lines_that_fit = Some(line.index);
                break;
            }
            terminals.send(sender, line)?;
        }
        let unknown_scripts =
            replaced.iter().filter(|&&index| lines_that_fit.is_none_or(|end| index < end)).count();
        Ok(Some(Self { transcript: terminals.finish(), unknown_scripts, lines_that_fit }))
    }
}

/// A script that the log has loaded will run its commands again, so their lines go. Any other gives way to its lines,
/// and the index of its call comes back too.
fn each_command_once(lines: Vec<Line>) -> (Vec<Line>, Vec<usize>) {
    let (mut kept, mut replaced) = (Vec::<Line>::new(), Vec::new());
    let mut loaded = BTreeSet::new();
    // Whose the lines of a script now are. Those of a known script are nobody's.
    let (mut caller, mut is_call_last) = (Some(SCRIPT), false);
    for mut line in lines {
        if line.address == SCRIPT {
            let Some(address) = caller else { continue };
            if std::mem::take(&mut is_call_last) {
                replaced.extend(kept.pop().map(|call| call.index));
            }
            line.address = address;
        } else {
            let is_known = note_script(&line.command, &mut loaded);
            is_call_last = is_known == Some(false);
            // Redis 7.0.4 logs a function's commands and not its FCALL, so they may follow any line.
            caller = is_known.map_or(Some(SCRIPT), |is_known| (!is_known).then_some(line.address));
        }
        remove_passwords(&mut line.command);
        if !line.command.is_empty() {
            kept.push(line);
        }
    }
    (kept, replaced)
}

/// Adds what `command` loads to the SHAs and names in `loaded`. If it runs a script, tells whether that is loaded.
fn note_script(command: &[Bytes], loaded: &mut BTreeSet<String>) -> Option<bool> {
    let [name, script, ..] = command else { return None };
    let (name, last) = (name.to_ascii_lowercase(), command.last()?);
    let mut load = |source: &Bytes| loaded.insert(SourceFacts::of(source).sha.to_string());
    match name.strip_suffix(b"_ro").unwrap_or(&name) {
        b"eval" => {
            load(script);
            return Some(true);
        }
        b"evalsha" | b"fcall" => return Some(loaded.contains(&script.to_string().to_ascii_lowercase())),
        _ if is(command, &["script", "load"]) => _ = load(last),
        // A function's name is among its library's strings. One that is computed passes for unknown, which is safe.
        _ if is(command, &["function", "load"]) => {
            for piece in String::from_utf8_lossy(last).split(['\'', '"']) {
                loaded.insert(piece.to_ascii_lowercase());
            }
        }
        _ => {}
    }
    None
}

/// Also gives the index of each line's connection.
fn connections_of(lines: &[Line]) -> (Vec<Connection>, Vec<usize>) {
    let (mut connections, mut senders) = (Vec::new(), Vec::new());
    let mut by_address = BTreeMap::new();
    for Line { index, address, command, .. } in lines {
        // All clients of a Unix socket have its path for an address. Those that wait must not hold up the others.
        let shared = match *address {
            SCRIPT => SCRIPT,
            _ if !address.starts_with("unix:") => "",
            _ if is_about_subscriptions(command) => "unix-subscriber",
            _ if longest_wait(command).is_some() => "unix-waiter",
            _ => "unix",
        };
        let key = if shared.is_empty() { address } else { shared };
        let sender = *by_address.entry(key.to_string()).or_insert(connections.len());
        if sender == connections.len() {
            connections.push(Connection::default());
        }
        let connection = &mut connections[sender];
        connection.note(*index, command);
        if !shared.is_empty() {
            (connection.name, connection.is_named) = (shared.into(), true);
        }
        senders.push(sender);
    }
    (connections, senders)
}
