//! Work that has the server to itself for more than one step: a transaction, a script, or a script
//! inside a transaction.

use std::vec;

use super::Server;
use crate::client::Mode;
use crate::context::Origin;
use crate::error::Error;
use crate::event::TransactionOutcome;
use crate::protocol::{Reply, write_header};
use crate::table::Request;
use crate::{ClientId, Event};

pub struct Job {
    client: ClientId,
    exec: Exec,
}

/// How far EXEC has got.
struct Exec {
    remaining: vec::IntoIter<Request>,
    commands: u32,
    errors: u32,
    /// Each reply is encoded as it comes, because a queued HELLO changes the protocol midway.
    replies: Result<Vec<u8>, Error>,
}

impl Job {
    pub fn transaction(client: ClientId, queue: Vec<Request>) -> Self {
        let mut replies = Vec::new();
        write_header(&mut replies, b'*', queue.len() as i64);
        let exec = Exec {
            commands: queue.len() as u32,
            remaining: queue.into_iter(),
            errors: 0,
            replies: Ok(replies),
        };
        Self { client, exec }
    }
}

impl Server {
    pub(super) fn start_job(&mut self, job: Job) {
        self.client(job.client).mode = Mode::Running;
        self.job = Some(job);
    }

    pub(super) fn step_job(&mut self) -> bool {
        let Some(mut job) = self.job.take() else { return false };
        let client = job.client;
        if let Some(request) = job.exec.remaining.next() {
            let (reply, _) = self.call_for(client, Origin::Transaction, &request);
            job.exec.errors += u32::from(matches!(reply, Reply::Error(_)));
            let protocol = self.client(client).protocol;
            job.exec.replies =
                job.exec.replies.and_then(|mut out| reply.write(protocol, &mut out).map(|()| out));
            self.job = Some(job);
        } else {
            let Exec { commands, errors, replies, .. } = job.exec;
            self.outbox.emit(|| Event::TransactionEnded {
                client,
                outcome: TransactionOutcome::Executed { commands, errors },
            });
            self.client(client).mode = Mode::Idle;
            self.finish_command(client, &replies.map_or_else(Reply::Error, Reply::Encoded));
            self.state.clock.count_command();
            self.serve_ready_keys();
        }
        true
    }
}
