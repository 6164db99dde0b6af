//! Finds the registers that are sure to hold numbers, on which piccolo's own arithmetic is safe.

use crate::compiler::ir::{
    Comparison, Constant, Function, Label, Op, Operand, RegisterSet, Relation, Source,
};

/// Each pass carries facts round one more loop. Giving up keeps the time linear.
const MAX_PASSES: usize = 8;
/// In code that nothing reaches, everything is true.
const UNREACHED: RegisterSet = RegisterSet(u128::MAX);

/// Follows a function's code, one instruction at a time.
pub struct Numbers<'f> {
    function: &'f Function,
    at_labels: Vec<RegisterSet>,
    here: RegisterSet,
    must_repeat: bool,
}

impl<'f> Numbers<'f> {
    /// Works out what holds at each label, and stands at the start of the function.
    pub fn infer(function: &'f Function) -> Self {
        let nothing = RegisterSet::default();
        let mut numbers = Numbers {
            function,
            at_labels: vec![UNREACHED; function.labels],
            here: nothing,
            must_repeat: false,
        };
        for _ in 0..MAX_PASSES {
            function.code.iter().for_each(|instruction| numbers.pass(instruction.op));
            numbers.here = nothing;
            if !std::mem::take(&mut numbers.must_repeat) {
                return numbers;
            }
        }
        numbers.at_labels.fill(nothing);
        numbers
    }

    pub fn is_number(&self, operand: Operand) -> bool {
        match operand {
            Operand::Register(register) => {
                self.here.contains(register) && !self.function.shared_registers.contains(register)
            }
            Operand::Constant(id) => matches!(self.function.constants[id as usize], Constant::Number(_)),
        }
    }

    pub fn pass(&mut self, op: Op) {
        match op {
            Op::Set(register, source) => {
                let is_number = self.gives_number(source);
                self.here.set(register, is_number);
            }
            Op::SetNil { first, count } => {
                (first..first + count).for_each(|register| self.here.set(register, false))
            }
            Op::SetVarargs { first, .. } | Op::Call { function: first, .. } => self.here.remove_from(first),
            Op::Label(label) | Op::LoopHead(label) => {
                self.at_labels[label].0 &= self.here.0;
                self.here = self.at_labels[label];
            }
            Op::Jump(target) => {
                self.reach(target);
                self.here = UNREACHED;
            }
            Op::Return { .. } | Op::TailCall { .. } => self.here = UNREACHED,
            Op::JumpIfTruthy { target, .. } => self.reach(target),
            Op::JumpIf(comparison, target) => {
                self.learn_from(comparison);
                self.reach(target);
            }
            Op::Count { state, body } => {
                self.here.set(state + 3, true);
                self.reach(body);
                self.here.remove_from(state);
            }
            Op::Iterate { state, body, .. } => {
                self.here.remove_from(state);
                self.reach(body);
            }
            _ => {}
        }
    }

    fn gives_number(&mut self, source: Source) -> bool {
        match source {
            Source::Copy(operand) => self.is_number(operand),
            Source::Negate(operand) => self.is_number(Operand::Register(operand)),
            Source::Arithmetic(_, left, right) => self.is_number(left) && self.is_number(right),
            Source::Length(_) => true,
            Source::Compare(comparison) => {
                self.learn_from(comparison);
                false
            }
            _ => false,
        }
    }

    /// Only a number can be ordered against a number. Anything else has raised an error by now.
    fn learn_from(&mut self, Comparison { relation, left, right, .. }: Comparison) {
        for (known, other) in [(left, right), (right, left)] {
            if let Operand::Register(register) = other
                && relation != Relation::Equal
                && self.is_number(known)
            {
                self.here.set(register, true);
            }
        }
    }

    fn reach(&mut self, label: Label) {
        let before = self.at_labels[label];
        self.at_labels[label].0 &= self.here.0;
        self.must_repeat |= self.at_labels[label] != before;
    }
}
