//! `maxmemory`: what counts as used, and which keys go when that is too much.
//!
//! As in Redis the victim is the best of a few keys picked by chance, so an eviction costs the same
//! however many keys there are. Keys are evicted between commands, never inside a script or transaction.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{DATABASES, Entry, EventClasses};
use crate::config::Config;
use crate::server::context::Context;
use crate::server::effects::LAZY_EVICTION;
use crate::{Bytes, Millis, Server, State, limits};

/// What an empty server counts as: about what Redis takes, so that a `maxmemory` holds about as many keys.
pub const STARTUP_MEMORY: u64 = 700 * 1024;
/// Redis remembers this many good candidates from earlier samples. Here they are sampled afresh.
const POOL: u64 = 16;
const FUEL_PER_EVICTION: u64 = 100;
/// A new key's frequency, high enough that it is not evicted before it has had a chance.
const NEW_FREQUENCY: u8 = 5;

/// A `maxmemory-policy` other than `noeviction`.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    only_volatile: bool,
    order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    LeastRecentlyUsed,
    LeastRecentlyModified,
    LeastFrequentlyUsed,
    SoonestToExpire,
    Random,
}

impl Policy {
    pub fn named(name: &str) -> Option<Self> {
        let (keys, order) = name.split_once('-')?;
        let order = match order {
            "lru" => Order::LeastRecentlyUsed,
            "lrm" => Order::LeastRecentlyModified,
            "lfu" => Order::LeastFrequentlyUsed,
            "ttl" => Order::SoonestToExpire,
            _ => Order::Random,
        };
        Some(Self { only_volatile: keys == "volatile", order })
    }

    /// The lowest goes first.
    fn rank(self, entry: &Entry, config: &Config, now: Millis) -> (i64, i64) {
        let turn = entry.usage.turn as i64;
        match self.order {
            Order::LeastRecentlyUsed => (entry.used_at, turn),
            Order::LeastRecentlyModified => (turn, entry.used_at),
            Order::LeastFrequentlyUsed => (entry.usage.frequency(config, now).into(), turn),
            Order::SoonestToExpire => (entry.expires_at.unwrap_or_default(), turn),
            Order::Random => (0, 0),
        }
    }
}

impl Config {
    pub fn counts_frequency(&self) -> bool {
        self.maxmemory_policy.is_some_and(|policy| policy.order == Order::LeastFrequentlyUsed)
    }
}

/// How a key has been used. It is kept up only under a policy that evicts.
#[derive(Clone, Copy, Debug, BorshSerialize, BorshDeserialize)]
pub struct Usage {
    /// The server's fuel at the last use, which orders uses even while the clock stands still.
    turn: u64,
    /// Grows with about the logarithm of the number of uses.
    frequency: u8,
    counted_at: Millis,
}

impl Usage {
    pub fn new(now: Millis) -> Self {
        Self { turn: 0, frequency: NEW_FREQUENCY, counted_at: now }
    }

    pub fn with_frequency(self, frequency: u8) -> Self {
        Self { frequency, ..self }
    }

    /// As OBJECT FREQ reports it: one less for each `lfu-decay-time` since the last use.
    pub fn frequency(&self, config: &Config, now: Millis) -> u8 {
        let periods =
            ((now - self.counted_at).max(0) / 60_000).checked_div(config.lfu_decay_time).unwrap_or(0);
        self.frequency.saturating_sub(u8::try_from(periods).unwrap_or(u8::MAX))
    }
}

impl Context<'_> {
    pub(super) fn note_usage(&mut self, key: &Bytes, is_write: bool) {
        let Some(policy) = self.config().maxmemory_policy else { return };
        let counts =
            if policy.order == Order::LeastRecentlyModified { is_write } else { self.touches_keys() };
        let state = &mut self.server.state;
        let (now, turn) = (state.clock.now, state.fuel_used);
        let Some(usage) = state.keyspace.db_mut(self.db).usage_mut(key) else { return };
        if usage.turn == turn || !counts {
            return;
        }
        let mut frequency = usage.frequency(&state.config, now);
        let is_creation = is_write && usage.turn == 0 && usage.counted_at == now;
        if policy.order == Order::LeastFrequentlyUsed && !is_creation {
            let odds = u64::from(frequency.saturating_sub(NEW_FREQUENCY)) * state.config.lfu_log_factor + 1;
            let is_lucky = state.random.below(odds.min(u32::MAX.into()) as usize) == 0;
            frequency = frequency.saturating_add(is_lucky.into());
        }
        *usage = Usage { turn, frequency, counted_at: now };
    }
}

impl State {
    pub(crate) fn used_memory(&self) -> u64 {
        STARTUP_MEMORY + self.keyspace.size()
    }

    /// Whether a command that is flagged `denyoom` must be refused.
    pub(crate) fn is_out_of_memory(&self) -> bool {
        let is_over = self.keyspace.size() > limits::DATA_BYTES
            || (1..self.used_memory()).contains(&self.config.maxmemory);
        // A replica leaves eviction to its primary, so that the two keep the same keys.
        is_over && !(self.is_replica() && self.config.replica_ignore_maxmemory)
    }

    fn choose_victim(&mut self, policy: Policy) -> Option<(u8, Bytes)> {
        let databases = || (0..DATABASES).map(|db| (db, self.keyspace.db(db)));
        let total: usize = databases().map(|(_, database)| database.key_count(policy.only_volatile)).sum();
        let candidate = |mut place: usize| {
            databases().find_map(|(db, database)| {
                let found = database.key_at(place, policy.only_volatile);
                place = place.saturating_sub(database.key_count(policy.only_volatile));
                found.map(|(key, entry)| (db, key, entry))
            })
        };
        let samples = if policy.order == Order::Random { 1 } else { self.config.maxmemory_samples + POOL };
        let samples = total.min(samples as usize);
        let places =
            (0..samples).map(|place| if samples == total { place } else { self.random.below(total) });
        let (db, key, _) = places
            .filter_map(candidate)
            .min_by_key(|(.., entry)| policy.rank(entry, &self.config, self.clock.now))?;
        Some((db, key.clone()))
    }
}

impl Server {
    /// Evicts one key if one must and can go, and returns whether it did.
    pub(crate) fn step_eviction(&mut self) -> bool {
        let state = &mut self.state;
        let policy =
            state.config.maxmemory_policy.filter(|_| state.is_out_of_memory() && state.pause.is_none());
        let Some((db, key)) = policy.and_then(|policy| state.choose_victim(policy)) else { return false };
        state.fuel_used += FUEL_PER_EVICTION;
        state.stats.evicted_keys += 1;
        let mut ctx = Context::of_server(self, db);
        ctx.remove(&key, EventClasses::EVICTED, "evicted");
        ctx.removal_effect(&key, LAZY_EVICTION);
        self.serve_ready_keys();
        true
    }
}
