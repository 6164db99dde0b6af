//! The functions that traced code calls. Each finds its number where an instruction finds its site.

use gc_arena::Collect;
use piccolo::{Closure, closure::UpValueState};

use super::{Rank, TRACER_PAUSE, Tracer};
use crate::{
    Context,
    meter::FUEL_PER_CALLBACK,
    native::{Call, Flow, Native, Outcome},
    runtime::links::Link,
};

/// Fetching the hook, and its own step.
const HOOK_FUEL: i64 = 1 + FUEL_PER_CALLBACK;
/// Making the window, passing it, and closing it.
const WINDOW_FUEL: i64 = 3;
/// Hooks take time but no fuel, so fuel alone would not bring the host back soon enough.
const HOOKS_BETWEEN_PAUSES: u32 = 1024;

#[derive(Collect)]
#[collect(no_drop)]
pub struct TracedFrame<'gc> {
    pub(super) function: u32,
    pub(super) point: Option<u32>,
    entered: u64,
    /// A closure that captured the function's upvalues, and then its registers.
    pub(super) window: Closure<'gc>,
    /// The window's upvalues while they were open: places on the stack, good for as long as the call lasts.
    pub(super) places: Vec<UpValueState<'gc>>,
}

pub fn install(ctx: Context) {
    let hooks: [(Link, Native); 4] = [
        (Link::TraceEntry, entry),
        (Link::TracePoint, point),
        (Link::TraceExit, exit),
        (Link::TraceBack, back),
    ];
    for (link, hook) in hooks {
        ctx.set_link(link, ctx.function(hook).0);
    }
}

type Frames<'gc> = Vec<Option<TracedFrame<'gc>>>;

/// Gives back the hook's fuel and bills the rest. `note` gets the frames up to the running one.
fn hook<'gc>(
    call: &mut Call<'gc, '_>,
    cost: i64,
    note: impl FnOnce(&mut Tracer, &mut Frames<'gc>),
) -> Outcome<'gc> {
    let ctx = call.ctx;
    ctx.state.meter.refund(cost);
    call.clear();
    let (mut tracer, mut frames) = (ctx.tracer(), ctx.traced_frames());
    if tracer.goal.is_none() {
        return Ok(Flow::Return);
    }
    let total = call.fuel_used() + tracer.host_fuel;
    tracer.settle(total);
    frames.resize_with(ctx.depth() as usize + 1, || None);
    note(&mut tracer, &mut frames);
    tracer.hooks_since_pause += 1;
    if tracer.is_stopped || tracer.hooks_since_pause >= HOOKS_BETWEEN_PAUSES {
        tracer.hooks_since_pause = 0;
        ctx.mailbox().awaited = Some(TRACER_PAUSE);
        call.interrupt();
    }
    Ok(Flow::Return)
}

fn entry<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let piccolo::Value::Function(piccolo::Function::Closure(window)) = call.register(1) else {
        unreachable!("a traced function passes its window")
    };
    let function = call.site_number();
    hook(call, HOOK_FUEL + WINDOW_FUEL, |tracer, frames| {
        tracer.functions_entered += 1;
        let upvalues = tracer.symbols.functions[function as usize].upvalues.len();
        let places = window.upvalues()[upvalues..].iter().map(|register| register.get()).collect();
        frames.pop();
        frames.push(Some(TracedFrame {
            function,
            point: None,
            entered: tracer.functions_entered,
            window,
            places,
        }));
    })
}

fn point<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (ctx, number) = (call.ctx, call.site_number());
    hook(call, HOOK_FUEL, |tracer, frames| {
        let Some(Some(frame)) = frames.last_mut() else { return };
        let points = &tracer.symbols.points;
        let (point, last) = (&points[number as usize], frame.point.replace(number));
        tracer.line = point.line;
        if point.repeats || last.is_none_or(|last| points[last as usize].line != point.line) {
            let coroutine_nesting = ctx.running_coroutine().map_or(0, |coroutine| coroutine.base_nesting());
            tracer.come_to_line(Rank { coroutine_nesting, entered: frame.entered });
        }
    })
}

/// A function is about to return, and the rest of its caller's statement is for the caller to pay.
fn exit<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    hook(call, HOOK_FUEL, |tracer, frames| {
        frames.pop();
        bill_innermost(tracer, frames);
    })
}

/// A call is over. It may have had no `exit`: after a tail call, a yield or a caught error.
fn back<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    hook(call, HOOK_FUEL, bill_innermost)
}

fn bill_innermost(tracer: &mut Tracer, frames: &mut Frames) {
    if let Some(point) = frames.iter().rev().flatten().find_map(|frame| frame.point) {
        tracer.line = tracer.symbols.points[point as usize].line;
    }
}
