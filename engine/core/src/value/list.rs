//! Redis's list type.
//!
//! The elements always sit in one deque. What Redis would call the encoding is only kept for OBJECT ENCODING.

use std::collections::VecDeque;
use std::collections::vec_deque::Iter;
use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::Kind;
use super::listpack::{EMPTY_SIZE, element_size};
use crate::Bytes;
use crate::config::Config;
use crate::server::keyspace::EventClasses;

const ELEMENT_OVERHEAD: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Left,
    Right,
}

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct List {
    elements: VecDeque<Bytes>,
    /// What the elements would take in a listpack.
    packed_bytes: u64,
    is_quicklist: bool,
}

impl List {
    pub fn from_elements(elements: Vec<Bytes>, config: &Config) -> Self {
        let packed_bytes = elements.iter().map(|element| element_size(element)).sum();
        let mut list = Self { elements: elements.into(), packed_bytes, is_quicklist: false };
        list.expect(&[], config);
        list
    }

    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn iter(&self) -> Iter<'_, Bytes> {
        self.elements.iter()
    }

    pub fn range(&self, positions: Range<usize>) -> Iter<'_, Bytes> {
        self.elements.range(positions)
    }

    pub fn get(&self, position: usize) -> Option<&Bytes> {
        self.elements.get(position)
    }

    pub fn peek(&self, end: End) -> Option<&Bytes> {
        match end {
            End::Left => self.elements.front(),
            End::Right => self.elements.back(),
        }
    }

    pub fn push(&mut self, end: End, element: Bytes) {
        self.insert(if end == End::Left { 0 } else { self.len() }, element);
    }

    pub fn insert(&mut self, position: usize, element: Bytes) {
        self.packed_bytes += element_size(&element);
        self.elements.insert(position, element);
    }

    pub fn replace(&mut self, position: usize, element: Bytes) {
        self.packed_bytes += element_size(&element);
        self.packed_bytes -= element_size(&std::mem::replace(&mut self.elements[position], element));
    }

    pub fn pop(&mut self, end: End) -> Option<Bytes> {
        let element = match end {
            End::Left => self.elements.pop_front(),
            End::Right => self.elements.pop_back(),
        }?;
        self.packed_bytes -= element_size(&element);
        if self.len() < self.elements.capacity() / 4 {
            self.elements.shrink_to(2 * self.len());
        }
        Some(element)
    }

    /// Removes up to `limit` copies of `element`, nearest to `end` first.
    /// Returns how many it removed, and how many elements it had to look at.
    pub fn remove(&mut self, element: &Bytes, end: End, limit: usize) -> (usize, usize) {
        let (mut removed, mut kept) = (0, Vec::new());
        while removed < limit
            && let Some(candidate) = self.pop(end)
        {
            if candidate == *element { removed += 1 } else { kept.push(candidate) }
        }
        let visited = removed + kept.len();
        kept.into_iter().rev().for_each(|element| self.push(end, element));
        (removed, visited)
    }

    pub fn is_compact(&self) -> bool {
        !self.is_quicklist
    }

    /// Makes it a quicklist, as one that is loaded in several nodes is.
    pub fn expand(&mut self) {
        self.is_quicklist = true;
    }

    /// Call before adding: Redis gives up the listpack ahead of time, even if the addition then fails.
    pub fn expect(&mut self, additions: &[Bytes], config: &Config) {
        let bytes: u64 = additions.iter().map(|element| element.len() as u64).sum();
        let (max_bytes, max_len) = listpack_limits(config.list_max_listpack_size);
        self.is_quicklist |= EMPTY_SIZE + self.packed_bytes + bytes > max_bytes.unwrap_or(8192)
            || (self.len() + additions.len()) as u64 > max_len;
    }

    /// Call after removing: a list goes back to a listpack once it is down to half of the limit.
    /// Redis also waits until what is left sits in one node of the quicklist, which is not tracked here.
    pub fn compact(&mut self, config: &Config) {
        let (max_bytes, max_len) = listpack_limits(config.list_max_listpack_size);
        self.is_quicklist &= EMPTY_SIZE + self.packed_bytes > max_bytes.map_or(8192, |bytes| bytes / 2)
            || self.len() as u64 > max_len / 2;
    }
}

/// `list-max-listpack-size` is a number of elements, or if negative one of five sizes in bytes.
pub fn listpack_limits(setting: i64) -> (Option<u64>, u64) {
    match setting {
        level @ ..0 => (Some(2048 << level.unsigned_abs().min(5)), u64::MAX),
        len => (None, len.unsigned_abs().max(1)),
    }
}

impl Kind for List {
    const NAME: &'static str = "list";
    const EVENTS: EventClasses = EventClasses::LIST;

    fn encoding(&self) -> &'static str {
        if self.is_quicklist { "quicklist" } else { "listpack" }
    }

    fn size(&self) -> u64 {
        self.packed_bytes + ELEMENT_OVERHEAD * self.len() as u64
    }

    fn is_spent(&self) -> bool {
        self.elements.is_empty()
    }
}
