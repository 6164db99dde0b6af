//! The hidden upvalues through which compiled code reaches the runtime.

use gc_arena::{Collect, Gc, Mutation};
use piccolo::closure::{UpValue, UpValueState};

use super::instructions;
use crate::{Context, Function};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    // Variables. `frames` explains the first three, and `globals` the next two.
    Depth,
    Sites,
    Chunks,
    Globals,
    Mirrors,
    /// The first operand of an instruction whose other operands fill the registers after it.
    Operand,
    /// How many items of a table constructor are already stored.
    Stored,

    // The debugger's hooks, which are nil until a chunk is traced.
    TraceEntry,
    TracePoint,
    TraceExit,
    TraceBack,

    /// A table that calls `instructions::enter` when it is indexed, which takes only one instruction.
    Enter,

    // Functions, from `instructions`.
    Index,
    Assign,
    AssignGlobal,
    NewTable,
    StoreItems,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Negate,
    Length,
    Concatenate,
    Equal,
    Less,
    LessEqual,
    PrepareLoop,
    Iterate,
    SkipParameters,
    PackArguments,
    PayForClosure,
    Capture,
    AssembleClosure,
}

const COUNT: usize = Link::AssembleClosure as usize + 1;

#[derive(Collect)]
#[collect(no_drop)]
pub struct Links<'gc>([UpValue<'gc>; COUNT]);

impl<'gc> Links<'gc> {
    pub fn new(mc: &Mutation<'gc>) -> Self {
        Links(std::array::from_fn(|_| UpValue::new(mc, UpValueState::Closed(piccolo::Value::Nil))))
    }
}

impl<'gc> Context<'gc> {
    pub(crate) fn install_instructions(self) {
        for (link, function) in instructions::all(self) {
            self.set_link(link, function.0);
        }
        // This one runs before its function has a frame, so it must not record a site.
        self.set_link(Link::Enter, self.indexed_by(self.function(instructions::enter)));
        let call = self.function(instructions::call_object).0;
        self.state.callable.set(self.piccolo, "__call", call).expect("a string is a valid key");
    }

    /// An empty piccolo table that calls this for any key that it lacks.
    pub(super) fn indexed_by(self, function: Function<'gc>) -> piccolo::Table<'gc> {
        let [table, metatable] = [(); 2].map(|()| piccolo::Table::new(self.mutation()));
        metatable.set(self.piccolo, "__index", function.0).expect("a string is a valid key");
        table.set_metatable(self.mutation(), Some(metatable));
        table
    }

    #[inline]
    pub(crate) fn link_upvalue(self, link: Link) -> UpValue<'gc> {
        self.state.links.0[link as usize]
    }

    pub(crate) fn is_link(self, upvalue: UpValue<'gc>) -> bool {
        self.state.links.0.iter().any(|link| Gc::ptr_eq(link.into_inner(), upvalue.into_inner()))
    }

    #[inline]
    pub(crate) fn link(self, link: Link) -> piccolo::Value<'gc> {
        match self.link_upvalue(link).get() {
            UpValueState::Closed(value) => value,
            UpValueState::Open(_) => unreachable!("links are made closed"),
        }
    }

    #[inline]
    pub(crate) fn set_link(self, link: Link, value: impl Into<piccolo::Value<'gc>>) {
        self.link_upvalue(link).set(self.mutation(), UpValueState::Closed(value.into()));
    }
}
