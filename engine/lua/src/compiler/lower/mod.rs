//! Turns register code into piccolo prototypes.
//!
//! A piccolo instruction that fails loses its position, and most follow Lua 5.4. So one is used only
//! where it can neither fail nor differ, and a function of `runtime::instructions` is called elsewhere.
//! The exception is the call, which first records its site as `runtime::frames` describes.
//!
//! A frame is laid out as: the fixed [`parameters`], the depth, one spare, the other registers of the register
//! code, and four scratch registers for calling the runtime.

mod assembler;
mod calls;
mod closures;
mod constants;
mod loops;
mod numbers;
mod parameters;
mod signatures;
mod tracing;
mod values;

use allocator_api2::{boxed::Box, vec::Vec as HeapVec};
use gc_arena::{Gc, allocator_api::MetricsAlloc};
use piccolo::{
    Closure, FunctionPrototype, UserData,
    closure::{UpValue, UpValueState},
    compiler::{FunctionRef, LineNumber},
    opcode::{OpCode, Operation},
    types::{Opt254, RegisterIndex, UpValueIndex, VarCount},
};

use self::{
    assembler::{Assembler, jump},
    closures::Children,
    constants::{Constants, Input, Key, Overflow},
    numbers::Numbers,
    parameters::Passing,
    signatures::Signatures,
};
use super::ir::{self, Count, Instruction, Label, Op, Reach, Register};
use crate::{
    Context, Function,
    runtime::{links::Link, sites::Chunk},
};

/// The depth and the spare.
const OWN_REGISTERS: u8 = 2;
const SCRATCH_REGISTERS: u8 = 4;

/// An upvalue that the source does not mention.
#[derive(Clone, Copy, PartialEq)]
enum Hidden {
    Link(Link),
    Chunk,
    Overflow,
}

/// A function that lacks only its list of upvalues, which its parent draws up.
struct Lowered<'gc> {
    prototype: FunctionPrototype<'gc>,
    captures: Vec<ir::Capture>,
    /// These follow the captured upvalues.
    hidden: Vec<Hidden>,
}

/// What holds for all the functions of a chunk.
struct Plan {
    reach: Reach,
    passing: Passing,
    signatures: Signatures,
}

pub fn lower<'gc>(ctx: Context<'gc>, program: ir::Program, chunk: Chunk, is_traced: bool) -> Function<'gc> {
    let mut overflow = Overflow::default();
    let mut lowered: Vec<Option<Lowered>> = Vec::new();
    let plan = Plan {
        reach: program.reach,
        passing: Passing::choose(&program),
        signatures: Signatures::infer(&program),
    };
    for function in program.functions {
        let children = function.children.iter().filter_map(|&child| lowered[child].take()).collect();
        let traced_as = is_traced.then_some(lowered.len() as u32);
        lowered.push(Some(Lowering::run(ctx, &plan, &function, children, &mut overflow, traced_as)));
    }
    let main = lowered.pop().flatten().expect("a program has a main function");
    let closed = |value: piccolo::Value<'gc>| UpValue::new(ctx.mutation(), UpValueState::Closed(value));
    let chunk = UserData::new_static(ctx.mutation(), chunk);
    let upvalues = main.hidden.iter().map(|&hidden| match hidden {
        Hidden::Link(link) => ctx.link_upvalue(link),
        Hidden::Chunk => closed(chunk.into()),
        Hidden::Overflow => closed(overflow.to_table(ctx).into()),
    });
    let prototype = Gc::new(ctx.mutation(), main.prototype);
    Function(Closure::from_parts(ctx.mutation(), prototype, on_heap(ctx, upvalues).into_vec()).into())
}

fn on_heap<'gc, T>(ctx: Context<'gc>, items: impl IntoIterator<Item = T>) -> Box<[T], MetricsAlloc<'gc>> {
    let mut list = HeapVec::new_in(MetricsAlloc::new(ctx.mutation()));
    list.extend(items);
    list.into_boxed_slice()
}

fn empty_prototype(ctx: Context) -> FunctionPrototype {
    FunctionPrototype {
        chunk_name: piccolo::String::from_static(ctx.mutation(), ""),
        reference: FunctionRef::Chunk,
        fixed_params: 0,
        has_varargs: true,
        stack_size: 0,
        constants: on_heap(ctx, []),
        opcodes: on_heap(ctx, []),
        opcode_line_numbers: on_heap(ctx, []),
        upvalues: on_heap(ctx, []),
        prototypes: on_heap(ctx, []),
    }
}

fn after(register: RegisterIndex, distance: u8) -> RegisterIndex {
    RegisterIndex(register.0 + distance)
}

fn var_count(count: Count) -> VarCount {
    count.map_or(VarCount::variable(), VarCount::constant)
}

struct Lowering<'gc, 'f> {
    ctx: Context<'gc>,
    plan: &'f Plan,
    function: &'f ir::Function,
    numbers: Numbers<'f>,
    assembler: Assembler,
    constants: Constants<'gc>,
    overflow: &'f mut Overflow<'gc>,
    children: Children<'gc>,
    hidden: Vec<Hidden>,
    /// piccolo's line table, which holds sites instead of lines.
    sites: Vec<(usize, LineNumber)>,
    site: u32,
    depth: RegisterIndex,
    /// Unlike the scratch registers, it exists even while a call's open results top the stack.
    spare: RegisterIndex,
    scratch: RegisterIndex,
    /// The function's number, in a traced chunk.
    traced_as: Option<u32>,
}

impl<'gc, 'f> Lowering<'gc, 'f> {
    fn run(
        ctx: Context<'gc>,
        plan: &'f Plan,
        function: &'f ir::Function,
        children: Vec<Lowered<'gc>>,
        overflow: &'f mut Overflow<'gc>,
        traced_as: Option<u32>,
    ) -> Lowered<'gc> {
        let fixed_params = plan.passing.fixed_parameters(function);
        let mut this = Lowering {
            ctx,
            plan,
            function,
            numbers: Numbers::infer(function, plan.reach, &plan.signatures),
            assembler: Assembler::default(),
            constants: Constants::default(),
            overflow,
            children: Children::default(),
            hidden: Vec::new(),
            sites: vec![(0, LineNumber(0))],
            site: 0,
            depth: RegisterIndex(fixed_params),
            spare: RegisterIndex(fixed_params + 1),
            scratch: RegisterIndex(function.registers + OWN_REGISTERS),
            traced_as,
        };
        this.adopt(children);
        this.prologue();
        let window = this.trace_entry();
        let mut rest = &function.code[..];
        while let [first, others @ ..] = rest {
            this.assembler.relay_if_due();
            rest = this.field_of_global(rest).unwrap_or_else(|| {
                this.instruction(*first);
                others
            });
        }
        ctx.charge(100 + 4 * this.assembler.code.len());
        let mut prototypes = this.prototypes();
        if let Some(address) = window {
            this.add_window(address, &mut prototypes);
        }
        let prototype = FunctionPrototype {
            fixed_params,
            stack_size: (this.scratch.0 + SCRATCH_REGISTERS).into(),
            prototypes: on_heap(ctx, prototypes),
            constants: on_heap(ctx, this.constants.list),
            opcodes: on_heap(ctx, this.assembler.code.into_iter().map(OpCode::encode)),
            opcode_line_numbers: on_heap(ctx, this.sites),
            ..empty_prototype(ctx)
        };
        Lowered { prototype, captures: function.upvalues.clone(), hidden: this.hidden }
    }

    fn instruction(&mut self, Instruction { op, site }: Instruction) {
        self.site = site;
        match op {
            Op::Set(register, source) => self.set(self.slot(register), source),
            Op::SetNil { first, count } => self.emit(Operation::LoadNil { dest: self.slot(first), count }),
            Op::SetVarargs { first, count } => self.varargs(self.slot(first), count),
            Op::SetUpvalue(index, value) => {
                self.emit(Operation::SetUpValue { dest: UpValueIndex(index), source: self.slot(value) })
            }
            Op::SetGlobal => self.call_runtime(Link::AssignGlobal, self.scratch, &[], 0),
            Op::Assign { table, key, value } => {
                self.call_runtime(
                    Link::Assign,
                    self.scratch,
                    &[Input::Own(table), key.into(), value.into()],
                    0,
                );
            }
            Op::StoreItems { table, count, stored } => {
                self.load(self.spare, Key::Integer(stored.into()).into());
                self.set_link(Link::Stored, self.spare);
                self.call_runtime_in_place(Link::StoreItems, self.slot(table), count);
            }
            Op::Call { function, arguments, results, .. } => {
                self.call(self.slot(function), arguments, results);
                // Nothing can be called while a row of values of unknown length tops the stack.
                if results.is_some() {
                    self.trace(Link::TraceBack);
                }
            }
            Op::TailCall { function, arguments, .. } => self.tail_call(self.slot(function), arguments),
            Op::Point => self.trace(Link::TracePoint),
            Op::Return { first, count } => {
                if count.is_some() {
                    self.trace(Link::TraceExit);
                }
                self.emit(Operation::Return { start: self.slot(first), count: var_count(count) })
            }
            Op::Close(first) => {
                self.emit(Operation::Jump { offset: 0, close_upvalues: Opt254::some(self.slot(first).0) })
            }
            Op::EnterLoop => self.record_site(),
            Op::Label(label) => self.assembler.place_label(label),
            Op::LoopHead(label) => self.assembler.place_loop_head(label),
            Op::Jump(target) => self.jump_to(target),
            Op::JumpIfTruthy { value, is_negated, target } => {
                self.emit(Operation::Test { value: self.slot(value), is_true: is_negated });
                self.jump_to(target);
            }
            Op::JumpIf(comparison, target) => {
                self.skip_unless(comparison);
                self.jump_to(target);
            }
            Op::PrepareCount { state, is_by_ones } => self.prepare_count(state, is_by_ones),
            Op::Count { state, body, .. } => {
                self.assembler.branch(Operation::NumericForLoop { base: self.slot(state), jump: 0 }, body)
            }
            Op::Iterate { state, variables, body } => self.iterate(state, variables, body),
        }
        self.numbers.pass(op);
    }

    /// Where a register of the register code is in piccolo's frame.
    fn slot(&self, register: Register) -> RegisterIndex {
        RegisterIndex(if register < self.depth.0 { register } else { register + OWN_REGISTERS })
    }

    fn emit(&mut self, operation: Operation) {
        self.assembler.code.push(operation);
    }

    /// Emits an instruction that may lead into the runtime, which can then look up the site.
    fn emit_with_site(&mut self, operation: Operation) {
        self.sites.push((self.assembler.code.len(), LineNumber(self.site.into())));
        self.emit(operation);
    }

    fn jump_to(&mut self, target: Label) {
        self.assembler.branch(jump(0), target);
    }

    fn copy(&mut self, dest: RegisterIndex, source: RegisterIndex) {
        if dest != source {
            self.emit(Operation::Move { dest, source });
        }
    }

    fn upvalue(&mut self, hidden: Hidden) -> UpValueIndex {
        let index = self.hidden.iter().position(|&known| known == hidden).unwrap_or_else(|| {
            self.hidden.push(hidden);
            self.hidden.len() - 1
        });
        UpValueIndex((self.function.upvalues.len() + index) as u8)
    }

    fn get_link(&mut self, dest: RegisterIndex, link: Link) {
        let source = self.upvalue(Hidden::Link(link));
        self.emit(Operation::GetUpValue { dest, source });
    }

    fn set_link(&mut self, link: Link, source: RegisterIndex) {
        let dest = self.upvalue(Hidden::Link(link));
        self.emit(Operation::SetUpValue { dest, source });
    }
}
