//! The global functions.

use gc_arena::Collect;

use super::{collector, load, protected};
use crate::{
    Context, Function, Table, Value,
    native::{Call, Error, Flow, Native, Outcome, Task},
    number,
    serials::Lifetime,
};

const FUNCTIONS: &[(&str, Native)] = &[
    ("assert", protected::assert),
    ("collectgarbage", collector::collectgarbage),
    ("error", protected::error),
    ("gcinfo", collector::gcinfo),
    ("getmetatable", getmetatable),
    ("load", load::load),
    ("loadstring", load::loadstring),
    ("next", next),
    ("pcall", protected::pcall),
    ("rawequal", rawequal),
    ("rawget", rawget),
    ("rawset", rawset),
    ("select", select),
    ("setmetatable", setmetatable),
    ("tonumber", tonumber),
    ("tostring", tostring),
    ("type", |call| call.give(call.any(1)?.type_name())),
    ("unpack", unpack),
    ("xpcall", protected::xpcall),
];

pub fn open(ctx: Context) -> Table {
    let globals = ctx.library(FUNCTIONS);
    globals.define(ctx, "_VERSION", "Lua 5.1");
    // `pairs` has a `next` of its own, which is not equal to the global one.
    let (next_entry, next_item) = (ctx.function(next), ctx.function(next_item));
    globals.define(ctx, "ipairs", loop_starter(ctx, next_item, Value::Number(0.0)));
    globals.define(ctx, "pairs", loop_starter(ctx, next_entry, Value::Nil));
    ctx.update_known(|known| known.plain_iterators = [Some(next_entry), Some(next_item)]);
    globals
}

fn loop_starter<'gc>(ctx: Context<'gc>, iterator: Function<'gc>, start: Value<'gc>) -> Function<'gc> {
    ctx.serial(Value::Function(iterator), Lifetime::Shared);
    ctx.closure((iterator, start), |&(iterator, start), call| {
        call.give_all([Value::Function(iterator), Value::Table(call.table(1)?), start])
    })
}

pub fn next<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    match call.table(1)?.next(call.ctx, call.get(2))? {
        Some((key, value)) => call.give_all([key, value]),
        None => call.give(Value::Nil),
    }
}

pub fn next_item<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let index = Value::Number(call.int(2)?.wrapping_add(1).into());
    match call.table(1)?.get(call.ctx, index) {
        Value::Nil => call.give_all([]),
        item => call.give_all([index, item]),
    }
}

fn getmetatable<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let value = call.any(1)?;
    match call.ctx.metamethod(value, "__metatable") {
        Value::Nil => call.give(call.ctx.metatable(value)),
        disguise => call.give(disguise),
    }
}

fn setmetatable<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    let metatable = match call.get(2) {
        Value::Table(metatable) => Some(metatable),
        Value::Nil if call.count() >= 2 => None,
        _ => return Err(call.bad_argument(2, "nil or table expected")),
    };
    if !call.ctx.metamethod(Value::Table(table), "__metatable").is_nil() {
        return Err(Error::message("cannot change a protected metatable"));
    }
    table.set_metatable(call.ctx, metatable)?;
    call.give(table)
}

fn rawequal<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (left, right) = (call.any(1)?, call.any(2)?);
    if let Value::String(string) = left {
        call.ctx.charge_bytes(string.len());
    }
    call.give(left == right)
}

fn rawget<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (table, key) = (call.table(1)?, call.any(2)?);
    call.give(table.get(call.ctx, key))
}

fn rawset<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    table.set(call.ctx, call.any(2)?, call.any(3)?)?;
    call.give(table)
}

fn select<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if matches!(call.get(1), Value::String(selector) if selector.starts_with(b"#")) {
        return call.give(call.count() - 1);
    }
    let index = i64::from(call.int(1)?);
    let skipped = if index < 0 { call.count() as i64 + index } else { index };
    if skipped < 1 {
        return Err(call.bad_argument(1, "index out of range"));
    }
    call.drop_front(skipped as usize);
    Ok(Flow::Return)
}

fn tonumber<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let base = call.optional(2, Call::int)?.unwrap_or(10);
    if base == 10 {
        return call.give(call.ctx.to_number(call.any(1)?));
    }
    let digits = call.string(1)?;
    if !(2..=36).contains(&base) {
        return Err(call.bad_argument(2, "base out of range"));
    }
    call.ctx.charge(digits.len());
    call.give(number::parse_in_base(&digits, base as u32))
}

fn tostring<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let value = call.any(1)?;
    match call.ctx.metamethod(value, "__tostring") {
        Value::Nil => call.give(call.ctx.describe(value)),
        handler => call.start(CustomText { question: Some((handler, value)) }),
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct CustomText<'gc> {
    question: Option<(Value<'gc>, Value<'gc>)>,
}

impl<'gc> Task<'gc> for CustomText<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        match self.question.take() {
            Some((handler, value)) => call.call(handler, [value]),
            None => call.give(call.get(1)),
        }
    }
}

fn unpack<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (ctx, table) = (call.ctx, call.table(1)?);
    let first = call.optional(2, Call::int)?.unwrap_or(1);
    let last = call.optional(3, Call::int)?.unwrap_or_else(|| table.length(ctx) as i32);
    if first <= last && !call.has_room_for((last.abs_diff(first) as usize).saturating_add(1)) {
        return Err(Error::message("too many results to unpack"));
    }
    call.give_all((first..=last).map(|index| table.get(ctx, index)))
}
