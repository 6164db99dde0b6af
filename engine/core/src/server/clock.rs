//! Time passing: keys expire and blocked clients time out, in the order of their deadlines.

use borsh::{BorshDeserialize, BorshSerialize};

use super::context::Context;
use super::{Server, State};
use crate::Millis;

const FUEL_PER_DEADLINE: u64 = 20;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Clock {
    pub started_at: Millis,
    /// The last time that the host gave.
    pub latest: Millis,
    /// The time that commands see. It catches up with `latest` only between them.
    pub now: Millis,
    /// Each command within one millisecond takes a microsecond, so that TIME can tell them apart.
    pub micros: u16,
    /// No client has been idle for longer, so `timeout` need not look at them all before each command.
    idle_since: Option<Millis>,
}

impl Clock {
    pub fn new(now: Millis) -> Self {
        Self { started_at: now, latest: now, now, micros: 0, idle_since: None }
    }

    /// The Unix time, as TIME gives it.
    pub fn seconds_and_micros(&self) -> (i64, i64) {
        (self.now / 1000, self.now % 1000 * 1000 + i64::from(self.micros))
    }

    pub fn count_command(&mut self) {
        self.micros = (self.micros + 1).min(999);
    }

    /// Called whenever a client may have become idle.
    pub fn expect_idleness(&mut self) {
        self.idle_since.get_or_insert(self.now);
    }
}

#[inline(always)]
fn earlier(first: Option<Millis>, second: Option<Millis>) -> Option<Millis> {
    match (first, second) {
        (Some(first), Some(second)) => Some(first.min(second)),
        (only, None) | (None, only) => only,
    }
}

impl State {
    pub(super) fn move_clock_to(&mut self, time: Millis) {
        if time > self.clock.now {
            self.count_time_until(time);
            (self.clock.now, self.clock.micros) = (time, 0);
        }
    }

    pub(super) fn next_deadline(&self) -> Option<Millis> {
        let expiry = self.visible_keys().next_due().map(|(at, ..)| at);
        let alarm = self.waiting.next_alarm().map(|(at, _)| at);
        let rare = earlier(self.end_of_pause(), self.next_replication_deadline());
        let rare = earlier(rare, self.next_disk_deadline());
        earlier(earlier(expiry, alarm), earlier(rare, self.next_idle_check()))
    }

    fn next_idle_check(&self) -> Option<Millis> {
        self.idle_deadline(self.clock.idle_since?)
    }

    /// When `timeout` closes a connection that has been idle `since`.
    fn idle_deadline(&self, since: Millis) -> Option<Millis> {
        (self.config.timeout > 0).then(|| (since / 1000 + self.config.timeout + 1) * 1000)
    }
}

impl Server {
    /// Deals with the earliest deadline that has passed, and returns whether there was one.
    pub(super) fn step_clock(&mut self) -> bool {
        let latest = self.state.clock.latest;
        let Some(deadline) = self.state.next_deadline().filter(|&at| at <= latest) else {
            self.pass_time_to(latest);
            return false;
        };
        self.pass_time_to(deadline);
        self.state.fuel_used += FUEL_PER_DEADLINE;
        if let Some((_, db, key)) = self.state.visible_keys().next_due().filter(|(at, ..)| *at == deadline) {
            let key = key.clone();
            Context::of_server(self, db).expire_or_hide(&key);
        } else if let Some((_, client)) = self.state.waiting.next_alarm().filter(|(at, _)| *at == deadline) {
            self.ring_alarm(client);
        } else if self.state.next_idle_check() == Some(deadline) {
            self.close_idle_clients();
        } else if self.state.next_replication_deadline() == Some(deadline) {
            self.meet_replication_deadline();
        } else if self.state.end_of_pause() == Some(deadline) {
            self.end_pause();
        }
        self.serve_ready_keys();
        true
    }

    #[inline]
    pub(super) fn pass_time_to(&mut self, time: Millis) {
        if time > self.state.clock.now {
            self.run_disk_until(time);
            self.state.move_clock_to(time);
        }
    }

    fn close_idle_clients(&mut self) {
        let state = &self.state;
        let (mut overdue, mut earliest) = (Vec::new(), None);
        for client in state.clients.values().filter(|client| !state.monitors.contains(&client.id)) {
            match client.idle_since() {
                Some(since) if state.idle_deadline(since) <= Some(state.clock.now) => overdue.push(client.id),
                since => earliest = since.into_iter().chain(earliest).min(),
            }
        }
        self.state.clock.idle_since = earliest;
        overdue.into_iter().for_each(|client| self.close(client));
    }
}
