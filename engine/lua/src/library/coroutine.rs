//! The `coroutine` library.

use gc_arena::Collect;

use super::protected::{fail, succeed};
use crate::{
    Context, Coroutine, Table, Value,
    native::{Call, Error, Flow, Outcome, Result, Task},
    runtime::frames::MAX_NESTING,
};

/// The logical size of a coroutine that has started.
const COROUTINE_BYTES: usize = 1024;

pub fn open(ctx: Context) -> Table {
    ctx.library(&[
        ("create", |call| call.give(Value::Coroutine(create(call)?))),
        ("resume", resume),
        ("running", |call| call.give(call.ctx.running_coroutine().map(Value::Coroutine))),
        ("status", |call| call.give(coroutine_argument(call)?.status(call.ctx))),
        ("wrap", wrap),
        ("yield", yield_values),
    ])
}

fn create<'gc>(call: &Call<'gc, '_>) -> Result<'gc, Coroutine<'gc>> {
    match call.get(1) {
        Value::Function(body) if body.is_written_in_lua() => {
            call.ctx.reserve(COROUTINE_BYTES)?;
            Ok(Coroutine::new(call.ctx, body))
        }
        _ => Err(call.bad_argument(1, "Lua function expected")),
    }
}

fn coroutine_argument<'gc>(call: &Call<'gc, '_>) -> Result<'gc, Coroutine<'gc>> {
    match call.get(1) {
        Value::Coroutine(coroutine) => Ok(coroutine),
        _ => Err(call.bad_argument(1, "coroutine expected")),
    }
}

fn resume<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let coroutine = coroutine_argument(call)?;
    call.drop_front(1);
    call.start(Resumption { coroutine: Some(coroutine), is_wrapped: false })
}

fn wrap<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let function = call.ctx.closure(create(call)?, |&coroutine, call| {
        call.start(Resumption { coroutine: Some(coroutine), is_wrapped: true })
    });
    call.give(function)
}

fn yield_values<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    match call.ctx.running_coroutine() {
        Some(coroutine) if coroutine.can_yield(call.ctx) => Ok(Flow::Yield),
        _ => Err(Error::rule("attempt to yield across metamethod/C-call boundary")),
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct Resumption<'gc> {
    /// Taken when it is resumed.
    coroutine: Option<Coroutine<'gc>>,
    /// A wrapped coroutine raises its errors, instead of returning a flag before its results.
    is_wrapped: bool,
}

impl<'gc> Task<'gc> for Resumption<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        ctx.charge(2 + call.count() / 2);
        let Some(coroutine) = self.coroutine.take() else {
            return if self.is_wrapped { Ok(Flow::Return) } else { succeed(call) };
        };
        let refusal = match coroutine.status(ctx) {
            "suspended" if ctx.nesting() < MAX_NESTING => return Ok(Flow::Resume(coroutine.enter(ctx))),
            "suspended" => "C stack overflow".to_owned(),
            status => format!("cannot resume {status} coroutine"),
        };
        self.catch(call, Value::String(ctx.string(refusal)))
    }

    fn catches(&self) -> bool {
        true
    }

    fn catch(&mut self, call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
        if !self.is_wrapped {
            return fail(call, error);
        }
        Err(call.ctx.to_string(error).map_or(Error::Value(error), |text| Error::message(&*text)))
    }
}
