//! The race explorer: tries every order in which some clients' commands can reach the server.
//! `docs/races.md` is its reference.
//!
//! A [`Search`] counts the schedules of a [`Race`], and a [`Trace`] shows one of them step by step. A schedule
//! lists the number of each step's [`Move`], which for a client is its place in [`Race::clients`].
//!
//! Neither runs a program itself. Each client has a memo of what its program does next after each sequence of
//! replies, and a program runs only where its memo has no entry yet. [`Search::new`] fills the memos from the race's
//! Lua. [`Search::hosted`] leaves that to its caller, who may take as long as it likes: [`Search::run`] stops at a
//! missing entry, [`Search::need`] says which it is, and [`Search::supply`] gives it, as a list of [`Next`].

mod access;
mod database;
mod fault;
pub mod hosted;
mod memo;
mod moves;
mod program;
mod real_data;
mod search;
mod simulation;
mod trace;

pub use fault::{Fault, Part};
pub use memo::Next;
pub use moves::Move;
pub use search::{Method, Need, Search};
pub use simulation::Ending;
pub use trace::{Act, Answer, Role, ServerData, Standing, Trace, Turn};

use crate::transcript::race::{Race, Tally};

/// Where a search stops. Each is a count and not a time, so a search gives the same answer everywhere.
pub mod limits {
    pub use crate::transcript::race::limits::{CLIENTS, FAULTS, SERVERS, STEPS};

    /// All of a race's text.
    pub const TEXT_BYTES: usize = 100_000;
    /// The paths that a search follows. Each is one schedule, or all that go on from a point that it knows.
    pub const WALKS: u32 = 1_000_000;
    /// Past this many different points, and as many schedules as [`WALKS`], a verdict comes before a count.
    pub const COUNTED_POINTS: usize = 30_000;
    pub const REMEMBERED_POINTS: usize = 400_000;
    /// With more data than this, comparing points would cost more than it saves.
    pub const COMPARED_BYTES: u64 = 64 << 10;
    /// The instructions of one run of a program, of the starting state, of the condition, and of all that the
    /// server does in one schedule. A step is never sliced, so this is what keeps a page live.
    pub const BUDGET: u64 = 2_000_000;
    /// The fuel of a whole search.
    pub const FUEL: u64 = 2_000_000_000;
    /// The commands and replies that a search remembers.
    pub const REMEMBERED_BYTES: usize = 64 << 20;
}

impl Race {
    /// The whole search at once, for a caller that may hold the thread.
    pub fn search(&self) -> Result<Search, Fault> {
        let mut search = Search::new(self)?;
        search.run(u64::MAX).map(|_| search)
    }

    /// A longer race can be kept and shared, but not searched.
    fn check_size(&self) -> Result<(), String> {
        let sources = self.programs.iter().map(|program| &program.source);
        match sources.chain([&self.setup, &self.claim, &self.condition]).map(String::len).sum() {
            0..=limits::TEXT_BYTES => Ok(()),
            _ => Err(format!("a race has {} bytes at most", limits::TEXT_BYTES)),
        }
    }
}
