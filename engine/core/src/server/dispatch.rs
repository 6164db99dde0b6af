//! The way of one command: find its row, see whether it may run now, then queue it or call its handler.

use super::context::{Context, Origin, Sequel};
use super::job::Job;
use super::replication::Peer;
use super::{Call, ControlContext, Server};
use crate::client::{Link, Mode};
use crate::error::Error;
use crate::event::TransactionOutcome;
use crate::protocol::Reply;
use crate::snapshot::shown;
use crate::table::{self, Args, Command, Flags, Handler, Request};
use crate::{Bytes, ClientId, Event, ShortReply, memory};

/// What a command costs before its size is counted, next to Lua instructions at 1 each.
const FUEL_PER_COMMAND: u64 = 20;
const BYTES_PER_FUEL: usize = 16;

impl Server {
    pub(super) fn dispatch(&mut self, id: ClientId, argv: Vec<Bytes>) {
        // A web page can make a browser send an HTTP request to this port, with commands in its body.
        if argv[0].is("POST") || argv[0].is("Host:") {
            return self.close(id);
        }
        let (found, now) = (table::resolve(&argv), self.state.clock.now);
        self.client(id).begin_command(found.as_ref().ok().map(|command| command.name), now);
        let command = match found {
            Ok(command) => command,
            Err(error) => return self.refuse(id, None, &argv, error),
        };
        let request = Request { command, argv };
        let effects = self.state.effects_of(id, &request);
        if let Err(error) = self.admit(id, &request, effects) {
            return self.refuse(id, Some(command), &request.argv, error);
        }
        // A pause starts when the transaction that asked for it ends, so a script in there can still be killed.
        if self.job.is_none() && self.state.is_paused_for(effects) && self.client(id).peer != Peer::Replica {
            return self.hold(id, request);
        }
        if matches!(self.client(id).mode, Mode::Queueing(_)) && !command.flags.contains(Flags::UNQUEUED) {
            return self.enqueue(id, request, effects);
        }
        match self.call_for(id, Origin::Direct, request) {
            (reply, None) => self.finish_command(id, &reply),
            (_, Some(Sequel::Block(wait))) => self.block(id, wait),
            (_, Some(Sequel::Transaction(queue))) => self.start_job(Job::transaction(id, queue)),
            (_, Some(Sequel::Script(script))) => self.start_job(Job::script(script)),
        }
        if self.job.is_none() {
            self.end_turn();
        }
    }

    /// What happens once a command, transaction or script is wholly over.
    pub(super) fn end_turn(&mut self) {
        self.state.clock.count_command();
        self.serve_ready_keys();
    }

    /// A refusal dooms an open transaction, and a refused EXEC discards it.
    fn refuse(&mut self, id: ClientId, command: Option<&Command>, argv: &[Bytes], mut error: Error) {
        if let Some(cause) = self.state.cause_of_refusal(&error) {
            self.outbox.emit(|| Event::Hindered { client: id, cause });
        }
        if command.is_some_and(|command| command.name == "exec") {
            self.end_transaction(id, TransactionOutcome::Refused);
            let reason = error.text().strip_prefix(b"ERR ").unwrap_or(error.text());
            error = Error::quoting("EXECABORT Transaction discarded because of: ", reason, "");
        } else if let Mode::Queueing(transaction) = &mut self.client(id).mode {
            transaction.doomed = true;
            self.outbox.emit(|| Event::QueueRefused {
                client: id,
                command: shown(argv),
                reply: ShortReply::of(&Reply::Error(error.clone())),
            });
        }
        self.count_refusal(id, command, &error);
        self.charge_command(argv);
        self.finish_command(id, &error.into());
    }

    fn enqueue(&mut self, id: ClientId, request: Request, effects: Flags) {
        self.charge_command(&request.argv);
        self.outbox.emit(|| Event::Queued { client: id, command: shown(&request.argv) });
        if let Mode::Queueing(transaction) = &mut self.client(id).mode {
            transaction.queued_bytes += memory::command_size(&request.argv);
            transaction.effects |= effects;
            transaction.queue.push(request);
        }
        self.finish_command(id, &Reply::status("QUEUED"));
    }

    /// Drops the client's queue and watches without running anything.
    pub(crate) fn end_transaction(&mut self, id: ClientId, outcome: TransactionOutcome) {
        if self.client(id).take_transaction().is_some() {
            self.unwatch_all(id);
            self.outbox.emit(|| Event::TransactionEnded { client: id, outcome });
        } else if !self.client(id).watches.is_empty() {
            self.unwatch_all(id);
            self.outbox.emit(|| Event::Unwatched { client: id });
        }
    }

    /// Calls the handler in the client's own database.
    pub(crate) fn call_for(
        &mut self,
        id: ClientId,
        origin: Origin,
        request: Request,
    ) -> (Reply, Option<Sequel>) {
        let mut db = self.client(id).db;
        let result = self.call(id, origin, &mut db, request);
        if let Some(client) = self.state.clients.get_mut(&id) {
            client.db = db;
        }
        result
    }

    /// Every command that runs comes through here, whether from a client, a transaction or a script.
    pub(crate) fn call(
        &mut self,
        id: ClientId,
        origin: Origin,
        db: &mut u8,
        request: Request,
    ) -> (Reply, Option<Sequel>) {
        let Request { command, argv } = &request;
        if let Some(calls) = &mut self.outbox.calls {
            calls.push(Call {
                client: id,
                db: *db,
                command,
                words: argv.clone(),
                is_from_script: origin == Origin::Script,
            });
        }
        let call = self.begin_call(id, origin, *db, &request);
        self.charge_command(argv);
        let room = self.state.check_room_for_data(command.flags);
        let data = Context { server: self, by: Some(id), origin, db: *db, argv, sequel: None, glob_steps: 0 };
        let (mut ctx, args) = (ControlContext(data), Args::new(command, argv));
        ctx.clear_way_for(command);
        let changes_before = ctx.begin_command();
        let reply = room
            .and_then(|()| match command.handler {
                Handler::Data(handler) => handler(&mut ctx, args),
                Handler::Control(handler) => handler(&mut ctx, args),
            })
            .unwrap_or_else(Reply::Error);
        ctx.end_command(changes_before);
        *db = ctx.db;
        let sequel = ctx.0.sequel;
        if sequel.is_none() {
            self.report_cause(id, origin, *db, &request, &reply);
        }
        if let Some(call) = call {
            self.after_handler(call, *db, request, &reply, sequel.as_ref());
        }
        (reply, sequel)
    }

    /// Sends the reply, and lets the client go on to its next command.
    pub(crate) fn finish_command(&mut self, id: ClientId, reply: &Reply) {
        self.end_open_call(id, reply);
        let Some(client) = self.state.clients.get_mut(&id) else { return };
        client.end_command(self.state.clock.now);
        self.state.clock.expect_idleness();
        let reply = if client.replies.let_through(reply) { reply } else { &Reply::NONE };
        let size = self.outbox.reply(client, reply);
        if client.link == Link::Closing {
            self.close(id);
        } else if client.input.has_unread() || client.link == Link::Draining {
            self.schedule(id);
        }
        self.charge_bytes(size);
    }

    fn charge_command(&mut self, argv: &[Bytes]) {
        self.state.fuel_used += FUEL_PER_COMMAND + argv.len() as u64;
        self.charge_bytes(argv.iter().map(|word| word.len()).sum());
    }

    pub(crate) fn charge_bytes(&mut self, bytes: usize) {
        self.state.fuel_used += (bytes / BYTES_PER_FUEL) as u64;
    }
}
