//! Replication, in Redis's own protocol.

pub mod view;

use std::collections::VecDeque;
use std::fmt;
use std::hash::Hash;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Fingerprint, Server};
use crate::Millis;
use view::RecentWrite;

/// Names one history of the data. Two servers with the same id and offset hold the same data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct HistoryId([u8; 20]);

impl fmt::Display for HistoryId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Replication {
    pub id: HistoryId,
    pub offset: i64,
    recent: Rc<VecDeque<Rc<RecentWrite>>>,
    may_dial: bool,
    resting_since: Option<Millis>,
}

impl Replication {
    fn includes(&self, history: HistoryId, offset: i64) -> bool {
        history == self.id && offset <= self.offset
    }
}

impl Server {
    /// Gives the server its port, and lets it ask for connections with [`super::Output::Dial`].
    pub fn join_network(&mut self, port: u16) {
        self.state.set_port(port);
        self.state.replication.may_dial = true;
    }

    /// Stops or resumes what happens every second: pings, acknowledgements, timeouts and dialling again.
    pub fn rest_heartbeats(&mut self, rests: bool) {
        self.state.replication.resting_since = rests.then_some(self.state.clock.latest);
    }

    pub fn fingerprint_replication(&self, out: &mut Fingerprint) {
        (self.state.replication.id, self.state.replication.offset).hash(out);
    }
}
