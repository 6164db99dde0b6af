//! `math.random` and `math.randomseed`. Redis uses POSIX's `lrand48` on every platform.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::native::{Call, Error, Outcome};

/// A 48-bit linear congruential generator.
#[derive(Clone, Copy, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Generator(u64);

impl Default for Generator {
    /// A fresh server always begins with the same sequence.
    fn default() -> Self {
        Generator::seeded(0x1234_ABCD)
    }
}

impl Generator {
    fn seeded(seed: u32) -> Self {
        Generator(u64::from(seed) << 16 | 0x330E)
    }

    /// At least 0, and less than 1.
    fn fraction(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(0x5_DEEC_E66D).wrapping_add(0xB) & ((1 << 48) - 1);
        f64::from((self.0 >> 17) as i32 % i32::MAX) / f64::from(i32::MAX)
    }
}

pub fn random<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    // A call that is refused uses up a number too.
    let fraction = call.ctx.carryover().random.fraction();
    let (low, high) = match call.count() {
        0 => return call.give(fraction),
        1 => (1, call.int(1)?),
        2 => (call.int(1)?, call.int(2)?),
        _ => return Err(Error::message("wrong number of arguments")),
    };
    if low > high {
        return Err(call.bad_argument(call.count(), "interval is empty"));
    }
    // The size of an interval wider than an `int` wraps around, as in Redis.
    let size = high.wrapping_sub(low).wrapping_add(1);
    call.give((fraction * f64::from(size)).floor() + f64::from(low))
}

pub fn randomseed<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let seed = call.int(1)?;
    call.ctx.carryover().random = Generator::seeded(seed as u32);
    call.give_all([])
}
