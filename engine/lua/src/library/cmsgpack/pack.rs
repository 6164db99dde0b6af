//! `cmsgpack.pack`.

use gc_arena::Collect;

use crate::{
    Context, Table, Value,
    library::{casts, repeats::Repeats, survey::Survey},
    native::{Buffer, Call, Flow, Outcome, Result, Task},
    number,
};

/// A table nested deeper than this is packed as nil, which is also what ends a cycle.
const MAX_NESTING: usize = 16;

pub fn pack<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if call.count() == 0 {
        return Err(call.bad_argument(0, "MessagePack pack needs input."));
    }
    if !call.has_room_for(call.count()) {
        return Err(call.bad_argument(0, "Too many arguments for MessagePack pack."));
    }
    let (repeats, output) = (Repeats::default(), Buffer::new(call.ctx));
    call.start(Packing { argument: 0, survey: None, open: Vec::new(), repeats, output })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Packing<'gc> {
    /// The position of the argument in hand.
    argument: usize,
    survey: Option<Survey<'gc>>,
    open: Vec<Container<'gc>>,
    repeats: Repeats,
    output: Buffer,
}

#[derive(Collect)]
#[collect(no_drop)]
struct Container<'gc> {
    table: Table<'gc>,
    /// Where it begins in the output.
    start: usize,
    cursor: Cursor<'gc>,
}

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Cursor<'gc> {
    Array {
        written: usize,
        length: usize,
    },
    /// The value is there while only its key has been written.
    Map {
        key: Value<'gc>,
        value: Option<Value<'gc>>,
    },
}

impl<'gc> Container<'gc> {
    fn next(&mut self, ctx: Context<'gc>) -> Result<'gc, Option<Value<'gc>>> {
        Ok(match &mut self.cursor {
            Cursor::Array { written, length } => {
                *written += 1;
                (written <= length).then(|| self.table.get(ctx, *written))
            }
            Cursor::Map { value: value @ Some(_), .. } => value.take(),
            Cursor::Map { key, .. } => self.table.next(ctx, *key)?.map(|(key, value)| {
                self.cursor = Cursor::Map { key, value: Some(value) };
                key
            }),
        })
    }
}

impl<'gc> Task<'gc> for Packing<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while !call.should_pause() {
            ctx.charge(1);
            if let Some(mut survey) = self.survey.take() {
                if survey.step(call)? {
                    self.survey = Some(survey);
                } else {
                    self.open(ctx, survey)?;
                }
            } else if let Some(mut container) = self.open.pop() {
                if let Some(member) = container.next(ctx)? {
                    self.open.push(container);
                    self.write(ctx, member)?;
                } else {
                    self.repeats.remember(
                        container.table,
                        self.open.len(),
                        container.start..self.output.len(),
                    );
                }
            } else if self.argument < call.count() {
                self.argument += 1;
                self.write(ctx, call.get(self.argument))?;
            } else {
                return call.give(self.output.to_string(ctx));
            }
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Packing<'gc> {
    fn write(&mut self, ctx: Context<'gc>, value: Value<'gc>) -> Result<'gc, ()> {
        match value {
            Value::Boolean(boolean) => self.write_header(ctx, (0xc2 + u8::from(boolean), 0), 0),
            Value::Number(number) => self.write_number(ctx, number),
            Value::String(text) => {
                let format = match text.len() {
                    length @ ..32 => (0xa0 | length as u8, 0),
                    32..0x100 => (0xd9, 1),
                    0x100..0x1_0000 => (0xda, 2),
                    _ => (0xdb, 4),
                };
                self.write_header(ctx, format, text.len() as u64)?;
                Ok(self.output.push(ctx, &*text)?)
            }
            Value::Table(table) if self.open.len() < MAX_NESTING => {
                if !self.repeats.copy(ctx, table, self.open.len(), &mut self.output)? {
                    self.survey = Some(Survey::of(table));
                }
                Ok(())
            }
            _ => self.write_header(ctx, (0xc0, 0), 0),
        }
    }

    fn write_number(&mut self, ctx: Context<'gc>, number: f64) -> Result<'gc, ()> {
        let integer = number::to_integer(number);
        if integer as f64 != number {
            let format = if f64::from(number as f32) == number { (0xca, 4) } else { (0xcb, 8) };
            return self.write_header(ctx, format, casts::to_bits(number, format.1));
        }
        let format = match integer {
            -32..0x80 => (integer as u8, 0),
            0x80..0x100 => (0xcc, 1),
            0x100..0x1_0000 => (0xcd, 2),
            0x1_0000..0x1_0000_0000 => (0xce, 4),
            0x1_0000_0000.. => (0xcf, 8),
            -0x80..-32 => (0xd0, 1),
            -0x8000..-0x80 => (0xd1, 2),
            -0x8000_0000..-0x8000 => (0xd2, 4),
            ..-0x8000_0000 => (0xd3, 8),
        };
        self.write_header(ctx, format, integer as u64)
    }

    fn open(&mut self, ctx: Context<'gc>, survey: Survey<'gc>) -> Result<'gc, ()> {
        let (cursor, short_tag, long_tag) = match survey.largest_index {
            Some(length) if length == survey.entries && !survey.has_huge_index => {
                (Cursor::Array { written: 0, length }, 0x90, 0xdc)
            }
            _ => (Cursor::Map { key: Value::Nil, value: None }, 0x80, 0xde),
        };
        self.open.push(Container { table: survey.table, start: self.output.len(), cursor });
        let format = match survey.entries {
            entries @ ..16 => (short_tag | entries as u8, 0),
            16..0x1_0000 => (long_tag, 2),
            _ => (long_tag + 1, 4),
        };
        self.write_header(ctx, format, survey.entries as u64)
    }

    /// Writes a tag, then that many of the low bytes of `bits`.
    fn write_header(&mut self, ctx: Context<'gc>, (tag, size): (u8, usize), bits: u64) -> Result<'gc, ()> {
        self.output.push(ctx, [tag])?;
        Ok(self.output.push(ctx, &bits.to_be_bytes()[8 - size..])?)
    }
}
