//! A consumer group: how far it has read, and what it has been given but has not acknowledged.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{RECORD_OVERHEAD, StreamId};
use crate::shared::SortedMap;
use crate::{Bytes, Millis};

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Group {
    pub last_delivered: StreamId,
    /// Unknown after a jump to an arbitrary ID, or past a deleted entry.
    pub entries_read: Option<u64>,
    pending: SortedMap<StreamId, Pending>,
    /// The pending entries again, by when they were delivered and then by a count of deliveries.
    by_delivery: SortedMap<(Millis, u64), StreamId>,
    consumers: SortedMap<Bytes, Consumer>,
    consumer_name_bytes: u64,
    turns: u64,
}

#[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub struct Pending {
    /// Nobody, after XNACK.
    pub owner: Option<Bytes>,
    pub delivered_at: Millis,
    pub deliveries: i64,
    /// Orders the deliveries within one millisecond.
    pub turn: u64,
}

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Consumer {
    /// The one copy of it that all its pending entries share.
    name: Option<Bytes>,
    pub seen_at: Millis,
    /// When it last got an entry.
    pub active_at: Option<Millis>,
    pub pending: SortedMap<StreamId>,
}

impl Pending {
    /// An entry that was given back counts as idle for ever.
    pub fn has_been_idle(&self, span: Millis, now: Millis) -> bool {
        self.owner.is_none() || now - self.delivered_at >= span
    }
}

impl Group {
    pub fn pending(&self) -> &SortedMap<StreamId, Pending> {
        &self.pending
    }

    pub fn consumers(&self) -> &SortedMap<Bytes, Consumer> {
        &self.consumers
    }

    /// The IDs from `first` on that are pending for one consumer.
    pub fn pending_for(&self, consumer: &Bytes, first: StreamId) -> impl Iterator<Item = StreamId> {
        let mut ids = self.consumers.get(consumer).map(|consumer| consumer.pending.starting_at(&first));
        std::iter::from_fn(move || Some(ids.as_mut()?.next()?.0))
    }

    /// The pending entries that have been idle for `span`, longest first.
    pub fn idle_for(&self, span: Millis, now: Millis) -> impl Iterator<Item = (StreamId, &Pending)> {
        // One that was given back has 0 for its time.
        let earlier = self.by_delivery.ending_at(&((now - span).max(0), u64::MAX));
        earlier
            .filter_map(|(_, id)| Some((*id, self.pending.get(id)?)))
            .filter(move |(_, pending)| pending.has_been_idle(span, now))
    }

    /// The entries that XNACK gave back, in the order that it did.
    pub fn given_back(&self) -> impl Iterator<Item = StreamId> {
        let earliest = self.by_delivery.ending_at(&(0, u64::MAX)).map(|(_, id)| *id);
        earliest.filter(|id| self.pending.get(id).is_some_and(|pending| pending.owner.is_none()))
    }

    /// When one more entry will have been idle for `span`.
    pub fn next_idle_for(&self, span: Millis, now: Millis) -> Option<Millis> {
        let ((delivered_at, _), _) = self.by_delivery.starting_at(&(now - span + 1, 0)).next()?;
        Some(delivered_at.saturating_add(span))
    }

    pub fn size(&self) -> u64 {
        self.consumer_name_bytes + RECORD_OVERHEAD * (1 + self.pending.len() + self.consumers.len()) as u64
    }

    fn consumer(&mut self, name: &Bytes) -> &mut Consumer {
        let consumer = self.consumers.get_or_default(name);
        if consumer.name.is_none() {
            consumer.name = Some(name.clone());
            self.consumer_name_bytes += name.len() as u64;
        }
        consumer
    }

    /// Notes that the consumer was heard from, and returns whether it is new.
    pub fn see(&mut self, name: &Bytes, now: Millis) -> bool {
        let count = self.consumers.len();
        self.consumer(name).seen_at = now;
        self.consumers.len() > count
    }

    pub fn mark_active(&mut self, name: &Bytes, now: Millis) {
        self.consumer(name).active_at = Some(now);
    }

    /// Returns how many pending entries went with the consumer.
    pub fn remove_consumer(&mut self, name: &Bytes) -> Option<usize> {
        let consumer = self.consumers.remove(name)?;
        self.consumer_name_bytes -= name.len() as u64;
        Some(consumer.pending.iter().filter(|(id, _)| self.acknowledge(*id)).count())
    }

    /// Makes the entry pending for `owner`, taking it from whoever had it.
    pub fn assign(&mut self, id: StreamId, owner: Option<&Bytes>, delivered_at: Millis, deliveries: i64) {
        self.acknowledge(id);
        self.turns += 1;
        self.by_delivery.insert((delivered_at, self.turns), id);
        let owner = owner.and_then(|owner| self.add_to_consumer(id, owner));
        self.pending.insert(id, Pending { owner, delivered_at, deliveries, turn: self.turns });
    }

    /// Returns whether the entry was pending for nobody. It keeps its place among the deliveries.
    pub fn give_owner(&mut self, id: StreamId, owner: &Bytes) -> bool {
        if self.pending.get(&id).is_none_or(|pending| pending.owner.is_some()) {
            return false;
        }
        let owner = self.add_to_consumer(id, owner);
        self.pending.get_mut(&id).map(|pending| pending.owner = owner).is_some()
    }

    /// Returns the consumer's own copy of its name.
    fn add_to_consumer(&mut self, id: StreamId, name: &Bytes) -> Option<Bytes> {
        let consumer = self.consumer(name);
        consumer.pending.insert(id, ());
        consumer.name.clone()
    }

    pub fn deliveries(&self, id: StreamId) -> i64 {
        self.pending.get(&id).map_or(0, |pending| pending.deliveries)
    }

    /// Returns whether the entry was pending.
    pub fn acknowledge(&mut self, id: StreamId) -> bool {
        let Some(pending) = self.pending.remove(&id) else { return false };
        self.by_delivery.remove(&(pending.delivered_at, pending.turn));
        if let Some(consumer) = pending.owner.and_then(|owner| self.consumers.get_mut(&owner)) {
            consumer.pending.remove(&id);
        }
        true
    }

    /// Whether the group has yet to read or to acknowledge the entry.
    pub fn needs(&self, id: StreamId) -> bool {
        id > self.last_delivered || self.pending.contains_key(&id)
    }
}
