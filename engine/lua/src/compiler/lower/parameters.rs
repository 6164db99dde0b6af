//! How arguments reach a function's parameters.
//!
//! piccolo leaves stale values in fixed parameters that were not passed. Either the caller clears them, or the function
//! has none and fetches its arguments as varargs, which is slower.

use piccolo::{
    opcode::Operation,
    types::{RegisterIndex, VarCount},
};

use super::{Lowering, OWN_REGISTERS, SCRATCH_REGISTERS, after, constants::Key, var_count};
use crate::{
    compiler::ir::{Count, Function, Op, Program, Reach},
    runtime::links::Link,
};

#[derive(Clone, Copy)]
pub enum Passing {
    /// The chunk can call no Lua function but its own, so it knows how many parameters a callee has at most.
    Fixed {
        most: u8,
    },
    AsVarargs,
}

impl Passing {
    pub fn choose(program: &Program) -> Self {
        let most = program.functions.iter().map(|function| function.parameters).max().unwrap_or(0);
        let has_room = |function| room_for_tail_calls(function) >= most;
        if program.reach < Reach::OtherChunks && program.functions.iter().all(has_room) {
            Self::Fixed { most }
        } else {
            Self::AsVarargs
        }
    }

    pub fn fixed_parameters(self, function: &Function) -> u8 {
        match self {
            Self::Fixed { .. } => function.parameters,
            Self::AsVarargs => 0,
        }
    }
}

/// In a tail call, piccolo clears the missing parameters before it makes room for them, and panics if the caller's
/// stack is shorter than they are. This is the least that it is sure to hold at any of the function's tail calls.
fn room_for_tail_calls(function: &Function) -> u8 {
    let rooms = function.code.iter().filter_map(|instruction| match instruction.op {
        Op::TailCall { function, arguments: None, .. } => Some(function + 1),
        Op::TailCall { .. } => Some(function.registers + SCRATCH_REGISTERS),
        _ => None,
    });
    rooms.min().map_or(u8::MAX, |room| room + OWN_REGISTERS)
}

impl Lowering<'_, '_> {
    /// Past the end of the frame, and after a row of values of unknown length, piccolo has nothing stale.
    pub(super) fn clear_missing_arguments(&mut self, function: RegisterIndex, arguments: Count) {
        let (Passing::Fixed { most }, Some(passed)) = (self.plan.passing, arguments) else { return };
        let dest = after(function, 1 + passed);
        let count = most.saturating_sub(passed).min(self.scratch.0 + SCRATCH_REGISTERS - dest.0);
        if count > 0 {
            self.emit(Operation::LoadNil { dest, count });
        }
    }

    fn has_parameters_among_varargs(&self) -> bool {
        self.function.parameters > self.plan.passing.fixed_parameters(self.function)
    }

    pub(super) fn fetch_parameters(&mut self) {
        let parameters = self.function.parameters;
        if self.has_parameters_among_varargs() {
            self.emit(Operation::VarArgs { dest: self.slot(0), count: VarCount::constant(parameters) });
        }
        let arg = self.slot(parameters);
        if self.function.packs_arguments {
            self.get_link(arg, Link::PackArguments);
            self.varargs(after(arg, 1), None);
            self.emit_call(arg, None, Some(1));
        } else if self.function.has_arg_variable {
            self.emit(Operation::LoadNil { dest: arg, count: 1 });
        }
    }

    /// Nothing above `dest` may be in use.
    pub(super) fn varargs(&mut self, dest: RegisterIndex, count: Count) {
        if !self.has_parameters_among_varargs() {
            return self.emit(Operation::VarArgs { dest, count: var_count(count) });
        }
        self.load(self.spare, Key::Integer(self.function.parameters.into()).into());
        self.set_link(Link::Operand, self.spare);
        self.get_link(dest, Link::SkipParameters);
        self.emit(Operation::VarArgs { dest: after(dest, 1), count: VarCount::variable() });
        self.emit_call(dest, None, count);
    }
}
