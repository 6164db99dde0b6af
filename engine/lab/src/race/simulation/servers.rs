//! A race's servers: how they are set up, and the steps that no client takes.
//!
//! Everything here is done by an [`Action`] that a transcript can hold, so a lab can play a schedule again.

use resplay_core::replication::LinkState;
use resplay_core::{Server, Stop};

use super::Simulation;
use crate::network::NetworkChange;
use crate::race::moves::port_of;
use crate::race::{Fault, Move, Part};
use crate::transcript::Action;
use crate::transcript::race::Servers;

/// They would make links and failures that the search knows nothing of.
pub const OWN_COMMANDS: [&str; 4] = ["replicaof", "slaveof", "failover", "shutdown"];
pub const OWN_COMMANDS_CAUSE: &str =
    "the race itself stops servers and changes their roles: use `@replicas` and `@faults`";

/// No timer of a server's own may do what is the schedule's to decide. Only replication needs those after the first.
const SETTINGS: [(&str, &str); 4] = [
    ("save", ""),
    ("repl-diskless-sync-delay", "0"),
    ("repl-timeout", "2000000000"),
    ("repl-ping-replica-period", "1000000000"),
];

/// How a schedule stands, beside what its servers and clients hold.
#[derive(Clone, Copy, Hash)]
pub struct Situation {
    /// The server that `redis.call` goes to, even while it is down.
    pub primary: usize,
    pub faults_left: u8,
    has_ended: bool,
}

impl Situation {
    pub fn at_first(servers: Option<Servers>) -> Self {
        Self { primary: 0, faults_left: servers.map_or(0, |servers| servers.faults), has_ended: false }
    }
}

impl Simulation {
    pub fn server_count(&self) -> usize {
        self.servers.map_or(1, |servers| servers.count.into())
    }

    pub fn server(&self, server: usize) -> &Server {
        self.network.server(port_of(server)).unwrap_or(self.network.first())
    }

    pub(super) fn server_mut(&mut self, server: usize) -> &mut Server {
        self.network.server_mut(port_of(server)).expect("a race keeps the servers that it starts with")
    }

    pub(super) fn is_replicated(&self) -> bool {
        self.servers.is_some_and(|servers| servers.is_replicated)
    }

    /// Brings the servers' clocks up to the race's. Linked servers must hear from each other on the way.
    pub(super) fn pass_time(&mut self) {
        while self.is_replicated()
            && let Some(time) = self.network.next_deadline().filter(|&time| time < self.now)
        {
            self.network.set_time(time);
            if !self.finish_work() {
                break;
            }
        }
        self.network.set_time(self.now);
    }

    /// Whether a server may yet have to start from its disk. A lone one starts again at once, whatever stopped it.
    pub(super) fn may_restart(&self) -> bool {
        self.situation.faults_left > 0
            && self.servers.is_some_and(|servers| servers.may_restart || servers.count == 1)
    }

    /// Those that run the commands of the starting state. Replicas come later, with a copy.
    pub fn servers_to_set_up(&self) -> std::ops::Range<usize> {
        0..if self.is_replicated() { 1 } else { self.server_count() }
    }

    pub(super) fn add_independent_servers(&mut self) -> Result<(), Fault> {
        self.servers_to_set_up().skip(1).try_for_each(|server| self.add_server(server, None, &[]))
    }

    /// Once the starting state is there.
    pub(super) fn arrange_servers(&mut self) -> Result<(), Fault> {
        let Some(servers) = self.servers else { return Ok(()) };
        let settings = if servers.is_replicated { &SETTINGS[..] } else { &SETTINGS[..1] };
        self.servers_to_set_up().try_for_each(|server| self.add_server(server, None, settings))?;
        for replica in self.servers_to_set_up().end..self.server_count() {
            self.add_server(replica, Some(0), settings)?;
            self.change(NetworkChange::Hold { ports: [port_of(0), port_of(replica)] })?;
        }
        Ok(())
    }

    /// A server that is there already only gets the settings.
    fn add_server(
        &mut self,
        server: usize,
        primary: Option<usize>,
        settings: &[(&str, &str)],
    ) -> Result<(), Fault> {
        let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        self.change(NetworkChange::AddServer {
            port: port_of(server),
            replica_of: primary.map(port_of),
            settings,
        })
    }

    /// What the primary has sent to this server and is not delivered yet, the oldest first.
    pub fn waiting_for(&self, server: usize) -> Vec<&[u8]> {
        self.network.waiting(port_of(self.situation.primary), port_of(server)).collect()
    }

    /// Whether this replica follows its primary's stream, however far behind.
    pub fn is_in_step(&self, replica: usize) -> bool {
        self.server(replica)
            .replication_view()
            .primary
            .is_some_and(|primary| primary.link == LinkState::Connected)
    }

    /// The moves of `clients`, and all else that can happen now.
    pub(super) fn with_servers_moves(&self, servers: Servers, clients: u64) -> u64 {
        let Situation { primary, faults_left, has_ended } = self.situation;
        let (mut due, mut faults) = (clients, 0);
        for server in (0..self.server_count()).filter(|&server| !has_ended && !self.server(server).is_down())
        {
            if servers.is_replicated && self.server(primary).is_down() {
                due |= Move::Promote(server).bit();
            } else if !self.waiting_for(server).is_empty() {
                due |= Move::Deliver(server).bit();
            }
            if faults_left > 0 && servers.may_crash && servers.count > 1 {
                faults |= Move::Crash(server).bit();
            }
            if self.may_restart() {
                faults |= Move::Restart(server).bit();
            }
        }
        due | faults | if due == 0 && faults != 0 { Move::End.bit() } else { 0 }
    }

    pub(super) fn move_server(&mut self, number: usize) -> Result<(), Fault> {
        match Move::numbered(number) {
            Some(Move::Deliver(replica)) => self.deliver(replica),
            Some(Move::Promote(replica)) => self.promote(replica),
            Some(Move::Crash(server)) => self.kill(server),
            Some(Move::Restart(server)) => {
                self.kill(server)?;
                self.change(NetworkChange::Start { port: port_of(server) })
            }
            Some(Move::End | Move::Client(_)) | None => {
                self.situation.has_ended = true;
                Ok(())
            }
        }
    }

    fn deliver(&mut self, replica: usize) -> Result<(), Fault> {
        let (from, to) = (port_of(self.situation.primary), port_of(replica));
        if self.is_in_step(replica) {
            return self.change(NetworkChange::Deliver { from, to, count: 1 });
        }
        // The handshake goes to and fro, and is no steps of its own.
        self.change(NetworkChange::Heal { ports: [from, to] })?;
        self.change(NetworkChange::Hold { ports: [from, to] })
    }

    fn promote(&mut self, replica: usize) -> Result<(), Fault> {
        let is_other = |other: &usize| *other != replica && !self.server(*other).is_down();
        let others: Vec<usize> = (0..self.server_count()).filter(is_other).collect();
        for &other in &others {
            self.change(NetworkChange::Hold { ports: [port_of(replica), port_of(other)] })?;
        }
        self.situation.primary = replica;
        self.change(NetworkChange::Promote { port: port_of(replica) })?;
        if !self.may_restart() {
            return Ok(());
        }
        // As Sentinel does, write the new roles into the configuration files.
        self.add_server(replica, None, &[("replicaof", "no one")])?;
        others.iter().try_for_each(|&other| self.add_server(other, Some(replica), &[]))
    }

    fn kill(&mut self, server: usize) -> Result<(), Fault> {
        self.situation.faults_left -= 1;
        self.network.stop(port_of(server), Stop::Kill);
        self.note_change(Action::Stop { how: Stop::Kill, server: Some(port_of(server)) })
    }

    fn change(&mut self, change: NetworkChange) -> Result<(), Fault> {
        self.network.apply(&change).map_err(|refusal| Part::Whole.fault(None, &refusal.to_string()))?;
        self.note_change(Action::Network(change))
    }

    fn note_change(&mut self, action: Action) -> Result<(), Fault> {
        self.changes.push(action);
        if self.finish_work() { Ok(()) } else { Err(Part::Whole.over_budget(None)) }
    }
}
