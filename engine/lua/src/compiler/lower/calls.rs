//! Entering a function, and calling Lua functions and the runtime.

use piccolo::{
    opcode::Operation,
    types::{RegisterIndex, VarCount},
};

use super::{
    DEPTH, Hidden, Lowering, SPARE, after,
    assembler::jump,
    constants::{Input, Key},
    slot, var_count,
};
use crate::{
    compiler::ir::Count,
    runtime::{
        frames::{MAX_DEPTH, TAIL_CALL},
        links::Link,
    },
};

impl Lowering<'_, '_> {
    pub(super) fn prologue(&mut self) {
        let [one, max_depth] =
            [1, MAX_DEPTH].map(|integer| self.readable(Key::Integer(integer).into(), SPARE));
        self.get_link(DEPTH, Link::Depth);
        self.emit(Operation::Add { dest: DEPTH, left: DEPTH.into(), right: one });
        self.emit(Operation::LessEq { skip_if: false, left: DEPTH.into(), right: max_depth });
        self.emit(jump(2));
        self.call_runtime(Link::Enter, DEPTH, &[], 1);
        self.set_link(Link::Depth, DEPTH);
        let (source, table) = (self.upvalue(Hidden::Chunk), self.upvalue(Hidden::Link(Link::Chunks)));
        self.emit(Operation::GetUpValue { dest: SPARE, source });
        self.emit(Operation::SetUpTable { table, key: DEPTH.into(), value: SPARE.into() });

        let parameters = self.function.parameters;
        if parameters > 0 {
            self.emit(Operation::VarArgs { dest: slot(0), count: VarCount::constant(parameters) });
        }
        let arg = slot(parameters);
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
        if self.function.parameters == 0 {
            return self.emit(Operation::VarArgs { dest, count: var_count(count) });
        }
        self.load(SPARE, Key::Integer(self.function.parameters.into()).into());
        self.set_link(Link::Operand, SPARE);
        self.get_link(dest, Link::SkipParameters);
        self.emit(Operation::VarArgs { dest: after(dest, 1), count: VarCount::variable() });
        self.emit_call(dest, None, count);
    }

    pub(super) fn call(&mut self, function: RegisterIndex, arguments: Count, results: Count) {
        self.record_site();
        self.emit(Operation::Call {
            func: function,
            args: var_count(arguments),
            returns: var_count(results),
        });
        self.set_link(Link::Depth, DEPTH);
    }

    pub(super) fn tail_call(&mut self, function: RegisterIndex, arguments: Count) {
        self.record_site();
        let flag = self.readable(Key::Integer(TAIL_CALL).into(), SPARE);
        self.emit(Operation::Add { dest: SPARE, left: DEPTH.into(), right: flag });
        self.set_link(Link::Depth, SPARE);
        self.emit(Operation::TailCall { func: function, args: var_count(arguments) });
    }

    pub(super) fn record_site(&mut self) {
        let value = self.readable(Key::Integer(self.site.into()).into(), SPARE);
        let table = self.upvalue(Hidden::Link(Link::Sites));
        self.emit(Operation::SetUpTable { table, key: DEPTH.into(), value });
    }

    /// Uses the registers from `at` up, and leaves the results there.
    pub(super) fn call_runtime(&mut self, link: Link, at: RegisterIndex, arguments: &[Input], results: u8) {
        self.get_link(at, link);
        for (position, &argument) in (1..).zip(arguments) {
            self.load(after(at, position), argument);
        }
        self.emit_call(at, Some(arguments.len() as u8), Some(results));
    }

    /// For operands that already stand in a row. The first gives up its register to the function,
    /// and travels in a link; the result takes its place.
    pub(super) fn call_runtime_in_place(&mut self, link: Link, first: RegisterIndex, others: Count) {
        self.set_link(Link::Operand, first);
        self.get_link(first, link);
        self.emit_call(first, others, Some(1));
    }

    pub(super) fn emit_call(&mut self, func: RegisterIndex, arguments: Count, results: Count) {
        self.emit_with_site(Operation::Call {
            func,
            args: var_count(arguments),
            returns: var_count(results),
        });
    }
}
