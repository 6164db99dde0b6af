//! What the handler of a data command works with: the keys, the time and the settings.
//!
//! Reading keys is in `keyspace/read.rs`, writing in `keyspace/write.rs`, and waiting in `blocking.rs`.

use borsh::{BorshDeserialize, BorshSerialize};

use super::blocking::Wait;
use super::scripting::Script;
use crate::config::Config;
use crate::random::Random;
use crate::table::Request;
use crate::{Bytes, ClientId, Event, Millis, Server};

pub struct Context<'a> {
    /// Only the modules under `server/` can reach it, and no handler is among them.
    pub(super) server: &'a mut Server,
    /// Absent when the server acts by itself, as on expiry.
    pub by: Option<ClientId>,
    pub origin: Origin,
    /// The database that key methods use. A script's SELECT changes only the script's.
    pub db: u8,
    pub argv: &'a [Bytes],
    /// Work that the handler asked for, which takes the place of its reply.
    pub(super) sequel: Option<Sequel>,
    /// What its slow matches of glob patterns have taken. See [`crate::glob::Matcher`].
    pub glob_steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Origin {
    Direct,
    Transaction,
    Script,
}

pub enum Sequel {
    Block(Wait),
    Transaction(Vec<Request>),
    Script(Box<Script>),
}

impl<'a> Context<'a> {
    pub(super) fn of_server(server: &'a mut Server, db: u8) -> Self {
        Self { server, by: None, origin: Origin::Direct, db, argv: &[], sequel: None, glob_steps: 0 }
    }

    /// The time of the command. It stands still for a whole script or transaction.
    pub fn now(&self) -> Millis {
        self.server.state.clock.now
    }

    pub fn config(&self) -> &Config {
        &self.server.state.config
    }

    pub fn random(&mut self) -> Random {
        self.server.state.random.fork()
    }

    pub fn client_id(&self) -> ClientId {
        self.by.expect("only clients send commands")
    }

    /// Pays for work that the size of the arguments and the reply does not show, at about one unit an
    /// element, so that a script that repeats a slow command meets its budget.
    pub fn charge(&mut self, elements: usize) {
        self.server.state.fuel_used += elements as u64;
    }

    /// As [`Self::charge`], for copying or scanning bytes.
    pub fn charge_bytes(&mut self, bytes: usize) {
        self.server.charge_bytes(bytes);
    }

    pub fn emit(&mut self, event: impl FnOnce() -> Event) {
        self.server.outbox.emit(event);
    }

    /// Runs `work` with key methods aimed at another database.
    pub fn in_db<T>(&mut self, db: u8, work: impl FnOnce(&mut Self) -> T) -> T {
        let selected = std::mem::replace(&mut self.db, db);
        let result = work(self);
        self.db = selected;
        result
    }
}
