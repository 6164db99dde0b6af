//! The four ways to state a deadline, for keys and for the fields of a hash.

use TimeFormat::{Milliseconds, Seconds, UnixMilliseconds, UnixSeconds};

use super::prelude::*;
use crate::server::effects::place_in;
use crate::{Bytes, Millis};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TimeFormat {
    Seconds,
    Milliseconds,
    UnixSeconds,
    UnixMilliseconds,
}

impl TimeFormat {
    pub const KEYWORDS: &[(&str, Self)] =
        &[("EX", Seconds), ("PX", Milliseconds), ("EXAT", UnixSeconds), ("PXAT", UnixMilliseconds)];

    /// Nothing if it overflows.
    pub fn deadline(self, time: i64, now: Millis) -> Option<Millis> {
        let (unit, origin) = self.unit_and_origin(now);
        time.checked_mul(unit)?.checked_add(origin)
    }

    /// A key's deadline, as TTL gives it.
    pub fn nearest(self, deadline: Millis, now: Millis) -> i64 {
        let (unit, origin) = self.unit_and_origin(now);
        let span = deadline.saturating_sub(origin).max(0);
        span / unit + i64::from(span % unit * 2 >= unit)
    }

    /// A field's deadline, as HTTL gives it.
    pub fn rounded_up(self, deadline: Millis, now: Millis) -> i64 {
        let (unit, origin) = self.unit_and_origin(now);
        (deadline - origin + unit - 1) / unit
    }

    fn unit_and_origin(self, now: Millis) -> (Millis, Millis) {
        match self {
            Seconds => (1000, now),
            Milliseconds => (1, now),
            UnixSeconds => (1000, 0),
            UnixMilliseconds => (1, 0),
        }
    }

    /// The effect of a command in which this format's keyword is followed by `time`: it has `PXAT deadline` there.
    pub fn made_exact(self, argv: &[Bytes], time: &Bytes, deadline: Millis) -> Vec<Bytes> {
        let (mut words, at) = (argv.to_vec(), place_in(argv, time));
        if self != Self::UnixMilliseconds {
            (words[at - 1], words[at]) = ("PXAT".into(), deadline.into());
        }
        words
    }
}

pub fn invalid_expire_time(command: &Command) -> Error {
    format!("ERR invalid expire time in '{}' command", command.name).into()
}
