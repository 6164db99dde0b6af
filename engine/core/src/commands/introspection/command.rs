//! COMMAND: the table, as clients read it. What is out of scope is left out, so that a client can tell.

use super::{arguments, categories, key_specs};
use crate::Dict;
use crate::commands::help;
use crate::commands::prelude::*;
use crate::glob::Matcher;
use crate::table::{self, Flags};

const FLAGS: &str = "loading stale";

pub const COMMANDS: &[Command] = &[
    Command::new("command", -1, FLAGS, info)
        .with_subcommands()
        .help("[subcommand]", "Gives the arity, flags and key positions of every command."),
    Command::new("command|count", 2, FLAGS, |_, _| Ok(children(None).count().into()))
        .help("", "Counts the commands."),
    Command::new("command|info", -2, FLAGS, info)
        .help("[command-name [command-name ...]]", "Gives the arity, flags and key positions of commands."),
    Command::new("command|docs", -2, FLAGS, docs)
        .help("[command-name [command-name ...]]", "Gives the summary and the arguments of commands."),
    Command::new("command|list", -2, FLAGS, list).help(
        "[FILTERBY <MODULE module-name|ACLCAT category|PATTERN pattern>]",
        "Lists the commands' names.",
    ),
    Command::new("command|getkeys", -3, FLAGS, |_, args| keys(args, false))
        .help("command [arg [arg ...]]", "Picks out the keys among a command's arguments."),
    Command::new("command|getkeysandflags", -3, FLAGS, |_, args| keys(args, true))
        .help("command [arg [arg ...]]", "Picks out a command's keys, and tells what it does to each."),
    help::row("command|help"),
];

/// A command with the name of its group.
type Row = (&'static str, &'static Command);

fn children(parent: Option<&str>) -> impl Iterator<Item = Row> {
    table::all().filter(move |(_, command)| command.parent() == parent)
}

fn subcommands(command: &Command) -> Vec<Row> {
    if command.has_subcommands { children(Some(command.name)).collect() } else { Vec::new() }
}

/// The rows of the named commands, or of all.
fn chosen(ctx: &mut Context, mut args: Args) -> Result<Vec<Option<Row>>> {
    let names = args.lookups()?;
    if names.is_empty() {
        return Ok(children(None).map(Some).collect());
    }
    let rows: Dict<_, _> = table::all().map(|row| (row.1.name, row)).collect();
    ctx.charge(rows.len());
    Ok(names.iter().map(|name| rows.get(table::find(name)?.name).copied()).collect())
}

fn info(ctx: &mut Context, args: Args) -> Result<Reply> {
    Ok(Reply::array(chosen(ctx, args)?.into_iter().map(|row| row.map(row_info))))
}

fn row_info((group, command): Row) -> Reply {
    let status = |text: String| Reply::Status(text.into());
    let subcommands: Vec<_> = subcommands(command).into_iter().map(row_info).collect();
    Reply::Array(vec![
        command.name.into(),
        Reply::Integer(command.arity.into()),
        Reply::set(command.flags.reported().map(status)),
        Reply::Integer(command.keys.first.into()),
        Reply::Integer(command.keys.last.into()),
        Reply::Integer(command.keys.step.into()),
        Reply::set(categories::of(group, command).map(|category| status(format!("@{category}")))),
        // Tips are for the clients of a cluster.
        Reply::Set(Vec::new()),
        Reply::Set(key_specs::specs(command)),
        if subcommands.is_empty() { Reply::Set(subcommands) } else { Reply::Array(subcommands) },
    ])
}

fn docs(ctx: &mut Context, args: Args) -> Result<Reply> {
    Ok(Reply::map(chosen(ctx, args)?.into_iter().flatten().map(row_docs)))
}

fn row_docs((group, command): Row) -> (&'static str, Reply) {
    let mut fields = vec![("summary", command.summary.into()), ("group", group.into())];
    if command.has_subcommands {
        fields.push(("subcommands", Reply::map(subcommands(command).into_iter().map(row_docs))));
    } else if !command.syntax.is_empty() {
        fields.push(("arguments", arguments::describe(command.syntax)));
    }
    (command.name, Reply::map(fields))
}

fn list(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let names = |keep: &dyn Fn(Row) -> bool| {
        Reply::array(table::all().filter(|&row| keep(row)).map(|(_, command)| command.name))
    };
    if args.is_empty() {
        return Ok(names(&|_| true));
    }
    match (args.keyword("FILTERBY"), args.rest()) {
        (true, [filter, _]) if filter.is("MODULE") => Ok(names(&|_| false)),
        (true, [filter, category]) if filter.is("ACLCAT") => Ok(in_category(category)),
        (true, [filter, pattern]) if filter.is("PATTERN") => {
            let (pattern, matcher) = (pattern.to_ascii_lowercase(), Matcher::default());
            let found = names(&|(_, command)| matcher.matches(&pattern, command.name.as_bytes()));
            matcher.settle(ctx).and(Ok(found))
        }
        _ => Err(Error::SYNTAX),
    }
}

/// The names of the commands in an ACL category.
pub fn in_category(wanted: &Bytes) -> Reply {
    let rows =
        table::all().filter(|(group, command)| categories::of(group, command).any(|name| wanted.is(name)));
    Reply::array(rows.map(|(_, command)| command.name))
}

fn keys(mut args: Args, with_flags: bool) -> Result<Reply> {
    let argv = if with_flags { args.lookups()? } else { args.rest() };
    let command = table::resolve(argv).map_err(|_| Error::new("ERR Invalid command specified"))?;
    if !key_specs::has_keys(command) {
        return Err(Error::new("ERR The command has no key arguments"));
    }
    if !command.accepts(argv.len()) {
        return Err(Error::new("ERR Invalid number of arguments specified for command"));
    }
    let positions = command.keys.positions(argv).unwrap_or_default();
    if positions.is_empty() && !command.flags.contains(Flags::NO_MANDATORY_KEYS) {
        return Err(Error::new("ERR Invalid arguments specified for command"));
    }
    if !with_flags {
        return Ok(Reply::array(positions.into_iter().map(|at| &argv[at])));
    }
    let flagged = |(place, at): (usize, usize)| {
        Reply::Array(vec![Reply::bulk(&argv[at]), key_specs::flags_for(command, argv, place)])
    };
    Ok(Reply::array(positions.into_iter().enumerate().map(flagged)))
}
