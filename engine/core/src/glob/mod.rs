//! The patterns of KEYS, SCAN and PSUBSCRIBE: `*`, `?`, `[a-z]`, `[^a]` and `\` to escape.
//!
//! They work on bytes, so `?` does not match one Chinese character.

mod explain;

use std::ops::Range;

pub use explain::{MissReason, PatternVerdict, explain_trial, trial};

pub fn matches(pattern: &[u8], text: &[u8]) -> bool {
    search(pattern, text, |_, _| {})
}

/// As [`matches`], for commands that select names. There a lone `*` also takes the empty name.
pub fn selects(pattern: &[u8], name: &[u8]) -> bool {
    pattern == b"*" || matches(pattern, name)
}

/// For a pattern that matches, each wildcard in it and the part of `text` that it stood for.
pub fn wildcards<'a>(pattern: &'a [u8], text: &'a [u8]) -> Vec<(&'a [u8], &'a [u8])> {
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    search(pattern, text, |token, covered| {
        // Coming back to a star cancels what was found from there on.
        found.truncate(found.partition_point(|(earlier, _)| earlier.start < token.start));
        if matches!(pattern[token.start], b'*' | b'?' | b'[') {
            found.push((token, covered));
        }
    });
    found.into_iter().map(|(token, covered)| (&pattern[token], &text[covered])).collect()
}

/// Only the latest star ever needs to grow, which keeps `*a*a*a*b` from taking exponential time.
fn search(pattern: &[u8], text: &[u8], mut report: impl FnMut(Range<usize>, Range<usize>)) -> bool {
    if text.is_empty() {
        return pattern.is_empty();
    }
    let (mut token, mut at) = (0, 0);
    let mut star: Option<(usize, Range<usize>)> = None;
    loop {
        if pattern.get(token) == Some(&b'*') {
            if token + 1 == pattern.len() {
                report(token..token + 1, at..text.len());
                return true;
            }
            report(token..token + 1, at..at);
            star = Some((token, at..at));
            token += 1;
        } else if at == text.len() {
            return token == pattern.len();
        } else if let Some(width) = match_one(&pattern[token..], text[at]) {
            report(token..token + width, at..at + 1);
            (token, at) = (token + width, at + 1);
        } else if let Some((position, covered)) = &mut star {
            covered.end += 1;
            report(*position..*position + 1, covered.clone());
            (token, at) = (*position + 1, covered.end);
        } else {
            return false;
        }
    }
}

/// The width of the first token of `pattern`, if that token accepts `byte`.
fn match_one(pattern: &[u8], byte: u8) -> Option<usize> {
    let (accepted, width) = match pattern {
        [] => return None,
        [b'?', ..] => (true, 1),
        [b'[', b'^', class @ ..] => {
            let (found, rest) = match_class(class, byte);
            (!found, pattern.len() - rest.len())
        }
        [b'[', class @ ..] => {
            let (found, rest) = match_class(class, byte);
            (found, pattern.len() - rest.len())
        }
        [b'\\', literal, ..] => (*literal == byte, 2),
        [literal, ..] => (*literal == byte, 1),
    };
    accepted.then_some(width)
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
