//! What the server has to say, in the order that it happened.

use std::collections::VecDeque;

use crate::client::Client;
use crate::protocol::Reply;
use crate::{ClientId, Event};

#[derive(Clone, Debug, PartialEq)]
pub enum Output {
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
    /// The connection is over, whichever side ended it.
    Closed {
        client: ClientId,
    },
    /// SHUTDOWN ran. Every client was closed, and the server has started again from its last save.
    Shutdown,
    Event(Event),
}

#[derive(Default)]
pub struct Outbox {
    pub has_listener: bool,
    ready: VecDeque<Output>,
    /// What a client's command pushes to that same client comes after the command's reply.
    held: Vec<(ClientId, Vec<u8>)>,
}

impl Outbox {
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
        let bytes = reply.encode(client.protocol);
        let size = bytes.len();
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
        self.push_encoded(client, push.encode(client.protocol), by);
    }

    pub fn push_encoded(&mut self, client: &Client, bytes: Vec<u8>, by: Option<ClientId>) {
        count_sent(client, &bytes);
        if by == Some(client.id) {
            self.held.push((client.id, bytes));
        } else {
            self.send(Output::Push { client: client.id, bytes });
        }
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
