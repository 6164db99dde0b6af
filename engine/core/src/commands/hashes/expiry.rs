//! Deadlines of hash fields.

use super::field_args::{ExpiryOptions, condition_and_fields, only_fields, read_deadline};
use crate::Millis;
use crate::commands::prelude::*;
use crate::commands::time_format::TimeFormat::{self, Milliseconds, Seconds, UnixMilliseconds, UnixSeconds};
use crate::server::effects::place_in;
use crate::server::keyspace::{Edit, Expiry};
use crate::value::Hash;

const FIELDS: &str = "key FIELDS numfields field [field ...]";

pub const COMMANDS: &[Command] = &[
    Command::new("hexpire", -6, "write fast", |ctx, args| expire(ctx, args, Seconds)).key().help(
        "key seconds [NX|XX|GT|LT] FIELDS numfields field [field ...]",
        "Makes fields vanish after so many seconds.",
    ),
    Command::new("hpexpire", -6, "write fast", |ctx, args| expire(ctx, args, Milliseconds)).key().help(
        "key milliseconds [NX|XX|GT|LT] FIELDS numfields field [field ...]",
        "Makes fields vanish after so many milliseconds.",
    ),
    Command::new("hexpireat", -6, "write fast", |ctx, args| expire(ctx, args, UnixSeconds)).key().help(
        "key unix-time-seconds [NX|XX|GT|LT] FIELDS numfields field [field ...]",
        "Makes fields vanish at a Unix time, in seconds.",
    ),
    Command::new("hpexpireat", -6, "write fast", |ctx, args| expire(ctx, args, UnixMilliseconds)).key().help(
        "key unix-time-milliseconds [NX|XX|GT|LT] FIELDS numfields field [field ...]",
        "Makes fields vanish at a Unix time, in milliseconds.",
    ),
    Command::new("httl", -5, "readonly fast", |ctx, args| time_left(ctx, args, Seconds))
        .key()
        .help(FIELDS, "Gives the seconds that each field has left."),
    Command::new("hpttl", -5, "readonly fast", |ctx, args| time_left(ctx, args, Milliseconds))
        .key()
        .help(FIELDS, "Gives the milliseconds that each field has left."),
    Command::new("hexpiretime", -5, "readonly fast", |ctx, args| time_left(ctx, args, UnixSeconds))
        .key()
        .help(FIELDS, "Gives the Unix time at which each field vanishes, in seconds."),
    Command::new("hpexpiretime", -5, "readonly fast", |ctx, args| time_left(ctx, args, UnixMilliseconds))
        .key()
        .help(FIELDS, "Gives the Unix time at which each field vanishes, in milliseconds."),
    Command::new("hpersist", -5, "write fast", hpersist).key().help(FIELDS, "Lets fields stay for ever."),
    Command::new("hgetex", -5, "write fast", hgetex).key().help(
        "key [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|PERSIST] \
         FIELDS numfields field [field ...]",
        "Reads fields, and changes when they vanish.",
    ),
    Command::new("hsetex", -6, "write denyoom fast", hsetex).key().help(
        "key [FNX|FXX] [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|KEEPTTL] \
         FIELDS numfields field value [field value ...]",
        "Stores fields, and says when they vanish.",
    ),
];

// What these commands answer for each field.
const NO_FIELD: i64 = -2;
const NO_DEADLINE: i64 = -1;
const REFUSED: i64 = 0;
const CHANGED: i64 = 1;
const DELETED: i64 = 2;

/// Gives fields one new deadline, or none, and reports them together.
struct Rescheduling<'a> {
    deadline: Option<Millis>,
    is_past: bool,
    changed: Vec<&'a Bytes>,
}

impl<'a> Rescheduling<'a> {
    fn new(deadline: Option<Millis>, ctx: &Context) -> Self {
        Self { deadline, is_past: deadline.is_some_and(|at| ctx.has_come(at)), changed: Vec::new() }
    }

    fn apply(&mut self, hash: &mut Hash, name: &'a Bytes) -> i64 {
        if hash.get(name).is_none() {
            return NO_FIELD;
        }
        if self.is_past {
            hash.remove(name);
        } else if !hash.set_deadline(name, self.deadline) {
            return NO_DEADLINE;
        }
        self.changed.push(name);
        if self.is_past { DELETED } else { CHANGED }
    }

    fn report(&self, edit: &mut Edit) {
        let event = match self.deadline {
            None => "hpersist",
            Some(_) if self.is_past => "hdel",
            Some(_) => "hexpire",
        };
        edit.changed_fields(event, self.changed.iter().copied());
    }

    /// `rewrite` gives the effect, unless nothing changed or the fields were deleted.
    fn send_effects(&self, ctx: &mut Context, key: &Bytes, rewrite: &dyn Fn(&[Bytes]) -> Vec<Bytes>) {
        if self.is_past {
            self.changed.iter().for_each(|&name| ctx.effect(|_| words!["HDEL", key, name]));
        } else if !self.changed.is_empty() {
            ctx.effect(rewrite);
        }
    }
}

/// Edits the hash, or answers `missing` for each field if there is none.
fn update_fields(
    ctx: &mut Context,
    key: &Bytes,
    names: &[Bytes],
    missing: Reply,
    work: impl FnOnce(&mut Hash, &mut Edit) -> Result<Reply>,
) -> Result<Reply> {
    Ok(ctx.update(key, work)?.unwrap_or_else(|| Reply::Array(vec![missing; names.len()])))
}

fn expire(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    let key = args.next()?;
    ctx.peek::<Hash>(key)?;
    let deadline = read_deadline(&mut args, format, ctx.now())?;
    let (condition, names) = condition_and_fields(args)?;
    let mut rescheduling = Rescheduling::new(Some(deadline), ctx);
    let reply = update_fields(ctx, key, names, NO_FIELD.into(), |hash, edit| {
        hash.allow_deadlines();
        let reply = Reply::array(names.iter().map(|name| match (hash.fields().get(name), condition) {
            (Some(field), Some(condition)) if !condition.allows(field.expires_at, deadline) => REFUSED,
            _ => rescheduling.apply(hash, name),
        }));
        rescheduling.report(edit);
        Ok(reply)
    });
    rescheduling.send_effects(ctx, key, &|argv| {
        let (first, changed) = (place_in(argv, &names[0]), &rescheduling.changed);
        let mut words = argv.to_vec();
        if format != UnixMilliseconds {
            (words[0], words[2]) = ("HPEXPIREAT".into(), deadline.into());
        }
        words.splice(first - 1..first + names.len(), words![changed.len() as i64; changed.iter().copied()]);
        words
    });
    reply
}

fn time_left(ctx: &mut Context, mut args: Args, format: TimeFormat) -> Result<Reply> {
    let now = ctx.now();
    let hash = ctx.read::<Hash>(args.next()?)?;
    let fields = only_fields(args)?.iter().map(|name| hash?.fields().get(name));
    Ok(Reply::array(fields.map(|field| match field {
        None => NO_FIELD,
        Some(field) => field.expires_at.map_or(NO_DEADLINE, |at| format.rounded_up(at, now)),
    })))
}

fn hpersist(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    ctx.peek::<Hash>(key)?;
    let names = only_fields(args)?;
    let mut rescheduling = Rescheduling::new(None, ctx);
    update_fields(ctx, key, names, NO_FIELD.into(), |hash, edit| {
        let reply = Reply::array(names.iter().map(|name| rescheduling.apply(hash, name)));
        rescheduling.report(edit);
        edit.count_as(1);
        Ok(reply)
    })
}

fn hgetex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    ctx.peek::<Hash>(key)?;
    let ExpiryOptions { expiry, fields: names, .. } = ExpiryOptions::read(args, ctx.now())?;
    let deadline = if let Some(Expiry::At(at)) = expiry { Some(at) } else { None };
    let mut rescheduling = Rescheduling::new(deadline, ctx);
    let reply = update_fields(ctx, key, names, Reply::Nil, |hash, edit| {
        if expiry.is_none() {
            return Ok(Reply::array(names.iter().map(|name| hash.get(name))));
        }
        hash.allow_deadlines();
        let reply = Reply::array(names.iter().map(|name| {
            let value = hash.get(name).cloned();
            rescheduling.apply(hash, name);
            value
        }));
        rescheduling.report(edit);
        Ok(reply)
    });
    rescheduling.send_effects(ctx, key, &|_| match deadline {
        Some(at) => words!["HPEXPIREAT", key, at, "FIELDS", names.len() as i64; names],
        None => words!["HPERSIST", key, "FIELDS", names.len() as i64; names],
    });
    reply
}

fn hsetex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let ExpiryOptions { expiry, time, must_exist, fields } = ExpiryOptions::read(args, ctx.now())?;
    let (pairs, _) = fields.as_chunks();
    let deadline = if let Some(Expiry::At(at)) = expiry { Some(at) } else { None };
    let mut rescheduling = Rescheduling::new(deadline, ctx);
    let reply = ctx.upsert(key, |hash: &mut Hash, edit| {
        if must_exist.is_some_and(|wanted| pairs.iter().any(|[name, _]| hash.get(name).is_some() != wanted)) {
            return Ok(false.into());
        }
        hash.make_room(pairs, edit.config);
        edit.changed_fields("hset", pairs.iter().map(|[name, _]| name));
        if deadline.is_some() {
            hash.allow_deadlines();
            for [name, value] in pairs {
                hash.insert(name, value, Expiry::Keep, edit.config);
                rescheduling.apply(hash, name);
            }
            rescheduling.report(edit);
            edit.count_as(pairs.len());
        } else {
            for [name, value] in pairs {
                hash.insert(name, value, expiry.unwrap_or(Expiry::Never), edit.config);
            }
        }
        Ok(true.into())
    });
    if let Some(((format, time), at)) = time.zip(deadline) {
        rescheduling.send_effects(ctx, key, &|argv| format.made_exact(argv, time, at));
    }
    reply
}
