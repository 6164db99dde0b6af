//! A sequence that inserts, removes and finds by position in logarithmic time: a B-tree whose nodes count
//! the items under them.

use std::ops::Range;

/// The most items in a leaf, and the most children of a branch.
const WIDTH: usize = 64;

#[derive(Clone, Debug)]
pub enum Ranked<T> {
    Leaf(Vec<T>),
    /// No child is empty. Thin ones are not merged, so the depth is that of the largest size it ever had.
    Branch {
        len: usize,
        children: Vec<Ranked<T>>,
    },
}

impl<T> Default for Ranked<T> {
    fn default() -> Self {
        Self::Leaf(Vec::new())
    }
}

impl<T> Ranked<T> {
    pub fn len(&self) -> usize {
        match self {
            Self::Leaf(items) => items.len(),
            Self::Branch { len, .. } => *len,
        }
    }

    /// The number of items at the start that satisfy `is_before`, which no later item may.
    pub fn partition_point(&self, is_before: &impl Fn(&T) -> bool) -> usize {
        match self {
            Self::Leaf(items) => items.partition_point(is_before),
            Self::Branch { children, .. } => {
                let whole = children.partition_point(|child| child.last().is_some_and(is_before));
                let part = children.get(whole).map_or(0, |child| child.partition_point(is_before));
                children[..whole].iter().map(Self::len).sum::<usize>() + part
            }
        }
    }

    pub fn get(&self, mut at: usize) -> &T {
        match self {
            Self::Leaf(items) => &items[at],
            Self::Branch { children, .. } => children[Self::enter(children, &mut at)].get(at),
        }
    }

    pub fn range(&self, positions: Range<usize>) -> impl DoubleEndedIterator<Item = &T> {
        let mut runs = Vec::new();
        self.gather(positions, &mut runs);
        runs.into_iter().flatten()
    }

    pub fn insert(&mut self, at: usize, item: T) {
        if let Some(sibling) = self.insert_or_split(at, item) {
            *self = Self::branch(vec![std::mem::take(self), sibling]);
        }
    }

    pub fn remove(&mut self, mut at: usize) -> T {
        match self {
            Self::Leaf(items) => {
                if items.len() < items.capacity() / 4 {
                    items.shrink_to_fit();
                }
                items.remove(at)
            }
            Self::Branch { len, children } => {
                *len -= 1;
                let index = Self::enter(children, &mut at);
                let item = children[index].remove(at);
                if children[index].len() == 0 {
                    children.remove(index);
                }
                if children.len() == 1 {
                    *self = children.remove(0);
                }
                item
            }
        }
    }

    fn branch(children: Vec<Self>) -> Self {
        Self::Branch { len: children.iter().map(Self::len).sum(), children }
    }

    fn last(&self) -> Option<&T> {
        match self {
            Self::Leaf(items) => items.last(),
            Self::Branch { children, .. } => children.last()?.last(),
        }
    }

    /// Finds the child that holds a position, and makes the position count from that child's start.
    fn enter(children: &[Self], at: &mut usize) -> usize {
        let mut index = 0;
        while index + 1 < children.len() && *at >= children[index].len() {
            *at -= children[index].len();
            index += 1;
        }
        index
    }

    fn gather<'a>(&'a self, Range { mut start, mut end }: Range<usize>, runs: &mut Vec<&'a [T]>) {
        match self {
            Self::Leaf(items) => runs.push(&items[start..end]),
            Self::Branch { children, .. } => {
                for child in children {
                    if start < end.min(child.len()) {
                        child.gather(start..end.min(child.len()), runs);
                    }
                    (start, end) = (start.saturating_sub(child.len()), end.saturating_sub(child.len()));
                }
            }
        }
    }

    /// Returns the upper half of a node that has become full.
    fn insert_or_split(&mut self, mut at: usize, item: T) -> Option<Self> {
        match self {
            Self::Leaf(items) => {
                items.insert(at, item);
                (items.len() == WIDTH).then(|| Self::Leaf(items.split_off(WIDTH / 2)))
            }
            Self::Branch { len, children } => {
                *len += 1;
                let index = Self::enter(children, &mut at);
                let sibling = children[index].insert_or_split(at, item)?;
                children.insert(index + 1, sibling);
                let upper = (children.len() == WIDTH).then(|| Self::branch(children.split_off(WIDTH / 2)))?;
                *len -= upper.len();
                Some(upper)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn agrees_with_a_sorted_vector_while_it_grows_three_levels_deep_and_empties() {
        let mut random = Random::new(1);
        let (mut tree, mut model) = (Ranked::default(), Vec::new());
        for step in 0.. {
            if random.below(10) < if step < 10_000 { 9 } else { 1 } || step == 0 {
                let item = random.below(5000);
                let at = model.partition_point(|other| *other < item);
                assert_eq!(tree.partition_point(&|other| *other < item), at);
                tree.insert(at, item);
                model.insert(at, item);
            } else if !model.is_empty() {
                let at = random.below(model.len());
                assert_eq!(*tree.get(at), model[at]);
                assert_eq!(tree.remove(at), model.remove(at));
            } else if step > 10_000 {
                break;
            }
            let start = random.below(model.len() + 1);
            let positions = start..model.len().min(start + random.below(100));
            assert!(tree.range(positions.clone()).eq(&model[positions]));
            assert_eq!(tree.len(), model.len());
        }
    }
}
