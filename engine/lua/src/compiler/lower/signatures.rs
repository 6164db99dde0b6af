//! Finds the parameters and results that are sure to be numbers, for the local functions that are only ever called by name.
//!
//! It starts from the hope that all of them are, and drops whatever a call or a `return` contradicts.

use super::numbers::Numbers;
use crate::compiler::ir::{Count, LocalFunctionId, Op, Operand, Program, Register, RegisterSet};

/// Each round carries a contradiction through at least one more call. Giving up keeps the time linear.
const MAX_ROUNDS: usize = 6;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Signature {
    pub number_parameters: RegisterSet,
    /// Every way out of the function gives a number first.
    pub gives_number: bool,
}

#[derive(Clone, Default, PartialEq)]
pub struct Signatures(Vec<Signature>);

impl Signatures {
    pub fn infer(program: &Program) -> Self {
        if !program.is_only_called.contains(&true) {
            return Self::default();
        }
        let hope = |&is_known: &bool| Signature {
            number_parameters: RegisterSet(if is_known { u128::MAX } else { 0 }),
            gives_number: is_known,
        };
        let mut signatures = Self(program.is_only_called.iter().map(hope).collect());
        for _ in 0..MAX_ROUNDS {
            let before = signatures.clone();
            signatures.narrow(program, &before);
            if signatures == before {
                return signatures;
            }
        }
        Self::default()
    }

    pub fn of(&self, function: Option<LocalFunctionId>) -> Signature {
        function.and_then(|id| self.0.get(id as usize)).copied().unwrap_or_default()
    }

    fn narrow(&mut self, program: &Program, assumed: &Self) {
        for function in &program.functions {
            let mut numbers = Numbers::infer(function, program.reach, assumed);
            let mut gives_number = true;
            for instruction in &function.code {
                if numbers.is_reached() {
                    if let Op::Call { function, arguments, callee: Some(id), .. }
                    | Op::TailCall { function, arguments, callee: Some(id) } = instruction.op
                    {
                        self.0[id as usize].number_parameters.0 &=
                            number_arguments(&numbers, function, arguments).0;
                    }
                    gives_number &= match instruction.op {
                        Op::Return { first, count } => {
                            matches!(count, Some(1..)) && numbers.is_number(Operand::Register(first))
                        }
                        Op::TailCall { callee, .. } => assumed.of(callee).gives_number,
                        _ => true,
                    };
                }
                numbers.pass(instruction.op);
            }
            if let Some(id) = function.id {
                self.0[id as usize].gives_number &= gives_number;
            }
        }
    }
}

fn number_arguments(numbers: &Numbers, function: Register, arguments: Count) -> RegisterSet {
    let mut positions = RegisterSet::default();
    for position in 0..arguments.unwrap_or(0) {
        positions.set(position, numbers.is_number(Operand::Register(function + 1 + position)));
    }
    positions
}
