//! Lets a function of many numbers pause while its arguments are read.
//!
//! A string stands for a number, and may be megabytes long. Thousands of those are too much for one step.

use gc_arena::Collect;

use super::pieces::PIECE;
use crate::{
    Value,
    native::{Call, Flow, Native, Outcome, Task},
};

/// Runs the function, once any long strings among its arguments have become numbers.
pub fn read_first<'gc>(call: &mut Call<'gc, '_>, function: Native) -> Outcome<'gc> {
    call.ctx.charge(call.count() / 2);
    if call.values().any(|value| matches!(value, Value::String(text) if text.len() > PIECE / call.count())) {
        return call.start(Reading { function, arguments: Vec::new() });
    }
    function(call)
}

#[derive(Collect)]
#[collect(no_drop)]
struct Reading<'gc> {
    #[collect(require_static)]
    function: Native,
    arguments: Vec<Value<'gc>>,
}

impl<'gc> Task<'gc> for Reading<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while self.arguments.len() < call.count() {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            let argument = call.get(self.arguments.len() + 1);
            self.arguments.push(call.ctx.to_number(argument).map_or(argument, Value::Number));
        }
        call.clear();
        self.arguments.drain(..).for_each(|argument| call.push(argument));
        (self.function)(call)
    }
}
