//! Up to seven servers and the links between them, as one value.
//!
//! It is driven like one [`Server`], with a port beside each client. It carries bytes between servers that dial each
//! other, and does not care what they say. Only `losses.rs` and `snapshot.rs` know of replication, for the view's sake.

mod change;
mod heartbeats;
mod links;
mod losses;
mod snapshot;
mod state;
mod traffic;

use std::collections::VecDeque;

use resplay_core::{Activity, ClientId, Millis, Options, Output, Server};

pub use change::{LONGEST_DELAY, NetworkChange, Refusal};
use heartbeats::Heartbeats;
use links::Links;
use losses::Losses;
pub use snapshot::NetworkSnapshot;
pub use state::NetworkState;

/// What a server is known by. A host is only a name here, so the port alone decides.
#[cfg_attr(feature = "typescript", tsify::declare)]
pub type Port = u16;

pub const FIRST_PORT: Port = 6379;
pub const MOST_SERVERS: usize = 7;

pub struct Network {
    /// In the order that they were added. There is always one.
    nodes: Vec<Node>,
    shared: Shared,
    outputs: VecDeque<(Port, Output)>,
    has_listener: bool,
}

struct Node {
    port: Port,
    server: Server,
    /// It was given something, and has not been idle since.
    has_work: bool,
}

/// All that later outputs depend on, besides the servers.
#[derive(Clone, Default)]
struct Shared {
    /// For the next server, with the time as it is now.
    options: Options,
    links: Links,
    heartbeats: Heartbeats,
    losses: Losses,
    /// The primaries that are to send their snapshots as soon as a new replica has asked.
    hurried: Vec<Port>,
    /// What deliveries cost, and the counts of the servers that were removed.
    fuel_used: u64,
    moves: u64,
}

impl Network {
    pub fn new(options: Options) -> Self {
        let mut server = Server::new(options);
        server.join_network(FIRST_PORT);
        Self::around(server, options)
    }

    /// For a server that exists already. It may dial only if it has [joined](Server::join_network).
    pub fn around(server: Server, options: Options) -> Self {
        Self {
            nodes: vec![Node { port: FIRST_PORT, server, has_work: true }],
            shared: Shared { options, ..Shared::default() },
            outputs: VecDeque::new(),
            has_listener: false,
        }
    }

    pub fn ports(&self) -> impl Iterator<Item = Port> {
        self.nodes.iter().map(|node| node.port)
    }

    pub fn servers(&self) -> impl Iterator<Item = (Port, &Server)> {
        self.nodes.iter().map(|node| (node.port, &node.server))
    }

    pub fn has_several(&self) -> bool {
        self.nodes.len() > 1
    }

    pub fn first_port(&self) -> Port {
        self.nodes[0].port
    }

    pub fn first(&self) -> &Server {
        &self.nodes[0].server
    }

    pub fn first_mut(&mut self) -> &mut Server {
        self.rouse(0)
    }

    pub fn server(&self, port: Port) -> Option<&Server> {
        Some(&self.nodes[self.place_of(port)?].server)
    }

    pub fn server_mut(&mut self, port: Port) -> Option<&mut Server> {
        Some(self.rouse(self.place_of(port)?))
    }

    pub fn is_up(&self, port: Port) -> bool {
        self.server(port).is_some_and(|server| !server.is_down())
    }

    /// Whether [`Output::Event`]s are wanted, and the list of lost writes. At first they are not.
    pub fn listen(&mut self, has_listener: bool) {
        self.has_listener = has_listener;
        self.nodes.iter_mut().for_each(|node| node.server.listen(has_listener));
    }

    /// There is no client if no server is up at that port. No two clients of a network have the same id.
    pub fn connect(&mut self, port: Port, db: u8) -> Option<ClientId> {
        let at = self.place_of(port).filter(|_| self.is_up(port))?;
        let client = self.nodes[at].server.connect_in(db);
        self.share_client_ids();
        Some(client)
    }

    pub fn receive(&mut self, port: Port, client: ClientId, bytes: &[u8]) {
        self.wake_heartbeats();
        if let Some(server) = self.server_mut(port) {
            server.receive(client, bytes);
        }
    }

    pub fn disconnect(&mut self, port: Port, client: ClientId) {
        if let Some(server) = self.server_mut(port) {
            server.disconnect(client);
        }
    }

    /// Servers hear from each other in time only if this stops at each [`Self::next_deadline`].
    pub fn set_time(&mut self, now: Millis) {
        if self.shared.heartbeats.end().is_some_and(|end| end < now) {
            self.rest_heartbeats(Heartbeats::Resting);
        }
        self.shared.options.now = self.now().max(now);
        self.nodes.iter_mut().for_each(|node| node.server.set_time(now));
    }

    /// As [`Server::run`]. A link with no delay delivers once the servers have nothing else to do, scripts apart.
    pub fn run(&mut self, fuel: u64) -> Activity {
        let limit = self.fuel_used().saturating_add(fuel);
        if self.is_plain() {
            let activity = self.nodes[0].server.run(fuel);
            self.take_outputs(0);
            if self.is_plain() {
                return activity;
            }
        }
        self.take_all_outputs();
        while self.fuel_used() < limit {
            if !self.step() {
                return Activity::Idle;
            }
        }
        Activity::Working
    }

    /// What servers say to each other is not handed out.
    pub fn poll(&mut self) -> Option<(Port, Output)> {
        if self.outputs.is_empty() {
            self.take_all_outputs();
        }
        self.outputs.pop_front()
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        if self.is_plain() {
            return self.first().next_deadline();
        }
        let of_servers = self.nodes.iter().filter_map(|node| node.server.next_deadline());
        of_servers.chain(self.shared.links.next_arrival()).chain(self.shared.heartbeats.end()).min()
    }

    pub fn fuel_used(&self) -> u64 {
        self.nodes.iter().fold(self.shared.fuel_used, |sum, node| sum + node.server.fuel_used())
    }

    /// See [`Server::moves`].
    pub fn moves(&self) -> u64 {
        self.nodes.iter().fold(self.shared.moves, |sum, node| sum + node.server.moves())
    }

    /// Whether it is one server that has never dialled, and so needs nothing of a network.
    pub fn is_plain(&self) -> bool {
        !self.has_several() && self.shared.heartbeats == Heartbeats::Unused
    }

    /// Whether servers have something to do at this time, or to tell each other, other than to run a script or EXEC.
    pub fn is_settling(&self) -> bool {
        !self.is_plain() && self.next_task().is_some()
    }

    /// The pieces that `to` has yet to get from `from`, oldest first. Each is one reply or push.
    pub fn waiting(&self, from: Port, to: Port) -> impl Iterator<Item = &[u8]> {
        self.shared.links.waiting(from, to).map(|(_, bytes)| bytes)
    }

    fn now(&self) -> Millis {
        self.shared.options.now
    }

    fn place_of(&self, port: Port) -> Option<usize> {
        self.nodes.iter().position(|node| node.port == port)
    }

    /// For whatever may give the server work.
    fn rouse(&mut self, at: usize) -> &mut Server {
        let node = &mut self.nodes[at];
        node.has_work = true;
        &mut node.server
    }

    /// Comes after any server has numbered a client.
    fn share_client_ids(&mut self) {
        if let Some(last) = self.nodes.iter().map(|node| node.server.last_client()).max() {
            self.nodes.iter_mut().for_each(|node| node.server.number_clients_after(last));
        }
    }
}
