//! SCAN, and the cursor that it shares with SSCAN, HSCAN and ZSCAN.
//!
//! A cursor is the number of positions still to visit, and a scan walks down from the top. Removing from
//! a [`crate::shared::SharedDict`] only moves its last element down, so whatever stays for the whole scan is seen.

use std::ops::Range;

use super::prelude::*;
use crate::glob::Matcher;
use crate::number::parse_integer;

pub const COMMANDS: &[Command] = &[Command::new("scan", -2, "readonly", scan).help(
    "cursor [MATCH pattern] [COUNT count] [TYPE type]",
    "Walks through the keys, a few for each call.",
)];

pub struct Scan<'a> {
    cursor: u64,
    count: u64,
    pattern: Option<&'a Bytes>,
    matcher: Matcher,
    type_name: Option<&'a Bytes>,
    pub no_values: bool,
}

impl<'a> Scan<'a> {
    /// Reads the cursor alone: for a missing key, Redis answers without looking at the options.
    pub fn start(args: &mut Args) -> Result<Self> {
        let cursor = parse_cursor(args.next()?).ok_or(Error::new("ERR invalid cursor"))?;
        Ok(Self {
            cursor,
            count: 10,
            pattern: None,
            matcher: Matcher::default(),
            type_name: None,
            no_values: false,
        })
    }

    pub fn read_options(&mut self, mut args: Args<'a>) -> Result<()> {
        while !args.is_empty() {
            if args.keyword("COUNT") {
                self.count =
                    u64::try_from(args.integer()?).ok().filter(|&count| count > 0).ok_or(Error::SYNTAX)?;
            } else if args.keyword("MATCH") {
                self.pattern = Some(args.next()?);
            } else if args.command.name == "scan" && args.keyword("TYPE") {
                self.type_name = Some(args.next()?);
            } else if args.keyword("NOVALUES") {
                if args.command.name != "hscan" {
                    return Err(Error::new("ERR NOVALUES option can only be used in HSCAN"));
                }
                self.no_values = true;
            } else {
                return Err(Error::SYNTAX);
            }
        }
        Ok(())
    }

    /// The positions to visit in a table of `len`. Their start is the next cursor.
    /// A compactly encoded value comes whole instead, whatever the cursor and the count.
    pub fn positions(&self, len: usize) -> Range<usize> {
        let end = if self.cursor == 0 { len as u64 } else { self.cursor.min(len as u64) };
        end.saturating_sub(self.count) as usize..end as usize
    }

    pub fn selects(&self, name: &[u8]) -> bool {
        self.pattern.is_none_or(|pattern| self.matcher.selects(pattern, name))
    }

    /// Pays for the visit, and replies.
    pub fn finish(self, ctx: &mut Context, visited: Range<usize>, found: Vec<Reply>) -> Result<Reply> {
        ctx.charge(visited.len());
        self.matcher.settle(ctx)?;
        Ok(Self::reply(visited.start, found))
    }

    pub fn reply(next_cursor: usize, found: Vec<Reply>) -> Reply {
        Reply::Array(vec![Reply::bulk(next_cursor as i64), Reply::Array(found)])
    }
}

/// Redis refuses a plain negative integer, and leaves other spellings to C's `strtoull`, which wraps around.
fn parse_cursor(text: &[u8]) -> Option<u64> {
    if let Some(number) = parse_integer(text) {
        return number.try_into().ok();
    }
    let number: i128 = str::from_utf8(text.trim_ascii_start()).ok()?.parse().ok()?;
    (number.unsigned_abs() <= u64::MAX.into()).then_some(number as u64)
}

fn scan(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let mut scan = Scan::start(&mut args)?;
    scan.read_options(args)?;
    let positions = scan.positions(ctx.database().entries().len());
    let found = ctx.database().entries().range(positions.clone()).filter(|(key, entry)| {
        scan.selects(key) && scan.type_name.is_none_or(|name| name.is(entry.value.type_name()))
    });
    let found = found.map(|(key, _)| key.into()).collect();
    scan.finish(ctx, positions, found)
}
