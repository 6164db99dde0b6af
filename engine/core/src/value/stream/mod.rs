//! Redis's stream type: a log that keeps its entries, and the groups that read it.

mod group;
mod id;
mod log;
mod nodes;
mod producers;

use std::rc::Rc;

pub use group::{Group, Pending};
pub use id::StreamId;
pub use log::Log;
pub use nodes::NodeEntry;
pub use producers::Producers;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Kind;
use crate::Bytes;
use crate::server::keyspace::EventClasses;
use crate::shared::SortedMap;

pub const RECORD_OVERHEAD: u64 = 96;
const STREAM_OVERHEAD: u64 = 256;

/// Names and values, in turn.
pub type Fields = Rc<[Bytes]>;

pub fn fields_size(fields: &Fields) -> u64 {
    fields.iter().map(|word| word.len() as u64 + 32).sum()
}

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Stream {
    pub log: Log,
    pub producers: Producers,
    groups: SortedMap<Bytes, Group>,
    size_of_groups: u64,
}

/// What deleting an entry does about the groups that have not finished with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum References {
    /// They keep it in their pending lists, as an ID without fields.
    #[default]
    Keep,
    Delete,
    /// It is deleted only once every group has acknowledged it.
    Acknowledged,
}

#[derive(Clone, Copy, Debug)]
pub enum Threshold {
    MaxLen(u64),
    MinId(StreamId),
}

#[derive(Clone, Copy, Debug)]
pub struct Trim {
    pub threshold: Threshold,
    pub is_approximate: bool,
    /// The most entries to remove, or 0 for any number.
    pub limit: u64,
    pub references: References,
}

impl Stream {
    pub fn groups(&self) -> &SortedMap<Bytes, Group> {
        &self.groups
    }

    pub fn insert_group(&mut self, name: &Bytes, group: Group) {
        self.remove_group(name);
        self.size_of_groups += name.len() as u64 + group.size();
        self.groups.insert(name.clone(), group);
    }

    /// Returns whether the group was there.
    pub fn remove_group(&mut self, name: &Bytes) -> bool {
        self.groups
            .remove(name)
            .map(|group| self.size_of_groups -= name.len() as u64 + group.size())
            .is_some()
    }

    pub fn edit_group<R>(&mut self, name: &Bytes, work: impl FnOnce(&Log, &mut Group) -> R) -> Option<R> {
        let group = self.groups.get_mut(name)?;
        self.size_of_groups -= group.size();
        let result = work(&self.log, group);
        self.size_of_groups += group.size();
        Some(result)
    }

    /// Returns whether the entry was pending in that group.
    pub fn acknowledge(&mut self, group: &Bytes, id: StreamId) -> bool {
        self.edit_group(group, |_, group| group.acknowledge(id)) == Some(true)
    }

    /// Readies the groups for the deletion of an entry, and returns whether it may go.
    pub fn release(&mut self, id: StreamId, references: References) -> bool {
        match references {
            References::Keep => true,
            References::Acknowledged => !self.groups.iter().any(|(_, group)| group.needs(id)),
            References::Delete => {
                let holders = self.groups.iter().filter(|(_, group)| group.pending().contains_key(&id));
                for name in holders.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
                    self.acknowledge(&name, id);
                }
                true
            }
        }
    }

    /// Returns how many entries it removed.
    pub fn trim(&mut self, trim: Trim) -> usize {
        let length = self.log.len();
        // Whether `count` more entries, up to `id`, can go.
        let is_excess = |log: &Log, count: u64, id: StreamId| match trim.threshold {
            Threshold::MaxLen(max) => log.len() as u64 >= max + count,
            Threshold::MinId(min) => id < min,
        };
        let mut from = Some(StreamId::MIN);
        while let Some((first, node)) = from.and_then(|from| self.log.nodes().at_or_after(from)) {
            let (last, is_whole) = (node.last, is_excess(&self.log, node.live, node.last));
            let is_over_limit = (1..(length - self.log.len()) as u64 + node.live).contains(&trim.limit);
            if is_over_limit || (trim.is_approximate && !is_whole && trim.references == References::Keep) {
                break;
            }
            let mut next = Some(first);
            while let Some((id, _)) = next.and_then(|next| self.log.range(next, last).next()) {
                if !is_excess(&self.log, 1, id) {
                    break;
                }
                if self.release(id, trim.references) {
                    self.log.remove(id);
                }
                next = id.next();
            }
            from = last.next().filter(|_| is_whole);
        }
        length - self.log.len()
    }
}

impl Kind for Stream {
    const NAME: &'static str = "stream";
    const EVENTS: EventClasses = EventClasses::STREAM;
    const WAKING_EVENTS: &[&str] = &["xadd", "xgroup-destroy"];

    fn encoding(&self) -> &'static str {
        "stream"
    }

    fn size(&self) -> u64 {
        let records = (self.log.len() + self.producers.len()) as u64;
        let payload = self.log.payload() + self.producers.payload() + self.size_of_groups;
        STREAM_OVERHEAD + payload + RECORD_OVERHEAD * records
    }
}
