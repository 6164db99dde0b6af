//! The commonest case of each instruction, done on piccolo's stack with none of a native call's ceremony.
//!
//! A shortcut puts its result in the place of its first operand. If it returns nothing it has changed nothing, and the
//! function of `instructions` takes over.

use piccolo::{Stack, Value::Number};

use crate::{Context, Value};

#[inline(always)]
fn operand<'gc>(stack: &Stack<'gc, '_>, index: usize) -> Value<'gc> {
    Value::from_register(stack.get(index))
}

#[inline(always)]
pub fn index<'gc>(ctx: Context<'gc>, stack: &mut Stack<'gc, '_>) -> Option<()> {
    let table = match operand(stack, 0) {
        Value::Table(table) => table,
        Value::String(_) => ctx.state.known.get().string_methods?,
        _ => return None,
    };
    let value = table.get(ctx, operand(stack, 1));
    (!value.is_nil() || table.metatable().is_none()).then(|| stack[0] = value.into_register(ctx))
}

#[inline(always)]
pub fn assign<'gc>(ctx: Context<'gc>, stack: &mut Stack<'gc, '_>) -> Option<()> {
    let Value::Table(table) = operand(stack, 0) else { return None };
    table.replace_item(ctx, operand(stack, 1), operand(stack, 2)).then_some(())
}

#[inline(always)]
pub fn on_numbers<'gc, T: Into<piccolo::Value<'gc>>>(
    stack: &mut Stack<'gc, '_>,
    operation: impl Fn(f64, f64) -> T,
) -> Option<()> {
    let (Number(left), Number(right)) = (stack.get(0), stack.get(1)) else { return None };
    stack[0] = operation(left, right).into();
    Some(())
}
