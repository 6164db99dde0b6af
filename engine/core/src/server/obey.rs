//! Running [effects](super::effects), as a server does when it loads its append-only file or follows a primary.
//!
//! They were admitted where they first ran, so nothing refuses them here. They never wait and get no reply. A deadline in
//! the past is stored like any other, because a later effect may yet move it.

use super::Server;
use super::context::{Context, Origin};
use crate::client::{Client, Mode, Transaction};
use crate::error::{Error, Result};
use crate::protocol::Reply;
use crate::table::{self, Flags, Request};
use crate::{Bytes, ClientId, Millis};

/// No connection has this id.
const LOADER: ClientId = ClientId(0);

impl Server {
    /// Runs one effect as the client `id`. What follows a MULTI waits for its EXEC, and then runs at once.
    ///
    /// No script or EXEC may be running. An error is that of the first command that failed.
    pub(crate) fn obey(&mut self, id: ClientId, argv: Vec<Bytes>) -> Result<()> {
        let command = table::resolve(&argv)?;
        if !command.accepts(argv.len()) {
            return Err(Error::arity(command.name));
        }
        if command.flags.contains(Flags::NO_MANDATORY_KEYS) {
            return Err(Error::new("ERR a script is not an effect: only its writes are"));
        }
        let now = self.state.clock.now;
        let client = self.client(id);
        client.begin_command(Some(command.name), now);
        let requests = match (command.name, &mut client.mode) {
            ("multi", mode) => {
                *mode = Mode::Queueing(Transaction::default());
                return Ok(());
            }
            ("exec", _) => client.take_transaction().map_or_else(Vec::new, |transaction| transaction.queue),
            (_, Mode::Queueing(transaction)) => {
                transaction.queue.push(Request { command, argv });
                return Ok(());
            }
            _ => vec![Request { command, argv }],
        };
        let mut outcome = Ok(());
        self.state.unit.is_obeyed = true;
        for request in requests {
            if let (Reply::Error(error), _) = self.call_for(id, Origin::Transaction, request) {
                outcome = outcome.and(Err(error));
            }
        }
        self.state.unit.is_obeyed = false;
        self.end_turn();
        outcome
    }

    /// Lends `work` a client to [`Self::obey`] as. A MULTI that it leaves open is dropped, and no event is emitted.
    pub(crate) fn with_loader(&mut self, work: &mut dyn FnMut(&mut Self, ClientId)) {
        let had_listener = std::mem::take(&mut self.outbox.has_listener);
        let others = std::mem::take(&mut self.state.clients);
        self.state.clients.push(Client::new(LOADER, self.state.clock.now, true));
        work(self, LOADER);
        (self.state.clients, self.outbox.has_listener) = (others, had_listener);
    }
}

impl Context<'_> {
    /// Whether a command that sets this deadline must remove the thing instead.
    pub fn has_come(&self, deadline: Millis) -> bool {
        deadline <= self.now() && !self.is_obeying()
    }
}
