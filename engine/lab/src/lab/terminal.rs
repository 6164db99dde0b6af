//! One terminal: its connection, and the lines that wait for their turn.

use std::collections::VecDeque;
use std::rc::Rc;

use resplay_core::{Bytes, ClientId, Millis};

use super::simulated::{Backlog, Repeater, Rhythm};
use super::{TerminalId, TerminalSnapshot};

#[derive(Clone, Debug)]
pub struct Terminal {
    pub id: TerminalId,
    pub name: String,
    pub connection: Option<Connection>,
    pub repeater: Option<Repeater>,
    /// When it reads pushed messages, if not as they come.
    pub reading: Option<Rhythm>,
    pending: VecDeque<Pending>,
    pending_bytes: usize,
}

#[derive(Clone, Debug)]
pub struct Connection {
    pub client: ClientId,
    /// The command whose reply has not come yet.
    pub awaited: Option<Vec<Bytes>>,
    pub is_monitoring: bool,
    pub backlog: Backlog,
}

#[derive(Clone, Debug)]
pub enum Pending {
    Line(Rc<str>),
    Repeated(String),
    Command { command: Vec<Bytes>, times: u32 },
}

impl Terminal {
    pub fn new(id: TerminalId) -> Self {
        Self {
            id,
            name: String::new(),
            connection: None,
            repeater: None,
            reading: None,
            pending: VecDeque::new(),
            pending_bytes: 0,
        }
    }

    pub fn client(&self) -> Option<ClientId> {
        self.connection.as_ref().map(|connection| connection.client)
    }

    pub fn is_ready(&self) -> bool {
        !self.pending.is_empty() && !self.awaits_reply()
    }

    pub fn is_about_to_take_a_line(&self) -> bool {
        matches!(self.pending.front(), Some(Pending::Line(_))) && !self.awaits_reply()
    }

    fn awaits_reply(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.awaited.is_some())
    }

    pub fn next_round(&self) -> Option<Millis> {
        let repeater = self.repeater.as_ref()?;
        (!self.awaits_reply()).then_some(repeater.rhythm.next)
    }

    pub fn next_read(&self) -> Option<Millis> {
        self.connection.as_ref()?.backlog.due(self.reading.as_ref())
    }

    pub fn backlog_bytes(&self) -> usize {
        self.connection.as_ref().map_or(0, |connection| connection.backlog.bytes())
    }

    pub fn pending_bytes(&self) -> usize {
        self.pending_bytes
    }

    pub fn add_line(&mut self, line: String) {
        self.pending_bytes += line.len();
        self.pending.push_back(Pending::Line(line.into()));
    }

    pub fn add_round(&mut self, lines: Vec<String>) {
        self.pending.extend(lines.into_iter().map(Pending::Repeated));
    }

    pub fn waiting_lines(&self) -> impl Iterator<Item = &str> {
        self.pending
            .iter()
            .filter_map(|pending| if let Pending::Line(line) = pending { Some(&**line) } else { None })
    }

    /// Puts the command ahead of all that waits.
    pub fn repeat(&mut self, command: &[Bytes], times: u32) {
        if times > 0 {
            self.pending.push_front(Pending::Command { command: command.to_vec(), times });
        }
    }

    pub fn take_next(&mut self) -> Option<Pending> {
        let next = self.pending.pop_front()?;
        if let Pending::Line(line) = &next {
            self.pending_bytes -= line.len();
        }
        Some(next)
    }

    /// Returns how many lines there were.
    pub fn drop_pending(&mut self) -> u32 {
        let count = self.pending_lines();
        (self.pending, self.pending_bytes) = Default::default();
        count
    }

    pub fn snapshot(&self) -> TerminalSnapshot {
        TerminalSnapshot {
            id: self.id,
            name: self.name.clone(),
            client: self.client(),
            pending_lines: self.pending_lines(),
            repeat: self.repeater.as_ref().map(Repeater::snapshot),
            reader: self.reading.as_ref().map(|rhythm| match &self.connection {
                Some(connection) => connection.backlog.snapshot(rhythm),
                None => Backlog::default().snapshot(rhythm),
            }),
        }
    }

    fn pending_lines(&self) -> u32 {
        let repeats =
            if let Some(Pending::Command { times, .. }) = self.pending.front() { times - 1 } else { 0 };
        self.pending.len() as u32 + repeats
    }
}
