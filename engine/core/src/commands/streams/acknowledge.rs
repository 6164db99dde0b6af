//! Being done with entries: acknowledging them, deleting them, or giving them back.

use super::{REFERENCES, has_group, no_key_or_group, parse_ids, report_pending, update_group};
use crate::commands::prelude::*;
use crate::value::stream::{References, Stream};

pub const COMMANDS: &[Command] = &[
    Command::new("xack", -4, "write fast", xack).key().help(
        "key group id [id ...]",
        "Takes entries off a group's pending list, now that they are handled.",
    ),
    Command::new("xdel", -3, "write fast", xdel)
        .key()
        .help("key id [id ...]", "Deletes entries from a stream."),
    Command::new("xdelex", -5, "write fast", xdelex).key().help(
        "key [KEEPREF|DELREF|ACKED] IDS numids id [id ...]",
        "Deletes entries, with a say in what happens to groups that still need them.",
    ),
    Command::new("xackdel", -6, "write fast", xackdel).key().help(
        "key group [KEEPREF|DELREF|ACKED] IDS numids id [id ...]",
        "Acknowledges entries and deletes them.",
    ),
    Command::new("xnack", -7, "write fast may_grow", xnack).key().help(
        "key group <SILENT|FAIL|FATAL> IDS numids id [id ...] [RETRYCOUNT count] [FORCE]",
        "Gives pending entries back unhandled, for any consumer to claim at once.",
    ),
];

/// What XDELEX and XACKDEL say of each ID.
const NOT_FOUND: i64 = -1;
const DELETED: i64 = 1;
const STILL_NEEDED: i64 = 2;

fn xack(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    if !has_group(ctx, key, name)? {
        return Ok(Reply::Integer(0));
    }
    let ids = parse_ids(args.rest())?;
    update_group(ctx, key, name, |_, group, edit| {
        let count = ids.into_iter().filter(|&id| group.acknowledge(id)).count();
        report_pending(edit, count);
        count.into()
    })
}

fn xdel(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let count = ctx.update(args.next()?, |stream: &mut Stream, edit| {
        let count = parse_ids(args.rest())?.into_iter().filter(|&id| stream.log.delete(id)).count();
        edit.changed("xdel", count);
        Ok(count)
    })?;
    Ok(count.unwrap_or(0).into())
}

fn read_deletion<'a>(args: &mut Args<'a>) -> Result<(References, &'a [Bytes])> {
    let (mut references, mut ids) = (None, None);
    while !args.is_empty() {
        if references.is_none()
            && let Some(chosen) = args.choice(REFERENCES)
        {
            references = Some(chosen);
        } else if args.unread().len() > 1 && args.keyword("IDS") {
            let count = args.count(1, Error::new("ERR Number of IDs must be a positive integer"))?;
            let mismatch = Error::new("ERR The `numids` parameter must match the number of arguments");
            ids = Some(args.take(count).map_err(|_| mismatch)?);
        } else {
            return Err(Error::SYNTAX);
        }
    }
    Ok((references.unwrap_or_default(), ids.ok_or(Error::new("ERR IDS option is required"))?))
}

fn xdelex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    ctx.peek::<Stream>(key)?;
    let (references, ids) = read_deletion(&mut args)?;
    let results = ctx.update(key, |stream: &mut Stream, edit| {
        let length = stream.log.len();
        let results =
            Reply::array(parse_ids(ids)?.into_iter().map(|id| match stream.release(id, references) {
                false => STILL_NEEDED,
                true if stream.log.delete(id) => DELETED,
                true => NOT_FOUND,
            }));
        edit.changed("xdel", length - stream.log.len());
        Ok(results)
    })?;
    Ok(results.unwrap_or_else(|| Reply::array(ids.iter().map(|_| NOT_FOUND))))
}

fn xackdel(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    let has_group = has_group(ctx, key, name)?;
    let (references, ids) = read_deletion(&mut args)?;
    if !has_group {
        return Ok(Reply::array(ids.iter().map(|_| NOT_FOUND)));
    }
    ctx.upsert(key, |stream: &mut Stream, edit| {
        let (length, mut acknowledged) = (stream.log.len(), 0);
        let results = Reply::array(parse_ids(ids)?.into_iter().map(|id| {
            if !stream.acknowledge(name, id) {
                return NOT_FOUND;
            }
            acknowledged += 1;
            if !stream.release(id, references) {
                return STILL_NEEDED;
            }
            stream.log.delete(id);
            DELETED
        }));
        report_pending(edit, acknowledged);
        edit.changed("xdel", length - stream.log.len());
        edit.count_as(acknowledged);
        Ok(results)
    })
}

fn xnack(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    type Recount = fn(i64) -> i64;
    const MODES: &[(&str, Recount)] =
        &[("SILENT", |count| (count - 1).max(0)), ("FAIL", |count| count), ("FATAL", |_| i64::MAX)];

    let (key, name) = (args.next()?, args.next()?);
    ctx.peek::<Stream>(key)?
        .and_then(|stream| stream.groups().get(name))
        .ok_or_else(|| no_key_or_group(key, name, ""))?;
    let recount = args.choice(MODES).ok_or(Error::new("ERR mode must be SILENT, FAIL, or FATAL"))?;
    let (mut ids, mut retry_count, mut force) = (None, None, false);
    while !args.is_empty() {
        let has_value = args.unread().len() > 1;
        if has_value && args.keyword("IDS") {
            let count = args.count(1, Error::new("ERR numids must be a positive integer"))?;
            ids = Some(args.take(count).map_err(|_| Error::new("ERR number of IDs doesn't match numids"))?);
        } else if has_value && args.keyword("RETRYCOUNT") {
            let count = Some(args.integer()?).filter(|&count| count >= 0);
            retry_count = Some(count.ok_or(Error::new("ERR Invalid RETRYCOUNT value, must be >= 0"))?);
        } else if args.keyword("FORCE") {
            force = true;
        } else {
            return Err(Error::quoting("ERR Unrecognized XNACK option '", args.next()?, "'"));
        }
    }
    let ids = parse_ids(ids.ok_or(Error::new("ERR syntax error, expected IDS keyword"))?)?;
    let count = update_group(ctx, key, name, |log, group, edit| {
        let mut count = 0;
        for id in ids {
            if group.pending().contains_key(&id) || (force && log.get(id).is_some()) {
                group.assign(id, None, 0, retry_count.unwrap_or_else(|| recount(group.deliveries(id))));
                count += 1;
            }
        }
        report_pending(edit, count);
        count
    })?;
    if count > 0 {
        ctx.wake_waiters(key);
    }
    Ok(count.into())
}
