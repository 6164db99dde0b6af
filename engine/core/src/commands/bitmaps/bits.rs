//! Setting, reading, counting and finding single bits.

use std::ops::Range;

use super::{check_offset, edit_bits, get_bit, set_bit};
use crate::commands::indexes::span;
use crate::commands::prelude::*;
use crate::number::parse_integer;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("getbit", 3, "readonly fast", getbit).key().help("key offset", "Reads one bit of a string."),
    Command::new("setbit", 4, "write denyoom", setbit)
        .key()
        .help("key offset value", "Sets one bit of a string, and gives back what it was."),
    Command::new("bitcount", -2, "readonly", bitcount)
        .key()
        .help("key [start end [BYTE|BIT]]", "Counts the bits that are 1 in a string, or in a part of it."),
    Command::new("bitpos", -3, "readonly", bitpos)
        .key()
        .help("key bit [start [end [BYTE|BIT]]]", "Finds the first 0 or the first 1 in a string."),
];

fn getbit(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, offset) = (args.next()?, check_offset(ctx, parse_integer(args.next()?))?);
    Ok(ctx.read::<Text>(key)?.is_some_and(|text| get_bit(text, offset)).into())
}

fn setbit(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, offset) = (args.next()?, check_offset(ctx, parse_integer(args.next()?))?);
    let bit = args.integer_in(0..=1, Error::new("ERR bit is not an integer or out of range"))? == 1;
    edit_bits(ctx, key, offset, |bytes, grew, edit| {
        let old = get_bit(bytes, offset);
        set_bit(bytes, offset, bit);
        edit.changed("setbit", usize::from(grew || old != bit));
        old.into()
    })
}

/// Reads the last argument, BYTE or BIT, as a number of bits.
fn read_unit(mut args: Args) -> Result<usize> {
    let unit = args.choice(&[("BYTE", 8), ("BIT", 1)]).unwrap_or(8);
    args.finish().and(Ok(unit))
}

fn bit_span(start: i64, end: i64, unit: usize, bytes: &[u8]) -> Range<usize> {
    let units = span(start, end, bytes.len() * 8 / unit);
    units.start * unit..units.end * unit
}

/// Splits a span into the bits before its whole bytes, those bytes, and the bits after them.
fn split(bits: Range<usize>) -> [Range<usize>; 3] {
    let first = bits.start.next_multiple_of(8).min(bits.end);
    let last = (bits.end / 8 * 8).max(first);
    [bits.start..first, first / 8..last / 8, last..bits.end]
}

fn bitcount(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let (start, end) = match args.unread().len() {
        0 => (0, -1),
        2 | 3 => (args.integer()?, args.integer()?),
        _ => return Err(Error::SYNTAX),
    };
    let unit = read_unit(args)?;
    let Some(text) = ctx.read::<Text>(key)?.filter(|_| !(end < start && start < 0)) else {
        return Ok(Reply::Integer(0));
    };
    let [head, bytes, tail] = split(bit_span(start, end, unit, text));
    let at_edges = head.chain(tail).filter(|&offset| get_bit(text, offset as u64)).count();
    let inside: usize = text[bytes.clone()].iter().map(|byte| byte.count_ones() as usize).sum();
    ctx.charge_bytes(bytes.len());
    Ok((at_edges + inside).into())
}

fn bitpos(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let bit = match args.integer()? {
        bit @ (0 | 1) => bit == 1,
        _ => return Err(Error::new("ERR The bit argument must be 1 or 0.")),
    };
    if args.unread().len() > 3 {
        return Err(Error::SYNTAX);
    }
    let start = if args.is_empty() { 0 } else { args.integer()? };
    let (end, unit) = (args.optional(), read_unit(args)?);
    let end = end.map(|end| parse_integer(end).ok_or(Error::NOT_INTEGER)).transpose()?;
    let Some(text) = ctx.read::<Text>(key)? else { return Ok(Reply::Integer(if bit { -1 } else { 0 })) };
    let bits = bit_span(start, end.unwrap_or(-1), unit, text);
    let [head, bytes, _] = split(bits.clone());
    let skipped = text[bytes].iter().take_while(|&&byte| byte == if bit { 0 } else { 0xff }).count();
    let found =
        head.clone().chain(head.end + skipped * 8..bits.end).find(|&at| get_bit(text, at as u64) == bit);
    ctx.charge_bytes(skipped);
    // With no end given, the zeros past the string count too.
    let past_end = Some(bits.end).filter(|_| !bit && end.is_none() && !bits.is_empty());
    Ok(found.or(past_end).map_or(Reply::Integer(-1), Reply::from))
}
