//! How long a command's calls took, for LATENCY HISTOGRAM and INFO's percentiles.

use std::collections::BTreeMap;

use borsh::{BorshDeserialize, BorshSerialize};

/// A duration is rounded up to so many binary digits. That is less than 2% off, and keeps the table small.
const DIGITS_KEPT: u32 = 7;

/// The number of calls, by their microseconds.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Durations(BTreeMap<u64, u64>);

impl Durations {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&mut self, micros: u64) {
        let dropped = (1 << (u64::BITS - micros.leading_zeros()).saturating_sub(DIGITS_KEPT)) - 1;
        *self.0.entry((micros + dropped) & !dropped).or_default() += 1;
    }

    /// Each duration, with the calls that took at most that long.
    pub fn cumulative(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().scan(0, |calls, (&micros, count)| {
            *calls += count;
            Some((micros, *calls))
        })
    }

    pub fn percentile(&self, percent: f64) -> u64 {
        let rank = (self.0.values().sum::<u64>() as f64 * percent / 100.0 + 0.5) as u64;
        self.cumulative().find(|&(_, calls)| calls >= rank).map_or(0, |(micros, _)| micros)
    }
}
