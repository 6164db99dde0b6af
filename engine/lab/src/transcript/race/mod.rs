//! A race as plain data: what a transcript says of it, and what it expects the search to count.

mod servers;
mod tally;
mod text;

use serde::{Deserialize, Serialize};

pub use servers::Servers;
pub use tally::Tally;

/// The name under which a race's [`Tally`] is printed, as if it were a client's output.
pub const TALLY_CLIENT: &str = "race";

/// Those that show in a race's text or in its tally.
pub(crate) mod limits {
    pub const CLIENTS: usize = 8;
    /// In one schedule. A retry loop may never end by itself.
    pub const STEPS: usize = 100;
    pub const SERVERS: usize = crate::network::MOST_SERVERS;
    /// In one schedule.
    pub const FAULTS: u8 = 5;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Race {
    /// Absent for one server that never fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "RaceServers"))]
    pub servers: Option<Servers>,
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

    /// Says what would keep it from being written into a transcript and read back.
    pub fn check(&self) -> Result<(), String> {
        self.servers.as_ref().map_or(Ok(()), Servers::check)?;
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
