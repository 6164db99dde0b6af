//! What the server has to say, in the order that it happened.

use std::collections::VecDeque;

use crate::client::Client;
use crate::protocol::Reply;
use crate::table::Command;
use crate::{Bytes, ClientId, DictSet, Event, limits};

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
    /// The server has come to a command that a client sent, and will answer it with one [`Self::Reply`].
    Request {
        client: ClientId,
        words: Vec<Bytes>,
    },
    /// The whole answer to one command, in RESP. That of SUBSCRIBE and its kin holds a frame for each name,
    /// and it is empty where Redis sends nothing, as after CLIENT REPLY OFF.
    Reply {
        client: ClientId,
        bytes: Vec<u8>,
    },
    /// One frame that no command of this client asked for, such as a message.
    Push {
        client: ClientId,
        bytes: Vec<u8>,
    },
    /// The server wants a connection to another, and `client` is its own end of it. The host carries that client's
    /// pushes there, gives it what comes back, and disconnects it if the connection is refused or breaks.
    Dial {
        client: ClientId,
        host: Bytes,
        port: u16,
    },
    /// The connection is over, whichever side ended it.
    Closed {
        client: ClientId,
    },
    /// SHUTDOWN ran. Every client was closed, and the server has started again from its last save.
    Shutdown,
    Event(Event),
}

/// A command that ran, by itself or inside a transaction or script.
pub struct Call {
    pub client: ClientId,
    pub db: u8,
    pub command: &'static Command,
    pub words: Vec<Bytes>,
    pub is_from_script: bool,
}

#[derive(Default)]
pub struct Outbox {
    pub has_listener: bool,
    pub(super) reports_requests: bool,
    pub(super) calls: Option<Vec<Call>>,
    ready: VecDeque<Output>,
    /// What a client's command pushes to that same client comes after the command's reply.
    held: Vec<(ClientId, Vec<u8>)>,
    held_bytes: usize,
    /// What this step has sent, with what was held before it. When the host polls must make no difference.
    step_bytes: usize,
    has_replied: bool,
    /// The clients that have missed something in this step.
    cut_off: DictSet<ClientId>,
}

impl Outbox {
    pub(super) fn begin_step(&mut self) {
        if self.held.is_empty() {
            self.held_bytes = 0;
        }
        (self.step_bytes, self.has_replied) = (self.held_bytes, false);
    }

    /// The client has missed something, so it is closed when the step is over.
    pub fn cut_off(&mut self, client: ClientId) {
        self.cut_off.insert(client);
    }

    pub(super) fn next_cut_off(&mut self) -> Option<ClientId> {
        self.cut_off.pop()
    }

    /// If not, the client is cut off.
    pub fn has_room_for(&mut self, client: &Client) -> bool {
        let has_room = self.step_bytes < limits::OUTPUT_BYTES;
        if !has_room {
            self.cut_off(client.id);
        }
        has_room
    }

    pub fn emit(&mut self, event: impl FnOnce() -> Event) {
        if self.has_listener {
            self.ready.push_back(Output::Event(event()));
        }
    }

    pub fn send(&mut self, output: Output) {
        self.ready.push_back(output);
    }

    /// Returns the reply's size in bytes.
    pub fn reply(&mut self, client: &Client, reply: &Reply) -> usize {
        // The first is the answer to the step's own command. Others are for clients that were blocked.
        let is_first = !std::mem::replace(&mut self.has_replied, true);
        if !is_first && !self.has_room_for(client) {
            return 0;
        }
        let bytes = reply.encode(client.protocol);
        let size = bytes.len();
        self.step_bytes += if is_first { 0 } else { size };
        count_sent(client, &bytes);
        self.send(Output::Reply { client: client.id, bytes });
        self.release(client.id);
        size
    }

    /// The client's command has its reply, or has blocked.
    pub fn release(&mut self, client: ClientId) {
        if self.held.is_empty() {
            return;
        }
        let released = self.held.extract_if(.., |(id, _)| *id == client);
        self.ready.extend(released.map(|(client, bytes)| Output::Push { client, bytes }));
    }

    /// `by` is the client whose command is running.
    pub fn push(&mut self, client: &Client, push: &Reply, by: Option<ClientId>) {
        self.push_encoded(client, &mut || push.encode(client.protocol), by);
    }

    /// Returns whether there was room for it.
    pub fn push_encoded(
        &mut self,
        client: &Client,
        encode: &mut dyn FnMut() -> Vec<u8>,
        by: Option<ClientId>,
    ) -> bool {
        if !self.has_room_for(client) {
            return false;
        }
        let bytes = encode();
        self.step_bytes += bytes.len();
        count_sent(client, &bytes);
        if by == Some(client.id) {
            self.held_bytes += bytes.len();
            self.held.push((client.id, bytes));
        } else {
            self.send(Output::Push { client: client.id, bytes });
        }
        true
    }

    pub fn close(&mut self, client: ClientId) {
        self.held.retain(|(id, _)| *id != client);
        self.emit(|| Event::Disconnected { client });
        self.send(Output::Closed { client });
    }

    pub fn take(&mut self) -> Option<Output> {
        self.ready.pop_front()
    }
}

fn count_sent(client: &Client, bytes: &[u8]) {
    client.profile.bytes_sent.update(|sent| sent + bytes.len() as u64);
}
