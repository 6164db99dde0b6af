//! What a command handler works with.
//!
//! Reading keys is in `keyspace/read.rs`, writing in `keyspace/write.rs`, and waiting in `blocking.rs`.

use crate::blocking::Wait;
use crate::client::Client;
use crate::config::Config;
use crate::error::Result;
use crate::random::Random;
use crate::scripting::Script;
use crate::table::Request;
use crate::{Bytes, ClientId, Event, Millis, Server};

pub struct Context<'a> {
    pub server: &'a mut Server,
    /// Absent when the server acts by itself, as on expiry.
    pub by: Option<ClientId>,
    pub origin: Origin,
    /// The database that key methods use. A script's SELECT changes only the script's.
    pub db: u8,
    pub argv: &'a [Bytes],
    /// Work that the handler asked for, which takes the place of its reply.
    pub sequel: Option<Sequel>,
    /// What its slow matches of glob patterns have taken. See [`crate::glob::Matcher`].
    pub glob_steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    pub fn of_server(server: &'a mut Server, db: u8) -> Self {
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

    pub fn client(&mut self) -> &mut Client {
        let id = self.client_id();
        self.server.client(id)
    }

    /// Changes one of the client's names, unless there is no room for the new one.
    pub fn rename(&mut self, which: fn(&mut Client) -> &mut Bytes, new: Bytes) -> Result<()> {
        let (before, after) = (which(self.client()).len() as u64, new.len() as u64);
        let state = &mut self.server.state;
        state.check_room_for_names(after.saturating_sub(before))?;
        state.name_bytes = state.name_bytes - before + after;
        *which(self.client()) = new;
        Ok(())
    }

    /// Pays for work that the size of the arguments and the reply does not show, at about one unit an
    /// element, so that a script that repeats a slow command meets its budget.
    pub fn charge(&mut self, elements: usize) {
        self.server.state.fuel_used += elements as u64;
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
