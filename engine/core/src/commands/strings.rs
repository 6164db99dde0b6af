//! Strings.

use super::prelude::*;
use crate::keyspace::Expiry;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("get", 2, "readonly fast", get).key().help("key", "Reads a string."),
    Command::new("set", -3, "write denyoom", set)
        .key()
        .help("key value", "Stores a string, whatever the key held."),
];

fn get(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read::<Text>(args.next()?)?.map(Text::to_bytes).into())
}

fn set(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, value) = (args.next()?, args.next()?);
    args.finish()?;
    ctx.store(key, Text::Whole(value.clone()), Expiry::Never, "set");
    Ok(Reply::OK)
}
