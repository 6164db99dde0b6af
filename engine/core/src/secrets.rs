//! Where the passwords stand in a command, so that nothing shows them.

use std::rc::Rc;

use crate::config::parameters;
use crate::protocol::Reply;
use crate::{Bytes, Server};

const REDACTED: &str = "(redacted)";
const SETTINGS: [&str; 5] =
    ["requirepass", "masterauth", "masteruser", "tls-key-file-pass", "tls-client-key-file-pass"];

pub fn is_secret_setting(name: &[u8]) -> bool {
    SETTINGS.iter().any(|secret| name.eq_ignore_ascii_case(secret.as_bytes()))
}

/// Whether the word at `at` is a password, or the user name that goes with one. The command may be one that is refused.
pub fn is_secret(words: &[Bytes], at: usize) -> bool {
    let [name, before @ ..] = &words[..at] else { return false };
    let follows = |option: &str, count: usize| before.iter().rev().take(count).any(|word| word.is(option));
    let has_subcommand = |subcommand: &str| before.first().is_some_and(|word| word.is(subcommand));
    name.is("auth")
        || (name.is("hello") && follows("auth", 2))
        || (name.is("config") && has_subcommand("set") && at % 2 == 1 && is_secret_setting(&words[at - 1]))
        || (name.is("migrate") && (follows("auth", 1) || follows("auth2", 2)))
        || (name.is("acl")
            && has_subcommand("setuser")
            && matches!(words[at].first(), Some(b'>' | b'<' | b'#' | b'!')))
}

/// The command's words as MONITOR and the slow log show them.
pub(crate) fn redacted(words: &[Bytes]) -> impl Iterator<Item = Bytes> {
    words
        .iter()
        .enumerate()
        .map(|(at, word)| if is_secret(words, at) { REDACTED.into() } else { word.clone() })
}

/// CONFIG GET's reply as a view shows it.
pub(crate) fn redacted_settings(reply: &Reply) -> Reply {
    let Reply::Map(settings) = reply else { return reply.clone() };
    let shown = |(name, value): &(Reply, Reply)| match (name, value) {
        (Reply::Bulk(text), Reply::Bulk(secret)) if is_secret_setting(text) && !secret.is_empty() => {
            (name.clone(), REDACTED.into())
        }
        _ => (name.clone(), value.clone()),
    };
    Reply::Map(settings.iter().map(shown).collect())
}

impl Server {
    /// Puts another value in the place of each secret setting that has one.
    pub fn replace_secret_settings(&mut self, mut replacement: impl FnMut(&Bytes) -> Bytes) {
        let mut settings = self.state.config.settings().clone();
        for (name, value) in
            self.state.config.settings().iter().filter(|(name, _)| is_secret_setting(name.as_bytes()))
        {
            let parameter = parameters::find(name.as_bytes()).expect("the table has the parameter");
            settings.set(parameter, &replacement(value)).expect("any short text is allowed");
        }
        self.state.config = Rc::new(settings.into());
    }
}
