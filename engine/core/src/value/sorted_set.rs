//! Redis's sorted set type: members in the order of their scores, and by name where scores are equal.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Kind, fits_compactly};
use crate::Bytes;
use crate::config::Config;
use crate::server::keyspace::EventClasses;
use crate::shared::{Ranked, SharedDict};

pub const MEMBER_OVERHEAD: u64 = 96;

/// A member and its score, which is never NaN.
pub type Scored = (Bytes, f64);

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct SortedSet {
    scores: SharedDict<f64>,
    order: Ranked<Scored>,
    is_skiplist: bool,
    payload: u64,
}

impl SortedSet {
    pub fn from_members(members: impl IntoIterator<Item = Scored>, config: &Config) -> Self {
        let members: Vec<_> = members.into_iter().collect();
        let mut set = Self::default();
        set.make_room(members.len(), config);
        set.is_skiplist |= members.iter().any(|(member, _)| is_long(member, config));
        for (member, score) in members {
            set.insert(&member, score, config);
        }
        set
    }

    pub fn len(&self) -> usize {
        self.scores.len()
    }

    pub fn is_compact(&self) -> bool {
        !self.is_skiplist
    }

    pub fn could_be_compact(&self, config: &Config) -> bool {
        fits_compactly(self.len(), config.zset_max_listpack_entries)
            && !self.iter().any(|(member, _)| is_long(member, config))
    }

    /// In an order that ZSCAN can walk through while the set changes.
    pub fn scores(&self) -> &SharedDict<f64> {
        &self.scores
    }

    pub fn score(&self, member: &[u8]) -> Option<f64> {
        self.scores.get(member).copied()
    }

    pub fn rank(&self, member: &[u8]) -> Option<usize> {
        Some(self.place(member, self.score(member)?))
    }

    pub fn at(&self, rank: usize) -> &Scored {
        self.order.get(rank)
    }

    pub fn range(&self, ranks: Range<usize>) -> impl DoubleEndedIterator<Item = &Scored> {
        self.order.range(ranks)
    }

    /// From the lowest score up.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Scored> {
        self.range(0..self.len())
    }

    /// The rank of the first member that does not satisfy `is_before`.
    pub fn partition_point(&self, is_before: impl Fn(&Scored) -> bool) -> usize {
        self.order.search(&is_before).0
    }

    /// Redis picks an encoding from how many members a command offers, before it knows how many are new.
    pub fn make_room(&mut self, members: usize, config: &Config) {
        self.is_skiplist |= !fits_compactly(members, config.zset_max_listpack_entries);
    }

    /// Adds the member, or moves it to a new score.
    pub fn insert(&mut self, member: &Bytes, score: f64, config: &Config) {
        let member = match self.score(member) {
            Some(old) => self.order.remove(self.place(member, old)).0,
            None => {
                self.make_room(self.len() + 1, config);
                self.is_skiplist |= is_long(member, config);
                self.payload += member.len() as u64;
                member.clone()
            }
        };
        // A listpack keeps whole scores as integers, which have no negative zero.
        let score = if self.is_compact() && score == 0.0 { 0.0 } else { score };
        self.scores.insert(&member, score);
        self.order.insert(self.place(&member, score), (member, score));
    }

    /// Returns whether the member was there.
    pub fn remove(&mut self, member: &[u8]) -> bool {
        self.rank(member).map(|rank| self.remove_at(rank)).is_some()
    }

    pub fn remove_at(&mut self, rank: usize) -> Scored {
        let (member, score) = self.order.remove(rank);
        self.scores.swap_remove(&member);
        self.payload -= member.len() as u64;
        (member, score)
    }

    fn place(&self, member: &[u8], score: f64) -> usize {
        self.partition_point(|(other, other_score)| (*other_score, &other[..]) < (score, member))
    }
}

fn is_long(member: &[u8], config: &Config) -> bool {
    member.len() as u64 > config.zset_max_listpack_value
}

impl Kind for SortedSet {
    const NAME: &'static str = "zset";
    const EVENTS: EventClasses = EventClasses::SORTED_SET;

    fn encoding(&self) -> &'static str {
        if self.is_skiplist { "skiplist" } else { "listpack" }
    }

    fn size(&self) -> u64 {
        self.payload + MEMBER_OVERHEAD * self.len() as u64
    }

    /// A change copies about as much of the order as of the scores.
    fn bytes_apart_from(&self, other: &Self) -> u64 {
        self.scores
            .sum_apart_from(&other.scores, &|place| MEMBER_OVERHEAD + self.scores.at(place).0.len() as u64)
    }

    fn is_spent(&self) -> bool {
        self.scores.is_empty()
    }
}

impl std::hash::Hash for SortedSet {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        (self.is_skiplist, self.len()).hash(out);
        self.scores.iter().for_each(|(member, score)| (member, score.to_bits()).hash(out));
    }
}
