//! A consumer group: how far it has read, and what it has been given but has not acknowledged.

use std::collections::{BTreeMap, BTreeSet};

use super::StreamId;
use crate::{Bytes, Millis};

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub last_delivered: StreamId,
    /// Unknown after a jump to an arbitrary ID, or past a deleted entry.
    pub entries_read: Option<u64>,
    pending: BTreeMap<StreamId, Pending>,
    consumers: BTreeMap<Bytes, Consumer>,
    turns: u64,
}

#[derive(Clone, Debug)]
pub struct Pending {
    /// Nobody, after XNACK.
    pub owner: Option<Bytes>,
    pub delivered_at: Millis,
    pub deliveries: i64,
    /// Orders the deliveries within one millisecond.
    pub turn: u64,
}

#[derive(Clone, Debug, Default)]
pub struct Consumer {
    pub seen_at: Millis,
    /// When it last got an entry.
    pub active_at: Option<Millis>,
    pub pending: BTreeSet<StreamId>,
}

impl Pending {
    /// An entry that was given back counts as idle for ever.
    pub fn has_been_idle(&self, span: Millis, now: Millis) -> bool {
        self.owner.is_none() || now - self.delivered_at >= span
    }
}

impl Group {
    pub fn pending(&self) -> &BTreeMap<StreamId, Pending> {
        &self.pending
    }

    pub fn consumers(&self) -> &BTreeMap<Bytes, Consumer> {
        &self.consumers
    }

    /// Notes that the consumer was heard from, and returns whether it is new.
    pub fn see(&mut self, name: &Bytes, now: Millis) -> bool {
        let count = self.consumers.len();
        self.consumers.entry(name.clone()).or_default().seen_at = now;
        self.consumers.len() > count
    }

    pub fn mark_active(&mut self, name: &Bytes, now: Millis) {
        self.consumers.entry(name.clone()).or_default().active_at = Some(now);
    }

    /// Returns how many pending entries went with the consumer.
    pub fn remove_consumer(&mut self, name: &Bytes) -> Option<usize> {
        let consumer = self.consumers.remove(name)?;
        Some(consumer.pending.iter().filter_map(|id| self.pending.remove(id)).count())
    }

    /// Makes the entry pending for `owner`, taking it from whoever had it.
    pub fn assign(&mut self, id: StreamId, owner: Option<&Bytes>, delivered_at: Millis, deliveries: i64) {
        self.acknowledge(id);
        self.turns += 1;
        self.pending
            .insert(id, Pending { owner: owner.cloned(), delivered_at, deliveries, turn: self.turns });
        if let Some(owner) = owner {
            self.consumers.entry(owner.clone()).or_default().pending.insert(id);
        }
    }

    pub fn deliveries(&self, id: StreamId) -> i64 {
        self.pending.get(&id).map_or(0, |pending| pending.deliveries)
    }

    /// Returns whether the entry was pending.
    pub fn acknowledge(&mut self, id: StreamId) -> bool {
        let Some(pending) = self.pending.remove(&id) else { return false };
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
