//! What a line with no known prompt is, going by its looks.

use resplay_core::Millis;

use crate::cli::remark::{after_arrow, command_on, is_chinese, is_whole_command, remark_in};
use crate::cli::{Files, Line, Shape, is_of_module};

const ENDS_OF_SENTENCES: [char; 8] = ['.', ':', '!', '?', '。', '：', '！', '？'];
const SECTIONS_OF_INFO: &str = "Server Clients Memory Persistence Stats Replication CPU Modules Commandstats Errorstats Cluster Keyspace";
/// In bytes.
const LONGEST_PROMPT: usize = 100;

pub fn first_word(line: &str) -> &str {
    line.split_whitespace().next().unwrap_or_default()
}

pub fn is_in_capitals(word: &str) -> bool {
    word.len() > 1 && word.contains(char::is_uppercase) && !word.contains(char::is_lowercase)
}

fn is_known(line: &str) -> bool {
    command_on(line).is_some() || is_of_module(first_word(line))
}

/// What follows a prompt that redis-cli does not print so, such as `>GET k`, `>>> GET k` or `valkey host:6379> GET k`.
pub fn after_odd_prompt(line: &str) -> Option<&str> {
    let (prompt, rest) = line.split_once(['>', '＞'])?;
    let rest = rest.trim_start_matches('>').trim_start();
    let is_prompt = prompt.len() < LONGEST_PROMPT
        && prompt.split_whitespace().count() <= 2
        && !prompt.contains(['"', '\'', '<'])
        && !prompt.ends_with(['-', '=']);
    (is_prompt && is_known(rest)).then_some(rest)
}

/// Whether `line` is a command that stands by itself, given the line under it. Many commands are English words too.
pub fn is_bare_command(line: &str, next: &str) -> bool {
    let name = first_word(line);
    if name.eq_ignore_ascii_case("connect") {
        return matches!(Line::parse(line, &Files::new()), Ok(Line::Connect { port: 1.., .. }));
    }
    if !is_known(line) || Shape::of(line).is_some() {
        return false;
    }
    let remark = remark_in(line).unwrap_or(line.len());
    let command = line[..remark].trim_end();
    let is_answered = Shape::of(next).is_some() || after_arrow(&line[remark..]).is_some();
    let count = command.split_whitespace().count();
    let is_sentence = count > 1 && command.ends_with(ENDS_OF_SENTENCES) && !command.ends_with("..");
    if is_in_capitals(name) || is_of_module(name) {
        is_answered || !is_sentence
    } else if name.eq_ignore_ascii_case("hello") {
        command.ends_with([' ', '2', '3'])
    } else if name.contains(char::is_uppercase) {
        is_answered
    } else {
        is_answered || (!is_sentence && is_whole_command(command))
    }
}

/// Whether `line` is worded as a sentence, and not as a reply. Any text may be a raw reply, so its place counts too.
pub fn is_prose(line: &str) -> bool {
    let is_error = is_in_capitals(first_word(line)) && command_on(line).is_none() && line.is_ascii();
    let has_words =
        line.split_whitespace().count() > 2 || line.chars().filter(|&it| is_chinese(it)).count() > 3;
    let starts_as_reply = line.starts_with(['"', '(', '\\', '[', '{']) || Shape::is_numbered(line);
    (has_words || ends_sentence(line)) && !starts_as_reply && !is_error && Shape::of(line).is_none()
}

pub fn ends_sentence(line: &str) -> bool {
    line.ends_with(ENDS_OF_SENTENCES)
}

/// Whether `line` heads a section of INFO, given the line under it. It looks like a comment.
pub fn is_heading(line: &str, next: &str) -> bool {
    line.strip_prefix("# ").is_some_and(|name| {
        SECTIONS_OF_INFO.split(' ').any(|known| known == name)
            || (!name.contains(' ') && name.is_ascii() && Shape::of(next) == Some(Shape::Field))
    })
}

/// `......`, `……`, `... (98 more)`, `(省略)` and the like.
pub fn is_ellipsis(line: &str) -> bool {
    let text = line.trim_matches(|it| "()[]<>（） ".contains(it));
    ["...", "…", ". . .", "。。。", "···", "⋮", "省略"].iter().any(|dots| text.starts_with(dots))
        || ["snip", "略", "omitted", "truncated", "output omitted"].contains(&text)
}

/// Words in brackets that no reply has, such as `(client is blocked)` or `（10 秒后）`.
pub fn is_stage_direction(line: &str) -> bool {
    let is_in_brackets = line.starts_with(['(', '（']) && line.ends_with([')', '）']);
    let is_label =
        ["(error)", "(integer)", "(double)", "(nil)", "(empty"].iter().any(|it| line.starts_with(it));
    let tells_of_waiting =
        time_that_passes(line).is_some() || ["block", "wait", "阻塞"].iter().any(|it| line.contains(it));
    is_in_brackets && !is_label && tells_of_waiting
}

/// The span in `wait 5s`, `(10 seconds later)` or `等待 1 分钟`.
pub fn time_that_passes(words: &str) -> Option<Millis> {
    const UNITS: [(&str, Millis); 6] =
        [("ms", 1), ("毫秒", 1), ("s", 1000), ("秒", 1000), ("min", 60_000), ("分", 60_000)];
    let words = words.to_lowercase();
    ["wait", "sleep", "after", "later", "等", "后", "後", "过了", "過了"]
        .iter()
        .find(|&it| words.contains(it))?;
    let from_number = &words[words.find(|it: char| it.is_ascii_digit())?..];
    let (count, unit) = from_number.split_at(from_number.find(|it: char| !it.is_ascii_digit())?);
    let (_, millis) = UNITS.iter().find(|(name, _)| unit.trim_start().starts_with(name))?;
    Some(Millis::from(count.parse::<u16>().ok()?) * millis)
}
