//! The counters behind INFO, which CONFIG RESETSTAT clears.

use std::collections::BTreeMap;

use crate::error::Error;
use crate::table::Command;
use crate::{Bytes, State};

/// Scripts can make up error codes without end, so Redis too stops at this many.
const ERROR_CODES: usize = 128;
const ERROR_CODE_BYTES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Stats {
    pub keyspace_hits: u64,
    pub keyspace_misses: u64,
    pub expired_keys: u64,
    pub evicted_keys: u64,
    pub connections: u64,
    pub rejected_connections: u64,
    pub input_overflows: u64,
    pub input_bytes: u64,
    /// Added to what the connected clients were sent, wrapping, it gives what was sent since the last reset.
    pub output_offset: u64,
    pub peak_memory: u64,
    pub error_replies: u64,
    pub errors: BTreeMap<Bytes, u64>,
    /// By name, in the order of their first use.
    pub commands: Vec<(&'static str, CommandStats)>,
}

#[derive(Clone, Debug, Default)]
pub struct CommandStats {
    pub calls: u64,
    pub micros: u64,
    /// Refused before it ran.
    pub rejected: u64,
    /// It ran, and answered with an error.
    pub failed: u64,
    /// At place `n`, the calls that took up to 2^n microseconds and more than half of that.
    pub histogram: Vec<u64>,
}

impl Stats {
    pub fn count_error(&mut self, error: &Error) {
        self.error_replies += 1;
        let is_code = error.code().len() < error.text().len().min(ERROR_CODE_BYTES);
        let code = if is_code { error.code() } else { b"ERR" };
        if let Some(count) = self.errors.get_mut(code) {
            *count += 1;
        } else if self.errors.len() < ERROR_CODES {
            self.errors.insert(code.into(), 1);
        }
    }

    pub fn command(&mut self, command: &Command) -> &mut CommandStats {
        // Each name is in one row of the table, so its address tells it apart, sooner than its letters would.
        let place = self.commands.iter().position(|(name, _)| std::ptr::eq(*name, command.name));
        let place = place.unwrap_or_else(|| {
            self.commands.push((command.name, CommandStats::default()));
            self.commands.len() - 1
        });
        &mut self.commands[place].1
    }
}

impl State {
    pub(crate) fn peak_memory(&self) -> u64 {
        self.stats.peak_memory.max(self.used_memory())
    }

    pub(crate) fn output_bytes(&self) -> u64 {
        let sent = self.clients.values().map(|client| client.profile.bytes_sent.get());
        sent.fold(self.stats.output_offset, u64::wrapping_add)
    }

    pub(crate) fn reset_stats(&mut self) {
        let output_offset = self.stats.output_offset.wrapping_sub(self.output_bytes());
        self.stats = Stats { output_offset, peak_memory: self.stats.peak_memory, ..Stats::default() };
    }
}

impl CommandStats {
    pub fn count_in_histogram(&mut self, micros: u64) {
        let place = micros.next_power_of_two().ilog2() as usize;
        if self.histogram.len() <= place {
            self.histogram.resize(place + 1, 0);
        }
        self.histogram[place] += 1;
    }
}
