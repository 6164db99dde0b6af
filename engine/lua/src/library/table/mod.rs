//! The `table` library. It reads and writes raw: `__index` and `__newindex` play no part.

mod sort;

use gc_arena::Collect;

use crate::{
    Context, IntoValue, Str, Table, Value,
    native::{Buffer, Call, Error, Flow, Native, Outcome, Task},
};

const FUNCTIONS: &[(&str, Native)] = &[
    ("concat", concat),
    ("foreach", |call| visit(call, None)),
    ("foreachi", |call| visit(call, Some(length(call.ctx, call.table(1)?)))),
    ("getn", |call| call.give(length(call.ctx, call.table(1)?))),
    ("maxn", |call| call.start(LargestKey { table: call.table(1)?, key: Value::Nil, largest: 0.0 })),
    ("insert", insert),
    ("remove", remove),
    ("setn", |call| call.table(1).and(Err(Error::message("'setn' is obsolete")))),
    ("sort", sort::sort),
];

pub fn open(ctx: Context) -> Table {
    ctx.library(FUNCTIONS)
}

/// This library counts in C's `int`.
fn length<'gc>(ctx: Context<'gc>, table: Table<'gc>) -> i32 {
    table.length(ctx) as i32
}

fn concat<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let separator = call.optional(2, Call::string)?;
    let table = call.table(1)?;
    let index = call.optional(3, Call::int)?.unwrap_or(1).into();
    let last = call.optional(4, Call::int)?.unwrap_or_else(|| length(call.ctx, table)).into();
    call.start(Joining { table, separator, index, last, output: Buffer::new(call.ctx) })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Joining<'gc> {
    table: Table<'gc>,
    separator: Option<Str<'gc>>,
    index: i64,
    last: i64,
    output: Buffer,
}

impl<'gc> Task<'gc> for Joining<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while self.index <= self.last {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            let item = self.table.get(ctx, self.index);
            let Some(text) = ctx.to_string(item) else {
                let (kind, index) = (item.type_name(), self.index);
                return Err(Error::message(format!(
                    "invalid value ({kind}) at index {index} in table for 'concat'"
                )));
            };
            self.output.push(ctx, &*text)?;
            if let Some(separator) = self.separator.filter(|_| self.index < self.last) {
                self.output.push(ctx, &*separator)?;
            }
            self.index += 1;
        }
        call.give(self.output.to_string(ctx))
    }
}

fn insert<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    let end = length(call.ctx, table).wrapping_add(1);
    match call.count() {
        2 => {
            table.set(call.ctx, end, call.get(2))?;
            call.give_all([])
        }
        3 => {
            let (position, filling) = (call.int(2)?, call.get(3));
            call.start(Shifting { table, gap: end.max(position), goal: position, filling, result: None })
        }
        _ => Err(Error::message("wrong number of arguments to 'insert'")),
    }
}

fn remove<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let table = call.table(1)?;
    let last = length(call.ctx, table);
    let position = call.optional(2, Call::int)?.unwrap_or(last);
    if !(1..=last).contains(&position) {
        return call.give_all([]);
    }
    let result = Some(table.get(call.ctx, position));
    call.start(Shifting { table, gap: position, goal: last, filling: Value::Nil, result })
}

/// Moves a gap along a table by shifting its neighbours into it, then fills it.
#[derive(Collect)]
#[collect(no_drop)]
struct Shifting<'gc> {
    table: Table<'gc>,
    gap: i32,
    goal: i32,
    filling: Value<'gc>,
    result: Option<Value<'gc>>,
}

impl<'gc> Task<'gc> for Shifting<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while self.gap != self.goal {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            ctx.charge(1);
            let neighbour = if self.gap < self.goal { self.gap + 1 } else { self.gap - 1 };
            self.table.set(ctx, self.gap, self.table.get(ctx, neighbour))?;
            self.gap = neighbour;
        }
        self.table.set(ctx, self.gap, self.filling)?;
        call.give_all(self.result)
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct LargestKey<'gc> {
    table: Table<'gc>,
    key: Value<'gc>,
    largest: f64,
}

impl<'gc> Task<'gc> for LargestKey<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while !call.should_pause() {
            call.ctx.charge(1);
            let Some((key, _)) = self.table.next(call.ctx, self.key)? else { return call.give(self.largest) };
            if let Value::Number(number) = key
                && number > self.largest
            {
                self.largest = number;
            }
            self.key = key;
        }
        Ok(Flow::Pause)
    }
}

fn visit<'gc>(call: &mut Call<'gc, '_>, length: Option<i32>) -> Outcome<'gc> {
    let (table, visitor) = (call.table(1)?, Value::Function(call.function(2)?));
    call.start(Visiting { table, visitor, length, key: Value::Nil })
}

/// Calls a function on each entry, until it returns something.
#[derive(Collect)]
#[collect(no_drop)]
struct Visiting<'gc> {
    table: Table<'gc>,
    visitor: Value<'gc>,
    /// With a length, only the keys from 1 to that are visited.
    length: Option<i32>,
    key: Value<'gc>,
}

impl<'gc> Task<'gc> for Visiting<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        if !self.key.is_nil() && !call.get(1).is_nil() {
            return call.give(call.get(1));
        }
        let entry = match self.length {
            None => self.table.next(ctx, self.key)?,
            Some(length) => {
                let index = ctx.to_number(self.key).unwrap_or(0.0) + 1.0;
                (index <= length.into()).then(|| (index.into_value(ctx), self.table.get(ctx, index)))
            }
        };
        let Some((key, value)) = entry else { return call.give_all([]) };
        self.key = key;
        call.call(self.visitor, [key, value])
    }
}
