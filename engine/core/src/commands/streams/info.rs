//! XINFO: a stream, its groups and their consumers, described.

use super::{at_most, entry_reply, no_group};
use crate::Millis;
use crate::commands::help;
use crate::commands::prelude::*;
use crate::value::stream::{Group, Log, Stream};

pub const COMMANDS: &[Command] = &[
    Command::container("xinfo", "Describes a stream and its groups."),
    Command::new("xinfo|stream", -3, "readonly", stream)
        .keys(2, 2, 1)
        .help("key [FULL [COUNT count]]", "Describes a stream; with FULL, its entries and groups too."),
    Command::new("xinfo|groups", 3, "readonly", groups)
        .keys(2, 2, 1)
        .help("key", "Lists a stream's groups, and how far behind each is."),
    Command::new("xinfo|consumers", 4, "readonly", consumers)
        .keys(2, 2, 1)
        .help("key group", "Lists a group's consumers, and how long each has been idle."),
    help::row("xinfo|help"),
];

type Facts = Vec<(&'static str, Reply)>;

fn existing<'a>(ctx: &'a mut Context, key: &Bytes) -> Result<&'a Stream> {
    ctx.read(key)?.ok_or(Error::NO_SUCH_KEY)
}

fn stream(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (argv, now) = (ctx.argv, ctx.now());
    let stream = existing(ctx, args.next()?)?;
    let count = match args.unread() {
        [] => None,
        [full] if full.is("FULL") => Some(10),
        [_, _, _] if args.keyword("FULL") && args.keyword("COUNT") => Some(args.integer()?),
        _ => return Err(args.subcommand_error(&argv[1])),
    };
    let log = &stream.log;
    let mut facts = counters(stream, now);
    if let Some(count) = count.map(|count| if count < 0 { 10 } else { at_most(count) }) {
        let groups = stream.groups().iter().map(|(name, group)| full_group(log, name, group, count));
        facts.push(("entries", Reply::array(log.all().take(count).map(entry_reply))));
        facts.push(("groups", Reply::array(groups)));
    } else {
        facts.push(("groups", stream.groups().len().into()));
        facts.push(("first-entry", log.all().next().map(entry_reply).into()));
        facts.push(("last-entry", log.all().next_back().map(entry_reply).into()));
    }
    let looked_at = log.nodes().len() + stream.producers.len();
    ctx.charge(looked_at);
    Ok(Reply::map(facts))
}

fn counters(Stream { log, producers, .. }: &Stream, now: Millis) -> Facts {
    let senders: Vec<_> = producers.remembered(now).map(|(producer, ..)| producer).collect();
    vec![
        ("length", log.len().into()),
        ("radix-tree-keys", log.nodes().len().into()),
        ("radix-tree-nodes", log.nodes().tree_size().into()),
        ("last-generated-id", log.last_id.into()),
        ("max-deleted-entry-id", log.max_deleted.into()),
        ("entries-added", log.entries_added.into()),
        ("recorded-first-entry-id", log.first_id().into()),
        ("idmp-duration", producers.seconds.into()),
        ("idmp-maxsize", producers.capacity.into()),
        ("pids-tracked", senders.chunk_by(PartialEq::eq).count().into()),
        ("iids-tracked", senders.len().into()),
        ("iids-added", producers.added.into()),
        ("iids-duplicates", producers.duplicates.into()),
    ]
}

fn progress(log: &Log, group: &Group) -> Facts {
    vec![
        ("last-delivered-id", group.last_delivered.into()),
        ("entries-read", group.entries_read.into()),
        ("lag", log.lag(group).into()),
    ]
}

fn full_group(log: &Log, name: &Bytes, group: &Group, count: usize) -> Reply {
    let pending = group.pending().iter().take(count).map(|&(id, ref pending)| {
        let owner = pending.owner.clone().unwrap_or_default();
        Reply::Array(vec![id.into(), owner.into(), pending.delivered_at.into(), pending.deliveries.into()])
    });
    let consumers = group.consumers().iter().map(|(name, consumer)| {
        let own = consumer.pending.iter().take(count).filter_map(|&(id, ())| {
            let pending = group.pending().get(&id)?;
            Some(Reply::Array(vec![id.into(), pending.delivered_at.into(), pending.deliveries.into()]))
        });
        Reply::map([
            ("name", name.into()),
            ("seen-time", consumer.seen_at.into()),
            ("active-time", consumer.active_at.unwrap_or(-1).into()),
            ("pel-count", consumer.pending.len().into()),
            ("pending", Reply::array(own)),
        ])
    });
    let owned: usize = group.consumers().iter().map(|(_, consumer)| consumer.pending.len()).sum();
    let details = vec![
        ("pel-count", group.pending().len().into()),
        ("nacked-count", (group.pending().len() - owned).into()),
        ("pending", Reply::array(pending)),
        ("consumers", Reply::array(consumers)),
    ];
    Reply::map([("name", name.into())].into_iter().chain(progress(log, group)).chain(details))
}

fn groups(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let stream = existing(ctx, args.next()?)?;
    Ok(Reply::array(stream.groups().iter().map(|(name, group)| {
        let sizes = [
            ("name", name.into()),
            ("consumers", group.consumers().len().into()),
            ("pending", group.pending().len().into()),
        ];
        Reply::map(sizes.into_iter().chain(progress(&stream.log, group)))
    })))
}

fn consumers(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, now) = (args.next()?, args.next()?, ctx.now());
    let group = existing(ctx, key)?.groups().get(name).ok_or_else(|| no_group(key, name))?;
    Ok(Reply::array(group.consumers().iter().map(|(name, consumer)| {
        Reply::map([
            ("name", Reply::from(name)),
            ("pending", consumer.pending.len().into()),
            ("idle", (now - consumer.seen_at).max(0).into()),
            ("inactive", consumer.active_at.map_or(-1, |at| now - at).into()),
        ])
    })))
}
