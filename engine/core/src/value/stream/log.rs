//! A stream's entries, and the counters from which a group's lag is worked out.

use borsh::{BorshDeserialize, BorshSerialize};

use super::nodes::{NodeEntry, Nodes};
use super::{Fields, Group, StreamId, fields_size};
use crate::config::Config;
use crate::shared::SortedMap;

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Log {
    pub last_id: StreamId,
    /// The greatest ID that XDEL has removed. Trimming does not count, since it leaves no gap.
    pub max_deleted: StreamId,
    pub entries_added: u64,
    entries: SortedMap<StreamId, Fields>,
    nodes: Nodes,
    payload: u64,
}

impl Log {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    pub fn payload(&self) -> u64 {
        self.payload + self.nodes.size_of_deleted()
    }

    pub fn get(&self, id: StreamId) -> Option<&Fields> {
        self.entries.get(&id)
    }

    /// Both ends are included.
    pub fn range(
        &self,
        start: StreamId,
        end: StreamId,
    ) -> impl DoubleEndedIterator<Item = (StreamId, &Fields)> {
        self.entries.between(&start, &end).map(|(id, fields)| (*id, fields))
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = (StreamId, &Fields)> {
        self.range(StreamId::MIN, StreamId::MAX)
    }

    pub fn after(&self, id: StreamId) -> impl Iterator<Item = (StreamId, &Fields)> {
        self.entries.after(&id).map(|(id, fields)| (*id, fields))
    }

    pub fn first_id(&self) -> StreamId {
        self.entries.first().map_or(StreamId::MIN, |(id, _)| *id)
    }

    /// `id` must be greater than [`Self::last_id`].
    pub fn append(&mut self, id: StreamId, fields: Fields, config: &Config) {
        self.nodes.add(id, &fields, config);
        self.insert(id, fields);
    }

    /// Adds a node as Redis saved it. Returns whether its entries come after all others, in order.
    pub fn append_node(&mut self, entries: Vec<NodeEntry>) -> bool {
        // Redis can be left with a node whose entries are all deleted.
        if entries.iter().all(|entry| entry.is_deleted) {
            return true;
        }
        let first = entries[0].id;
        if first <= self.last_id {
            return false;
        }
        for NodeEntry { id, fields, is_deleted } in entries {
            if id < first || (!is_deleted && id <= self.last_id) {
                return false;
            }
            self.nodes.add_to(first, id, &fields, is_deleted);
            if !is_deleted {
                self.insert(id, fields);
            }
        }
        true
    }

    /// What each node holds, in the order of the IDs.
    pub fn node_entries(&self) -> impl Iterator<Item = Vec<NodeEntry>> {
        let mut live = self.all();
        self.nodes.iter().map(move |node| {
            let mut entries = node.deleted().to_vec();
            entries.extend(live.by_ref().take(node.live as usize).map(|(id, fields)| NodeEntry {
                id,
                fields: fields.clone(),
                is_deleted: false,
            }));
            entries.sort_unstable_by_key(|entry| (entry.id, !entry.is_deleted));
            entries
        })
    }

    fn insert(&mut self, id: StreamId, fields: Fields) {
        self.payload += fields_size(&fields);
        self.entries.insert(id, fields);
        self.last_id = id;
        self.entries_added = self.entries_added.wrapping_add(1);
    }

    /// Returns whether the entry was there.
    pub fn delete(&mut self, id: StreamId) -> bool {
        let was_there = self.remove(id);
        if was_there {
            self.max_deleted = self.max_deleted.max(id);
        }
        was_there
    }

    pub(super) fn remove(&mut self, id: StreamId) -> bool {
        let Some(fields) = self.entries.remove(&id) else { return false };
        self.payload -= fields_size(&fields);
        self.nodes.remove(id, fields);
        true
    }

    /// Moves the group on to the entry that it is being given.
    pub fn advance(&self, group: &mut Group, id: StreamId) {
        let is_in_step = group.last_delivered >= self.first_id() && !self.has_gap_from(group.last_delivered);
        let counted = group.entries_read.filter(|_| is_in_step).map(|read| read.wrapping_add(1));
        group.entries_read = counted.or_else(|| self.entries_up_to(id));
        group.last_delivered = id;
    }

    /// How many entries the group has yet to read, if the counters can tell.
    pub fn lag(&self, group: &Group) -> Option<u64> {
        let first = self.first_id();
        if self.entries.is_empty() || (group.last_delivered < first && self.max_deleted < first) {
            return Some(self.len() as u64);
        }
        let counted = group.entries_read.filter(|_| !self.has_gap_from(group.last_delivered));
        Some(self.entries_added.wrapping_sub(counted.or_else(|| self.entries_up_to(group.last_delivered))?))
    }

    fn has_gap_from(&self, id: StreamId) -> bool {
        self.max_deleted != StreamId::MIN && id <= self.max_deleted
    }

    /// How many entries had been added when `id` was. That is known only at the two ends.
    pub fn entries_up_to(&self, id: StreamId) -> Option<u64> {
        let first = self.first_id();
        if id != StreamId::MIN && id < self.max_deleted {
            None
        } else if id == self.last_id {
            Some(self.entries_added)
        } else if id <= first && self.max_deleted < first {
            Some(self.entries_added.wrapping_sub(self.len() as u64).wrapping_add((id == first).into()))
        } else {
            None
        }
    }
}
