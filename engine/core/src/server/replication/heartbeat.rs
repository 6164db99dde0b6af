//! What replication does as time passes. Once a second each end of a link speaks, and gives up on one that is silent.

use super::{Replication, Stage};
use crate::server::effects::words;
use crate::{Millis, Server, State};

const SECOND: Millis = 1000;

impl State {
    #[inline]
    pub(in crate::server) fn next_replication_deadline(&self) -> Option<Millis> {
        let replication = &self.replication;
        if replication.history.backlog.is_none() && replication.primary.is_none() {
            return None;
        }
        let failover = replication.failover.as_ref().and_then(|failover| failover.deadline);
        [self.next_heartbeat(), self.next_snapshot(), self.end_of_backlog(), failover]
            .into_iter()
            .flatten()
            .min()
    }

    fn has_peers(&self) -> bool {
        self.is_replica() || !self.replication.replicas.is_empty()
    }

    fn next_heartbeat(&self) -> Option<Millis> {
        (self.has_peers() && self.replication.resting_since.is_none())
            .then_some(self.replication.next_heartbeat)
    }

    fn end_of_backlog(&self) -> Option<Millis> {
        let seconds = self.config.repl_backlog_ttl;
        (seconds > 0 && !self.has_peers()).then(|| self.replication.alone_since + seconds * SECOND)
    }

    /// Called before the server gains a primary or a replica.
    pub(super) fn start_heartbeats(&mut self) {
        if !self.has_peers() {
            self.plan_heartbeat_after(self.clock.now);
        }
    }

    fn plan_heartbeat_after(&mut self, time: Millis) {
        self.replication.next_heartbeat = time + SECOND - (time - self.clock.started_at) % SECOND;
    }

    /// The time in which heartbeats rest does not count.
    pub(crate) fn silence_since(&self, heard_at: Millis) -> Millis {
        (self.replication.resting_since.unwrap_or(self.clock.now) - heard_at).max(0)
    }
}

impl Server {
    /// Stops or resumes what happens every second: pings, acknowledgements, timeouts and dialling again.
    ///
    /// A year has too many seconds to play. So a network that nobody touches lets all its servers rest together. For a
    /// link that was sound it is as if no time had passed, and one that was silent has been so all along.
    pub fn rest_heartbeats(&mut self, rests: bool) {
        let state = &mut self.state;
        let (now, Replication { resting_since, replicas, primary, .. }) =
            (state.clock.latest, &mut state.replication);
        if rests {
            resting_since.get_or_insert(now);
        } else if let Some(since) = resting_since.take() {
            let excuse = |heard_at: &mut Millis, period: Millis| {
                if since - *heard_at <= (period + 1) * SECOND {
                    *heard_at = now.min(*heard_at + (now - since));
                }
            };
            replicas.iter_mut().for_each(|replica| excuse(&mut replica.heard_at, 1));
            primary.iter_mut().for_each(|it| excuse(&mut it.heard_at, state.config.repl_ping_replica_period));
            state.plan_heartbeat_after(now);
        }
    }

    /// The time that [`State::next_replication_deadline`] gave has come.
    pub(in crate::server) fn meet_replication_deadline(&mut self) {
        let state = &mut self.state;
        let has_come = |deadline: Option<Millis>| deadline.is_some_and(|at| at <= state.clock.now);
        if has_come(state.next_snapshot()) {
            self.send_snapshots();
        } else if has_come(state.next_heartbeat()) {
            self.beat();
        } else if has_come(state.end_of_backlog()) {
            state.replication.history.backlog = None;
            state.begin_history();
        } else {
            self.advance_failover();
        }
    }

    fn beat(&mut self) {
        self.state.plan_heartbeat_after(self.state.clock.now);
        let state = &self.state;
        let (config, replication) = (&state.config, &state.replication);
        let is_silent = |heard_at| state.silence_since(heard_at) / SECOND > config.repl_timeout;
        let (mut silent, mut waiting) = (Vec::new(), Vec::new());
        for replica in replication.replicas.iter().filter(|replica| !replica.is_mute) {
            if !replica.is_online() {
                waiting.push(replica.client);
            } else if is_silent(replica.heard_at) {
                silent.push(replica.client);
            }
        }
        let link =
            replication.primary.as_ref().filter(|it| it.stage != Stage::Retry && is_silent(it.heard_at));
        silent.extend(link.and_then(|primary| primary.client));
        // A ping would move the offset that a failover's replica has only so long to reach.
        let pings = (state.clock.now - state.clock.started_at) / SECOND % config.repl_ping_replica_period
            == 0
            && !replication.replicas.is_empty()
            && replication.failover.as_ref().is_none_or(|failover| failover.deadline.is_none());

        silent.into_iter().for_each(|client| self.close(client));
        waiting.into_iter().for_each(|client| self.send_to(client, b"\n".into(), None));
        if pings {
            self.tell_replicas(words!["ping"]);
        }
        self.acknowledge_primary();
        self.dial_now();
    }
}
