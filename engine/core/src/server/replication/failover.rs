//! FAILOVER: a primary holds back writes until a replica has caught up, and then the two change places. Nothing is lost.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Address, HistoryId, Replica};
use crate::error::{Error, Result};
use crate::server::ControlContext;
use crate::{Millis, Server};

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Failover {
    /// Without one, the first replica to catch up is taken.
    pub target: Option<Address>,
    pub deadline: Option<Millis>,
    /// At the deadline it goes ahead, and else it gives up.
    pub is_forced: bool,
}

impl ControlContext<'_> {
    pub fn start_failover(&mut self, failover: Failover) -> Result<()> {
        let replication = &self.state().replication;
        let target =
            |address: &Address| replication.replicas.iter().find(|replica| replica.address == *address);
        let fault = match failover.target.as_ref().map(target) {
            _ if replication.failover.is_some() => "already in progress.",
            _ if replication.primary.is_some() => "is not valid when server is a replica.",
            _ if replication.replicas.is_empty() => "requires connected replicas.",
            target if failover.is_forced && (target.is_none() || failover.deadline.is_none()) => {
                "with force option requires both a timeout and target HOST and IP."
            }
            Some(None) => "target HOST and PORT is not a replica.",
            Some(Some(replica)) if !replica.is_online() => "target replica is not online.",
            _ => {
                let state = &mut self.server.state;
                state.check_may_dial("FAILOVER")?;
                (state.replication.failover, state.replication.is_stirred) = (Some(failover), true);
                state.pause.get_or_insert_default();
                return Ok(());
            }
        };
        Err(Error::quoting("ERR FAILOVER ", fault.as_bytes(), ""))
    }

    pub fn abort_failover(&mut self) -> Result<()> {
        self.state().replication.failover.as_ref().ok_or(Error::new("ERR No failover in progress."))?;
        self.server.abort_failover();
        Ok(())
    }

    /// The replica's part: its primary has come with PSYNC and FAILOVER.
    pub fn take_over(&mut self, id: &[u8]) -> Result<()> {
        if !self.state().is_replica() {
            return Err(Error::new("ERR PSYNC FAILOVER can't be sent to a master."));
        }
        if HistoryId::parse(id) != Some(self.state().replication.history.id) {
            return Err(Error::new("ERR PSYNC FAILOVER replid must match my replid."));
        }
        self.server.set_primary(None);
        Ok(())
    }
}

impl Server {
    pub(super) fn advance_failover(&mut self) {
        let replication = &mut self.state.replication;
        let Some(failover) = replication.failover.as_mut().filter(|_| replication.primary.is_none()) else {
            return;
        };
        let is_ready = |replica: &&Replica| {
            replica.is_online()
                && replica.acknowledged == replication.history.offset
                && failover.target.as_ref().is_none_or(|target| *target == replica.address)
        };
        let successor = match replication.replicas.iter().find(is_ready) {
            Some(replica) => Some(replica.address.clone()),
            None if failover.deadline.is_none_or(|at| at > self.state.clock.now) => return,
            None if failover.is_forced => failover.target.clone(),
            None => return self.end_failover(),
        };
        failover.deadline = None;
        self.set_primary(successor);
    }

    pub(super) fn abort_failover(&mut self) {
        if self.state.replication.failover.is_some() {
            self.set_primary(None);
            self.end_failover();
        }
    }

    pub(super) fn end_failover(&mut self) {
        if self.state.replication.failover.take().is_some() {
            self.end_pause_for_failover();
        }
    }
}
