//! Storing whole strings: SET and its relatives.

use super::conditions::Comparison;
use super::lifetime::Lifetime;
use super::read::get;
use crate::Event;
use crate::cause::Cause;
use crate::commands::prelude::*;
use crate::commands::time_format::TimeFormat;
use crate::server::context::Origin;
use crate::server::effects::LAZY_REMOVAL;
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

    fn holds_for_all(self, ctx: &Context, pairs: &[[Bytes; 2]]) -> bool {
        pairs.iter().all(|[key, _]| self.holds(ctx, key))
    }
}

/// Returns false if the deadline has come, so that it deleted the key instead.
fn store(ctx: &mut Context, key: &Bytes, value: &Bytes, expiry: Expiry) -> bool {
    if matches!(expiry, Expiry::At(at) if ctx.has_come(at)) {
        if ctx.delete(key).is_some() {
            ctx.removal_effect(key, LAZY_REMOVAL);
        }
        return false;
    }
    ctx.store(key, Text::Whole(value.clone()), expiry, "set");
    if let Expiry::At(_) = expiry {
        ctx.notify(EventClasses::GENERIC, "expire", key);
    }
    true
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
        match (store(ctx, key, value, expiry), expiry) {
            (false, _) => {}
            (true, Expiry::At(_)) if lifetime.is_exact() => {}
            (true, Expiry::At(at)) => ctx.effect(|_| words!["SET", key, value, "PXAT", at]),
            (true, _) if wants_old => ctx.effect(without_get),
            (true, _) => {}
        }
    } else if ctx.origin == Origin::Direct && presence.0 == Some(false) && !presence.holds(ctx, key) {
        let client = ctx.client_id();
        ctx.emit(|| Event::Hindered { client, cause: Cause::KeyExists { key: key.clone() } });
    }
    Ok(if passes && !wants_old { Reply::OK } else { old.into() })
}

/// Whoever obeys a SET has no use for the old value.
fn without_get(argv: &[Bytes]) -> Vec<Bytes> {
    let (mut words, mut is_operand) = (argv[..3].to_vec(), false);
    for word in &argv[3..] {
        words.extend((is_operand || !word.is("GET")).then(|| word.clone()));
        // What follows IFEQ and its kin may spell anything.
        is_operand = !is_operand && word[..2].eq_ignore_ascii_case(b"IF");
    }
    words
}

fn setex(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    let (key, time, value) = (args.next()?, args.next()?, args.next()?);
    let expiry = Lifetime::Timed(format, time).resolve(Expiry::Never, ctx.now(), args.command)?;
    if let (true, Expiry::At(at)) = (store(ctx, key, value, expiry), expiry) {
        ctx.effect(|_| words!["SET", key, value, "PXAT", at]);
    }
    Ok(Reply::OK)
}

fn getset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, value) = (args.next()?, args.next()?);
    let old = get(ctx, key)?;
    store(ctx, key, value, Expiry::Never);
    ctx.effect(|_| words!["SET", key, value]);
    Ok(old.into())
}

fn store_all(ctx: &mut Context, pairs: &[[Bytes; 2]], expiry: Expiry) {
    for [key, value] in pairs {
        match expiry {
            Expiry::At(at) => ctx.store_expiring(key, Text::Whole(value.clone()).into(), at, "set"),
            _ => _ = store(ctx, key, value, expiry),
        }
    }
}

fn mset(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    store_all(ctx, args.pairs()?, Expiry::Never);
    Ok(Reply::OK)
}

fn msetnx(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let pairs = args.pairs()?;
    let passes = Presence(Some(false)).holds_for_all(ctx, pairs);
    if passes {
        store_all(ctx, pairs, Expiry::Never);
    }
    Ok(passes.into())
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
    let pairs = words.as_chunks().0;
    let passes = presence.holds_for_all(ctx, pairs);
    if passes {
        // This comes first, since a key whose deadline has come has an effect of its own.
        match (lifetime, expiry) {
            (
                Lifetime::Timed(format @ (TimeFormat::Seconds | TimeFormat::Milliseconds), time),
                Expiry::At(at),
            ) => {
                ctx.effect(|argv| format.made_exact(argv, time, at));
            }
            _ => ctx.force_effect(Targets::all()),
        }
        store_all(ctx, pairs, expiry);
    }
    Ok(passes.into())
}
