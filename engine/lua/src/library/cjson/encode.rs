//! `cjson.encode`.

use gc_arena::Collect;

use super::{
    ARRAY_MARK,
    settings::{Home, InvalidNumbers, Settings},
};
use crate::{
    Context, IntoValue, MEMORY_LIMIT, Str, Table, Value,
    library::{pieces::Pieces, repeats::Repeats, survey::Survey},
    native::{Buffer, Call, Error, Flow, MAX_VALUES, Outcome, Result, Task},
    number,
    runtime::operators::{self, Answer},
};

pub fn encode<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>) -> Outcome<'gc> {
    super::expect_one_argument(call)?;
    call.start(Encoding {
        settings: home.settings(call.ctx),
        step: Step::Write(call.get(1)),
        open: Vec::new(),
        repeats: Repeats::default(),
        output: Buffer::new(call.ctx),
    })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Encoding<'gc> {
    #[collect(require_static)]
    settings: Settings,
    step: Step<'gc>,
    open: Vec<Container<'gc>>,
    repeats: Repeats,
    output: Buffer,
}

#[derive(Collect)]
#[collect(no_drop)]
enum Step<'gc> {
    Write(Value<'gc>),
    /// Inside a string. If it is a key, its value follows.
    Escape {
        text: Str<'gc>,
        pieces: Pieces,
        value: Option<Value<'gc>>,
    },
    /// A metamethod is to say whether the table is marked as an array.
    AskForMark(Table<'gc>, Value<'gc>, [Value<'gc>; 2]),
    AwaitMark(Table<'gc>),
    Survey(Survey<'gc>),
    /// Goes on with the innermost container.
    Continue,
}

#[derive(Collect)]
#[collect(no_drop)]
struct Container<'gc> {
    table: Table<'gc>,
    /// An object has no length.
    length: Option<usize>,
    written: usize,
    key: Value<'gc>,
    /// Where it begins in the output, unless Lua code has run since.
    start: Option<usize>,
    /// How many values Redis has on Lua's stack inside it, which limits nesting whatever the settings.
    held: usize,
}

impl<'gc> Task<'gc> for Encoding<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while !call.should_pause() {
            ctx.charge(1);
            self.step = match std::mem::replace(&mut self.step, Step::Continue) {
                Step::Write(value) => self.write(call, value)?,
                Step::Escape { text, mut pieces, value } => {
                    if pieces.write(call, &mut self.output, |piece| escape(&text[piece]))? {
                        self.output.push(ctx, if value.is_some() { "\":" } else { "\"" })?;
                        value.map_or(Step::Continue, Step::Write)
                    } else {
                        Step::Escape { text, pieces, value }
                    }
                }
                Step::AskForMark(table, handler, arguments) => {
                    ctx.charge_bytes(self.open.len());
                    self.repeats = Repeats::default();
                    self.open.iter_mut().for_each(|container| container.start = None);
                    self.step = Step::AwaitMark(table);
                    return call.call(handler, arguments);
                }
                Step::AwaitMark(table) => self.begin_table(ctx, table, call.get(1))?,
                Step::Survey(mut survey) => match survey.step(call)? && survey.largest_index.is_some() {
                    true => Step::Survey(survey),
                    false => self.open(ctx, survey.table, self.array_length(survey)?)?,
                },
                Step::Continue if self.open.is_empty() => return call.give(self.output.to_string(ctx)),
                Step::Continue => self.next_member(ctx)?,
            };
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Encoding<'gc> {
    fn write(&mut self, call: &Call<'gc, '_>, value: Value<'gc>) -> Result<'gc, Step<'gc>> {
        let ctx = call.ctx;
        match value {
            Value::Nil | Value::Null => self.output.push(ctx, "null")?,
            Value::Boolean(boolean) => self.output.push(ctx, if boolean { "true" } else { "false" })?,
            Value::Number(number) => self.write_number(ctx, number)?,
            Value::String(text) => {
                self.output.push(ctx, "\"")?;
                return Ok(Step::Escape { text, pieces: Pieces::of(&text), value: None });
            }
            Value::Table(table) => return self.write_table(call, table),
            _ => return Err(refusal(value.type_name(), "type not supported")),
        }
        Ok(Step::Continue)
    }

    fn write_number(&mut self, ctx: Context<'gc>, number: f64) -> Result<'gc, ()> {
        let precision = self.settings.precision as usize;
        ctx.charge(if number.fract() == 0.0 && precision == 14 { 4 } else { 40 });
        let text = match self.settings.invalid_numbers {
            InvalidNumbers::Refuse if !number.is_finite() => {
                return Err(refusal("number", "must not be NaN or Inf"));
            }
            InvalidNumbers::WriteNull if !number.is_finite() => "null".to_owned(),
            _ if number.is_nan() => "nan".to_owned(),
            _ if precision == 14 => number::format(number),
            _ => number::format_general(number, precision),
        };
        Ok(self.output.push(ctx, text)?)
    }

    fn held(&self) -> usize {
        self.open.last().map_or(1, |container| container.held)
    }

    /// One number for both of the things that limit nesting.
    fn depth(&self) -> usize {
        self.open.len() * MAX_VALUES + self.held()
    }

    fn write_table(&mut self, call: &Call<'gc, '_>, table: Table<'gc>) -> Result<'gc, Step<'gc>> {
        let (ctx, level) = (call.ctx, self.open.len() + 1);
        if level > self.settings.encode_max_depth as usize || self.held() + 3 > MAX_VALUES {
            return Err(Error::message(format!("Cannot serialise, excessive nesting ({level})")));
        }
        if self.repeats.copy(ctx, table, self.depth(), &mut self.output)? {
            return Ok(Step::Continue);
        }
        let Some(metatable) = table.metatable() else { return self.begin_table(ctx, table, Value::Nil) };
        match operators::index(call, Value::Table(metatable), ARRAY_MARK.into_value(ctx))? {
            Answer::Ready(mark) => self.begin_table(ctx, table, mark),
            Answer::Ask(handler, arguments) => Ok(Step::AskForMark(table, handler, arguments)),
        }
    }

    fn begin_table(&mut self, ctx: Context<'gc>, table: Table<'gc>, mark: Value) -> Result<'gc, Step<'gc>> {
        if mark.is_truthy() {
            return self.open(ctx, table, Some(table.length(ctx)));
        }
        Ok(Step::Survey(Survey::of(table)))
    }

    fn array_length(&self, survey: Survey) -> Result<'gc, Option<usize>> {
        let Some(length) = survey.largest_index.filter(|&length| length > 0) else { return Ok(None) };
        let Settings { converts_sparse, sparse_ratio, sparse_safe_length, .. } = self.settings;
        let longest = (survey.entries as i32).wrapping_mul(sparse_ratio).max(sparse_safe_length);
        match sparse_ratio > 0 && length > longest as usize {
            true if converts_sparse => Ok(None),
            true => Err(refusal("table", "excessively sparse array")),
            false if length.saturating_sub(survey.entries) >= MEMORY_LIMIT / "null,".len() => {
                Err(Error::OutOfMemory)
            }
            false => Ok(Some(length)),
        }
    }

    fn open(
        &mut self,
        ctx: Context<'gc>,
        table: Table<'gc>,
        length: Option<usize>,
    ) -> Result<'gc, Step<'gc>> {
        let (bracket, held) = if length.is_some() { ("[", self.held() + 1) } else { ("{", self.held() + 2) };
        self.open.push(Container {
            table,
            length,
            written: 0,
            key: Value::Nil,
            start: Some(self.output.len()),
            held,
        });
        self.output.push(ctx, bracket)?;
        Ok(Step::Continue)
    }

    fn next_member(&mut self, ctx: Context<'gc>) -> Result<'gc, Step<'gc>> {
        let Some(mut container) = self.open.pop() else { return Ok(Step::Continue) };
        let Container { table, length, written, .. } = container;
        let member = match length {
            Some(length) => (written < length).then(|| (Value::Nil, table.get(ctx, written + 1))),
            None => table.next(ctx, container.key)?,
        };
        let Some((key, value)) = member else {
            self.output.push(ctx, if length.is_some() { "]" } else { "}" })?;
            if let Some(start) = container.start {
                self.repeats.remember(table, self.depth(), start..self.output.len());
            }
            return Ok(Step::Continue);
        };
        (container.key, container.written) = (key, written + 1);
        self.open.push(container);
        if written > 0 {
            self.output.push(ctx, ",")?;
        }
        match key {
            Value::Nil => {}
            Value::Number(number) => {
                self.output.push(ctx, "\"")?;
                self.write_number(ctx, number)?;
                self.output.push(ctx, "\":")?;
            }
            Value::String(text) => {
                self.output.push(ctx, "\"")?;
                return Ok(Step::Escape { text, pieces: Pieces::of(&text), value: Some(value) });
            }
            _ => return Err(refusal(key.type_name(), "table key must be a number or string")),
        }
        Ok(Step::Write(value))
    }
}

fn refusal<'gc>(type_name: &str, reason: &str) -> Error<'gc> {
    Error::message(format!("Cannot serialise {type_name}: {reason}"))
}

/// Bytes above 127 pass through, whether or not they are UTF-8.
fn escape(text: &[u8]) -> Vec<u8> {
    let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
    let mut escaped = Vec::with_capacity(text.len());
    for &byte in text {
        match byte {
            b'"' | b'\\' | b'/' => escaped.extend([b'\\', byte]),
            8 => escaped.extend(b"\\b"),
            b'\t' => escaped.extend(b"\\t"),
            b'\n' => escaped.extend(b"\\n"),
            12 => escaped.extend(b"\\f"),
            b'\r' => escaped.extend(b"\\r"),
            ..32 | 127 => escaped.extend([b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(byte & 15)]),
            _ => escaped.push(byte),
        }
    }
    escaped
}
