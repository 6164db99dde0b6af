//! A sequence that inserts, removes and finds by position in logarithmic time: a B-tree whose nodes count
//! the items under them. A write copies the nodes on its way down that a clone shares.

use std::ops::Range;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

/// The most items in a leaf, and the most children of a branch.
const WIDTH: usize = 32;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Ranked<T> {
    len: usize,
    #[borsh(bound(deserialize = "T: BorshDeserialize + Clone"))]
    node: Node<T>,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
enum Node<T> {
    Empty,
    Leaf(#[borsh(bound(deserialize = "T: BorshDeserialize + Clone"))] Rc<Vec<T>>),
    /// No child is empty. Thin ones are not merged, so the depth is that of the largest size it ever had.
    Branch(Rc<Vec<Ranked<T>>>),
}

impl<T> Default for Ranked<T> {
    fn default() -> Self {
        Self { len: 0, node: Node::Empty }
    }
}

impl<T: Clone> Ranked<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn first(&self) -> Option<&T> {
        self.leaf_at(&mut 0).first()
    }

    pub fn last(&self) -> Option<&T> {
        match &self.node {
            Node::Empty => None,
            Node::Leaf(items) => items.last(),
            Node::Branch(children) => children.last()?.last(),
        }
    }

    /// The number of items at the start that satisfy `is_before`, which no later item may, and the next item.
    pub fn search(&self, is_before: &dyn Fn(&T) -> bool) -> (usize, Option<&T>) {
        let (mut tree, mut count) = (self, 0);
        if self.last().is_none_or(is_before) {
            return (self.len, None);
        }
        loop {
            match &tree.node {
                Node::Empty => return (count, None),
                Node::Leaf(items) => {
                    let at = items.partition_point(is_before);
                    return (count + at, items.get(at));
                }
                Node::Branch(children) => {
                    let others = &children[..children.len() - 1];
                    let whole = others.partition_point(|child| child.last().is_some_and(is_before));
                    count += children[..whole].iter().map(Self::len).sum::<usize>();
                    tree = &children[whole];
                }
            }
        }
    }

    pub fn get(&self, mut at: usize) -> &T {
        &self.leaf_at(&mut at)[at]
    }

    pub fn get_mut(&mut self, mut at: usize) -> &mut T {
        match &mut self.node {
            Node::Empty => unreachable!("the position is in range"),
            Node::Leaf(items) => &mut Rc::make_mut(items)[at],
            Node::Branch(children) => {
                let index = Self::enter(children, &mut at);
                Rc::make_mut(children)[index].get_mut(at)
            }
        }
    }

    pub fn range(&self, positions: Range<usize>) -> Items<'_, T> {
        Items { tree: self, positions, leaf: &[], leaf_start: 0 }
    }

    pub fn insert(&mut self, at: usize, item: T) {
        if let Some(sibling) = self.insert_or_split(at, item) {
            *self = Self::branch(vec![std::mem::take(self), sibling]);
        }
    }

    pub fn remove(&mut self, mut at: usize) -> T {
        self.len -= 1;
        match &mut self.node {
            Node::Empty => unreachable!("the position is in range"),
            Node::Leaf(items) => {
                let items = Rc::make_mut(items);
                if items.len() < items.capacity() / 4 {
                    items.shrink_to_fit();
                }
                items.remove(at)
            }
            Node::Branch(children) => {
                let (index, children) = (Self::enter(children, &mut at), Rc::make_mut(children));
                let item = children[index].remove(at);
                if children[index].len == 0 {
                    children.remove(index);
                }
                if children.len() == 1 {
                    *self = children.remove(0);
                }
                item
            }
        }
    }

    fn leaf(items: Vec<T>) -> Self {
        Self { len: items.len(), node: Node::Leaf(Rc::new(items)) }
    }

    fn branch(children: Vec<Self>) -> Self {
        Self { len: children.iter().map(Self::len).sum(), node: Node::Branch(Rc::new(children)) }
    }

    /// Finds the child that holds a position, and makes the position count from that child's start.
    fn enter(children: &[Self], at: &mut usize) -> usize {
        let mut index = 0;
        while index + 1 < children.len() && *at >= children[index].len {
            *at -= children[index].len;
            index += 1;
        }
        index
    }

    /// As [`Self::enter`], all the way down.
    fn leaf_at(&self, at: &mut usize) -> &[T] {
        match &self.node {
            Node::Empty => &[],
            Node::Leaf(items) => items,
            Node::Branch(children) => children[Self::enter(children, at)].leaf_at(at),
        }
    }

    /// Returns the upper part of a node that has become full.
    fn insert_or_split(&mut self, mut at: usize, item: T) -> Option<Self> {
        if let Node::Empty = self.node {
            *self = Self::leaf(Vec::with_capacity(1));
        }
        self.len += 1;
        let upper = match &mut self.node {
            Node::Empty => return None,
            Node::Leaf(items) => {
                let items = Rc::make_mut(items);
                items.insert(at, item);
                // What grows only at its end, as a stream does, would otherwise leave every leaf half empty.
                (items.len() == WIDTH)
                    .then(|| Self::leaf(items.split_off(if at == WIDTH - 1 { at } else { WIDTH / 2 })))
            }
            Node::Branch(children) => {
                let (index, children) = (Self::enter(children, &mut at), Rc::make_mut(children));
                let sibling = children[index].insert_or_split(at, item)?;
                children.insert(index + 1, sibling);
                (children.len() == WIDTH).then(|| Self::branch(children.split_off(WIDTH / 2)))
            }
        }?;
        self.len -= upper.len;
        Some(upper)
    }
}

pub struct Items<'a, T> {
    tree: &'a Ranked<T>,
    positions: Range<usize>,
    /// The leaf of the last item, which most likely holds the next.
    leaf: &'a [T],
    leaf_start: usize,
}

impl<'a, T: Clone> Items<'a, T> {
    fn at(&mut self, position: usize) -> &'a T {
        let mut offset = position.wrapping_sub(self.leaf_start);
        if offset >= self.leaf.len() {
            offset = position;
            self.leaf = self.tree.leaf_at(&mut offset);
            self.leaf_start = position - offset;
        }
        &self.leaf[offset]
    }
}

impl<'a, T: Clone> Iterator for Items<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        self.positions.next().map(|position| self.at(position))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.positions.size_hint()
    }
}

impl<T: Clone> DoubleEndedIterator for Items<'_, T> {
    fn next_back(&mut self) -> Option<Self::Item> {
        self.positions.next_back().map(|position| self.at(position))
    }
}

impl<T: Clone> ExactSizeIterator for Items<'_, T> {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn agrees_with_a_sorted_vector_while_it_grows_three_levels_deep_and_empties_and_its_clones_stay_as_they_were()
     {
        let mut random = Random::new(1);
        let (mut tree, mut model) = (Ranked::default(), Vec::new());
        let mut clones = Vec::new();
        for step in 0.. {
            if random.below(10) < if step < 10_000 { 9 } else { 1 } || step == 0 {
                let item = random.below(5000);
                let at = model.partition_point(|other| *other < item);
                assert_eq!(tree.search(&|other| *other < item), (at, model.get(at)));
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
            assert_eq!((tree.len(), tree.first(), tree.last()), (model.len(), model.first(), model.last()));
            if step % 1000 == 0 {
                clones.push((tree.clone(), model.clone()));
            }
        }
        for (tree, model) in clones {
            assert!(tree.range(0..tree.len()).rev().eq(model.iter().rev()));
        }
    }
}
