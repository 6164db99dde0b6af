//! Whether a command may run now. The checks come in Redis's order, which decides the error when several apply.

use super::Server;
use crate::cause::Cause;
use crate::client::{Client, Mode};
use crate::error::{Error, Result};
use crate::table::{Command, Flags};
use crate::{ClientId, Event};

impl Server {
    pub(super) fn admit(&mut self, id: ClientId, command: &Command, words: usize) -> Result<()> {
        let (state, flags) = (&self.state, command.flags);
        let client = &state.clients[&id];
        if !command.accepts(words) {
            self.outbox.emit(|| Event::Hindered { client: id, cause: Cause::usage(command) });
            return Err(Error::arity(command.name));
        }
        if flags.contains(Flags::PROTECTED) {
            return Err(protected(command.parent().unwrap_or(command.name)));
        }
        if !client.is_authenticated && !state.config.requirepass.is_empty() && !flags.contains(Flags::NO_AUTH)
        {
            return Err(Error::new("NOAUTH Authentication required."));
        }
        if matches!(client.mode, Mode::Queueing(_)) && flags.contains(Flags::NO_MULTI) {
            return Err(Error::new("ERR Command not allowed inside a transaction"));
        }
        let effects = client.effects_of(command);
        if effects.contains(Flags::DENYOOM) && state.is_out_of_memory() {
            return Err(Error::OUT_OF_MEMORY);
        }
        if effects.contains(Flags::WRITE) && state.config.needs_replicas {
            return Err(Error::NO_REPLICAS);
        }
        if client.is_in_subscribed_mode() && !flags.contains(Flags::ALLOW_SUBSCRIBED) {
            self.outbox.emit(|| Event::RefusedSubscribed { client: id });
            let allowed =
                "only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
            return Err(format!("ERR Can't execute '{}': {allowed}", command.name).into());
        }
        if !flags.contains(Flags::ALLOW_BUSY) {
            self.check_not_busy(id)?;
        }
        // To Redis, a monitor is a kind of replica.
        if effects.intersects(Flags::READONLY | Flags::WRITE | Flags::MAY_REPLICATE)
            && self.state.monitors.contains(&id)
        {
            return Err(Error::new("ERR Replica can't interact with the keyspace"));
        }
        Ok(())
    }
}

impl Client {
    /// The command's flags, which for EXEC are those of all that it would run.
    pub(super) fn effects_of(&self, command: &Command) -> Flags {
        match &self.mode {
            Mode::Queueing(transaction) if command.name == "exec" => {
                transaction.queue.iter().map(|queued| queued.command.flags).collect()
            }
            _ => command.flags,
        }
    }
}

fn protected(name: &str) -> Error {
    let advice = "option is set to \"local\", you can run it from a local connection, otherwise you need to set \
                  this option in the configuration file, and then restart the server.";
    format!("ERR {} command not allowed. If the enable-{name}-command {advice}", name.to_ascii_uppercase())
        .into()
}
