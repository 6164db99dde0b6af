//! The server: its inputs and outputs here, and its parts in the modules below.
//!
//! Inputs ([`Server::connect`], [`Server::receive`], [`Server::disconnect`], [`Server::set_time`]) only
//! take note. [`Server::run`] does the work, and [`Server::poll`] hands out what came of it.

mod admission;
pub mod blocking;
mod clients;
mod clock;
mod connections;
pub mod context;
mod control;
mod dataset;
pub mod disk;
mod dispatch;
pub mod effects;
mod fingerprint;
mod job;
pub mod keyspace;
mod obey;
mod outbox;
mod pause;
mod progress;
pub mod pubsub;
pub mod recreate;
pub mod replication;
pub mod scripting;
mod state;
pub mod tracking;
pub mod watch;

pub use control::ControlContext;
pub use disk::Stop;
pub use fingerprint::{Details, Fingerprint};
pub use outbox::{Call, Output};
pub use progress::JobProgress;
pub use state::State;

use crate::{Bytes, ClientId, Millis};
use job::Job;
use keyspace::DATABASES;
use outbox::Outbox;
use scripting::Machines;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub now: Millis,
    /// The milliseconds of budget after which a script is stopped or parked. Redis has no such thing.
    pub script_ceiling: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Nothing more happens until the next input or [`Server::next_deadline`].
    Idle,
    /// The fuel ran out first.
    Working,
}

pub struct Server {
    pub(crate) state: State,
    pub(crate) outbox: Outbox,
    /// The script or transaction that has the server to itself.
    pub(crate) job: Option<Job>,
    pub(crate) machines: Machines,
}

impl Server {
    pub fn new(options: Options) -> Self {
        Self::resume(State::new(options))
    }

    /// A server that carries on from a [`Self::checkpoint`].
    pub fn resume(state: State) -> Self {
        Self { state, outbox: Outbox::default(), job: None, machines: Machines::default() }
    }

    /// As [`Self::resume`], in place. It is quicker, because compiled scripts are kept.
    pub fn restore(&mut self, state: State) {
        self.machines.forget_libraries();
        (self.state, self.outbox, self.job) = (state, Outbox::default(), None);
    }

    /// A copy of everything that later replies depend on.
    ///
    /// There is none in the middle of a script or EXEC, nor while a library holds what its functions left in
    /// its local variables. To get to such a point, replay from an earlier checkpoint.
    pub fn checkpoint(&mut self) -> Option<State> {
        (self.job.is_none() && self.machines.can_be_rebuilt()).then(|| self.state.clone())
    }

    /// A copy for queries, also where there is no [`Self::checkpoint`]. A server resumed from it must not be run.
    pub fn state_to_look_at(&self) -> State {
        self.state.clone()
    }

    /// Whether a script is over its budget.
    pub fn is_busy(&self) -> bool {
        self.running_script().is_some_and(|script| script.budget.is_spent())
    }

    /// Whether [`Output::Event`]s are wanted. At first they are not.
    pub fn listen(&mut self, has_listener: bool) {
        self.outbox.has_listener = has_listener;
    }

    pub fn connect(&mut self) -> ClientId {
        self.open()
    }

    /// Connects a client that starts in the database where an earlier one was. SELECT would not do: it gets BUSY.
    pub fn connect_in(&mut self, db: u8) -> ClientId {
        let id = self.open();
        if let Some(client) = self.state.clients.get_mut(&id) {
            client.db = db % DATABASES;
        }
        id
    }

    /// The one that connected last.
    pub fn last_client(&self) -> ClientId {
        self.state.last_client_id
    }

    /// Later clients get higher ids than `last`, so that several servers can keep theirs apart.
    pub fn number_clients_after(&mut self, last: ClientId) {
        self.state.last_client_id = self.state.last_client_id.max(last);
    }

    pub fn database_of(&self, client: ClientId) -> Option<u8> {
        self.state.clients.get(&client).map(|client| client.db)
    }

    /// What CLIENT SETNAME and CLIENT SETINFO have said: its own name and its library's. Either may be empty.
    pub fn names_of(&self, client: ClientId) -> Option<(&Bytes, &Bytes)> {
        self.state.clients.get(&client).map(|client| (&client.name, &client.profile.library_name))
    }

    /// Connects a client that has a real socket, whose far end is at `address`.
    pub fn connect_from(&mut self, address: &str) -> ClientId {
        let id = self.open();
        if let Some(client) = self.state.clients.get_mut(&id) {
            (client.address, client.has_socket) = (address.as_bytes().into(), true);
        }
        id
    }

    /// Takes RESP from a client, split anywhere. Bytes from a client that is gone are dropped.
    pub fn receive(&mut self, client: ClientId, bytes: &[u8]) {
        self.buffer_input(client, bytes);
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.hang_up(client);
    }

    /// As CLIENT KILL does: what the client has sent and the server has not begun is lost.
    pub fn kill(&mut self, client: ClientId) {
        self.close(client);
    }

    /// Closes a client that has missed some of its output, as when it left too much of it unread.
    pub fn drop_for_lost_output(&mut self, client: ClientId) {
        self.state.stats.output_overflows += u64::from(self.state.clients.get(&client).is_some());
        self.close(client);
    }

    /// Time never goes back: an earlier `now` is ignored.
    pub fn set_time(&mut self, now: Millis) {
        self.state.clock.latest = self.state.clock.latest.max(now);
    }

    /// Works until it has nothing to do or has used `fuel`, in units of about one Lua instruction.
    ///
    /// Work comes in steps whose size does not depend on `fuel`, and the last one may overshoot. So however
    /// a run is sliced, it passes through the same values of [`Self::fuel_used`].
    pub fn run(&mut self, fuel: u64) -> Activity {
        let limit = self.state.fuel_used.saturating_add(fuel);
        while self.state.fuel_used < limit {
            if !self.step() {
                return Activity::Idle;
            }
        }
        Activity::Working
    }

    /// As [`Self::run`] for a single step, even one that costs no fuel. So it starts one command at most.
    pub fn run_one_step(&mut self) -> Activity {
        if self.step() { Activity::Working } else { Activity::Idle }
    }

    pub fn poll(&mut self) -> Option<Output> {
        self.outbox.take()
    }

    /// The commands that have run since this was last asked. Before it is first asked, none are kept.
    pub fn take_calls(&mut self) -> Vec<Call> {
        self.outbox.calls.replace(Vec::new()).unwrap_or_default()
    }

    /// Whether [`Output::Request`]s are wanted. At first they are not.
    pub fn report_requests(&mut self, are_wanted: bool) {
        self.outbox.reports_requests = are_wanted;
    }

    /// When something next happens by itself, such as a key expiring or a blocked client timing out.
    pub fn next_deadline(&self) -> Option<Millis> {
        if self.job.is_some() { None } else { self.state.next_deadline() }
    }

    pub fn fuel_used(&self) -> u64 {
        self.state.fuel_used
    }

    /// Returns whether there was anything to do.
    pub(crate) fn step(&mut self) -> bool {
        let had_work = match self.job {
            Some(_) => self.step_job(),
            None => {
                self.step_loading()
                    || self.step_broadcasts()
                    || self.step_tracking_limit()
                    || self.step_clock()
                    || self.step_replication()
                    || self.step_eviction()
                    || self.step_client()
            }
        };
        while let Some(client) = self.outbox.next_cut_off() {
            self.drop_for_lost_output(client);
        }
        self.outbox.begin_step();
        had_work
    }
}
