//! Setting, reading and clearing a key's deadline.

use crate::commands::prelude::*;
use crate::commands::time_format::TimeFormat::{self, Milliseconds, Seconds, UnixMilliseconds, UnixSeconds};
use crate::commands::time_format::invalid_expire_time;

pub const COMMANDS: &[Command] = &[
    Command::new("expire", -3, "write fast", |ctx, args| expire(ctx, args, Seconds))
        .key()
        .help("key seconds [NX|XX|GT|LT]", "Makes a key expire after some seconds."),
    Command::new("pexpire", -3, "write fast", |ctx, args| expire(ctx, args, Milliseconds))
        .key()
        .help("key milliseconds [NX|XX|GT|LT]", "Makes a key expire after some milliseconds."),
    Command::new("expireat", -3, "write fast", |ctx, args| expire(ctx, args, UnixSeconds))
        .key()
        .help("key unix-time-seconds [NX|XX|GT|LT]", "Makes a key expire at a Unix time in seconds."),
    Command::new("pexpireat", -3, "write fast", |ctx, args| expire(ctx, args, UnixMilliseconds)).key().help(
        "key unix-time-milliseconds [NX|XX|GT|LT]",
        "Makes a key expire at a Unix time in milliseconds.",
    ),
    Command::new("ttl", 2, "readonly fast", |ctx, args| ttl(ctx, args, Seconds))
        .key()
        .help("key", "Gives the seconds that a key has left: -1 if it never expires, -2 if it is missing."),
    Command::new("pttl", 2, "readonly fast", |ctx, args| ttl(ctx, args, Milliseconds)).key().help(
        "key",
        "Gives the milliseconds that a key has left: -1 if it never expires, -2 if it is missing.",
    ),
    Command::new("expiretime", 2, "readonly fast", |ctx, args| ttl(ctx, args, UnixSeconds))
        .key()
        .help("key", "Gives the Unix time, in seconds, at which a key expires."),
    Command::new("pexpiretime", 2, "readonly fast", |ctx, args| ttl(ctx, args, UnixMilliseconds))
        .key()
        .help("key", "Gives the Unix time, in milliseconds, at which a key expires."),
    Command::new("persist", 2, "write fast", persist).key().help("key", "Stops a key from expiring."),
];

fn expire(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    let key = args.next()?;
    let options = &args.unread()[1..];
    let words = ["NX", "XX", "GT", "LT"];
    if let Some(unknown) = options.iter().find(|option| !words.iter().any(|word| option.is(word))) {
        return Err(Error::quoting("ERR Unsupported option ", unknown, ""));
    }
    let [nx, xx, gt, lt] = words.map(|word| options.iter().any(|option| option.is(word)));
    if nx && (xx || gt || lt) {
        return Err(Error::new("ERR NX and XX, GT or LT options at the same time are not compatible"));
    }
    if gt && lt {
        return Err(Error::new("ERR GT and LT options at the same time are not compatible"));
    }
    let deadline =
        format.deadline(args.integer()?, ctx.now()).ok_or_else(|| invalid_expire_time(args.command))?;
    let applies = ctx.database().get(key).is_some_and(|entry| match entry.expires_at {
        // No deadline counts as the latest of all.
        None => !xx && !gt,
        Some(current) => !nx && (!gt || deadline > current) && (!lt || deadline < current),
    });
    if applies {
        ctx.set_expiry(key, Some(deadline));
        if format != UnixMilliseconds && !ctx.has_come(deadline) {
            ctx.effect(|_| words!["PEXPIREAT", key, deadline; options]);
        }
    }
    Ok(applies.into())
}

fn ttl(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    Ok(Reply::Integer(match ctx.inspect(args.next()?).map(|entry| entry.expires_at) {
        None => -2,
        Some(None) => -1,
        Some(Some(deadline)) => format.nearest(deadline, ctx.now()),
    }))
}

fn persist(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let had_deadline = ctx.expires_at(key).is_some();
    if had_deadline {
        ctx.set_expiry(key, None);
    }
    Ok(had_deadline.into())
}
