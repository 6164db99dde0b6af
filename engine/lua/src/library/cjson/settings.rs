//! cjson's options. Each function sets the values that it is given, and returns those now in force.

use std::cell::Cell;

use borsh::{BorshDeserialize, BorshSerialize};
use gc_arena::{Collect, Gc};

use crate::{
    Context, IntoValue, Value,
    native::{Call, Outcome, Result},
};

#[derive(Clone, Copy, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Settings {
    /// Whether an array with too many holes becomes an object, rather than an error.
    pub converts_sparse: bool,
    pub sparse_ratio: i32,
    pub sparse_safe_length: i32,
    pub encode_max_depth: i32,
    pub decode_max_depth: i32,
    pub precision: i32,
    /// It changes only how Redis uses memory.
    pub keeps_buffer: bool,
    pub invalid_numbers: InvalidNumbers,
    pub reads_invalid_numbers: bool,
    pub marks_arrays: bool,
}

/// What `encode` does with NaN and the infinities.
#[derive(Clone, Copy, Debug, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub enum InvalidNumbers {
    Refuse,
    Write,
    WriteNull,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            converts_sparse: false,
            sparse_ratio: 2,
            sparse_safe_length: 10,
            encode_max_depth: 1000,
            decode_max_depth: 1000,
            precision: 14,
            keeps_buffer: true,
            invalid_numbers: InvalidNumbers::Refuse,
            reads_invalid_numbers: true,
            marks_arrays: false,
        }
    }
}

/// Where an instance of the library keeps its settings.
#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
pub enum Home<'gc> {
    /// The global `cjson`, whose settings outlast a script.
    Shared,
    /// A result of `cjson.new`.
    Own(Gc<'gc, Cell<Settings>>),
}

impl<'gc> Home<'gc> {
    pub fn settings(self, ctx: Context<'gc>) -> Settings {
        match self {
            Home::Shared => ctx.carryover().cjson,
            Home::Own(settings) => settings.get(),
        }
    }

    /// Stores the value, if there is one, and returns the setting.
    fn update<T: Copy>(self, ctx: Context<'gc>, field: Field<T>, value: Option<T>) -> T {
        let mut settings = self.settings(ctx);
        let value = value.unwrap_or(*field(&mut settings));
        *field(&mut settings) = value;
        match self {
            Home::Shared => ctx.carryover().cjson = settings,
            Home::Own(own) => own.set(settings),
        }
        value
    }
}

type Field<T> = fn(&mut Settings) -> &mut T;

pub fn switch<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>, field: Field<bool>) -> Outcome<'gc> {
    expect_at_most(call, 1)?;
    call.give(home.update(call.ctx, field, call.optional(1, on_or_off)?))
}

pub fn count<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>, field: Field<i32>, most: i32) -> Outcome<'gc> {
    expect_at_most(call, 1)?;
    call.give(home.update(call.ctx, field, integer_between(call, 1, 1, most)?))
}

pub fn encode_sparse_array<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>) -> Outcome<'gc> {
    expect_at_most(call, 3)?;
    let ctx = call.ctx;
    let converts = home.update(ctx, |it| &mut it.converts_sparse, call.optional(1, on_or_off)?);
    let ratio = home.update(ctx, |it| &mut it.sparse_ratio, integer_between(call, 2, 0, i32::MAX)?);
    let safe = home.update(ctx, |it| &mut it.sparse_safe_length, integer_between(call, 3, 0, i32::MAX)?);
    call.give_all([converts.into_value(ctx), ratio.into_value(ctx), safe.into_value(ctx)])
}

pub fn encode_invalid_numbers<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>) -> Outcome<'gc> {
    expect_at_most(call, 1)?;
    let choice = call.optional(1, |call, position| word(call, position, &["off", "on", "null"]))?;
    let choice = choice.map(|word| match word {
        "off" => InvalidNumbers::Refuse,
        "on" => InvalidNumbers::Write,
        _ => InvalidNumbers::WriteNull,
    });
    match home.update(call.ctx, |it| &mut it.invalid_numbers, choice) {
        InvalidNumbers::WriteNull => call.give("null"),
        setting => call.give(setting == InvalidNumbers::Write),
    }
}

fn expect_at_most<'gc>(call: &Call<'gc, '_>, count: usize) -> Result<'gc, ()> {
    if call.count() > count { Err(call.bad_argument(count + 1, "found too many arguments")) } else { Ok(()) }
}

fn word<'gc>(call: &Call<'gc, '_>, position: usize, words: &[&'static str]) -> Result<'gc, &'static str> {
    match call.get(position) {
        Value::Boolean(is_on) => Ok(if is_on { "on" } else { "off" }),
        _ => call.option(position, words),
    }
}

fn on_or_off<'gc>(call: &Call<'gc, '_>, position: usize) -> Result<'gc, bool> {
    Ok(word(call, position, &["off", "on"])? == "on")
}

fn integer_between<'gc>(
    call: &Call<'gc, '_>,
    position: usize,
    least: i32,
    most: i32,
) -> Result<'gc, Option<i32>> {
    match call.optional(position, Call::int)? {
        // Redis blames the first argument, whichever it was.
        Some(integer) if !(least..=most).contains(&integer) => {
            Err(call.bad_argument(1, format!("expected integer between {least} and {most}")))
        }
        integer => Ok(integer),
    }
}
