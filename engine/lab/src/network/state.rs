//! Copies of a network, to go back to.

use resplay_core::{Server, State};

use super::{Network, Node, Port, Shared};

/// As a server's [`State`], it shares its data with the original.
#[derive(Clone)]
pub struct NetworkState {
    nodes: Vec<(Port, State, bool)>,
    shared: Shared,
}

impl NetworkState {
    /// At most how much data this holds that `other` does not share.
    pub fn bytes_apart_from(&self, other: &Self) -> u64 {
        let of_server = |(port, state, _): &(Port, State, bool)| {
            let same = other.nodes.iter().find(|node| node.0 == *port);
            state.bytes_apart_from(&same.unwrap_or(&other.nodes[0]).1)
        };
        self.nodes.iter().map(of_server).sum::<u64>() + self.shared.links.bytes()
    }
}

impl Network {
    pub fn resume(state: NetworkState) -> Self {
        let mut network = Self {
            nodes: Vec::new(),
            shared: Shared::default(),
            outputs: Default::default(),
            has_listener: false,
        };
        network.restore(state);
        network
    }

    /// As [`Server::restore`]. Nobody listens afterwards.
    pub fn restore(&mut self, state: NetworkState) {
        self.nodes.truncate(state.nodes.len());
        for (at, (port, state, has_work)) in state.nodes.into_iter().enumerate() {
            match self.nodes.get_mut(at) {
                Some(node) => {
                    node.server.restore(state);
                    (node.port, node.has_work) = (port, has_work);
                }
                None => self.nodes.push(Node { port, server: Server::resume(state), has_work }),
            }
        }
        (self.shared, self.has_listener) = (state.shared, false);
        self.outputs.clear();
    }

    /// There is none unless each server has a [`Server::checkpoint`].
    pub fn checkpoint(&mut self) -> Option<NetworkState> {
        self.take_all_outputs();
        let copy = |node: &mut Node| Some((node.port, node.server.checkpoint()?, node.has_work));
        let nodes = self.nodes.iter_mut().map(copy).collect::<Option<_>>()?;
        Some(NetworkState { nodes, shared: self.shared.clone() })
    }

    /// See [`Server::state_to_look_at`].
    pub fn state_to_look_at(&self) -> NetworkState {
        let nodes = self.nodes.iter().map(|node| (node.port, node.server.state_to_look_at(), false));
        NetworkState { nodes: nodes.collect(), shared: self.shared.clone() }
    }
}
