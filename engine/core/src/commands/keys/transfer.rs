//! RENAME, COPY and MOVE.

use crate::commands::prelude::*;
use crate::server::keyspace::Transfer;

const SAME_KEY: Error = Error::new("ERR source and destination objects are the same");

pub const COMMANDS: &[Command] = &[
    Command::new("rename", 3, "write may_grow", |ctx, args| rename(ctx, args, true).map(|_| Reply::OK))
        .keys(1, 2, 1)
        .help("key newkey", "Gives a key another name, and replaces whatever had that name."),
    Command::new("renamenx", 3, "write fast may_grow", |ctx, args| rename(ctx, args, false).map(Reply::from))
        .keys(1, 2, 1)
        .help("key newkey", "Gives a key another name, unless that name is taken."),
    Command::new("copy", -3, "write denyoom", copy).keys(1, 2, 1).help(
        "source destination [DB destination-db] [REPLACE]",
        "Copies a value, with its expiry, to another key.",
    ),
    Command::new("move", 3, "write fast", move_key)
        .key()
        .help("key db", "Moves a key to another database, unless its name is taken there."),
];

fn is_free(ctx: &mut Context, db: u8, key: &Bytes) -> bool {
    ctx.in_db(db, |ctx| ctx.stored_database().get(key).is_none())
}

/// Returns whether the key has a new name.
fn rename(ctx: &mut Context, mut args: Args, replaces: bool) -> Result<bool> {
    let (source, target) = (args.next()?, args.next()?);
    ctx.database().get(source).ok_or(Error::NO_SUCH_KEY)?;
    let renames = source != target && (replaces || is_free(ctx, ctx.db, target));
    if renames {
        ctx.transfer(Transfer::Rename, source, &(ctx.db, target.clone()));
    }
    Ok(renames)
}

fn copy(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (source, target) = (args.next()?, args.next()?);
    let (mut db, mut replaces) = (ctx.db, false);
    while !args.is_empty() {
        if args.keyword("REPLACE") {
            replaces = true;
        } else if args.keyword("DB") {
            db = args.database()?;
        } else {
            return Err(Error::SYNTAX);
        }
    }
    if (db, target) == (ctx.db, source) {
        return Err(SAME_KEY);
    }
    let Some(size) = ctx.read_entry(source).map(|entry| entry.value.size()) else { return Ok(false.into()) };
    let copies = replaces || is_free(ctx, db, target);
    if copies {
        // The two keys share the value until one is written, but this is the command that caused the work.
        ctx.charge_bytes(size as usize);
        ctx.transfer(Transfer::Copy, source, &(db, target.clone()));
    }
    Ok(copies.into())
}

fn move_key(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, db) = (args.next()?, args.database()?);
    if db == ctx.db {
        return Err(SAME_KEY);
    }
    let moves = !is_free(ctx, ctx.db, key) && is_free(ctx, db, key);
    if moves {
        ctx.transfer(Transfer::Move, key, &(db, key.clone()));
    }
    Ok(moves.into())
}
