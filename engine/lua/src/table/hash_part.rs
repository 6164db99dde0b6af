//! The hash part of a table: a scatter table whose collisions are chained through its free nodes.

use allocator_api2::vec::Vec;
use gc_arena::{Collect, allocator_api::MetricsAlloc};

use crate::{Context, Value, meter::OutOfMemory, serials::Lifetime};

const NODE_BYTES: usize = 40;
const END_OF_CHAIN: u32 = u32::MAX;

/// A removed entry keeps its key, with a nil value, so that `next` can go on from it.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub struct Node<'gc> {
    pub key: Value<'gc>,
    pub value: Value<'gc>,
    hash: u32,
    next: u32,
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct HashPart<'gc> {
    /// Empty, or a power of two long.
    pub nodes: Vec<Node<'gc>, MetricsAlloc<'gc>>,
    /// No node from here up is free.
    free_below: usize,
}

impl<'gc> HashPart<'gc> {
    pub fn new(ctx: Context<'gc>) -> Self {
        HashPart { nodes: Vec::new_in(MetricsAlloc::new(ctx.mutation())), free_below: 0 }
    }

    pub fn with_capacity(ctx: Context<'gc>, entries: usize) -> Result<Self, OutOfMemory> {
        let mut part = HashPart::new(ctx);
        if entries > 0 {
            let size = entries.checked_next_power_of_two().ok_or(OutOfMemory)?;
            ctx.reserve(size.saturating_mul(NODE_BYTES))?;
            part.nodes.reserve_exact(size);
            part.nodes.resize(size, Node { key: Value::Nil, value: Value::Nil, hash: 0, next: END_OF_CHAIN });
            part.free_below = size;
        }
        Ok(part)
    }

    pub fn find(&self, ctx: Context<'gc>, key: Value<'gc>) -> Option<usize> {
        if self.nodes.is_empty() {
            return None;
        }
        let hash = hash(ctx, key);
        self.search(ctx, self.home(key, hash), |node| node.hash == hash && node.key == key)
    }

    pub fn find_string(&self, ctx: Context<'gc>, name: &[u8]) -> Option<usize> {
        let mask = self.nodes.len().checked_sub(1)?;
        let hash = hash_string(ctx, name);
        self.search(ctx, hash as usize & mask, |node| {
            node.hash == hash && matches!(node.key, Value::String(key) if *key == *name)
        })
    }

    fn search(
        &self,
        ctx: Context<'gc>,
        mut at: usize,
        is_wanted: impl Fn(&Node<'gc>) -> bool,
    ) -> Option<usize> {
        loop {
            let node = self.nodes.get(at)?;
            if is_wanted(node) {
                return Some(at);
            }
            ctx.charge(1);
            at = node.next as usize;
        }
    }

    /// Adds a key that is not here yet. Returns false when there is no room.
    pub fn insert(&mut self, ctx: Context<'gc>, key: Value<'gc>, value: Value<'gc>) -> bool {
        !self.nodes.is_empty()
            && self.adopt(ctx, Node { key, value, hash: hash(ctx, key), next: END_OF_CHAIN })
    }

    /// As [`Self::insert`], for a node of an outgrown part, whose hash is known.
    pub fn adopt(&mut self, ctx: Context<'gc>, Node { key, value, hash, .. }: Node<'gc>) -> bool {
        if self.nodes.is_empty() {
            return false;
        }
        let mut at = self.home(key, hash);
        let occupant = self.nodes[at];
        if !occupant.value.is_nil() {
            let Some(free) = self.take_free_node() else { return false };
            let occupants_home = self.home(occupant.key, occupant.hash);
            if occupants_home == at {
                self.nodes[free].next = occupant.next;
                self.nodes[at].next = free as u32;
                at = free;
            } else {
                // The occupant only lodges here, so it moves out.
                if let Some(previous) = self.search(ctx, occupants_home, |node| node.next as usize == at) {
                    self.nodes[previous].next = free as u32;
                }
                self.nodes[free] = occupant;
                self.nodes[at].next = END_OF_CHAIN;
            }
        }
        self.nodes[at] = Node { key, value, hash, next: self.nodes[at].next };
        true
    }

    fn take_free_node(&mut self) -> Option<usize> {
        let free = self.nodes[..self.free_below].iter().rposition(|node| node.key.is_nil());
        self.free_below = free.unwrap_or(0);
        free
    }

    /// Where the chain for a key starts.
    fn home(&self, key: Value<'gc>, hash: u32) -> usize {
        let mask = self.nodes.len() - 1;
        match key {
            Value::String(_) | Value::Boolean(_) => hash as usize & mask,
            _ => hash as usize % (mask | 1),
        }
    }
}

fn hash<'gc>(ctx: Context<'gc>, key: Value<'gc>) -> u32 {
    match key {
        Value::String(string) => hash_string(ctx, &string),
        Value::Boolean(boolean) => boolean.into(),
        // This also takes in -0, whose bits differ.
        Value::Number(0.0) => 0,
        Value::Number(number) => (number.to_bits() as u32).wrapping_add((number.to_bits() >> 32) as u32),
        _ => ctx.serial(key, Lifetime::Run),
    }
}

/// Stock Lua samples a long string; the Lua in Redis reads every byte.
fn hash_string(ctx: Context, bytes: &[u8]) -> u32 {
    ctx.charge_bytes(bytes.len());
    bytes.iter().rev().fold(bytes.len() as u32, |hash, &byte| {
        hash ^ (hash << 5).wrapping_add(hash >> 2).wrapping_add(byte.into())
    })
}
