//! Both kinds of `for`.

use piccolo::opcode::Operation;

use super::{
    Lowering, after,
    constants::{Input, Key},
};
use crate::{
    compiler::ir::{Label, Operand, Register},
    runtime::links::Link,
};

impl Lowering<'_, '_> {
    pub(super) fn prepare_count(&mut self, state: Register, is_by_ones: bool) {
        let [counter, limit, step] = [0, 1, 2].map(|offset| self.slot(state + offset));
        if is_by_ones
            && self.numbers.is_whole(Operand::Register(state))
            && self.numbers.is_number(Operand::Register(state + 1))
        {
            // piccolo's loop would never get past a limit of NaN.
            self.emit(Operation::LessEq { skip_if: true, left: counter.into(), right: limit.into() });
            self.emit(Operation::Sub { dest: limit, left: counter.into(), right: step.into() });
            return self.emit(Operation::Sub { dest: counter, left: counter.into(), right: step.into() });
        }
        self.call_runtime(Link::PrepareLoop, self.scratch, &loop_state(state), 3);
        for (offset, dest) in (0..).zip([counter, limit, step]) {
            self.copy(dest, after(self.scratch, offset));
        }
    }

    /// piccolo's own generic loop would also stop at `false`.
    pub(super) fn iterate(&mut self, state: Register, variables: u8, body: Label) {
        let first_variable = self.slot(state + 3);
        self.call_runtime(Link::Iterate, first_variable, &loop_state(state), variables);
        self.copy(self.slot(state + 2), first_variable);
        let nil = self.readable(Key::Nil.into(), self.spare);
        self.emit(Operation::Eq { skip_if: true, left: first_variable.into(), right: nil });
        self.jump_to(body);
    }
}

fn loop_state(state: Register) -> [Input; 3] {
    [0, 1, 2].map(|offset| Input::Own(state + offset))
}
