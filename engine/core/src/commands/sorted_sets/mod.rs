//! Sorted sets: the commands about single members, and what the others share. Each other file here has its own rows.

pub mod add;
pub mod algebra;
mod interval;
pub mod pop;
pub mod ranges;

use std::ops::Range;

use resplay_lua::number::format_general;

use super::prelude::*;
use super::sample::Sample;
use super::scan::Scan;
use crate::number::format_float;
use crate::value::SortedSet;

pub const COMMANDS: &[Command] = &[
    Command::new("zrem", -3, "write fast", zrem).key().help(
        "key member [member ...]",
        "Takes members out of a sorted set, and counts those that were in it.",
    ),
    Command::new("zcard", 2, "readonly fast", zcard).key().help("key", "Counts a sorted set's members."),
    Command::new("zscore", 3, "readonly fast", zscore).key().help("key member", "Reads a member's score."),
    Command::new("zmscore", -3, "readonly fast", zmscore)
        .key()
        .help("key member [member ...]", "Reads the scores of several members."),
    Command::new("zrank", -3, "readonly fast", |ctx, args| rank(ctx, args, Order::Rising))
        .key()
        .help("key member [WITHSCORE]", "Gives a member's place, where the lowest score has place 0."),
    Command::new("zrevrank", -3, "readonly fast", |ctx, args| rank(ctx, args, Order::Falling))
        .key()
        .help("key member [WITHSCORE]", "Gives a member's place, where the highest score has place 0."),
    Command::new("zrandmember", -2, "readonly", zrandmember)
        .key()
        .help("key [count [WITHSCORES]]", "Shows members chosen by chance; a negative count allows repeats."),
    Command::new("zscan", -3, "readonly", zscan).key().help(
        "key cursor [MATCH pattern] [COUNT count]",
        "Walks through a sorted set, a few members for each call.",
    ),
];

/// The direction in which a command goes through the scores.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Rising,
    Falling,
}

impl Order {
    /// Turns places counted in this direction into ranks, or back.
    fn ranks(self, places: Range<usize>, len: usize) -> Range<usize> {
        if self == Self::Rising { places } else { len - places.end..len - places.start }
    }
}

/// Saves a result, and answers with its size.
pub fn store(
    ctx: &mut Context,
    destination: &Bytes,
    set: SortedSet,
    event: &'static str,
    changes: usize,
) -> Reply {
    let len = set.len();
    ctx.charge(len);
    ctx.store_result(destination, set, event, changes);
    len.into()
}

fn zrem(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let removed = ctx.update(args.next()?, |set: &mut SortedSet, edit| {
        let removed = args.rest().iter().filter(|member| set.remove(member)).count();
        edit.changed("zrem", removed);
        Ok(removed)
    })?;
    Ok(removed.unwrap_or(0).into())
}

fn zcard(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read(args.next()?)?.map_or(0, SortedSet::len).into())
}

fn zscore(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (set, member) = (ctx.read::<SortedSet>(args.next()?)?, args.next()?);
    Ok(set.and_then(|set| set.score(member)).into())
}

fn zmscore(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let set = ctx.read::<SortedSet>(args.next()?)?;
    Ok(Reply::array(args.rest().iter().map(|member| set?.score(member))))
}

fn rank(ctx: &mut Context, mut args: Args, order: Order) -> Result<Reply> {
    let (key, member) = (args.next()?, args.next()?);
    if args.unread().len() > 1 {
        return Err(args.arity_error());
    }
    let with_score = args.keyword("WITHSCORE");
    args.finish()?;
    let found = ctx.read::<SortedSet>(key)?.and_then(|set| {
        let rank = set.rank(member)?;
        Some((if order == Order::Rising { rank } else { set.len() - 1 - rank }, set.score(member)?))
    });
    Ok(match found {
        Some((rank, score)) if with_score => Reply::Array(vec![rank.into(), score.into()]),
        None if with_score => Reply::NilArray,
        _ => found.map(|(rank, _)| rank).into(),
    })
}

fn zrandmember(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, sample) = (args.next()?, Sample::read(args, Some("WITHSCORES"))?);
    let mut random = ctx.random();
    let Some(set) = ctx.read::<SortedSet>(key)? else {
        return Ok(sample.map_or(Reply::Nil, |_| Reply::Array(Vec::new())));
    };
    // Asked for every member, Redis starts at the highest score.
    let from_top = |at: usize| set.at(set.len() - 1 - at).clone();
    Ok(match sample {
        None => from_top(random.below(set.len())).0.into(),
        Some(sample) => sample.reply(sample.positions(set.len(), &mut random)?.into_iter().map(from_top)),
    })
}

/// Scores come as text even in RESP3, and those of a skiplist with all 17 digits.
fn zscan(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, mut scan) = (args.next()?, Scan::start(&mut args)?);
    let Some(set) = ctx.read::<SortedSet>(key)? else { return Ok(Scan::reply(0, Vec::new())) };
    scan.read_options(args)?;
    let positions = if set.is_compact() { 0..set.len() } else { scan.positions(set.len()) };
    let mut found = Vec::new();
    let mut visit = |member: &Bytes, score: f64| {
        if scan.selects(member) {
            let text = if set.is_compact() { format_float(score) } else { format_general(score, 17) };
            found.extend([member.into(), text.into()]);
        }
    };
    if set.is_compact() {
        set.iter().for_each(|(member, score)| visit(member, *score));
    } else {
        set.scores().range(positions.clone()).for_each(|(member, score)| visit(member, *score));
    }
    scan.finish(ctx, positions, found)
}
