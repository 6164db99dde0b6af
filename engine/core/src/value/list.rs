//! Redis's list type.

use std::collections::VecDeque;

use super::Kind;
use crate::Bytes;
use crate::keyspace::EventClasses;

const ELEMENT_OVERHEAD: u64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Left,
    Right,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    elements: VecDeque<Bytes>,
    payload: u64,
}

impl List {
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn push(&mut self, end: End, element: Bytes) {
        self.payload += element.len() as u64;
        match end {
            End::Left => self.elements.push_front(element),
            End::Right => self.elements.push_back(element),
        }
    }

    pub fn pop(&mut self, end: End) -> Option<Bytes> {
        let element = match end {
            End::Left => self.elements.pop_front(),
            End::Right => self.elements.pop_back(),
        }?;
        self.payload -= element.len() as u64;
        Some(element)
    }
}

impl Kind for List {
    const NAME: &'static str = "list";
    const EVENTS: EventClasses = EventClasses::LIST;

    fn encoding(&self) -> &'static str {
        "listpack"
    }

    fn size(&self) -> u64 {
        self.payload + ELEMENT_OVERHEAD * self.len() as u64
    }

    fn is_spent(&self) -> bool {
        self.elements.is_empty()
    }
}
