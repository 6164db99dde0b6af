//! Closures for a function that has more inner functions than piccolo's instruction can name (256).
//!
//! Such a function makes only carriers: empty closures that are there for their upvalues. One
//! carrier inherits all of the function's own upvalues and lists its real inner functions, and there
//! is one more for each register. The real closure is then put together here.

use gc_arena::{Gc, allocator_api::MetricsAlloc};
use piccolo::{Closure, FunctionPrototype, closure::UpValue, types::UpValueDescriptor};

use super::instructions::count;
use crate::{
    Function, Value,
    native::{Call, Outcome},
};

/// Adds a register's upvalue to the carrier.
pub fn capture<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (carrier, more) = (closure(call.get(1)), closure(call.get(2)));
    give_closure(call, carrier.prototype(), carrier.upvalues().iter().chain(more.upvalues()).copied())
}

/// Makes the closure of a carrier's inner function, whose descriptors pick the carrier's upvalues.
pub fn assemble<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let carrier = closure(call.get(1));
    let prototype = carrier.prototype().prototypes[count(call.register(2))];
    let (inherited, captured) = carrier.upvalues().split_at(carrier.prototype().upvalues.len());
    let mut captured = captured.iter();
    let upvalues = prototype.upvalues.iter().filter_map(|descriptor| match descriptor {
        UpValueDescriptor::Outer(index) => inherited.get(usize::from(index.0)),
        _ => captured.next(),
    });
    give_closure(call, prototype, upvalues.copied())
}

fn closure(value: Value) -> Closure {
    match value {
        Value::Function(Function(piccolo::Function::Closure(closure))) => closure,
        _ => unreachable!("compiled code passes a closure"),
    }
}

fn give_closure<'gc>(
    call: &mut Call<'gc, '_>,
    prototype: Gc<'gc, FunctionPrototype<'gc>>,
    upvalues: impl Iterator<Item = UpValue<'gc>>,
) -> Outcome<'gc> {
    let mut list = allocator_api2::vec::Vec::new_in(MetricsAlloc::new(call.ctx.mutation()));
    list.extend(upvalues);
    call.ctx.charge(list.len());
    call.give(Function(Closure::from_parts(call.ctx.mutation(), prototype, list).into()))
}
