//! One piece of a network's work, and where each output of a server goes.

use resplay_core::{Activity, Event, Output};

use super::links::Packet;
use super::{Heartbeats, Network, Node};

const FUEL_PER_DELIVERY: u64 = 20;

pub(super) enum Task {
    Run(usize),
    Deliver,
    Hurry,
    Rest,
}

impl Network {
    /// What there is to do at this time, in order. Scripts come after all this, since one may never end.
    pub(super) fn next_task(&self) -> Option<Task> {
        let is_due = |time: Option<_>| time.is_some_and(|time| time <= self.now());
        let is_ready = |node: &Node| {
            (node.has_work || is_due(node.server.next_deadline())) && node.server.job_progress().is_none()
        };
        Some(match self.nodes.iter().position(is_ready) {
            Some(at) => Task::Run(at),
            None if is_due(self.shared.links.next_arrival()) => Task::Deliver,
            None if !self.shared.hurried.is_empty() => Task::Hurry,
            None if is_due(self.shared.heartbeats.end()) => Task::Rest,
            None => return None,
        })
    }

    /// Returns whether there was anything to do.
    pub(super) fn step(&mut self) -> bool {
        let furthest_behind = || {
            let working = self.nodes.iter().enumerate().filter(|(_, node)| node.has_work);
            working.min_by_key(|(_, node)| node.server.fuel_used()).map(|(at, _)| Task::Run(at))
        };
        match self.next_task().or_else(furthest_behind) {
            None => return false,
            Some(Task::Run(at)) => {
                let node = &mut self.nodes[at];
                node.has_work = node.server.run(1) == Activity::Working;
                self.take_outputs(at);
            }
            Some(Task::Deliver) => self.deliver(),
            Some(Task::Hurry) => {
                if let Some(at) = self.shared.hurried.pop().and_then(|port| self.place_of(port)) {
                    self.rouse(at).sync_at_once();
                    self.take_outputs(at);
                }
            }
            Some(Task::Rest) => self.rest_heartbeats(Heartbeats::Resting),
        }
        true
    }

    fn deliver(&mut self) {
        let Some((packet, place, port, client)) = self.shared.links.take_next() else { return };
        self.shared.fuel_used += FUEL_PER_DELIVERY;
        let now = self.now();
        match (packet, client.zip(self.server_mut(port))) {
            (Packet::Open, _) => match self.connect(port, 0) {
                Some(client) => self.shared.links.accept(place, client),
                None => self.shared.links.close(place, now),
            },
            (Packet::Bytes(bytes), Some((client, server))) => server.receive(client, &bytes),
            (Packet::Close, Some((client, server))) => server.disconnect(client),
            (_, None) => {}
        }
        self.take_all_outputs();
    }

    pub(super) fn take_all_outputs(&mut self) {
        (0..self.nodes.len()).for_each(|at| self.take_outputs(at));
    }

    pub(super) fn take_outputs(&mut self, at: usize) {
        let port = self.nodes[at].port;
        let counts_losses = self.has_listener && self.has_several();
        if counts_losses {
            self.shared.losses.note_writes(port, &self.nodes[at].server);
        }
        while let Some(output) = self.nodes[at].server.poll() {
            if counts_losses && let Output::Event(event) = &output {
                self.shared.losses.observe(port, event, &self.nodes);
            }
            if !self.carry(at, &output) {
                self.outputs.push_back((port, output));
            }
        }
    }

    /// Returns whether the output is a matter between servers.
    fn carry(&mut self, at: usize, output: &Output) -> bool {
        let (from, now) = (self.nodes[at].port, self.now());
        let links = &mut self.shared.links;
        match *output {
            Output::Dial { client, port, .. } => {
                links.dial(from, client, port, now);
                self.share_client_ids();
                self.start_heartbeats();
            }
            Output::Reply { client, ref bytes } | Output::Push { client, ref bytes } => {
                let Some(place) = links.place_of(client) else { return false };
                if !links.send(place, bytes, now) {
                    self.rouse(at).drop_for_lost_output(client);
                }
            }
            Output::Closed { client } => {
                let Some(place) = links.place_of(client) else { return false };
                links.close(place, now);
            }
            Output::Event(Event::Connected { client } | Event::Disconnected { client }) => {
                return links.place_of(client).is_some();
            }
            _ => return false,
        }
        true
    }
}
