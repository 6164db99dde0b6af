//! Strings that hold a number.

use super::lifetime::{self, Lifetime};
use crate::commands::prelude::*;
use crate::long_double::LongDouble;
use crate::number::parse_integer;
use crate::server::effects::LAZY_EXPIRY;
use crate::server::keyspace::Expiry;
use crate::value::Text;

const FLAGS: &str = "write denyoom fast";

pub const COMMANDS: &[Command] = &[
    Command::new("incr", 2, FLAGS, |ctx, mut args| add(ctx, args.next()?, 1))
        .key()
        .help("key", "Adds one to an integer, which starts at 0."),
    Command::new("decr", 2, FLAGS, |ctx, mut args| add(ctx, args.next()?, -1))
        .key()
        .help("key", "Takes one from an integer, which starts at 0."),
    Command::new("incrby", 3, FLAGS, |ctx, mut args| add(ctx, args.next()?, args.integer()?))
        .key()
        .help("key increment", "Adds to an integer, which starts at 0."),
    Command::new("decrby", 3, FLAGS, decrby)
        .key()
        .help("key decrement", "Takes from an integer, which starts at 0."),
    Command::new("incrbyfloat", 3, FLAGS, incrbyfloat)
        .key()
        .help("key increment", "Adds to a number that may have a fraction."),
    Command::new("increx", -2, FLAGS, increx).key().help(
        "key [BYFLOAT float|BYINT integer] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] \
         [EX seconds|PX milliseconds|EXAT unix-time-seconds|PXAT unix-time-milliseconds|PERSIST] [ENX]",
        "Adds to a number within bounds and sets its expiry, then gives the result and what was really added.",
    ),
];

/// What differs between counting in integers and in floats.
trait Number: Copy + Ord {
    const ZERO: Self;
    const EVENT: &'static str;
    /// Ends the error for something that is not such a number.
    const COMPLAINT: &'static str;
    const TOO_FAR: &'static str;

    fn parse(text: &[u8]) -> Option<Self>;
    fn limits() -> (Self, Self);
    fn plus(self, other: Self) -> Option<Self>;
    fn minus(self, other: Self) -> Option<Self>;
    fn text(self) -> Text;
    fn reply(self) -> Reply;

    fn named(name: &str, text: &[u8]) -> Result<Self> {
        Self::parse(text).ok_or_else(|| format!("ERR {name} is not {}", Self::COMPLAINT).into())
    }

    fn load(ctx: &Context, key: &Bytes) -> Result<Self> {
        ctx.peek::<Text>(key)?.map_or(Ok(Self::ZERO), |text| Self::named("value", text))
    }

    fn save(self, ctx: &mut Context, key: &Bytes) -> Result<()> {
        ctx.upsert(key, |text: &mut Text, edit| {
            *text = self.text();
            edit.changed(Self::EVENT, 1);
            Ok(())
        })
    }
}

impl Number for i64 {
    const ZERO: Self = 0;
    const EVENT: &'static str = "incrby";
    const COMPLAINT: &'static str = "an integer or out of range";
    const TOO_FAR: &'static str = "ERR applied increment would overflow";

    fn parse(text: &[u8]) -> Option<Self> {
        parse_integer(text)
    }

    fn limits() -> (Self, Self) {
        (Self::MIN, Self::MAX)
    }

    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.checked_sub(other)
    }

    fn text(self) -> Text {
        Text::Whole(self.into())
    }

    fn reply(self) -> Reply {
        self.into()
    }
}

impl Number for LongDouble {
    const ZERO: Self = Self::ZERO;
    const EVENT: &'static str = "incrbyfloat";
    const COMPLAINT: &'static str = "a valid float";
    const TOO_FAR: &'static str = "ERR applied increment would be Infinity";

    fn parse(text: &[u8]) -> Option<Self> {
        Self::parse(text)
    }

    fn limits() -> (Self, Self) {
        (Self::MAX.negated(), Self::MAX)
    }

    fn plus(self, other: Self) -> Option<Self> {
        self.checked_add(other)
    }

    fn minus(self, other: Self) -> Option<Self> {
        self.checked_add(other.negated())
    }

    fn text(self) -> Text {
        Text::Decimal(self.to_string().into())
    }

    fn reply(self) -> Reply {
        Reply::Decimal(self.to_string().into())
    }
}

fn add(ctx: &mut Context, key: &Bytes, increment: i64) -> Result<Reply> {
    let sum = i64::load(ctx, key)?.plus(increment);
    let sum = sum.ok_or(Error::SUM_OVERFLOWS)?;
    sum.save(ctx, key)?;
    Ok(sum.into())
}

fn decrby(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, decrement) = (args.next()?, args.integer()?);
    add(ctx, key, decrement.checked_neg().ok_or(Error::new("ERR decrement would overflow"))?)
}

fn incrbyfloat(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let (key, increment) = (args.next()?, args.next()?);
    let sum = LongDouble::load(ctx, key)?.plus(LongDouble::named("value", increment)?);
    let sum = sum.ok_or(Error::SUM_NOT_FINITE)?;
    sum.save(ctx, key)?;
    let sum = sum.text().to_bytes();
    // Another machine's floats may round differently.
    ctx.effect(|_| words!["SET", key, &sum, "KEEPTTL"]);
    Ok(sum.into())
}

#[derive(Default)]
struct IncrexOptions<'a> {
    lower: Option<&'a Bytes>,
    upper: Option<&'a Bytes>,
    saturates: bool,
    lifetime: Lifetime<'a>,
    /// ENX: a key that already has a deadline keeps it.
    keeps_deadline: bool,
}

fn increx(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let (mut by_integer, mut by_float) = (None, None);
    let mut options = IncrexOptions::default();
    while !args.is_empty() {
        let needs_increment = by_integer.is_none() && by_float.is_none();
        if needs_increment && args.keyword("BYINT") {
            by_integer = Some(i64::named("Increment", args.next()?)?);
        } else if needs_increment && args.keyword("BYFLOAT") {
            let increment = Some(LongDouble::named("Increment", args.next()?)?).filter(|by| by.is_finite());
            by_float = Some(increment.ok_or(Error::new("ERR BYFLOAT increment cannot be Infinity"))?);
        } else if options.lower.is_none() && args.keyword("LBOUND") {
            options.lower = Some(args.next()?);
        } else if options.upper.is_none() && args.keyword("UBOUND") {
            options.upper = Some(args.next()?);
        } else if !options.saturates && args.keyword("SATURATE") {
            options.saturates = true;
        } else if !options.keeps_deadline && args.keyword("ENX") {
            options.keeps_deadline = true;
        } else if options.lifetime == Lifetime::Unstated {
            options.lifetime.read(&mut args, "PERSIST")?;
        } else {
            return Err(Error::SYNTAX);
        }
        if options.keeps_deadline && options.lifetime == Lifetime::Opposite {
            return Err(Error::SYNTAX);
        }
    }
    match by_float {
        Some(increment) => add_within_bounds(ctx, args.command, key, increment, &options),
        None => add_within_bounds(ctx, args.command, key, by_integer.unwrap_or(1), &options),
    }
}

fn add_within_bounds<N: Number>(
    ctx: &mut Context,
    command: &Command,
    key: &Bytes,
    increment: N,
    options: &IncrexOptions,
) -> Result<Reply> {
    let (min, max) = N::limits();
    let lower = options.lower.map_or(Ok(min), |text| N::named("LBOUND", text))?;
    let upper = options.upper.map_or(Ok(max), |text| N::named("UBOUND", text))?;
    if lower > upper {
        return Err(Error::new("ERR LBOUND can't be greater than UBOUND"));
    }
    if options.keeps_deadline && options.lifetime == Lifetime::Unstated {
        return Err(Error::new("ERR ENX flag requires an expiration"));
    }
    let expiry = options.lifetime.resolve(Expiry::Keep, ctx.now(), command)?;
    let old = N::load(ctx, key)?;
    if !(min..=max).contains(&old) {
        return Err(Error::new("ERR value cannot be Infinity"));
    }
    let new = match old.plus(increment) {
        Some(sum) if (lower..=upper).contains(&sum) => sum,
        _ if !options.saturates => return Ok(Reply::array([old.reply(), N::ZERO.reply()])),
        Some(sum) => sum.clamp(lower, upper),
        None if increment > N::ZERO => upper,
        None => lower,
    };
    let applied = new.minus(old).ok_or(Error::new(N::TOO_FAR))?;
    let current = ctx.expires_at(key);
    let change = lifetime::change(expiry, current).filter(|_| !(options.keeps_deadline && current.is_some()));
    if change.flatten().is_some_and(|at| ctx.has_come(at)) {
        if ctx.delete(key).is_some() {
            ctx.removal_effect(key, LAZY_EXPIRY);
        }
    } else {
        new.save(ctx, key)?;
        if let Some(deadline) = change {
            ctx.amend_expiry(key, deadline);
        }
        ctx.effect(|_| match change.flatten() {
            Some(at) => words!["SET", key, new.text().to_bytes(), "PXAT", at],
            None if expiry == Expiry::Never => words!["SET", key, new.text().to_bytes()],
            None => words!["SET", key, new.text().to_bytes(), "KEEPTTL"],
        });
    }
    Ok(Reply::array([new.reply(), applied.reply()]))
}
