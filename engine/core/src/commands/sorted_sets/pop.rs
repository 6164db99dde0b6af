//! Taking members from either end of a sorted set, and waiting for them.

use super::Order::{self, Falling, Rising};
use crate::commands::prelude::*;
use crate::protocol::{BULK_FRAME_BYTES, check_room_for_taken};
use crate::server::blocking::Wait;
use crate::value::{Scored, SortedSet};

pub const COMMANDS: &[Command] = &[
    Command::new("zpopmin", -2, "write fast", |ctx, args| zpop(ctx, args, Rising))
        .key()
        .help("key [count]", "Takes the members with the lowest scores."),
    Command::new("zpopmax", -2, "write fast", |ctx, args| zpop(ctx, args, Falling))
        .key()
        .help("key [count]", "Takes the members with the highest scores."),
    Command::new("bzpopmin", -3, "write blocking fast", |ctx, args| bzpop(ctx, args, Rising))
        .keys(1, -2, 1)
        .help(
            "key [key ...] timeout",
            "Takes the lowest member of the first sorted set that has one, or waits for it.",
        ),
    Command::new("bzpopmax", -3, "write blocking fast", |ctx, args| bzpop(ctx, args, Falling))
        .keys(1, -2, 1)
        .help(
            "key [key ...] timeout",
            "Takes the highest member of the first sorted set that has one, or waits for it.",
        ),
    Command::new("zmpop", -4, "write", zmpop).counted_keys(1, 1).help(
        "numkeys key [key ...] <MIN|MAX> [COUNT count]",
        "Takes members from one end of the first sorted set that has any.",
    ),
    Command::new("bzmpop", -5, "write blocking", bzmpop).counted_keys(2, 1).help(
        "timeout numkeys key [key ...] <MIN|MAX> [COUNT count]",
        "Takes members as ZMPOP does, or waits for some.",
    ),
];

const ENDS: &[(&str, Order)] = &[("MIN", Rising), ("MAX", Falling)];

/// The most that a member's score, and the array around the two, add to a reply.
const SCORE_BYTES: usize = 36;

/// Takes up to `count` members from the first key that exists.
fn pop<'a>(
    ctx: &mut Context,
    keys: &'a [Bytes],
    order: Order,
    count: usize,
) -> Result<Option<(&'a Bytes, Vec<Scored>)>> {
    for key in keys {
        let popped = ctx.update(key, |set: &mut SortedSet, edit| {
            let count = count.min(set.len());
            let members = set.range(order.ranks(0..count, set.len())).map(|(member, _)| member);
            check_room_for_taken(key, members, BULK_FRAME_BYTES + SCORE_BYTES)?;
            edit.changed(if order == Rising { "zpopmin" } else { "zpopmax" }, count);
            Ok((0..count).map(|_| set.remove_at(order.ranks(0..1, set.len()).start)).collect())
        })?;
        if let Some(popped) = popped {
            return Ok(Some((key, popped)));
        }
    }
    Ok(None)
}

fn pop_command(order: Order) -> &'static str {
    if order == Rising { "ZPOPMIN" } else { "ZPOPMAX" }
}

fn flat(members: Vec<Scored>) -> impl Iterator<Item = Reply> {
    members.into_iter().flat_map(|(member, score)| [member.into(), score.into()])
}

fn zpop(ctx: &mut Context, mut args: Args, order: Order) -> Result<Reply> {
    let (key, count) = (args.take(1)?, args.last_count()?);
    let popped = pop(ctx, key, order, count.unwrap_or(1))?.map(|(_, popped)| popped).unwrap_or_default();
    Ok(if count.is_some() { Reply::pairs_if(true, popped.into_iter()) } else { Reply::array(flat(popped)) })
}

fn bzpop(ctx: &mut Context, mut args: Args, order: Order) -> Result<Reply> {
    let keys = args.take(args.unread().len() - 1)?;
    let deadline = args.deadline(ctx.now())?;
    match pop(ctx, keys, order, 1)? {
        Some((key, popped)) => {
            ctx.effect(|_| words![pop_command(order), key]);
            Ok(Reply::array(std::iter::once(key.into()).chain(flat(popped))))
        }
        None => ctx.block(Wait::for_type::<SortedSet>(keys, deadline), Reply::NilArray),
    }
}

/// The work of ZMPOP, if one of the sorted sets exists.
fn pop_many(ctx: &mut Context, keys: &[Bytes], order: Order, count: usize) -> Result<Option<Reply>> {
    let Some((key, popped)) = pop(ctx, keys, order, count)? else { return Ok(None) };
    ctx.effect(|_| words![pop_command(order), key, popped.len() as i64]);
    let members = popped.into_iter().map(|(member, score)| Reply::Array(vec![member.into(), score.into()]));
    Ok(Some(Reply::Array(vec![key.into(), Reply::array(members)])))
}

fn zmpop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (keys, order, count) = args.multi_pop(ENDS)?;
    Ok(pop_many(ctx, keys, order, count)?.unwrap_or(Reply::NilArray))
}

fn bzmpop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    // The timeout stands first, but Redis checks it last.
    let deadline = args.deadline(ctx.now());
    let (keys, order, count) = args.multi_pop(ENDS)?;
    let deadline = deadline?;
    match pop_many(ctx, keys, order, count)? {
        Some(reply) => Ok(reply),
        None => ctx.block(Wait::for_type::<SortedSet>(keys, deadline), Reply::NilArray),
    }
}
