//! The race explorer: tries every order in which some clients' commands can reach the server.
//! `docs/races.md` is its reference.
//!
//! A [`Search`] counts the schedules of a [`Race`], and a [`Story`] tells one of them step by step. A schedule
//! lists the client that moves at each step, by its place in [`Race::clients`].

mod fault;
mod program;
mod search;
mod story;
mod tally;
mod track;

use serde::{Deserialize, Serialize};

pub use fault::{Fault, Part};
pub use search::Search;
pub use story::{Act, Answer, Standing, Story, Turn};
pub use tally::Tally;
pub use track::Ending;

/// The name under which a transcript hears a race's [`Tally`].
pub const HEARER: &str = "race";

/// Where a search stops. Each is a count and not a time, so a search gives the same answer everywhere.
pub mod limits {
    pub const CLIENTS: usize = 8;
    /// All of a race's text.
    pub const TEXT_BYTES: usize = 100_000;
    /// In one schedule. A retry loop may never end by itself.
    pub const STEPS: usize = 100;
    pub const SCHEDULES: u32 = 1_000_000;
    /// The instructions of one run of a program, of the starting state, of the condition, and of all that the
    /// server does in one schedule. A step is never sliced, so this is what keeps a page live.
    pub const BUDGET: u64 = 2_000_000;
    /// The fuel of a whole search.
    pub const FUEL: u64 = 2_000_000_000;
    /// The commands and replies that a search remembers.
    pub const REMEMBERED_BYTES: usize = 64 << 20;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Race {
    /// The commands that turn an empty server into the starting state.
    pub setup: String,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceProgram[]"))]
    pub programs: Vec<Program>,
    /// The condition in words, if its author gave any.
    pub claim: String,
    /// A script that returns whether the data is right at the end.
    pub condition: String,
    /// Whether each program is sent as one EVAL.
    pub is_eval: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceProgram"))]
pub struct Program {
    /// Each of them runs it.
    pub clients: Vec<String>,
    pub source: String,
}

impl Race {
    /// Each client's name, with the place of its program.
    pub fn clients(&self) -> impl Iterator<Item = (&str, usize)> {
        let programs = self.programs.iter().enumerate();
        programs.flat_map(|(place, program)| program.clients.iter().map(move |name| (name.as_str(), place)))
    }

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

    /// Says what would keep it from being written into a transcript and read back.
    pub fn check_clients(&self) -> Result<(), String> {
        let names: Vec<&str> = self.clients().map(|(name, _)| name).collect();
        if names.is_empty() || self.programs.iter().any(|program| program.clients.is_empty()) {
            return Err("a race needs a program, under a line such as `@client ann bob`".into());
        }
        if names.len() > limits::CLIENTS {
            return Err(format!("a race has {} clients at most", limits::CLIENTS));
        }
        for (place, name) in names.iter().enumerate() {
            if !crate::cli::is_usable_name(name) {
                return Err(format!("`{name}` is no name: use up to 24 letters, digits, `_`, `-` and `.`"));
            }
            if names[..place].contains(name) {
                return Err(format!("{name} is in this race twice"));
            }
        }
        Ok(())
    }
}
