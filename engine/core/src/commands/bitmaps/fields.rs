//! BITFIELD: integers of any width, at any bit offset.

use std::ops::{Range, RangeInclusive};

use super::{check_offset, edit_bits, get_bit, set_bit};
use crate::commands::prelude::*;
use crate::number::parse_integer;
use crate::table::Flags;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[
    Command::new("bitfield", -2, "write denyoom", bitfield).key().help(
        "key [GET encoding offset|[OVERFLOW <WRAP|SAT|FAIL>] <SET encoding offset value|INCRBY encoding offset increment> \
         [GET encoding offset|[OVERFLOW <WRAP|SAT|FAIL>] <SET encoding offset value|INCRBY encoding offset increment> ...]]",
        "Reads, sets and adds to integers that are packed into a string.",
    ),
    Command::new("bitfield_ro", -2, "readonly fast", bitfield)
        .key()
        .help("key [GET encoding offset [GET encoding offset ...]]", "Reads integers that are packed into a string."),
];

struct Field {
    is_signed: bool,
    width: u32,
    offset: u64,
}

#[derive(Clone, Copy)]
enum Overflow {
    Wrap,
    Saturate,
    Fail,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verb {
    Get,
    Set,
    IncrBy,
}

struct Step {
    verb: Verb,
    field: Field,
    operand: i64,
    overflow: Overflow,
}

impl Field {
    /// Reads an encoding such as `u8`, and an offset in bits or, after `#`, in fields.
    fn read(ctx: &Context, args: &mut Args) -> Result<Self> {
        let (is_signed, width) = match args
            .next()?
            .split_first()
            .map(|(sign, width)| (sign, parse_integer(width)))
        {
            Some((b'i', Some(width @ 1..=64))) => (true, width),
            Some((b'u', Some(width @ 1..=63))) => (false, width),
            _ => {
                return Err(Error::new(
                    "ERR Invalid bitfield type. Use something like i16 u8. Note that u64 is not supported but i64 is.",
                ));
            }
        };
        let offset = match &args.next()?[..] {
            [b'#', index @ ..] => parse_integer(index).map(|index| index.wrapping_mul(width)),
            bits => parse_integer(bits),
        };
        Ok(Self { is_signed, width: width as u32, offset: check_offset(ctx, offset)? })
    }

    fn bits(&self) -> Range<u64> {
        self.offset..self.offset + u64::from(self.width)
    }

    fn values(&self) -> RangeInclusive<i128> {
        let min = if self.is_signed { -1 << (self.width - 1) } else { 0 };
        min..=min + (1 << self.width) - 1
    }

    fn wrap(&self, value: i128) -> i64 {
        let min = *self.values().start();
        (((value - min) & ((1 << self.width) - 1)) + min) as i64
    }

    fn get(&self, bytes: &[u8]) -> i64 {
        self.wrap(self.bits().fold(0, |high, offset| high << 1 | i128::from(get_bit(bytes, offset))))
    }

    fn set(&self, bytes: &mut [u8], value: i64) {
        for (place, offset) in self.bits().rev().enumerate() {
            set_bit(bytes, offset, value >> place & 1 == 1);
        }
    }
}

impl Step {
    /// What to write in the place of `old`, unless that overflows and should fail.
    fn new_value(&self, old: i64) -> Option<i64> {
        let (min, max) = self.field.values().into_inner();
        let operand = i128::from(self.operand);
        let wanted = match self.verb {
            Verb::IncrBy => i128::from(old) + operand,
            // Redis takes these for huge values: an unsigned field's by a cast, a signed one's by an overflow.
            _ if operand < min && (!self.field.is_signed || max - operand > i64::MAX.into()) => {
                operand + (1 << 64)
            }
            _ => operand,
        };
        match self.overflow {
            Overflow::Wrap => Some(self.field.wrap(wanted)),
            Overflow::Saturate => Some(wanted.clamp(min, max) as i64),
            Overflow::Fail => (min..=max).contains(&wanted).then_some(wanted as i64),
        }
    }
}

fn read_steps(ctx: &Context, args: &mut Args) -> Result<Vec<Step>> {
    let (mut steps, mut overflow) = (Vec::new(), Overflow::Wrap);
    while !args.is_empty() {
        if args.unread().len() > 1 && args.keyword("OVERFLOW") {
            overflow = args
                .choice(&[("WRAP", Overflow::Wrap), ("SAT", Overflow::Saturate), ("FAIL", Overflow::Fail)])
                .ok_or(Error::new("ERR Invalid OVERFLOW type specified"))?;
            continue;
        }
        let verb = args
            .choice(&[("GET", Verb::Get), ("SET", Verb::Set), ("INCRBY", Verb::IncrBy)])
            .filter(|&verb| args.unread().len() >= if verb == Verb::Get { 2 } else { 3 })
            .ok_or(Error::SYNTAX)?;
        let field = Field::read(ctx, args)?;
        steps.push(Step {
            verb,
            field,
            operand: if verb == Verb::Get { 0 } else { args.integer()? },
            overflow,
        });
    }
    Ok(steps)
}

fn bitfield(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let steps = read_steps(ctx, &mut args)?;
    let written = steps.iter().filter(|step| step.verb != Verb::Get);
    let Some(last_bit) = written.map(|step| step.field.bits().end - 1).max() else {
        let bytes = ctx.read::<Text>(key)?.map_or(&[][..], |text| text);
        return Ok(Reply::array(steps.iter().map(|step| step.field.get(bytes))));
    };
    if args.command.flags.contains(Flags::READONLY) {
        return Err(Error::new("ERR BITFIELD_RO only supports the GET subcommand"));
    }
    edit_bits(ctx, key, last_bit, |bytes, grew, edit| {
        let mut changes = 0;
        let replies = Reply::array(steps.iter().map(|step| {
            let old = step.field.get(bytes);
            if step.verb == Verb::Get {
                return Some(old);
            }
            let new = step.new_value(old)?;
            step.field.set(bytes, new);
            changes += usize::from(grew || new != old);
            Some(if step.verb == Verb::Set { old } else { new })
        }));
        edit.changed("setbit", changes);
        // The string grows, or comes to exist, even if every write fails.
        if grew && changes == 0 {
            edit.changed_unwatched(None, 0);
        }
        replies
    })
}
