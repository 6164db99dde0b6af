//! Terminals that act by the clock: one that repeats a line, and one that reads its messages slowly.

use std::collections::VecDeque;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::Millis;

use super::output::{ReaderSnapshot, RepeatSnapshot};
use super::{Lab, LabOutput, Notice, limits};
use crate::cli::Paste;
use crate::transcript::per_minute;

/// Stands for 1 in the first round, 2 in the second, and so on.
const ROUND_NUMBER: &str = "{n}";

/// Evenly spaced times. One that is missed is not made up for.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Interval {
    start: Millis,
    per_minute: u64,
    pub next: Millis,
}

impl Interval {
    pub fn new(start: Millis, per_second: f64) -> Option<Self> {
        let per_minute = per_minute(per_second);
        (per_minute > 0).then_some(Self { start, per_minute, next: start })
    }

    fn per_second(&self) -> f64 {
        self.per_minute as f64 / 60.0
    }

    fn pass(&mut self, now: Millis) {
        let count = (now - self.start) as u64 * self.per_minute / 60_000 + 1;
        self.next = self.start + (count * 60_000).div_ceil(self.per_minute) as Millis;
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Repeater {
    text: Rc<str>,
    lines: Rc<[String]>,
    rounds: u64,
    pub interval: Interval,
}

impl Repeater {
    pub fn new(text: &Rc<str>, interval: Interval) -> Self {
        Self { text: text.clone(), lines: Paste::read(text).commands.into(), rounds: 0, interval }
    }

    fn next_round(&mut self, now: Millis) -> Vec<String> {
        self.interval.pass(now);
        self.rounds += 1;
        self.lines.iter().map(|line| line.replace(ROUND_NUMBER, &self.rounds.to_string())).collect()
    }

    pub fn snapshot(&self) -> RepeatSnapshot {
        RepeatSnapshot {
            line: self.text.to_string(),
            per_second: self.interval.per_second(),
            rounds: self.rounds as f64,
        }
    }
}

/// What the server has sent and the terminal has not read. As on a socket, a reply waits behind earlier pushes.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Backlog {
    frames: VecDeque<UnreadFrame>,
    bytes: usize,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
struct UnreadFrame {
    resp: Rc<[u8]>,
    is_push: bool,
}

impl Backlog {
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// When the first frame is read, if there is one. Only pushes are read slowly.
    pub fn due(&self, reading: Option<&Interval>) -> Option<Millis> {
        let is_push = self.frames.front()?.is_push;
        Some(reading.filter(|_| is_push).map_or(Millis::MIN, |interval| interval.next))
    }

    pub fn snapshot(&self, reading: &Interval) -> ReaderSnapshot {
        ReaderSnapshot {
            per_second: reading.per_second(),
            backlog: self.frames.len() as u32,
            backlog_bytes: self.bytes as u32,
            limit_bytes: limits::BACKLOG_BYTES as u32,
        }
    }
}

impl Lab {
    /// When a simulated client next acts.
    pub fn next_simulated_action(&self) -> Option<Millis> {
        self.state
            .terminals
            .iter()
            .flat_map(|terminal| [terminal.next_read(), terminal.next_round()])
            .flatten()
            .min()
    }

    /// Lets one simulated client act, and returns whether one was due. Reading goes before sending.
    pub(super) fn run_simulated_client(&mut self) -> bool {
        let now = self.state.now;
        let is_due = |time: Option<Millis>| time.is_some_and(|time| time <= now);
        let terminals = &mut self.state.terminals;
        if let Some(at) = terminals.iter().position(|terminal| is_due(terminal.next_read())) {
            self.read_one(at);
        } else if let Some(terminal) = terminals.iter_mut().find(|terminal| is_due(terminal.next_round())) {
            let lines = terminal.repeater.as_mut().map(|repeater| repeater.next_round(now));
            terminal.add_round(lines.unwrap_or_default());
        } else {
            return false;
        }
        true
    }

    /// Shows what the server sent, or holds it back for a slow reader.
    pub(super) fn deliver(&mut self, at: usize, resp: Vec<u8>, is_push: bool) {
        let terminal = &mut self.state.terminals[at];
        let Some(connection) = &mut terminal.connection else { return };
        let backlog = &mut connection.backlog;
        if backlog.frames.is_empty() && !(is_push && terminal.reading.is_some()) {
            return self.show(at, resp, is_push);
        }
        backlog.bytes += resp.len();
        backlog.frames.push_back(UnreadFrame { resp: resp.into(), is_push });
    }

    /// As Redis does with a subscriber whose output buffer passes its limit.
    pub(super) fn drop_overflowing_readers(&mut self) {
        while let Some(at) =
            self.state.terminals.iter().position(|terminal| terminal.backlog_bytes() > limits::BACKLOG_BYTES)
        {
            self.outputs.push(LabOutput::NewCause);
            self.notify(at, Notice::BacklogOverflowed { limit_bytes: limits::BACKLOG_BYTES as u32 });
            self.close_connection(at);
        }
    }

    fn read_one(&mut self, at: usize) {
        let terminal = &mut self.state.terminals[at];
        let Some(backlog) = terminal.connection.as_mut().map(|connection| &mut connection.backlog) else {
            return;
        };
        let Some(UnreadFrame { resp, is_push }) = backlog.frames.pop_front() else { return };
        backlog.bytes -= resp.len();
        if let Some(interval) = terminal.reading.as_mut().filter(|_| is_push) {
            interval.pass(self.state.now);
        }
        self.show(at, resp.to_vec(), is_push);
    }
}
