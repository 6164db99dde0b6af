//! The instructions that piccolo lacks, or would carry out differently from 5.1.

use gc_arena::Collect;

use super::{
    carriers,
    links::Link,
    operators::{self, Answer, Arithmetic, shared_metamethod, type_complaint, type_error},
    shortcuts::{self, on_numbers},
};
use crate::{
    Context, Function, Table, TableError, Value, library,
    native::{Call, Error, Flow, Native, Outcome, Result, Task},
    number,
};

/// The logical size of a closure.
const CLOSURE_BYTES: usize = 256;

/// Those that have no shortcut.
const PLAIN: &[(Link, Native)] = &[
    (Link::AssignGlobal, |_| Err(TableError::ReadOnly.into())),
    (Link::NewTable, new_table),
    (Link::StoreItems, store_items),
    (Link::Negate, negate),
    (Link::Length, length),
    (Link::Concatenate, concatenate),
    (Link::PrepareLoop, prepare_loop),
    (Link::Iterate, iterate),
    (Link::SkipParameters, skip_parameters),
    (Link::PackArguments, pack_arguments),
    (Link::PayForClosure, pay_for_closure),
    (Link::Capture, carriers::capture),
    (Link::AssembleClosure, carriers::assemble),
];

const ARITHMETIC: [(Link, Arithmetic, Native); 6] = [
    (Link::Add, Arithmetic::Add, |call| arithmetic(call, Arithmetic::Add)),
    (Link::Subtract, Arithmetic::Subtract, |call| arithmetic(call, Arithmetic::Subtract)),
    (Link::Multiply, Arithmetic::Multiply, |call| arithmetic(call, Arithmetic::Multiply)),
    (Link::Divide, Arithmetic::Divide, |call| arithmetic(call, Arithmetic::Divide)),
    (Link::Modulo, Arithmetic::Modulo, |call| arithmetic(call, Arithmetic::Modulo)),
    (Link::Power, Arithmetic::Power, |call| arithmetic(call, Arithmetic::Power)),
];

pub fn all<'gc>(ctx: Context<'gc>) -> impl Iterator<Item = (Link, Function<'gc>)> {
    let quick = [
        (Link::Index, ctx.quick_instruction(index, shortcuts::index)),
        (Link::Assign, ctx.quick_instruction(assign, shortcuts::assign)),
        (Link::Equal, ctx.quick_instruction(equal, |_, stack| on_numbers(stack, |a, b| a == b))),
        (Link::Less, ctx.quick_instruction(less, |_, stack| on_numbers(stack, |a, b| a < b))),
        (Link::LessEqual, ctx.quick_instruction(less_equal, |_, stack| on_numbers(stack, |a, b| a <= b))),
    ];
    let arithmetic = ARITHMETIC.map(|(link, operator, native)| {
        (link, ctx.quick_instruction(native, move |_, stack| on_numbers(stack, |a, b| operator.apply(a, b))))
    });
    let plain = PLAIN.iter().map(move |&(link, native)| (link, ctx.instruction(native)));
    plain.chain(quick).chain(arithmetic)
}

/// The slow path into a Lua function: a tail call, or one call too many.
pub fn enter<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let depth = call.ctx.reuse_frame().ok_or_else(|| Error::message("stack overflow"))?;
    call.give_register(depth.into())
}

/// Lua code has called a table, a coroutine or the null userdata.
pub fn call_object<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let object = call.get(1);
    call.drop_front(1);
    call.resolve_callee(object).map(Flow::Become).ok_or_else(|| {
        let name = call.ctx.calling_site().and_then(|site| site.callee());
        Error::Message(type_complaint("call", object.type_name(), name))
    })
}

fn index<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    match operators::index(call, call.get(1), call.get(2))? {
        Answer::Ready(value) => call.give(value),
        Answer::Ask(handler, arguments) => call.call(handler, arguments),
    }
}

fn assign<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (key, value) = (call.get(2), call.get(3));
    match operators::assign(call, call.get(1), key, value)? {
        None => Ok(Flow::Return),
        Some((handler, object)) => call.call(handler, [object, key, value]),
    }
}

pub fn count(value: piccolo::Value) -> usize {
    if let piccolo::Value::Integer(count) = value { count as usize } else { 0 }
}

fn new_table<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.give(Table::with_capacity(call.ctx, count(call.register(1)), count(call.register(2)))?)
}

fn store_items<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let ctx = call.ctx;
    let (table, stored) = (take_operand(ctx), count(ctx.link(Link::Stored)));
    if let Value::Table(table) = table {
        table.grow_array(ctx, stored + call.count())?;
        for (offset, item) in call.values().enumerate() {
            table.set(ctx, stored + offset + 1, item)?;
        }
    }
    call.give(table)
}

fn take_operand(ctx: Context) -> Value {
    let operand = ctx.link(Link::Operand);
    ctx.set_link(Link::Operand, piccolo::Value::Nil);
    Value::from_register(operand)
}

fn arithmetic<'gc>(call: &mut Call<'gc, '_>, operator: Arithmetic) -> Outcome<'gc> {
    let (left, right) = (call.get(1), call.get(2));
    match (call.ctx.to_number(left), call.ctx.to_number(right)) {
        (Some(left), Some(right)) => call.give(operator.apply(left, right)),
        (left_number, _) => {
            let culprit = usize::from(left_number.is_some());
            binary_metamethod(call, operator.metamethod(), [left, right])
                .unwrap_or_else(|| Err(cannot_calculate(call, culprit)))
        }
    }
}

fn negate<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let operand = call.get(1);
    match call.ctx.to_number(operand) {
        Some(number) => call.give(-number),
        None => {
            binary_metamethod(call, "__unm", [operand; 2]).unwrap_or_else(|| Err(cannot_calculate(call, 0)))
        }
    }
}

fn cannot_calculate<'gc>(call: &Call<'gc, '_>, operand: usize) -> Error<'gc> {
    type_error("perform arithmetic on", call.get(operand + 1), call.operand_name(operand))
}

fn binary_metamethod<'gc>(
    call: &mut Call<'gc, '_>,
    name: &str,
    operands: [Value<'gc>; 2],
) -> Option<Outcome<'gc>> {
    let ctx = call.ctx;
    let handler =
        operands.iter().map(|&operand| ctx.metamethod(operand, name)).find(|handler| !handler.is_nil())?;
    Some(call.call(handler, operands))
}

/// 5.1 never asks a table for `__len`.
fn length<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    match call.get(1) {
        Value::String(string) => call.give(string.len()),
        Value::Table(table) => call.give(table.length(call.ctx)),
        other => Err(type_error("get length of", other, call.operand_name(0))),
    }
}

fn concatenate<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let first = take_operand(call.ctx);
    let operands = || std::iter::once(first).chain(call.values());
    if operands().all(|operand| is_text(&operand)) {
        let joined = join(call.ctx, operands)?;
        return call.give(joined);
    }
    let operands = operands().collect();
    call.start(Concatenation { operands, awaits_result: false })
}

fn is_text(value: &Value) -> bool {
    matches!(value, Value::String(_) | Value::Number(_))
}

/// Joins strings and numbers. It goes through them twice, to take all the room at once.
fn join<'gc, I: Iterator<Item = Value<'gc>>>(
    ctx: Context<'gc>,
    parts: impl Fn() -> I,
) -> Result<'gc, Value<'gc>> {
    let room = |part| if let Value::String(text) = part { text.len() } else { number::LONGEST_TEXT };
    let room = parts().map(room).fold(0, usize::saturating_add);
    ctx.reserve(room)?;
    let mut joined = Vec::with_capacity(room);
    for part in parts() {
        match part {
            Value::String(text) => joined.extend_from_slice(&text),
            Value::Number(number) => {
                ctx.with_text_of(number, |text| joined.extend_from_slice(text.as_bytes()))
            }
            _ => {}
        }
    }
    Ok(Value::String(ctx.string(joined)))
}

/// Works from the right, joining each run of strings and numbers in one go.
#[derive(Collect)]
#[collect(no_drop)]
struct Concatenation<'gc> {
    operands: Vec<Value<'gc>>,
    awaits_result: bool,
}

impl<'gc> Task<'gc> for Concatenation<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        if std::mem::take(&mut self.awaits_result) {
            self.operands.push(call.get(1));
        }
        while let [.., left, right] = self.operands[..] {
            let run = self.operands.iter().rev().take_while(|operand| is_text(operand)).count();
            if run < 2 {
                self.operands.truncate(self.operands.len() - 2);
                self.awaits_result = true;
                return binary_metamethod(call, "__concat", [left, right]).unwrap_or_else(|| {
                    let culprit = usize::from(is_text(&left));
                    let name = call.operand_name(self.operands.len() + culprit);
                    Err(type_error("concatenate", [left, right][culprit], name))
                });
            }
            let run = self.operands.split_off(self.operands.len() - run);
            self.operands.push(join(ctx, || run.iter().copied())?);
        }
        call.give(self.operands[0])
    }
}

/// Calls a comparison's metamethod, and turns its result into a boolean.
#[derive(Collect)]
#[collect(no_drop)]
struct Comparison<'gc> {
    question: Option<(Value<'gc>, [Value<'gc>; 2])>,
    is_negated: bool,
}

impl<'gc> Task<'gc> for Comparison<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        match self.question.take() {
            Some((handler, operands)) => call.call(handler, operands),
            None => call.give(call.get(1).is_truthy() != self.is_negated),
        }
    }
}

fn ask<'gc>(
    call: &mut Call<'gc, '_>,
    handler: Value<'gc>,
    operands: [Value<'gc>; 2],
    is_negated: bool,
) -> Outcome<'gc> {
    call.start(Comparison { question: Some((handler, operands)), is_negated })
}

fn equal<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (left, right) = (call.get(1), call.get(2));
    match (left, right) {
        (Value::String(left), Value::String(right)) if left.len() == right.len() => {
            call.ctx.charge_bytes(left.len())
        }
        (Value::Table(_), Value::Table(_)) if left != right => {
            if let Some(handler) = shared_metamethod(call, left, right, "__eq") {
                return ask(call, handler, [left, right], false);
            }
        }
        _ => {}
    }
    call.give(left == right)
}

fn less<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    match operators::less_than(call, call.get(1), call.get(2))? {
        Answer::Ready(is_less) => call.give(is_less),
        Answer::Ask(handler, operands) => ask(call, handler, operands, false),
    }
}

fn less_equal<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (left, right) = (call.get(1), call.get(2));
    if let Some(handler) = shared_metamethod(call, left, right, "__le") {
        return ask(call, handler, [left, right], false);
    }
    match operators::less_than(call, right, left).map_err(|_| operators::cannot_compare(left, right))? {
        Answer::Ready(is_greater) => call.give(!is_greater),
        Answer::Ask(handler, operands) => ask(call, handler, operands, true),
    }
}

/// Checks a numeric `for`, and restates it so that piccolo's loop does what 5.1's would, even for a
/// step of zero or a NaN.
fn prepare_loop<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let bound = |position, name: &str| {
        call.ctx
            .to_number(call.get(position))
            .ok_or_else(|| Error::rule(format!("'for' {name} must be a number")))
    };
    let (start, limit, step) = (bound(1, "initial value")?, bound(2, "limit")?, bound(3, "step")?);
    let first = start - step + step;
    let runs = if step > 0.0 { first <= limit } else { limit <= first };
    let registers = match step {
        _ if !runs => [1.0, 0.0, 1.0],
        0.0 => [start - step, f64::INFINITY, step],
        _ => [start - step, limit, step],
    };
    call.give_all(registers.map(Value::Number))
}

/// One turn of a generic `for`. As in 5.1, the iterator counts as nested, and so cannot yield.
fn iterate<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let iterator = call.get(1);
    call.drop_front(1);
    // The iterators of `pairs` and `ipairs` run right here, unless they have an error to raise.
    let [next_entry, next_item] =
        call.ctx.state.known.get().plain_iterators.map(|plain| plain.map(Value::Function));
    let shortcut = match Some(iterator) {
        iterator if iterator == next_entry => library::next(call).ok(),
        iterator if iterator == next_item => library::next_item(call).ok(),
        _ => None,
    };
    Ok(shortcut.unwrap_or(Flow::Call(iterator)))
}

/// piccolo would make a closure for one unit of fuel, though it takes far more time and memory.
fn pay_for_closure<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.ctx.reserve(CLOSURE_BYTES)?;
    Ok(Flow::Return)
}

/// `...` in a function that also has named parameters. piccolo holds all arguments together.
fn skip_parameters<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.drop_front(count(call.ctx.link(Link::Operand)));
    Ok(Flow::Return)
}

/// The table `arg`, which 5.1 gives to a function that takes `...` but never mentions it.
fn pack_arguments<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = Table::with_capacity(call.ctx, call.count(), 1)?;
    for (index, argument) in call.values().enumerate() {
        table.set(call.ctx, index + 1, argument)?;
    }
    table.set(call.ctx, "n", call.count())?;
    call.give(table)
}
