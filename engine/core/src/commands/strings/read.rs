//! Reading whole strings.

use super::lifetime::{self, Lifetime};
use crate::commands::prelude::*;
use crate::protocol::check_length;
use crate::server::keyspace::Expiry;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("get", 2, "readonly fast", |ctx, mut args| Ok(get(ctx, args.next()?)?.into()))
        .key()
        .help("key", "Reads a string."),
    Command::new("getdel", 2, "write fast", getdel).key().help("key", "Reads a string and deletes its key."),
    Command::new("getex", -2, "write fast", getex).key().help(
        "key [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|PERSIST]",
        "Reads a string and changes when it expires.",
    ),
    Command::new("mget", -2, "readonly fast", mget)
        .keys(1, -1, 1)
        .help("key [key ...]", "Reads several strings, with nil for each key that holds none."),
    Command::new("strlen", 2, "readonly fast", strlen).key().help("key", "Counts the bytes of a string."),
];

pub fn get(ctx: &mut Context, key: &Bytes) -> Result<Option<Bytes>> {
    Ok(ctx.read::<Text>(key)?.map(Text::to_bytes))
}

fn getdel(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let value = get(ctx, key)?;
    if ctx.delete(key).is_some() {
        ctx.effect(|_| words!["DEL", key]);
    }
    Ok(value.into())
}

fn getex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let mut lifetime = Lifetime::default();
    while !args.is_empty() {
        lifetime.read(&mut args, "PERSIST")?;
    }
    let Some(value) = get(ctx, key)? else { return Ok(Reply::Nil) };
    let expiry = lifetime.resolve(Expiry::Keep, ctx.now(), args.command)?;
    if let Some(deadline) = lifetime::change(expiry, ctx.expires_at(key)) {
        ctx.set_expiry(key, deadline);
        match deadline {
            Some(at) if ctx.has_come(at) => {}
            Some(at) => ctx.effect(|_| words!["PEXPIREAT", key, at]),
            None => ctx.effect(|_| words!["PERSIST", key]),
        }
    }
    Ok(value.into())
}

fn mget(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let keys = args.rest();
    // One large value named many times would be copied many times before the reply is measured.
    let lengths = keys.iter().filter_map(|key| Some(ctx.peek::<Text>(key).ok()??.len()));
    check_length(lengths.fold(0, usize::saturating_add))?;
    Ok(Reply::array(keys.iter().map(|key| get(ctx, key).unwrap_or_default())))
}

fn strlen(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read::<Text>(args.next()?)?.map_or(0, |text| text.len()).into())
}
