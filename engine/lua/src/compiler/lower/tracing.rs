//! Calls of the debugger's hooks. They use no constants, so the code between them is that of an untraced chunk.
//!
//! piccolo shows nobody its registers. So a traced function begins by making a window: a closure that captures them all.

use gc_arena::Gc;
use piccolo::{
    FunctionPrototype,
    opcode::Operation,
    types::{Opt254, PrototypeIndex, UpValueDescriptor, UpValueIndex},
};

use super::{Lowering, after, empty_prototype, on_heap};
use crate::runtime::links::Link;

impl<'gc> Lowering<'gc, '_> {
    pub(super) fn trace(&mut self, hook: Link) {
        if self.traced_as.is_some() {
            self.call_runtime(hook, self.scratch, &[], 0);
        }
    }

    /// Returns the address that [`Self::add_window`] must fill in.
    pub(super) fn trace_entry(&mut self) -> Option<usize> {
        self.site = self.traced_as?;
        let address = self.assembler.code.len();
        self.emit(self.make_window(0));
        self.get_link(self.scratch, Link::TraceEntry);
        self.emit_call(self.scratch, Some(1), Some(0));
        // Left open, these upvalues would outlive the scopes of their registers.
        self.emit(Operation::Jump { offset: 0, close_upvalues: Opt254::some(self.slot(0).0) });
        Some(address)
    }

    pub(super) fn add_window(
        &mut self,
        address: usize,
        prototypes: &mut Vec<Gc<'gc, FunctionPrototype<'gc>>>,
    ) {
        self.assembler.code[address] = self.make_window(prototypes.len() as u8);
        let upvalues = (0..self.function.upvalues.len() as u8)
            .map(|index| UpValueDescriptor::Outer(UpValueIndex(index)));
        let registers =
            (0..self.function.registers).map(|register| UpValueDescriptor::ParentLocal(self.slot(register)));
        let upvalues = on_heap(self.ctx, upvalues.chain(registers));
        prototypes
            .push(Gc::new(self.ctx.mutation(), FunctionPrototype { upvalues, ..empty_prototype(self.ctx) }));
    }

    fn make_window(&self, prototype: u8) -> Operation {
        Operation::Closure { dest: after(self.scratch, 1), proto: PrototypeIndex(prototype) }
    }
}
