//! OBJECT: how Redis would hold a value. Asking does not count as using the key.

use crate::commands::help;
use crate::commands::prelude::*;
use crate::server::keyspace::Entry;

const SWITCHING: &str = "Please note that when switching between policies at runtime LRU and LFU data will take \
                         some time to adjust.";

pub const COMMANDS: &[Command] = &[
    Command::container("object", "Looks at how a value is stored."),
    Command::new("object|encoding", 3, "readonly", encoding)
        .keys(2, 2, 1)
        .help("key", "Names the structure in which Redis would keep the value."),
    Command::new("object|freq", 3, "readonly", freq)
        .keys(2, 2, 1)
        .help("key", "Tells how often a key is used, under an LFU eviction policy."),
    Command::new("object|idletime", 3, "readonly", idletime)
        .keys(2, 2, 1)
        .help("key", "Gives the seconds since a key was last used."),
    Command::new("object|refcount", 3, "readonly", |ctx, args| {
        describe(ctx, args, |_, _, _| Ok(Reply::Integer(1)))
    })
    .keys(2, 2, 1)
    .help("key", "Counts the references to a value, which is always 1."),
    help::row("object|help"),
];

/// A missing key counts as a miss, but sends no `keymiss`.
fn describe(
    ctx: &mut Context,
    mut args: Args,
    answer: impl FnOnce(&Context, &Bytes, &Entry) -> Result<Reply>,
) -> Result<Reply> {
    let key = args.next()?;
    let entry = ctx.count_lookup(key).and_then(|_| ctx.stored_database().get(key));
    entry.map_or(Ok(Reply::Nil), |entry| answer(ctx, key, entry))
}

fn encoding(ctx: &mut Context, args: Args) -> Result<Reply> {
    describe(ctx, args, |_, key, entry| Ok(entry.encoding(key).into()))
}

fn freq(ctx: &mut Context, args: Args) -> Result<Reply> {
    describe(ctx, args, |ctx, _, entry| {
        if !ctx.config().counts_frequency() {
            return Err(not_tracked("is not selected, access frequency"));
        }
        Ok(Reply::Integer(entry.usage.frequency(ctx.config(), ctx.now()).into()))
    })
}

fn not_tracked(what: &str) -> Error {
    format!("ERR An LFU maxmemory policy {what} not tracked. {SWITCHING}").into()
}

fn idletime(ctx: &mut Context, args: Args) -> Result<Reply> {
    describe(ctx, args, |ctx, _, entry| {
        if ctx.config().counts_frequency() {
            return Err(not_tracked("is selected, idle time"));
        }
        Ok(((ctx.now() - entry.used_at).max(0) / 1000).into())
    })
}
