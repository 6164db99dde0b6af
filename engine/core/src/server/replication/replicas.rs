//! The primary's side: clients that have asked to be replicas, and how each gets the data.

use borsh::{BorshDeserialize, BorshSerialize};

use super::history::Backlog;
use super::{Address, HistoryId, Peer, Replication};
use crate::client::Replies;
use crate::error::{Error, Result};
use crate::server::ControlContext;
use crate::{Bytes, ClientId, Millis, Server, State, limits, rdb};

/// What a client has said of itself with REPLCONF.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Introduction {
    pub host: Option<Bytes>,
    pub port: i64,
    /// It can take a snapshot that never touches a disk. Several such replicas share one, so each waits for others.
    pub takes_diskless: bool,
    /// It understands a new id after CONTINUE.
    pub takes_new_id: bool,
    /// It wants no stream after the snapshot, as with `redis-cli --rdb`.
    pub wants_only_snapshot: bool,
    pub wants_no_keys: bool,
    pub wants_no_functions: bool,
    pub wants_no_compression: bool,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Replica {
    pub client: ClientId,
    pub address: Address,
    /// When it gets its snapshot, if it has yet to.
    pub snapshot_at: Option<Millis>,
    pub acknowledged: i64,
    /// How far its append-only file is synced, or -1 if it has told of none.
    pub(super) synced: i64,
    pub(super) heard_at: Millis,
    /// The offset from which it has been sent the stream.
    joined_at: i64,
    /// It came with SYNC, which is older than offsets and acknowledgements.
    pub(super) is_mute: bool,
    introduction: Introduction,
}

impl Replica {
    pub fn is_online(&self) -> bool {
        self.snapshot_at.is_none()
    }
}

impl State {
    /// The whole seconds since its last acknowledgement.
    pub(crate) fn lag_of(&self, replica: &Replica) -> i64 {
        if replica.is_online() { self.silence_since(replica.heard_at) / 1000 } else { 0 }
    }

    /// Those that count towards `min-replicas-to-write`.
    pub(crate) fn good_replicas(&self) -> u32 {
        let is_good = |it: &&Replica| it.is_online() && self.lag_of(it) <= self.config.min_replicas_max_lag;
        self.replication.replicas.iter().filter(is_good).count() as u32
    }

    pub(super) fn next_snapshot(&self) -> Option<Millis> {
        self.replication.replicas.iter().filter_map(|replica| replica.snapshot_at).min()
    }
}

impl ControlContext<'_> {
    pub fn introduction(&mut self) -> &mut Introduction {
        self.client().introduction.get_or_insert_default()
    }

    pub fn check_may_sync(&mut self) -> Result<()> {
        let replication = &self.state().replication;
        if replication.failover.is_some() {
            return Err(Error::new("NOMASTERLINK Can't SYNC while failing over"));
        }
        if replication.primary.as_ref().is_some_and(|primary| !primary.is_up()) {
            return Err(Error::new("NOMASTERLINK Can't SYNC while not connected with my master"));
        }
        let wishes = self.introduction();
        if (wishes.wants_no_keys || wishes.wants_no_functions) && !wishes.takes_diskless {
            return Err(Error::new("ERR Filtered replica requires EOF capability"));
        }
        Ok(())
    }

    /// Makes the client a replica. `from` is the id and the first offset that PSYNC asks for, and absent for SYNC.
    pub fn add_replica(&mut self, from: Option<(&Bytes, i64)>) {
        let replication = &self.state().replication;
        let missed = from
            .and_then(|(id, next)| replication.history.since(HistoryId::parse(id)?, next.checked_sub(1)?));
        let (now, offset, client) = (self.now(), replication.history.offset, self.client());
        let introduction = client.introduction.as_deref().cloned().unwrap_or_default();
        (client.peer, client.replies) = (Peer::Replica, Replies::Off);
        let host = client.address.rsplitn(2, |&byte| byte == b':').last().unwrap_or_default();
        let replica = Replica {
            client: client.id,
            address: Address {
                host: introduction.host.clone().unwrap_or(host.into()),
                port: introduction.port,
            },
            snapshot_at: None,
            acknowledged: 0,
            synced: -1,
            heard_at: now,
            joined_at: offset,
            is_mute: from.is_none(),
            introduction,
        };
        self.server.stop_pushes(replica.client);
        self.server.state.start_heartbeats();
        match missed {
            Some(missed) => self.server.resume_replica(replica, missed),
            None => {
                self.stats().refused_partial_syncs +=
                    u64::from(from.is_some_and(|(id, _)| !id.starts_with(b"?")));
                self.server.await_snapshot(replica);
            }
        }
    }

    /// REPLCONF ACK. `synced` is what came after FACK.
    pub fn acknowledge(&mut self, offset: i64, synced: Option<i64>) {
        let (id, now) = (self.client_id(), self.now());
        let replication = &mut self.server.state.replication;
        let Some(replica) = replication.replicas.iter_mut().find(|replica| replica.client == id) else {
            return;
        };
        replica.acknowledged = replica.acknowledged.max(offset);
        replica.synced = replica.synced.max(synced.unwrap_or(-1));
        (replica.heard_at, replication.is_stirred) = (now, true);
    }
}

impl Server {
    /// Ends the wait of `repl-diskless-sync-delay` for the replicas that are in it.
    pub fn sync_at_once(&mut self) {
        let now = self.state.clock.now;
        self.state
            .replication
            .replicas
            .iter_mut()
            .flat_map(|it| &mut it.snapshot_at)
            .for_each(|at| *at = now);
    }

    fn resume_replica(&mut self, replica: Replica, missed: Vec<u8>) {
        let (id, state) = (replica.client, &mut self.state);
        let answer = match replica.introduction.takes_new_id {
            true => format!("+CONTINUE {}\r\n", state.replication.history.id),
            false => "+CONTINUE\r\n".into(),
        };
        state.stats.partial_syncs += 1;
        state.stats.replication_output_bytes += missed.len() as u64;
        state.replication.replicas.push(replica);
        self.send_to(id, answer.into(), Some(id));
        if !missed.is_empty() {
            self.send_to(id, missed, Some(id));
        }
    }

    fn await_snapshot(&mut self, mut replica: Replica) {
        let state = &mut self.state;
        state.stats.full_syncs += 1;
        if state.replication.history.backlog.is_none() {
            // Writes have not moved the offset so far, so the id no longer says what the data is.
            state.begin_history();
            state.replication.history.backlog = Some(Backlog::default());
        }
        let (config, replicas) = (&state.config, &mut state.replication.replicas);
        let waiting = replicas.iter().filter(|other| !other.is_online()).count() as u64 + 1;
        let waits = config.repl_diskless_sync
            && replica.introduction.takes_diskless
            && !(1..=waiting).contains(&config.repl_diskless_sync_max_replicas);
        replica.snapshot_at =
            Some(state.clock.now + if waits { config.repl_diskless_sync_delay * 1000 } else { 0 });
        replicas.push(replica);
    }

    /// The first wait is over, and all who wait are served together.
    pub(super) fn send_snapshots(&mut self) {
        if !self.state.is_replica() {
            self.state.replication.stream_db = None;
        }
        while let Some(place) =
            self.state.replication.replicas.iter().position(|replica| !replica.is_online())
        {
            let Replication { replicas, history, .. } = &mut self.state.replication;
            let replica = &mut replicas[place];
            (replica.snapshot_at, replica.heard_at, replica.joined_at) =
                (None, self.state.clock.now, history.offset);
            let Replica { client, is_mute, introduction, .. } = replica.clone();
            if !is_mute {
                let answer = format!("+FULLRESYNC {} {}\r\n", history.id, history.offset);
                self.send_to(client, answer.into(), None);
            }
            let snapshot = self.state.snapshot_for(&introduction);
            self.state.stats.replication_output_bytes += snapshot.len() as u64;
            self.send_to(client, snapshot, None);
            if introduction.wants_only_snapshot {
                self.close(client);
            }
        }
    }

    /// One that has left too much unacknowledged is dropped, so that what waits on its link stays bounded.
    pub(super) fn send_to_replicas(&mut self, bytes: &[u8]) {
        let State { replication, clients, stats, .. } = &mut self.state;
        for replica in replication.replicas.iter().filter(|replica| replica.is_online()) {
            let behind = replication.history.offset - replica.acknowledged.max(replica.joined_at);
            if behind > limits::UNACKNOWLEDGED_BYTES && !replica.is_mute {
                self.outbox.cut_off(replica.client);
            } else if self.outbox.push_encoded(&clients[&replica.client], &mut || bytes.to_vec(), None) {
                stats.replication_output_bytes += bytes.len() as u64;
            }
        }
        self.charge_bytes(bytes.len());
    }

    pub(super) fn close_replicas(&mut self) {
        for replica in std::mem::take(&mut self.state.replication.replicas) {
            self.close(replica.client);
        }
    }
}

impl State {
    /// Its length, and then an RDB file with no line break after it.
    fn snapshot_for(&self, wishes: &Introduction) -> Vec<u8> {
        let mut dataset = self.dataset();
        if wishes.wants_no_keys {
            dataset.keyspace = Default::default();
        }
        if wishes.wants_no_functions {
            dataset.libraries = Default::default();
        }
        let header = rdb::Header {
            created_at: self.clock.now,
            is_aof_base: false,
            replication: self.replication_point(),
            is_compressed: self.config.rdbcompression && !wishes.wants_no_compression,
        };
        let file = rdb::write(&dataset, &header);
        let mut bytes = Vec::new();
        crate::write_header(&mut bytes, b'$', file.len() as i64);
        bytes.extend(file);
        bytes
    }
}
