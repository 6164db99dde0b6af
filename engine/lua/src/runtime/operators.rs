//! Indexing and comparison with their metamethods, for instructions and library functions alike.
//!
//! A metamethod cannot be called from here, so each operator either has its answer or says what to
//! call to get it.

use super::sites::Name;
use crate::{
    Value,
    native::{Call, Error, Result},
};

/// How many `__index` or `__newindex` tables are followed before Lua calls it a loop.
const MAX_CHAIN: usize = 100;

pub enum Answer<'gc, T> {
    Ready(T),
    /// The answer is the first result of `call.call(metamethod, arguments)`.
    Ask(Value<'gc>, [Value<'gc>; 2]),
}

/// `object[key]`
#[inline]
pub fn index<'gc>(
    call: &Call<'gc, '_>,
    mut object: Value<'gc>,
    key: Value<'gc>,
) -> Result<'gc, Answer<'gc, Value<'gc>>> {
    let ctx = call.ctx;
    for step in 0..MAX_CHAIN {
        if let Value::Table(table) = object {
            let value = table.get(ctx, key);
            if !value.is_nil() {
                return Ok(Answer::Ready(value));
            }
        }
        match ctx.metamethod(object, "__index") {
            Value::Nil if matches!(object, Value::Table(_)) => return Ok(Answer::Ready(Value::Nil)),
            Value::Nil => return Err(cannot_index(call, object, step)),
            handler @ Value::Function(_) => return Ok(Answer::Ask(handler, [object, key])),
            handler => object = handler,
        }
    }
    Err(Error::rule("loop in gettable"))
}

/// `object[key] = value`. If a `__newindex` function must do it, returns that and its first argument.
#[inline]
pub fn assign<'gc>(
    call: &Call<'gc, '_>,
    mut object: Value<'gc>,
    key: Value<'gc>,
    value: Value<'gc>,
) -> Result<'gc, Option<(Value<'gc>, Value<'gc>)>> {
    let ctx = call.ctx;
    for step in 0..MAX_CHAIN {
        let handler = ctx.metamethod(object, "__newindex");
        if let Value::Table(table) = object {
            if handler.is_nil() || !table.get(ctx, key).is_nil() {
                table.set(ctx, key, value)?;
                return Ok(None);
            }
            // 5.1 makes room for the key before it looks for the metamethod.
            table.set(ctx, key, Value::Nil)?;
        }
        match handler {
            Value::Nil => return Err(cannot_index(call, object, step)),
            Value::Function(_) => return Ok(Some((handler, object))),
            _ => object = handler,
        }
    }
    Err(Error::rule("loop in settable"))
}

fn cannot_index<'gc>(call: &Call<'gc, '_>, object: Value<'gc>, step: usize) -> Error<'gc> {
    type_error("index", object, call.operand_name(0).filter(|_| step == 0))
}

/// `left < right`
pub fn less_than<'gc>(
    call: &Call<'gc, '_>,
    left: Value<'gc>,
    right: Value<'gc>,
) -> Result<'gc, Answer<'gc, bool>> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => Ok(Answer::Ready(left < right)),
        (Value::String(left), Value::String(right)) => {
            call.ctx.charge_bytes(left.len().min(right.len()));
            Ok(Answer::Ready(*left < *right))
        }
        _ => match shared_metamethod(call, left, right, "__lt") {
            Some(handler) => Ok(Answer::Ask(handler, [left, right])),
            None => Err(cannot_compare(left, right)),
        },
    }
}

/// Comparisons use a metamethod only when both sides are tables that have the same one.
pub fn shared_metamethod<'gc>(
    call: &Call<'gc, '_>,
    left: Value<'gc>,
    right: Value<'gc>,
    name: &str,
) -> Option<Value<'gc>> {
    let handler = call.ctx.metamethod(left, name);
    (!handler.is_nil() && handler == call.ctx.metamethod(right, name)).then_some(handler)
}

pub fn cannot_compare<'gc>(left: Value, right: Value) -> Error<'gc> {
    let (left, right) = (left.type_name(), right.type_name());
    // 5.1 tells types apart by their third letter, so it takes a string and a thread for two strings.
    Error::rule(if left.as_bytes()[2] == right.as_bytes()[2] {
        format!("attempt to compare two {left} values")
    } else {
        format!("attempt to compare {left} with {right}")
    })
}

#[cold]
pub fn type_error<'gc>(action: &str, value: Value, name: Option<&Name>) -> Error<'gc> {
    Error::Rule(type_complaint(action, value.type_name(), name))
}

pub fn type_complaint(action: &str, type_name: &str, name: Option<&Name>) -> Vec<u8> {
    let culprit = match name {
        Some(name) => [name.describe(), format!(" (a {type_name} value)").into_bytes()].concat(),
        None => format!("a {type_name} value").into_bytes(),
    };
    [format!("attempt to {action} ").into_bytes(), culprit].concat()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

impl Arithmetic {
    #[inline]
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
            Arithmetic::Modulo => left - (left / right).floor() * right,
            Arithmetic::Power => super::power::power(left, right),
        }
    }

    pub fn metamethod(self) -> &'static str {
        match self {
            Arithmetic::Add => "__add",
            Arithmetic::Subtract => "__sub",
            Arithmetic::Multiply => "__mul",
            Arithmetic::Divide => "__div",
            Arithmetic::Modulo => "__mod",
            Arithmetic::Power => "__pow",
        }
    }
}
