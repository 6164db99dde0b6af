//! Lists.

use super::prelude::*;
use crate::blocking::Wait;
use crate::value::{End, List};

pub const COMMANDS: &[Command] = &[
    Command::new("lpush", -3, "write denyoom fast", |ctx, args| push(ctx, args, End::Left))
        .key()
        .help("key element [element ...]", "Adds elements at the head of a list."),
    Command::new("rpush", -3, "write denyoom fast", |ctx, args| push(ctx, args, End::Right))
        .key()
        .help("key element [element ...]", "Adds elements at the tail of a list."),
    Command::new("blpop", -3, "write blocking", |ctx, args| blocking_pop(ctx, args, End::Left))
        .keys(1, -2, 1)
        .help("key [key ...] timeout", "Takes the head of the first list that has one, or waits for it."),
];

fn push(ctx: &mut Context, mut args: Args, end: End) -> Result<Reply> {
    let (key, elements) = (args.next()?, args.rest());
    ctx.upsert(key, |list: &mut List, edit| {
        elements.iter().for_each(|element| list.push(end, element.clone()));
        edit.changed(if end == End::Left { "lpush" } else { "rpush" }, elements.len());
        Ok(list.len().into())
    })
}

fn blocking_pop(ctx: &mut Context, mut args: Args, end: End) -> Result<Reply> {
    let keys = args.take(args.unread().len() - 1)?;
    let deadline = args.deadline(ctx.now())?;
    for key in keys {
        let popped = ctx.update(key, |list: &mut List, edit| {
            edit.changed(if end == End::Left { "lpop" } else { "rpop" }, 1);
            Ok(list.pop(end))
        })?;
        if let Some(element) = popped.flatten() {
            return Ok(Reply::array([key, &element]));
        }
    }
    ctx.block(Wait::for_type::<List>(keys, deadline), Reply::NilArray)
}
