//! What the host does inside [`Vm::enter`](crate::Vm::enter): start a run, and answer its calls.

use std::cell::{Ref, RefMut};

use gc_arena::Collect;
use piccolo::{StashedFunction, Thread, Variadic};

use crate::{
    Context, Function, Value,
    native::{Call, Error, Flow, Outcome, Task},
};

const FUEL_OF_A_SHORT_RUN: u64 = 10_000;

/// What passes between a run and the host.
#[derive(Default, Collect)]
#[collect(no_drop)]
pub struct Mailbox<'gc> {
    /// Counts the runs started.
    pub run: u64,
    /// The host function that awaits an answer.
    pub awaited: Option<u32>,
    pub values: Vec<Value<'gc>>,
    /// Whether the answer is an error, which is then the first value.
    is_error: bool,
    pub out_of_memory: bool,
}

/// Keeps a function alive outside [`Vm::enter`](crate::Vm::enter), until it is dropped. It is good
/// only for the VM that made it.
#[derive(Clone, Debug)]
pub struct Handle(StashedFunction);

impl<'gc> Context<'gc> {
    pub(crate) fn mailbox(self) -> RefMut<'gc, Mailbox<'gc>> {
        self.state.mailbox.borrow_mut(self.mutation())
    }

    pub fn keep(self, function: Function<'gc>) -> Handle {
        Handle(self.piccolo.stash(function.0))
    }

    pub fn fetch(self, handle: &Handle) -> Function<'gc> {
        Function(self.piccolo.fetch(&handle.0))
    }

    /// A function whose calls come out of [`Vm::run`](crate::Vm::run) as `Status::HostCall(id)`.
    pub fn host_function(self, id: u32) -> Function<'gc> {
        self.closure(id, |&id, call| {
            let mut mailbox = call.ctx.mailbox();
            mailbox.awaited = Some(id);
            mailbox.values.clear();
            call.values().for_each(|value| mailbox.values.push(value));
            call.start(HostCall)
        })
    }

    /// Sets up a run, in place of any that is under way, with its fuel count at zero.
    pub fn start(self, function: Function<'gc>, arguments: &[Value<'gc>]) {
        self.abandon_run();
        self.state.meter.start_run();
        self.state.serials.start_run();
        let arguments = arguments.iter().map(|argument| argument.into_register(self));
        self.state.executor.restart(self.piccolo, function.0, Variadic(arguments));
    }

    pub(crate) fn abandon_run(self) {
        self.state.executor.stop(self.mutation());
        // A stack never shrinks, and what one run grew must not count against the next one's memory.
        if self.state.meter.used() > FUEL_OF_A_SHORT_RUN {
            self.state.executor.reset(self.mutation(), Thread::new(self.piccolo));
            self.discard_frames();
            self.mailbox().values = Vec::new();
        }
        self.reset_frames();
        let mut mailbox = self.mailbox();
        mailbox.run += 1;
        (mailbox.awaited, mailbox.is_error, mailbox.out_of_memory) = (None, false, false);
        mailbox.values.clear();
    }

    /// The values that go with the last [`Status`](crate::Status): the arguments of a host call, the
    /// results of a finished run, or the one error of a failed run.
    pub fn values(self) -> Vec<Value<'gc>> {
        self.mailbox().values.clone()
    }

    /// [`Self::values`] without the copy. Drop the guard before answering.
    pub fn lend_values(self) -> Ref<'gc, [Value<'gc>]> {
        Ref::map(self.state.mailbox.borrow(), |mailbox| &mailbox.values[..])
    }

    /// Answers the host call with its results.
    pub fn answer(self, results: &[Value<'gc>]) {
        self.post(results, false);
    }

    /// Answers the host call by raising this value.
    pub fn raise(self, error: Value<'gc>) {
        self.post(&[error], true);
    }

    /// Answers the host call by raising a message that starts with the caller's position.
    pub fn raise_message(self, message: impl AsRef<[u8]>) {
        self.raise(self.with_position(1, message.as_ref()));
    }

    /// Answers the host call by ending the run for lack of memory.
    pub fn raise_out_of_memory(self) {
        self.mailbox().out_of_memory = true;
    }

    pub(crate) fn post(self, values: &[Value<'gc>], is_error: bool) {
        let mut mailbox = self.mailbox();
        mailbox.awaited = None;
        mailbox.is_error = is_error;
        mailbox.values.clear();
        mailbox.values.extend_from_slice(values);
    }
}

/// A yield would only reach the script's own coroutine, so a host call pauses instead.
#[derive(Collect)]
#[collect(require_static)]
struct HostCall;

impl<'gc> Task<'gc> for HostCall {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let mut mailbox = call.ctx.mailbox();
        if mailbox.awaited.is_some() {
            call.interrupt();
            Ok(Flow::Pause)
        } else if mailbox.is_error {
            Err(Error::Value(mailbox.values.pop().unwrap_or_default()))
        } else {
            call.give_all(mailbox.values.drain(..))
        }
    }
}
