//! Which history of the data a server is on, how far along it is, and the backlog of its latest bytes.

use std::collections::VecDeque;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::Bytes;

/// A copy of the state copies up to this much of the backlog, and shares the rest.
const CHUNK_BYTES: usize = 4 * 1024;

/// Names one history of the data. Two servers with the same id and offset hold the same data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct HistoryId(pub(super) [u8; 20]);

impl HistoryId {
    pub(crate) fn parse(text: &[u8]) -> Option<Self> {
        let (pairs, []) = text.as_chunks::<2>() else { return None };
        let digit = |byte: u8| char::from(byte).to_digit(16).map(|digit| digit as u8);
        let bytes: Option<Vec<u8>> =
            pairs.iter().map(|&[high, low]| Some(digit(high)? << 4 | digit(low)?)).collect();
        bytes?.try_into().ok().map(Self)
    }
}

impl fmt::Display for HistoryId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct History {
    pub id: HistoryId,
    /// How many bytes of the stream the data holds.
    pub offset: i64,
    /// The history that this one branched from, and the last offset that the two share.
    pub parent: Option<(HistoryId, i64)>,
    /// There is none before the first replica comes.
    pub backlog: Option<Backlog>,
}

impl History {
    /// Goes on under another id. Those who followed the old one this far can still catch up from the backlog.
    pub(super) fn branch(&mut self, id: HistoryId) {
        self.parent = Some((std::mem::replace(&mut self.id, id), self.offset));
    }

    pub(super) fn includes(&self, id: HistoryId, offset: i64) -> bool {
        (id == self.id && offset <= self.offset)
            || self.parent.is_some_and(|(parent, shared)| id == parent && offset <= shared)
    }

    /// What a server at that point has missed, if the backlog still holds all of it.
    pub(super) fn since(&self, id: HistoryId, offset: i64) -> Option<Vec<u8>> {
        let backlog = self.backlog.as_ref().filter(|_| self.includes(id, offset))?;
        backlog.last(self.offset.checked_sub(offset)?.try_into().ok()?)
    }

    pub fn backlog_bytes(&self) -> u64 {
        self.backlog.as_ref().map_or(0, |backlog| backlog.len as u64)
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Backlog {
    chunks: VecDeque<Bytes>,
    tail: Vec<u8>,
    len: usize,
}

impl Backlog {
    /// As in Redis, it drops whole chunks, and so keeps a little more than `size`.
    pub(super) fn add(&mut self, bytes: &[u8], size: usize) {
        for part in bytes.chunks(CHUNK_BYTES) {
            self.tail.extend_from_slice(part);
            if self.tail.len() >= CHUNK_BYTES {
                self.chunks.push_back(std::mem::take(&mut self.tail).into());
            }
        }
        self.len += bytes.len();
        while let Some(oldest) = self.chunks.front().filter(|oldest| self.len - oldest.len() >= size) {
            self.len -= oldest.len();
            self.chunks.pop_front();
        }
    }

    fn last(&self, count: usize) -> Option<Vec<u8>> {
        let mut skipped = self.len.checked_sub(count)?;
        let mut bytes = Vec::with_capacity(count);
        for chunk in self.chunks.iter().map(|chunk| &chunk[..]).chain([&self.tail[..]]) {
            bytes.extend_from_slice(chunk.get(skipped..).unwrap_or_default());
            skipped = skipped.saturating_sub(chunk.len());
        }
        Some(bytes)
    }
}
