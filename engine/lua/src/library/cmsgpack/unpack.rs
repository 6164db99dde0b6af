//! `cmsgpack.unpack`, and its variants that read part of a stream.

use gc_arena::Collect;

use crate::{
    Context, IntoValue, Str, Table, Value,
    library::{casts, new_string},
    native::{Call, Error, Flow, MAX_VALUES, Outcome, Result, Task},
};

pub fn unpack<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    begin(call, 0, 0, call.count())
}

pub fn unpack_one<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    begin(call, 1, call.optional(2, Call::integer)?.unwrap_or(0), 1)
}

pub fn unpack_limit<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    begin(call, call.integer(2)?, call.optional(3, Call::integer)?.unwrap_or(0), 1)
}

fn begin<'gc>(call: &mut Call<'gc, '_>, limit: i64, offset: i64, arguments: usize) -> Outcome<'gc> {
    let data = call.string(1)?;
    // Messages show only the low 32 bits of the offset.
    let (length, shown) = (data.len(), offset as i32);
    if limit < 0 || offset < 0 {
        // Redis prints the length where it says "limit".
        return Err(Error::message(format!(
            "Invalid request to unpack with offset of {shown} and limit of {length}."
        )));
    }
    if offset > length as i64 {
        return Err(Error::message(format!("Start offset {shown} greater than input length {length}.")));
    }
    let limit = ((limit, offset) != (0, 0)).then_some(limit);
    call.start(Unpacking {
        data,
        offset: offset as usize,
        limit,
        arguments,
        open: Vec::new(),
        results: Vec::new(),
    })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Unpacking<'gc> {
    data: Str<'gc>,
    offset: usize,
    /// With a limit, the results begin with the offset to go on from.
    limit: Option<i64>,
    arguments: usize,
    open: Vec<Container<'gc>>,
    results: Vec<Value<'gc>>,
}

#[derive(Collect)]
#[collect(no_drop)]
struct Container<'gc> {
    table: Table<'gc>,
    is_array: bool,
    length: u64,
    stored: u64,
    /// Where the next value goes. In a map, none means that a key comes next.
    key: Option<Value<'gc>>,
    /// How many values Redis has on Lua's stack, up to this table.
    held: usize,
}

enum Item<'gc> {
    Scalar(Value<'gc>),
    Array(u64),
    Map(u64),
}

impl<'gc> Task<'gc> for Unpacking<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while !call.should_pause() {
            ctx.charge(2);
            let is_at_end = self.offset == self.data.len();
            if let Some(full) = self.open.pop_if(|container| container.stored == container.length) {
                self.store(ctx, Value::Table(full.table))?;
            } else if self.open.is_empty() && (is_at_end || self.limit == Some(self.results.len() as i64)) {
                if self.limit.is_some() {
                    self.make_room(self.held(), "in function mp_unpack_full")?;
                    self.results
                        .insert(0, if is_at_end { Value::Number(-1.0) } else { self.offset.into_value(ctx) });
                }
                return call.give_all(self.results.drain(..));
            } else {
                match self.read(ctx)? {
                    Item::Scalar(value) => self.store(ctx, value)?,
                    Item::Array(length) => self.open(ctx, true, length)?,
                    Item::Map(length) => self.open(ctx, false, length)?,
                }
            }
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Unpacking<'gc> {
    /// How many values Redis would have on Lua's stack. That limits both nesting and results.
    fn held(&self) -> usize {
        let inside = |container: &Container| container.held + usize::from(container.key.is_some());
        self.open.last().map_or(self.arguments + self.results.len(), inside)
    }

    fn make_room(&self, held: usize, excuse: &str) -> Result<'gc, ()> {
        if held < MAX_VALUES { Ok(()) } else { Err(Error::message(format!("stack overflow ({excuse})"))) }
    }

    fn take(&mut self, size: u64) -> Result<'gc, &'gc [u8]> {
        let taken =
            usize::try_from(size).ok().and_then(|size| self.data.as_bytes()[self.offset..].get(..size));
        let taken = taken.ok_or_else(|| Error::message("Missing bytes in input."))?;
        self.offset += taken.len();
        Ok(taken)
    }

    fn unsigned(&mut self, size: u64) -> Result<'gc, u64> {
        self.take(size).map(casts::from_big_endian)
    }

    fn string(&mut self, ctx: Context<'gc>, length: u64) -> Result<'gc, Value<'gc>> {
        new_string(ctx, self.take(length)?)
    }

    fn read(&mut self, ctx: Context<'gc>) -> Result<'gc, Item<'gc>> {
        let tag = self.unsigned(1)?;
        self.make_room(
            self.held(),
            "too many return values at once; use unpack_one or unpack_limit instead.",
        )?;
        Ok(Item::Scalar(match tag {
            0x00..0x80 | 0xe0.. => Value::Number((tag as i8).into()),
            0x80..0x90 => return Ok(Item::Map(tag - 0x80)),
            0x90..0xa0 => return Ok(Item::Array(tag - 0x90)),
            0xa0..0xc0 => self.string(ctx, tag - 0xa0)?,
            0xc0 => Value::Nil,
            0xc2 | 0xc3 => Value::Boolean(tag == 0xc3),
            0xca => Value::Number(casts::from_bits(self.unsigned(4)?, 4)),
            0xcb => Value::Number(casts::from_bits(self.unsigned(8)?, 8)),
            // Redis reads an unsigned 64-bit integer as a signed one.
            0xcc..=0xcf => (self.unsigned(1 << (tag - 0xcc))? as i64).into_value(ctx),
            0xd0..=0xd3 => {
                let size = 1 << (tag - 0xd0);
                let unused = 64 - 8 * size;
                ((self.unsigned(size)? << unused) as i64 >> unused).into_value(ctx)
            }
            0xd9..=0xdb => {
                let length = self.unsigned(1 << (tag - 0xd9))?;
                self.string(ctx, length)?
            }
            0xdc | 0xdd => return self.unsigned(2 << (tag - 0xdc)).map(Item::Array),
            0xde | 0xdf => return self.unsigned(2 << (tag - 0xde)).map(Item::Map),
            _ => return Err(Error::message("Bad data format in input.")),
        }))
    }

    fn open(&mut self, ctx: Context<'gc>, is_array: bool, length: u64) -> Result<'gc, ()> {
        let held = self.held() + 1;
        if is_array {
            self.make_room(held, "in function mp_decode_to_lua_array")?;
        }
        let key = is_array.then_some(Value::Number(1.0));
        self.open.push(Container { table: Table::new(ctx), is_array, length, stored: 0, key, held });
        Ok(())
    }

    fn store(&mut self, ctx: Context<'gc>, value: Value<'gc>) -> Result<'gc, ()> {
        match self.open.last_mut() {
            None => self.results.push(value),
            Some(Container { key: key @ None, .. }) => *key = Some(value),
            Some(container) => {
                container.table.set(ctx, container.key, value)?;
                container.stored += 1;
                container.key = container.is_array.then_some(Value::Number(container.stored as f64 + 1.0));
            }
        }
        Ok(())
    }
}
