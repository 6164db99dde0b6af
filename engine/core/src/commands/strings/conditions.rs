//! Comparing a string, or its digest, before a write: IFEQ, IFNE, IFDEQ and IFDNE.

use xxhash_rust::xxh3::xxh3_64;

use crate::commands::prelude::*;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("digest", 2, "readonly fast", digest)
        .key()
        .help("key", "Gives a short fingerprint of a string, for IFDEQ and IFDNE to compare."),
    Command::new("delex", -2, "write fast", delex).key().help(
        "key [IFEQ ifeq-value|IFNE ifne-value|IFDEQ ifdeq-digest|IFDNE ifdne-digest]",
        "Deletes a key, but only if its string passes the comparison.",
    ),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    wants_equal: bool,
    by_digest: bool,
}

impl Comparison {
    pub fn read(args: &mut Args) -> Option<Self> {
        let (wants_equal, by_digest) = args.choice(&[
            ("IFEQ", (true, false)),
            ("IFNE", (false, false)),
            ("IFDEQ", (true, true)),
            ("IFDNE", (false, true)),
        ])?;
        Some(Self { wants_equal, by_digest })
    }

    /// A missing key is equal to nothing.
    pub fn holds(self, ctx: &mut Context, key: &Bytes, operand: &Bytes) -> Result<bool> {
        let is_equal = match ctx.peek::<Text>(key)? {
            None => false,
            Some(text) if !self.by_digest => text[..] == operand[..],
            Some(_) if operand.len() != 16 => {
                return Err(Error::new("ERR must be exactly 16 hexadecimal characters"));
            }
            Some(_) => digest_of(ctx, key)?.is_some_and(|digest| operand.is(&digest)),
        };
        Ok(is_equal == self.wants_equal)
    }
}

fn digest_of(ctx: &mut Context, key: &Bytes) -> Result<Option<String>> {
    let Some(text) = ctx.peek::<Text>(key)? else { return Ok(None) };
    let (digest, len) = (xxh3_64(text), text.len());
    ctx.charge_bytes(len);
    Ok(Some(format!("{digest:016x}")))
}

fn digest(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    ctx.read_entry(key);
    Ok(digest_of(ctx, key)?.into())
}

fn delex(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let passes = match args.unread() {
        [] => true,
        [_, operand] => {
            let not_text = Error::new("ERR Key should be of string type if conditions are specified");
            let unknown = Error::new("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
            ctx.read::<Text>(key).or(Err(not_text))?.is_some()
                && Comparison::read(&mut args).ok_or(unknown)?.holds(ctx, key, operand)?
        }
        _ => return Err(args.arity_error()),
    };
    let is_deleted = passes && ctx.delete(key).is_some();
    if is_deleted && ctx.argv.len() > 2 {
        ctx.effect(|_| words!["DEL", key]);
    }
    Ok(is_deleted.into())
}
