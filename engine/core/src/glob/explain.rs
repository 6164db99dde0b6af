//! Why a pattern took a channel's name, or where it stopped fitting.
//!
//! Few messages are ever asked about. So each carries only a trial, one string with the exact bytes of the
//! channel and the patterns, and [`explain_trial`] does the work when someone asks.

use std::ops::Range;

use serde::Serialize;

use super::{QUICK_STEPS, matches_shown, search};
use crate::{Bytes, split_words};

const PATTERNS_IN_TRIAL: usize = 12;
/// Longer names and patterns are not explained.
const LONGEST: usize = 256;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PatternVerdict {
    pub pattern: Bytes,
    /// What fitted: the whole pattern, or as much as the attempt that got furthest.
    pub parts: Vec<PatternPart>,
    pub miss: Option<PatternMiss>,
    /// A character of several bytes, of which a `?` or `[…]` looked at only one.
    pub split_character: Option<Bytes>,
}

/// A wildcard or a run of plain text, and the part of the name that it took.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PatternPart {
    pub token: Bytes,
    pub matched: Bytes,
    pub is_wildcard: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PatternMiss {
    pub reason: MissReason,
    pub pattern_left: Bytes,
    pub name_left: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum MissReason {
    /// Not even `*` takes the empty name.
    EmptyName,
    LetterCase,
    NameEnded,
    PatternEnded,
    NotInClass,
    Differs,
}

/// A token of the pattern, and the bytes of the name that it took.
type Step = (Range<usize>, Range<usize>);

/// The channel and the first few patterns, those that match first, as quoted words.
pub fn trial<'a>(channel: &'a Bytes, patterns: impl Iterator<Item = &'a Bytes> + Clone) -> String {
    if channel.len() > LONGEST {
        return String::new();
    }
    let short = patterns.filter(|pattern| pattern.len() <= LONGEST);
    let with_result = |wanted| short.clone().filter(move |pattern| matches_shown(pattern, channel) == wanted);
    let chosen = with_result(true).chain(with_result(false)).take(PATTERNS_IN_TRIAL);
    std::iter::once(channel).chain(chosen).map(|word| format!("\"{}\" ", word.escape_ascii())).collect()
}

/// A verdict for each pattern in a message's trial, or else only for the pattern `instead`.
pub fn explain_trial(trial: &str, instead: Option<&str>) -> Vec<PatternVerdict> {
    let words = split_words(trial.as_bytes()).unwrap_or_default();
    let Some((channel, patterns)) = words.split_first() else { return Vec::new() };
    let patterns = instead.map_or_else(|| patterns.to_vec(), |pattern| vec![pattern.into()]);
    patterns.iter().filter(|pattern| pattern.len() <= LONGEST).map(|it| explain(it, channel)).collect()
}

fn explain(pattern: &Bytes, name: &[u8]) -> PatternVerdict {
    let is_wildcard = |(token, _): &Step| matches!(pattern[token.start], b'*' | b'?' | b'[');
    let (is_match, mut steps) = furthest_attempt(pattern, name);
    // Two characters can start with the same byte, which is no fit to a reader.
    while steps.pop_if(|step| !is_wildcard(step) && !is_match && is_inside(name, step.1.end)).is_some() {}

    let (token, at) = steps.last().map_or((0, 0), |(token, taken)| (token.end, taken.end));
    let single_bytes = steps.iter().map(|(token, taken)| (token.start, taken.start)).chain([(token, at)]);
    let split_character = single_bytes
        .filter(|(token, _)| matches!(pattern.get(*token), Some(b'?' | b'[')))
        .find_map(|(_, at)| wide_character(name, at));

    let parts = steps.chunk_by(|one, next| !is_wildcard(one) && !is_wildcard(next)).map(|run| {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        PatternPart {
            token: pattern[first.0.start..last.0.end].into(),
            matched: name[first.1.start..last.1.end].into(),
            is_wildcard: is_wildcard(first),
        }
    });
    let miss = (!is_match).then(|| PatternMiss {
        reason: reason(pattern, name, token, at),
        pattern_left: pattern[token..].into(),
        name_left: name[at..].into(),
    });
    PatternVerdict { pattern: pattern.clone(), parts: parts.collect(), miss, split_character }
}

/// Of the attempts that got furthest into the pattern, the one whose stars took the most.
fn furthest_attempt(pattern: &[u8], name: &[u8]) -> (bool, Vec<Step>) {
    let (mut current, mut best) = (Vec::<Step>::new(), Vec::new());
    let (is_match, _) = search(pattern, name, QUICK_STEPS, |token, taken| {
        current.truncate(current.partition_point(|(earlier, _)| earlier.start < token.start));
        current.push((token, taken));
        if current.len() >= best.len() {
            best.clone_from(&current);
        }
    });
    (is_match, best)
}

fn reason(pattern: &[u8], name: &[u8], token: usize, at: usize) -> MissReason {
    match pattern.get(token) {
        _ if name.is_empty() => MissReason::EmptyName,
        _ if matches_shown(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase()) => {
            MissReason::LetterCase
        }
        _ if at == name.len() => MissReason::NameEnded,
        None => MissReason::PatternEnded,
        Some(b'[') => MissReason::NotInClass,
        Some(_) => MissReason::Differs,
    }
}

/// Whether the byte at `at` continues a UTF-8 character.
fn is_inside(name: &[u8], at: usize) -> bool {
    name.get(at).is_some_and(|byte| byte & 0xc0 == 0x80)
}

/// The character that the byte at `at` belongs to, if it has more bytes than that.
fn wide_character(name: &[u8], at: usize) -> Option<Bytes> {
    let start = (0..=at).rfind(|&start| !is_inside(name, start))?;
    let character = name[start..].utf8_chunks().next()?.valid().chars().next()?;
    (!character.is_ascii()).then(|| character.to_string().into())
}
