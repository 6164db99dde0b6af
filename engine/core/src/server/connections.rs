//! Clients coming and going, and whose turn it is.

use super::Server;
use crate::client::{Client, Link, Mode};
use crate::protocol::Reply;
use crate::{ClientId, Event, limits};

impl Server {
    /// A client stays in the table for as long as anything in the server refers to it.
    pub(crate) fn client(&mut self, id: ClientId) -> &mut Client {
        self.state.clients.get_mut(&id).expect("the client is connected")
    }

    pub(super) fn open(&mut self) -> ClientId {
        self.state.last_client_id.0 += 1;
        let client = self.state.last_client_id;
        self.state.clients.insert(client, Client::new(client));
        self.outbox.emit(|| Event::Connected { client });
        client
    }

    pub(super) fn buffer_input(&mut self, id: ClientId, bytes: &[u8]) {
        let Some(client) = self.state.clients.get_mut(&id).filter(|client| client.link == Link::Open) else {
            return;
        };
        if client.backlog().saturating_add(bytes.len()) > limits::INPUT_BYTES {
            let limit = limits::INPUT_BYTES >> 20;
            let error = format!("ERR Protocol error: the input exceeds Resplay's limit of {limit} MB");
            self.outbox.reply(client, &Reply::Error(error.into()));
            self.close(id);
            return;
        }
        client.input.push(bytes);
        self.schedule(id);
    }

    pub(super) fn hang_up(&mut self, id: ClientId) {
        let Some(client) = self.state.clients.get_mut(&id).filter(|client| client.link == Link::Open) else {
            return;
        };
        if client.input.has_unread() && !matches!(client.mode, Mode::Blocked(_)) {
            client.link = Link::Draining;
            self.schedule(id);
        } else {
            self.close(id);
        }
    }

    /// Ends the connection. A client's running script or transaction goes on, and the client goes after it.
    pub(crate) fn close(&mut self, id: ClientId) {
        let Some(client) = self.state.clients.get_mut(&id) else { return };
        if matches!(client.mode, Mode::Running) {
            client.link = Link::Closing;
            return;
        }
        self.leave_lines(id);
        self.unwatch_all(id);
        self.unsubscribe_all(id);
        self.state.runnable.retain(|&runnable| runnable != id);
        self.state.clients.remove(&id);
        self.outbox.close(id);
    }

    /// Gives the client a turn, unless it has one coming.
    pub(super) fn schedule(&mut self, id: ClientId) {
        if !self.state.runnable.contains(&id) {
            self.state.runnable.push_back(id);
        }
    }

    /// Runs one command of the client whose turn it is, and returns whether there was such a client.
    /// A turn lasts for all that the client has sent, so a pipeline is not interleaved unless it blocks.
    pub(super) fn step_client(&mut self) -> bool {
        let max_bulk = self.state.config.max_string_bytes();
        while let Some(&id) = self.state.runnable.front() {
            let client = self.client(id);
            let next = if client.can_send() { client.input.next_command(max_bulk) } else { Ok(None) };
            match next {
                Ok(Some(argv)) => {
                    self.dispatch(id, argv);
                    return true;
                }
                Ok(None) if client.link == Link::Draining && !matches!(client.mode, Mode::Running) => {
                    self.close(id)
                }
                Ok(None) => drop(self.state.runnable.pop_front()),
                Err(error) => {
                    client.link = Link::Closing;
                    self.finish_command(id, &error.into());
                }
            }
        }
        false
    }
}
