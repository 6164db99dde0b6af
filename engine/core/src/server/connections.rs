//! Clients coming and going, and whose turn it is.

use super::replication::Peer;
use super::{Output, Server};
use crate::client::{Client, Link, Mode};
use crate::error::{Error, Result};
use crate::protocol::Reply;
use crate::{ClientId, Event, limits};

/// A client may always send this much, so that it can still put things right when others have used up the room.
const SHORT_BACKLOG_BYTES: usize = 4 * 1024;

impl Server {
    /// A client stays in the table for as long as anything in the server refers to it.
    pub(crate) fn client(&mut self, id: ClientId) -> &mut Client {
        self.state.clients.get_mut(&id).expect("the client is connected")
    }

    pub(super) fn open(&mut self) -> ClientId {
        let state = &mut self.state;
        state.last_client_id.0 += 1;
        let id = state.last_client_id;
        let client = Client::new(id, state.clock.latest, state.config.requirepass.is_empty());
        self.outbox.emit(|| Event::Connected { client: id });
        if state.clients.len() as u64 >= state.config.maxclients.min(limits::CLIENTS) {
            state.stats.rejected_connections += 1;
            self.outbox.push(&client, &Error::new("ERR max number of clients reached").into(), None);
            self.outbox.close(id);
        } else {
            state.stats.connections += 1;
            state.clients.push(client);
            state.clock.expect_idleness();
        }
        id
    }

    pub(super) fn buffer_input(&mut self, id: ClientId, bytes: &[u8]) {
        let Some(client) = self.state.clients.get_mut(&id).filter(|client| client.link == Link::Open) else {
            return;
        };
        self.state.stats.input_bytes += bytes.len() as u64;
        client.profile.bytes_received += bytes.len() as u64;
        if self.count_backlog(id, bytes.len()) {
            self.client(id).input.push(bytes);
            self.schedule(id);
        }
    }

    /// Closes a client whose backlog, with the bytes that are `arriving`, has grown past a limit. It also grows as
    /// bytes become words. Returns whether the client may go on.
    pub(super) fn count_backlog(&mut self, id: ClientId, arriving: usize) -> bool {
        let Some(client) = self.state.clients.get_mut(&id) else { return false };
        let after = client.backlog().saturating_add(arriving);
        let before = std::mem::replace(&mut client.counted_backlog, after);
        self.state.backlog = self.state.backlog - before + after;
        if after > before.max(SHORT_BACKLOG_BYTES)
            && let Err(error) = self.check_backlog(after)
        {
            self.state.stats.input_overflows += 1;
            self.outbox.reply(&self.state.clients[&id], &Reply::Error(error));
            self.close(id);
            return false;
        }
        true
    }

    fn check_backlog(&self, of_client: usize) -> Result<()> {
        let state = &self.state;
        for (bytes, limit) in
            [(of_client, state.config.max_input_bytes()), (state.backlog, limits::ALL_INPUT_BYTES)]
        {
            if bytes > limit {
                return Err(format!(
                    "ERR Protocol error: the input exceeds Resplay's limit of {} MB",
                    limit >> 20
                )
                .into());
            }
        }
        state.check_room(0)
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
        self.stop_pushes(id);
        if self.client(id).has_turn
            && let Some(place) = self.state.runnable.iter().position(|&runnable| runnable == id)
        {
            self.state.runnable.remove(place);
        }
        let Some(client) = self.state.clients.remove(&id) else { return };
        self.state.backlog -= client.counted_backlog;
        self.state.name_bytes -= client.label_bytes();
        let sent = client.profile.bytes_sent.get();
        self.state.stats.output_offset = self.state.stats.output_offset.wrapping_add(sent);
        match client.peer {
            Peer::Client => return self.outbox.close(id),
            Peer::Replica => self.outbox.close(id),
            Peer::Primary => self.outbox.send(Output::Closed { client: id }),
        }
        self.forget_peer(id);
    }

    pub(super) fn stop_pushes(&mut self, id: ClientId) {
        self.unsubscribe_all(id);
        self.stop_tracking(id);
        self.state.monitors.retain(|&monitor| monitor != id);
    }

    /// Gives the client a turn, unless it has one coming.
    pub(super) fn schedule(&mut self, id: ClientId) {
        let client = self.client(id);
        if client.peer == Peer::Primary {
            self.hear_primary();
        } else if !std::mem::replace(&mut client.has_turn, true) {
            self.state.runnable.push_back(id);
        }
    }

    /// Runs one command of the client whose turn it is, and returns whether there was such a client.
    /// A turn lasts for all that the client has sent, so a pipeline is not interleaved unless it blocks.
    pub(super) fn step_client(&mut self) -> bool {
        let max_bulk = self.state.config.max_string_bytes();
        while let Some(&id) = self.state.runnable.front() {
            let client = self.client(id);
            let was_held = client.input.has_put_back();
            let next = if client.can_send() { client.input.next_command(max_bulk) } else { Ok(None) };
            match next {
                Ok(Some(argv)) => {
                    // A spent turn that stayed in line would decide who goes next, with nothing to show for it.
                    if !client.input.has_unread() && client.link == Link::Open {
                        client.has_turn = false;
                        self.state.runnable.pop_front();
                    }
                    self.state.moves += 1;
                    if self.outbox.reports_requests && !was_held {
                        self.outbox.send(Output::Request { client: id, words: argv.clone() });
                    }
                    self.dispatch(id, argv);
                    self.count_backlog(id, 0);
                    return true;
                }
                Ok(None) if client.link == Link::Draining && !matches!(client.mode, Mode::Running) => {
                    self.close(id)
                }
                Ok(None) => {
                    client.has_turn = false;
                    self.state.runnable.pop_front();
                    self.state.clock.expect_idleness();
                    self.count_backlog(id, 0);
                }
                Err(error) => {
                    client.link = Link::Closing;
                    self.state.stats.count_error(&error);
                    self.finish_command(id, &error.into());
                }
            }
        }
        false
    }
}
