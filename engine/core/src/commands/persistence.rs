//! Saving, shutting down, and the server's time.

use super::prelude::*;
use crate::server::context::Origin;
use crate::server::disk::Task;

pub const COMMANDS: &[Command] = &[
    Command::control("save", 1, "admin noscript no_async_loading no_multi", save)
        .help("", "Keeps the data as it is now, for the server to restart from."),
    Command::control("bgsave", -1, "admin noscript no_async_loading", bgsave)
        .help("[SCHEDULE]", "Starts to save the data as it is now, while the server goes on."),
    Command::control("bgrewriteaof", 1, "admin noscript no_async_loading", bgrewriteaof)
        .help("", "Starts to replace the append-only file with a snapshot of the data."),
    Command::control("lastsave", 1, "loading stale fast", lastsave)
        .help("", "Gives the Unix time of the last save."),
    Command::control("shutdown", -1, "admin noscript loading stale no_multi allow_busy", shutdown).help(
        "[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]",
        "Stops the server. With NOSAVE, it takes no last snapshot.",
    ),
    Command::control("time", 1, "loading stale fast", time)
        .help("", "Gives the server's Unix time, in seconds and microseconds."),
];

const SAVING: Error = Error::new("ERR Background save already in progress");

fn child_task(ctx: &mut ControlContext) -> Option<Task> {
    ctx.use_disk().child.as_ref().map(|child| child.task)
}

fn save(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    if child_task(ctx) == Some(Task::Save) {
        return Err(SAVING);
    }
    ctx.stats().saves += 1;
    ctx.save();
    Ok(Reply::OK)
}

fn bgsave(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let may_wait = args.keyword("SCHEDULE") || ctx.origin == Origin::Transaction;
    args.finish()?;
    match child_task(ctx) {
        Some(Task::Save) => Err(SAVING),
        Some(Task::Rewrite) if !may_wait => Err(Error::new(
            "ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE SCHEDULE in order to \
             schedule a BGSAVE whenever possible.",
        )),
        None if ctx.origin != Origin::Transaction => {
            ctx.fork(Task::Save);
            Ok(Reply::status("Background saving started"))
        }
        _ => {
            ctx.use_disk().is_save_scheduled = true;
            Ok(Reply::status("Background saving scheduled"))
        }
    }
}

fn bgrewriteaof(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    match child_task(ctx) {
        Some(Task::Rewrite) => {
            Err(Error::new("ERR Background append only file rewriting already in progress"))
        }
        None if ctx.origin != Origin::Transaction => {
            ctx.fork(Task::Rewrite);
            Ok(Reply::status("Background append only file rewriting started"))
        }
        _ => {
            ctx.use_disk().is_rewrite_scheduled = true;
            Ok(Reply::status("Background append only file rewriting scheduled"))
        }
    }
}

fn lastsave(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok((ctx.state().disk.run.saved_at / 1000).into())
}

/// NOW and FORCE change nothing: it never waits for replicas, and no save fails.
fn shutdown(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let words = args.rest();
    let [nosave, save, now, force, abort] = ["NOSAVE", "SAVE", "NOW", "FORCE", "ABORT"]
        .map(|option| words.iter().filter(|word| word.is(option)).count());
    if nosave + save + now + force + abort < words.len()
        || (nosave > 0 && save > 0)
        || (1..words.len()).contains(&abort)
    {
        return Err(Error::SYNTAX);
    }
    if abort > 0 {
        return Err(Error::new("ERR No shutdown in progress."));
    }
    if nosave == 0 {
        ctx.check_not_busy()?;
    }
    if save > 0 || (nosave == 0 && !ctx.config().save_points.is_empty()) {
        ctx.save();
    }
    ctx.shut_down();
    Ok(Reply::NONE)
}

fn time(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let (seconds, micros) = ctx.state().clock.seconds_and_micros();
    Ok(Reply::array([seconds, micros].map(Bytes::from)))
}
