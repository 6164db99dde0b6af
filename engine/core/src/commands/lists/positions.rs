//! Reading and editing the inside of a list, by index or by value.

use crate::commands::indexes::positions;
use crate::commands::prelude::*;
use crate::value::{End, List};

pub const COMMANDS: &[Command] = &[
    Command::new("llen", 2, "readonly fast", llen).key().help("key", "Counts the elements of a list."),
    Command::new("lindex", 3, "readonly", lindex)
        .key()
        .help("key index", "Reads the element at an index, where -1 is the last."),
    Command::new("lrange", 4, "readonly", lrange)
        .key()
        .help("key start stop", "Reads the elements between two indexes, both included."),
    Command::new("lpos", -3, "readonly", lpos).key().help(
        "key element [RANK rank] [COUNT num-matches] [MAXLEN len]",
        "Finds the indexes at which an element stands in a list.",
    ),
    Command::new("lset", 4, "write denyoom", lset)
        .key()
        .help("key index element", "Replaces the element at an index."),
    Command::new("linsert", 5, "write denyoom", linsert).key().help(
        "key <BEFORE|AFTER> pivot element",
        "Adds an element next to the first one that equals the pivot.",
    ),
    Command::new("lrem", 4, "write", lrem).key().help(
        "key count element",
        "Removes copies of an element: all for a count of 0, and from the tail for a negative one.",
    ),
    Command::new("ltrim", 4, "write", ltrim)
        .key()
        .help("key start stop", "Keeps only the elements between two indexes, both included."),
];

/// Reads a count whose sign says at which end to start.
fn directed_count(args: &mut Args) -> Result<(End, usize)> {
    let count = args.bounded(-i64::MAX..=i64::MAX)?;
    Ok((
        if count < 0 { End::Right } else { End::Left },
        count.unsigned_abs().try_into().unwrap_or(usize::MAX),
    ))
}

fn unlimited_if_zero(count: usize) -> usize {
    if count == 0 { usize::MAX } else { count }
}

fn llen(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read::<List>(args.next()?)?.map_or(0, List::len).into())
}

fn lindex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let Some(list) = ctx.read::<List>(args.next()?)? else { return Ok(Reply::Nil) };
    let index = args.integer()?;
    Ok(positions(index, index, list.len()).next().and_then(|position| list.get(position)).into())
}

fn lrange(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, start, stop) = (args.next()?, args.integer()?, args.integer()?);
    let elements = ctx.read::<List>(key)?.map(|list| list.range(positions(start, stop, list.len())));
    Ok(Reply::array(elements.unwrap_or_default()))
}

fn lpos(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, element) = (args.next()?, args.next()?);
    let ((mut end, mut rank), mut count, mut max_len) = ((End::Left, 1), None, usize::MAX);
    while !args.is_empty() {
        if args.keyword("RANK") {
            (end, rank) = directed_count(&mut args)?;
            if rank == 0 {
                return Err(Error::new(
                    "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second ... \
                     or use negative to start from the end of the list",
                ));
            }
        } else if args.keyword("COUNT") {
            count = Some(unlimited_if_zero(args.count(0, Error::new("ERR COUNT can't be negative"))?));
        } else if args.keyword("MAXLEN") {
            max_len = unlimited_if_zero(args.count(0, Error::new("ERR MAXLEN can't be negative"))?);
        } else {
            return Err(Error::SYNTAX);
        }
    }
    let (mut found, mut visited) = (Vec::new(), 0);
    if let Some(list) = ctx.read::<List>(key)? {
        let in_order =
            (0..list.len()).map(|step| if end == End::Left { step } else { list.len() - 1 - step });
        let matches =
            in_order.take(max_len).inspect(|_| visited += 1).filter(|&at| list.get(at) == Some(element));
        found.extend(matches.skip(rank - 1).take(count.unwrap_or(1)));
    }
    ctx.charge(visited);
    Ok(if count.is_some() { Reply::array(found) } else { found.pop().into() })
}

fn lset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let outcome = ctx.update(args.next()?, |list: &mut List, edit| {
        let (index, element) = (args.integer()?, args.next()?);
        list.expect(std::slice::from_ref(element), edit.config);
        let position = positions(index, index, list.len()).next();
        list.replace(position.ok_or(Error::new("ERR index out of range"))?, element.clone());
        list.compact(edit.config);
        edit.changed("lset", 1);
        Ok(Reply::OK)
    });
    outcome?.ok_or(Error::NO_SUCH_KEY)
}

fn linsert(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let offset = args.choice(&[("BEFORE", 0), ("AFTER", 1)]).ok_or(Error::SYNTAX)?;
    let (pivot, element) = (args.next()?, args.next()?);
    let outcome = ctx.update(key, |list: &mut List, edit| {
        list.expect(std::slice::from_ref(element), edit.config);
        let Some(position) = list.iter().position(|candidate| candidate == pivot) else {
            return Ok((-1, list.len()));
        };
        list.insert(position + offset, element.clone());
        edit.changed("linsert", 1);
        Ok((list.len() as i64, position))
    });
    let (reply, visited) = outcome?.unwrap_or_default();
    ctx.charge(visited);
    Ok(reply.into())
}

fn lrem(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, (end, count), element) = (args.next()?, directed_count(&mut args)?, args.next()?);
    let outcome = ctx.update(key, |list: &mut List, edit| {
        let (removed, visited) = list.remove(element, end, unlimited_if_zero(count));
        if removed > 0 {
            list.compact(edit.config);
        }
        edit.changed("lrem", removed);
        Ok((removed, visited))
    });
    let (removed, visited) = outcome?.unwrap_or_default();
    ctx.charge(visited);
    Ok(removed.into())
}

fn ltrim(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, start, stop) = (args.next()?, args.integer()?, args.integer()?);
    let removed = ctx.update(key, |list: &mut List, edit| {
        let (len, kept) = (list.len(), positions(start, stop, list.len()));
        for position in (0..kept.start).chain(kept.end..len) {
            list.pop(if position < kept.start { End::Left } else { End::Right });
        }
        list.compact(edit.config);
        edit.touched("ltrim", len - kept.len());
        Ok(len - kept.len())
    })?;
    ctx.charge(removed.unwrap_or_default());
    Ok(Reply::OK)
}
