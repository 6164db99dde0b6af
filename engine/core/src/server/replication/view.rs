//! How replication stands, for views to draw and for a network to reason about.

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;

use super::HistoryId;
use crate::{Bytes, ClientId, Millis, Server};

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
        ReplicationView {
            primary: None,
            id: replication.id.to_string(),
            offset: replication.offset,
            replicas: Vec::new(),
            is_failing_over: false,
        }
    }

    /// The latest thousand, oldest first. A full synchronization leaves them here, so that the lost ones can be told.
    pub fn recent_writes(&self) -> impl DoubleEndedIterator<Item = &RecentWrite> {
        self.state.replication.recent.iter().map(|write| &**write)
    }

    /// Whether a write of any server is part of this server's history, as far as its two ids tell.
    pub fn has_write(&self, write: &RecentWrite) -> bool {
        self.state.replication.includes(write.history, write.offset)
    }
}
