//! Questions about replicas, users and modules, answered as a server that has none of them.

use super::help;
use super::introspection::{CATEGORIES, command};
use super::prelude::*;
use crate::REDIS_VERSION;
use crate::server::blocking::Wait;

pub const WAITS: &[Command] = &[
    Command::new("wait", 3, "blocking", wait)
        .help("numreplicas timeout", "Waits for replicas to catch up. There are none, so it gives 0."),
    Command::new("waitaof", 4, "blocking", waitaof).help(
        "numlocal numreplicas timeout",
        "Waits for writes to reach append-only files. There are none, so it gives 0 and 0.",
    ),
];

pub const COMMANDS: &[Command] = &[
    Command::new("role", 1, "noscript loading stale fast", |_, _| {
        Ok(Reply::Array(vec!["master".into(), Reply::Integer(0), Reply::Array(Vec::new())]))
    })
    .help("", "Says that this server is a master without replicas."),
    Command::container("acl", "Asks about users. There is only `default`, who may do everything."),
    Command::new("acl|whoami", 2, "noscript loading stale", |_, _| Ok("default".into()))
        .help("", "Gives this connection's user."),
    Command::new("acl|users", 2, "admin noscript loading stale", |_, _| Ok(Reply::array(["default"])))
        .help("", "Lists the users."),
    Command::new("acl|cat", -2, "noscript loading stale", categories)
        .help("[category]", "Lists the categories of commands, or the commands in one."),
    help::row("acl|help"),
    Command::container("module", "Asks about modules. None can be loaded."),
    Command::new("module|list", 2, "admin noscript", |_, _| Ok(Reply::Array(Vec::new())))
        .help("", "Gives the empty list of loaded modules."),
    help::row("module|help"),
    Command::new("lolwut", -1, "readonly fast", lolwut)
        .help("[VERSION version]", "Gives the version, with a doodle."),
];

fn wait(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let replicas = args.integer()?;
    let deadline = args.deadline_in_millis(ctx.now())?;
    wait_for_replicas(ctx, replicas, Wait::in_vain(deadline, Reply::Integer(0)))
}

fn waitaof(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let local = args.bounded(0..=1)?;
    let replicas = args.integer_in(0..=i64::MAX, Error::NOT_POSITIVE)?;
    let deadline = args.deadline_in_millis(ctx.now())?;
    if local > 0 {
        return Err(Error::new(
            "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.",
        ));
    }
    wait_for_replicas(ctx, replicas, Wait::in_vain(deadline, Reply::array([0i64, 0])))
}

fn wait_for_replicas(ctx: &mut Context, replicas: i64, wait: Wait) -> Result<Reply> {
    let reply = wait.on_timeout.clone();
    if replicas > 0 { ctx.block(wait, reply) } else { Ok(reply) }
}

fn categories(ctx: &mut Context, args: Args) -> Result<Reply> {
    match args.unread() {
        [] => Ok(Reply::array(CATEGORIES.split(' '))),
        [name] if CATEGORIES.split(' ').any(|known| name.is(known)) => Ok(command::in_category(name)),
        [name] => Err(Error::quoting("ERR Unknown category '", name, "'")),
        _ => Err(args.subcommand_error(&ctx.argv[1])),
    }
}

/// Redis 5, 6 and 8 each have their own artwork. Resplay has one for them all.
fn lolwut(_: &mut Context, mut args: Args) -> Result<Reply> {
    let has_version = args.unread().len() >= 2 && args.keyword("VERSION");
    let has_art = !has_version || matches!(args.integer()?, 5 | 6 | 8);
    let doodle = if has_art { "      .--> o\no --> *--> o\n      '--> o\n\n" } else { "" };
    Ok(Reply::Verbatim(format!("{doodle}Redis ver. {REDIS_VERSION}\n").into()))
}
