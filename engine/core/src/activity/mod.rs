//! What follows from a command having run: statistics, MONITOR's feed, the slow log and client tracking.
//!
//! The engine never reads a real clock, so a command's duration is its fuel at a fixed rate.

mod monitor;
pub mod slow;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::client::Mode;
use crate::error::Error;
use crate::protocol::Reply;
use crate::server::context::{Origin, Sequel};
use crate::table::{Command, Flags, Request};
use crate::{ClientId, INSTRUCTIONS_PER_MILLISECOND, Server};

pub const FUEL_PER_MICROSECOND: u64 = INSTRUCTIONS_PER_MILLISECOND / 1000;

/// Who runs a command, and since when.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Call {
    client: ClientId,
    origin: Origin,
    fuel_before: u64,
}

/// A call whose reply comes later: EXEC, a script, or a command that blocks.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct OpenCall {
    call: Call,
    pub request: Request,
    /// What a blocked command took before it began to wait. Waiting does not count.
    fuel_until_blocked: Option<u64>,
    /// The latest error of a command that ran inside this one.
    inner_error: Option<Error>,
}

impl Server {
    /// Gives nothing for a blocked command that is being tried again, because its call is still open.
    pub(crate) fn begin_call(
        &mut self,
        id: ClientId,
        origin: Origin,
        db: u8,
        request: &Request,
    ) -> Option<Call> {
        if matches!(self.state.clients.get(&id)?.mode, Mode::Blocked(_)) {
            return None;
        }
        let call = Call { client: id, origin, fuel_before: self.state.fuel_used };
        // Despite the flag's name a script is shown, only early, so that it comes before its commands.
        if request.command.flags.contains(Flags::SKIP_MONITOR) {
            self.feed_monitors(call, db, request);
        }
        Some(call)
    }

    pub(crate) fn after_handler(
        &mut self,
        call: Call,
        db: u8,
        request: Request,
        reply: &Reply,
        sequel: Option<&Sequel>,
    ) {
        let fuel = self.state.fuel_used - call.fuel_before;
        if self.state.clients.get(&call.client).is_none() {
            return;
        }
        let Some(sequel) = sequel else {
            self.count_call(call, &request, reply, fuel);
            if let Reply::Error(error) = reply {
                self.count_error(call.client, error);
            }
            return self.show_unless_shown(call, db, &request);
        };
        let fuel_until_blocked = matches!(sequel, Sequel::Block(_)).then_some(fuel);
        if fuel_until_blocked.is_some() {
            self.show_unless_shown(call, db, &request);
        }
        self.client(call.client).open_calls.push(OpenCall {
            call,
            request,
            fuel_until_blocked,
            inner_error: None,
        });
    }

    /// The client's innermost open call, if it has one, has its reply.
    pub(crate) fn end_open_call(&mut self, id: ClientId, reply: &Reply) {
        let Some(client) = self.state.clients.get_mut(&id) else { return };
        let Some(OpenCall { call, request, fuel_until_blocked, inner_error }) = client.open_calls.pop()
        else {
            return;
        };
        let db = client.db;
        let fuel = fuel_until_blocked.unwrap_or(self.state.fuel_used - call.fuel_before);
        self.count_call(call, &request, reply, fuel);
        // A script that fails on `redis.call` repeats that command's error, and adds where it was.
        let is_repeated = |error: &Error| {
            inner_error.is_some_and(|inner| error.text().starts_with(inner.text()) && *error != inner)
        };
        if let Reply::Error(error) = reply
            && !is_repeated(error)
        {
            self.count_error(id, error);
        }
        if fuel_until_blocked.is_none() {
            self.show_unless_shown(call, db, &request);
        }
    }

    /// A command, if it is a known one, was refused before it ran.
    pub(crate) fn count_refusal(&mut self, id: ClientId, command: Option<&Command>, error: &Error) {
        if let Some(command) = command {
            self.state.stats.command(command).rejected += 1;
        }
        self.count_error(id, error);
    }

    fn count_error(&mut self, id: ClientId, error: &Error) {
        self.state.stats.count_error(error);
        if let Some(outer) = self.client(id).open_calls.last_mut() {
            outer.inner_error = Some(error.clone());
        }
    }

    fn show_unless_shown(&mut self, call: Call, db: u8, request: &Request) {
        if !request.command.flags.contains(Flags::SKIP_MONITOR) {
            self.feed_monitors(call, db, request);
        }
    }

    fn count_call(&mut self, call: Call, request: &Request, reply: &Reply, fuel: u64) {
        let (command, micros) = (request.command, fuel / FUEL_PER_MICROSECOND);
        let client = self.client(call.client);
        client.profile.commands_run += 1;
        if client.tracking.is_some() {
            self.track_reads(call.client, request);
        }
        let state = &mut self.state;
        if command.flags.contains(Flags::WRITE) {
            state.note_peak_memory();
        }
        let counters = state.stats.command(command);
        counters.calls += 1;
        counters.micros += micros;
        if state.config.latency_tracking {
            counters.durations.count(micros);
        }
        counters.failed += u64::from(matches!(reply, Reply::Error(_)));
        state.note_duration(call.client, request, micros);
    }
}
