//! Tells the lines that redis-cli prints from other text, by their looks.

use super::tidy::Quoting;

/// The wildcards that may stand in copied output.
pub const ANY_TEXT: &str = "[..]";
pub const ANY_LINES: &str = "...";
/// The line of output that stands for the server's hanging up.
pub const CLOSED: &str = "(connection closed)";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Nothing else looks like this: `(integer) 1`, `2) "b"`.
    Unmistakable,
    /// A whole reply that could also be prose: `"To be or not to be"`, `OK`, `1984`.
    Short,
    /// A status in a list, or else an item in a list of the author's: `2) readonly`.
    BareElement,
    /// A line of INFO or CLIENT LIST.
    Field,
}

const NOTES: &[&str] = &[
    "(nil)",
    "(true)",
    "(false)",
    "(empty array)",
    "(empty set)",
    "(empty hash)",
    "(empty push)",
    "(empty list or set)",
    "Invalid argument(s)",
    CLOSED,
];
/// A script can make any text a status, so only those of Redis's own commands are known.
const STATUSES: &[&str] = &[
    "OK",
    "QUEUED",
    "PONG",
    "RESET",
    "none",
    "string",
    "list",
    "set",
    "zset",
    "hash",
    "stream",
    "Background saving started",
    "Background saving scheduled",
    "Background append only file rewriting started",
];

impl Shape {
    /// `line` may have wildcards. With a remark after it, it has no shape.
    pub fn of(line: &str) -> Option<Self> {
        let line = line.trim();
        let mut leaf = line;
        while let Some(rest) = after_number(leaf).or_else(|| after_key(leaf)) {
            leaf = rest.trim_start();
        }
        let is_element = leaf.len() < line.len();
        if is_labelled(leaf) || is_resp(line) || is_monitored(line) || (is_element && leaf.is_empty()) {
            Some(Self::Unmistakable)
        } else if is_short(leaf) {
            Some(if is_element { Self::Unmistakable } else { Self::Short })
        } else if is_element {
            is_flag(leaf).then_some(Self::BareElement)
        } else {
            is_field(line).then_some(Self::Field)
        }
    }

    /// Whether `line` starts an element of a list, a set or a map.
    pub fn is_numbered(line: &str) -> bool {
        after_number(line.trim_start()).is_some()
    }
}

fn is_number(text: &str) -> bool {
    let digits = text.replace(ANY_TEXT, "0");
    digits.parse::<f64>().is_ok() && digits.contains(|character: char| character.is_ascii_digit())
}

fn after_number(text: &str) -> Option<&str> {
    let (number, rest) = text.split_once(' ')?;
    number.strip_suffix([')', '~', '#', '|']).filter(|number| is_number(number)).map(|_| rest)
}

fn after_string(text: &str) -> Option<&str> {
    text.strip_prefix('"')?;
    Some(&text[Quoting::Output.string_length(text).ok()?..])
}

/// What follows the `"name" =>` of a map.
fn after_key(text: &str) -> Option<&str> {
    let after_integer = || Some(text.strip_prefix("(integer) ")?.trim_start_matches(|it| it != ' '));
    after_string(text).or_else(after_integer)?.strip_prefix(" =>")
}

fn is_labelled(text: &str) -> bool {
    match text.split_once(") ") {
        Some(("(integer" | "(double" | "(big number", number)) => {
            is_number(number) || number.ends_with("inf")
        }
        Some(("(error", message)) => !message.contains(" # ") && !message.contains(" // "),
        _ => NOTES.contains(&text) || text.starts_with("-> invalidate: "),
    }
}

fn is_short(text: &str) -> bool {
    let is_wildcard = text == ANY_LINES || text.starts_with(ANY_TEXT);
    after_string(text) == Some("") || STATUSES.contains(&text) || is_number(text) || is_wildcard
}

/// As `@raw` shows it.
fn is_resp(line: &str) -> bool {
    line.starts_with(|first| "+-:$*_,#!=(%~>|".contains(first))
        && line.ends_with("\\r\\n")
        && !line[1..].starts_with(' ')
}

/// `1800000000.000001 [0 127.0.0.1:50000] "PING"`
fn is_monitored(line: &str) -> bool {
    line.split_once(" [")
        .is_some_and(|(time, rest)| is_number(time) && rest.contains("] \"") && rest.ends_with('"'))
}

/// One word, and not the capitalised one of a sentence.
fn is_flag(text: &str) -> bool {
    let is_all =
        |is_letter: fn(&u8) -> bool| text.bytes().all(|byte| is_letter(&byte) || b"@_-".contains(&byte));
    is_all(u8::is_ascii_lowercase) || is_all(u8::is_ascii_uppercase)
}

fn is_field(line: &str) -> bool {
    let is_name =
        |name: &str| name.starts_with(|first: char| first.is_ascii_lowercase()) && !name.contains(' ');
    let is_value = |value: &str| !value.starts_with(' ') && !value.starts_with("//") && !value.is_empty();
    line.starts_with("id=")
        || line.split_once(':').is_some_and(|(name, value)| is_name(name) && is_value(value))
}
