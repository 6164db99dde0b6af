//! MULTI, EXEC and WATCH. Queueing is in `server/dispatch.rs`, and running the queue in `server/job.rs`.

use super::prelude::*;
use crate::Event;
use crate::client::{Mode, Transaction};

pub const COMMANDS: &[Command] = &[
    Command::control("multi", 1, "noscript loading stale fast allow_busy unqueued", multi)
        .help("", "Starts a transaction: the next commands are queued until EXEC."),
    Command::control("exec", 1, "noscript loading stale skip_slowlog unqueued", exec)
        .help("", "Runs the queued commands with no other client in between."),
    Command::control("discard", 1, "noscript loading stale fast allow_busy unqueued", discard)
        .help("", "Drops the queued commands and all watches."),
    Command::control("watch", -2, "noscript loading stale fast allow_busy unqueued", watch)
        .keys(1, -1, 1)
        .help(
            "key [key ...]",
            "Makes the next EXEC do nothing if one of the keys is written to or expires first.",
        ),
    Command::control("unwatch", 1, "noscript loading stale fast allow_busy", unwatch)
        .help("", "Drops all watches."),
];

fn multi(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    if matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR MULTI calls can not be nested"));
    }
    ctx.client().mode = Mode::Queueing(Transaction::default());
    let client = ctx.client_id();
    ctx.emit(|| Event::TransactionStarted { client });
    Ok(Reply::OK)
}

fn exec(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let transaction = ctx.client().take_transaction().ok_or(Error::new("ERR EXEC without MULTI"))?;
    ctx.run_transaction(transaction)
}

fn discard(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    if !matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR DISCARD without MULTI"));
    }
    ctx.discard();
    Ok(Reply::OK)
}

fn watch(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    if matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR WATCH inside MULTI is not allowed"));
    }
    ctx.watch(args.rest())?;
    Ok(Reply::OK)
}

fn unwatch(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    // After MULTI this command is queued, so there is never a queue to lose.
    ctx.discard();
    Ok(Reply::OK)
}
