//! The patterns of KEYS, SCAN and PSUBSCRIBE: `*`, `?`, `[a-z]`, `[^a]` and `\` to escape.
//!
//! They work on bytes, so `?` does not match one Chinese character.

mod explain;

use std::cell::Cell;
use std::ops::Range;

pub use explain::{MissReason, PatternVerdict, explain_trial, trial};

use crate::error::Result;
use crate::limits::GLOB_STEPS;
use crate::server::context::Context;

/// About a millisecond's worth. A match that is only shown, and is no part of a reply, gets no more.
const QUICK_STEPS: usize = 1 << 18;
/// What each pattern still gets for a notification, once slow ones have used up the limit.
const FEW_STEPS: usize = 1 << 12;
const STEPS_PER_FUEL: usize = 16;

/// Does all the matching of one command. A match can take the pattern's length times the name's in steps,
/// so they are counted, and past [`GLOB_STEPS`] nothing matches.
#[derive(Default)]
pub struct Matcher {
    steps: Cell<usize>,
    earlier_steps: usize,
}

impl Context<'_> {
    /// For a message, of which a write with notifications can send any number. The slow ones share one limit.
    pub fn matcher(&self) -> Matcher {
        Matcher { earlier_steps: self.glob_steps, ..Matcher::default() }
    }
}

impl Matcher {
    pub fn matches(&self, pattern: &[u8], text: &[u8]) -> bool {
        let (is_match, steps) = search(pattern, text, self.steps_left(), |_, _| {});
        self.steps.set(self.steps.get() + steps);
        is_match
    }

    /// As [`Self::matches`], but a quick match is made even past the limit, and a slow one then has no answer.
    pub fn decide(&self, pattern: &[u8], text: &[u8]) -> Option<bool> {
        let most_steps = self.steps_left().max(FEW_STEPS);
        let (is_match, steps) = search(pattern, text, most_steps, |_, _| {});
        self.steps.set(self.steps.get().saturating_add(steps));
        (is_match || steps < most_steps).then_some(is_match)
    }

    /// As [`Self::matches`], for commands that select names. There a lone `*` also takes the empty name.
    pub fn selects(&self, pattern: &[u8], name: &[u8]) -> bool {
        pattern == b"*" || self.matches(pattern, name)
    }

    pub fn pay(&self, ctx: &mut Context) {
        ctx.charge(self.steps.get() / STEPS_PER_FUEL);
        if self.steps.get() > QUICK_STEPS {
            ctx.glob_steps = ctx.glob_steps.saturating_add(self.steps.get());
        }
    }

    /// Pays for the steps, and fails if there were too many for the answers to be right.
    pub fn settle(self, ctx: &mut Context) -> Result<()> {
        self.pay(ctx);
        if self.steps_left() == 0 {
            return Err(
                format!("ERR matching the pattern exceeds Resplay's limit of {GLOB_STEPS} steps").into()
            );
        }
        Ok(())
    }

    fn steps_left(&self) -> usize {
        GLOB_STEPS.saturating_sub(self.earlier_steps).saturating_sub(self.steps.get())
    }
}

/// For views, which match short names only.
pub fn matches_shown(pattern: &[u8], text: &[u8]) -> bool {
    search(pattern, text, QUICK_STEPS, |_, _| {}).0
}

/// For a pattern that matches, each wildcard in it and the part of `text` that it stood for.
/// There are none if finding them takes too long.
pub fn wildcards<'a>(pattern: &'a [u8], text: &'a [u8]) -> Vec<(&'a [u8], &'a [u8])> {
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (is_match, _) = search(pattern, text, QUICK_STEPS, |token, covered| {
        // Coming back to a star cancels what was found from there on.
        found.truncate(found.partition_point(|(earlier, _)| earlier.start < token.start));
        if matches!(pattern[token.start], b'*' | b'?' | b'[') {
            found.push((token, covered));
        }
    });
    found.into_iter().filter(|_| is_match).map(|(token, covered)| (&pattern[token], &text[covered])).collect()
}

/// Returns whether it found a match within about `most_steps`, and the steps that it took.
/// Only the latest star ever needs to grow, which keeps `*a*a*a*b` from taking exponential time.
fn search(
    pattern: &[u8],
    text: &[u8],
    most_steps: usize,
    mut report: impl FnMut(Range<usize>, Range<usize>),
) -> (bool, usize) {
    if text.is_empty() {
        return (pattern.is_empty(), 0);
    }
    let (mut token, mut at, mut steps) = (0, 0, 0);
    let mut star: Option<(usize, Range<usize>)> = None;
    while steps < most_steps {
        if token < pattern.len() && pattern[token] == b'*' {
            steps += 1;
            if token + 1 == pattern.len() {
                report(token..token + 1, at..text.len());
                return (true, steps);
            }
            report(token..token + 1, at..at);
            star = Some((token, at..at));
            token += 1;
            continue;
        }
        if at == text.len() {
            return (token == pattern.len(), steps);
        }
        let (is_accepted, width) = match pattern.get(token) {
            Some(b'[' | b'\\') => match_wide(&pattern[token..], text[at]),
            Some(&literal) => (literal == text[at] || literal == b'?', 1),
            None => (false, 1),
        };
        steps += width;
        if is_accepted {
            report(token..token + width, at..at + 1);
            (token, at) = (token + width, at + 1);
        } else if let Some((position, covered)) = &mut star {
            covered.end += 1;
            report(*position..*position + 1, covered.clone());
            (token, at) = (*position + 1, covered.end);
        } else {
            break;
        }
    }
    (false, steps)
}

/// Whether the class or escape that `pattern` starts with accepts `byte`, and that token's width.
fn match_wide(pattern: &[u8], byte: u8) -> (bool, usize) {
    match pattern {
        [b'[', b'^', class @ ..] => {
            let (found, rest) = match_class(class, byte);
            (!found, pattern.len() - rest.len())
        }
        [b'[', class @ ..] => {
            let (found, rest) = match_class(class, byte);
            (found, pattern.len() - rest.len())
        }
        [b'\\', literal, ..] => (*literal == byte, 2),
        _ => (byte == b'\\', 1),
    }
}

/// Whether the class holds `byte`, and the pattern after it. The end of the pattern closes a class too.
fn match_class(mut class: &[u8], byte: u8) -> (bool, &[u8]) {
    let mut found = false;
    loop {
        class = match class {
            [] => return (found, class),
            [b']', rest @ ..] => return (found, rest),
            [b'\\', literal, rest @ ..] => {
                found |= *literal == byte;
                rest
            }
            [from, b'-', to, rest @ ..] => {
                // Redis compares signed chars, and takes a range in either direction.
                let (from, to) = (*from as i8, *to as i8);
                found |= (from.min(to)..=from.max(to)).contains(&(byte as i8));
                rest
            }
            [literal, rest @ ..] => {
                found |= *literal == byte;
                rest
            }
        };
    }
}
