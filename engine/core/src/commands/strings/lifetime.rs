//! The options that say how long a string lives: EX, PX, EXAT, PXAT, KEEPTTL and PERSIST.

use crate::Millis;
use crate::commands::prelude::*;
use crate::commands::time_format::{TimeFormat, invalid_expire_time};
use crate::number::parse_integer;
use crate::server::keyspace::Expiry;

/// The time stays text at first, because Redis finds every syntax error before it reads the number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Lifetime<'a> {
    #[default]
    Unstated,
    /// KEEPTTL or PERSIST: whichever the command does not do by default.
    Opposite,
    Timed(TimeFormat, &'a Bytes),
}

impl<'a> Lifetime<'a> {
    /// Reads the next option, which must be one of these. One may be repeated, but two may not be mixed.
    pub fn read(&mut self, args: &mut Args<'a>, opposite: &str) -> Result<()> {
        *self = match (*self, args.choice(TimeFormat::KEYWORDS)) {
            (Self::Unstated, Some(format)) => Self::Timed(format, args.next()?),
            (Self::Timed(earlier, _), Some(format)) if earlier == format => Self::Timed(format, args.next()?),
            (Self::Unstated | Self::Opposite, None) if args.keyword(opposite) => Self::Opposite,
            _ => return Err(Error::SYNTAX),
        };
        Ok(())
    }

    /// Whether it is PXAT, which means the same wherever and whenever it runs.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Timed(TimeFormat::UnixMilliseconds, _))
    }

    /// `default` is what the command does when nothing is stated.
    pub fn resolve(self, default: Expiry, now: Millis, command: &Command) -> Result<Expiry> {
        match self {
            Self::Unstated => Ok(default),
            Self::Opposite => Ok(if default == Expiry::Keep { Expiry::Never } else { Expiry::Keep }),
            Self::Timed(format, time) => {
                let time = parse_integer(time).ok_or(Error::NOT_INTEGER)?;
                let deadline = format.deadline(time, now).filter(|_| time > 0);
                deadline.map(Expiry::At).ok_or_else(|| invalid_expire_time(command))
            }
        }
    }
}

/// The deadline to set or clear, if `expiry` changes anything for a key that has the deadline `current`.
pub fn change(expiry: Expiry, current: Option<Millis>) -> Option<Option<Millis>> {
    match expiry {
        Expiry::Keep => None,
        Expiry::Never => current.map(|_| None),
        Expiry::At(at) => Some(Some(at)),
    }
}
