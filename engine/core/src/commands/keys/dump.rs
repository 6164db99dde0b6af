//! DUMP and RESTORE. Payloads can be exchanged with a real Redis.

use crate::commands::prelude::*;
use crate::rdb::payload;
use crate::server::effects::LAZY_REMOVAL;
use crate::server::keyspace::{EventClasses, Expiry};

pub const COMMANDS: &[Command] = &[
    Command::new("dump", 2, "readonly", dump)
        .key()
        .help("key", "Packs a key's value into one string, for RESTORE."),
    Command::new("restore", -4, "write denyoom", restore).key().help(
        "key ttl serialized-value [REPLACE] [ABSTTL] [IDLETIME seconds] [FREQ frequency]",
        "Makes a key from what DUMP gave. The TTL is in milliseconds, and 0 means none.",
    ),
];

const BYTES_PER_FUEL: usize = 8;

fn dump(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let Some(value) = ctx.read_stored_entry(args.next()?).map(|entry| entry.value.clone()) else {
        return Ok(Reply::Nil);
    };
    // Compression can make a short reply of much work.
    ctx.charge(value.size() as usize / BYTES_PER_FUEL);
    Ok(payload::of_value(&value, ctx.config(), ctx.now())?.into())
}

fn restore(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, mut ttl) = (args.next()?, args.clone());
    let payload = &args.take(2)?[1];
    let (mut replace, mut is_absolute, mut idle_seconds, mut frequency) = (false, false, None, None);
    while !args.is_empty() {
        if args.keyword("REPLACE") {
            replace = true;
        } else if args.keyword("ABSTTL") {
            is_absolute = true;
        } else if frequency.is_none() && args.keyword("IDLETIME") {
            let seconds = Some(args.integer()?).filter(|&seconds| seconds >= 0);
            idle_seconds = Some(seconds.ok_or(Error::new("ERR Invalid IDLETIME value, must be >= 0"))?);
        } else if idle_seconds.is_none() && args.keyword("FREQ") {
            let count = u8::try_from(args.integer()?);
            frequency =
                Some(count.map_err(|_| Error::new("ERR Invalid FREQ value, must be >= 0 and <= 255"))?);
        } else {
            return Err(Error::SYNTAX);
        }
    }
    if !replace && ctx.database().get(key).is_some() {
        return Err(Error::new("BUSYKEY Target key name already exists."));
    }
    let expiry = match ttl.integer()? {
        ..0 => return Err(Error::new("ERR Invalid TTL value, must be >= 0")),
        0 => Expiry::Never,
        at if is_absolute => Expiry::At(at),
        span => Expiry::At(ctx.now().wrapping_add(span)),
    };
    let value = payload::value(payload, ctx.config())?;
    ctx.charge(payload.len() + value.size() as usize / BYTES_PER_FUEL);
    if matches!(expiry, Expiry::At(at) if ctx.has_come(at)) {
        if ctx.delete(key).is_some() {
            ctx.removal_effect(key, LAZY_REMOVAL);
        }
    } else {
        ctx.store_as(key, EventClasses::GENERIC, value, expiry, "restore");
        ctx.backdate(key, idle_seconds, frequency);
        if let (Expiry::At(at), false) = (expiry, is_absolute) {
            ctx.effect(|argv| words![&argv[0], key, at; argv[3..].iter().chain([&"ABSTTL".into()])]);
        }
    }
    Ok(Reply::OK)
}
