//! Spots commands that have no prompt, or one that is not known, so that none is passed over in silence.

use resplay_core::table;

use super::Shape;
use super::prompt::{SHELL_SIGNS, is_redis_cli};

/// The first word of `line`, if it is the name of a command.
pub fn leading_command(line: &str) -> Option<&str> {
    line.split_whitespace().next().filter(|word| is_command(word))
}

/// The word that makes `line` look like a command: the command's name, or `redis-cli`.
pub fn unprompted_command(line: &str) -> Option<&str> {
    let line = line.trim();
    if is_sentence(line) || Shape::of(line).is_some_and(|shape| shape != Shape::BareElement) {
        return None;
    }
    leading_command(line).or_else(|| program_with_command(line)).or_else(|| after_marks(line))
}

fn is_command(word: &str) -> bool {
    table::find(word.as_bytes()).is_some()
}

/// Many commands are English words too: "Set the price first:".
fn is_sentence(line: &str) -> bool {
    let mut characters = line.chars();
    characters.next().is_some_and(|first| first.is_alphabetic() && !first.is_lowercase())
        && characters.next().is_some_and(|second| !second.is_uppercase() && second != ':')
        && line.ends_with(['.', ':', '!', '?', '。', '：', '！', '？'])
}

/// `docker exec cache redis-cli GET k`, or `echo PING | redis-cli`. One that only opens a session sends nothing.
fn program_with_command(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    let program = words.find(|word| is_redis_cli(word.as_bytes()) || word.ends_with("valkey-cli"))?;
    let is_piped = line.split_once(program).is_some_and(|(before, _)| before.contains('|'));
    let sends =
        |word: &str| is_command(word) || is_in_capitals(word) || ["--eval", "<", "<<<"].contains(&word);
    (is_piped || words.any(sends)).then_some(program)
}

/// `1. SET k v`, `3 INCR n`, `JSON.GET k` or `my cache>get k`.
fn after_marks(line: &str) -> Option<&str> {
    let mut pieces = line.split(SHELL_SIGNS).filter_map(|piece| {
        piece.trim_start_matches(|character: char| !character.is_alphabetic()).split_whitespace().next()
    });
    let in_lower_case =
        || leading_command(line.split_once('>')?.1).filter(|word| !word.contains(char::is_uppercase));
    pieces.find(|word| is_in_capitals(word)).or_else(in_lower_case)
}

/// Whether `word` names a command in capitals, be it one of a module, whose names have a dot.
fn is_in_capitals(word: &str) -> bool {
    let is_capitals = |part: &str| part.len() > 1 && part.bytes().all(|byte| byte.is_ascii_uppercase());
    match word.split_once('.') {
        Some((module, name)) => is_capitals(module) && is_capitals(name),
        None => is_capitals(word) && is_command(word),
    }
}
