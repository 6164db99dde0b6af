//! One terminal: its connection, and the lines that wait for their turn.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{Bytes, ClientId, Millis};

use super::simulated::{Backlog, Interval, Repeater};
use super::{TerminalId, TerminalSnapshot};
use crate::network::Port;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Terminal {
    pub id: TerminalId,
    pub name: String,
    /// The one that it is connected to, or will try next.
    pub server: Port,
    pub connection: Option<Connection>,
    /// As redis-cli does, it selects this database again when it reconnects.
    pub db: u8,
    pub repeater: Option<Repeater>,
    /// When it reads pushed messages, if not as they come.
    pub reading: Option<Interval>,
    queue: Queue,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Queue {
    /// What is left of `3 INCR n`. It goes ahead of the lines.
    repeats: Option<(Vec<Bytes>, u32)>,
    /// Shared with the checkpoints, each of which would otherwise copy the rest of a long paste.
    lines: Rc<Vec<Pending>>,
    taken: usize,
    typed_bytes: usize,
}

impl Queue {
    fn lines(&self) -> &[Pending] {
        &self.lines[self.taken..]
    }

    fn push(&mut self, line: Pending) {
        Rc::make_mut(&mut self.lines).push(line);
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Connection {
    pub client: ClientId,
    /// The command whose reply has not come yet.
    pub awaited: Option<Vec<Bytes>>,
    pub is_monitoring: bool,
    pub backlog: Backlog,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub enum Pending {
    Line(Rc<str>),
    Repeated(String),
    Command { command: Vec<Bytes>, times: u32 },
}

impl Terminal {
    pub fn new(id: TerminalId, server: Port) -> Self {
        Self {
            id,
            name: String::new(),
            server,
            connection: None,
            db: 0,
            repeater: None,
            reading: None,
            queue: Queue::default(),
        }
    }

    pub fn client(&self) -> Option<ClientId> {
        self.connection.as_ref().map(|connection| connection.client)
    }

    pub fn is_ready(&self) -> bool {
        self.pending_lines() > 0 && !self.awaits_reply()
    }

    pub fn is_about_to_take_a_line(&self) -> bool {
        self.queue.repeats.is_none()
            && matches!(self.queue.lines(), [Pending::Line(_), ..])
            && !self.awaits_reply()
    }

    fn awaits_reply(&self) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.awaited.is_some())
    }

    pub fn next_round(&self) -> Option<Millis> {
        let repeater = self.repeater.as_ref()?;
        (!self.awaits_reply()).then_some(repeater.interval.next)
    }

    pub fn next_read(&self) -> Option<Millis> {
        self.connection.as_ref()?.backlog.due(self.reading.as_ref())
    }

    pub fn backlog_bytes(&self) -> usize {
        self.connection.as_ref().map_or(0, |connection| connection.backlog.bytes())
    }

    pub fn pending_bytes(&self) -> usize {
        self.queue.typed_bytes
    }

    pub fn add_line(&mut self, line: String) {
        self.queue.typed_bytes += line.len();
        self.queue.push(Pending::Line(line.into()));
    }

    pub fn add_round(&mut self, lines: Vec<String>) {
        lines.into_iter().for_each(|line| self.queue.push(Pending::Repeated(line)));
    }

    pub fn waiting_lines(&self) -> impl Iterator<Item = &str> {
        self.queue
            .lines()
            .iter()
            .filter_map(|pending| if let Pending::Line(line) = pending { Some(&**line) } else { None })
    }

    /// Puts the command ahead of all that waits.
    pub fn send_again(&mut self, command: &[Bytes], times: u32) {
        if times > 0 {
            self.queue.repeats = Some((command.to_vec(), times));
        }
    }

    pub fn take_next(&mut self) -> Option<Pending> {
        let queue = &mut self.queue;
        if let Some((command, times)) = queue.repeats.take() {
            return Some(Pending::Command { command, times });
        }
        let next = queue.lines().first()?.clone();
        queue.taken += 1;
        if queue.taken > queue.lines.len() / 2 {
            (queue.lines, queue.taken) = (Rc::new(queue.lines().to_vec()), 0);
        }
        if let Pending::Line(line) = &next {
            queue.typed_bytes -= line.len();
        }
        Some(next)
    }

    /// Returns how many lines there were.
    pub fn drop_pending(&mut self) -> u32 {
        let count = self.pending_lines();
        self.queue = Queue::default();
        count
    }

    pub fn snapshot(&self) -> TerminalSnapshot {
        TerminalSnapshot {
            id: self.id,
            name: self.name.clone(),
            server: self.server,
            client: self.client(),
            pending_lines: self.pending_lines(),
            repeat: self.repeater.as_ref().map(Repeater::snapshot),
            reader: self.reading.as_ref().map(|interval| match &self.connection {
                Some(connection) => connection.backlog.snapshot(interval),
                None => Backlog::default().snapshot(interval),
            }),
        }
    }

    fn pending_lines(&self) -> u32 {
        self.queue.lines().len() as u32 + self.queue.repeats.as_ref().map_or(0, |(_, times)| *times)
    }
}
