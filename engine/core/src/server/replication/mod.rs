//! Replication, in Redis's own protocol, so that a real Redis can be the replica.
//!
//! A primary writes its effects into one `stream` of bytes. Each of its `replicas` is a client that asked for that with
//! PSYNC. On the replica, the `link` to the primary is a client too, whose commands are obeyed and passed on to replicas
//! of its own. An id and an offset name a point in a `history`. This file holds the state, and changes of role.

mod failover;
mod heartbeat;
mod history;
mod link;
mod replicas;
mod stream;
pub mod view;
mod waits;

use std::collections::VecDeque;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use sha1_smol::Sha1;

pub use failover::Failover;
pub use history::HistoryId;
pub use link::{Primary, Stage};
pub use replicas::{Introduction, Replica};
pub use waits::Acks;

use super::keyspace::DbKey;
use super::{ControlContext, Server, State};
use crate::cause::Cause;
use crate::error::{Error, Result};
use crate::rdb::ReplicationPoint;
use crate::shared::SortedMap;
use crate::{Bytes, ClientId, Event, Millis};
use history::{Backlog, History};
use view::{RecentWrite, ReplicationChange};

/// Who is at the far end of a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Peer {
    Client,
    Replica,
    Primary,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Address {
    pub host: Bytes,
    pub port: i64,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Replication {
    pub history: History,
    /// The server that this one follows, if it is a replica.
    pub primary: Option<Primary>,
    pub replicas: Vec<Replica>,
    pub failover: Option<Failover>,
    /// The database that the stream has selected. Without one, the next write comes after a SELECT.
    stream_db: Option<u8>,
    recent: Rc<VecDeque<Rc<RecentWrite>>>,
    /// The keys that clients of this replica have written and that have a deadline.
    pub(super) own_keys: SortedMap<DbKey>,
    /// The offset at which the append-only file was last synced.
    synced_offset: i64,
    /// When the last replica left. The backlog goes `repl-backlog-ttl` later.
    alone_since: Millis,

    /// Ids are made from these two and the port, and take nothing from the chance that commands see.
    seed: u64,
    ids_made: u32,
    /// It tells this run of the server from others.
    pub run_id: HistoryId,
    may_dial: bool,

    next_heartbeat: Millis,
    resting_since: Option<Millis>,
    /// [`Server::step_replication`] may have something to do.
    pub(super) is_stirred: bool,
    /// A client has begun to wait for the replicas.
    wants_acks: bool,
}

impl State {
    pub(crate) fn is_replica(&self) -> bool {
        self.replication.primary.is_some()
    }

    /// It is a replica that has no link, and is set to serve nothing meanwhile.
    pub(crate) fn is_stale(&self) -> bool {
        self.replication
            .primary
            .as_ref()
            .is_some_and(|it| !it.is_up() && !self.config.replica_serve_stale_data)
    }

    pub(crate) fn check_takes_writes(&self) -> Result<()> {
        let config = &self.config;
        if self.is_replica() {
            if config.replica_read_only { Err(Error::READ_ONLY) } else { Ok(()) }
        } else if config.needs_replicas && self.good_replicas() < config.min_replicas_to_write {
            Err(Error::NO_REPLICAS)
        } else {
            Ok(())
        }
    }

    pub(crate) fn cause_of_refusal(&self, error: &Error) -> Option<Cause> {
        match &self.replication.primary {
            Some(it) if *error == Error::READ_ONLY => {
                Some(Cause::ReadOnlyReplica { primary: it.address.port as u16 })
            }
            _ if *error == Error::PRIMARY_DOWN => Some(Cause::PrimaryDown),
            _ if *error == Error::NO_REPLICAS => Some(Cause::TooFewReplicas {
                good: self.good_replicas(),
                needed: self.config.min_replicas_to_write,
            }),
            _ => None,
        }
    }

    /// What a snapshot notes, so that a server which starts from it may need no full synchronization.
    pub(crate) fn replication_point(&self) -> Option<ReplicationPoint> {
        let Replication { history, stream_db, .. } = &self.replication;
        history.backlog.as_ref().map(|_| ReplicationPoint {
            id: history.id.to_string().into(),
            offset: history.offset as u64,
            db: stream_db.unwrap_or(0),
        })
    }

    pub(super) fn seed_history(&mut self, seed: u64) {
        self.replication.seed = seed;
        self.replication.run_id = self.new_history_id();
        self.begin_history();
    }

    /// From here on nobody shares this server's history.
    fn begin_history(&mut self) {
        self.replication.history.id = self.new_history_id();
        self.replication.history.parent = None;
    }

    fn new_history_id(&mut self) -> HistoryId {
        let replication = &mut self.replication;
        replication.ids_made += 1;
        // A real replica must not take one process for another that had the same seed.
        let started_at = self.host.as_ref().map_or(0, |_| self.clock.started_at);
        let parts =
            [replication.seed, replication.ids_made.into(), self.config.port.into(), started_at as u64];
        HistoryId(Sha1::from(parts.map(u64::to_le_bytes).as_flattened()).digest().bytes())
    }
}

impl Server {
    /// Gives the server its port, and lets it ask for connections with [`super::Output::Dial`]. Both outlive a restart.
    pub fn join_network(&mut self, port: u16) {
        let state = &mut self.state;
        state.set_port(port);
        state.replication.may_dial = true;
        state.seed_history(state.replication.seed);
    }

    /// As REPLICAOF. With no primary, as REPLICAOF NO ONE.
    pub fn follow(&mut self, primary: Option<(&str, u16)>) {
        self.end_failover();
        self.set_primary(primary.map(|(host, port)| Address { host: host.into(), port: port.into() }));
    }

    /// Takes up replication after a restart, from what the last run leaves and the snapshot that was loaded, if any.
    pub(super) fn resume_replication(&mut self, last_run: &Replication, loaded: Option<&ReplicationPoint>) {
        let state = &mut self.state;
        (state.replication.ids_made, state.replication.may_dial) = (last_run.ids_made, last_run.may_dial);
        state.replication.resting_since = last_run.resting_since.map(|_| state.clock.now);
        state.seed_history(last_run.seed);
        let primary = state.configured_primary();
        let replication = &mut state.replication;
        if let Some(point) = loaded
            && let Some(id) = HistoryId::parse(&point.id)
        {
            let (own, backlog) = (replication.history.id, Some(Backlog::default()));
            replication.history = History { id, offset: point.offset as i64, parent: None, backlog };
            replication.alone_since = state.clock.now;
            match primary {
                Some(_) => replication.stream_db = Some(point.db),
                None => replication.history.branch(own),
            }
        }
        self.set_primary(primary);
    }

    /// Returns whether that is a change.
    fn set_primary(&mut self, address: Option<Address>) -> bool {
        if address.as_ref() == self.state.replication.primary.as_ref().map(|primary| &primary.address) {
            return false;
        }
        let setting = address.as_ref().map(|it| [&it.host[..], b" ", &Bytes::from(it.port)].concat());
        self.state.set_setting("replicaof", &setting.unwrap_or_default().into());
        let old = self.state.replication.primary.take();
        if let Some(link) = old.as_ref().and_then(|old| old.client) {
            self.close(link);
        }
        self.state.replication.is_stirred = true;
        match address {
            Some(address) => self.become_replica(address, old),
            None => self.become_primary(),
        }
        true
    }

    fn become_replica(&mut self, address: Address, old: Option<Primary>) {
        self.report(ReplicationChange::Follows { port: address.port as u16 });
        self.state.start_heartbeats();
        self.state.replication.primary = Some(Primary::new(address, old, self.state.clock.now));
        self.dismiss_blocked_clients();
    }

    /// Its replicas are sent away so that they learn the new id. They come straight back, and miss nothing.
    fn become_primary(&mut self) {
        self.report(ReplicationChange::Promoted);
        let id = self.state.new_history_id();
        let replication = &mut self.state.replication;
        replication.history.branch(id);
        (replication.stream_db, replication.alone_since) = (None, self.state.clock.now);
        replication.own_keys = SortedMap::default();
        self.close_replicas();
    }

    /// Does one piece of what an input or a command has made due, and returns whether there was any.
    #[inline]
    pub(super) fn step_replication(&mut self) -> bool {
        self.state.replication.is_stirred && self.step_stirred()
    }

    fn step_stirred(&mut self) -> bool {
        if !self.step_link() {
            self.state.replication.is_stirred = false;
            self.state.stop_hiding_if_done();
            self.settle_waits();
            self.advance_failover();
        }
        true
    }

    /// The connection of a replica, or to the primary, has closed.
    pub(super) fn forget_peer(&mut self, id: ClientId) {
        let replication = &mut self.state.replication;
        if let Some(place) = replication.replicas.iter().position(|replica| replica.client == id) {
            replication.replicas.remove(place);
            replication.alone_since = self.state.clock.now;
        } else {
            self.lose_link(id);
        }
    }

    /// For data that did not come by the stream of writes. Each replica then needs a full synchronization.
    pub(super) fn break_history(&mut self) {
        self.state.begin_history();
        self.close_replicas();
    }

    fn report(&mut self, change: ReplicationChange) {
        self.outbox.emit(|| Event::Replication { change });
    }

    /// `by` is the client whose command is running.
    fn send_to(&mut self, id: ClientId, mut bytes: Vec<u8>, by: Option<ClientId>) {
        self.charge_bytes(bytes.len());
        self.outbox.push_encoded(&self.state.clients[&id], &mut || std::mem::take(&mut bytes), by);
    }
}

impl State {
    fn configured_primary(&self) -> Option<Address> {
        let setting = self.config.get("replicaof");
        let (host, port) = str::from_utf8(&setting).ok()?.rsplit_once(' ')?;
        let port = port.parse::<u16>().ok().filter(|_| self.replication.may_dial)?;
        Some(Address { host: host.into(), port: port.into() })
    }

    fn check_may_dial(&self, command: &str) -> Result<()> {
        if self.replication.may_dial && self.host.is_none() {
            return Ok(());
        }
        let reason = " is refused: this Resplay never opens a connection itself. A Redis can be its replica, and the \
                      page runs several servers";
        Err(Error::quoting("ERR ", command.as_bytes(), reason))
    }
}

impl ControlContext<'_> {
    /// Returns whether that is a change.
    pub fn follow(&mut self, primary: Option<Address>) -> Result<bool> {
        if primary.is_some() {
            self.state().check_may_dial("REPLICAOF")?;
        }
        Ok(self.server.set_primary(primary))
    }
}
