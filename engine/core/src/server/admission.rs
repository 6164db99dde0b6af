//! Whether a command may run now. The checks come in Redis's order, which decides the error when several apply.

use super::replication::Peer;
use super::scripting::ScriptFlags;
use super::{Server, State};
use crate::cause::Cause;
use crate::client::{Link, Mode};
use crate::error::{Error, Result};
use crate::table::{Flags, Request};
use crate::{ClientId, Event};

impl Server {
    pub(super) fn admit(&mut self, id: ClientId, request: &Request, effects: Flags) -> Result<()> {
        let command = request.command;
        let (state, flags) = (&self.state, command.flags);
        let client = &state.clients[&id];
        if !command.accepts(request.argv.len()) {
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
        state.check_may_write(effects)?;
        if client.is_in_subscribed_mode() && !flags.contains(Flags::ALLOW_SUBSCRIBED) {
            self.outbox.emit(|| Event::RefusedSubscribed { client: id });
            let allowed =
                "only (P|S)SUBSCRIBE / (P|S)UNSUBSCRIBE / PING / QUIT / RESET are allowed in this context";
            return Err(format!("ERR Can't execute '{}': {allowed}", command.name).into());
        }
        let uses_keys = command.name == "exec" && effects.intersects(Flags::READONLY | Flags::WRITE);
        if state.is_stale() && (!flags.contains(Flags::STALE) || uses_keys) {
            return Err(Error::PRIMARY_DOWN);
        }
        // A reply would spoil its stream, so Redis hangs up.
        if client.peer == Peer::Replica && !["replconf", "psync", "sync"].contains(&command.name) {
            self.client(id).link = Link::Closing;
            return Err(Error::new("ERR Replica can't interact with the keyspace"));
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

impl State {
    pub(crate) fn check_may_write(&self, effects: Flags) -> Result<()> {
        if effects.contains(Flags::DENYOOM) {
            self.check_not_out_of_memory()?;
        }
        if effects.contains(Flags::WRITE) { self.check_takes_writes() } else { Ok(()) }
    }

    /// The command's flags. For EXEC they are those of all that it would run, and a script may declare its own.
    pub(super) fn effects_of(&self, id: ClientId, Request { command, argv }: &Request) -> Flags {
        let declared = match (command.name, argv.get(1)) {
            ("eval" | "eval_ro", Some(source)) => ScriptFlags::of_script(source).ok().flatten(),
            ("evalsha" | "evalsha_ro", Some(sha)) => {
                self.sources.cache.find(sha).and_then(|(_, it)| it.flags)
            }
            ("fcall" | "fcall_ro", Some(name)) => {
                self.sources.libraries.function(name).map(|(library, place)| library.functions[place].flags)
            }
            ("exec", _) => match &self.clients[&id].mode {
                Mode::Queueing(transaction) => return transaction.effects,
                _ => None,
            },
            _ => None,
        };
        declared.map_or(command.flags, |declared| {
            command.flags.difference(Flags::MAY_REPLICATE) | declared.effects()
        })
    }
}

fn protected(name: &str) -> Error {
    let advice = "option is set to \"local\", you can run it from a local connection, otherwise you need to set \
                  this option in the configuration file, and then restart the server.";
    format!("ERR {} command not allowed. If the enable-{name}-command {advice}", name.to_ascii_uppercase())
        .into()
}
