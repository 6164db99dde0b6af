//! A lab's terminals among several servers.

use resplay_core::{Server, Stop};

use super::{Lab, LabOutput, LabSnapshot, Terminal};
use crate::cli::{Style, could_not_connect};
use crate::network::{Network, NetworkChange, Port};

impl Lab {
    /// For queries.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The first server stands in for one that is not there.
    pub fn server_at(&self, port: Option<Port>) -> &Server {
        port.and_then(|port| self.network.server(port)).unwrap_or(self.network.first())
    }

    /// With that server as its [`LabSnapshot::server`].
    pub fn snapshot_of(&self, port: Option<Port>) -> LabSnapshot {
        let place = self.network.ports().position(|own| Some(own) == port).unwrap_or(0);
        let stills = self.read_only.as_deref().unwrap_or_default();
        let mut network = self.network.snapshot();
        for (server, still) in network.iter_mut().flat_map(|network| &mut network.servers).zip(stills) {
            server.clients.clone_from(&still.clients);
        }
        LabSnapshot {
            terminals: self.state.terminals.iter().map(Terminal::snapshot).collect(),
            server: stills.get(place).cloned().unwrap_or_else(|| self.server_at(port).snapshot()),
            network,
        }
    }

    /// A lone server needs no name.
    pub(super) fn if_among_several(&self, port: Option<Port>) -> Option<Port> {
        self.network.has_several().then(|| port.unwrap_or(self.network.first_port()))
    }

    pub(super) fn stop_server(&mut self, port: Option<Port>, how: Stop) {
        let server = port.unwrap_or(self.network.first_port());
        self.outputs.push(LabOutput::Stopped { server, how });
        self.network.stop(server, how);
        self.state.server_has_work = true;
        self.collect();
    }

    /// The change has been checked.
    pub(super) fn change_network(&mut self, change: NetworkChange) {
        _ = self.network.apply(&change);
        self.outputs.push(LabOutput::Network { change: change.clone() });
        self.state.server_has_work = true;
        self.collect();
        for at in 0..self.state.terminals.len() {
            let terminal = &self.state.terminals[at];
            match change {
                NetworkChange::RemoveServer { port } if terminal.server == port => {
                    self.stop_sending(at);
                    self.move_terminal(at, self.network.first_port());
                }
                // The clock may be paused, and a view should show who is there.
                NetworkChange::Start { port } if terminal.server == port && terminal.connection.is_none() => {
                    self.reconnect(at);
                }
                _ => {}
            }
        }
    }

    /// As redis-cli's `connect` does, it keeps the database, and stays with a server that is down.
    pub(super) fn move_terminal(&mut self, at: usize, port: Port) {
        self.close_connection(at);
        let terminal = &mut self.state.terminals[at];
        // A watched server's port is the host's business.
        if self.tapped.is_none() {
            terminal.server = port;
        }
        let db = terminal.db;
        self.connect(at, db);
    }

    /// Returns whether the terminal had no connection, and said so.
    pub(super) fn complain_if_unconnected(&mut self, at: usize, host: &str) -> bool {
        let terminal = &self.state.terminals[at];
        let is_refused = terminal.connection.is_none() && !self.network.is_up(terminal.server);
        if is_refused {
            self.answer(at, could_not_connect(host, terminal.server), true);
        }
        is_refused
    }

    /// The terminal answers a line by itself.
    pub(super) fn answer(&mut self, at: usize, text: String, is_error: bool) {
        let (terminal, resp, style) = (self.state.terminals[at].id, Vec::new(), Style::default());
        self.outputs.push(LabOutput::Reply { terminal, text, is_error, is_push: false, resp, style });
    }
}
