//! Finds the registers that are sure to hold numbers, on which piccolo's own arithmetic is safe.

use super::signatures::Signatures;
use crate::compiler::ir::{
    Comparison, Constant, Function, Label, Op, Operand, Reach, Register, RegisterSet, Relation, Source,
};

/// Each pass carries facts round one more loop. Giving up keeps the time linear.
const MAX_PASSES: usize = 8;
/// In code that nothing reaches, everything is true.
const UNREACHED: Facts =
    Facts { numbers: RegisterSet(u128::MAX), wholes: RegisterSet(u128::MAX), is_unreached: true };

#[derive(Clone, Copy, Default, PartialEq)]
struct Facts {
    numbers: RegisterSet,
    /// Whole numbers far below 2^53: 32-bit constants, and counters that go up from one of them by ones.
    wholes: RegisterSet,
    is_unreached: bool,
}

impl Facts {
    fn set(&mut self, register: Register, is_number: bool, is_whole: bool) {
        self.numbers.set(register, is_number);
        self.wholes.set(register, is_whole);
    }

    fn remove_from(&mut self, first: Register) {
        self.numbers.remove_from(first);
        self.wholes.remove_from(first);
    }

    fn keep_common(&mut self, other: Self) {
        self.numbers.0 &= other.numbers.0;
        self.wholes.0 &= other.wholes.0;
        self.is_unreached &= other.is_unreached;
    }
}

/// Follows a function's code, one instruction at a time.
pub struct Numbers<'f> {
    function: &'f Function,
    reach: Reach,
    signatures: &'f Signatures,
    at_labels: Vec<Facts>,
    here: Facts,
    must_repeat: bool,
}

impl<'f> Numbers<'f> {
    /// Works out what holds at each label, and stands at the start of the function.
    pub fn infer(function: &'f Function, reach: Reach, signatures: &'f Signatures) -> Self {
        let mut at_start =
            Facts { numbers: signatures.of(function.id).number_parameters, ..Facts::default() };
        at_start.remove_from(function.parameters);
        let mut numbers = Numbers {
            function,
            reach,
            signatures,
            at_labels: vec![UNREACHED; function.labels],
            here: at_start,
            must_repeat: false,
        };
        for _ in 0..MAX_PASSES {
            function.code.iter().for_each(|instruction| numbers.pass(instruction.op));
            numbers.here = at_start;
            if !std::mem::take(&mut numbers.must_repeat) {
                return numbers;
            }
        }
        numbers.at_labels.fill(Facts::default());
        numbers
    }

    pub fn is_reached(&self) -> bool {
        !self.here.is_unreached
    }

    pub fn is_number(&self, operand: Operand) -> bool {
        match operand {
            Operand::Register(register) => {
                self.here.numbers.contains(register) && !self.function.shared_registers.contains(register)
            }
            Operand::Constant(id) => matches!(self.function.constants[id as usize], Constant::Number(_)),
        }
    }

    pub fn is_whole(&self, operand: Operand) -> bool {
        match operand {
            Operand::Register(register) => self.is_number(operand) && self.here.wholes.contains(register),
            Operand::Constant(_) => self.small_integer(operand).is_some(),
        }
    }

    /// Whether the remainder of a whole number divided by this involves no rounding, however it is worked out.
    pub fn is_modulus(&self, operand: Operand) -> bool {
        self.small_integer(operand).is_some_and(|integer| integer > 0)
    }

    fn small_integer(&self, operand: Operand) -> Option<i32> {
        let Operand::Constant(id) = operand else { return None };
        let Constant::Number(bits) = self.function.constants[id as usize] else { return None };
        let integer = f64::from_bits(bits) as i32;
        (f64::from(integer).to_bits() == bits).then_some(integer)
    }

    pub fn pass(&mut self, op: Op) {
        match op {
            Op::Set(register, source) => {
                let is_number = self.gives_number(source);
                let is_whole = matches!(source, Source::Copy(operand) if self.is_whole(operand));
                self.here.set(register, is_number, is_whole);
            }
            Op::SetNil { first, count } => {
                (first..first + count).for_each(|register| self.here.set(register, false, false))
            }
            Op::SetVarargs { first, .. } => self.here.remove_from(first),
            Op::Call { function, results, callee, .. } => {
                self.here.remove_from(function);
                self.here.set(function, results != Some(0) && self.signatures.of(callee).gives_number, false);
            }
            Op::Label(label) | Op::LoopHead(label) => {
                self.at_labels[label].keep_common(self.here);
                self.here = self.at_labels[label];
            }
            Op::Jump(target) => {
                self.arrive_at(target);
                self.here = UNREACHED;
            }
            Op::Return { .. } | Op::TailCall { .. } => self.here = UNREACHED,
            Op::JumpIfTruthy { target, .. } => self.arrive_at(target),
            Op::JumpIf(comparison, target) => {
                self.learn_from(comparison);
                self.arrive_at(target);
            }
            Op::Count { state, is_by_ones, body } => {
                self.here.set(state + 3, true, is_by_ones && self.here.wholes.contains(state));
                self.arrive_at(body);
                self.here.remove_from(state);
            }
            Op::Iterate { state, body, .. } => {
                self.here.remove_from(state);
                self.arrive_at(body);
            }
            _ => {}
        }
    }

    fn gives_number(&mut self, source: Source) -> bool {
        match source {
            Source::Copy(operand) => self.is_number(operand),
            // With no metamethod to give anything else, the result is a number or an error.
            Source::Negate(_) | Source::Arithmetic(..) if self.reach == Reach::OwnCode => true,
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
                self.here.numbers.set(register, true);
            }
        }
    }

    fn arrive_at(&mut self, label: Label) {
        let before = self.at_labels[label];
        self.at_labels[label].keep_common(self.here);
        self.must_repeat |= self.at_labels[label] != before;
    }
}
