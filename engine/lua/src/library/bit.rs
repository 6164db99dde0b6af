//! The `bit` library: operations on 32 bits, with signed results.

use super::numerals;
use crate::{
    Context, Table,
    native::{Call, Native, Outcome, Result},
};

const FUNCTIONS: &[(&str, Native)] = &[
    ("tobit", |call| call.give(bits(call, 1)?)),
    ("bnot", |call| call.give(!bits(call, 1)?)),
    ("band", |call| numerals::read_first(call, |call| combine(call, |left, right| left & right))),
    ("bor", |call| numerals::read_first(call, |call| combine(call, |left, right| left | right))),
    ("bxor", |call| numerals::read_first(call, |call| combine(call, |left, right| left ^ right))),
    ("lshift", |call| shift(call, i32::wrapping_shl)),
    ("rshift", |call| shift(call, |bits, count| (bits as u32).wrapping_shr(count) as i32)),
    ("arshift", |call| shift(call, i32::wrapping_shr)),
    ("rol", |call| shift(call, i32::rotate_left)),
    ("ror", |call| shift(call, i32::rotate_right)),
    ("bswap", |call| call.give(bits(call, 1)?.swap_bytes())),
    ("tohex", tohex),
];

pub fn open(ctx: Context) -> Table {
    ctx.library(FUNCTIONS)
}

/// Adding 2^52 + 2^51 rounds a number to the nearest integer and leaves that in the low bits of the sum.
/// Beyond 2^51 the result is of no use, but it is Redis's.
fn bits<'gc>(call: &Call<'gc, '_>, position: usize) -> Result<'gc, i32> {
    Ok((call.number(position)? + (3_u64 << 51) as f64).to_bits() as i32)
}

fn combine<'gc>(call: &mut Call<'gc, '_>, operation: fn(i32, i32) -> i32) -> Outcome<'gc> {
    let mut result = bits(call, 1)?;
    // Of several bad arguments, Redis reports the last.
    for position in (2..=call.count()).rev() {
        result = operation(result, bits(call, position)?);
    }
    call.give(result)
}

fn shift<'gc>(call: &mut Call<'gc, '_>, operation: fn(i32, u32) -> i32) -> Outcome<'gc> {
    call.give(operation(bits(call, 1)?, bits(call, 2)? as u32))
}

fn tohex<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let number = bits(call, 1)?;
    let width = if call.count() < 2 { 8 } else { bits(call, 2)? };
    let digits = if width < 0 { format!("{number:08X}") } else { format!("{number:08x}") };
    call.give(&digits[8 - width.unsigned_abs().min(8) as usize..])
}
