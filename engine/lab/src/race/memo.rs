//! What one client's program does next after each sequence of replies, as a tree.
//!
//! Neither a Lua heap nor a process can be cloned, but a program depends only on the replies that it got. So a node
//! of the tree stands for its whole state, and the program itself runs only to fill in a node that is new.

use std::rc::Rc;

use resplay_core::{Bytes, Millis};

use super::database::Query;

const BYTES_PER_NODE: usize = 400;
const BYTES_PER_WORD: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// Something that a program does. It numbers its connections from 0, and one opens when it is first used.
/// In Lua, 0 goes to whichever server is the primary, and the others to each server in turn.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// A step.
    Command {
        connection: usize,
        words: Vec<Bytes>,
    },
    /// A step, whose reply is empty.
    Sleep(Millis),
    /// A step, which Redis knows nothing of.
    Database(Query),
    /// No step: a command that prepares a connection, such as HELLO, and touches nothing else. It is sent at once,
    /// and its reply counts as empty.
    Handshake {
        connection: usize,
        words: Vec<Bytes>,
    },
    /// The program ends, and its connections drop.
    Crash,
    /// As a crash, and the schedule is a bad one.
    Fail(String),
    /// The host follows the program no further, as when it polls without end. The schedule counts as unfinished.
    GiveUp,
    Finish,
    /// It finishes with a result for the condition. Only a race that states its servers keeps those.
    Return(Returned),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Returned {
    Boolean(bool),
    /// The bits of a float.
    Number(u64),
    Text(Bytes),
}

/// What a program does from some point on, whatever the replies to all but the last: one thing, or a pipeline.
#[derive(Clone, Debug)]
pub struct Plan {
    pub actions: Vec<Next>,
    pub line: Option<u32>,
    /// All replies but errors lead to the same node.
    pub ignores_reply: bool,
}

#[derive(Clone, Default)]
struct Node {
    /// With this node's place in it. Absent until the program has been asked.
    plan: Option<(Rc<Plan>, usize)>,
    /// The node before, and the reply that led from it to here.
    came_from: Option<(NodeId, Bytes)>,
    /// In the order of the replies that lead to them.
    leads_to: Vec<(Bytes, NodeId)>,
}

#[derive(Clone)]
pub struct Memo {
    nodes: Vec<Node>,
    pub bytes: usize,
}

impl Memo {
    pub fn new() -> Self {
        Self { nodes: vec![Node::default()], bytes: 0 }
    }

    pub fn next(&self, id: NodeId) -> Option<&Next> {
        let (plan, place) = self.nodes[id.0].plan.as_ref()?;
        plan.actions.get(*place)
    }

    pub fn line(&self, id: NodeId) -> Option<u32> {
        self.nodes[id.0].plan.as_ref()?.0.line
    }

    pub fn fill(&mut self, id: NodeId, plan: Plan) {
        for action in &plan.actions {
            let size = |words: &[Bytes]| words.iter().map(|word| word.len() + BYTES_PER_WORD).sum();
            self.bytes += match action {
                Next::Command { words, .. } | Next::Handshake { words, .. } => size(words),
                Next::Database(query) => size(&query.words()),
                Next::Return(Returned::Text(text)) => text.len(),
                _ => 0,
            };
        }
        self.nodes[id.0].plan = Some((Rc::new(plan), 0));
    }

    /// Where the program gets to from the node `id` with this reply.
    pub fn follow(&mut self, id: NodeId, reply: &[u8]) -> NodeId {
        let new = NodeId(self.nodes.len());
        let node = &mut self.nodes[id.0];
        let is_ignored = node.plan.as_ref().is_some_and(|(plan, _)| plan.ignores_reply);
        let reply = if is_ignored && !reply.starts_with(b"-") { &[] } else { reply };
        let rank = match node.leads_to.binary_search_by(|(other, _)| other[..].cmp(reply)) {
            Ok(rank) => return node.leads_to[rank].1,
            Err(rank) => rank,
        };
        let reply = Bytes::from(reply);
        self.bytes += BYTES_PER_NODE + reply.len();
        node.leads_to.insert(rank, (reply.clone(), new));
        let plan = node.plan.clone().map(|(plan, place)| (plan, place + 1));
        self.nodes.push(Node { plan, came_from: Some((id, reply)), leads_to: Vec::new() });
        new
    }

    /// The node before this one, and the reply that it got.
    pub fn came_from(&self, id: NodeId) -> Option<&(NodeId, Bytes)> {
        self.nodes[id.0].came_from.as_ref()
    }

    /// Every node before this one with the reply that it got, from the program's start.
    pub fn way_to(&self, id: NodeId) -> Vec<&(NodeId, Bytes)> {
        let mut way: Vec<_> =
            std::iter::successors(self.came_from(id), |(id, _)| self.came_from(*id)).collect();
        way.reverse();
        way
    }
}
