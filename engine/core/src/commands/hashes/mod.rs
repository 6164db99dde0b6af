//! Hashes. The commands about deadlines of fields are in `expiry.rs`.

pub mod expiry;
mod field_args;

use super::prelude::*;
use super::sample::Sample;
use super::scan::Scan;
use crate::long_double::LongDouble;
use crate::number::parse_integer;
use crate::protocol::{BULK_FRAME_BYTES, check_room_for_taken};
use crate::server::keyspace::Expiry;
use crate::value::Hash;

pub const COMMANDS: &[Command] = &[
    Command::new("hset", -4, "write denyoom fast", hset)
        .key()
        .help("key field value [field value ...]", "Stores fields in a hash, and counts the new ones."),
    Command::new("hmset", -4, "write denyoom fast", |ctx, args| hset(ctx, args).and(Ok(Reply::OK)))
        .key()
        .help("key field value [field value ...]", "The older form of HSET, which answers OK."),
    Command::new("hsetnx", 4, "write denyoom fast", hsetnx)
        .key()
        .help("key field value", "Stores a field only if the hash lacks it."),
    Command::new("hincrby", 4, "write denyoom fast", hincrby)
        .key()
        .help("key field increment", "Adds a whole number to a field, which starts at 0."),
    Command::new("hincrbyfloat", 4, "write denyoom fast", hincrbyfloat)
        .key()
        .help("key field increment", "Adds a number that may have a fraction to a field, which starts at 0."),
    Command::new("hdel", -3, "write fast", hdel)
        .key()
        .help("key field [field ...]", "Takes fields out of a hash, and counts those that were in it."),
    Command::new("hgetdel", -5, "write fast", hgetdel).key().help(
        "key FIELDS numfields field [field ...]",
        "Takes fields out of a hash, and gives their values.",
    ),
    Command::new("hget", 3, "readonly fast", |ctx, args| Ok(read_field(ctx, args)?.into()))
        .key()
        .help("key field", "Reads one field of a hash."),
    Command::new("hexists", 3, "readonly fast", |ctx, args| Ok(read_field(ctx, args)?.is_some().into()))
        .key()
        .help("key field", "Says whether a hash has this field."),
    Command::new("hstrlen", 3, "readonly fast", hstrlen)
        .key()
        .help("key field", "Counts the bytes in a field's value."),
    Command::new("hmget", -3, "readonly fast", hmget)
        .key()
        .help("key field [field ...]", "Reads several fields of a hash."),
    Command::new("hlen", 2, "readonly fast", hlen).key().help("key", "Counts a hash's fields."),
    Command::new("hgetall", 2, "readonly", |ctx, args| Ok(Reply::map(read_pairs(ctx, args)?)))
        .key()
        .help("key", "Lists a hash's fields, each with its value."),
    Command::new("hkeys", 2, "readonly", hkeys).key().help("key", "Lists the names of a hash's fields."),
    Command::new("hvals", 2, "readonly", hvals).key().help("key", "Lists the values of a hash's fields."),
    Command::new("hrandfield", -2, "readonly", hrandfield)
        .key()
        .help("key [count [WITHVALUES]]", "Shows fields chosen by chance; a negative count allows repeats."),
    Command::new("hscan", -3, "readonly", hscan).key().help(
        "key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
        "Walks through a hash, a few fields for each call.",
    ),
];

fn hset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, pairs) = (args.next()?, args.pairs()?);
    ctx.upsert(key, |hash: &mut Hash, edit| {
        hash.make_room(pairs, edit.config);
        let added = pairs.iter().filter(|[name, value]| hash.insert(name, value, Expiry::Never, edit.config));
        let added = added.count();
        edit.changed_fields("hset", pairs.iter().map(|[name, _]| name));
        Ok(added.into())
    })
}

fn hsetnx(ctx: &mut Context, args: Args) -> Result<Reply> {
    let (key, name) = (&args.unread()[0], &args.unread()[1]);
    if ctx.peek::<Hash>(key)?.is_some_and(|hash| hash.get(name).is_some()) {
        return Ok(false.into());
    }
    hset(ctx, args)
}

fn hincrby(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name, increment) = (args.next()?, args.next()?, args.integer()?);
    ctx.upsert(key, |hash: &mut Hash, edit| {
        let old = hash.get(name).map_or(Some(0), |value| parse_integer(value));
        let old = old.ok_or(Error::new("ERR hash value is not an integer"))?;
        let sum = old.checked_add(increment).ok_or(Error::SUM_OVERFLOWS)?;
        hash.insert(name, &sum.into(), Expiry::Keep, edit.config);
        edit.changed_fields("hincrby", [name]);
        Ok(sum.into())
    })
}

fn hincrbyfloat(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, name) = (args.next()?, args.next()?);
    let increment = LongDouble::parse(args.next()?).ok_or(Error::NOT_FLOAT)?;
    if !increment.is_finite() {
        return Err(Error::new("ERR value is NaN or Infinity"));
    }
    let sum = ctx.upsert(key, |hash: &mut Hash, edit| {
        let old = hash.get(name).map_or(Some(LongDouble::ZERO), |value| LongDouble::parse(value));
        let sum = old.ok_or(Error::new("ERR hash value is not a float"))?.checked_add(increment);
        let sum = Bytes::from(sum.ok_or(Error::SUM_NOT_FINITE)?.to_string());
        hash.insert(name, &sum, Expiry::Keep, edit.config);
        edit.changed_fields("hincrbyfloat", [name]);
        Ok(sum)
    })?;
    ctx.effect(|_| words!["HSETEX", key, "KEEPTTL", "FIELDS", "1", name, &sum]);
    Ok(sum.into())
}

fn hdel(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(remove(ctx, args.next()?, args.rest())?.iter().flatten().count().into())
}

fn hgetdel(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let (hash, names) = (ctx.peek::<Hash>(key)?, field_args::only_fields(args)?);
    check_room_for_taken(key, names.iter().filter_map(|name| hash?.get(name)), BULK_FRAME_BYTES)?;
    let values = remove(ctx, key, names)?;
    if values.iter().any(Option::is_some) {
        ctx.effect(|_| words!["HDEL", key; names]);
    }
    Ok(Reply::array(values))
}

/// Gives the value that each field had.
fn remove(ctx: &mut Context, key: &Bytes, names: &[Bytes]) -> Result<Vec<Option<Bytes>>> {
    let values = ctx.update(key, |hash: &mut Hash, edit| {
        let values: Vec<_> = names.iter().map(|name| hash.remove(name)).collect();
        let removed = names.iter().zip(&values).filter(|(_, value)| value.is_some());
        edit.changed_fields("hdel", removed.map(|(name, _)| name));
        Ok(values)
    })?;
    Ok(values.unwrap_or_else(|| vec![None; names.len()]))
}

fn read_field<'a>(ctx: &'a mut Context, mut args: Args) -> Result<Option<&'a Bytes>> {
    let (hash, name) = (ctx.read::<Hash>(args.next()?)?, args.next()?);
    Ok(hash.and_then(|hash| hash.get(name)))
}

fn hstrlen(ctx: &mut Context, args: Args) -> Result<Reply> {
    Ok(read_field(ctx, args)?.map_or(0, |value| value.len()).into())
}

fn hmget(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let hash = ctx.read::<Hash>(args.next()?)?;
    Ok(Reply::array(args.rest().iter().map(|name| hash?.get(name))))
}

fn hlen(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(ctx.read_stored(args.next()?)?.map_or(0, Hash::len).into())
}

fn read_pairs<'a>(
    ctx: &'a mut Context,
    mut args: Args,
) -> Result<impl Iterator<Item = (&'a Bytes, &'a Bytes)>> {
    Ok(ctx
        .read(args.next()?)?
        .into_iter()
        .flat_map(|hash: &Hash| hash.fields().iter())
        .map(|(name, field)| (name, &field.value)))
}

fn hkeys(ctx: &mut Context, args: Args) -> Result<Reply> {
    Ok(Reply::array(read_pairs(ctx, args)?.map(|(name, _)| name)))
}

fn hvals(ctx: &mut Context, args: Args) -> Result<Reply> {
    Ok(Reply::array(read_pairs(ctx, args)?.map(|(_, value)| value)))
}

fn hrandfield(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, sample) = (args.next()?, Sample::read(args, Some("WITHVALUES"))?);
    let mut random = ctx.random();
    let Some(hash) = ctx.read_stored::<Hash>(key)? else {
        return Ok(sample.map_or(Reply::Nil, |_| Reply::Array(Vec::new())));
    };
    let pair = |at| {
        let (name, field) = hash.fields().at(at);
        (name, &field.value)
    };
    Ok(match sample {
        None => pair(random.below(hash.len())).0.into(),
        Some(sample) => sample.reply(sample.positions(hash.len(), &mut random)?.into_iter().map(pair)),
    })
}

fn hscan(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, mut scan) = (args.next()?, Scan::start(&mut args)?);
    let Some(hash) = ctx.read::<Hash>(key)? else { return Ok(Scan::reply(0, Vec::new())) };
    scan.read_options(args)?;
    let positions = if hash.is_compact() { 0..hash.len() } else { scan.positions(hash.len()) };
    let mut found = Vec::new();
    for (name, field) in hash.fields().range(positions.clone()).filter(|(name, _)| scan.selects(name)) {
        found.push(name.into());
        if !scan.no_values {
            found.push(Reply::bulk(&field.value));
        }
    }
    scan.finish(ctx, positions, found)
}
