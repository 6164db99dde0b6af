//! Commands about whole databases.

use super::prelude::*;
use crate::server::keyspace::DATABASES;

pub const COMMANDS: &[Command] = &[
    Command::new("dbsize", 1, "readonly fast", dbsize).help("", "Counts the keys in this database."),
    Command::new("flushdb", -1, "write", flushdb).help("[ASYNC|SYNC]", "Deletes every key in this database."),
    Command::control("flushall", -1, "write", flushall)
        .help("[ASYNC|SYNC]", "Deletes every key in every database."),
    Command::new("swapdb", 3, "write fast", swapdb)
        .help("index1 index2", "Exchanges the keys of two databases, under the clients that use them."),
];

fn dbsize(ctx: &mut Context, _: Args) -> Result<Reply> {
    Ok(ctx.stored_database().entries().len().into())
}

fn flushdb(ctx: &mut Context, args: Args) -> Result<Reply> {
    args.flush_mode()?;
    ctx.flush(ctx.db..ctx.db + 1);
    ctx.force_effect(Targets::all());
    Ok(Reply::OK)
}

fn flushall(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    args.flush_mode()?;
    ctx.flush(0..DATABASES);
    ctx.force_effect(Targets::all());
    // So a restart does not bring the keys back.
    if !ctx.config().save_points.is_empty() {
        ctx.save();
    }
    Ok(Reply::OK)
}

fn swapdb(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let mut spelling = args.clone();
    for error in ["ERR invalid first DB index", "ERR invalid second DB index"] {
        spelling.integer_in(i32::MIN.into()..=i32::MAX.into(), Error::new(error))?;
    }
    ctx.swap_databases(args.database()?, args.database()?);
    Ok(Reply::OK)
}
