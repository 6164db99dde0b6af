//! Everything that later replies depend on, as one value.

use std::collections::VecDeque;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Options;
use super::blocking::Waiting;
use super::clients::Clients;
use super::clock::Clock;
use super::disk::Disk;
use super::effects::Unit;
use super::keyspace::Keyspace;
use super::pause::Pause;
use super::pubsub::Subscribers;
use super::replication::Replication;
use super::scripting::Sources;
use super::tracking::Trackers;
use super::watch::Watchers;
use crate::activity::slow::SlowCommands;
use crate::config::Config;
use crate::random::Random;
use crate::stats::Stats;
use crate::{ClientId, HostFacts, Millis};

/// Cloning it is cheap: keys and values are shared until one side writes to them.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct State {
    pub(crate) keyspace: Keyspace,
    /// A copy of the keys without what is overdue, while any is. See `keyspace/overdue.rs`.
    pub(crate) visible: Option<Keyspace>,
    pub(crate) sources: Sources,
    pub(crate) disk: Disk,
    pub(crate) replication: Replication,
    pub(crate) config: Rc<Config>,
    /// Absent on the simulated machine.
    pub(crate) host: Option<Rc<HostFacts>>,
    pub(crate) stats: Stats,
    pub(crate) slow: SlowCommands,
    #[borsh(skip)]
    pub(crate) unit: Unit,

    pub(crate) clients: Clients,
    pub(crate) last_client_id: ClientId,
    /// The clients that may have a command to run, in the order that their bytes came.
    pub(crate) runnable: VecDeque<ClientId>,
    pub(crate) subscribers: Subscribers,
    pub(crate) watchers: Watchers,
    pub(crate) waiting: Waiting,
    pub(crate) monitors: Vec<ClientId>,
    pub(crate) trackers: Trackers,
    pub(crate) pause: Option<Pause>,
    /// All that counts towards [`crate::limits::NAME_BYTES`].
    pub(crate) name_bytes: u64,
    /// The sum of all clients' `counted_backlog`.
    pub(crate) backlog: usize,
    /// This server's share of [`crate::limits::TOTAL_BYTES`].
    pub(crate) total_limit: u64,

    pub(crate) clock: Clock,
    pub(crate) random: Random,
    pub(crate) fuel_used: u64,
    /// See [`crate::Server::moves`].
    pub(crate) moves: u64,
    pub(crate) script_ceiling: Option<Millis>,
}

impl State {
    /// At most how much data this holds that `other` does not share.
    pub fn bytes_apart_from(&self, other: &Self) -> u64 {
        let never_shared = self.name_bytes + self.trackers.size() + self.backlog as u64;
        let stream = self.replication.history.offset.abs_diff(other.replication.history.offset);
        never_shared
            + stream.min(self.replication.history.backlog_bytes())
            + self.keyspace.bytes_apart_from(&other.keyspace)
    }

    pub(super) fn new(options: Options) -> Self {
        let mut state = Self {
            keyspace: Keyspace::default(),
            visible: None,
            sources: Sources::default(),
            disk: Disk::new(options.now),
            replication: Replication::default(),
            config: Rc::default(),
            host: None,
            stats: Stats::default(),
            slow: SlowCommands::default(),
            unit: Unit::default(),
            clients: Clients::default(),
            last_client_id: ClientId(0),
            runnable: VecDeque::new(),
            subscribers: Subscribers::default(),
            watchers: Watchers::default(),
            waiting: Waiting::default(),
            monitors: Vec::new(),
            trackers: Trackers::default(),
            pause: None,
            name_bytes: 0,
            backlog: 0,
            total_limit: crate::limits::TOTAL_BYTES,
            clock: Clock::new(options.now),
            random: Random::new(options.seed),
            fuel_used: 0,
            moves: 0,
            script_ceiling: options.script_ceiling,
        };
        state.seed_history(options.seed);
        state
    }
}
