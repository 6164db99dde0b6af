//! Finding the places inside a circle or a box.

use super::query::{Form, Query};
use super::{format_distance, grid};
use crate::commands::prelude::*;
use crate::commands::quicksort::quicksort;
use crate::commands::sorted_sets::store;
use crate::value::SortedSet;

pub const COMMANDS: &[Command] = &[
    Command::new("geosearch", -7, "readonly", |ctx, args| search(ctx, args, Form::Options)).key().help(
        "key <FROMMEMBER member|FROMLONLAT longitude latitude> \
         <BYRADIUS radius <M|KM|FT|MI>|BYBOX width height <M|KM|FT|MI>> \
         [ASC|DESC] [COUNT count [ANY]] [WITHCOORD] [WITHDIST] [WITHHASH]",
        "Lists the places inside a circle or a box.",
    ),
    Command::new("geosearchstore", -8, "write denyoom", geosearchstore).keys(1, 2, 1).help(
        "destination source <FROMMEMBER member|FROMLONLAT longitude latitude> \
         <BYRADIUS radius <M|KM|FT|MI>|BYBOX width height <M|KM|FT|MI>> \
         [ASC|DESC] [COUNT count [ANY]] [STOREDIST]",
        "Saves what GEOSEARCH would list as a sorted set.",
    ),
    Command::new("georadius", -6, "write denyoom", |ctx, args| search(ctx, args, Form::AroundPoint))
        .key()
        .found_keys(destination_position)
        .help(
            "key longitude latitude radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] \
             [COUNT count [ANY]] [ASC|DESC] [STORE key|STOREDIST key]",
            "Lists or saves the places near a point. GEOSEARCH is the newer form.",
        ),
    Command::new("georadius_ro", -6, "readonly", |ctx, args| search(ctx, args, Form::AroundPoint))
        .key()
        .help(
            "key longitude latitude radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] \
         [COUNT count [ANY]] [ASC|DESC]",
            "A GEORADIUS that cannot write.",
        ),
    Command::new("georadiusbymember", -5, "write denyoom", |ctx, args| search(ctx, args, Form::AroundMember))
        .key()
        .found_keys(destination_position)
        .help(
            "key member radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] \
             [COUNT count [ANY]] [ASC|DESC] [STORE key|STOREDIST key]",
            "Lists or saves the places near another place. GEOSEARCH is the newer form.",
        ),
    Command::new("georadiusbymember_ro", -5, "readonly", |ctx, args| search(ctx, args, Form::AroundMember))
        .key()
        .help(
            "key member radius <M|KM|FT|MI> [WITHCOORD] [WITHDIST] [WITHHASH] [COUNT count [ANY]] [ASC|DESC]",
            "A GEORADIUSBYMEMBER that cannot write.",
        ),
];

/// Trigonometry makes a place cost more than an element elsewhere.
const FUEL_PER_PLACE: usize = 4;

struct Found {
    member: Bytes,
    score: f64,
    /// In the unit of the query.
    distance: f64,
}

fn destination_position(argv: &[Bytes]) -> Option<Vec<usize>> {
    let follows_option = |at: &usize| argv[at - 1].is("STORE") || argv[at - 1].is("STOREDIST");
    Some((6..argv.len()).rfind(follows_option).into_iter().collect())
}

fn geosearchstore(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    args.next()?;
    search(ctx, args, Form::Options)
}

fn search(ctx: &mut Context, mut args: Args, form: Form) -> Result<Reply> {
    let argv = ctx.argv;
    let set = ctx.read::<SortedSet>(args.next()?)?;
    let query = Query::read(args, form, set, argv)?;
    let (mut found, examined) = set.map(|set| find(set, &query)).unwrap_or_default();
    ctx.charge(examined * FUEL_PER_PLACE);

    // COUNT without ANY means the nearest ones.
    let implied_order = (query.count.is_some() && !query.takes_any).then_some(true);
    if let Some(nearest_first) = query.nearest_first.or(implied_order) {
        let sign = if nearest_first { 1.0 } else { -1.0 };
        let compare = &|a: &Found, b: &Found| (sign * a.distance).total_cmp(&(sign * b.distance));
        let is_cut = query.count.is_some_and(|count| count < found.len());
        if is_cut {
            quicksort(&mut found, compare);
        } else {
            found.sort_by(compare);
        }
    }
    let found = found.into_iter().take(query.count.unwrap_or(usize::MAX));

    let Some(destination) = query.destination else {
        return Ok(Reply::array(found.map(|place| describe(place, &query))));
    };
    let scored =
        |place: Found| (place.member, if query.stores_distance { place.distance } else { place.score });
    let event = if form == Form::Options { "geosearchstore" } else { "georadiusstore" };
    let set = SortedSet::from_members(found.map(scored), ctx.config());
    // Redis counts each place as a change.
    let changes = set.len();
    Ok(store(ctx, destination, set, event, changes))
}

/// Also counts the places that it had to look at.
fn find(set: &SortedSet, query: &Query) -> (Vec<Found>, usize) {
    let Some(shape) = query.shape else { return Default::default() };
    let rank_of = |score: f64| set.partition_point(|(_, other)| *other < score);
    let cells = grid::cells_covering(shape, query.center).into_iter().map(grid::Cell::scores);
    let candidates = cells.flat_map(|scores| set.range(rank_of(scores.start)..rank_of(scores.end)));
    let mut examined = 0;
    let inside = candidates.filter_map(|(member, score)| {
        examined += 1;
        let meters = shape.meters_if_inside(query.center, grid::point_of(*score))?;
        Some(Found { member: member.clone(), score: *score, distance: meters / shape.unit })
    });
    let found = inside.take(query.count.filter(|_| query.takes_any).unwrap_or(usize::MAX)).collect();
    (found, examined)
}

fn describe(place: Found, query: &Query) -> Reply {
    if !query.has_details() {
        return place.member.into();
    }
    let parts = [
        Some(place.member.into()),
        query.with_distance.then(|| format_distance(place.distance).into()),
        query.with_hash.then_some(Reply::Integer(place.score as i64)),
        query.with_point.then(|| grid::point_of(place.score).into()),
    ];
    Reply::Array(parts.into_iter().flatten().collect())
}
