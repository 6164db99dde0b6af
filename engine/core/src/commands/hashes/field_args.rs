//! Reads `FIELDS numfields field ...` and the options around it.
//!
//! Redis has three parsers for this, each with its own errors. Two of them take options on either side.

use crate::Millis;
use crate::commands::prelude::*;
use crate::commands::time_format::{TimeFormat, invalid_expire_time};
use crate::server::keyspace::Expiry;

/// Redis keeps a field's deadline in 46 bits.
const LATEST_DEADLINE: Millis = (1 << 46) - 1;

const FIELDS_TWICE: Error = Error::new("ERR FIELDS keyword specified multiple times");
const FIELDS_MISSING: Error = Error::new("ERR missing FIELDS argument");
const TOO_FEW_FIELDS: Error = Error::new("ERR wrong number of arguments");

pub fn read_deadline(args: &mut Args, format: TimeFormat, now: Millis) -> Result<Millis> {
    let time = args.integer()?;
    if time < 0 {
        return Err(Error::new("ERR invalid expire time, must be >= 0"));
    }
    let deadline = format.deadline(time, now).filter(|&deadline| deadline <= LATEST_DEADLINE);
    deadline.ok_or_else(|| invalid_expire_time(args.command))
}

/// When HEXPIRE may replace a field's deadline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    HasNone,
    HasOne,
    Later,
    Sooner,
}

impl Condition {
    pub fn allows(self, old: Option<Millis>, new: Millis) -> bool {
        match self {
            Self::HasNone => old.is_none(),
            Self::HasOne => old.is_some(),
            Self::Later => old.is_some_and(|old| new > old),
            Self::Sooner => old.is_none_or(|old| new < old),
        }
    }
}

/// For the commands that have no options.
pub fn only_fields<'a>(mut args: Args<'a>) -> Result<&'a [Bytes]> {
    if !args.keyword("FIELDS") {
        return Err(Error::new("ERR Mandatory argument FIELDS is missing or not at the right position"));
    }
    if args.count(1, Error::new("ERR Number of fields must be a positive integer"))? != args.unread().len() {
        return Err(Error::new("ERR The `numfields` parameter must match the number of arguments"));
    }
    Ok(args.rest())
}

/// For the HEXPIRE family.
pub fn condition_and_fields<'a>(mut args: Args<'a>) -> Result<(Option<Condition>, &'a [Bytes])> {
    use Condition::{HasNone, HasOne, Later, Sooner};
    let (mut condition, mut has_several, mut fields) = (None, false, None);
    while !args.is_empty() {
        if args.keyword("FIELDS") {
            if fields.is_some() {
                return Err(FIELDS_TWICE);
            }
            if args.unread().len() < 2 {
                return Err(Error::new("ERR FIELDS requires at least numfields and one field argument"));
            }
            let bad_count = Error::new("ERR Parameter `numFields` should be greater than 0");
            fields = Some(counted(&mut args, 1, bad_count)?);
        } else if let Some(new) =
            args.choice(&[("NX", HasNone), ("XX", HasOne), ("GT", Later), ("LT", Sooner)])
        {
            has_several |= condition.replace(new).is_some_and(|old| old != new);
        } else {
            return Err(unknown_argument(args.next()?));
        }
    }
    let fields = fields.ok_or(FIELDS_MISSING)?;
    if has_several {
        return Err(Error::new("ERR Multiple condition flags specified"));
    }
    Ok((condition, fields))
}

/// The arguments of HGETEX and HSETEX.
pub struct ExpiryOptions<'a> {
    pub expiry: Option<Expiry>,
    /// How the deadline was given, and the word that gave it.
    pub time: Option<(TimeFormat, &'a Bytes)>,
    /// True for FXX, and false for FNX.
    pub must_exist: Option<bool>,
    /// For HSETEX, each name is followed by its value.
    pub fields: &'a [Bytes],
}

impl<'a> ExpiryOptions<'a> {
    pub fn read(mut args: Args<'a>, now: Millis) -> Result<Self> {
        let is_setting = args.command.name == "hsetex";
        let (word, meaning) = if is_setting { ("KEEPTTL", Expiry::Keep) } else { ("PERSIST", Expiry::Never) };
        let two_expiries =
            || format!("ERR Only one of EX, PX, EXAT, PXAT or {word} arguments can be specified");
        let (mut expiry, mut time, mut must_exist, mut fields) = (None, None, None, None);
        while !args.is_empty() {
            if args.keyword("FIELDS") {
                if fields.is_some() {
                    return Err(FIELDS_TWICE);
                }
                if args.is_empty() {
                    return Err(args.arity_error());
                }
                let width = if is_setting { 2 } else { 1 };
                fields = Some(counted(&mut args, width, Error::new("ERR invalid number of fields"))?);
            } else if let Some(format) = args.choice(TimeFormat::KEYWORDS) {
                if expiry.is_some() {
                    return Err(two_expiries().into());
                }
                if args.is_empty() {
                    return Err(Error::new("ERR missing expire time"));
                }
                time = Some((format, &args.unread()[0]));
                expiry = Some(Expiry::At(read_deadline(&mut args, format, now)?));
            } else if args.keyword(word) {
                if expiry.replace(meaning).is_some() {
                    return Err(two_expiries().into());
                }
            } else if is_setting && let Some(wanted) = args.choice(&[("FXX", true), ("FNX", false)]) {
                if must_exist.replace(wanted).is_some() {
                    return Err(Error::new("ERR Only one of FXX or FNX arguments can be specified"));
                }
            } else {
                return Err(unknown_argument(args.next()?));
            }
        }
        Ok(Self { expiry, time, must_exist, fields: fields.ok_or(FIELDS_MISSING)? })
    }
}

/// Reads a count, and then `width` words for each.
fn counted<'a>(args: &mut Args<'a>, width: usize, bad_count: Error) -> Result<&'a [Bytes]> {
    let count = args.integer_in(1..=i32::MAX.into(), bad_count)? as usize;
    args.take(count * width).or(Err(TOO_FEW_FIELDS))
}

fn unknown_argument(word: &[u8]) -> Error {
    Error::quoting("ERR unknown argument: ", word, "")
}
