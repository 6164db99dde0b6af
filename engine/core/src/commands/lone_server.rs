//! Questions about users and modules, answered as a server that has none of them.

use super::help;
use super::introspection::{CATEGORIES, command};
use super::prelude::*;
use crate::REDIS_VERSION;

pub const COMMANDS: &[Command] = &[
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
