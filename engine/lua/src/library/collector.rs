//! `collectgarbage` and `gcinfo`.
//!
//! The real collector depends on the machine and on earlier runs, so scripts neither see nor steer
//! it. They see what they have allocated since they last asked for a collection.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{
    Context,
    native::{Call, Outcome},
};

/// About what a Lua state with its libraries takes.
const BASE_KILOBYTES: f64 = 64.0;
/// A step of at least this size finishes a collection.
const WHOLE_CYCLE_STEP: i32 = 100;

/// Remembered only to be returned by the next call that sets them.
#[derive(Clone, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Settings {
    pause: i32,
    step_multiplier: i32,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { pause: 200, step_multiplier: 200 }
    }
}

fn kilobytes(ctx: Context) -> f64 {
    BASE_KILOBYTES + ctx.state.meter.reserved.get() as f64 / 1024.0
}

pub fn gcinfo<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(kilobytes(call.ctx).floor())
}

pub fn collectgarbage<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    const OPTIONS: &[&str] = &["stop", "restart", "collect", "count", "step", "setpause", "setstepmul"];
    let ctx = call.ctx;
    let option = call.optional(1, |call, position| call.option(position, OPTIONS))?.unwrap_or("collect");
    let amount = call.optional(2, Call::int)?.unwrap_or(0);
    let collects = option == "collect" || option == "step" && amount >= WHOLE_CYCLE_STEP;
    if collects {
        ctx.state.meter.reserved.set(0);
    }
    match option {
        "count" => call.give(kilobytes(ctx)),
        "step" => call.give(collects),
        "setpause" => call.give(std::mem::replace(&mut ctx.carryover().collector.pause, amount)),
        "setstepmul" => call.give(std::mem::replace(&mut ctx.carryover().collector.step_multiplier, amount)),
        _ => call.give(0),
    }
}
