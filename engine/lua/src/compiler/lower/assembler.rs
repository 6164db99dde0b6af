//! Collects piccolo instructions, and resolves the jumps among them.
//!
//! A piccolo jump reaches 32,767 instructions. So at intervals the code has a relay: a row of jumps,
//! one for each label that is wanted from the other side of it.

use piccolo::{opcode::Operation, types::Opt254};
use rustc_hash::FxHashMap;

use crate::compiler::ir::Label;

/// Leaves ample room for the relays themselves, which hold a few jumps for each level of nesting.
const RELAY_INTERVAL: usize = 16_000;

#[derive(Default)]
pub struct Assembler {
    pub code: Vec<Operation>,
    /// The jumps to each label that is still ahead.
    waiting: FxHashMap<Label, Vec<usize>>,
    /// The address of each loop whose jump back is still to come.
    open_loops: FxHashMap<Label, usize>,
    last_relay: usize,
}

pub fn jump(offset: i16) -> Operation {
    Operation::Jump { offset, close_upvalues: Opt254::none() }
}

impl Assembler {
    pub fn place_label(&mut self, label: Label) {
        for from in self.waiting.remove(&label).unwrap_or_default() {
            self.aim(from, self.code.len());
        }
    }

    pub fn place_loop_head(&mut self, label: Label) {
        self.open_loops.insert(label, self.code.len());
    }

    /// Adds an instruction that jumps, and aims it at a label.
    pub fn branch(&mut self, operation: Operation, label: Label) {
        let from = self.code.len();
        self.code.push(operation);
        match self.open_loops.remove(&label) {
            Some(head) => self.aim(from, head),
            None => self.waiting.entry(label).or_default().push(from),
        }
    }

    pub fn relay_if_due(&mut self) {
        let start = self.code.len();
        if start - self.last_relay < RELAY_INTERVAL {
            return;
        }
        self.last_relay = start;
        self.code.push(jump(0));
        // Any order will do: each path through a relay takes one of its jumps.
        for label in self.waiting.keys().copied().collect::<Vec<_>>() {
            self.place_label(label);
            self.branch(jump(0), label);
        }
        for label in self.open_loops.keys().copied().collect::<Vec<_>>() {
            self.branch(jump(0), label);
            self.open_loops.insert(label, self.code.len() - 1);
        }
        self.aim(start, self.code.len());
    }

    pub fn aim(&mut self, from: usize, to: usize) {
        if let Operation::Jump { offset, .. } | Operation::NumericForLoop { jump: offset, .. } =
            &mut self.code[from]
        {
            *offset = i16::try_from(to as isize - from as isize - 1).expect("relays keep jumps short");
        }
    }
}
