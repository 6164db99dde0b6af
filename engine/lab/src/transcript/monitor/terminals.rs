//! Writes a MONITOR log's commands as steps, with the steps that bring each terminal to where its connection was.

use std::collections::BTreeSet;

use resplay_core::Millis;

use super::connection::{Connection, is_about_subscriptions, longest_wait};
use super::lines::{Line, is};
use crate::cli::{Files, MAX_PASTE_BYTES};
use crate::transcript::{Action, Control, Problem, stringify};

/// As many as a page has room for. Past them, a terminal whose connection is heard of no more makes way for a new one.
const COMFORTABLE: usize = 12;

pub struct Terminals {
    pub transcript: String,
    pub steps: usize,
    connections: Vec<Connection>,
    /// The one that sent last is last.
    open: Vec<Terminal>,
    most_open: usize,
    now: Millis,
}

#[derive(Default)]
struct Terminal {
    connection: usize,
    db: u8,
    /// How many commands it has queued, if it is in a transaction.
    queued: Option<usize>,
    may_block_until: Option<Millis>,
    has_subscribed: bool,
}

impl Terminals {
    pub fn new(mut connections: Vec<Connection>, start: Millis, most_open: usize) -> Self {
        let mut taken = BTreeSet::new();
        for (index, Connection { name, is_named, .. }) in connections.iter_mut().enumerate() {
            let stem = if name.is_empty() { "client".into() } else { name.clone() };
            let mut number = index;
            while !*is_named || !taken.insert(name.clone()) {
                number += 1;
                (*name, *is_named) = (format!("{stem}-{number}"), true);
            }
        }
        // Paused, so that keys with a short life are still there to look at.
        let transcript = stringify::heading(0, start, true);
        Self { transcript, steps: 0, connections, open: Vec::new(), most_open, now: start }
    }

    pub fn send(
        &mut self,
        connection: usize,
        Line { index, time, db, command, .. }: &Line,
    ) -> Result<(), Problem> {
        let text = stringify::command(command);
        // The terminal puts a prompt before some lines.
        if text.len() + 2 > MAX_PASTE_BYTES {
            return Err(Problem::at(*index, format!("a command has {MAX_PASTE_BYTES} bytes at most")));
        }
        if *time > self.now {
            self.transcript += &stringify::action(&Action::Wait(time - self.now));
            self.now = *time;
        }
        let mut terminal = match self.open.iter().position(|open| open.connection == connection) {
            Some(at) => self.open.remove(at),
            None => self.add(connection, *index),
        };
        // The real client has woken up, perhaps by data from before the log. If this one has too, Ctrl-C does nothing.
        if terminal.may_block_until.take().is_some_and(|end| end >= self.now) {
            self.control(connection, Control::Interrupt);
        }
        if terminal.db != *db && !is(command, &["select"]) && !is(command, &["reset"]) {
            self.type_in(connection, &format!("SELECT {db}"));
        }
        terminal.db = *db;
        terminal.has_subscribed |= is_about_subscriptions(command);

        let ends_transaction = is(command, &["exec"]) || is(command, &["discard"]);
        // If MULTI came before the log, the commands that it queued have run one by one.
        if terminal.queued.is_some() || !ends_transaction {
            self.type_in(connection, &text);
        }
        match &mut terminal.queued {
            queued if ends_transaction || is(command, &["reset"]) || is(command, &["quit"]) => *queued = None,
            Some(count) => *count += 1,
            queued if is(command, &["multi"]) => *queued = Some(0),
            None => {
                terminal.may_block_until = longest_wait(command).map(|wait| wait.saturating_add(self.now))
            }
        }
        self.connections[connection].needs_hello |= is(command, &["hello", "3"]);
        self.open.push(terminal);
        Ok(())
    }

    /// Redis logs a queued command when EXEC runs it, so a log that ends after one has only lost the EXEC.
    pub fn finish(mut self) -> String {
        if let Some(Terminal { connection, queued: Some(1..), .. }) = self.open.pop() {
            self.type_in(connection, "EXEC");
        }
        self.transcript
    }

    /// The terminal that makes way is the one that loses least by it. If its connection sends more, it is added again.
    fn add(&mut self, connection: usize, line: usize) -> Terminal {
        let worth = |terminal: &Terminal| {
            let in_the_end = &self.connections[terminal.connection];
            let has_more = in_the_end.last_line > line;
            let listens = terminal.has_subscribed && (has_more || in_the_end.is_subscribed());
            match terminal.queued {
                Some(_) => 3,
                None if listens || terminal.may_block_until >= Some(self.now) => 2,
                None => u8::from(has_more),
            }
        };
        let least = self.open.iter().map(worth).zip(0..).min();
        if let Some((worth, at)) = least
            && self.open.len() >= if worth == 0 { COMFORTABLE } else { self.most_open }
        {
            let left = self.open.remove(at).connection;
            self.control(left, Control::Remove);
        }
        self.steps += 1;
        if self.connections[connection].needs_hello {
            self.type_in(connection, "HELLO 3");
        }
        Terminal { connection, ..Terminal::default() }
    }

    fn type_in(&mut self, connection: usize, text: &str) {
        self.steps += 1;
        self.transcript += &stringify::line(&self.connections[connection].name, text, &Files::new());
    }

    fn control(&mut self, connection: usize, control: Control) {
        let client = self.connections[connection].name.clone();
        self.steps += 1;
        self.transcript += &stringify::action(&Action::Control { client, control });
    }
}
