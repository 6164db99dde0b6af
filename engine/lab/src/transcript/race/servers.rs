//! The servers of a race and what may befall them: `@replicas` or `@servers`, and `@faults`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceServers"))]
#[serde(rename_all = "camelCase")]
pub struct Servers {
    /// Their ports count up from 6379.
    pub count: u8,
    /// Whether the others start as replicas of the first.
    pub is_replicated: bool,
    /// The most that one schedule has.
    pub faults: u8,
    /// A server is killed, and stays down.
    pub may_crash: bool,
    /// A server is killed, and starts again at once.
    pub may_restart: bool,
}

impl Default for Servers {
    fn default() -> Self {
        Self { count: 1, is_replicated: false, faults: 0, may_crash: true, may_restart: false }
    }
}

impl Servers {
    pub(super) const DIRECTIVES: [&str; 3] = ["replicas", "servers", "faults"];

    /// `name` is one of [`Self::DIRECTIVES`].
    pub(super) fn read(&mut self, name: &str, rest: &str) -> Option<()> {
        let rest = rest.to_ascii_lowercase();
        let mut words = rest.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        let number: u8 = words.next()?.parse().ok()?;
        if name == "faults" {
            (self.faults, self.may_crash, self.may_restart) = (number, false, false);
            for kind in words {
                match kind {
                    "crash" | "crashes" => self.may_crash = true,
                    "restart" | "restarts" => self.may_restart = true,
                    _ => return None,
                }
            }
            self.may_crash |= !self.may_restart;
            return Some(());
        }
        self.count = number.saturating_add(u8::from(name == "replicas"));
        self.is_replicated = name == "replicas" && number > 0;
        words.next().is_none().then_some(())
    }

    pub fn check(&self) -> Result<(), String> {
        if !(1..=limits::SERVERS).contains(&usize::from(self.count)) {
            return Err(format!("a race has from 1 to {} servers, replicas included", limits::SERVERS));
        }
        if self.faults > limits::FAULTS {
            return Err(format!("a race has {} faults at most", limits::FAULTS));
        }
        Ok(())
    }
}

/// Whole lines.
impl fmt::Display for Servers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let name = if self.is_replicated { "replicas" } else { "servers" };
        writeln!(out, "@{name} {}", self.count.saturating_sub(self.is_replicated.into()))?;
        let kinds = match (self.may_crash, self.may_restart) {
            (true, true) => "crash restart",
            (false, true) => "restart",
            (true, false) if self.faults > 0 => "crash",
            _ => return Ok(()),
        };
        writeln!(out, "@faults {} {kinds}", self.faults)
    }
}
