//! MULTI, EXEC and WATCH. Queueing is in `server/dispatch.rs`, and running the queue in `server/job.rs`.

use super::prelude::*;
use crate::Event;
use crate::client::{Mode, Transaction};
use crate::context::Sequel;
use crate::event::TransactionOutcome;

pub const COMMANDS: &[Command] = &[
    Command::new("multi", 1, "noscript loading stale fast allow_busy unqueued", multi)
        .help("", "Starts a transaction: the next commands are queued until EXEC."),
    Command::new("exec", 1, "noscript loading stale skip_slowlog unqueued", exec)
        .help("", "Runs the queued commands with no other client in between."),
    Command::new("discard", 1, "noscript loading stale fast allow_busy unqueued", discard)
        .help("", "Drops the queued commands and all watches."),
    Command::new("watch", -2, "noscript loading stale fast allow_busy unqueued", watch).keys(1, -1, 1).help(
        "key [key ...]",
        "Makes the next EXEC do nothing if one of the keys is written to or expires first.",
    ),
    Command::new("unwatch", 1, "noscript loading stale fast allow_busy", unwatch)
        .help("", "Drops all watches."),
];

fn multi(ctx: &mut Context, _: Args) -> Result<Reply> {
    if matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR MULTI calls can not be nested"));
    }
    ctx.client().mode = Mode::Queueing(Transaction::default());
    let client = ctx.client_id();
    ctx.emit(|| Event::TransactionStarted { client });
    Ok(Reply::OK)
}

fn exec(ctx: &mut Context, _: Args) -> Result<Reply> {
    let client = ctx.client_id();
    let transaction = ctx.client().take_transaction().ok_or(Error::new("ERR EXEC without MULTI"))?;
    let is_watch_broken = ctx.server.unwatch_all(client);
    if transaction.doomed {
        ctx.emit(|| Event::TransactionEnded { client, outcome: TransactionOutcome::Aborted });
        return Err(Error::new("EXECABORT Transaction discarded because of previous errors."));
    }
    if is_watch_broken {
        ctx.emit(|| Event::TransactionEnded { client, outcome: TransactionOutcome::WatchBroken });
    } else {
        ctx.sequel = Some(Sequel::Transaction(transaction.queue));
    }
    Ok(Reply::NilArray)
}

fn discard(ctx: &mut Context, _: Args) -> Result<Reply> {
    if !matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR DISCARD without MULTI"));
    }
    ctx.server.end_transaction(ctx.client_id(), TransactionOutcome::Discarded);
    Ok(Reply::OK)
}

fn watch(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    if matches!(ctx.client().mode, Mode::Queueing(_)) {
        return Err(Error::new("ERR WATCH inside MULTI is not allowed"));
    }
    ctx.watch(args.rest())?;
    Ok(Reply::OK)
}

fn unwatch(ctx: &mut Context, _: Args) -> Result<Reply> {
    ctx.server.give_up_watches(ctx.client_id());
    Ok(Reply::OK)
}
