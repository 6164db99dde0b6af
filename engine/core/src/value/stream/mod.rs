//! Redis's stream type: a log that keeps its entries, and the groups that read it.

mod group;
mod id;
mod log;
mod nodes;
mod producers;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use group::{Group, Pending};
pub use id::StreamId;
pub use log::Log;
pub use producers::Producers;

use super::Kind;
use crate::Bytes;
use crate::keyspace::EventClasses;

const RECORD_OVERHEAD: u64 = 96;

/// Names and values, in turn.
pub type Fields = Rc<[Bytes]>;

#[derive(Clone, Debug, Default)]
pub struct Stream {
    pub log: Log,
    pub groups: BTreeMap<Bytes, Group>,
    pub producers: Producers,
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
    /// Readies the groups for the deletion of an entry, and returns whether it may go.
    pub fn release(&mut self, id: StreamId, references: References) -> bool {
        match references {
            References::Keep => true,
            References::Acknowledged => !self.groups.values().any(|group| group.needs(id)),
            References::Delete => {
                self.groups.values_mut().for_each(|group| _ = group.acknowledge(id));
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

    /// A stream has few groups, so going through them is cheap.
    fn size(&self) -> u64 {
        let in_groups: usize =
            self.groups.values().map(|group| 1 + group.pending().len() + group.consumers().len()).sum();
        self.log.payload() + RECORD_OVERHEAD * (self.log.len() + self.producers.len() + in_groups) as u64
    }
}
