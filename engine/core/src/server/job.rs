//! Work that has the server to itself for more than one step: a transaction, a script, or a script
//! inside a transaction.

use std::vec;

use super::context::{Origin, Sequel};
use super::scripting::Script;
use super::{ControlContext, Server};
use crate::client::{Mode, Transaction};
use crate::error::{Error, Result};
use crate::event::TransactionOutcome;
use crate::protocol::{Reply, SHORT_REPLY_BYTES, write_header};
use crate::secrets::redacted_settings;
use crate::table::Request;
use crate::{ClientId, Event, ShortReply};

pub struct Job {
    client: ClientId,
    exec: Option<Exec>,
    pub script: Option<Box<Script>>,
}

/// How far EXEC has got.
struct Exec {
    remaining: vec::IntoIter<Request>,
    commands: u32,
    errors: u32,
    /// Each reply is encoded as it comes, because a queued HELLO changes the protocol midway.
    replies: Result<Vec<u8>>,
}

impl Job {
    pub fn transaction(client: ClientId, queue: Vec<Request>) -> Self {
        let mut replies = Vec::with_capacity(SHORT_REPLY_BYTES);
        write_header(&mut replies, b'*', queue.len() as i64);
        let exec = Exec {
            commands: queue.len() as u32,
            remaining: queue.into_iter(),
            errors: 0,
            replies: Ok(replies),
        };
        Self { client, exec: Some(exec), script: None }
    }

    pub fn script(script: Box<Script>) -> Self {
        Self { client: script.client, exec: None, script: Some(script) }
    }
}

impl ControlContext<'_> {
    /// Gives the server over to the queued commands, unless one was refused or a watch is broken.
    pub fn run_transaction(&mut self, transaction: Transaction) -> Result<Reply> {
        let client = self.client_id();
        let is_watch_broken = self.server.unwatch_all(client);
        if transaction.doomed {
            self.emit(|| Event::TransactionEnded { client, outcome: TransactionOutcome::Aborted });
            return Err(Error::new("EXECABORT Transaction discarded because of previous errors."));
        }
        if is_watch_broken {
            self.emit(|| Event::TransactionEnded { client, outcome: TransactionOutcome::WatchBroken });
        } else {
            self.sequel = Some(Sequel::Transaction(transaction.queue));
        }
        Ok(Reply::NilArray)
    }
}

impl Server {
    pub(crate) fn running_script(&self) -> Option<&Script> {
        self.job.as_ref()?.script.as_deref()
    }

    pub(super) fn start_job(&mut self, job: Job) {
        self.client(job.client).mode = Mode::Running;
        self.job = Some(job);
    }

    /// Returns whether there was anything to do.
    pub(super) fn step_job(&mut self) -> bool {
        // Other clients wait for a script that is under its budget. Past it they are heard, if only to get BUSY.
        if let Some(budget) =
            self.running_script().map(|script| &script.budget).filter(|budget| budget.is_spent())
        {
            let is_parked = budget.is_parked();
            let was_heard = self.step_client();
            if was_heard || is_parked {
                return was_heard;
            }
        }
        let Some(mut job) = self.job.take() else { return false };
        match self.advance_job(&mut job) {
            None => self.job = Some(job),
            Some(reply) => {
                self.state.moves += 1;
                self.client(job.client).mode = Mode::Idle;
                self.finish_command(job.client, &reply);
                self.end_turn();
            }
        }
        true
    }

    /// Returns the client's reply once the job is done.
    fn advance_job(&mut self, job: &mut Job) -> Option<Reply> {
        let (client, mut may_hold_password) = (job.client, false);
        let reply = if let Some(script) = &mut job.script {
            let reply = self.step_script(script)?;
            job.script = None;
            self.end_open_call(client, &reply);
            reply
        } else if let Some(request) = job.exec.as_mut()?.remaining.next() {
            may_hold_password = request.command.name == "config|get";
            match self.call_for(client, Origin::Transaction, request) {
                (_, Some(Sequel::Script(script))) => {
                    job.script = Some(script);
                    return None;
                }
                (reply, _) => reply,
            }
        } else {
            let Exec { commands, errors, replies, .. } = job.exec.take()?;
            let outcome = TransactionOutcome::Executed { commands, errors };
            self.outbox.emit(|| Event::TransactionEnded { client, outcome });
            return Some(replies.map_or_else(Reply::Error, Reply::Encoded));
        };
        let Some(exec) = &mut job.exec else { return Some(reply) };
        let place = exec.commands - exec.remaining.len() as u32 - 1;
        self.outbox.emit(|| {
            let redacted = may_hold_password.then(|| redacted_settings(&reply));
            Event::QueuedRan { client, place, reply: ShortReply::of(redacted.as_ref().unwrap_or(&reply)) }
        });
        exec.errors += u32::from(matches!(reply, Reply::Error(_)));
        if let Ok(replies) = &mut exec.replies
            && let Err(too_large) = reply.write(self.client(client).protocol, replies)
        {
            exec.replies = Err(too_large);
        }
        None
    }
}
