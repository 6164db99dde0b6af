//! The counters behind INFO, which CONFIG RESETSTAT clears.

mod durations;
mod rates;

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::error::Error;
use crate::server::keyspace::STARTUP_MEMORY;
use crate::table::Command;
use crate::{Bytes, Millis, State};
use durations::Durations;
use rates::Samples;

/// Scripts can make up error codes without end, so Redis too stops at this many.
const ERROR_CODES: usize = 128;
const ERROR_CODE_BYTES: usize = 32;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Stats {
    pub keyspace_hits: u64,
    pub keyspace_misses: u64,
    pub expired_keys: u64,
    pub expired_fields: u64,
    pub evicted_keys: u64,
    pub evicted_scripts: u64,
    pub millis_out_of_memory: Millis,
    out_of_memory_since: Option<Millis>,
    pub saves: u64,
    pub rewrites: u64,
    pub forks: u64,
    pub connections: u64,
    pub rejected_connections: u64,
    pub failed_logins: u64,
    pub input_overflows: u64,
    pub output_overflows: u64,
    pub full_syncs: u64,
    pub partial_syncs: u64,
    pub refused_partial_syncs: u64,
    pub replication_input_bytes: u64,
    pub replication_output_bytes: u64,
    pub input_bytes: u64,
    /// Added to what the connected clients were sent, wrapping, it gives what was sent since the last reset.
    pub output_offset: u64,
    samples: Samples,
    pub error_replies: u64,
    pub errors: BTreeMap<Bytes, u64>,
    /// By name, in the order of their first use.
    #[borsh(deserialize_with = "crate::image::by_name")]
    pub commands: Vec<(&'static str, CommandStats)>,
    pub lasting: Lasting,
}

/// What CONFIG RESETSTAT leaves alone.
#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Lasting {
    /// The most memory that a write has left in use, and when.
    peak: Option<(u64, Millis)>,
    pub keys_loaded: u64,
    pub keys_expired_on_load: u64,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct CommandStats {
    pub calls: u64,
    pub micros: u64,
    /// Refused before it ran.
    pub rejected: u64,
    /// It ran, and answered with an error.
    pub failed: u64,
    pub durations: Durations,
    pub slow: SlowCalls,
}

/// The calls that went into the slow log.
#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct SlowCalls {
    pub count: u64,
    pub micros: u64,
    pub longest_micros: u64,
}

impl SlowCalls {
    pub fn add(&mut self, micros: u64) {
        *self = self.and(Self { count: 1, micros, longest_micros: micros });
    }

    pub fn and(self, others: Self) -> Self {
        Self {
            count: self.count + others.count,
            micros: self.micros + others.micros,
            longest_micros: self.longest_micros.max(others.longest_micros),
        }
    }
}

impl Stats {
    pub fn commands_run(&self) -> u64 {
        self.commands.iter().map(|(_, command)| command.calls).sum()
    }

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

    /// `output_bytes` is what [`State::output_bytes`] gives now.
    pub fn reset(&mut self, output_bytes: u64) {
        let output_offset = self.output_offset.wrapping_sub(output_bytes);
        *self = Self { output_offset, lasting: self.lasting, ..Self::default() };
    }
}

impl State {
    /// The most memory that was ever in use, and when it first was.
    pub(crate) fn peak_memory(&self) -> (u64, Millis) {
        let peak = self.stats.lasting.peak.unwrap_or((STARTUP_MEMORY, self.clock.started_at));
        let used = self.used_memory();
        if used > peak.0 { (used, self.clock.now) } else { peak }
    }

    pub(crate) fn note_peak_memory(&mut self) {
        self.stats.lasting.peak = Some(self.peak_memory());
    }

    /// Called before the clock moves on to `next`.
    pub(crate) fn count_time_until(&mut self, next: Millis) {
        self.sample_traffic(next);
        if self.is_out_of_memory() {
            self.stats.out_of_memory_since.get_or_insert(self.clock.now);
            self.stats.millis_out_of_memory += next - self.clock.now;
        } else {
            self.stats.out_of_memory_since = None;
        }
    }

    pub(crate) fn millis_out_of_memory_now(&self) -> Millis {
        let since = self.stats.out_of_memory_since.filter(|_| self.is_out_of_memory());
        since.map_or(0, |since| self.clock.now - since)
    }

    pub(crate) fn output_bytes(&self) -> u64 {
        let sent = self.clients.values().map(|client| client.profile.bytes_sent.get());
        sent.fold(self.stats.output_offset, u64::wrapping_add)
    }
}
