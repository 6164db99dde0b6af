//! INFO's `instantaneous_*` figures. As in Redis, they are the mean of the last 16 tenths of a second.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Millis, State};

const TICK_MILLIS: Millis = 100;
const TICKS: Millis = 16;

#[derive(Clone, Copy, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Traffic {
    pub commands: u64,
    pub input_bytes: u64,
    pub output_bytes: u64,
    pub replication_input_bytes: u64,
    pub replication_output_bytes: u64,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Samples {
    /// The totals at the end of the latest ticks in which a command ran, newest first. So an idle server
    /// need not wake to take samples.
    totals: VecDeque<(Millis, Traffic)>,
    /// The server's moves at the newest.
    moves: u64,
}

impl State {
    /// Called before the clock moves on to `next`.
    pub(super) fn sample_traffic(&mut self, next: Millis) {
        let tick = self.clock.now / TICK_MILLIS;
        if next / TICK_MILLIS == tick || self.stats.samples.moves == self.moves {
            return;
        }
        // What has only just arrived belongs to the tick in which it runs.
        let unread: u64 = self.clients.values().map(|client| client.input.size() as u64).sum();
        let totals = Traffic {
            commands: self.stats.commands_run(),
            input_bytes: self.stats.input_bytes.saturating_sub(unread),
            output_bytes: self.output_bytes(),
            replication_input_bytes: self.stats.replication_input_bytes,
            replication_output_bytes: self.stats.replication_output_bytes,
        };
        let samples = &mut self.stats.samples;
        samples.totals.truncate(TICKS as usize);
        samples.totals.push_front((tick, totals));
        samples.moves = self.moves;
    }

    /// For each second.
    pub(crate) fn rates(&self) -> Traffic {
        let before = |tick| {
            let sample = self.stats.samples.totals.iter().find(|(at, _)| *at < tick);
            sample.map_or(Traffic::default(), |(_, totals)| *totals)
        };
        let tick = self.clock.now / TICK_MILLIS;
        let (old, new) = (before(tick - TICKS), before(tick));
        let rate = |old, new: u64| new.saturating_sub(old) * 1000 / (TICKS * TICK_MILLIS) as u64;
        Traffic {
            commands: rate(old.commands, new.commands),
            input_bytes: rate(old.input_bytes, new.input_bytes),
            output_bytes: rate(old.output_bytes, new.output_bytes),
            replication_input_bytes: rate(old.replication_input_bytes, new.replication_input_bytes),
            replication_output_bytes: rate(old.replication_output_bytes, new.replication_output_bytes),
        }
    }
}
