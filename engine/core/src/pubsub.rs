//! Who listens to what, and how a message reaches them. Nothing is stored, and databases play no part.

use crate::context::Context;
use crate::error::Result;
use crate::event::{Delivery, Subscription, SubscriptionKind, Wildcard};
use crate::protocol::{Protocol, Reply};
use crate::{Bytes, ClientId, Dict, DictSet, Event, Server, glob};

use SubscriptionKind::{Channel, Pattern, Shard};

pub const KINDS: [SubscriptionKind; 3] = [Channel, Pattern, Shard];

/// One client's subscriptions, by kind.
#[derive(Clone, Debug, Default)]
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
#[derive(Clone, Debug, Default)]
pub struct Subscribers([Dict<Bytes, DictSet<ClientId>>; 3]);

impl Subscribers {
    pub fn of(&self, kind: SubscriptionKind) -> &Dict<Bytes, DictSet<ClientId>> {
        &self.0[kind as usize]
    }
}

impl Server {
    pub(crate) fn subscribe(&mut self, client: ClientId, kind: SubscriptionKind, name: &Bytes) {
        if self.client(client).subscriptions.0[kind as usize].insert(name.clone()) {
            self.state.subscribers.0[kind as usize].entry(name.clone()).or_default().insert(client);
            self.outbox.emit(|| Event::Subscribed { client, to: Subscription { kind, name: name.clone() } });
        }
    }

    pub(crate) fn unsubscribe(&mut self, client: ClientId, kind: SubscriptionKind, name: &Bytes) {
        if !self.client(client).subscriptions.0[kind as usize].swap_remove(name) {
            return;
        }
        let subscribers = &mut self.state.subscribers.0[kind as usize];
        subscribers[name].swap_remove(&client);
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
    /// Returns the number of deliveries, which may be more than the number of clients.
    pub fn publish(&mut self, kind: SubscriptionKind, channel: &Bytes, message: &Bytes) -> Result<usize> {
        self.publish_as(self.by, kind, channel, message)
    }

    /// `by` is the sender that the event names.
    pub fn publish_as(
        &mut self,
        by: Option<ClientId>,
        kind: SubscriptionKind,
        channel: &Bytes,
        message: &Bytes,
    ) -> Result<usize> {
        let matching = if kind == Channel { self.places_of_patterns_for(channel)? } else { Vec::new() };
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
                outbox.push_encoded(receiver, &mut encode, self.by);
                if outbox.has_listener {
                    deliveries.push(delivery(client, Subscription { kind, name: name.clone() }, channel));
                }
            }
        }
        let work = count.saturating_mul(FUEL_PER_COPY + message.len() / 16).saturating_add(patterns.len());
        outbox.emit(|| Event::Published {
            by,
            channel: channel.clone(),
            message: message.clone(),
            deliveries,
            patterns: if kind == Channel { patterns.len() as u32 } else { 0 },
            trial: if kind == Channel { glob::trial(channel, patterns.keys()) } else { String::new() },
        });
        self.charge(work);
        Ok(count)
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
