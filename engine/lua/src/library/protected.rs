//! Raising and catching errors: `error`, `assert`, `pcall` and `xpcall`.

use gc_arena::Collect;

use crate::{
    Value,
    error::until_nul,
    native::{Call, Error, Flow, Outcome, Task},
    runtime::operators::{self, Answer},
};

/// The nesting at which 5.1 stops calling an error handler that keeps failing.
const MAX_HANDLER_NESTING: u32 = 225;

pub fn error<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let level = call.optional(2, Call::int)?.unwrap_or(1);
    let message = if level > 0 { call.ctx.to_string(call.get(1)) } else { None };
    Err(Error::Value(message.map_or(call.get(1), |message| call.ctx.with_position(level.into(), &message))))
}

pub fn assert<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if call.any(1)?.is_truthy() {
        return Ok(Flow::Return);
    }
    let message = call.optional(2, Call::string)?;
    Err(Error::message(message.as_deref().map_or(&b"assertion failed!"[..], until_nul)))
}

pub fn pcall<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    // With no argument, Redis's `pcall` calls the `true` that it meant to return.
    let callee = if call.count() == 0 { Value::Boolean(true) } else { call.get(1) };
    call.drop_front(1);
    call.start(Pcall::Starting(callee))
}

/// Redis replaces `pcall` with one that unwraps the `err` field of an error table.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Pcall<'gc> {
    Starting(Value<'gc>),
    Calling,
    /// The field comes from this error's `__index`.
    Unwrapping(Value<'gc>),
}

impl<'gc> Task<'gc> for Pcall<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        match std::mem::replace(self, Pcall::Calling) {
            Pcall::Starting(callee) => Ok(Flow::Call(callee)),
            Pcall::Calling => succeed(call),
            Pcall::Unwrapping(error) => give_unwrapped(call, error, call.get(1)),
        }
    }

    fn catches(&self) -> bool {
        matches!(self, Pcall::Calling)
    }

    fn catch(&mut self, call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
        if !matches!(error, Value::Table(_)) {
            return fail(call, error);
        }
        *self = Pcall::Unwrapping(error);
        match operators::index(call, error, Value::String(call.ctx.string("err")))? {
            Answer::Ready(field) => give_unwrapped(call, error, field),
            Answer::Ask(handler, arguments) => call.call(handler, arguments),
        }
    }
}

fn give_unwrapped<'gc>(call: &mut Call<'gc, '_>, error: Value<'gc>, field: Value<'gc>) -> Outcome<'gc> {
    match field {
        Value::String(_) | Value::Number(_) => fail(call, field),
        _ => call.give_all([Value::Boolean(false), error, field]),
    }
}

pub fn succeed<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.push_front(true);
    Ok(Flow::Return)
}

pub fn fail<'gc>(call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
    call.give_all([Value::Boolean(false), error])
}

pub fn xpcall<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let handler = call.any(2)?;
    call.start(Xpcall { callee: Some(call.get(1)), handler, failures: 0 })
}

/// The handler runs after the stack has unwound. With no `debug` library it cannot tell.
#[derive(Collect)]
#[collect(no_drop)]
struct Xpcall<'gc> {
    callee: Option<Value<'gc>>,
    handler: Value<'gc>,
    failures: u32,
}

impl<'gc> Task<'gc> for Xpcall<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        match self.callee.take() {
            Some(callee) => call.call(callee, []),
            None if self.failures == 0 => succeed(call),
            None => fail(call, call.get(1)),
        }
    }

    fn catches(&self) -> bool {
        true
    }

    /// An error in the handler goes to the handler too.
    fn catch(&mut self, call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
        self.failures += 1;
        let nesting = call.ctx.nesting() + self.failures + 2;
        if matches!(self.handler, Value::Function(_)) && nesting < MAX_HANDLER_NESTING {
            return call.call(self.handler, [error]);
        }
        fail(call, Value::String(call.ctx.string("error in error handling")))
    }
}
