//! Places on Earth, kept in a sorted set whose scores are geohashes.

mod earth;
mod grid;
mod query;
pub mod search;

use earth::{Point, read_unit};

use super::prelude::*;
use super::sorted_sets::add::{Options, add};
use crate::value::SortedSet;

pub const COMMANDS: &[Command] = &[
    Command::new("geoadd", -5, "write denyoom", geoadd).key().help(
        "key [NX|XX] [CH] longitude latitude member [longitude latitude member ...]",
        "Adds places to a sorted set, or moves them.",
    ),
    Command::new("geopos", -2, "readonly", |ctx, args| describe(ctx, args, Reply::NilArray, Reply::from))
        .key()
        .help("key [member [member ...]]", "Gives the longitude and latitude of each place."),
    Command::new("geohash", -2, "readonly", geohash).key().help(
        "key [member [member ...]]",
        "Gives each place as eleven letters that other map tools can read.",
    ),
    Command::new("geodist", -4, "readonly", geodist)
        .key()
        .help("key member1 member2 [M|KM|FT|MI]", "Measures how far apart two places are."),
];

fn geoadd(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let options = (Options::NX | Options::XX | Options::CH).read_among(&mut args);
    if args.is_empty()
        || !args.unread().len().is_multiple_of(3)
        || options.contains(Options::NX | Options::XX)
    {
        return Err(Error::SYNTAX);
    }
    let mut members = Vec::new();
    while !args.is_empty() {
        members.push((grid::score_of(Point::read(&mut args)?), args.next()?));
    }
    let changes_before = ctx.changes();
    let reply = add(ctx, key, options, &members);
    if ctx.changes() > changes_before {
        let scored = members.iter().flat_map(|&(score, member)| words![score as i64, member]);
        ctx.effect(
            |argv| words!["zadd"; argv[1..argv.len() - 3 * members.len()].iter().cloned().chain(scored)],
        );
    }
    reply
}

fn locate(set: Option<&SortedSet>, member: &[u8]) -> Option<Point> {
    set?.score(member).map(grid::point_of)
}

fn describe(ctx: &mut Context, mut args: Args, missing: Reply, show: fn(Point) -> Reply) -> Result<Reply> {
    let set = ctx.read(args.next()?)?;
    Ok(Reply::array(args.rest().iter().map(|member| locate(set, member).map_or(missing.clone(), show))))
}

fn geohash(ctx: &mut Context, args: Args) -> Result<Reply> {
    describe(ctx, args, Reply::Nil, |point| grid::text_of(point).into())
}

fn geodist(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, from, to) = (args.next()?, args.next()?, args.next()?);
    let unit = match args.unread() {
        [] => 1.0,
        [_] => read_unit(&mut args)?,
        _ => return Err(Error::SYNTAX),
    };
    let set = ctx.read(key)?;
    let ends = locate(set, from).zip(locate(set, to));
    Ok(ends.map(|(from, to)| format_distance(from.meters_to(to) / unit)).into())
}

/// Four decimals, as text even in RESP3.
fn format_distance(distance: f64) -> String {
    let rounded = (distance * 10_000.0).round_ties_even() as u64;
    format!("{}.{:04}", rounded / 10_000, rounded % 10_000)
}
