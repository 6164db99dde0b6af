//! XGROUP: making and removing groups and consumers.

use super::{adopt_settings, no_group, parse_id, parse_position, see_consumer, update_group};
use crate::commands::help;
use crate::commands::prelude::*;
use crate::value::stream::{Group, Log, Stream};

pub const COMMANDS: &[Command] = &[
    Command::container("xgroup", "Manages a stream's consumer groups."),
    Command::new("xgroup|create", -5, "write denyoom", create).keys(2, 2, 1).help(
        "key group <id|$> [MKSTREAM] [ENTRIESREAD entries-read]",
        "Makes a group that starts reading after an ID; $ means from now on.",
    ),
    Command::new("xgroup|setid", -5, "write", setid)
        .keys(2, 2, 1)
        .help("key group <id|$> [ENTRIESREAD entries-read]", "Moves a group to read on after another ID."),
    Command::new("xgroup|destroy", 4, "write", destroy)
        .keys(2, 2, 1)
        .help("key group", "Removes a group, with its consumers and pending entries."),
    Command::new("xgroup|createconsumer", 5, "write denyoom", create_consumer)
        .keys(2, 2, 1)
        .help("key group consumer", "Adds a consumer to a group before it first reads."),
    Command::new("xgroup|delconsumer", 5, "write", delete_consumer)
        .keys(2, 2, 1)
        .help("key group consumer", "Removes a consumer, and forgets the entries that were pending for it."),
    help::row("xgroup|help"),
];

fn existing_stream<'a>(ctx: &'a Context, key: &Bytes) -> Result<&'a Stream> {
    ctx.peek(key)?.ok_or(Error::new(
        "ERR The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM \
         option to create an empty stream automatically.",
    ))
}

fn existing_group<'a>(ctx: &'a Context, key: &Bytes, name: &Bytes) -> Result<&'a Group> {
    existing_stream(ctx, key)?.groups().get(name).ok_or_else(|| no_group(key, name))
}

#[derive(Default)]
struct Options {
    mkstream: bool,
    entries_read: Option<u64>,
}

impl Options {
    fn read(ctx: &Context, args: &mut Args) -> Result<Self> {
        let mut options = Self::default();
        while !args.is_empty() {
            if args.command.name == "xgroup|create" && args.keyword("MKSTREAM") {
                options.mkstream = true;
            } else if args.unread().len() > 1 && args.keyword("ENTRIESREAD") {
                options.entries_read = match args.integer()? {
                    ..-1 => return Err(Error::new("ERR value for ENTRIESREAD must be positive or -1")),
                    count => count.try_into().ok(),
                };
            } else {
                return Err(args.subcommand_error(&ctx.argv[1]));
            }
        }
        Ok(options)
    }

    fn entries_read(&self, log: &Log) -> Option<u64> {
        self.entries_read.map(|count| count.min(log.entries_added))
    }
}

fn create(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, id) = (args.next()?, args.next()?, args.next()?);
    let options = Options::read(ctx, &mut args)?;
    let is_new = ctx.peek::<Stream>(key)?.is_none();
    if !options.mkstream {
        existing_stream(ctx, key)?;
    }
    if ctx.argv.len() > 8 {
        return Err(args.subcommand_error(&ctx.argv[1]));
    }
    ctx.upsert(key, |stream: &mut Stream, edit| {
        let mut group = Group::default();
        group.last_delivered = if id.is("$") { stream.log.last_id } else { parse_id(id)? };
        group.entries_read = options.entries_read(&stream.log);
        if stream.groups().contains_key(name) {
            return Err(Error::new("BUSYGROUP Consumer Group name already exists"));
        }
        stream.insert_group(name, group);
        if is_new {
            adopt_settings(stream, edit);
            edit.changed("xgroup-create", 1);
        } else {
            edit.changed_unwatched(Some("xgroup-create"), 1);
        }
        Ok(Reply::OK)
    })
}

fn setid(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, id) = (args.next()?, args.next()?, args.next()?);
    let options = Options::read(ctx, &mut args)?;
    existing_group(ctx, key, name)?;
    if ctx.argv.len() > 7 {
        return Err(args.subcommand_error(&ctx.argv[1]));
    }
    update_group(ctx, key, name, |log, group, edit| {
        group.last_delivered = if id.is("$") { log.last_id } else { parse_position(id, 0)? };
        group.entries_read = options.entries_read(log);
        edit.changed_unwatched(Some("xgroup-setid"), 1);
        Ok(Reply::OK)
    })?
}

fn destroy(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    existing_stream(ctx, key)?;
    ctx.upsert(key, |stream: &mut Stream, edit| {
        let was_there = stream.remove_group(name);
        if was_there {
            edit.changed_unwatched(Some("xgroup-destroy"), 1);
        }
        Ok(was_there.into())
    })
}

fn create_consumer(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, consumer) = (args.next()?, args.next()?, args.next()?);
    let is_new = !existing_group(ctx, key, name)?.consumers().contains_key(consumer);
    if is_new {
        update_group(ctx, key, name, |_, group, edit| see_consumer(group, consumer, edit))?;
    }
    Ok(is_new.into())
}

fn delete_consumer(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, consumer) = (args.next()?, args.next()?, args.next()?);
    existing_group(ctx, key, name)?;
    update_group(ctx, key, name, |_, group, edit| {
        let forgotten = group.remove_consumer(consumer);
        if forgotten.is_some() {
            edit.changed_unwatched(Some("xgroup-delconsumer"), 1);
        }
        forgotten.unwrap_or(0).into()
    })
}
