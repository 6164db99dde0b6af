//! The lab that serves the programs.

use std::collections::VecDeque;
use std::io;

use resplay_core::image::KeyParts;
use resplay_core::{ClientId, HostFacts, Millis, Output, Server};
use serde::Deserialize;

use super::history::{Checkpoint, History, Spacing};
use super::tracker::{Act, Fact, Tracker};
use super::{Entry, Moment, News, WatchInput};
use crate::lab::server_options;
use crate::lab::{Input, Lab, TerminalError};
use crate::network::Network;
use crate::snapshots::SnapshotName;

/// A page joins at the oldest of these, which is about 70,000 commands back.
const SPACING: Spacing = Spacing { most: 4, least_apart: 6_000_000, most_apart: 0 };
/// A page starts later if it would otherwise have more to replay than this, as after a runaway script.
const FUEL_TO_JOIN: u64 = 80_000_000;
/// News ends with the entry that takes it past this.
const NEWS_BYTES: u64 = 2 << 20;
const FIRST_TERMINAL: &str = "you";

/// What a page can ask for.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Order {
    /// With the script files that its text may name.
    Give {
        input: Input,
        files: Vec<(String, String)>,
    },
    Drop {
        client: u32,
    },
    Pause,
    Resume,
}

pub struct Leader {
    lab: Lab,
    tracker: Tracker,
    history: History,
    outputs: VecDeque<Output>,
    /// The host's time when it was last given.
    wall_time: Millis,
    is_paused: bool,
}

/// An image's head, and then its keys.
pub struct ImageParts {
    head: Option<io::Result<Vec<u8>>>,
    keys: KeyParts,
}

impl Iterator for ImageParts {
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.head.take().or_else(|| self.keys.next())
    }
}

fn pass_on(outputs: &mut VecDeque<Output>) -> impl FnMut(Fact) {
    |fact| match fact {
        Fact::Heard { who, resp: bytes, is_push: true } => {
            outputs.push_back(Output::Push { client: who.client, bytes })
        }
        Fact::Heard { who, resp: bytes, .. } => {
            outputs.push_back(Output::Reply { client: who.client, bytes })
        }
        Fact::Acted { who, act: Act::Closed, .. } => outputs.push_back(Output::Closed { client: who.client }),
        Fact::Reached { lab, .. } => lab.outputs.clear(),
        Fact::Acted { .. } | Fact::Jumped { .. } => {}
    }
}

impl Leader {
    pub fn new(seed: u64, now: Millis) -> Self {
        Self::starting_from(seed, now, None)
    }

    /// The snapshot has been [opened](crate::snapshots).
    pub fn starting_from(seed: u64, now: Millis, snapshot: Option<SnapshotName>) -> Self {
        // Its server joins no network, so it refuses REPLICAOF.
        let options = server_options(seed, now);
        let network = Network::around(Server::new(options), options);
        let (mut plain, tracker) = (Lab::on(network, seed, now), Tracker::new(now));
        plain.add_terminal(FIRST_TERMINAL).expect("the name is usable");
        snapshot.into_iter().for_each(|snapshot| plain.load(snapshot));
        let first =
            Checkpoint::new(tracker.moment(&plain), plain.server().state_to_look_at(), plain.state, tracker);
        let (lab, tracker) = first.restore();
        let history = History::new(first, SPACING);
        Self { lab, tracker, history, outputs: VecDeque::new(), wall_time: now, is_paused: false }
    }

    /// Call it before each input too. The lab's own clock goes on by as much as this one has, unless it is paused.
    pub fn set_time(&mut self, wall_time: Millis) {
        let passed = wall_time.saturating_sub(self.wall_time).max(0);
        self.wall_time += passed;
        if passed > 0 && !self.is_paused {
            self.lab.set_time(self.lab.target_time().saturating_add(passed));
        }
    }

    pub fn connect_from(&mut self, address: &str) -> ClientId {
        self.take(WatchInput::Accept { address: address.into() });
        self.lab.server().last_client()
    }

    pub fn receive(&mut self, client: ClientId, bytes: &[u8]) {
        self.take(WatchInput::Receive { client, bytes: bytes.into() });
    }

    pub fn disconnect(&mut self, client: ClientId) {
        self.take(WatchInput::HangUp(client));
    }

    pub fn drop_for_lost_output(&mut self, client: ClientId) {
        self.take(WatchInput::Overflow(client));
    }

    pub fn describe_host(&mut self, facts: HostFacts) {
        self.take(WatchInput::Describe(facts));
    }

    pub fn obey(&mut self, order: Order) -> Result<(), TerminalError> {
        match order {
            Order::Give { input, files } => {
                return self.try_to_take(WatchInput::Typed { input, files: files.into_iter().collect() });
            }
            Order::Drop { client } => self.take(WatchInput::Kill(ClientId(client))),
            Order::Resume => self.is_paused = false,
            Order::Pause => {
                self.is_paused = true;
                self.lab.stop_catching_up();
            }
        }
        Ok(())
    }

    /// Works until it has used about `fuel`, and returns whether there is more to do.
    pub fn run(&mut self, fuel: u64) -> bool {
        let limit = self.lab.fuel_used().saturating_add(fuel);
        while self.lab.fuel_used() < limit
            && self.tracker.work(&mut self.lab, &mut pass_on(&mut self.outputs))
        {}
        self.history.take_checkpoint_if_due(&mut self.lab, &self.tracker);
        self.history.keep_within_limits(&self.tracker);
        self.lab.fuel_used() >= limit
    }

    /// What the programs are to be sent.
    pub fn poll(&mut self) -> Option<Output> {
        self.outputs.pop_front()
    }

    /// The milliseconds until time alone gives it work.
    pub fn idle_for(&self) -> Option<Millis> {
        let deadline = self.lab.next_deadline().filter(|_| !self.is_paused)?;
        Some(deadline.saturating_sub(self.lab.target_time()))
    }

    pub fn server(&self) -> &Server {
        self.lab.server()
    }

    /// Grows whenever something other than the time has changed.
    pub fn progress(&self) -> u64 {
        self.lab.fuel_used() + self.tracker.entries
    }

    /// There is none if the server could not be copied for a long time: see [`Server::checkpoint`].
    pub fn image(&self) -> Option<ImageParts> {
        let checkpoints = &self.history.checkpoints;
        let is_near =
            |checkpoint: &&Checkpoint| self.lab.fuel_used() - checkpoint.moment.fuel_used <= FUEL_TO_JOIN;
        let Checkpoint { moment, server, lab, tracker, .. } =
            checkpoints.iter().find(is_near).or(checkpoints.back())?;
        Some(ImageParts {
            head: Some(borsh::to_vec(&(moment, server, lab, tracker))),
            keys: server.key_parts(),
        })
    }

    /// For a follower that has had so many entries. There is none if it has fallen too far behind.
    pub fn news(&self, had: u64) -> Option<io::Result<Vec<u8>>> {
        let (journal, present) = (&self.history.journal, self.tracker.moment(&self.lab));
        if !(journal.numbers().start..=journal.numbers().end).contains(&had) {
            return None;
        }
        let mut news = News {
            entries: Vec::new(),
            reach: present,
            commands: present.commands,
            is_paused: self.is_paused,
        };
        let mut bytes = 0;
        for (entries, entry) in (had..).map_while(|number| Some((number, journal.get(number)?))) {
            if bytes > NEWS_BYTES {
                news.reach = Moment { fuel_used: entry.fuel_used, now: entry.now, entries, ..present };
                break;
            }
            bytes += entry.bytes();
            news.entries.push(entry.clone());
        }
        Some(borsh::to_vec(&news))
    }

    fn take(&mut self, input: WatchInput) {
        // Only what comes from a page can be refused.
        _ = self.try_to_take(input);
    }

    /// A refused input goes into the journal too, because it has moved the clock.
    fn try_to_take(&mut self, input: WatchInput) -> Result<(), TerminalError> {
        Tracker::prepare_for_input(&mut self.lab);
        let Moment { fuel_used, now, .. } = self.tracker.moment(&self.lab);
        let outcome = self.tracker.apply(&mut self.lab, &input, &mut pass_on(&mut self.outputs));
        self.history.record(Entry { fuel_used, now, input });
        outcome
    }
}
