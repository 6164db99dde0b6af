//! The `math` library. It computes with `libm`, so that every machine gets the same digits.

use std::f64::consts::PI;

use super::{numerals, random};
use crate::{
    Context, Table, Value,
    native::{Call, Native, Outcome},
    number,
    runtime::operators::Arithmetic,
};

const RADIANS_PER_DEGREE: f64 = PI / 180.0;

const FUNCTIONS: &[(&str, Native)] = &[
    ("abs", abs),
    ("acos", |call| unary(call, libm::acos, Undefined::Nan)),
    ("asin", |call| unary(call, libm::asin, Undefined::Nan)),
    ("atan2", |call| binary(call, libm::atan2)),
    ("atan", |call| unary(call, libm::atan, Undefined::MinusNan)),
    ("ceil", |call| call.give(call.number(1)?.ceil())),
    ("cosh", |call| unary(call, libm::cosh, Undefined::MinusNan)),
    ("cos", |call| unary(call, libm::cos, Undefined::MinusNan)),
    ("deg", |call| call.give(call.number(1)? / RADIANS_PER_DEGREE)),
    ("exp", |call| unary(call, libm::exp, Undefined::MinusNan)),
    ("floor", |call| call.give(call.number(1)?.floor())),
    ("fmod", |call| binary(call, libm::fmod)),
    ("frexp", frexp),
    ("ldexp", ldexp),
    ("log10", |call| unary(call, libm::log10, Undefined::Nan)),
    ("log", |call| unary(call, libm::log, Undefined::Nan)),
    ("max", |call| numerals::read_first(call, |call| extreme(call, |number, best| number > best))),
    ("min", |call| numerals::read_first(call, |call| extreme(call, |number, best| number < best))),
    ("modf", modf),
    ("pow", pow),
    ("rad", |call| call.give(call.number(1)? * RADIANS_PER_DEGREE)),
    ("random", random::random),
    ("randomseed", random::randomseed),
    ("sinh", |call| unary(call, libm::sinh, Undefined::MinusNan)),
    ("sin", |call| unary(call, libm::sin, Undefined::MinusNan)),
    ("sqrt", |call| unary(call, libm::sqrt, Undefined::MinusNan)),
    ("tanh", |call| unary(call, libm::tanh, Undefined::MinusNan)),
    ("tan", |call| unary(call, libm::tan, Undefined::MinusNan)),
];

pub fn open(ctx: Context) -> Table {
    let library = ctx.library(FUNCTIONS);
    library.define(ctx, "pi", PI);
    library.define(ctx, "huge", f64::INFINITY);
    library.define(ctx, "mod", library.field(ctx, "fmod"));
    library
}

/// What glibc returns for an argument outside a function's domain.
#[derive(PartialEq)]
enum Undefined {
    Nan,
    MinusNan,
}

/// A NaN argument is passed on as it is.
fn give_result<'gc>(
    call: &mut Call<'gc, '_>,
    result: f64,
    arguments: &[f64],
    undefined: Undefined,
) -> Outcome<'gc> {
    call.ctx.charge(2);
    if !result.is_nan() {
        return call.give(result);
    }
    let passed_on = arguments.iter().copied().find(|argument| argument.is_nan());
    call.give(passed_on.unwrap_or_else(|| number::nan(undefined == Undefined::MinusNan)))
}

fn unary<'gc>(call: &mut Call<'gc, '_>, function: fn(f64) -> f64, undefined: Undefined) -> Outcome<'gc> {
    let number = call.number(1)?;
    give_result(call, function(number), &[number], undefined)
}

/// Redis's compiler evaluates arguments from right to left, so the second is checked first.
fn binary<'gc>(call: &mut Call<'gc, '_>, function: fn(f64, f64) -> f64) -> Outcome<'gc> {
    let (right, left) = (call.number(2)?, call.number(1)?);
    give_result(call, function(left, right), &[left, right], Undefined::MinusNan)
}

fn pow<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (exponent, base) = (call.number(2)?, call.number(1)?);
    call.ctx.charge(2);
    call.give(Arithmetic::Power.apply(base, exponent))
}

fn ldexp<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (exponent, mantissa) = (call.int(2)?, call.number(1)?);
    call.give(libm::ldexp(mantissa, exponent))
}

fn abs<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let number = call.number(1)?;
    call.give(if number::is_negative(number) { -number } else { number })
}

fn frexp<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (mantissa, exponent) = libm::frexp(call.number(1)?);
    call.give_all([mantissa, exponent.into()].map(Value::Number))
}

fn modf<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (fraction, whole) = libm::modf(call.number(1)?);
    call.give_all([whole, fraction].map(Value::Number))
}

fn extreme<'gc>(call: &mut Call<'gc, '_>, beats: fn(f64, f64) -> bool) -> Outcome<'gc> {
    let mut best = call.number(1)?;
    for position in 2..=call.count() {
        let number = call.number(position)?;
        if beats(number, best) {
            best = number;
        }
    }
    call.give(best)
}
