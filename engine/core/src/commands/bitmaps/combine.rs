//! BITOP: one string from several, bit by bit.

use crate::commands::prelude::*;
use crate::limits;
use crate::server::keyspace::Expiry;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[Command::new("bitop", -4, "write denyoom", bitop).keys(2, -1, 1).help(
    "<AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE> destkey key [key ...]",
    "Combines strings bit by bit, and stores the result.",
)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    And,
    Or,
    Xor,
    Not,
    /// The bits of the first string that no other has.
    Diff,
    /// The bits of the others that the first lacks.
    Diff1,
    /// The bits of the first that another has too.
    AndOr,
    /// The bits that exactly one string has.
    One,
}

use Operation::{And, AndOr, Diff, Diff1, Not, One, Or, Xor};

const OPERATIONS: &[(&str, Operation)] = &[
    ("AND", And),
    ("OR", Or),
    ("XOR", Xor),
    ("NOT", Not),
    ("DIFF", Diff),
    ("DIFF1", Diff1),
    ("ANDOR", AndOr),
    ("ONE", One),
];

fn bitop(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let operation = args.choice(OPERATIONS).ok_or(Error::SYNTAX)?;
    let (target, keys) = (args.next()?, args.rest());
    match (operation, keys.len()) {
        (Not, 2..) => return Err(Error::new("ERR BITOP NOT must be called with a single source key.")),
        (Diff | Diff1 | AndOr, 1) => {
            let name = ctx.argv[1].to_ascii_uppercase();
            return Err(Error::quoting(
                "ERR BITOP ",
                &name,
                " must be called with at least two source keys.",
            ));
        }
        _ => {}
    }
    let sources: Vec<&[u8]> =
        ctx.read_all::<Text>(keys)?.into_iter().map(|text| text.map_or(&[][..], |text| text)).collect();
    let total = sources.iter().map(|source| source.len()).fold(0, usize::saturating_add);
    limits::check_visited_bytes(total)?;
    let result = combine(operation, &sources);
    let len = result.len();
    ctx.charge_bytes(total);
    if len == 0 {
        ctx.delete(target);
    } else {
        ctx.store(target, Text::Buffer(result), Expiry::Never, "set");
    }
    Ok(len.into())
}

/// The result is as long as the longest source, and the others are padded with zeros.
fn combine(operation: Operation, sources: &[&[u8]]) -> Vec<u8> {
    let lengths = sources.iter().map(|source| source.len());
    let len = lengths.clone().max().unwrap_or(0);
    let (first, others) = sources.split_at(1);
    let mut result = vec![0; len];
    match operation {
        And => {
            result[..lengths.min().unwrap_or(0)].fill(0xff);
            fold(&mut result, sources, |all, byte| all & byte);
        }
        Or => fold(&mut result, sources, |any, byte| any | byte),
        Xor => fold(&mut result, sources, |odd, byte| odd ^ byte),
        Not => fold(&mut result, first, |_, byte| !byte),
        Diff | Diff1 | AndOr => {
            fold(&mut result, others, |any, byte| any | byte);
            match operation {
                Diff => fold(&mut result, first, |any, byte| byte & !any),
                Diff1 => fold(&mut result, first, |any, byte| any & !byte),
                _ => fold(&mut result, first, |any, byte| any & byte),
            }
            if operation != Diff1 {
                result[first[0].len()..].fill(0);
            }
        }
        One => {
            let mut seen = vec![0; len];
            for source in sources {
                for ((once, seen), byte) in result.iter_mut().zip(&mut seen).zip(*source) {
                    *once = *once & !byte | byte & !*seen;
                    *seen |= byte;
                }
            }
        }
    }
    result
}

fn fold(result: &mut [u8], sources: &[&[u8]], merge: impl Fn(u8, u8) -> u8) {
    for source in sources {
        result.iter_mut().zip(*source).for_each(|(so_far, &byte)| *so_far = merge(*so_far, byte));
    }
}
