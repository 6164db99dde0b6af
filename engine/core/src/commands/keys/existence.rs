//! Finding keys and deleting them.

use crate::commands::prelude::*;
use crate::glob::Matcher;

pub const COMMANDS: &[Command] = &[
    Command::new("del", -2, "write", del)
        .keys(1, -1, 1)
        .help("key [key ...]", "Deletes keys, and counts those that existed."),
    Command::new("unlink", -2, "write fast", del)
        .keys(1, -1, 1)
        .help("key [key ...]", "Deletes keys as DEL does; Redis frees their memory in the background."),
    Command::new("exists", -2, "readonly fast", |ctx, args| count(args, |key| ctx.inspect(key).is_some()))
        .keys(1, -1, 1)
        .help("key [key ...]", "Counts how many of the keys exist."),
    Command::new("touch", -2, "readonly fast", |ctx, args| count(args, |key| ctx.read_entry(key).is_some()))
        .keys(1, -1, 1)
        .help("key [key ...]", "Marks keys as just used, and counts those that exist."),
    Command::new("type", 2, "readonly fast", type_of).key().help("key", "Names the type of a key's value."),
    Command::new("keys", 2, "readonly", keys).help("pattern", "Lists every key whose name fits a pattern."),
    Command::new("randomkey", 1, "readonly", randomkey).help("", "Names one key, picked by chance."),
];

fn count(args: Args, mut counts: impl FnMut(&Bytes) -> bool) -> Result<Reply> {
    Ok(args.unread().iter().filter(|key| counts(key)).count().into())
}

fn del(ctx: &mut Context, args: Args) -> Result<Reply> {
    count(args, |key| ctx.delete(key).is_some())
}

fn type_of(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(Reply::status(ctx.inspect(args.next()?).map_or("none", |entry| entry.value.type_name())))
}

fn keys(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (pattern, matcher) = (args.next()?, Matcher::default());
    ctx.charge(ctx.database().entries().len());
    let found = Reply::array(ctx.database().entries().names().filter(|key| matcher.selects(pattern, key)));
    matcher.settle(ctx).and(Ok(found))
}

fn randomkey(ctx: &mut Context, _: Args) -> Result<Reply> {
    let mut random = ctx.random();
    let entries = ctx.database().entries();
    if entries.is_empty() {
        return Ok(Reply::Nil);
    }
    Ok(entries.at(random.below(entries.len())).0.into())
}
