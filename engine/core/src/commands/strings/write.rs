//! Storing whole strings: SET and its relatives.

use super::conditions::Comparison;
use super::lifetime::Lifetime;
use super::read::get;
use crate::Event;
use crate::cause::Cause;
use crate::commands::prelude::*;
use crate::commands::time_format::TimeFormat;
use crate::server::context::Origin;
use crate::server::keyspace::{EventClasses, Expiry};
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("set", -3, "write denyoom", set).key().help(
        "key value [NX|XX|IFEQ ifeq-value|IFNE ifne-value|IFDEQ ifdeq-digest|IFDNE ifdne-digest] [GET] \
         [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|KEEPTTL]",
        "Stores a string, whatever the key held.",
    ),
    Command::new("setnx", 3, "write denyoom fast", msetnx)
        .key()
        .help("key value", "Stores a string, unless the key exists."),
    Command::new("setex", 4, "write denyoom", |ctx, args| setex(ctx, args, TimeFormat::Seconds))
        .key()
        .help("key seconds value", "Stores a string that expires after some seconds."),
    Command::new("psetex", 4, "write denyoom", |ctx, args| setex(ctx, args, TimeFormat::Milliseconds))
        .key()
        .help("key milliseconds value", "Stores a string that expires after some milliseconds."),
    Command::new("getset", 3, "write denyoom fast", getset)
        .key()
        .help("key value", "Stores a string, and gives back the one it replaced."),
    Command::new("mset", -3, "write denyoom", mset)
        .keys(1, -1, 2)
        .help("key value [key value ...]", "Stores several strings at once."),
    Command::new("msetnx", -3, "write denyoom", msetnx)
        .keys(1, -1, 2)
        .help("key value [key value ...]", "Stores several strings, or none if any of the keys exists."),
    Command::new("msetex", -4, "write denyoom", msetex).counted_keys(1, 2).help(
        "numkeys key value [key value ...] [NX|XX] \
         [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|KEEPTTL]",
        "Stores several strings that expire together, either all of them or none.",
    ),
];

/// NX and XX: whether the keys must exist.
#[derive(Clone, Copy, Default)]
struct Presence(Option<bool>);

impl Presence {
    /// Returns whether the next option was one of the two.
    fn read(&mut self, args: &mut Args) -> Result<bool> {
        let Some(wanted) = args.choice(&[("NX", false), ("XX", true)]) else { return Ok(false) };
        if self.0.replace(wanted) == Some(!wanted) { Err(Error::SYNTAX) } else { Ok(true) }
    }

    fn holds(self, ctx: &Context, key: &Bytes) -> bool {
        self.0.is_none_or(|wanted| wanted == ctx.database().get(key).is_some())
    }
}

fn store(ctx: &mut Context, key: &Bytes, value: &Bytes, expiry: Expiry) {
    if matches!(expiry, Expiry::At(at) if ctx.has_come(at)) {
        ctx.delete(key);
        return;
    }
    ctx.store(key, Text::Whole(value.clone()), expiry, "set");
    if let Expiry::At(_) = expiry {
        ctx.notify(EventClasses::GENERIC, "expire", key);
    }
}

fn set(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, value) = (args.next()?, args.next()?);
    let (mut presence, mut lifetime) = (Presence::default(), Lifetime::default());
    let (mut condition, mut wants_old) = (None, false);
    while !args.is_empty() {
        if args.keyword("GET") {
            wants_old = true;
        } else if let Some(comparison) = Comparison::read(&mut args) {
            // Redis takes NX or XX after a comparison, though not before one.
            if presence.0.is_some() || condition.is_some_and(|(earlier, _)| earlier != comparison) {
                return Err(Error::SYNTAX);
            }
            condition = Some((comparison, args.next()?));
        } else if !presence.read(&mut args)? {
            lifetime.read(&mut args, "KEEPTTL")?;
        }
    }
    let expiry = lifetime.resolve(Expiry::Never, ctx.now(), args.command)?;
    let old = if wants_old { get(ctx, key)? } else { None };
    let passes = presence.holds(ctx, key)
        && condition.map_or(Ok(true), |(comparison, operand)| comparison.holds(ctx, key, operand))?;
    if passes {
        store(ctx, key, value, expiry);
    } else if ctx.origin == Origin::Direct && presence.0 == Some(false) && !presence.holds(ctx, key) {
        let client = ctx.client_id();
        ctx.emit(|| Event::Hindered { client, cause: Cause::KeyExists { key: key.clone() } });
    }
    Ok(if passes && !wants_old { Reply::OK } else { old.into() })
}

fn setex(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    let (key, time, value) = (args.next()?, args.next()?, args.next()?);
    let expiry = Lifetime::Timed(format, time).resolve(Expiry::Never, ctx.now(), args.command)?;
    store(ctx, key, value, expiry);
    Ok(Reply::OK)
}

fn getset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, value) = (args.next()?, args.next()?);
    let old = get(ctx, key)?;
    store(ctx, key, value, Expiry::Never);
    Ok(old.into())
}

/// Returns whether it stored them.
fn store_all(ctx: &mut Context, pairs: &[[Bytes; 2]], presence: Presence, expiry: Expiry) -> bool {
    if !pairs.iter().all(|[key, _]| presence.holds(ctx, key)) {
        return false;
    }
    for [key, value] in pairs {
        match expiry {
            Expiry::At(at) => ctx.store_expiring(key, Text::Whole(value.clone()).into(), at, "set"),
            _ => store(ctx, key, value, expiry),
        }
    }
    true
}

fn mset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    store_all(ctx, args.pairs()?, Presence::default(), Expiry::Never);
    Ok(Reply::OK)
}

fn msetnx(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    Ok(store_all(ctx, args.pairs()?, Presence(Some(false)), Expiry::Never).into())
}

fn msetex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let count = args.integer_in(1..=i32::MAX.into(), Error::new("ERR invalid numkeys value"))? as usize;
    let words = args.take(count * 2).or(Err(Error::new("ERR wrong number of key-value pairs")))?;
    let (mut presence, mut lifetime) = (Presence::default(), Lifetime::default());
    while !args.is_empty() {
        if !presence.read(&mut args)? {
            lifetime.read(&mut args, "KEEPTTL")?;
        }
    }
    let expiry = lifetime.resolve(Expiry::Never, ctx.now(), args.command)?;
    Ok(store_all(ctx, words.as_chunks().0, presence, expiry).into())
}
