//! A table by name, in an order that depends only on what was inserted and removed.

use std::hash::Hasher;
use std::ops::Range;
use std::rc::Rc;

use super::index::Index;
use super::pages::Pages;
use crate::Bytes;

/// A table with no more names than this is searched from end to end.
const FEW: usize = 8;

#[derive(Clone, Debug)]
struct Row<V> {
    hash: u32,
    name: Bytes,
    value: V,
}

#[derive(Clone, Debug)]
pub struct SharedDict<V> {
    rows: Pages<Row<V>, 16>,
    index: Option<Rc<Index>>,
}

impl<V> Default for SharedDict<V> {
    fn default() -> Self {
        Self { rows: Pages::default(), index: None }
    }
}

fn hash(name: &[u8]) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(name);
    hasher.finish() as u32
}

impl<V: Clone> SharedDict<V> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn at(&self, place: usize) -> (&Bytes, &V) {
        let row = self.rows.at(place);
        (&row.name, &row.value)
    }

    pub fn value_at_mut(&mut self, place: usize) -> &mut V {
        &mut self.rows.at_mut(place).value
    }

    pub fn range(
        &self,
        places: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (&Bytes, &V)> + ExactSizeIterator {
        places.map(|place| self.at(place))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Bytes, &V)> + ExactSizeIterator {
        self.range(0..self.len())
    }

    pub fn names(&self) -> impl DoubleEndedIterator<Item = &Bytes> + ExactSizeIterator {
        (0..self.len()).map(|place| self.at(place).0)
    }

    pub fn place_of(&self, name: &[u8]) -> Option<usize> {
        self.find(hash(name), name)
    }

    pub fn get(&self, name: &[u8]) -> Option<&V> {
        Some(self.at(self.place_of(name)?).1)
    }

    pub fn get_mut(&mut self, name: &[u8]) -> Option<&mut V> {
        Some(self.value_at_mut(self.place_of(name)?))
    }

    /// A new name goes last. Returns the value that an old one had.
    pub fn insert(&mut self, name: &Bytes, value: V) -> Option<V> {
        let hash = hash(name);
        if let Some(place) = self.find(hash, name) {
            return Some(std::mem::replace(self.value_at_mut(place), value));
        }
        self.insert_row(self.len(), Row { hash, name: name.clone(), value });
        None
    }

    /// The last name takes its place, which SCAN relies on.
    pub fn swap_remove(&mut self, name: &[u8]) -> Option<V> {
        let (place, mut row) = (self.place_of(name)?, self.rows.pop()?);
        let (last_hash, last_place) = (row.hash, self.len());
        if place < last_place {
            std::mem::swap(self.rows.at_mut(place), &mut row);
        }
        if let Some(index) = self.index_to_amend() {
            index.remove(row.hash, place);
            if place < last_place {
                index.relocate(last_hash, last_place, place);
            }
        }
        Some(row.value)
    }

    /// Keeps the order of the others, which takes time in proportion to their number.
    pub fn shift_remove(&mut self, name: &[u8]) -> Option<V> {
        Some(self.remove_row(self.place_of(name)?)?.value)
    }

    /// Takes as long as [`Self::shift_remove`].
    pub fn move_place(&mut self, from: usize, to: usize) {
        if from != to
            && let Some(row) = self.remove_row(from)
        {
            self.insert_row(to, row);
        }
    }

    /// The sum of `size` over the places whose rows `other` does not share.
    pub fn sum_apart_from(&self, other: &Self, size: &dyn Fn(usize) -> u64) -> u64 {
        self.rows.sum_apart_from(&other.rows, size)
    }

    fn find(&self, hash: u32, name: &[u8]) -> Option<usize> {
        let is_wanted = |place| {
            let row = self.rows.at(place);
            row.hash == hash && *row.name == *name
        };
        match &self.index {
            Some(index) => index.find(hash, is_wanted),
            None => (0..self.len()).find(|&place| is_wanted(place)),
        }
    }

    fn insert_row(&mut self, place: usize, row: Row<V>) {
        let (hash, is_last) = (row.hash, place == self.len());
        if is_last {
            self.rows.push(row)
        } else {
            self.rows.insert(place, row)
        }
        if let Some(index) = self.index_to_amend() {
            if !is_last {
                index.shift(place, 1);
            }
            index.add(hash, place);
        }
    }

    fn remove_row(&mut self, place: usize) -> Option<Row<V>> {
        let row = self.rows.remove(place)?;
        let was_last = place == self.len();
        if let Some(index) = self.index_to_amend() {
            index.remove(row.hash, place);
            if !was_last {
                index.shift(place, -1);
            }
        }
        Some(row)
    }

    /// Called after a row has come or gone. A first index has every row, and needs no amending.
    fn index_to_amend(&mut self) -> Option<&mut Index> {
        let len = self.len();
        match self.index.take().filter(|_| len > FEW) {
            Some(index) => {
                let index = if index.suits(len) { index } else { Rc::new(index.resized(len)) };
                return Some(Rc::make_mut(self.index.insert(index)));
            }
            None if len > FEW => {
                let mut index = Index::default().resized(len);
                (0..len).for_each(|place| index.add(self.rows.at(place).hash, place));
                self.index = Some(Rc::new(index));
            }
            None => {}
        }
        None
    }
}

impl<V: Clone + std::hash::Hash> std::hash::Hash for SharedDict<V> {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        self.len().hash(out);
        self.iter().for_each(|row| row.hash(out));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Dict;
    use crate::random::Random;

    #[test]
    fn agrees_with_an_ordinary_table_as_it_grows_and_empties_and_its_clones_stay_as_they_were() {
        let mut random = Random::new(1);
        let (mut dict, mut model) = (SharedDict::default(), Dict::default());
        let mut clones = Vec::new();
        for step in 0..16_000 {
            let is_growing = step < 7000;
            let name = match random.below(model.len() + 1) {
                place if place < model.len() && (!is_growing || step % 4 == 0) => {
                    Bytes::clone(&model.keys()[place])
                }
                _ => Bytes::from(random.below(100_000) as i64),
            };
            match random.below(40) {
                0 => assert_eq!(dict.shift_remove(&name), model.shift_remove(&name)),
                1 if !model.is_empty() => {
                    let (from, to) = (random.below(model.len()), random.below(model.len()));
                    dict.move_place(from, to);
                    model.move_index(from, to);
                }
                roll if roll < if is_growing { 10 } else { 30 } => {
                    assert_eq!(dict.swap_remove(&name), model.swap_remove(&name));
                }
                _ => assert_eq!(dict.insert(&name, step), model.insert(name.clone(), step)),
            }
            assert_eq!(dict.place_of(&name), model.get_index_of(&name));
            if step % 500 == 0 {
                clones.push((dict.clone(), model.clone()));
            }
        }
        assert!(clones.iter().any(|(dict, _)| dict.len() > 3000) && dict.len() < FEW);
        for (dict, model) in clones {
            assert!(dict.iter().eq(&model));
            assert!(model.iter().all(|(name, value)| dict.get(name) == Some(value)));
        }
    }

    #[test]
    fn a_write_parts_a_clone_from_one_page_only() {
        let mut dict = SharedDict::default();
        (0..10_001).for_each(|number| _ = dict.insert(&number.into(), 0));
        let clone = dict.clone();
        dict.insert(&"5000".into(), 1);
        assert_eq!(dict.sum_apart_from(&clone, &|_| 1), 16 + 1);
        assert_eq!(dict.sum_apart_from(&SharedDict::default(), &|_| 1), 10_001);
    }
}
