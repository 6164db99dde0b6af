//! How to write a Lua function in Rust.
//!
//! A function reads its arguments from a [`Call`], and ends by saying what happens next:
//!
//! ```text
//! fn rawget<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
//!     let (table, key) = (call.table(1)?, call.any(2)?);
//!     call.give(table.get(call.ctx, key))
//! }
//! ```
//!
//! - **Errors.** The argument readers raise 5.1's `bad argument` texts. For anything else return
//!   `Err(Error::message("..."))`, which gains the caller's position.
//! - **Fuel.** Pay for work that grows with the input through `ctx.charge` or `ctx.charge_bytes`.
//!   Making strings and using tables and [`Buffer`]s is already paid for.
//! - **Memory.** Build long strings in a [`Buffer`]. Call `ctx.reserve(bytes)?` before any other
//!   allocation whose size a script chooses.
//! - **Long work, and calling Lua.** Neither can happen on the Rust stack. Keep the state in a
//!   struct, implement [`Task`] for it, and end with `call.start(task)`. `library/load.rs` and
//!   `library/protected.rs` have examples.

mod arguments;
mod buffer;
mod driver;

use gc_arena::{Collect, StaticCollect};
use piccolo::{Execution, Stack, Thread};

pub use self::buffer::Buffer;
pub(crate) use self::driver::{Role, callback, caught_value};
pub use crate::error::{Error, Result};
use crate::{Context, Function, IntoValue, Table, Value, meter::FUEL_PER_CALLBACK};

pub type Outcome<'gc> = Result<'gc, Flow<'gc>>;
pub type Native = for<'gc, 'a, 'b> fn(&'a mut Call<'gc, 'b>) -> Outcome<'gc>;

/// How many values a native function may hold, its arguments included.
pub const MAX_VALUES: usize = 8000;

/// How much fuel a task uses before it pauses. It is fixed, rather than what is left of the host's
/// slice, so that a run takes the same steps however it is sliced.
const FUEL_BETWEEN_PAUSES: i64 = 4096;

/// For the runtime's call, piccolo counts a step and the operands twice, as moves and as arguments. With this much
/// back, `t[k]` costs 4.
const INSTRUCTION_REFUND: i64 = FUEL_PER_CALLBACK + 2;

/// What happens after a step of a native function.
pub enum Flow<'gc> {
    /// Returns the call's values.
    Return,
    /// Lets the host in, then resumes the task with the call's values unchanged.
    Pause,
    /// Calls this with the call's values, then resumes the task with the results in their place.
    /// When there is no task, they are returned.
    Call(Value<'gc>),
    /// Like `Call`, but leaves no trace of the native function on the stack.
    Become(Function<'gc>),
    /// Hands over to a task, which takes its first step at once.
    Start(Box<dyn Task<'gc> + 'gc>),
    Resume(Thread<'gc>),
    Yield,
}

/// A native function's work in progress. Derive `Collect` with `#[collect(no_drop)]`, and mark
/// fields of your own plain types `#[collect(require_static)]`.
pub trait Task<'gc>: Collect {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc>;

    /// Whether errors in the functions that it calls go to [`Task::catch`].
    fn catches(&self) -> bool {
        false
    }

    fn catch(&mut self, _call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
        Err(Error::Value(error))
    }
}

/// One step of a native function. It holds a list of values: at first the arguments, after
/// [`Call::call`] the results, and in the end what is returned.
pub struct Call<'gc, 'a> {
    pub ctx: Context<'gc>,
    execution: Execution<'gc, 'a>,
    stack: Stack<'gc, 'a>,
    role: Role,
}

impl<'gc> Call<'gc, '_> {
    /// Returns one value.
    #[inline]
    pub fn give(&mut self, value: impl IntoValue<'gc>) -> Outcome<'gc> {
        self.clear();
        self.push(value);
        Ok(Flow::Return)
    }

    /// Returns any number of values. See [`Call::has_room_for`].
    pub fn give_all(&mut self, values: impl IntoIterator<Item = Value<'gc>>) -> Outcome<'gc> {
        self.replace(values);
        Ok(Flow::Return)
    }

    /// Calls a Lua value; a task is then resumed, and finds the first result in `call.get(1)`.
    pub fn call(
        &mut self,
        callee: Value<'gc>,
        arguments: impl IntoIterator<Item = Value<'gc>>,
    ) -> Outcome<'gc> {
        self.replace(arguments);
        Ok(Flow::Call(callee))
    }

    pub fn start(&mut self, task: impl Task<'gc> + 'gc) -> Outcome<'gc> {
        Ok(Flow::Start(Box::new(task)))
    }

    /// Whether this step has been charged enough that a task should return `Ok(Flow::Pause)`.
    pub fn should_pause(&self) -> bool {
        self.ctx.state.meter.step_fuel() >= FUEL_BETWEEN_PAUSES
    }

    /// The fuel that the run will have used if this first step of a function charges no more.
    pub fn fuel_used(&self) -> u64 {
        let meter = &self.ctx.state.meter;
        meter.used().saturating_add_signed(FUEL_PER_CALLBACK + meter.step_fuel())
    }

    /// C's `lua_checkstack`.
    pub fn has_room_for(&self, more: usize) -> bool {
        self.count().saturating_add(more) <= MAX_VALUES
    }

    #[inline]
    pub fn clear(&mut self) {
        self.stack.clear();
    }

    #[inline]
    pub fn push(&mut self, value: impl IntoValue<'gc>) {
        self.stack.push_back(value.into_value(self.ctx).into_register(self.ctx));
    }

    pub fn push_front(&mut self, value: impl IntoValue<'gc>) {
        self.ctx.charge(self.count() / 4);
        self.stack.push_front(value.into_value(self.ctx).into_register(self.ctx));
    }

    /// Removes the first `count` values, or all if there are fewer.
    pub fn drop_front(&mut self, count: usize) {
        self.stack.drain(..count.min(self.stack.len()));
    }

    fn replace(&mut self, values: impl IntoIterator<Item = Value<'gc>>) {
        self.clear();
        values.into_iter().for_each(|value| self.push(value));
        self.ctx.charge(self.count() / 2);
    }

    /// What the compiler noted for the instruction that made this call.
    pub(crate) fn site_number(&self) -> u32 {
        self.execution.upper_lua_frame().map_or(0, |frame| frame.current_line.0 as u32)
    }

    /// Ends the host's slice after this step.
    pub(crate) fn interrupt(&mut self) {
        self.execution.fuel().interrupt();
    }
}

impl<'gc> Context<'gc> {
    pub(crate) fn function(self, native: Native) -> Function<'gc> {
        self.closure(StaticCollect(native), |native, call| (native.0)(call))
    }

    /// A function with state of its own. To change the state, make it a `Cell` or a `Gc<RefLock<_>>`.
    pub(crate) fn closure<S: Collect + 'gc>(
        self,
        state: S,
        body: impl Fn(&S, &mut Call<'gc, '_>) -> Outcome<'gc> + 'static,
    ) -> Function<'gc> {
        callback(self, Role::Function, state, body)
    }

    /// A table of functions, sized and filled as C's `luaL_register` does it.
    pub(crate) fn library(self, functions: &[(&str, Native)]) -> Table<'gc> {
        let table = Table::with_capacity(self, 0, functions.len()).unwrap_or_else(|_| Table::new(self));
        for &(name, native) in functions {
            table.define(self, name, self.function(native));
        }
        table
    }

    /// A function that compiled code calls to carry out one of its instructions.
    pub(crate) fn instruction(self, native: Native) -> Function<'gc> {
        self.quick_instruction(native, |_, _| None)
    }

    /// An instruction that first tries one of `runtime::shortcuts`.
    pub(crate) fn quick_instruction(
        self,
        native: Native,
        shortcut: impl Fn(Context<'gc>, &mut Stack<'gc, '_>) -> Option<()> + 'static,
    ) -> Function<'gc> {
        callback(self, Role::Instruction, StaticCollect(native), move |native, call| {
            call.ctx.state.meter.refund(INSTRUCTION_REFUND);
            shortcut(call.ctx, &mut call.stack).map_or_else(|| (native.0)(call), |()| Ok(Flow::Return))
        })
    }
}
