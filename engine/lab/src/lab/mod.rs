//! Servers with named terminals that behave like redis-cli.
//!
//! As with the server, inputs ([`Lab::apply`], [`Lab::set_time`]) only take note. [`Lab::run`] does the work,
//! and [`Lab::drain`] hands out what came of it.

mod checkpoints;
mod clock;
mod debug;
mod files;
mod inputs;
mod journal;
pub mod limits;
mod load;
mod opening;
mod output;
mod servers;
mod simulated;
mod status;
mod terminal;
mod thinning;
mod timeline;
mod transcript_writer;
pub mod watch;
mod work;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{Millis, Options, Output, Server, Snapshot};

pub use inputs::TerminalError;
pub use journal::{Entry, Input, Journal};
pub use opening::{OpenedScript, ScriptOrigin};
pub use output::{
    LabOutput, LabSnapshot, Notice, ReaderSnapshot, RepeatSnapshot, TerminalId, TerminalSnapshot,
};
use terminal::Terminal;
use timeline::History;
pub use timeline::{Change, Seek, TimelineStep};
use transcript_writer::TranscriptWriter;

use crate::cli::Files;
use crate::network::Network;
use crate::snapshots::SnapshotName;
use crate::transcript::Opening;

pub struct Lab {
    network: Network,
    state: LabState,
    history: History,
    outputs: Vec<LabOutput>,
    /// See [`Lab::is_read_only`].
    read_only: Option<Vec<Snapshot>>,
    /// In a [watched](watch) lab: what the server has said to any client, and been asked by it, since this was emptied.
    tapped: Option<Vec<Output>>,
}

/// All that later outputs depend on, besides the network.
#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct LabState {
    terminals: Vec<Terminal>,
    last_terminal_id: TerminalId,
    files: Files,
    now: Millis,
    /// The time that the host has allowed the clock to reach.
    target_time: Millis,
    /// While a step of the timeline lasts, the time up to which all that is due belongs to it.
    step_ends_at: Option<Millis>,
    /// What the terminals' work cost. Every piece of work costs something, so the fuel used names one point in time.
    fuel_used: u64,
    server_has_work: bool,
    forgets_database: bool,
    /// The last real snapshot that was loaded. Its data must not be written into a transcript.
    loaded: Option<SnapshotName>,
    #[borsh(skip)]
    writer: TranscriptWriter,
}

impl LabState {
    /// Roughly what a copy takes.
    fn bytes(&self) -> u64 {
        let files = self.files.values().map(String::len);
        let terminals = self.terminals.iter().map(Terminal::backlog_bytes);
        files.chain(terminals).map(|bytes| bytes as u64).sum()
    }
}

fn server_options(seed: u64, now: Millis) -> Options {
    Options { seed, now, script_ceiling: Some(limits::SCRIPT_CEILING) }
}

impl Lab {
    pub fn new(seed: u64, now: Millis) -> Self {
        Self::on(Network::new(server_options(seed, now)), seed, now)
    }

    fn on(network: Network, seed: u64, now: Millis) -> Self {
        let state = LabState {
            terminals: Vec::new(),
            last_terminal_id: TerminalId(0),
            files: Files::new(),
            now,
            target_time: now,
            step_ends_at: Some(Millis::MAX),
            fuel_used: 0,
            server_has_work: false,
            forgets_database: false,
            loaded: None,
            writer: TranscriptWriter::new(now),
        };
        Self::from_parts(network, state, History::new(seed, now))
    }

    pub(crate) fn opening(opening: Opening) -> Self {
        let mut lab = Self::new(opening.seed, opening.start);
        if opening.forgets_database {
            // It names no terminal, so it cannot be refused.
            _ = lab.apply(Input::ForgetDatabase);
        }
        lab
    }

    /// A lab that carries on from here by itself, if there is a [`Network::checkpoint`] now.
    pub fn fork(&mut self) -> Option<Self> {
        Some(Self::from_parts(
            Network::resume(self.network.checkpoint()?),
            self.state.clone(),
            self.history.clone(),
        ))
    }

    fn from_parts(mut network: Network, state: LabState, history: History) -> Self {
        network.listen(true);
        Self { network, state, history, outputs: Vec::new(), read_only: None, tapped: None }
    }

    /// Works until it has used about `fuel`, and returns whether there is more to do.
    pub fn run(&mut self, fuel: u64) -> bool {
        let limit = self.fuel_used().saturating_add(fuel);
        while self.fuel_used() < limit && self.work_once() {}
        self.advance_idle_clock();
        self.is_working() || self.next_deadline().is_some_and(|deadline| deadline <= self.state.now)
    }

    /// As [`Self::run`] while a job is running, but that job gets no further than other clients' commands take it.
    pub fn run_around_job(&mut self, fuel: u64) -> bool {
        let limit = self.fuel_used().saturating_add(fuel);
        while self.is_running_job() && self.fuel_used() < limit {
            if self.is_settled(None) || !self.work_once() {
                return false;
            }
        }
        true
    }

    fn is_working(&self) -> bool {
        self.state.server_has_work || self.state.terminals.iter().any(Terminal::is_ready)
    }

    pub fn drain(&mut self) -> Vec<LabOutput> {
        std::mem::take(&mut self.outputs)
    }

    /// For what a transcript has to say beside the lab's own outputs.
    pub(crate) fn emit(&mut self, output: LabOutput) {
        self.outputs.push(output);
    }

    pub fn snapshot(&self) -> LabSnapshot {
        self.snapshot_of(None)
    }

    pub fn fuel_used(&self) -> u64 {
        self.network.fuel_used() + self.state.fuel_used
    }

    /// The first one, for queries.
    pub fn server(&self) -> &Server {
        self.network.first()
    }

    /// See [`Server::take_calls`].
    pub(crate) fn take_calls(&mut self) -> Vec<resplay_core::Call> {
        self.network.first_mut().take_calls()
    }

    pub fn journal(&self) -> &Journal {
        &self.history.journal
    }

    pub fn files(&self) -> &Files {
        &self.state.files
    }
}
