//! Recognises the prompts that come along when a session is copied.

use super::is_comment;

/// The client behind a prompt that has no name of its own, such as `127.0.0.1:6379>`.
pub const DEFAULT_CLIENT: &str = "redis";
pub const MAX_NAME_CHARS: usize = 24;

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

    fn of_redis_cli(line: &'a str) -> Option<Self> {
        let (mut name, rest) = line.split_once('>')?;
        for state in ["(subscribed mode)", "(TX)"] {
            name = name.strip_suffix(state).unwrap_or(name);
        }
        if let Some((before, db)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
            name = if is_number(db) { before } else { name };
        }
        let is_spaced = rest.is_empty() || rest.starts_with([' ', '\t']);
        let client = match name {
            DEFAULT_CLIENT | "not connected" => DEFAULT_CLIENT,
            _ if is_address(name) || (name.is_empty() && is_spaced) => DEFAULT_CLIENT,
            _ if is_usable_name(name) && is_spaced => name,
            _ => return None,
        };
        Some(Self { client, rest: rest.trim_start() })
    }

    /// `$ redis-cli …`, or `[root@host src]# ./redis-cli …`.
    fn of_shell(line: &'a str) -> Option<Self> {
        let (place, rest) = line.split_once(['$', '#'])?;
        let is_bracketed = place.starts_with('[') && place.ends_with(']');
        let is_place = line.starts_with('$') || is_bracketed || (place.contains('@') && !place.contains(' '));
        let runs_cli = rest.split_whitespace().next().is_some_and(|program| program.ends_with("redis-cli"));
        (is_place && runs_cli).then(|| Self { client: DEFAULT_CLIENT, rest: rest.trim_start() })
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
