//! Entering a function, and calling Lua functions and the runtime.

use piccolo::{opcode::Operation, types::RegisterIndex};

use super::{
    Hidden, Lowering, after,
    constants::{Input, Key},
    var_count,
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
            [1, MAX_DEPTH].map(|integer| self.readable(Key::Integer(integer).into(), self.spare));
        self.get_link(self.depth, Link::Depth);
        self.emit(Operation::Add { dest: self.depth, left: self.depth.into(), right: one });
        self.emit(Operation::LessEq { skip_if: true, left: self.depth.into(), right: max_depth });
        let table = self.upvalue(Hidden::Link(Link::Enter));
        self.emit(Operation::GetUpTable { dest: self.depth, table, key: self.depth.into() });
        self.set_link(Link::Depth, self.depth);
        let (source, table) = (self.upvalue(Hidden::Chunk), self.upvalue(Hidden::Link(Link::Chunks)));
        self.emit(Operation::GetUpValue { dest: self.spare, source });
        self.emit(Operation::SetUpTable { table, key: self.depth.into(), value: self.spare.into() });
        self.fetch_parameters();
    }

    pub(super) fn call(&mut self, function: RegisterIndex, arguments: Count, results: Count) {
        self.clear_missing_arguments(function, arguments);
        self.record_site();
        self.emit(Operation::Call {
            func: function,
            args: var_count(arguments),
            returns: var_count(results),
        });
        self.set_link(Link::Depth, self.depth);
    }

    pub(super) fn tail_call(&mut self, function: RegisterIndex, arguments: Count) {
        self.record_site();
        let flag = self.readable(Key::Integer(TAIL_CALL).into(), self.spare);
        self.emit(Operation::Add { dest: self.spare, left: self.depth.into(), right: flag });
        self.set_link(Link::Depth, self.spare);
        self.emit(Operation::TailCall { func: function, args: var_count(arguments) });
    }

    pub(super) fn record_site(&mut self) {
        let value = self.readable(Key::Integer(self.site.into()).into(), self.spare);
        let table = self.upvalue(Hidden::Link(Link::Sites));
        self.emit(Operation::SetUpTable { table, key: self.depth.into(), value });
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
