//! The `string` library. Its functions see bytes, and classify them as C does in the "C" locale.

mod class;
mod format;
mod matcher;
mod printf;
mod search;
mod substitute;

use std::ops::Range;

use gc_arena::Collect;

use super::{
    new_string, numerals,
    pieces::{PIECE, Pieces},
};
use crate::{
    Context, MEMORY_LIMIT, Str, Table, Value,
    native::{Buffer, Call, Error, Flow, Native, Outcome, Result, Task},
};

const FUNCTIONS: &[(&str, Native)] = &[
    ("byte", byte),
    ("char", |call| numerals::read_first(call, char)),
    ("dump", dump),
    ("find", search::find),
    ("format", format::format),
    ("gfind", search::gmatch),
    ("gmatch", search::gmatch),
    ("gsub", substitute::gsub),
    ("len", |call| call.give(call.string(1)?.len())),
    ("lower", |call| rewrite(call, |source, piece| source[piece].to_ascii_lowercase())),
    ("match", search::first_match),
    ("rep", rep),
    ("reverse", |call| rewrite(call, reversed)),
    ("sub", sub),
    ("upper", |call| rewrite(call, |source, piece| source[piece].to_ascii_uppercase())),
];

pub fn open(ctx: Context) -> Table {
    let library = ctx.library(FUNCTIONS);
    library.define(ctx, "gfind", library.field(ctx, "gmatch"));
    library
}

/// A position counted from the start, given one that may count from the end.
fn absolute(position: i64, text: &[u8]) -> i64 {
    if position < 0 { (position + text.len() as i64 + 1).max(0) } else { position }
}

/// The bytes from one absolute position to another, both included.
fn between(text: &[u8], first: i64, last: i64) -> &[u8] {
    let (first, last) = (first.max(1), last.min(text.len() as i64));
    if first > last { &[] } else { &text[first as usize - 1..last as usize] }
}

fn sub<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let text = call.string(1)?;
    let (first, last) = (call.integer(2)?, call.optional(3, Call::integer)?.unwrap_or(-1));
    call.give(new_string(call.ctx, between(&text, absolute(first, &text), absolute(last, &text)))?)
}

fn byte<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let text = call.string(1)?;
    let first = absolute(call.optional(2, Call::integer)?.unwrap_or(1), &text);
    let last = absolute(call.optional(3, Call::integer)?.unwrap_or(first), &text);
    let bytes = between(&text, first, last);
    if !bytes.is_empty() && !call.has_room_for(bytes.len()) {
        return Err(Error::message("stack overflow (string slice too long)"));
    }
    call.give_all(bytes.iter().map(|&byte| Value::Number(byte.into())))
}

fn char<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let byte = |position| {
        u8::try_from(call.int(position)?).map_err(|_| call.bad_argument(position, "invalid value"))
    };
    let bytes = (1..=call.count()).map(byte).collect::<Result<Vec<u8>>>()?;
    call.give(&bytes[..])
}

/// Functions here are not made of 5.1's bytecode, so a dump is its header alone. Redis refuses to load
/// a dump in any case.
fn dump<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    if !call.function(1)?.is_written_in_lua() {
        return Err(Error::message("unable to dump given function"));
    }
    call.give("\x1bLuaQ\x00\x01\x04\x08\x04\x08\x00")
}

/// Makes one piece of the result, given the whole source.
type Rewriter = fn(&[u8], Range<usize>) -> Vec<u8>;

fn reversed(source: &[u8], piece: Range<usize>) -> Vec<u8> {
    source.iter().rev().skip(piece.start).take(piece.len()).copied().collect()
}

fn rewrite<'gc>(call: &mut Call<'gc, '_>, rewriter: Rewriter) -> Outcome<'gc> {
    let source = call.string(1)?;
    if source.len() <= PIECE {
        return call.give(&rewriter(&source, 0..source.len())[..]);
    }
    call.start(Rewriting { source, rewriter, pieces: Pieces::of(&source), output: Buffer::new(call.ctx) })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Rewriting<'gc> {
    source: Str<'gc>,
    #[collect(require_static)]
    rewriter: Rewriter,
    pieces: Pieces,
    output: Buffer,
}

impl<'gc> Task<'gc> for Rewriting<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        if !self.pieces.write(call, &mut self.output, |piece| (self.rewriter)(&self.source, piece))? {
            return Ok(Flow::Pause);
        }
        call.give(self.output.to_string(call.ctx))
    }
}

fn rep<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (unit, count) = (call.string(1)?, call.int(2)?.max(0) as usize);
    match unit.len().saturating_mul(count) {
        0 => call.give(""),
        MEMORY_LIMIT.. => Err(Error::OutOfMemory),
        _ => call.start(Repeating { unit, left: count, output: Buffer::new(call.ctx) }),
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct Repeating<'gc> {
    unit: Str<'gc>,
    left: usize,
    output: Buffer,
}

impl<'gc> Task<'gc> for Repeating<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        while self.left > 0 {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            let count = PIECE.div_ceil(self.unit.len()).min(self.left);
            self.output.push(call.ctx, self.unit.repeat(count))?;
            self.left -= count;
        }
        call.give(self.output.to_string(call.ctx))
    }
}
