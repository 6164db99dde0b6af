//! How replication stands, for views to draw and for a network to reason about.

use std::hash::Hash;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;

pub use super::HistoryId;
use super::Stage;
use crate::{Bytes, ClientId, Fingerprint, Millis, Server};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplicationView {
    /// Absent if this server is a primary.
    pub primary: Option<PrimaryView>,
    pub id: String,
    /// The bytes of the stream that it has written or, on a replica, applied.
    pub offset: i64,
    pub replicas: Vec<ReplicaView>,
    pub is_failing_over: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct PrimaryView {
    pub host: Bytes,
    pub port: u16,
    pub link: LinkState,
    /// This server's end of the link. Events name it as the author of what the primary sends.
    pub client: Option<ClientId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LinkState {
    Connecting,
    /// It has asked for the data, and waits for the answer or the snapshot.
    Syncing,
    Connected,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReplicaView {
    pub client: ClientId,
    pub port: u16,
    pub acknowledged: i64,
    /// While it waits for its snapshot: the milliseconds that are left of `repl-diskless-sync-delay`.
    pub snapshot_in: Option<Millis>,
}

/// A command in the stream, other than SELECT, MULTI, EXEC and heartbeats.
#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct RecentWrite {
    pub history: HistoryId,
    /// Where it ends in the stream. A replica has it once its own offset is this or more.
    pub offset: i64,
    pub db: u8,
    /// Its first words, clipped.
    pub command: Vec<Bytes>,
    /// Absent if no client of this server made it: an expiry, an eviction, or what came from its primary.
    pub by: Option<ClientId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ReplicationChange {
    Follows {
        port: u16,
    },
    Promoted,
    /// The replica has replaced its data with its primary's.
    FullSync {
        keys_before: u64,
        keys_after: u64,
    },
    /// The replica goes on from where it was.
    PartialSync,
    LinkLost,
    /// WAIT or WAITAOF was blocked, and has its answer.
    WaitEnded {
        client: ClientId,
        acknowledged: u32,
        wanted: u32,
    },
}

impl Server {
    pub fn replication_view(&self) -> ReplicationView {
        let replication = &self.state.replication;
        let primary = replication.primary.as_ref().map(|primary| PrimaryView {
            host: primary.address.host.clone(),
            port: primary.address.port as u16,
            link: match primary.stage {
                Stage::Dial | Stage::Retry | Stage::Greeting(_) => LinkState::Connecting,
                Stage::Answer | Stage::Snapshot { .. } => LinkState::Syncing,
                Stage::Stream => LinkState::Connected,
            },
            client: primary.client,
        });
        let snapshot_in = self.state.next_snapshot().map(|at| (at - self.state.clock.latest).max(0));
        let replicas = replication.replicas.iter().map(|replica| ReplicaView {
            client: replica.client,
            port: replica.address.port as u16,
            acknowledged: replica.acknowledged,
            snapshot_in: snapshot_in.filter(|_| !replica.is_online()),
        });
        ReplicationView {
            primary,
            id: replication.history.id.to_string(),
            offset: replication.history.offset,
            replicas: replicas.collect(),
            is_failing_over: replication.failover.is_some(),
        }
    }

    /// All that replies depend on, but for the backlog's bytes, which the id and the offset stand for.
    pub fn fingerprint_replication(&self, out: &mut Fingerprint) {
        let (state, replication) = (&self.state, &self.state.replication);
        let history = &replication.history;
        (history.id, history.offset, history.parent, history.backlog.is_some()).hash(out);
        (replication.stream_db, replication.ids_made, &replication.failover).hash(out);
        (state.synced_offset(), state.next_replication_deadline(), replication.replicas.len()).hash(out);
        replication
            .primary
            .as_ref()
            .map(|it| (&it.address, it.stage, state.silence_since(it.heard_at)))
            .hash(out);
        for it in &replication.replicas {
            (&it.address, it.snapshot_at, it.acknowledged, it.synced, state.silence_since(it.heard_at))
                .hash(out);
        }
    }

    /// The latest thousand, oldest first. A full synchronization leaves them here, so that the lost ones can be told.
    pub fn recent_writes(&self) -> impl DoubleEndedIterator<Item = &RecentWrite> {
        self.state.replication.recent.iter().map(|write| &**write)
    }

    /// Whether a write of any server is part of this server's history, as far as its two ids tell.
    pub fn has_write(&self, write: &RecentWrite) -> bool {
        self.state.replication.history.includes(write.history, write.offset)
    }
}
