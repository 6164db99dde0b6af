//! Which commands reach past the keys that they name.
//!
//! A command without keys is harmless only if it is listed here, so one that Resplay learns later starts out refused.

use std::str::FromStr;

use resplay_core::Bytes;
use resplay_core::table::{self, Command, Flags};
use serde::Serialize;

use crate::runner::TIMEOUT_MILLIS;

/// They only read, or act on their own connection, or name the channel or library that they act on.
const HARMLESS: &str = "acl|cat acl|users acl|whoami auth client|caching client|getname client|getredir client|id \
    client|info client|list client|no-evict client|no-touch client|reply client|setinfo client|setname \
    client|tracking client|trackinginfo command command|count command|docs command|getkeys command|getkeysandflags \
    command|info command|list config|get dbsize discard echo exec function|delete function|dump function|kill \
    function|list function|load function|stats hello info keys lastsave latency|doctor latency|graph \
    latency|histogram latency|history latency|latest lolwut memory|doctor memory|malloc-stats memory|stats \
    module|list monitor multi ping psubscribe publish pubsub|channels pubsub|numpat pubsub|numsub \
    pubsub|shardchannels pubsub|shardnumsub punsubscribe quit randomkey reset role scan script|exists script|kill \
    script|load select slowlog|get slowlog|len subscribe time unsubscribe unwatch wait waitaof";
/// With the others, what a script goes on to do would depend on what else the server holds.
const HARMLESS_IN_SCRIPTS: &str = "echo ping publish select time";
const ERASING: &str = "flushall flushdb function|flush function|restore script|flush swapdb";
const ON_CLIENTS: &str = "client|kill client|pause client|unblock client|unpause";
const LASTING: &str = "acl|deluser acl|load acl|save acl|setuser cluster config|rewrite debug failover migrate \
    module|load module|loadex module|unload psync replconf replicaof slaveof sync trimslots";

const LOCKING_SETTINGS: &str = "bind maxclients port protected-mode requirepass tls-port";
const LASTING_SETTINGS: &str = "dbfilename dir";
pub const TIME_LIMIT_SETTINGS: &str = "busy-reply-threshold lua-time-limit";
pub const NOTIFICATION_SETTING: &str = "notify-keyspace-events";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Danger {
    Unknown,
    Erases,
    OtherClients,
    WholeServer,
    Searches,
    CutShort,
    Stops,
    Lasting,
    LocksOut,
    Hangs,
}

impl Danger {
    pub(super) fn is_sent_with_flush(self) -> bool {
        !matches!(self, Self::Stops | Self::Lasting | Self::LocksOut | Self::Hangs)
    }

    /// It follows the command's name.
    pub(super) fn explanation(self) -> &'static str {
        match self {
            Self::Unknown => "is not known to Resplay, which cannot tell what it would touch",
            Self::Erases => "erases or replaces what other programs keep on the server",
            Self::OtherClients => "can reach other programs' connections or scripts",
            Self::WholeServer => "changes the server for every program that uses it",
            Self::Searches => "shows this script what other programs keep, and it may then act on that",
            Self::CutShort => {
                "is stopped before it ends, so Resplay has not seen all the commands that it calls"
            }
            Self::Stops => "stops the server",
            Self::Lasting => "can change the server for good, or reach another one",
            Self::LocksOut => "can lock every program out of the server",
            Self::Hangs => "may hang the server, with no way to end it",
        }
    }
}

pub fn is_among(name: &[u8], names: &str) -> bool {
    names.split(' ').any(|listed| listed.as_bytes().eq_ignore_ascii_case(name))
}

/// Its row in the table, or its subcommand's.
pub fn row_of(words: &[Bytes]) -> Option<&'static Command> {
    let row = table::find(words.first()?).filter(|row| row.parent().is_none())?;
    match words.get(1) {
        Some(word) if row.has_subcommands => table::find(&[row.name.as_bytes(), b"|", word].concat()),
        _ => Some(row),
    }
}

/// Such a row knows nothing of the command's keys.
pub fn is_out_of_scope(row: &Command) -> bool {
    table::out_of_scope().any(|other| other.name == row.name)
}

/// As a message gives it.
pub fn name_of(words: &[Bytes]) -> String {
    let has_subcommands = table::find(&words[0]).is_some_and(|row| row.has_subcommands);
    let name = words.iter().take(1 + usize::from(has_subcommands)).map(Bytes::to_string);
    name.collect::<Vec<_>>().join(" ").to_ascii_uppercase()
}

/// With the name of what is at fault.
pub fn danger_of(words: &[Bytes], is_in_script: bool) -> Option<(String, Danger)> {
    let Some(row) = row_of(words) else { return Some((name_of(words), Danger::Unknown)) };
    if row.name == "config|set" {
        let dangers = words[2..].iter().step_by(2).filter_map(|name| Some((name, danger_of_setting(name)?)));
        let (name, danger) = dangers.min_by_key(|(_, danger)| danger.is_sent_with_flush())?;
        return Some((format!("CONFIG SET {name}"), danger));
    }
    let is = |names| is_among(row.name.as_bytes(), names);
    let has_keys = row.keys.first > 0 || row.flags.contains(Flags::MOVABLEKEYS);
    let danger = match (row.name, &words[1..]) {
        _ if has_keys && !row.flags.contains(Flags::ADMIN) => return None,
        ("shutdown", _) => Danger::Stops,
        ("client|pause", [_, millis, ..])
            if number::<u64>(millis).is_some_and(|it| it > TIMEOUT_MILLIS.into()) =>
        {
            Danger::Hangs
        }
        ("client|tracking", options) if options.iter().any(|word| word.is("REDIRECT")) => {
            Danger::OtherClients
        }
        ("script|debug", [_, mode]) if mode.is("NO") => return None,
        _ if is(HARMLESS) => {
            let is_called = is_in_script && !row.flags.contains(Flags::NOSCRIPT);
            (is_called && !is(HARMLESS_IN_SCRIPTS)).then_some(Danger::Searches)?
        }
        (name, _) if name.ends_with("|help") || row.has_subcommands => return None,
        _ if is(ERASING) => Danger::Erases,
        _ if is(ON_CLIENTS) => Danger::OtherClients,
        _ if is(LASTING) => Danger::Lasting,
        _ if is_out_of_scope(row) => Danger::Unknown,
        _ => Danger::WholeServer,
    };
    Some((name_of(words), danger))
}

fn danger_of_setting(name: &Bytes) -> Option<Danger> {
    let is_encoding = ["-max-listpack-", "-max-ziplist-", "-max-intset-", "hll-sparse-"]
        .iter()
        .any(|part| name.to_string().to_ascii_lowercase().contains(part));
    match name {
        _ if is_encoding || name.is(NOTIFICATION_SETTING) || is_among(name, TIME_LIMIT_SETTINGS) => None,
        _ if is_among(name, LOCKING_SETTINGS) => Some(Danger::LocksOut),
        _ if is_among(name, LASTING_SETTINGS) => Some(Danger::Lasting),
        _ => Some(Danger::WholeServer),
    }
}

pub fn number<T: FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}
