//! Reading and writing parts of a string.

use crate::commands::indexes::span;
use crate::commands::prelude::*;
use crate::limits;
use crate::server::keyspace::Expiry;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("append", 3, "write denyoom fast", append)
        .key()
        .help("key value", "Adds bytes to the end of a string, which starts empty."),
    Command::new("getrange", 4, "readonly", getrange)
        .key()
        .help("key start end", "Reads the bytes between two offsets, both included."),
    Command::new("substr", 4, "readonly", getrange).key().help("key start end", "The old name of GETRANGE."),
    Command::new("setrange", 4, "write denyoom", setrange).key().help(
        "key offset value",
        "Overwrites a string from an offset on, and fills any gap with zero bytes.",
    ),
];

/// Checks that a string may reach `end` bytes, and pays for growing it to there from `len`.
pub fn allow_growth(ctx: &mut Context, len: usize, end: u64) -> Result<usize> {
    if end > ctx.config().proto_max_bulk_len {
        return Err(Error::new("ERR string exceeds maximum allowed size (proto-max-bulk-len)"));
    }
    if end > limits::STRING_BYTES as u64 {
        return Err(format!("ERR string exceeds Resplay's limit of {} MB", limits::STRING_BYTES >> 20).into());
    }
    ctx.charge_bytes((end as usize).saturating_sub(len));
    Ok(end as usize)
}

fn append(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, suffix) = (args.next()?, args.next()?);
    let Some(len) = ctx.peek::<Text>(key)?.map(|text| text.len()) else {
        ctx.store(key, Text::Whole(suffix.clone()), Expiry::Never, "append");
        return Ok(suffix.len().into());
    };
    overwrite(ctx, key, len, len as u64, suffix, "append")
}

fn getrange(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, start, end) = (args.next()?, args.integer()?, args.integer()?);
    let text = ctx.read::<Text>(key)?.filter(|_| !(end < start && start < 0));
    Ok(Reply::bulk(text.map_or(&[][..], |text| &text[span(start, end, text.len())])))
}

fn setrange(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, offset, patch) = (args.next()?, args.integer()?, args.next()?);
    let offset = u64::try_from(offset).or(Err(Error::new("ERR offset is out of range")))?;
    let len = ctx.peek::<Text>(key)?.map_or(0, |text| text.len());
    if patch.is_empty() {
        return Ok(len.into());
    }
    overwrite(ctx, key, len, offset, patch, "setrange")
}

fn overwrite(
    ctx: &mut Context,
    key: &Bytes,
    len: usize,
    offset: u64,
    patch: &[u8],
    event: &'static str,
) -> Result<Reply> {
    let end = allow_growth(ctx, len, offset + patch.len() as u64)?;
    ctx.upsert(key, |text: &mut Text, edit| {
        text.padded_to(end)[end - patch.len()..end].copy_from_slice(patch);
        edit.changed(event, 1);
        Ok(text.len().into())
    })
}
