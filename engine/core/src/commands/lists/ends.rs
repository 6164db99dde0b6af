//! Pushing, popping and moving at the ends of a list, and waiting for an element to arrive there.

use crate::commands::prelude::*;
use crate::protocol::{BULK_FRAME_BYTES, check_room_for_taken};
use crate::server::blocking::Wait;
use crate::server::keyspace::Edit;
use crate::value::End::{self, Left, Right};
use crate::value::List;

pub const COMMANDS: &[Command] = &[
    Command::new("lpush", -3, "write denyoom fast", |ctx, args| push(ctx, args, Left))
        .key()
        .help("key element [element ...]", "Adds elements at the head of a list."),
    Command::new("rpush", -3, "write denyoom fast", |ctx, args| push(ctx, args, Right))
        .key()
        .help("key element [element ...]", "Adds elements at the tail of a list."),
    Command::new("lpushx", -3, "write denyoom fast", |ctx, args| push_if_exists(ctx, args, Left))
        .key()
        .help("key element [element ...]", "Adds elements at the head of a list, if the list exists."),
    Command::new("rpushx", -3, "write denyoom fast", |ctx, args| push_if_exists(ctx, args, Right))
        .key()
        .help("key element [element ...]", "Adds elements at the tail of a list, if the list exists."),
    Command::new("lpop", -2, "write fast", |ctx, args| pop(ctx, args, Left))
        .key()
        .help("key [count]", "Takes elements from the head of a list."),
    Command::new("rpop", -2, "write fast", |ctx, args| pop(ctx, args, Right))
        .key()
        .help("key [count]", "Takes elements from the tail of a list."),
    Command::new("blpop", -3, "write blocking", |ctx, args| blocking_pop(ctx, args, Left))
        .keys(1, -2, 1)
        .help("key [key ...] timeout", "Takes the head of the first list that has one, or waits for it."),
    Command::new("brpop", -3, "write blocking", |ctx, args| blocking_pop(ctx, args, Right))
        .keys(1, -2, 1)
        .help("key [key ...] timeout", "Takes the tail of the first list that has one, or waits for it."),
    Command::new("lmpop", -4, "write", lmpop).counted_keys(1, 1).help(
        "numkeys key [key ...] <LEFT|RIGHT> [COUNT count]",
        "Takes elements from one end of the first list that has any.",
    ),
    Command::new("blmpop", -5, "write blocking", blmpop).counted_keys(2, 1).help(
        "timeout numkeys key [key ...] <LEFT|RIGHT> [COUNT count]",
        "Takes elements from one end of the first list that has any, or waits for some.",
    ),
    Command::new("lmove", 5, "write denyoom", |ctx, args| lmove(ctx, args, None)).keys(1, 2, 1).help(
        "source destination <LEFT|RIGHT> <LEFT|RIGHT>",
        "Moves an element from one end of a list to one end of another.",
    ),
    Command::new("blmove", 6, "write denyoom blocking", |ctx, args| lmove(ctx, args, None))
        .keys(1, 2, 1)
        .help(
            "source destination <LEFT|RIGHT> <LEFT|RIGHT> timeout",
            "Moves an element from one end of a list to one end of another, or waits for one.",
        ),
    Command::new("rpoplpush", 3, "write denyoom", |ctx, args| lmove(ctx, args, Some((Right, Left))))
        .keys(1, 2, 1)
        .help("source destination", "Moves the tail of a list to the head of another."),
    Command::new("brpoplpush", 4, "write denyoom blocking", |ctx, args| {
        lmove(ctx, args, Some((Right, Left)))
    })
    .keys(1, 2, 1)
    .help("source destination timeout", "Moves the tail of a list to the head of another, or waits for it."),
];

const ENDS: &[(&str, End)] = &[("LEFT", Left), ("RIGHT", Right)];

fn read_end(args: &mut Args) -> Result<End> {
    args.choice(ENDS).ok_or(Error::SYNTAX)
}

fn push_event(end: End) -> &'static str {
    if end == Left { "lpush" } else { "rpush" }
}

fn pop_event(end: End) -> &'static str {
    if end == Left { "lpop" } else { "rpop" }
}

fn pop_command(end: End) -> &'static str {
    if end == Left { "LPOP" } else { "RPOP" }
}

fn add(list: &mut List, edit: &Edit, end: End, elements: &[Bytes]) {
    list.expect(elements, edit.config);
    elements.iter().for_each(|element| list.push(end, element.clone()));
}

/// Nothing if the key is missing.
fn take(ctx: &mut Context, key: &Bytes, end: End, count: usize) -> Result<Option<Vec<Bytes>>> {
    ctx.update(key, |list: &mut List, edit| {
        let count = count.min(list.len());
        let first = if end == Left { 0 } else { list.len() - count };
        check_room_for_taken(key, list.range(first..first + count), BULK_FRAME_BYTES)?;
        let taken: Vec<_> = (0..count).map_while(|_| list.pop(end)).collect();
        if !taken.is_empty() {
            list.compact(edit.config);
        }
        edit.changed(pop_event(end), taken.len());
        Ok(taken)
    })
}

fn take_from_first<'a>(
    ctx: &mut Context,
    keys: &'a [Bytes],
    end: End,
    count: usize,
) -> Result<Option<(&'a Bytes, Vec<Bytes>)>> {
    keys.iter()
        .find_map(|key| Some(take(ctx, key, end, count).transpose()?.map(|taken| (key, taken))))
        .transpose()
}

fn push(ctx: &mut Context, mut args: Args, end: End) -> Result<Reply> {
    let (key, elements) = (args.next()?, args.rest());
    ctx.upsert(key, |list: &mut List, edit| {
        add(list, edit, end, elements);
        edit.changed(push_event(end), elements.len());
        Ok(list.len().into())
    })
}

fn push_if_exists(ctx: &mut Context, args: Args, end: End) -> Result<Reply> {
    if ctx.peek::<List>(&args.unread()[0])?.is_some() { push(ctx, args, end) } else { Ok(Reply::Integer(0)) }
}

fn pop(ctx: &mut Context, mut args: Args, end: End) -> Result<Reply> {
    let key = args.next()?;
    match args.unread().len() {
        0 => Ok(take(ctx, key, end, 1)?.and_then(|mut taken| taken.pop()).into()),
        1 => {
            Ok(take(ctx, key, end, args.count(0, Error::NOT_POSITIVE)?)?
                .map_or(Reply::NilArray, Reply::array))
        }
        _ => Err(args.arity_error()),
    }
}

fn blocking_pop(ctx: &mut Context, mut args: Args, end: End) -> Result<Reply> {
    let keys = args.take(args.unread().len() - 1)?;
    let deadline = args.deadline(ctx.now())?;
    match take_from_first(ctx, keys, end, 1)? {
        Some((key, taken)) => {
            ctx.effect(|_| words![pop_command(end), key]);
            Ok(Reply::array([key].into_iter().chain(&taken)))
        }
        None => ctx.block(Wait::for_type::<List>(keys, deadline), Reply::NilArray),
    }
}

/// The work of LMPOP, if one of the lists exists.
fn pop_many(ctx: &mut Context, keys: &[Bytes], end: End, count: usize) -> Result<Option<Reply>> {
    Ok(take_from_first(ctx, keys, end, count)?.map(|(key, taken)| {
        ctx.effect(|_| words![pop_command(end), key, taken.len() as i64]);
        Reply::Array(vec![key.into(), Reply::array(taken)])
    }))
}

fn lmpop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (keys, end, count) = args.multi_pop(ENDS)?;
    Ok(pop_many(ctx, keys, end, count)?.unwrap_or(Reply::NilArray))
}

fn blmpop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    // The timeout comes first, but is checked last.
    let deadline = args.deadline(ctx.now());
    let ((keys, end, count), deadline) = (args.multi_pop(ENDS)?, deadline?);
    match pop_many(ctx, keys, end, count)? {
        Some(reply) => Ok(reply),
        None => ctx.block(Wait::for_type::<List>(keys, deadline), Reply::NilArray),
    }
}

/// Serves the blocking forms too, which are those with a timeout after the ends.
fn lmove(ctx: &mut Context, mut args: Args, ends: Option<(End, End)>) -> Result<Reply> {
    let (source, target) = (args.next()?, args.next()?);
    let (from, to) = match ends {
        Some(ends) => ends,
        None => (read_end(&mut args)?, read_end(&mut args)?),
    };
    let deadline = if args.is_empty() { None } else { Some(args.deadline(ctx.now())?) };
    let Some(element) = ctx.peek::<List>(source)?.and_then(|list| list.peek(from)).cloned() else {
        let Some(deadline) = deadline else { return Ok(Reply::Nil) };
        return ctx.block(Wait::for_type::<List>(std::slice::from_ref(source), deadline), Reply::Nil);
    };
    // Redis announces the push before the pop, and counts the two as one change.
    ctx.upsert(target, |list: &mut List, edit| {
        if source == target {
            list.pop(from);
        }
        add(list, edit, to, std::slice::from_ref(&element));
        edit.touched(push_event(to), 0);
        if source == target {
            list.compact(edit.config);
            edit.changed(pop_event(from), 1);
        }
        Ok(())
    })?;
    if source != target {
        take(ctx, source, from, 1)?;
    }
    if deadline.is_some() {
        let name = if ends.is_some() { "RPOPLPUSH" } else { "LMOVE" };
        ctx.effect(|argv| words![name; &argv[1..argv.len() - 1]]);
    }
    Ok(element.into())
}
