//! What people write beside a command or a reply: a remark, or the reply after an arrow. redis-cli knows neither.

use resplay_core::split_words;
use resplay_core::table::{self, Command};

use super::tidy::{BLANKS, Quoting};

/// A longer one stands before any that it starts with.
const MARKS: [&str; 11] = ["#", "＃", "//", "--", "/*", "<!--", "<--", "<-", "←", ";", "；"];
const ARROWS: [&str; 6] = ["==>", "=>", "-->", "->", "→", "⇒"];

/// Its punctuation too.
pub fn is_chinese(character: char) -> bool {
    matches!(character, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}')
}

fn after_any<'a>(text: &'a str, marks: &[&str]) -> Option<&'a str> {
    marks.iter().find_map(|mark| text.strip_prefix(mark))
}

/// What follows `=>`, `# =>` and the like.
pub fn after_arrow(text: &str) -> Option<&str> {
    let text = after_any(text, &["#", "//"]).unwrap_or(text).trim_start();
    after_any(text, &ARROWS).map(str::trim).filter(|reply| !reply.is_empty())
}

/// Whether `text` starts with a mark that is set off from its words, as in `# two` and unlike in `#ff0000`.
pub fn is_remark(text: &str) -> bool {
    let words = after_any(text, &ARROWS).or_else(|| after_any(text, &MARKS));
    words.is_some_and(|words| {
        words.trim_start_matches(['#', '/', '-', '*']).starts_with(|it| it == ' ' || is_chinese(it))
    }) || (after_arrow(text).is_some() && text.starts_with(['#', '/', '=']))
}

/// Whether the whole of `line` is a comment, in the way of any common language.
pub fn is_remark_line(line: &str) -> bool {
    is_remark(line) || after_any(line, &["#", "＃", "//", "/*", "---"]).is_some() || line == "--"
}

/// Whether `text`, which follows a whole command or reply, has the looks of a remark with any mark or none.
pub fn is_aside(text: &str) -> bool {
    let in_brackets = text.strip_prefix('(').is_some_and(|words| words.starts_with(char::is_alphabetic));
    is_remark(text)
        || text.starts_with(['#', '（'])
        || text.starts_with("//")
        || (in_brackets && text.ends_with(')'))
}

/// The words of a typed line, with their quotes, and where each starts.
fn placed_words(line: &str) -> Vec<(usize, &str)> {
    let (mut words, mut at) = (Vec::new(), 0);
    while let Some(gap) = line[at..].find(|it| !BLANKS.contains(&it)) {
        let start = at + gap;
        at = start;
        while let Some(character) = line[at..].chars().next().filter(|it| !BLANKS.contains(it)) {
            at += match character {
                '"' | '\'' => Quoting::Command.string_length(&line[at..]).unwrap_or(line.len() - at),
                _ => character.len_utf8(),
            };
        }
        words.push((start, &line[start..at]));
    }
    words
}

/// The row of the command on a typed line, or of its subcommand.
pub fn command_on(line: &str) -> Option<&'static Command> {
    let mut words = line.split_whitespace();
    let command = table::find(words.next()?.as_bytes())?;
    let sub = words.next().filter(|_| command.has_subcommands);
    sub.and_then(|sub| table::find(format!("{}|{sub}", command.name).as_bytes())).or(Some(command))
}

/// Whether a typed line is a command, with a number of arguments that it takes.
pub fn is_whole_command(line: &str) -> bool {
    command_on(line).is_some_and(|row| !row.has_subcommands && row.accepts(placed_words(line).len()))
}

/// Where the remark or the arrow on a typed line seems to start.
pub fn remark_in(line: &str) -> Option<usize> {
    let (words, command) = (placed_words(line), command_on(line));
    // With these, any word may be one more value.
    let takes_any = command.is_none_or(|row| row.syntax.contains("..."));
    let mut has_tags = false;
    for (count, pair) in (1..).zip(words.windows(2)) {
        let [(start, before), (at, word)] = *pair else { break };
        let (gap, rest) = (&line[start + before.len()..at], &line[at..]);
        let is_set_off = gap != " ";
        let may_end = command.is_some_and(|row| row.accepts(count));
        let is_found = if word == "#" && count > 2 && before.eq_ignore_ascii_case("get") {
            // SORT's own pattern.
            false
        } else if is_remark(rest) && (word.is_ascii() || (may_end && !has_tags)) {
            true
        } else if is_aside(rest) {
            may_end
                && !has_tags
                && (is_set_off || !takes_any || word.starts_with('（') || is_bracketed_phrase(rest))
        } else {
            let is_phrase = word.chars().take_while(|&it| is_chinese(it)).count() >= 4;
            may_end && is_phrase && (!takes_any || (is_set_off && gap.len() > 2))
        };
        if is_found {
            return Some(at);
        }
        has_tags |= word.starts_with('#');
    }
    attached_remark(line).filter(|_| !has_tags)
}

/// Values in brackets are rare, and one whose bracket closes in a later word is none.
fn is_bracketed_phrase(text: &str) -> bool {
    text.starts_with('(') && text.contains(' ')
}

/// The end of a line that has no remark by its looks, but that its author may have meant as one.
pub fn doubtful_ending(line: &str) -> Option<&str> {
    let words = placed_words(line);
    let [.., (_, before), (last_at, last)] = words[..] else { return None };
    let is_english =
        |text: &str| text.contains(' ') && text.chars().all(|it| it == ' ' || it.is_ascii_alphabetic());
    let after_wide_gap = line.rfind("   ").map(|at| at + 3).filter(|&at| is_english(&line[at..]));
    let is_lone_phrase = last.chars().take_while(|&it| is_chinese(it)).count() >= 4 && before.is_ascii();
    let at = if last.ends_with([';', '；']) {
        last.rfind([';', '；'])? + last_at
    } else if last.ends_with('）') {
        last.find('（')? + last_at
    } else {
        after_wide_gap.or(is_lone_phrase.then_some(last_at))?
    };
    is_whole_command(line[..at].trim_end()).then(|| &line[at..])
}

/// What follows the mark in `# (integer) 2`, whatever it is.
pub fn after_mark(remark: &str) -> Option<&str> {
    after_any(remark, &["#", "//", "--"]).map(str::trim)
}

/// Chinese has no spaces between words, so often none before a remark: `GET name#获取名字`.
fn attached_remark(line: &str) -> Option<usize> {
    let unquoted = line.rfind(['"', '\'']).unwrap_or(0);
    let at = unquoted + line[unquoted..].find('#').or(line[unquoted..].find("//"))?;
    let words = line[at..].trim_start_matches(['#', '/', ' ']);
    let is_closed = split_words(&line.as_bytes()[..at]).is_ok();
    (words.starts_with(is_chinese) && is_closed && is_whole_command(&line[..at])).then_some(at)
}
