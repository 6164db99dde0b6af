//! What on a server can be one program's or another's, and which of it a command names.

use resplay_core::table::{Command, Flags};
use resplay_core::{Bytes, SourceFacts};

use super::danger::{NOTIFICATION_SETTING, is_among, is_out_of_scope, number, row_of};
use super::lua_calls::is_in_name;

/// A Redis may have more, so which one a later command means is not known.
pub const DATABASES: u32 = 16;
/// What they write can wake a client that is blocked on the key.
const WAKING: &str = "blmove brpoplpush copy geoadd georadius georadiusbymember geosearchstore lmove lpush move \
    rename renamenx restore rpoplpush rpush sort xadd zadd zdiffstore zincrby zinterstore zrangestore zunionstore";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Key {
        db: u32,
        name: Bytes,
    },
    /// A key whose name is known only when the step runs.
    AnyKey,
    /// The clients that are blocked. A server does not tell on which keys.
    Waiters,
    Library(Bytes),
    /// In lower case, as all names are that Redis takes in any.
    Function(Bytes),
    /// A cached script that the transcript has not loaded.
    Script(Bytes),
    RunningScript,
    /// Without one, no script can be killed.
    TimeLimit,
    Channel(Bytes),
    ShardChannel(Bytes),
    /// The subscriptions by pattern. A server does not list them.
    Patterns,
    AnyChannel,
    Setting(Bytes),
}

pub fn runs_script(words: &[Bytes]) -> bool {
    is_among(&words[0], "eval eval_ro evalsha evalsha_ro fcall fcall_ro")
}

pub fn kills_script(words: &[Bytes]) -> bool {
    row_of(words).is_some_and(|row| row.name.ends_with("|kill") && row.flags.contains(Flags::ALLOW_BUSY))
}

/// The Lua that a command carries.
pub fn source_in(words: &[Bytes]) -> Option<&Bytes> {
    match row_of(words)?.name {
        "eval" | "eval_ro" => words.get(1),
        "script|load" | "function|load" => words[2..].last(),
        _ => None,
    }
}

/// What must be no other program's, for the command to be sent.
pub fn needed_by(db: u32, words: &[Bytes]) -> Vec<Resource> {
    let Some(row) = row_of(words) else { return Vec::new() };
    let mut resources = keys(row, db, words);
    resources.extend(library(row, words));
    match (row.name, &words[1..]) {
        ("publish", [channel, ..]) => {
            resources.extend([Resource::Channel(channel.clone()), Resource::Patterns])
        }
        ("spublish", [channel, ..]) => resources.push(Resource::ShardChannel(channel.clone())),
        ("select", [db]) if number::<u32>(db).is_some_and(|db| db >= DATABASES) => {
            resources.push(Resource::AnyKey)
        }
        ("fcall" | "fcall_ro", [name, ..]) if name.iter().all(|&byte| is_in_name(byte)) => {
            resources.push(Resource::Function(lower_case(name)));
        }
        ("evalsha" | "evalsha_ro", [sha, ..]) => resources.push(Resource::Script(lower_case(sha))),
        ("config|set", [_, pairs @ ..]) => {
            let is_name = |name: &&Bytes| name.iter().all(|&byte| is_in_name(byte) || byte == b'-');
            for name in pairs.iter().step_by(2).filter(is_name) {
                resources.push(Resource::Setting(lower_case(name)));
                resources.extend(name.is(NOTIFICATION_SETTING).then_some(Resource::AnyChannel));
            }
        }
        _ if kills_script(words) => resources.push(Resource::RunningScript),
        (name, _) if is_among(name.as_bytes(), WAKING) => resources.push(Resource::Waiters),
        _ => {}
    }
    resources
}

/// What the command's sender has a share in from then on, because it writes it, waits for it or listens to it.
pub fn taken_by(db: u32, words: &[Bytes]) -> Vec<Resource> {
    let arguments = words[1..].iter().cloned();
    // Any word of a module's command may be a key.
    let Some(row) = row_of(words).filter(|row| !is_out_of_scope(row)) else {
        return arguments.map(|name| Resource::Key { db, name }).collect();
    };
    match row.name {
        "subscribe" => arguments.map(Resource::Channel).chain([Resource::AnyChannel]).collect(),
        "ssubscribe" => arguments.map(Resource::ShardChannel).collect(),
        "psubscribe" => vec![Resource::Patterns, Resource::AnyChannel],
        "function|load" | "function|delete" => {
            // Any word of a library may name a function.
            let names =
                source_in(words).into_iter().flat_map(|source| source.split(|&byte| !is_in_name(byte)));
            names.map(|name| Resource::Function(lower_case(name))).chain(library(row, words)).collect()
        }
        _ if row.flags.intersects(Flags::WRITE | Flags::BLOCKING) => keys(row, db, words),
        _ => Vec::new(),
    }
}

fn keys(row: &Command, db: u32, words: &[Bytes]) -> Vec<Resource> {
    // A shard channel stands where a key would.
    let positions = row.keys.positions(words).filter(|_| !row.flags.contains(Flags::PUBSUB));
    let here = positions.unwrap_or_default().into_iter().map(|at| (db, &words[at]));
    let elsewhere = match (row.name, &words[1..]) {
        ("move", [name, db]) => number(db).map(|db| (db, name)),
        ("copy", [_, name, options @ ..]) => {
            let option = options.windows(2).rfind(|pair| pair[0].is("DB"));
            option.and_then(|pair| number(&pair[1])).map(|db| (db, name))
        }
        _ => None,
    };
    here.chain(elsewhere).map(|(db, name)| Resource::Key { db, name: name.clone() }).collect()
}

fn library(row: &Command, words: &[Bytes]) -> Option<Resource> {
    let name = match row.name {
        "function|load" => SourceFacts::of(source_in(words)?).library_name?,
        "function|delete" => words.get(2)?.clone(),
        _ => return None,
    };
    Some(Resource::Library(name))
}

fn lower_case(name: &[u8]) -> Bytes {
    name.to_ascii_lowercase().into()
}
