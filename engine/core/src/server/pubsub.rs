//! Who listens to what, and how a message reaches them. Nothing is stored, and databases play no part.

use borsh::{BorshDeserialize, BorshSerialize};

use super::ControlContext;
use super::context::Context;
use crate::error::Result;
use crate::event::{Delivery, Subscription, SubscriptionKind, Wildcard};
use crate::memory::{self, entry_size};
use crate::protocol::{Protocol, Reply};
use crate::{Bytes, ClientId, Dict, DictSet, Event, Server, glob};

use SubscriptionKind::{Channel, Pattern, Shard};

pub const KINDS: [SubscriptionKind; 3] = [Channel, Pattern, Shard];

/// One client's subscriptions, by kind.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Subscriptions([DictSet<Bytes>; 3]);

impl Subscriptions {
    pub fn of(&self, kind: SubscriptionKind) -> &DictSet<Bytes> {
        &self.0[kind as usize]
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(DictSet::len).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The count in a confirmation. Channels and patterns are added up; shard channels stand apart.
    pub fn count_for(&self, kind: SubscriptionKind) -> usize {
        if kind == Shard { self.of(Shard).len() } else { self.of(Channel).len() + self.of(Pattern).len() }
    }

    pub fn iter(&self) -> impl Iterator<Item = Subscription> {
        KINDS
            .into_iter()
            .flat_map(|kind| self.of(kind).iter().map(move |name| Subscription { kind, name: name.clone() }))
    }
}

/// The clients behind each name, by kind.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Subscribers([Dict<Bytes, DictSet<ClientId>>; 3]);

impl Subscribers {
    pub fn of(&self, kind: SubscriptionKind) -> &Dict<Bytes, DictSet<ClientId>> {
        &self.0[kind as usize]
    }
}

impl ControlContext<'_> {
    pub fn check_room_to_subscribe(&self, kind: SubscriptionKind, names: &[Bytes]) -> Result<()> {
        let joined = self.state().clients[&self.client_id()].subscriptions.of(kind);
        let new = names.iter().filter(|&name| !joined.contains(name));
        self.state().check_room_for_names(new.map(entry_size).sum())
    }

    pub fn subscribe(&mut self, kind: SubscriptionKind, name: &Bytes) {
        let client = self.client_id();
        if self.client().subscriptions.0[kind as usize].insert(name.clone()) {
            self.server.state.subscribers.0[kind as usize].entry(name.clone()).or_default().insert(client);
            self.server.state.name_bytes += entry_size(name);
            self.emit(|| Event::Subscribed { client, to: Subscription { kind, name: name.clone() } });
        }
    }

    pub fn unsubscribe(&mut self, kind: SubscriptionKind, name: &Bytes) {
        let client = self.client_id();
        self.server.unsubscribe(client, kind, name);
    }

    /// Returns the number of deliveries, which may be more than the number of clients.
    pub fn publish(&mut self, kind: SubscriptionKind, channel: &Bytes, message: &Bytes) -> Result<usize> {
        let matching = if kind == Channel { self.places_of_patterns_for(channel)? } else { Vec::new() };
        Ok(self.0.deliver(self.0.by, kind, channel, message, matching))
    }
}

impl Server {
    fn unsubscribe(&mut self, client: ClientId, kind: SubscriptionKind, name: &Bytes) {
        if !memory::remove_from(&mut self.client(client).subscriptions.0[kind as usize], name) {
            return;
        }
        self.state.name_bytes -= entry_size(name);
        let subscribers = &mut self.state.subscribers.0[kind as usize];
        memory::remove_from(&mut subscribers[name], &client);
        if subscribers[name].is_empty() {
            subscribers.swap_remove(name);
        }
        self.outbox.emit(|| Event::Unsubscribed { client, from: Subscription { kind, name: name.clone() } });
    }

    pub(crate) fn unsubscribe_all(&mut self, client: ClientId) {
        for Subscription { kind, name } in self.client(client).subscriptions.iter().collect::<Vec<_>>() {
            self.unsubscribe(client, kind, &name);
        }
    }
}

/// About what a page spends on one copy of a message, in Lua instructions.
const FUEL_PER_COPY: usize = 200;

impl Context<'_> {
    /// Publishes news of a write, which can no longer be refused. Whoever holds a pattern that takes too long to
    /// match may be missing the message, and is closed, so that it knows.
    pub(super) fn announce(&mut self, channel: &Bytes, message: &Bytes) {
        let (matcher, mut matching) = (self.matcher(), Vec::new());
        let Server { state, outbox, .. } = &mut *self.server;
        for (place, (pattern, clients)) in state.subscribers.of(Pattern).iter().enumerate() {
            match matcher.decide(pattern, channel) {
                Some(is_match) => matching.extend(is_match.then_some(place)),
                None => clients.iter().for_each(|&client| outbox.cut_off(client)),
            }
        }
        matcher.pay(self);
        self.deliver(None, Channel, channel, message, matching);
    }

    /// `by` is the sender that the event names, and `matching` has the places of the patterns that fit the channel.
    fn deliver(
        &mut self,
        by: Option<ClientId>,
        kind: SubscriptionKind,
        channel: &Bytes,
        message: &Bytes,
        matching: Vec<usize>,
    ) -> usize {
        let Server { state, outbox, .. } = &mut *self.server;
        let direct = state.subscribers.of(kind).get_key_value(channel).map(|found| (kind, found));
        let patterns = state.subscribers.of(Pattern);
        let matching = matching.into_iter().filter_map(|place| patterns.get_index(place));

        let mut count: usize = 0;
        let mut deliveries = Vec::new();
        for (kind, (name, clients)) in direct.into_iter().chain(matching.map(|found| (Pattern, found))) {
            let push = Reply::Push(match kind {
                Channel => vec!["message".into(), channel.into(), message.into()],
                Pattern => vec!["pmessage".into(), name.into(), channel.into(), message.into()],
                Shard => vec!["smessage".into(), channel.into(), message.into()],
            });
            let (mut resp2, mut resp3) = (None, None);
            for &client in clients {
                count += 1;
                let receiver = &state.clients[&client];
                let frame = if receiver.protocol == Protocol::Resp2 { &mut resp2 } else { &mut resp3 };
                let mut encode = || frame.get_or_insert_with(|| push.encode(receiver.protocol)).clone();
                if outbox.push_encoded(receiver, &mut encode, self.by) && outbox.has_listener {
                    deliveries.push(delivery(client, Subscription { kind, name: name.clone() }, channel));
                }
            }
        }
        let work = count.saturating_mul(FUEL_PER_COPY + message.len() / 16).saturating_add(patterns.len());
        outbox.emit(|| Event::Published {
            by,
            channel: channel.shown_part(),
            message: message.shown_part(),
            deliveries,
            patterns: if kind == Channel { patterns.len() as u32 } else { 0 },
            trial: if kind == Channel { glob::trial(channel, patterns.keys()) } else { String::new() },
        });
        self.charge(work);
        count
    }

    fn places_of_patterns_for(&mut self, channel: &[u8]) -> Result<Vec<usize>> {
        let (matcher, patterns) = (self.matcher(), self.server.state.subscribers.of(Pattern).keys());
        let found = patterns.enumerate().filter(|(_, pattern)| matcher.matches(pattern, channel));
        let places = found.map(|(place, _)| place).collect();
        matcher.settle(self).and(Ok(places))
    }
}

fn delivery(client: ClientId, via: Subscription, channel: &[u8]) -> Delivery {
    let found = if via.kind == Pattern { glob::wildcards(&via.name, channel) } else { Vec::new() };
    let wildcards =
        found.into_iter().map(|(token, part)| Wildcard { token: token.into(), matched: part.into() });
    Delivery { client, wildcards: wildcards.collect(), via }
}
