//! Runs native functions and their tasks as piccolo callbacks and sequences.

use gc_arena::{Collect, Gc};
use piccolo::{
    BoxSequence, Callback, CallbackReturn, Execution, Sequence, SequencePoll, Stack, VMError, error::LuaError,
};

use super::{Call, Error, Flow, Outcome, Result, Task};
use crate::{
    Context, Function, Value,
    context::State,
    runtime::{frames::Mark, operators},
};

#[derive(Clone, Copy, PartialEq, Collect)]
#[collect(require_static)]
pub enum Role {
    /// A function that scripts can see. It is a level of the stack, as a C function is in Lua.
    Function,
    /// Part of the Lua function that called it.
    Instruction,
}

type BoxTask<'gc> = Box<dyn Task<'gc> + 'gc>;
type Polled<'gc> = std::result::Result<SequencePoll<'gc>, piccolo::Error<'gc>>;

pub fn callback<'gc, S: Collect + 'gc>(
    ctx: Context<'gc>,
    role: Role,
    state: S,
    body: impl Fn(&S, &mut Call<'gc, '_>) -> Outcome<'gc> + 'static,
) -> Function<'gc> {
    let root = (ctx.state_pointer, state);
    let callback =
        Callback::from_fn_with(ctx.mutation(), root, move |(vm, state), piccolo, execution, stack| {
            let mut call = Call::new(Context::new(piccolo, *vm), execution, stack, role);
            match body(state, &mut call) {
                Ok(Flow::Return) => Ok(CallbackReturn::Return),
                outcome => continue_callback(&mut call, outcome),
            }
        });
    Function(callback.into())
}

#[inline(never)]
fn continue_callback<'gc>(
    call: &mut Call<'gc, '_>,
    outcome: Outcome<'gc>,
) -> std::result::Result<CallbackReturn<'gc>, piccolo::Error<'gc>> {
    let ctx = call.ctx;
    let mut running = Running { vm: ctx.state_pointer, role: call.role, mark: ctx.mark(), task: None };
    let poll = running.proceed(call, outcome)?;
    let sequence = || BoxSequence::new(ctx.mutation(), running);
    Ok(match poll {
        SequencePoll::Return => CallbackReturn::Return,
        SequencePoll::Pending => CallbackReturn::Sequence(sequence()),
        SequencePoll::Call { function, is_tail } => {
            CallbackReturn::Call { function, then: (!is_tail).then(sequence) }
        }
        SequencePoll::Resume { thread, .. } => CallbackReturn::Resume { thread, then: Some(sequence()) },
        SequencePoll::Yield { .. } => CallbackReturn::Yield { to_thread: None, then: None },
    })
}

/// A native function that has not returned yet.
#[derive(Collect)]
#[collect(no_drop)]
struct Running<'gc> {
    vm: Gc<'gc, State<'gc>>,
    role: Role,
    mark: Mark<'gc>,
    task: Option<BoxTask<'gc>>,
}

impl<'gc> Running<'gc> {
    fn proceed(&mut self, call: &mut Call<'gc, '_>, mut outcome: Outcome<'gc>) -> Polled<'gc> {
        loop {
            outcome = match outcome {
                Ok(Flow::Return) => break Ok(SequencePoll::Return),
                Ok(Flow::Pause) => break Ok(SequencePoll::Pending),
                Ok(Flow::Yield) => break Ok(SequencePoll::Yield { to_thread: None, is_tail: true }),
                Ok(Flow::Resume(thread)) => break Ok(SequencePoll::Resume { thread, is_tail: false }),
                Ok(Flow::Become(function)) => {
                    break Ok(SequencePoll::Call { function: function.0, is_tail: true });
                }
                Ok(Flow::Start(task)) => self.task.insert(task).resume(call),
                Ok(Flow::Call(callee)) => match call.prepare_to_call(callee) {
                    Ok(function) => break Ok(SequencePoll::Call { function: function.0, is_tail: false }),
                    Err(error) => match self.catcher() {
                        Some(task) => {
                            let error = call.error_value(error);
                            task.catch(call, error)
                        }
                        None => Err(error),
                    },
                },
                Err(error) => break Err(LuaError(call.error_value(error).into_register(call.ctx)).into()),
            };
        }
    }

    fn catcher(&mut self) -> Option<&mut BoxTask<'gc>> {
        self.task.as_mut().filter(|task| task.catches())
    }
}

impl<'gc> Sequence<'gc> for Running<'gc> {
    fn poll(
        &mut self,
        piccolo: piccolo::Context<'gc>,
        execution: Execution<'gc, '_>,
        stack: Stack<'gc, '_>,
    ) -> Polled<'gc> {
        let mut call = Call::new(Context::new(piccolo, self.vm), execution, stack, self.role);
        // Nothing else makes sure that this step costs something.
        call.ctx.charge(1);
        call.ctx.return_to(self.mark);
        let outcome = self.task.as_mut().map_or(Ok(Flow::Return), |task| task.resume(&mut call));
        self.proceed(&mut call, outcome)
    }

    fn error(
        &mut self,
        piccolo: piccolo::Context<'gc>,
        execution: Execution<'gc, '_>,
        error: piccolo::Error<'gc>,
        stack: Stack<'gc, '_>,
    ) -> Polled<'gc> {
        let mut call = Call::new(Context::new(piccolo, self.vm), execution, stack, self.role);
        let mark = self.mark;
        // While nothing catches the error, the frames go on saying where it was raised.
        let Some(task) = self.catcher() else { return Err(error) };
        let error = caught_value(call.ctx, error);
        call.ctx.return_to(mark);
        call.clear();
        let outcome = task.catch(&mut call, error);
        self.proceed(&mut call, outcome)
    }
}

/// The Lua value of an error. The frames must still be as they were when it was raised.
pub fn caught_value<'gc>(ctx: Context<'gc>, error: piccolo::Error<'gc>) -> Value<'gc> {
    let error = match error {
        piccolo::Error::Lua(LuaError(value)) => return Value::from_register(value),
        piccolo::Error::Runtime(error) => error,
    };
    // A call is the one piccolo instruction that compiled code lets fail.
    let message = match error.downcast::<VMError>() {
        Some(VMError::BadType(error)) => {
            operators::type_complaint("call", error.found, ctx.calling_site().and_then(|site| site.callee()))
        }
        _ => error.to_string().into_bytes(),
    };
    ctx.with_position(1, &message)
}

impl<'gc, 'a> Call<'gc, 'a> {
    #[inline]
    fn new(ctx: Context<'gc>, execution: Execution<'gc, 'a>, stack: Stack<'gc, 'a>, role: Role) -> Self {
        Call { ctx, execution, stack, role }
    }

    fn prepare_to_call(&mut self, callee: Value<'gc>) -> Result<'gc, Function<'gc>> {
        self.note_site();
        self.ctx.charge(4);
        let function =
            self.resolve_callee(callee).ok_or_else(|| operators::type_error("call", callee, None))?;
        self.ctx.nest(self.role)?;
        Ok(function)
    }

    /// The function to run for a call of this value. For `__call`, the value joins the arguments.
    pub(crate) fn resolve_callee(&mut self, callee: Value<'gc>) -> Option<Function<'gc>> {
        if let Value::Function(function) = callee {
            return Some(function);
        }
        let Value::Function(function) = self.ctx.metamethod(callee, "__call") else { return None };
        self.push_front(callee);
        Some(function)
    }

    fn error_value(&mut self, error: Error<'gc>) -> Value<'gc> {
        self.note_site();
        self.ctx.charge(64);
        match error {
            Error::Value(value) => value,
            Error::Rule(text) if self.role == Role::Function => Value::String(self.ctx.string(text)),
            Error::Rule(text) | Error::Message(text) => self.ctx.with_position(1, &text),
            Error::OutOfMemory => {
                self.ctx.mailbox().out_of_memory = true;
                self.interrupt();
                Value::Nil
            }
        }
    }
}
