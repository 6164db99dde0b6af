//! A cursor over a command's arguments, so that a handler reads like the command's syntax.

use std::ops::RangeInclusive;

use super::Command;
use crate::error::{Error, Result};
use crate::number::{parse_float, parse_integer};
use crate::server::keyspace::DATABASES;
use crate::{Bytes, Millis, limits};

#[derive(Clone)]
pub struct Args<'a> {
    pub command: &'static Command,
    unread: &'a [Bytes],
}

impl<'a> Args<'a> {
    pub fn new(command: &'static Command, argv: &'a [Bytes]) -> Self {
        let name_words = if command.is_subcommand { 2 } else { 1 };
        Self { command, unread: &argv[name_words..] }
    }

    /// What is left, without reading it.
    pub fn unread(&self) -> &'a [Bytes] {
        self.unread
    }

    pub fn is_empty(&self) -> bool {
        self.unread.is_empty()
    }

    pub fn next(&mut self) -> Result<&'a Bytes> {
        self.optional().ok_or(Error::SYNTAX)
    }

    pub fn optional(&mut self) -> Option<&'a Bytes> {
        self.unread.split_off_first()
    }

    pub fn take(&mut self, count: usize) -> Result<&'a [Bytes]> {
        self.unread.split_off(..count).ok_or(Error::SYNTAX)
    }

    pub fn rest(&mut self) -> &'a [Bytes] {
        std::mem::take(&mut self.unread)
    }

    /// The rest, as names that are each looked for in a whole table.
    pub fn lookups(&mut self) -> Result<&'a [Bytes]> {
        if self.unread.len() > limits::LOOKUPS {
            return Err(format!("ERR the arguments exceed Resplay's limit of {}", limits::LOOKUPS).into());
        }
        Ok(self.rest())
    }

    /// The rest, two at a time. An odd one out is an arity error, as for MSET and HSET.
    pub fn pairs(&mut self) -> Result<&'a [[Bytes; 2]]> {
        match self.rest().as_chunks() {
            (pairs, []) => Ok(pairs),
            _ => Err(self.arity_error()),
        }
    }

    /// Reads the next argument only if it is `word`, in any letter case.
    pub fn keyword(&mut self, word: &str) -> bool {
        self.choice(&[(word, ())]).is_some()
    }

    /// Reads the next argument only if it is one of the words, and gives that word's meaning.
    pub fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let next = self.unread.first()?;
        let (_, meaning) = choices.iter().find(|(word, _)| next.is(word))?;
        self.optional();
        Some(*meaning)
    }

    pub fn integer(&mut self) -> Result<i64> {
        parse_integer(self.next()?).ok_or(Error::NOT_INTEGER)
    }

    /// An integer in `range`, with one `error` for anything else.
    pub fn integer_in(&mut self, range: RangeInclusive<i64>, error: Error) -> Result<i64> {
        parse_integer(self.next()?).filter(|number| range.contains(number)).ok_or(error)
    }

    /// An integer in `range`, with Redis's general errors.
    pub fn bounded(&mut self, range: RangeInclusive<i64>) -> Result<i64> {
        let number = self.integer()?;
        if !range.contains(&number) {
            let (min, max) = range.into_inner();
            return Err(format!("ERR value is out of range, value must between {min} and {max}").into());
        }
        Ok(number)
    }

    /// A count of at least `min`. One that does not fit a `usize` is more than any collection holds anyway.
    pub fn count(&mut self, min: i64, error: Error) -> Result<usize> {
        Ok(usize::try_from(self.integer_in(min..=i64::MAX, error)?).unwrap_or(usize::MAX))
    }

    /// Reads a final `[count]`, as SPOP and ZPOPMIN take.
    pub fn last_count(&mut self) -> Result<Option<usize>> {
        match self.unread {
            [] => Ok(None),
            [_] => self.count(0, Error::NOT_POSITIVE).map(Some),
            _ => Err(Error::SYNTAX),
        }
    }

    /// Reads `numkeys key [key ...] end [COUNT count]`, as LMPOP and ZMPOP take.
    pub fn multi_pop<End: Copy>(&mut self, ends: &[(&str, End)]) -> Result<(&'a [Bytes], End, usize)> {
        let key_count = self.count(1, Error::NUMKEYS_TOO_SMALL)?;
        let (keys, end) = (self.take(key_count)?, self.choice(ends).ok_or(Error::SYNTAX)?);
        let count = if self.keyword("COUNT") {
            self.count(1, Error::new("ERR count should be greater than 0"))?
        } else {
            1
        };
        self.finish().and(Ok((keys, end, count)))
    }

    pub fn float(&mut self) -> Result<f64> {
        parse_float(self.next()?).ok_or(Error::NOT_FLOAT)
    }

    pub fn database(&mut self) -> Result<u8> {
        let index = self.bounded(i32::MIN.into()..=i32::MAX.into())?;
        u8::try_from(index)
            .ok()
            .filter(|&db| db < DATABASES)
            .ok_or(Error::new("ERR DB index is out of range"))
    }

    /// Reads a blocking command's timeout in seconds, where 0 means for ever.
    pub fn deadline(&mut self, now: Millis) -> Result<Option<Millis>> {
        let seconds =
            parse_float(self.next()?).ok_or(Error::new("ERR timeout is not a float or out of range"))?;
        // Without the slack, 1.1 s would round up to 1101 ms.
        let millis = (seconds * 1000.0 * (1.0 - f64::EPSILON)).ceil();
        if millis < 0.0 {
            return Err(Error::new("ERR timeout is negative"));
        }
        let deadline = now.checked_add(millis as Millis).filter(|_| millis < Millis::MAX as f64);
        Ok(Some(deadline.ok_or(Error::new("ERR timeout is out of range"))?).filter(|_| millis > 0.0))
    }

    /// Reads `[ASYNC|SYNC]` to the end. ASYNC only frees the memory on another thread, which no client can see.
    pub fn flush_mode(mut self) -> Result<()> {
        self.choice(&[("ASYNC", ()), ("SYNC", ())]);
        self.finish()
    }

    /// As [`Self::deadline`], for a timeout in whole milliseconds.
    pub fn deadline_in_millis(&mut self, now: Millis) -> Result<Option<Millis>> {
        match self.integer().map_err(|_| Error::new("ERR timeout is not an integer or out of range"))? {
            ..0 => Err(Error::new("ERR timeout is negative")),
            0 => Ok(None),
            span => now.checked_add(span).map(Some).ok_or(Error::new("ERR timeout is out of range")),
        }
    }

    /// Anything left over is a syntax error.
    pub fn finish(&self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { Err(Error::SYNTAX) }
    }

    pub fn arity_error(&self) -> Error {
        Error::arity(self.command.name)
    }

    /// What Redis says to a subcommand that got arguments it cannot use. `typed` is its name as sent.
    pub fn subcommand_error(&self, typed: &[u8]) -> Error {
        let advice =
            format!("'. Try {} HELP.", self.command.parent().unwrap_or_default().to_ascii_uppercase());
        Error::quoting("ERR unknown subcommand or wrong number of arguments for '", typed, &advice)
    }
}
