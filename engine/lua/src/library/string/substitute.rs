//! `gsub`.

use gc_arena::Collect;

use super::matcher::{Capture, Matcher, Progress};
use crate::{
    Context, IntoValue, Str, Value,
    library::pieces::PIECE,
    native::{Buffer, Call, Error, Flow, Outcome, Result, Task},
    number,
    runtime::operators::{self, Answer},
};

pub fn gsub<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let ctx = call.ctx;
    let matcher = Matcher::new(ctx, call.string(1)?, call.string(2)?, true);
    let limit = call.optional(4, Call::int)?.unwrap_or(i32::MAX);
    let replacement = match call.get(3) {
        Value::String(_) | Value::Number(_) => Value::String(call.string(3)?),
        replacement @ (Value::Table(_) | Value::Function(_)) => replacement,
        _ => return Err(call.bad_argument(3, "string/function/table expected")),
    };
    let limit = if matcher.is_anchored() { limit.min(1) } else { limit };
    let (output, stage) = (Buffer::new(ctx), Stage::Searching);
    call.start(Substitution { matcher, replacement, limit, count: 0, copied: 0, output, stage })
}

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Stage<'gc> {
    Searching,
    Expanding {
        template: Str<'gc>,
        offset: usize,
    },
    /// Lua has been called for the replacement.
    Asking,
}

#[derive(Collect)]
#[collect(no_drop)]
struct Substitution<'gc> {
    matcher: Matcher<'gc>,
    replacement: Value<'gc>,
    limit: i32,
    count: i32,
    /// The subject before this offset has been dealt with.
    copied: usize,
    output: Buffer,
    stage: Stage<'gc>,
}

impl<'gc> Task<'gc> for Substitution<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        if let Stage::Asking = self.stage {
            self.replace_with(ctx, call.get(1))?;
        }
        while self.count < self.limit {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            if let Stage::Expanding { template, offset } = self.stage {
                self.expand(ctx, template, offset)?;
                continue;
            }
            match self.matcher.advance(call)? {
                Progress::Paused => return Ok(Flow::Pause),
                Progress::NotFound => break,
                Progress::Found => {}
            }
            self.output.push(ctx, &self.matcher.subject[self.copied..self.matcher.span().start])?;
            self.stage = Stage::Asking;
            match self.replacement {
                Value::String(template) => self.stage = Stage::Expanding { template, offset: 0 },
                Value::Function(_) => return call.call(self.replacement, self.matcher.values(ctx)?),
                table => match operators::index(call, table, self.matcher.value(ctx, 0)?)? {
                    Answer::Ready(value) => self.replace_with(ctx, value)?,
                    Answer::Ask(handler, arguments) => return call.call(handler, arguments),
                },
            }
        }
        self.output.push(ctx, &self.matcher.subject[self.copied..])?;
        call.give_all([Value::String(self.output.to_string(ctx)), self.count.into_value(ctx)])
    }
}

impl<'gc> Substitution<'gc> {
    /// Writes the next part of a replacement string: a run of plain bytes, or one `%` escape.
    fn expand(&mut self, ctx: Context<'gc>, template: Str<'gc>, offset: usize) -> Result<'gc, ()> {
        let length = match template[offset..] {
            [] => {
                self.move_on();
                return Ok(());
            }
            // 5.1 reads the zero that ends a C string.
            [b'%'] => self.output.push(ctx, [0]).map(|()| 1)?,
            [b'%', b'0', ..] => self.write(ctx, Capture::Text(self.matcher.span())).map(|()| 2)?,
            [b'%', digit @ b'1'..=b'9', ..] => {
                self.write(ctx, self.matcher.capture((digit - b'1').into())?).map(|()| 2)?
            }
            [b'%', byte, ..] => self.output.push(ctx, [byte]).map(|()| 2)?,
            ref rest => {
                let run = rest.iter().take(PIECE).take_while(|&&byte| byte != b'%').count();
                self.output.push(ctx, &rest[..run]).map(|()| run)?
            }
        };
        self.stage = Stage::Expanding { template, offset: offset + length };
        Ok(())
    }

    fn write(&mut self, ctx: Context<'gc>, capture: Capture) -> Result<'gc, ()> {
        Ok(match capture {
            Capture::Text(span) => self.output.push(ctx, &self.matcher.subject[span]),
            Capture::Position(offset) => self.output.push(ctx, number::format(offset as f64 + 1.0)),
        }?)
    }

    /// Writes what a table or a function gave for the match. False and nil keep the match.
    fn replace_with(&mut self, ctx: Context<'gc>, value: Value<'gc>) -> Result<'gc, ()> {
        match ctx.to_string(value) {
            Some(text) => self.output.push(ctx, &*text)?,
            None if !value.is_truthy() => self.write(ctx, Capture::Text(self.matcher.span()))?,
            None => {
                return Err(Error::message(format!("invalid replacement value (a {})", value.type_name())));
            }
        }
        self.move_on();
        Ok(())
    }

    fn move_on(&mut self) {
        self.count += 1;
        self.copied = self.matcher.span().end;
        self.matcher.seek(self.matcher.next_offset());
        self.stage = Stage::Searching;
    }
}
