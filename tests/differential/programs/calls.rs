//! Random calls of Lua's libraries, from `calls.grammar`. `CALLS` says how many.

use fastrand::Rng;

use super::{compare, program::Program};
use crate::setting;

const QUICK_BATCH: u64 = 3000;
const CALLS_PER_PROGRAM: u64 = 25;

#[test]
fn random_library_calls_get_the_reply_that_redis_gives() {
    compare(setting("CALLS", QUICK_BATCH).div_ceil(CALLS_PER_PROGRAM), |grammar, seed| {
        let rng = &mut Rng::with_seed(seed);
        let steps = (0..CALLS_PER_PROGRAM).map(|_| grammar.write("calls_step", rng)).collect();
        Program { steps, has_stand_ins: false }
    });
}
