//! The `struct` library, which converts between values and C's binary layouts.

mod layout;

use gc_arena::Collect;

use self::layout::{Field, Kind, Layout};
use super::{casts, new_string};
use crate::{
    Context, IntoValue, Str, Table, Value,
    error::until_nul,
    native::{Buffer, Call, Error, Flow, Outcome, Result, Task},
};

pub fn open(ctx: Context) -> Table {
    ctx.library(&[("pack", pack), ("unpack", unpack), ("size", size)])
}

fn pack<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let layout = Layout::new(call.string(1)?);
    // Redis does this too, so a missing argument is reported as "nil" and not as "no value".
    call.push(Value::Nil);
    call.start(Packing { layout, argument: 1, output: Buffer::new(call.ctx) })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Packing<'gc> {
    layout: Layout<'gc>,
    /// The position of the last argument used.
    argument: usize,
    output: Buffer,
}

impl<'gc> Task<'gc> for Packing<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while !call.should_pause() {
            match self.layout.next(call, self.output.len() as u64)? {
                Some(field) => self.write(call, field)?,
                None => return call.give(self.output.to_string(call.ctx)),
            }
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Packing<'gc> {
    fn write(&mut self, call: &Call<'gc, '_>, field: Field) -> Result<'gc, ()> {
        let (ctx, size) = (call.ctx, field.size as usize);
        self.output.push(ctx, vec![0; field.gap as usize])?;
        match field.kind {
            Kind::Signed | Kind::Unsigned | Kind::Float => {
                self.argument += 1;
                let number = call.number(self.argument)?;
                let bits = if field.kind == Kind::Float {
                    casts::to_bits(number, size)
                } else {
                    casts::to_unsigned(number)
                };
                // Beyond 8 bytes even a negative number is filled with zeros.
                let bytes =
                    [&vec![0; size.saturating_sub(8)], &bits.to_be_bytes()[8 - size.min(8)..]].concat();
                self.output.push(ctx, self.layout.reorder(bytes))?;
            }
            Kind::Bytes | Kind::Terminated => {
                self.argument += 1;
                let text = call.string(self.argument)?.as_bytes();
                // Redis blames the argument after this one.
                let too_short = || call.bad_argument(self.argument + 1, "string too short");
                self.output
                    .push(ctx, if size == 0 { text } else { text.get(..size).ok_or_else(too_short)? })?;
                if field.kind == Kind::Terminated {
                    self.output.push(ctx, [0])?;
                }
            }
            Kind::Padding => self.output.push(ctx, [0])?,
            Kind::Setting(setting) => self.layout.apply(call, setting)?,
        }
        Ok(())
    }
}

fn unpack<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (layout, data) = (Layout::new(call.string(1)?), call.string(2)?);
    // A negative offset counts as a huge one.
    let first = call.optional(3, Call::integer)?.unwrap_or(1) as u64;
    let offset = first.checked_sub(1).ok_or_else(|| call.bad_argument(3, "offset must be 1 or greater"))?;
    call.start(Unpacking { layout, data, offset, results: Vec::new() })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Unpacking<'gc> {
    layout: Layout<'gc>,
    data: Str<'gc>,
    offset: u64,
    results: Vec<Value<'gc>>,
}

impl<'gc> Task<'gc> for Unpacking<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while !call.should_pause() {
            let Some(field) = self.layout.next(call, self.offset)? else {
                let next = (self.offset.wrapping_add(1) as i64).into_value(call.ctx);
                return call.give_all(self.results.drain(..).chain([next]));
            };
            let value = self.read(call, field)?;
            self.results.extend(value);
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Unpacking<'gc> {
    fn take(&mut self, call: &Call<'gc, '_>, size: u64) -> Result<'gc, &'gc [u8]> {
        let (data, start) = (self.data.as_bytes(), self.offset);
        let end = start.checked_add(size).filter(|&end| end <= data.len() as u64);
        self.offset = end.ok_or_else(|| call.bad_argument(2, "data string too short"))?;
        Ok(&data[start as usize..self.offset as usize])
    }

    fn read(&mut self, call: &Call<'gc, '_>, field: Field) -> Result<'gc, Option<Value<'gc>>> {
        let ctx = call.ctx;
        self.offset = self.offset.wrapping_add(field.gap);
        let bytes = self.take(call, field.size)?;
        if !call.has_room_for(self.results.len() + 2) {
            return Err(Error::message("stack overflow (too many results)"));
        }
        let bits = || casts::from_big_endian(&self.layout.reorder(bytes.to_vec()));
        let text = match field.kind {
            Kind::Unsigned => return Ok(Some(Value::Number(bits() as f64))),
            Kind::Signed => return Ok(Some(with_sign(bits(), bytes.len()).into_value(ctx))),
            Kind::Float => return Ok(Some(Value::Number(casts::from_bits(bits(), bytes.len())))),
            Kind::Padding => return Ok(None),
            Kind::Setting(setting) => return self.layout.apply(call, setting).map(|()| None),
            Kind::Bytes if field.size > 0 => bytes,
            Kind::Bytes => {
                let size = self.results.pop().and_then(|previous| ctx.to_number(previous));
                let size = size.ok_or_else(|| Error::message("format 'c0' needs a previous size"))?;
                self.take(call, casts::to_unsigned(size))?
            }
            Kind::Terminated => {
                let rest = &self.data.as_bytes()[self.offset as usize..];
                let text = until_nul(rest);
                ctx.charge_bytes(text.len());
                if text.len() == rest.len() {
                    return Err(Error::message("unfinished string in data"));
                }
                self.offset += text.len() as u64 + 1;
                text
            }
        };
        new_string(ctx, text).map(Some)
    }
}

/// x86-64 takes a shift's count modulo 64, so in more than 8 bytes Redis looks for the sign too low.
fn with_sign(bits: u64, size: usize) -> i64 {
    let high_bits = u64::MAX.wrapping_shl((size as u32 * 8).wrapping_sub(1));
    (if bits & high_bits == 0 { bits } else { bits | high_bits }) as i64
}

fn size<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    call.start(Measuring { layout: Layout::new(call.string(1)?), size: 0 })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Measuring<'gc> {
    layout: Layout<'gc>,
    size: u64,
}

impl<'gc> Task<'gc> for Measuring<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while !call.should_pause() {
            let Some(field) = self.layout.next(call, self.size)? else { return call.give(self.size as f64) };
            match (field.kind, field.size) {
                (Kind::Terminated, _) => return Err(call.bad_argument(1, "option 's' has no fixed size")),
                (Kind::Bytes, 0) => return Err(call.bad_argument(1, "option 'c0' has no fixed size")),
                // Only `size` passes over unknown letters and digits.
                (Kind::Setting(setting), _) if !setting.is_ascii_alphanumeric() => {
                    self.layout.apply(call, setting)?
                }
                _ => self.size += field.gap + field.size,
            }
        }
        Ok(Flow::Pause)
    }
}
