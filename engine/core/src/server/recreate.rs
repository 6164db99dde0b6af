//! Commands that bring an empty server to the state of this one, as far as commands can.
//!
//! They leave out statistics, the disk, client tracking, CLIENT PAUSE and a script that is running.

use super::Server;
use super::keyspace::{DATABASES, Entry};
use super::pubsub::KINDS;
use crate::client::{Client, Mode};
use crate::config::Config;
use crate::number::format_float;
use crate::protocol::Protocol;
use crate::rdb::{Dataset, payload};
use crate::value::{Kind, Value};
use crate::{Bytes, ClientId, Millis};

type Words = Vec<Bytes>;

pub struct Recipe {
    /// The keys and the function libraries.
    pub data: Vec<Words>,
    /// Each cached script's SHA and source.
    pub scripts: Vec<(Bytes, Bytes)>,
    /// Any of them could get in the way of the other commands, so they are to be set last.
    pub settings: Vec<(&'static str, Bytes)>,
}

/// For a connection that is made before a password is set.
pub struct ClientRecipe {
    pub commands: Vec<Words>,
    /// It is subscribed, blocked or in a transaction, so that other clients' commands can tell that it is there.
    pub is_engaged: bool,
    /// When the last of the commands began to block.
    pub blocked_since: Option<Millis>,
}

fn command(head: &[&str], rest: impl IntoIterator<Item = Bytes>) -> Words {
    head.iter().map(|&word| word.into()).chain(rest).collect()
}

fn select(db: u8) -> Words {
    command(&["SELECT"], [i64::from(db).into()])
}

impl Dataset {
    /// There are none if the keys take more than `most_bytes`.
    pub(super) fn commands(&self, config: &Config, now: Millis, most_bytes: u64) -> Option<Vec<Words>> {
        let (mut data, mut room) = (Vec::new(), most_bytes);
        for db in (0..DATABASES).filter(|&db| self.keyspace.db(db).key_count(false) > 0) {
            data.extend((db > 0).then(|| select(db)));
            for (key, entry) in self.keyspace.db(db).entries().iter() {
                let commands = commands_for(key, entry, config, now)?;
                room = room.checked_sub(commands.iter().flatten().map(|word| word.len() as u64 + 1).sum())?;
                data.extend(commands);
            }
        }
        data.extend(
            self.libraries.iter().map(|library| command(&["FUNCTION", "LOAD"], [library.source.clone()])),
        );
        Some(data)
    }
}

impl Server {
    /// There is none if the keys take more than `most_bytes`.
    pub fn recipe(&self, most_bytes: u64) -> Option<Recipe> {
        let data = self.dataset().commands(&self.state.config, self.state.clock.now, most_bytes)?;
        Some(Recipe { data, ..self.recipe_without_data() })
    }

    pub fn recipe_without_data(&self) -> Recipe {
        let state = &self.state;
        let scripts = state.sources.cache.iter().map(|(sha, script)| (sha.clone(), script.source.clone()));
        let settings = state.config.settings().iter().filter(|(name, _)| *name != "port");
        let settings = settings.map(|(name, value)| (name, value.clone())).collect();
        Recipe { data: Vec::new(), scripts: scripts.collect(), settings }
    }

    /// There is none for a client that has yet to give the password, and so has done nothing.
    pub fn recipe_for(&self, id: ClientId) -> Option<ClientRecipe> {
        let client = self.state.clients.get(&id).filter(|client| client.is_authenticated)?;
        let mut commands = Vec::new();
        commands.extend((client.protocol == Protocol::Resp3).then(|| command(&["HELLO", "3"], [])));
        commands.extend(
            (!client.name.is_empty()).then(|| command(&["CLIENT", "SETNAME"], [client.name.clone()])),
        );
        let before_watches = commands.len();
        let db = watches(client, &mut commands);
        let has_watches = commands.len() > before_watches;
        commands.extend((db != client.db).then(|| select(client.db)));
        let before_engaging = commands.len();
        commands.extend(self.state.monitors.contains(&id).then(|| command(&["MONITOR"], [])));
        for (kind, name) in KINDS.into_iter().zip(["SUBSCRIBE", "PSUBSCRIBE", "SSUBSCRIBE"]) {
            let names = client.subscriptions.of(kind);
            commands.extend((!names.is_empty()).then(|| command(&[name], names.iter().cloned())));
        }
        match &client.mode {
            Mode::Idle | Mode::Running => {}
            Mode::Blocked(blocked) => commands.push(blocked.request.argv.clone()),
            Mode::Queueing(transaction) => {
                commands.push(command(&["MULTI"], []));
                commands.extend(transaction.queue.iter().map(|queued| queued.argv.clone()));
                // Any command that is refused dooms it.
                commands.extend(transaction.doomed.then(|| command(&["GET"], [])));
            }
        }
        let blocked_since = matches!(client.mode, Mode::Blocked(_)).then_some(client.profile.active_at);
        Some(ClientRecipe {
            is_engaged: has_watches || commands.len() > before_engaging,
            commands,
            blocked_since,
        })
    }
}

/// Returns the database that the commands leave selected.
fn watches(client: &Client, commands: &mut Vec<Words>) -> u8 {
    let mut selected = 0;
    for (db, key) in client.watches.keys() {
        commands.extend((std::mem::replace(&mut selected, *db) != *db).then(|| select(*db)));
        commands.push(command(&["WATCH"], [key.clone()]));
    }
    if client.watches.values().any(|is_broken| *is_broken) {
        commands.extend(["WATCH", "INCR", "DEL"].map(|name| command(&[name, "a-watch-was-broken"], [])));
    }
    selected
}

fn commands_for(key: &Bytes, entry: &Entry, config: &Config, now: Millis) -> Option<Vec<Words>> {
    let with_key = |name: &str, rest: Words| command(&[name], [key.clone()].into_iter().chain(rest));
    let write = match &entry.value {
        Value::Text(text) => with_key("SET", vec![text.to_bytes()]),
        Value::List(list) => with_key("RPUSH", list.iter().cloned().collect()),
        Value::Set(set) => with_key("SADD", set.members().cloned().collect()),
        Value::SortedSet(set) => with_key(
            "ZADD",
            set.iter().flat_map(|(member, score)| [format_float(*score).into(), member.clone()]).collect(),
        ),
        Value::Hash(hash) if hash.next_deadline().is_none() => with_key(
            "HSET",
            hash.fields().iter().flat_map(|(name, field)| [name.clone(), field.value.clone()]).collect(),
        ),
        value => with_key("RESTORE", vec![0.into(), payload::of_value(value, config, now).ok()?]),
    };
    let expire = entry.expires_at.map(|at| with_key("PEXPIREAT", vec![at.into()]));
    Some([write].into_iter().chain(expire).collect())
}
