//! A map in the order of its keys.

use borsh::{BorshDeserialize, BorshSerialize};

use super::Ranked;
use super::ranked::Items;

/// With `()` for values it is a set.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct SortedMap<K, V = ()>(
    #[borsh(bound(deserialize = "K: BorshDeserialize + Clone, V: BorshDeserialize + Clone"))] Ranked<(K, V)>,
);

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        Self(Ranked::default())
    }
}

impl<K: Clone + Ord, V: Clone> SortedMap<K, V> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn first(&self) -> Option<&(K, V)> {
        self.0.first()
    }

    pub fn last(&self) -> Option<&(K, V)> {
        self.0.last()
    }

    pub fn at(&self, rank: usize) -> &(K, V) {
        self.0.get(rank)
    }

    pub fn iter(&self) -> Items<'_, (K, V)> {
        self.0.range(0..self.len())
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> {
        self.iter().map(|(key, _)| key)
    }

    pub fn starting_at(&self, first: &K) -> Items<'_, (K, V)> {
        self.0.range(self.search(first).0..self.len())
    }

    pub fn after(&self, key: &K) -> Items<'_, (K, V)> {
        self.0.range(self.rank_after(key)..self.len())
    }

    pub fn ending_at(&self, last: &K) -> Items<'_, (K, V)> {
        self.0.range(0..self.rank_after(last))
    }

    /// Both ends are included.
    pub fn between(&self, first: &K, last: &K) -> Items<'_, (K, V)> {
        self.0.range(self.search(first).0..self.rank_after(last))
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.search(key).1
    }

    pub fn contains_key(&self, key: &K) -> bool {
        self.get(key).is_some()
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let rank = self.rank(key)?;
        Some(&mut self.0.get_mut(rank).1)
    }

    pub fn get_or_default(&mut self, key: &K) -> &mut V
    where
        V: Default,
    {
        let (rank, found) = self.search(key);
        if found.is_none() {
            self.0.insert(rank, (key.clone(), V::default()));
        }
        &mut self.0.get_mut(rank).1
    }

    /// Returns the value that the key had.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        let (rank, found) = self.search(&key);
        if found.is_some() {
            return Some(std::mem::replace(&mut self.0.get_mut(rank).1, value));
        }
        self.0.insert(rank, (key, value));
        None
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        let rank = self.rank(key)?;
        Some(self.0.remove(rank).1)
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.0.remove(0))
    }

    fn rank(&self, key: &K) -> Option<usize> {
        let (rank, found) = self.search(key);
        found.map(|_| rank)
    }

    fn rank_after(&self, key: &K) -> usize {
        self.0.search(&|(other, _)| other <= key).0
    }

    /// How many keys are less, and the key's own value.
    fn search(&self, key: &K) -> (usize, Option<&V>) {
        let (rank, next) = self.0.search(&|(other, _)| other < key);
        (rank, next.filter(|(other, _)| other == key).map(|(_, value)| value))
    }
}

impl<K: Clone + Ord + std::hash::Hash, V: Clone + std::hash::Hash> std::hash::Hash for SortedMap<K, V> {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        self.len().hash(out);
        self.iter().for_each(|item| item.hash(out));
    }
}
