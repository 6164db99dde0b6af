//! Saving, shutting down, and the server's time.

use super::prelude::*;
use crate::server::context::Origin;

pub const COMMANDS: &[Command] = &[
    Command::control("save", 1, "admin noscript no_async_loading no_multi", save)
        .help("", "Keeps the data as it is now, for the server to restart from."),
    Command::control("bgsave", -1, "admin noscript no_async_loading", bgsave)
        .help("[SCHEDULE]", "Saves like SAVE. In Redis a child process does the work."),
    Command::new("bgrewriteaof", 1, "admin noscript no_async_loading", bgrewriteaof)
        .help("", "Does nothing here. Redis compacts its append-only file."),
    Command::control("lastsave", 1, "loading stale fast", lastsave)
        .help("", "Gives the Unix time of the last save."),
    Command::control("shutdown", -1, "admin noscript loading stale no_multi allow_busy", shutdown).help(
        "[NOSAVE|SAVE] [NOW] [FORCE] [ABORT]",
        "Stops the server. With NOSAVE, all since the last save is lost.",
    ),
    Command::control("time", 1, "loading stale fast", time)
        .help("", "Gives the server's Unix time, in seconds and microseconds."),
];

fn save(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.save();
    Ok(Reply::OK)
}

fn bgsave(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    args.keyword("SCHEDULE");
    args.finish()?;
    ctx.save();
    ctx.stats().lasting.has_saved_in_background = true;
    Ok(in_background(ctx, "saving"))
}

fn bgrewriteaof(ctx: &mut Context, _: Args) -> Result<Reply> {
    Ok(in_background(ctx, "append only file rewriting"))
}

fn in_background(ctx: &Context, work: &str) -> Reply {
    let when = if ctx.origin == Origin::Transaction { "scheduled" } else { "started" };
    Reply::Status(format!("Background {work} {when}").into())
}

fn lastsave(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok((ctx.state().disk.saved_at / 1000).into())
}

/// NOW and FORCE are about replicas and failed saves, and neither exists here.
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
    if save > 0 || (nosave == 0 && ctx.config().has_save_points) {
        ctx.save();
    }
    ctx.restart();
    Ok(Reply::NONE)
}

fn time(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let (seconds, micros) = ctx.state().clock.seconds_and_micros();
    Ok(Reply::array([seconds, micros].map(Bytes::from)))
}
