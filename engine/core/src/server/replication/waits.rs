//! WAIT and WAITAOF: a client waits until its last write has reached enough places. Neither undoes anything.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Replication;
use super::view::ReplicationChange;
use crate::client::{Link, Mode};
use crate::error::{Error, Result};
use crate::protocol::Reply;
use crate::server::ControlContext;
use crate::server::blocking::Wait;
use crate::server::effects::words;
use crate::{ClientId, Millis, Server, State};

const NO_LOG: Error =
    Error::new("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");

/// The acknowledgements that a client waits for.
#[derive(Clone, Copy, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub struct Acks {
    offset: i64,
    replicas: i64,
    /// For WAITAOF: whether this server's own file must be synced too.
    local: Option<bool>,
}

impl Replication {
    pub(in crate::server) fn note_all_synced(&mut self) {
        self.synced_offset = self.history.offset;
    }
}

impl State {
    /// How far the append-only file is synced, if there is one.
    pub(super) fn synced_offset(&self) -> Option<i64> {
        let Replication { history, synced_offset, .. } = &self.replication;
        self.config
            .appendonly
            .then(|| if self.knows_log_is_synced() { history.offset } else { *synced_offset })
    }

    /// Whether the local file has the write, and how many replicas do.
    fn count_acks(&self, acks: Acks) -> (bool, i64) {
        let online = self.replication.replicas.iter().filter(|replica| replica.is_online());
        let offsets = online.map(|it| if acks.local.is_some() { it.synced } else { it.acknowledged });
        (
            self.synced_offset() >= Some(acks.offset),
            offsets.filter(|&offset| offset >= acks.offset).count() as i64,
        )
    }

    fn has_acks(&self, acks: Acks) -> bool {
        let (local, replicas) = self.count_acks(acks);
        replicas >= acks.replicas && (local || acks.local != Some(true))
    }

    fn reply_to_wait(&self, acks: Acks) -> Reply {
        let (local, replicas) = self.count_acks(acks);
        if acks.local.is_some() { Reply::array([local.into(), replicas]) } else { replicas.into() }
    }
}

impl ControlContext<'_> {
    /// `local` is absent for WAIT.
    pub fn wait_for_acks(
        &mut self,
        local: Option<bool>,
        replicas: i64,
        deadline: Option<Millis>,
    ) -> Result<Reply> {
        let acks = Acks { offset: self.client().written_offset, replicas, local };
        let state = &mut self.server.state;
        if local == Some(true) && state.synced_offset().is_none() {
            return Err(NO_LOG);
        }
        let reply = state.reply_to_wait(acks);
        if state.has_acks(acks) {
            return Ok(reply);
        }
        let reply = self.block(Wait::for_acks(acks, deadline), reply)?;
        if self.sequel.is_some() {
            let replication = &mut self.server.state.replication;
            (replication.wants_acks, replication.is_stirred) = (true, true);
        }
        Ok(reply)
    }
}

impl Server {
    /// The append-only file was synced, or switched on or off. Clients may be waiting for that, here or at the primary.
    pub(in crate::server) fn announce_sync(&mut self) {
        self.state.replication.is_stirred = true;
        self.acknowledge_primary();
    }

    /// Asks the replicas how far they are if someone has begun to wait, and answers those who have enough.
    pub(super) fn settle_waits(&mut self) {
        if self.state.pause.is_none() && std::mem::take(&mut self.state.replication.wants_acks) {
            self.tell_replicas(words!["REPLCONF", "GETACK", "*"]);
        }
        for (id, acks) in self.blocked_clients() {
            let Some(acks) = acks else { continue };
            let reply = if acks.local == Some(true) && self.state.synced_offset().is_none() {
                NO_LOG.into()
            } else if self.state.has_acks(acks) {
                self.end_wait_for(id, acks)
            } else {
                continue;
            };
            self.leave_lines(id);
            self.finish_command(id, &reply);
        }
    }

    /// Returns the reply, which says how far the write has got.
    pub(in crate::server) fn end_wait_for(&mut self, client: ClientId, acks: Acks) -> Reply {
        let acknowledged = self.state.count_acks(acks).1 as u32;
        let wanted = acks.replicas.clamp(0, u32::MAX.into()) as u32;
        self.report(ReplicationChange::WaitEnded { client, acknowledged, wanted });
        self.state.reply_to_wait(acks)
    }

    /// A server that becomes a replica can give them nothing that they wait for.
    pub(super) fn dismiss_blocked_clients(&mut self) {
        let error =
            "UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)";
        for (id, _) in self.blocked_clients() {
            self.leave_lines(id);
            self.client(id).link = Link::Closing;
            self.finish_command(id, &Error::new(error).into());
        }
    }

    fn blocked_clients(&self) -> Vec<(ClientId, Option<Acks>)> {
        let blocked = self.state.clients.values().filter_map(|client| match &client.mode {
            Mode::Blocked(blocked) => Some((client.id, blocked.wait.acks)),
            _ => None,
        });
        blocked.collect()
    }
}
