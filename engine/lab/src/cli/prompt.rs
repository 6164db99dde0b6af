//! Recognises the prompts that come along when a session is copied.

use super::is_comment;
use super::tidy::BLANKS;

/// The client behind a prompt that has no name of its own, such as `127.0.0.1:6379>`.
pub const DEFAULT_CLIENT: &str = "redis";
pub const MAX_NAME_CHARS: usize = 24;
/// What the prompts of shells end in.
pub const SHELL_SIGNS: [char; 9] = ['$', '#', '%', '>', '❯', '➜', '➤', '»', 'λ'];
/// In bytes, with the program after it.
const LONGEST_SHELL_PROMPT: usize = 400;

/// Whether `name` can stand in a prompt: letters of any script, digits, `_`, `-` and `.`.
pub fn is_usable_name(name: &str) -> bool {
    name.starts_with(char::is_alphanumeric)
        && name.chars().all(|character| character.is_alphanumeric() || "_-.".contains(character))
        && name.chars().count() <= MAX_NAME_CHARS
}

#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a> {
    pub client: &'a str,
    /// What was typed at it.
    pub rest: &'a str,
}

impl<'a> Prompt<'a> {
    pub fn find(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        Self::of_redis_cli(line).or_else(|| Self::of_shell(line))
    }

    /// Whether there is no command at it.
    pub fn is_blank(&self) -> bool {
        self.rest.is_empty() || is_comment(self.rest)
    }

    pub fn of_redis_cli(line: &'a str) -> Option<Self> {
        let (mut name, rest) = line.split_once('>')?;
        for state in ["(subscribed mode)", "(TX)"] {
            name = name.strip_suffix(state).unwrap_or(name);
        }
        if let Some((before, db)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
            name = if is_number(db) { before } else { name };
        }
        let is_spaced = rest.is_empty() || rest.starts_with(BLANKS);
        let client = match name {
            DEFAULT_CLIENT | "not connected" => DEFAULT_CLIENT,
            _ if is_address(name) || (name.is_empty() && is_spaced) => DEFAULT_CLIENT,
            _ if is_usable_name(name) && is_spaced => name,
            _ => return None,
        };
        Some(Self { client, rest: rest.trim_start() })
    }

    /// Shells have too many prompts to know one by its looks alone, so `redis-cli` must follow it.
    fn of_shell(line: &'a str) -> Option<Self> {
        let head = &line[..line.floor_char_boundary(LONGEST_SHELL_PROMPT)];
        if !head.contains("-cli") && !head.contains("-CLI") {
            return None;
        }
        let (_, rest) = after_shell_prompts(line).find(|(prompt, _)| {
            head[prompt.len()..].split(BLANKS).next().is_some_and(|word| is_redis_cli(word.as_bytes()))
        })?;
        Some(Self { client: DEFAULT_CLIENT, rest })
    }
}

/// Each way to cut `line` into a shell's prompt and what follows it.
pub fn after_shell_prompts(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let head = &line[..line.floor_char_boundary(LONGEST_SHELL_PROMPT)];
    let head = if head.contains(SHELL_SIGNS) { head } else { "" };
    let ends = head.match_indices(|it: char| BLANKS.contains(&it) || SHELL_SIGNS.contains(&it));
    ends.map(|(at, sign)| line.split_at(at + sign.len()))
        .filter(|(prompt, _)| is_shell_prompt(prompt.trim_end()))
}

/// With any path before it, and as Windows spells it too.
pub fn is_redis_cli(word: &[u8]) -> bool {
    ["redis-cli", "redis-cli.exe"]
        .iter()
        .any(|name| word[word.len().saturating_sub(name.len())..].eq_ignore_ascii_case(name.as_bytes()))
}

/// `$`, `[root@host src]#`, `ann@mac ~ %`, `PS C:\Users\ann>` and the like, but not a sentence that quotes one.
fn is_shell_prompt(mut text: &str) -> bool {
    // virtualenv and conda put their names first.
    while let Some((_, rest)) = text.strip_prefix('(').and_then(|text| text.split_once(") ")) {
        text = rest.trim_start();
    }
    if is_comment(text) || text.contains(['"', '`']) {
        return false;
    }
    let place = text.strip_suffix(SHELL_SIGNS);
    let words: Vec<&str> = place.unwrap_or(text).split_whitespace().collect();
    match words[..] {
        // oh-my-zsh puts its sign first.
        ["➜", _] => true,
        ["➜", _, branch] | ["➜", _, branch, "✗"] => branch.starts_with("git:("),
        _ if place.is_none() => false,
        [] | ["~" | "/", ..] | ["PS", ..] => true,
        // Such as `//` or `--`, before a line that is commented out.
        [marks, ..] if marks.bytes().all(|byte| byte.is_ascii_punctuation()) => false,
        [_] => true,
        [first, ..] => first.starts_with('[') || first.trim_end_matches(':').contains(['@', '~', '/', ':']),
    }
}

/// Old versions of redis-cli put `redis ` before the address.
fn is_address(text: &str) -> bool {
    text.strip_prefix("redis ").unwrap_or(text).rsplit_once(':').is_some_and(|(host, port)| {
        is_number(port)
            && host.chars().all(|character| character.is_ascii_alphanumeric() || ".-_:[]".contains(character))
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
