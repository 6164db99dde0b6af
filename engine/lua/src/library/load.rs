//! Compiling at run time: `loadstring` and `load`. Redis loads source text only, never bytecode.

use gc_arena::Collect;

use crate::{
    Function, Str, Value,
    native::{Buffer, Call, Outcome, Task},
};

pub fn loadstring<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let source = call.string(1)?;
    let name = call.optional(2, Call::string)?.unwrap_or(source);
    give_compiled(call, &source, &name)
}

pub fn load<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let name = call.optional(2, Call::string)?.unwrap_or_else(|| call.ctx.string("=(load)"));
    let reader = call.function(1)?;
    call.start(Reading { reader, name, source: Buffer::new(call.ctx), has_asked: false })
}

fn give_compiled<'gc>(call: &mut Call<'gc, '_>, source: &[u8], name: &[u8]) -> Outcome<'gc> {
    match call.ctx.compile_nested(source, name, call.ctx.nesting()) {
        Ok(function) => call.give(function),
        Err(message) => give_failure(call, Value::String(call.ctx.string(message))),
    }
}

fn give_failure<'gc>(call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
    call.give_all([Value::Nil, error])
}

/// Calls the reader for one piece of source after another, until it has no more.
#[derive(Collect)]
#[collect(no_drop)]
struct Reading<'gc> {
    reader: Function<'gc>,
    name: Str<'gc>,
    source: Buffer,
    has_asked: bool,
}

impl<'gc> Task<'gc> for Reading<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        if std::mem::replace(&mut self.has_asked, true) {
            match ctx.to_string(call.get(1)) {
                Some(piece) if !piece.is_empty() => self.source.push(ctx, &*piece)?,
                None if !call.get(1).is_nil() => {
                    return give_failure(call, ctx.with_position(1, b"reader function must return a string"));
                }
                _ => return give_compiled(call, &self.source, &self.name),
            }
        }
        call.call(Value::Function(self.reader), [])
    }

    fn catches(&self) -> bool {
        true
    }

    fn catch(&mut self, call: &mut Call<'gc, '_>, error: Value<'gc>) -> Outcome<'gc> {
        give_failure(call, error)
    }
}
