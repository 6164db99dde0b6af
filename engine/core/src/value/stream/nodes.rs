//! How Redis would pack a stream's entries into nodes.
//!
//! Live entries are not stored this way here, but clients can see it: trimming with `~` removes only whole nodes, and
//! DUMP gives each node with its deleted entries.

use std::cell::OnceCell;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Fields, RECORD_OVERHEAD, StreamId, fields_size};
use crate::config::Config;
use crate::shared::SortedMap;
use crate::value::listpack;

#[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub struct Node {
    /// The last entry that was added, even if it has been deleted since.
    pub last: StreamId,
    pub live: u64,
    added: u64,
    bytes: u64,
    /// The node's first entry. A later one with the same field names stores only its values.
    model: Fields,
    deleted: Rc<Vec<NodeEntry>>,
}

#[derive(Clone, Debug, Hash, BorshSerialize, BorshDeserialize)]
pub struct NodeEntry {
    pub id: StreamId,
    pub fields: Fields,
    pub is_deleted: bool,
}

impl Node {
    pub fn deleted(&self) -> &[NodeEntry] {
        &self.deleted
    }

    /// Returns the size that the entry keeps.
    fn mark_deleted(&mut self, id: StreamId, fields: Fields) -> u64 {
        self.live -= 1;
        Rc::make_mut(&mut self.deleted).push_mut(NodeEntry { id, fields, is_deleted: true }).size()
    }
}

impl NodeEntry {
    fn size(&self) -> u64 {
        RECORD_OVERHEAD + fields_size(&self.fields)
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Nodes {
    /// By the ID of each node's first entry.
    nodes: SortedMap<StreamId, Node>,
    /// Kept until a node comes or goes.
    #[borsh(skip)]
    tree_size: OnceCell<usize>,
    size_of_deleted: u64,
}

impl Nodes {
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// A node keeps its deleted entries for as long as it has others.
    pub fn size_of_deleted(&self) -> u64 {
        self.size_of_deleted
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().map(|(_, node)| node)
    }

    pub fn at_or_after(&self, id: StreamId) -> Option<(StreamId, &Node)> {
        self.nodes.starting_at(&id).next().map(|(first, node)| (*first, node))
    }

    pub fn add(&mut self, id: StreamId, fields: &Fields, config: &Config) {
        let payload: u64 = fields.iter().map(|word| word.len() as u64).sum();
        let has_room = |node: &Node| {
            !(1..=node.bytes + payload).contains(&config.stream_node_max_bytes)
                && !(1..=node.added).contains(&config.stream_node_max_entries)
        };
        let open = self.nodes.last().filter(|(_, node)| has_room(node)).map(|(first, _)| *first);
        self.add_to(open.unwrap_or(id), id, fields, false);
    }

    /// Adds to the last node, or starts one if that does not begin at `first`.
    pub fn add_to(&mut self, first: StreamId, id: StreamId, fields: &Fields, is_deleted: bool) {
        let names = || fields.iter().step_by(2);
        let pairs = fields.len() as i64 / 2;
        if self.nodes.last().is_none_or(|(last, _)| *last != first) {
            let header = integers_size([1, 0, pairs, 0])
                + names().map(|name| listpack::element_size(name)).sum::<u64>();
            self.nodes.insert(
                id,
                Node {
                    last: id,
                    live: 0,
                    added: 0,
                    bytes: listpack::EMPTY_SIZE + header,
                    model: fields.clone(),
                    deleted: Rc::default(),
                },
            );
            self.tree_size.take();
        }
        let Some(node) = self.nodes.get_mut(&first) else { return };

        let is_like_model = node.model.iter().step_by(2).eq(names());
        let stored = fields.iter().skip(is_like_model.into()).step_by(1 + usize::from(is_like_model));
        let offsets = [id.ms.wrapping_sub(first.ms) as i64, id.seq.wrapping_sub(first.seq) as i64];
        node.bytes += stored.map(|word| listpack::element_size(word)).sum::<u64>() + integers_size(offsets);
        node.bytes += if is_like_model {
            integers_size([0, pairs + 3])
        } else {
            integers_size([0, pairs, 2 * pairs + 4])
        };
        (node.last, node.live, node.added) = (id, node.live + 1, node.added + 1);
        if is_deleted {
            self.size_of_deleted += node.mark_deleted(id, fields.clone());
        }
    }

    pub fn remove(&mut self, id: StreamId, fields: Fields) {
        if let Some(&(first, _)) = self.nodes.ending_at(&id).next_back()
            && let Some(node) = self.nodes.get_mut(&first)
        {
            self.size_of_deleted += node.mark_deleted(id, fields);
            if node.live == 0 {
                self.size_of_deleted -= node.deleted.iter().map(NodeEntry::size).sum::<u64>();
                self.nodes.remove(&first);
                self.tree_size.take();
            }
        }
    }

    /// The size of the radix tree that Redis would keep the nodes in.
    pub fn tree_size(&self) -> usize {
        *self.tree_size.get_or_init(|| {
            let keys: Vec<_> = self.nodes.iter().map(|(id, _)| id.as_number().to_be_bytes()).collect();
            subtree_size(&keys, 0)
        })
    }
}

fn integers_size<const N: usize>(numbers: [i64; N]) -> u64 {
    numbers.into_iter().map(listpack::integer_size).sum()
}

fn subtree_size(sorted: &[[u8; 16]], depth: usize) -> usize {
    let (Some(first), Some(last), 0..16) = (sorted.first(), sorted.last(), depth) else { return 1 };
    match (depth..16).take_while(|&at| first[at] == last[at]).count() {
        0 => {
            1 + sorted
                .chunk_by(|a, b| a[depth] == b[depth])
                .map(|keys| subtree_size(keys, depth + 1))
                .sum::<usize>()
        }
        shared => 1 + subtree_size(sorted, depth + shared),
    }
}

impl std::hash::Hash for Nodes {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        (&self.nodes, self.size_of_deleted).hash(out);
    }
}
