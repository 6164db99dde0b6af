//! A server with named terminals that behave like redis-cli.
//!
//! As with the server, inputs ([`Lab::apply`], [`Lab::set_time`]) only take note. [`Lab::run`] does the work,
//! and [`Lab::drain`] hands out what came of it.

mod inputs;
mod journal;
pub mod limits;
mod output;
mod terminal;
mod work;

use resplay_core::{Millis, Options, Server};

pub use inputs::TerminalError;
pub use journal::{Entry, Input, Journal};
pub use output::{LabOutput, LabSnapshot, Notice, TerminalId, TerminalSnapshot};
use terminal::Terminal;

use crate::cli::Files;

pub struct Lab {
    server: Server,
    desk: Desk,
    outputs: Vec<LabOutput>,
}

/// All that later outputs depend on, besides the server.
#[derive(Clone)]
struct Desk {
    terminals: Vec<Terminal>,
    last_terminal_id: TerminalId,
    files: Files,
    now: Millis,
    /// What the terminals' work cost. Every step costs something, so the fuel used names one point in time.
    fuel_used: u64,
    server_has_work: bool,
    journal: Journal,
}

impl Lab {
    pub fn new(seed: u64, now: Millis) -> Self {
        let server = Server::new(Options { seed, now, script_ceiling: Some(limits::SCRIPT_CEILING) });
        let desk = Desk {
            terminals: Vec::new(),
            last_terminal_id: TerminalId(0),
            files: Files::new(),
            now,
            fuel_used: 0,
            server_has_work: false,
            journal: Journal::new(seed, now),
        };
        Self::around(server, desk)
    }

    /// A lab that carries on from here by itself, if the server has a [`Server::checkpoint`] now.
    pub fn fork(&self) -> Option<Self> {
        Some(Self::around(Server::resume(self.server.checkpoint()?), self.desk.clone()))
    }

    fn around(mut server: Server, desk: Desk) -> Self {
        server.listen(true);
        Self { server, desk, outputs: Vec::new() }
    }

    /// Time never goes back: an earlier `now` is ignored.
    pub fn set_time(&mut self, now: Millis) {
        if now > self.desk.now {
            self.desk.now = now;
            self.server.set_time(now);
            self.desk.server_has_work |= self.next_deadline().is_some_and(|deadline| deadline <= now);
            self.record(None);
        }
    }

    /// Works until it has used about `fuel`, and returns whether there is more to do.
    pub fn run(&mut self, fuel: u64) -> bool {
        let limit = self.fuel_used().saturating_add(fuel);
        while self.fuel_used() < limit && self.step() {}
        self.desk.server_has_work || self.desk.terminals.iter().any(Terminal::is_ready)
    }

    /// When time alone next gives the server something to do.
    pub fn next_deadline(&self) -> Option<Millis> {
        self.server.next_deadline()
    }

    pub fn drain(&mut self) -> Vec<LabOutput> {
        std::mem::take(&mut self.outputs)
    }

    pub fn snapshot(&self) -> LabSnapshot {
        LabSnapshot {
            terminals: self.desk.terminals.iter().map(Terminal::snapshot).collect(),
            server: self.server.snapshot(),
        }
    }

    pub fn fuel_used(&self) -> u64 {
        self.server.fuel_used() + self.desk.fuel_used
    }

    pub fn journal(&self) -> &Journal {
        &self.desk.journal
    }

    fn record(&mut self, input: Option<Input>) {
        let entry = Entry { fuel_used: self.fuel_used(), now: self.desk.now, input };
        self.desk.journal.record(entry);
    }
}
