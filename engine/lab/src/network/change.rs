//! What can be done to the servers and links themselves.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{Millis, Server, Stop};
use serde::{Deserialize, Serialize};

use super::links::{Flow, Link};
use super::{Heartbeats, MOST_SERVERS, Network, Node, Port};
use crate::cli::LOCALHOST;

pub const LONGEST_DELAY: Millis = 60_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum NetworkChange {
    /// A server that is there already only takes the primary and the settings. Both are as from its configuration file.
    /// As a replica it is in sync without any time passing.
    AddServer {
        port: Port,
        replica_of: Option<Port>,
        settings: Vec<(String, String)>,
    },
    RemoveServer {
        port: Port,
    },
    Start {
        port: Port,
    },
    /// Each piece takes this long, either way.
    Slow {
        ports: [Port; 2],
        millis: u32,
    },
    Cut {
        ports: [Port; 2],
    },
    /// What a primary sends waits for `Deliver`.
    Hold {
        ports: [Port; 2],
    },
    Deliver {
        from: Port,
        to: Port,
        count: u32,
    },
    /// Undoes `Slow`, `Cut` and `Hold`.
    Heal {
        ports: [Port; 2],
    },
    /// Makes a replica a primary, and has the other replicas of its old primary follow it, as Sentinel would.
    Promote {
        port: Port,
    },
}

/// Why a change was refused. The network is then as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    TooMany,
    NoRoom(Port),
    LastServer,
    SamePort,
    LongDelay,
    Unknown(Port),
    Down(Port),
    Busy(Port),
    NoReplica(Port),
    Setting(String),
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooMany => write!(out, "A lab has {MOST_SERVERS} servers at most."),
            Self::NoRoom(port) => {
                write!(out, "Server {port} holds too much to share the memory with another.")
            }
            Self::LastServer => write!(out, "A lab needs one server."),
            Self::SamePort => write!(out, "This takes two different servers."),
            Self::LongDelay => write!(out, "A link's delay is a minute at most."),
            Self::Unknown(port) => write!(out, "There is no server {port}."),
            Self::Down(port) => write!(out, "Server {port} is down."),
            Self::Busy(port) => write!(out, "Server {port} is running a script."),
            Self::NoReplica(port) => write!(out, "Server {port} is not a replica."),
            Self::Setting(error) => out.write_str(error),
        }
    }
}

fn configure(server: &mut Server, settings: &[(String, String)]) -> Result<(), Refusal> {
    let settings: Vec<(&str, &str)> = settings.iter().map(|(name, value)| (&**name, &**value)).collect();
    server.configure(&settings).map_err(|error| Refusal::Setting(error.to_string()))
}

impl Network {
    pub fn check(&self, change: &NetworkChange) -> Result<(), Refusal> {
        match *change {
            NetworkChange::AddServer { port, replica_of, ref settings } => {
                match self.server(port) {
                    Some(_) => self.check_free(port)?,
                    None if port == 0 => return Err(Refusal::Unknown(port)),
                    None if self.nodes.len() == MOST_SERVERS => return Err(Refusal::TooMany),
                    None => {
                        let servers = self.nodes.len() + 1;
                        if let Some(full) = self.nodes.iter().find(|node| !node.server.fits_among(servers)) {
                            return Err(Refusal::NoRoom(full.port));
                        }
                    }
                }
                match replica_of {
                    Some(primary) if primary == port => return Err(Refusal::SamePort),
                    Some(primary) => self.check_known(primary)?,
                    None => {}
                }
                if settings.iter().any(|(name, _)| name.eq_ignore_ascii_case("port")) {
                    return Err(Refusal::Setting("A server keeps its port.".into()));
                }
                configure(&mut self.new_server(port), settings)
            }
            NetworkChange::RemoveServer { port } => {
                self.check_known(port).and(self.has_several().then_some(()).ok_or(Refusal::LastServer))
            }
            NetworkChange::Start { port } => self.check_known(port),
            NetworkChange::Slow { millis, .. } if Millis::from(millis) > LONGEST_DELAY => {
                Err(Refusal::LongDelay)
            }
            NetworkChange::Slow { ports: [from, to], .. }
            | NetworkChange::Cut { ports: [from, to] }
            | NetworkChange::Hold { ports: [from, to] }
            | NetworkChange::Heal { ports: [from, to] }
            | NetworkChange::Deliver { from, to, .. } => {
                let differ = (from != to).then_some(()).ok_or(Refusal::SamePort);
                self.check_known(from).and(self.check_known(to)).and(differ)
            }
            NetworkChange::Promote { port } => {
                self.check_free(port).and(self.primary_of(port).map(drop).ok_or(Refusal::NoReplica(port)))
            }
        }
    }

    pub fn check_known(&self, port: Port) -> Result<(), Refusal> {
        self.place_of(port).map(drop).ok_or(Refusal::Unknown(port))
    }

    fn check_free(&self, port: Port) -> Result<(), Refusal> {
        match self.server(port).ok_or(Refusal::Unknown(port))? {
            server if server.is_down() => Err(Refusal::Down(port)),
            server if server.job_progress().is_some() => Err(Refusal::Busy(port)),
            _ => Ok(()),
        }
    }

    /// As with any input, what follows from it takes [`Self::run`].
    pub fn apply(&mut self, change: &NetworkChange) -> Result<(), Refusal> {
        self.check(change)?;
        self.wake_heartbeats();
        let links = &mut self.shared.links;
        match *change {
            NetworkChange::AddServer { port, replica_of, ref settings } => {
                self.add(port, replica_of, settings)?
            }
            NetworkChange::RemoveServer { port } => self.remove(port),
            NetworkChange::Start { port } => self.start(port),
            NetworkChange::Slow { ports, millis } => {
                links.set(ports, Link { delay: millis.into(), ..links.between(ports) })
            }
            NetworkChange::Cut { ports } => {
                links.set(ports, Link { flow: Flow::Cut, ..links.between(ports) })
            }
            NetworkChange::Hold { ports } => {
                links.set(ports, Link { flow: Flow::Held, ..links.between(ports) })
            }
            NetworkChange::Heal { ports } => links.set(ports, Link::default()),
            NetworkChange::Deliver { from, to, count } => links.release(from, to, count as usize),
            NetworkChange::Promote { port } => self.promote(port),
        }
        self.take_all_outputs();
        Ok(())
    }

    /// A lone server starts again at once. Unless it is shut down, what it has sent and has not arrived is lost.
    pub fn stop(&mut self, port: Port, how: Stop) {
        let Some(at) = self.place_of(port).filter(|_| self.is_up(port)) else { return };
        self.wake_heartbeats();
        self.take_outputs(at);
        if how != Stop::Shutdown {
            self.shared.links.lose_sent_by(port);
        }
        self.rouse(at).stop(how);
        self.take_outputs(at);
    }

    pub fn primary_of(&self, port: Port) -> Option<Port> {
        Some(self.server(port)?.replication_view().primary?.port)
    }

    fn new_server(&self, port: Port) -> Server {
        let mut options = self.shared.options;
        options.seed = options.seed.wrapping_add(1);
        let mut server = Server::new(options);
        server.join_network(port);
        server.listen(self.has_listener);
        server.rest_heartbeats(self.shared.heartbeats == Heartbeats::Off);
        server
    }

    fn add(
        &mut self,
        port: Port,
        primary: Option<Port>,
        settings: &[(String, String)],
    ) -> Result<(), Refusal> {
        if self.place_of(port).is_none() {
            self.nodes.push(Node { port, server: self.new_server(port), has_work: true });
            // No two servers may draw the same replication id.
            self.shared.options.seed = self.shared.options.seed.wrapping_add(1);
            self.share_client_ids();
            self.tell_count();
            self.invite_replicas(port);
        }
        let mut settings = settings.to_vec();
        settings.extend(primary.map(|primary| ("replicaof".into(), format!("{LOCALHOST} {primary}"))));
        self.shared.hurried.extend(primary);
        self.server_mut(port).map_or(Ok(()), |server| configure(server, &settings))
    }

    fn remove(&mut self, port: Port) {
        self.stop(port, Stop::Kill);
        let Some(at) = self.place_of(port) else { return };
        let Node { server, .. } = self.nodes.remove(at);
        self.shared.fuel_used += server.fuel_used();
        self.shared.moves += server.moves();
        self.shared.links.forget(port);
        self.shared.losses.forget(port);
        self.tell_count();
        if !self.has_several() {
            self.start(self.first_port());
        }
    }

    fn tell_count(&mut self) {
        let count = self.nodes.len();
        for Node { server, .. } in &mut self.nodes {
            server.stays_down(count > 1);
            server.share_memory(count);
        }
    }

    fn start(&mut self, port: Port) {
        if let Some(server) = self.server_mut(port).filter(|server| server.is_down()) {
            server.start();
            self.take_all_outputs();
            self.share_client_ids();
            self.invite_replicas(port);
        }
    }

    /// They would try again within a second, but the clock may be paused.
    fn invite_replicas(&mut self, primary: Port) {
        self.for_replicas_of(primary, &|server| server.dial_now());
    }

    fn promote(&mut self, port: Port) {
        let (Some(old), Some(server)) = (self.primary_of(port), self.server_mut(port)) else { return };
        server.follow(None);
        self.take_all_outputs();
        self.for_replicas_of(old, &|server| server.follow(Some((LOCALHOST, port))));
    }

    fn for_replicas_of(&mut self, primary: Port, act: &dyn Fn(&mut Server)) {
        for at in 0..self.nodes.len() {
            let port = self.nodes[at].port;
            if self.primary_of(port) == Some(primary) && self.check_free(port).is_ok() {
                act(self.rouse(at));
                self.take_outputs(at);
            }
        }
    }
}
