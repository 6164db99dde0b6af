//! Sets.

pub mod algebra;

use algebra::Operation::{Difference, Intersection, Union};

use super::prelude::*;
use super::sample::{Sample, distinct_positions};
use super::scan::Scan;
use crate::protocol::{BULK_FRAME_BYTES, check_room_for_taken};
use crate::server::effects::LAZY_REMOVAL;
use crate::value::{Set, SetEncoding};

pub const COMMANDS: &[Command] =
    &[
        Command::new("sadd", -3, "write denyoom fast", |ctx, mut args| add(ctx, args.next()?, args.rest()))
            .key()
            .help("key member [member ...]", "Adds members to a set, and counts the new ones."),
        Command::new("srem", -3, "write fast", |ctx, mut args| {
            Ok(remove(ctx, args.next()?, args.rest())?.into())
        })
        .key()
        .help("key member [member ...]", "Takes members out of a set, and counts those that were in it."),
        Command::new("smove", 4, "write fast may_grow", smove)
            .keys(1, 2, 1)
            .help("source destination member", "Takes a member out of one set and puts it in another."),
        Command::new("spop", -2, "write fast", spop)
            .key()
            .help("key [count]", "Takes members out of a set, chosen by chance."),
        Command::new("scard", 2, "readonly fast", scard).key().help("key", "Counts a set's members."),
        Command::new("smembers", 2, "readonly", smembers).key().help("key", "Lists a set's members."),
        Command::new("sismember", 3, "readonly fast", sismember)
            .key()
            .help("key member", "Says whether a set has this member."),
        Command::new("smismember", -3, "readonly fast", smismember)
            .key()
            .help("key member [member ...]", "Says for each member whether a set has it."),
        Command::new("srandmember", -2, "readonly", srandmember)
            .key()
            .help("key [count]", "Shows members chosen by chance; a negative count allows repeats."),
        Command::new("sscan", -3, "readonly", sscan).key().help(
            "key cursor [MATCH pattern] [COUNT count]",
            "Walks through a set, a few members for each call.",
        ),
        Command::new("sunion", -2, "readonly", |ctx, args| algebra::list(ctx, args, Union))
            .keys(1, -1, 1)
            .help("key [key ...]", "Lists the members that are in any of the sets."),
        Command::new("sinter", -2, "readonly", |ctx, args| algebra::list(ctx, args, Intersection))
            .keys(1, -1, 1)
            .help("key [key ...]", "Lists the members that are in all of the sets."),
        Command::new("sdiff", -2, "readonly", |ctx, args| algebra::list(ctx, args, Difference))
            .keys(1, -1, 1)
            .help("key [key ...]", "Lists the members of the first set that are in none of the others."),
        Command::new("sunionstore", -3, "write denyoom", |ctx, args| algebra::store(ctx, args, Union))
            .keys(1, -1, 1)
            .help("destination key [key ...]", "Saves what SUNION would list as a set."),
        Command::new("sinterstore", -3, "write denyoom", |ctx, args| algebra::store(ctx, args, Intersection))
            .keys(1, -1, 1)
            .help("destination key [key ...]", "Saves what SINTER would list as a set."),
        Command::new("sdiffstore", -3, "write denyoom", |ctx, args| algebra::store(ctx, args, Difference))
            .keys(1, -1, 1)
            .help("destination key [key ...]", "Saves what SDIFF would list as a set."),
        Command::new("sintercard", -3, "readonly", algebra::sintercard)
            .counted_keys(1, 1)
            .help("numkeys key [key ...] [LIMIT limit]", "Counts the members that are in all of the sets."),
    ];

fn add(ctx: &mut Context, key: &Bytes, members: &[Bytes]) -> Result<Reply> {
    ctx.upsert(key, |set: &mut Set, edit| {
        let added = set.add(members, edit.config);
        edit.changed("sadd", added);
        Ok(added.into())
    })
}

fn remove(ctx: &mut Context, key: &Bytes, members: &[Bytes]) -> Result<usize> {
    let removed = ctx.update(key, |set: &mut Set, edit| {
        let removed = members.iter().filter(|member| set.remove(member)).count();
        edit.changed("srem", removed);
        Ok(removed)
    })?;
    Ok(removed.unwrap_or(0))
}

fn smove(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (source, destination, member) = (args.next()?, args.next()?, args.rest());
    let Some(set) = ctx.peek::<Set>(source)? else { return Ok(false.into()) };
    let is_member = set.contains(&member[0]);
    ctx.peek::<Set>(destination)?;
    if is_member && source != destination {
        remove(ctx, source, member)?;
        add(ctx, destination, member)?;
    }
    Ok(is_member.into())
}

/// SPOP goes as one SREM for so many members.
const MEMBERS_PER_EFFECT: usize = 1024;

fn spop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, count) = (args.next()?, args.last_count()?);
    let popped = ctx.update(key, |set: &mut Set, edit| {
        let positions = distinct_positions(count.unwrap_or(1), set.len(), edit.random);
        let popped: Vec<_> = positions.into_iter().map(|at| set.at(at).clone()).collect();
        check_room_for_taken(key, popped.iter(), BULK_FRAME_BYTES)?;
        for member in popped.iter().rev() {
            set.remove(member);
        }
        // When few members stay, Redis moves them to a new set, which starts small again.
        if set.is_encoded_as(SetEncoding::Hashtable) && set.len() <= popped.len() / 5 {
            *set = Set::from_members(SetEncoding::Listpack, set.members(), edit.config);
        }
        edit.changed("spop", popped.len());
        Ok(popped)
    })?;
    let popped = popped.unwrap_or_default();
    if count.is_some() && !popped.is_empty() && ctx.database().get(key).is_none() {
        ctx.removal_effect(key, LAZY_REMOVAL);
    } else {
        popped.chunks(MEMBERS_PER_EFFECT).for_each(|members| ctx.effect(|_| words!["SREM", key; members]));
    }
    Ok(if count.is_some() { Reply::set(popped) } else { popped.first().into() })
}

fn scard(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read(args.next()?)?.map_or(0, Set::len).into())
}

fn smembers(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(Reply::set(ctx.read(args.next()?)?.into_iter().flat_map(Set::members)))
}

fn sismember(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (set, member) = (ctx.read::<Set>(args.next()?)?, args.next()?);
    Ok(set.is_some_and(|set| set.contains(member)).into())
}

fn smismember(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let set = ctx.read::<Set>(args.next()?)?;
    Ok(Reply::array(args.rest().iter().map(|member| set.is_some_and(|set| set.contains(member)))))
}

fn srandmember(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, sample) = (args.next()?, Sample::read(args, None)?);
    let mut random = ctx.random();
    Ok(match (ctx.read::<Set>(key)?, sample) {
        (set, None) => set.map(|set| set.at(random.below(set.len()))).into(),
        (None, Some(_)) => Reply::Array(Vec::new()),
        (Some(set), Some(sample)) => {
            Reply::array(sample.positions(set.len(), &mut random)?.into_iter().map(|at| set.at(at)))
        }
    })
}

fn sscan(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, mut scan) = (args.next()?, Scan::start(&mut args)?);
    let Some(set) = ctx.read::<Set>(key)? else { return Ok(Scan::reply(0, Vec::new())) };
    scan.read_options(args)?;
    let positions =
        if set.is_encoded_as(SetEncoding::Hashtable) { scan.positions(set.len()) } else { 0..set.len() };
    let found = positions.clone().map(|at| set.at(at)).filter(|member| scan.selects(member));
    let found = found.map(Reply::from).collect();
    scan.finish(ctx, positions, found)
}
