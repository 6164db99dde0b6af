//! Inner functions. When there are too many for piccolo, they are made as `runtime::carriers` tells.

use gc_arena::Gc;
use piccolo::{
    FunctionPrototype,
    opcode::Operation,
    types::{PrototypeIndex, RegisterIndex, UpValueDescriptor, UpValueIndex},
};

use super::{
    Lowered, Lowering,
    constants::{Input, Key},
    empty_prototype, on_heap,
};
use crate::{compiler::ir::Capture, runtime::links::Link};

const MAX_DIRECT_CHILDREN: usize = 256;

type Prototype<'gc> = Gc<'gc, FunctionPrototype<'gc>>;

#[derive(Default)]
pub struct Children<'gc> {
    prototypes: Vec<Prototype<'gc>>,
    /// The registers that have a carrier. Those follow the main carrier, which is prototype 0.
    carried: Vec<RegisterIndex>,
}

impl<'gc> Lowering<'gc, '_> {
    /// Completes each child with where this function has its upvalues.
    pub(super) fn adopt(&mut self, children: Vec<Lowered<'gc>>) {
        let ctx = self.ctx;
        for Lowered { mut prototype, captures, hidden } in children {
            let mut upvalues = Vec::from_iter(captures.into_iter().map(|capture| match capture {
                Capture::Register(register) => UpValueDescriptor::ParentLocal(self.slot(register)),
                Capture::Upvalue(index) => UpValueDescriptor::Outer(UpValueIndex(index)),
            }));
            upvalues.extend(hidden.into_iter().map(|hidden| UpValueDescriptor::Outer(self.upvalue(hidden))));
            prototype.upvalues = on_heap(ctx, upvalues);
            self.children.prototypes.push(Gc::new(ctx.mutation(), prototype));
        }
    }

    /// A traced function needs one more prototype, for its window.
    fn are_children_direct(&self) -> bool {
        self.children.prototypes.len() + usize::from(self.traced_as.is_some()) <= MAX_DIRECT_CHILDREN
    }

    pub(super) fn closure(&mut self, dest: RegisterIndex, child: usize) {
        self.call_runtime(Link::PayForClosure, self.scratch, &[], 0);
        if self.are_children_direct() {
            return self.emit(Operation::Closure { dest, proto: PrototypeIndex(child as u8) });
        }
        let carrier = self.spare;
        self.emit(Operation::Closure { dest: carrier, proto: PrototypeIndex(0) });
        for &descriptor in Gc::as_ref(self.children.prototypes[child]).upvalues.iter() {
            let UpValueDescriptor::ParentLocal(register) = descriptor else { continue };
            let carried = &mut self.children.carried;
            let index = carried.iter().position(|&known| known == register).unwrap_or_else(|| {
                carried.push(register);
                carried.len() - 1
            });
            let addition = super::after(self.scratch, 2);
            self.emit(Operation::Closure { dest: addition, proto: PrototypeIndex(index as u8 + 1) });
            self.ask_runtime(carrier, Link::Capture, &[Input::Register(carrier), Input::Register(addition)]);
        }
        self.ask_runtime(
            dest,
            Link::AssembleClosure,
            &[Input::Register(carrier), Key::Integer(child as i64).into()],
        );
    }

    /// What the function's `Closure` instructions index.
    pub(super) fn prototypes(&self) -> Vec<Prototype<'gc>> {
        let (ctx, Children { prototypes, carried }) = (self.ctx, &self.children);
        if self.are_children_direct() {
            return prototypes.clone();
        }
        let inherited = 0..(self.function.upvalues.len() + self.hidden.len()) as u8;
        let main_carrier = FunctionPrototype {
            upvalues: on_heap(ctx, inherited.map(|index| UpValueDescriptor::Outer(UpValueIndex(index)))),
            prototypes: on_heap(ctx, prototypes.iter().copied()),
            ..empty_prototype(ctx)
        };
        let register_carriers = carried.iter().map(|&register| FunctionPrototype {
            upvalues: on_heap(ctx, [UpValueDescriptor::ParentLocal(register)]),
            ..empty_prototype(ctx)
        });
        std::iter::once(main_carrier)
            .chain(register_carriers)
            .map(|carrier| Gc::new(ctx.mutation(), carrier))
            .collect()
    }
}
