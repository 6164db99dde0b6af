//! EVAL and the script cache.

use super::help;
use super::prelude::*;
use crate::Event;
use crate::server::scripting::{Invocation, Realm, sha_of};
use crate::table::Flags;

pub const RUN: &str = "noscript stale skip_monitor no_mandatory_keys may_replicate";
pub const RUN_READ_ONLY: &str = "readonly noscript stale skip_monitor no_mandatory_keys";

pub const COMMANDS: &[Command] = &[
    Command::control("eval", -3, RUN, eval).counted_keys(2, 1).help(
        "script numkeys [key [key ...]] [arg [arg ...]]",
        "Runs a Lua script with no other client in between. It finds the keys in KEYS and the rest in ARGV.",
    ),
    Command::control("eval_ro", -3, RUN_READ_ONLY, eval).counted_keys(2, 1).help(
        "script numkeys [key [key ...]] [arg [arg ...]]",
        "Runs a Lua script that is not allowed to write.",
    ),
    Command::control("evalsha", -3, RUN, evalsha).counted_keys(2, 1).help(
        "sha1 numkeys [key [key ...]] [arg [arg ...]]",
        "Runs a script from the cache, named by its SHA.",
    ),
    Command::control("evalsha_ro", -3, RUN_READ_ONLY, evalsha).counted_keys(2, 1).help(
        "sha1 numkeys [key [key ...]] [arg [arg ...]]",
        "Runs a cached script that is not allowed to write.",
    ),
    Command::container("script", "Manages the script cache and the running script."),
    Command::control("script|load", 3, "noscript stale", load)
        .help("script", "Caches a script without running it, and gives its SHA."),
    Command::control("script|exists", -3, "noscript", exists)
        .help("sha1 [sha1 ...]", "Tells which scripts are in the cache."),
    Command::control("script|flush", -2, "noscript", flush).help("[ASYNC|SYNC]", "Empties the script cache."),
    Command::control("script|kill", 2, "noscript allow_busy", |ctx, _| kill(ctx, Realm::Scripts))
        .help("", "Ends a script that is over its time limit, unless it has written."),
    Command::new("script|debug", 3, "noscript", debug)
        .help("<YES|SYNC|NO>", "Takes only NO: redis-cli's debugger is not supported."),
    help::row("script|help"),
];

fn no_script(ctx: &mut Context) -> Error {
    let client = ctx.client_id();
    ctx.emit(|| Event::ScriptNotCached { client });
    Error::new("NOSCRIPT No matching script. Please use EVAL.")
}

/// Splits what follows `numkeys` into keys and other arguments.
pub fn keys_and_args<'a>(key_count: i64, args: &Args<'a>) -> Result<(&'a [Bytes], &'a [Bytes])> {
    if key_count < 0 {
        return Err(Error::new("ERR Number of keys can't be negative"));
    }
    let split = usize::try_from(key_count).ok().and_then(|count| args.unread().split_at_checked(count));
    split.ok_or(Error::NUMKEYS_TOO_LARGE)
}

pub fn kill(ctx: &mut ControlContext, realm: Realm) -> Result<Reply> {
    ctx.kill_script(realm)?;
    Ok(Reply::OK)
}

fn eval(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let source = args.next()?;
    run(ctx, args, &sha_of(source), Some(source))
}

fn evalsha(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let sha = Some(args.next()?).filter(|sha| sha.len() == 40).ok_or_else(|| no_script(ctx))?;
    run(ctx, args, sha, None)
}

fn run(ctx: &mut ControlContext, mut args: Args, sha: &Bytes, source: Option<&Bytes>) -> Result<Reply> {
    let is_read_only_command = args.command.flags.contains(Flags::READONLY);
    let (keys, args) = keys_and_args(args.integer()?, &args)?;
    if let Some(source) = source {
        ctx.cache_script(sha, source, true)?;
    }
    let Some((sha, script)) = ctx.state().sources.cache.find(sha) else { return Err(no_script(ctx)) };
    let (function, flags) = (ctx.script_code(&sha, &script.source)?, script.flags);
    ctx.run_script(Invocation {
        realm: Realm::Scripts,
        name: sha.clone(),
        sha,
        function,
        flags,
        is_read_only_command,
        keys,
        args,
    })
}

fn load(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let source = args.next()?;
    let sha = sha_of(source);
    ctx.cache_script(&sha, source, false)?;
    let client = ctx.client_id();
    ctx.emit(|| Event::ScriptLoaded { client, sha: sha.clone() });
    Ok(sha.into())
}

fn exists(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    let cache = &ctx.state().sources.cache;
    Ok(Reply::array(args.unread().iter().map(|sha| cache.get(&sha.to_ascii_lowercase()).is_some())))
}

fn flush(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    args.flush_mode().map_err(|_| Error::new("ERR SCRIPT FLUSH only support SYNC|ASYNC option"))?;
    ctx.flush_scripts();
    let client = ctx.client_id();
    ctx.emit(|| Event::ScriptsFlushed { client });
    Ok(Reply::OK)
}

fn debug(_: &mut Context, mut args: Args) -> Result<Reply> {
    match args.choice(&[("NO", false), ("YES", true), ("SYNC", true)]) {
        Some(false) => Ok(Reply::OK),
        Some(true) => Err(Error::new("ERR Resplay does not support redis-cli's Lua debugger")),
        None => Err(Error::new("ERR Use SCRIPT DEBUG YES/SYNC/NO")),
    }
}
