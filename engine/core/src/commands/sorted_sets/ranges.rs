//! Reading, counting, copying and removing a stretch of a sorted set.

use super::Order::{self, Falling, Rising};
use super::interval::By::{self, Name, Rank, Score};
use super::interval::Interval;
use super::store;
use crate::commands::prelude::*;
use crate::value::{Scored, SortedSet};

pub const COMMANDS: &[Command] = &[
    Command::new("zrange", -4, "readonly", |ctx, args| list(ctx, args, None)).key().help(
        "key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]",
        "Lists the members between two places, two scores or two names.",
    ),
    Command::new("zrevrange", -4, "readonly", |ctx, args| list(ctx, args, Some((Rank, Falling))))
        .key()
        .help("key start stop [WITHSCORES]", "Lists the members between two places, highest score first."),
    Command::new("zrangebyscore", -4, "readonly", |ctx, args| list(ctx, args, Some((Score, Rising))))
        .key()
        .help("key min max [WITHSCORES] [LIMIT offset count]", "Lists the members between two scores."),
    Command::new("zrevrangebyscore", -4, "readonly", |ctx, args| list(ctx, args, Some((Score, Falling))))
        .key()
        .help(
            "key max min [WITHSCORES] [LIMIT offset count]",
            "Lists the members between two scores, highest first.",
        ),
    Command::new("zrangebylex", -4, "readonly", |ctx, args| list(ctx, args, Some((Name, Rising))))
        .key()
        .help(
            "key min max [LIMIT offset count]",
            "Lists the members between two names, if all have one score.",
        ),
    Command::new("zrevrangebylex", -4, "readonly", |ctx, args| list(ctx, args, Some((Name, Falling))))
        .key()
        .help("key max min [LIMIT offset count]", "Lists what ZRANGEBYLEX would, from last to first."),
    Command::new("zrangestore", -5, "write denyoom", zrangestore).keys(1, 2, 1).help(
        "dst src min max [BYSCORE|BYLEX] [REV] [LIMIT offset count]",
        "Saves what ZRANGE would list as a sorted set.",
    ),
    Command::new("zcount", 4, "readonly fast", |ctx, args| count(ctx, args, Score))
        .key()
        .help("key min max", "Counts the members between two scores."),
    Command::new("zlexcount", 4, "readonly fast", |ctx, args| count(ctx, args, Name))
        .key()
        .help("key min max", "Counts the members between two names, if all have one score."),
    Command::new("zremrangebyrank", 4, "write", |ctx, args| remove(ctx, args, Rank))
        .key()
        .help("key start stop", "Takes out the members between two places."),
    Command::new("zremrangebyscore", 4, "write", |ctx, args| remove(ctx, args, Score))
        .key()
        .help("key min max", "Takes out the members between two scores."),
    Command::new("zremrangebylex", 4, "write", |ctx, args| remove(ctx, args, Name))
        .key()
        .help("key min max", "Takes out the members between two names, if all have one score."),
];

struct Query<'a> {
    interval: Interval<'a>,
    order: Order,
    offset: usize,
    limit: usize,
    with_scores: bool,
}

impl<'a> Query<'a> {
    /// The older commands have in their names, as `fixed`, what ZRANGE takes as options.
    fn read(mut args: Args<'a>, fixed: Option<(By, Order)>) -> Result<Self> {
        let (start, stop) = (args.next()?, args.next()?);
        let (mut by, mut order) = fixed.unzip();
        let (mut offset, mut limit, mut with_scores) = (0, -1, false);
        while !args.is_empty() {
            if args.command.name != "zrangestore" && args.keyword("WITHSCORES") {
                with_scores = true;
            } else if args.unread().len() > 2 && args.keyword("LIMIT") {
                (offset, limit) = (args.integer()?, args.integer()?);
            } else if order.is_none() && args.keyword("REV") {
                order = Some(Falling);
            } else if by.is_none() {
                by = Some(args.choice(&[("BYSCORE", Score), ("BYLEX", Name)]).ok_or(Error::SYNTAX)?);
            } else {
                return Err(Error::SYNTAX);
            }
        }
        let (by, order) = (by.unwrap_or(Rank), order.unwrap_or(Rising));
        if by == Rank && limit != -1 {
            return Err(Error::new(
                "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX",
            ));
        }
        if by == Name && with_scores {
            return Err(Error::new("ERR syntax error, WITHSCORES not supported in combination with BYLEX"));
        }
        let (min, max) = if order == Falling && by != Rank { (stop, start) } else { (start, stop) };
        // A negative offset skips everything, and a negative limit is none.
        let [offset, limit] =
            [if by == Rank { 0 } else { offset }, limit].map(|count| count.try_into().unwrap_or(usize::MAX));
        Ok(Self { interval: Interval::parse(by, min, max)?, order, offset, limit, with_scores })
    }

    fn run(&self, ctx: &mut Context, key: &Bytes) -> Result<Vec<Scored>> {
        let Some(set) = ctx.read::<SortedSet>(key)? else { return Ok(Vec::new()) };
        let mut places = self.interval.places(set, self.order, self.offset);
        places.end = places.start + places.len().min(self.limit);
        let members = set.range(self.order.ranks(places, set.len())).cloned();
        Ok(if self.order == Rising { members.collect() } else { members.rev().collect() })
    }
}

fn list(ctx: &mut Context, mut args: Args, fixed: Option<(By, Order)>) -> Result<Reply> {
    let (key, query) = (args.next()?, Query::read(args, fixed)?);
    Ok(Reply::pairs_if(query.with_scores, query.run(ctx, key)?.into_iter()))
}

fn zrangestore(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (destination, source) = (args.next()?, args.next()?);
    let query = Query::read(args, None)?;
    let members = query.run(ctx, source)?;
    // Unless ranks tell it the size, Redis starts with a listpack, which drops the sign of a zero.
    let mut set = SortedSet::default();
    if let Interval::Ranks(..) = query.interval {
        set.make_room(members.len(), ctx.config());
    }
    members.iter().for_each(|(member, score)| set.insert(member, *score, ctx.config()));
    Ok(store(ctx, destination, set, "zrangestore", 1))
}

fn count(ctx: &mut Context, mut args: Args, by: By) -> Result<Reply> {
    let (key, interval) = (args.next()?, Interval::parse(by, args.next()?, args.next()?)?);
    Ok(ctx.read(key)?.map_or(0, |set| interval.places(set, Rising, 0).len()).into())
}

fn remove(ctx: &mut Context, mut args: Args, by: By) -> Result<Reply> {
    let (key, interval) = (args.next()?, Interval::parse(by, args.next()?, args.next()?)?);
    let removed = ctx.update(key, |set: &mut SortedSet, edit| {
        let ranks = interval.places(set, Rising, 0);
        for rank in ranks.clone().rev() {
            set.remove_at(rank);
        }
        edit.changed(args.command.name, ranks.len());
        Ok(ranks.len())
    })?;
    ctx.charge(removed.unwrap_or(0));
    Ok(removed.unwrap_or(0).into())
}
