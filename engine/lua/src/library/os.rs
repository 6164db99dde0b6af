//! The `os` library, of which Redis leaves only `clock`.

use crate::{
    Context, Table,
    native::{Call, Outcome},
};

/// How much fuel counts as a millisecond of CPU time. `docs/budget.md` says why.
pub const FUEL_PER_MILLISECOND: u64 = 50_000;

pub fn open(ctx: Context) -> Table {
    ctx.library(&[("clock", clock)])
}

/// The seconds that this run has used, in whole microseconds like C's `clock`.
fn clock<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let microseconds = (call.fuel_used() * 1000).div_ceil(FUEL_PER_MILLISECOND);
    call.give(microseconds as f64 / 1e6)
}
