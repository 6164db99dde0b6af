//! What `XADD … IDMP` remembers, so that a producer's retry does not add its entry twice.

use std::collections::VecDeque;

use borsh::{BorshDeserialize, BorshSerialize};

use super::StreamId;
use crate::config::Config;
use crate::shared::SortedMap;
use crate::{Bytes, Millis};

#[derive(Clone, Debug, Default, Hash, BorshSerialize, BorshDeserialize)]
pub struct Producers {
    /// How long, and how many tokens for each producer.
    pub seconds: u64,
    pub capacity: u64,
    pub added: u64,
    pub duplicates: u64,
    entries: SortedMap<(Bytes, Bytes), StreamId>,
    /// Each producer's tokens, oldest first.
    tokens: SortedMap<Bytes, VecDeque<Bytes>>,
    payload: u64,
    /// How many tokens still counted when the others were last forgotten.
    len_after_sweep: usize,
}

impl Producers {
    pub const MAX_SECONDS: u64 = 86_400;
    pub const MAX_CAPACITY: u64 = 10_000;

    pub fn new(config: &Config) -> Self {
        Self { seconds: config.stream_idmp_duration, capacity: config.stream_idmp_maxsize, ..Self::default() }
    }

    pub fn allows(seconds: u64, capacity: u64) -> bool {
        (1..=Self::MAX_SECONDS).contains(&seconds) && (1..=Self::MAX_CAPACITY).contains(&capacity)
    }

    /// Another setting makes it forget everything.
    pub fn configure(&mut self, seconds: u64, capacity: u64) -> bool {
        let differs = (seconds, capacity) != (self.seconds, self.capacity);
        if differs {
            *self =
                Self { seconds, capacity, added: self.added, duplicates: self.duplicates, ..Self::default() };
        }
        differs
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn payload(&self) -> u64 {
        self.payload
    }

    pub fn find(&self, producer: &Bytes, token: &Bytes, now: Millis) -> Option<StreamId> {
        let id = *self.entries.get(&(producer.clone(), token.clone()))?;
        (id.ms.saturating_add(self.seconds * 1000) > now as u64).then_some(id)
    }

    pub fn remember(&mut self, producer: &Bytes, token: &Bytes, id: StreamId) {
        self.added += 1;
        let tokens = self.tokens.get_or_default(producer);
        if self.entries.insert((producer.clone(), token.clone()), id).is_some() {
            tokens.retain(|earlier| earlier != token);
        } else {
            self.payload += (producer.len() + token.len()) as u64;
        }
        tokens.push_back(token.clone());
        if tokens.len() as u64 > self.capacity
            && let Some(oldest) = tokens.pop_front()
        {
            self.payload -= (producer.len() + oldest.len()) as u64;
            self.entries.remove(&(producer.clone(), oldest));
        }
    }

    /// Forgets the tokens that no longer count, whenever their number has doubled.
    pub fn sweep(&mut self, now: Millis) {
        if self.len() <= 2 * self.len_after_sweep {
            return;
        }
        let mut swept = Self { seconds: self.seconds, capacity: self.capacity, ..Self::default() };
        self.remembered(now).for_each(|(producer, token, id)| swept.remember(producer, token, id));
        *self =
            Self { added: self.added, duplicates: self.duplicates, len_after_sweep: swept.len(), ..swept };
    }

    /// Each producer and token that still counts, by producer and oldest first.
    pub fn remembered(&self, now: Millis) -> impl Iterator<Item = (&Bytes, &Bytes, StreamId)> {
        self.tokens.iter().flat_map(move |(producer, tokens)| {
            tokens.iter().filter_map(move |token| Some((producer, token, self.find(producer, token, now)?)))
        })
    }
}
