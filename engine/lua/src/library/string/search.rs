//! `find`, `match` and `gmatch`.

use std::cell::Cell;

use gc_arena::{Collect, Gc};

use super::matcher::{Matcher, Progress};
use crate::{
    IntoValue, Str, Value,
    error::until_nul,
    library::pieces::PIECE,
    native::{Call, Flow, Outcome, Result, Task},
};

/// Redis looks for a needle's first byte with `memchr`, which is several times faster than a copy.
const SKIPPED_BYTES_PER_FUEL: usize = 128;

/// The subject, the pattern, and the offset at which to start.
fn arguments<'gc>(call: &Call<'gc, '_>) -> Result<'gc, (Str<'gc>, Str<'gc>, usize)> {
    let (subject, pattern) = (call.string(1)?, call.string(2)?);
    let first = super::absolute(call.optional(3, Call::integer)?.unwrap_or(1), &subject);
    Ok((subject, pattern, (first - 1).clamp(0, subject.len() as i64) as usize))
}

pub fn find<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let (subject, pattern, offset) = arguments(call)?;
    call.ctx.charge(pattern.len() / 4);
    if call.get(4).is_truthy() || !until_nul(&pattern).iter().any(|byte| b"^$*+?.([%-".contains(byte)) {
        return call.start(PlainSearch { subject, needle: pattern, offset });
    }
    search(call, (subject, pattern, offset), Purpose::Find)
}

pub fn first_match<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    search(call, arguments(call)?, Purpose::Match)
}

pub fn gmatch<'gc>(call: &mut Call<'gc, '_>) -> Outcome<'gc> {
    let state = (call.string(1)?, call.string(2)?, Gc::new(call.ctx.mutation(), Cell::new(0)));
    call.ctx.charge(16);
    call.give(call.ctx.closure(state, |&(subject, pattern, offset), call| {
        search(call, (subject, pattern, offset.get()), Purpose::Iterate { offset })
    }))
}

fn search<'gc>(
    call: &mut Call<'gc, '_>,
    (subject, pattern, offset): (Str<'gc>, Str<'gc>, usize),
    purpose: Purpose<'gc>,
) -> Outcome<'gc> {
    let mut matcher = Matcher::new(call.ctx, subject, pattern, !matches!(purpose, Purpose::Iterate { .. }));
    matcher.seek(offset);
    call.start(Search { matcher, purpose })
}

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Purpose<'gc> {
    Find,
    Match,
    Iterate { offset: Gc<'gc, Cell<usize>> },
}

#[derive(Collect)]
#[collect(no_drop)]
struct Search<'gc> {
    matcher: Matcher<'gc>,
    purpose: Purpose<'gc>,
}

impl<'gc> Task<'gc> for Search<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let (ctx, matcher) = (call.ctx, &mut self.matcher);
        match (matcher.advance(call)?, self.purpose) {
            (Progress::Paused, _) => Ok(Flow::Pause),
            (Progress::NotFound, Purpose::Iterate { .. }) => call.give_all([]),
            (Progress::NotFound, _) => call.give(Value::Nil),
            (Progress::Found, Purpose::Find) => {
                let bounds =
                    [matcher.span().start + 1, matcher.span().end].map(|bound| bound.into_value(ctx));
                let captures = if matcher.capture_count() > 0 { matcher.values(ctx)? } else { Vec::new() };
                call.give_all(bounds.into_iter().chain(captures))
            }
            (Progress::Found, Purpose::Match) => call.give_all(matcher.values(ctx)?),
            (Progress::Found, Purpose::Iterate { offset }) => {
                offset.set(matcher.next_offset());
                call.give_all(matcher.values(ctx)?)
            }
        }
    }
}

/// A search for exact bytes, among which may be zeros.
#[derive(Collect)]
#[collect(no_drop)]
struct PlainSearch<'gc> {
    subject: Str<'gc>,
    needle: Str<'gc>,
    offset: usize,
}

impl<'gc> Task<'gc> for PlainSearch<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let (ctx, needle) = (call.ctx, self.needle.as_bytes());
        while self.offset + needle.len() <= self.subject.len() {
            if call.should_pause() {
                return Ok(Flow::Pause);
            }
            let rest = &self.subject[self.offset..];
            let agreed = rest.iter().zip(needle).take_while(|(found, wanted)| found == wanted).count();
            ctx.charge_bytes(agreed);
            if agreed == needle.len() {
                return call
                    .give_all([self.offset + 1, self.offset + agreed].map(|bound| bound.into_value(ctx)));
            }
            let skipped = rest[1..].iter().take(PIECE).take_while(|&&byte| byte != needle[0]).count();
            ctx.charge(1 + skipped / SKIPPED_BYTES_PER_FUEL);
            self.offset += 1 + skipped;
        }
        call.give(Value::Nil)
    }
}
