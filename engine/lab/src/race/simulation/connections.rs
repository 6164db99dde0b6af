//! The clients' connections, and what a client gets when its server is down or has been.

use resplay_core::snapshot::ClientActivity;
use resplay_core::{ClientId, Millis, Output};

use super::{Phase, Simulation};
use crate::cli::{LOCALHOST, SERVER_CLOSED, could_not_connect};
use crate::race::Next;
use crate::race::moves::port_of;

#[derive(Clone, Copy)]
pub struct Connection {
    pub client: usize,
    /// As its program counts.
    pub number: usize,
    pub server: usize,
    pub id: ClientId,
    /// The server has closed it, which the client learns only by using it.
    pub is_broken: bool,
}

impl Simulation {
    /// Where the connection with this number would go if it opened now.
    fn target(&self, number: usize) -> usize {
        number.checked_sub(1).filter(|_| self.servers.is_some()).unwrap_or(self.situation.primary)
    }

    /// Where it goes, or would.
    pub fn server_of(&self, client: usize, number: usize) -> usize {
        self.open_connection(client, number).map_or(self.target(number), |open| open.server)
    }

    pub fn open_connection(&self, client: usize, number: usize) -> Option<Connection> {
        self.connections.iter().find(|open| (open.client, open.number) == (client, number)).copied()
    }

    pub(super) fn connection(&mut self, client: usize, number: usize) -> Connection {
        self.open_connection(client, number).unwrap_or_else(|| {
            let connection = Connection { client, number, ..self.connect(self.target(number)) };
            self.connections.push(connection);
            connection
        })
    }

    /// One that belongs to no client. It gets no replies if the server is down.
    pub(super) fn connect(&mut self, server: usize) -> Connection {
        let id = self.network.connect(port_of(server), 0).unwrap_or(ClientId(0));
        Connection { client: usize::MAX, number: 0, server, id, is_broken: false }
    }

    pub(super) fn receive(&mut self, connection: Connection, request: &[u8]) {
        self.last_used = Some(connection.id);
        self.network.receive(port_of(connection.server), connection.id, request);
    }

    /// Whether it is a program's or the condition's, and not one that a server has made.
    pub(super) fn is_own(&self, id: ClientId) -> bool {
        self.last_used == Some(id) || self.connections.iter().any(|open| open.id == id)
    }

    /// The error, in RESP, that a command on this connection would get in place of a reply. The connection is then
    /// forgotten, so the next command opens another.
    pub(super) fn failure_of(&mut self, client: usize, number: usize) -> Option<Vec<u8>> {
        self.servers?;
        let open = self.open_connection(client, number);
        let server = self.server_of(client, number);
        let error = if open.is_some_and(|open| open.is_broken) {
            format!("-{SERVER_CLOSED}\r\n")
        } else if self.server(server).is_down() {
            format!("-{}\r\n", could_not_connect(LOCALHOST, port_of(server)))
        } else {
            return None;
        };
        self.connections.retain(|open| (open.client, open.number) != (client, number));
        Some(error.into())
    }

    pub(super) fn send(&mut self, client: usize, number: usize, request: &[u8]) {
        if let Some(error) = self.failure_of(client, number) {
            return self.answer(client, error);
        }
        let connection = self.connection(client, number);
        self.receive(connection, request);
        self.clients[client].phase = Phase::Blocked;
    }

    /// For the starting state and the condition. There is no reply if the command blocks, or the fuel reaches its limit.
    pub(super) fn ask(&mut self, connection: Connection, request: &[u8], fuel_limit: u64) -> Option<Vec<u8>> {
        self.receive(connection, request);
        self.work(fuel_limit).then_some(())?;
        std::iter::from_fn(|| self.network.poll()).find_map(|(_, output)| match output {
            Output::Reply { client, bytes } if client == connection.id => Some(bytes),
            _ => None,
        })
    }

    pub(super) fn take_reply(&mut self, id: ClientId, reply: Vec<u8>) {
        let owner = self.connections.iter().find(|open| open.id == id).map(|open| open.client);
        if let Some(client) = owner.filter(|&at| self.clients[at].phase == Phase::Blocked) {
            self.answer(client, reply);
        }
    }

    /// Where no server can fail, a program has no need to outlive its connection.
    pub(super) fn take_closing(&mut self, id: ClientId) {
        let Some(open) = self.connections.iter_mut().find(|open| open.id == id) else { return };
        let Connection { client, number, .. } = *open;
        let phase = self.clients[client].phase;
        if self.servers.is_none() {
            if phase != Phase::Finished {
                self.clients[client].phase = Phase::Gone;
            }
            return;
        }
        open.is_broken = true;
        let is_in_use =
            matches!(self.next(client), Some(Next::Command { connection, .. }) if *connection == number);
        if phase == Phase::Blocked
            && is_in_use
            && let Some(error) = self.failure_of(client, number)
        {
            self.answer(client, error);
        }
    }

    fn answer(&mut self, client: usize, reply: Vec<u8>) {
        self.give_reply(client, &reply);
        self.replies.push((client, reply));
    }

    pub(super) fn timeout_of(&self, client: usize, number: usize) -> Option<Millis> {
        let open = self.open_connection(client, number)?;
        let server = self.server(open.server);
        match server.snapshot().clients.iter().find(|client| client.id == open.id)?.activity {
            ClientActivity::Blocked { millis_left, .. } => {
                Some(self.now.saturating_add(millis_left? as Millis))
            }
            // CLIENT PAUSE holds it.
            _ => server.next_deadline(),
        }
    }
}
