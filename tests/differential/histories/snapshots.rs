//! Snapshots and DUMP payloads go both ways between the two servers, and the data stays the same.

use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use resplay_core::rdb::{self, Header, Reader};
use resplay_core::{Bytes, ClientId, Options, Output, Server, encode_request};
use resplay_lab::resp::Token;
use resplay_tests::redis::{Connection, Redis};

use super::Step;
use super::comparison::Comparison;
use super::generator::Generator;
use crate::effects::wall_clock;
use crate::setting;

pub trait Client {
    fn send(&mut self, words: &[Bytes]) -> Vec<u8>;

    /// The reply's numbers and strings in order, without its nesting. `line` has `?` for each of the `words`.
    fn ask(&mut self, line: &str, words: &[&Bytes]) -> Vec<Bytes> {
        let mut words = words.iter().copied().cloned();
        let command: Vec<_> = line
            .split(' ')
            .map(|word| if word == "?" { words.next().unwrap() } else { word.into() })
            .collect();
        let reply = self.send(&command);
        assert!(!reply.starts_with(b"-"), "{command:?} gave {}", reply.escape_ascii());
        let (mut unread, mut leaves) = (&reply[..], Vec::new());
        while !unread.is_empty() {
            let header = unread.split(|&byte| byte == b'\r').next().unwrap();
            match Token::read(&mut unread).unwrap() {
                Token::Bulk(bytes) => leaves.push(bytes.into()),
                _ if header.starts_with(b"*") => {}
                _ => leaves.push(header[1..].into()),
            }
        }
        leaves
    }

    fn one(&mut self, line: &str, words: &[&Bytes]) -> Bytes {
        self.ask(line, words).remove(0)
    }
}

impl Client for Connection {
    fn send(&mut self, words: &[Bytes]) -> Vec<u8> {
        self.call(words).unwrap()
    }
}

pub struct Ours(pub Server, ClientId);

impl Ours {
    pub fn on(mut server: Server) -> Self {
        let client = server.connect();
        Self(server, client)
    }

    pub fn empty() -> Self {
        Self::on(Server::new(Options { now: wall_clock(), ..Options::default() }))
    }

    fn loading(file: &[u8]) -> Self {
        let (mut ours, mut reader) = (Self::empty(), Reader::with_defaults(wall_clock()));
        let loaded = std::iter::repeat_with(|| reader.read(file, 100).unwrap()).flatten().next().unwrap();
        assert_eq!(loaded.length, file.len());
        ours.0.replace_data(loaded.dataset, None);
        ours
    }
}

impl Client for Ours {
    fn send(&mut self, words: &[Bytes]) -> Vec<u8> {
        self.0.receive(self.1, &encode_request(words));
        self.0.run(u64::MAX);
        let own = std::iter::from_fn(|| self.0.poll()).filter_map(|output| match output {
            Output::Reply { client, bytes } if client == self.1 => Some(bytes),
            _ => None,
        });
        own.flatten().collect()
    }
}

/// Calls `look` with each key selected, in a fixed order.
fn each_key<T>(
    client: &mut dyn Client,
    mut look: impl FnMut(&mut dyn Client, &Bytes, &Bytes) -> T,
) -> Vec<T> {
    let mut found = Vec::new();
    for db in (0..16).map(Bytes::from) {
        client.ask("SELECT ?", &[&db]);
        let mut keys = client.ask("KEYS *", &[]);
        keys.sort();
        found.extend(keys.iter().map(|key| look(client, &db, key)));
    }
    found
}

/// All that a client can see of the keys, apart from their encodings and the order of hash tables.
pub fn contents(client: &mut dyn Client) -> Vec<String> {
    each_key(client, |client, db, key| {
        let kind = client.one("TYPE ?", &[key]);
        let mut value = match &*kind {
            b"string" => client.ask("GET ?", &[key]),
            b"list" => client.ask("LRANGE ? 0 -1", &[key]),
            b"zset" => client.ask("ZRANGE ? 0 -1 WITHSCORES", &[key]),
            b"set" => client.ask("SMEMBERS ?", &[key]),
            b"hash" => client.ask("HKEYS ?", &[key]),
            _ => client.ask("XINFO STREAM ? FULL COUNT 0", &[key]),
        };
        // Redis counts a producer that has no token left, and does not save it.
        if let Some(at) = value.iter().position(|word| word.is("pids-tracked")) {
            value.remove(at + 1);
        }
        if kind.is("set") || kind.is("hash") {
            value.sort();
        }
        for field in value.clone().iter().filter(|_| kind.is("hash")) {
            value.extend(
                ["HGET ? ?", "HPEXPIRETIME ? FIELDS 1 ?"].map(|line| client.one(line, &[key, field])),
            );
        }
        let value: Vec<_> = value.iter().map(|word| word.escape_ascii().to_string()).collect();
        format!("{db} {key} {kind} until {}: {}", client.one("PEXPIRETIME ?", &[key]), value.join(" "))
    })
}

fn encodings(client: &mut dyn Client) -> Vec<String> {
    each_key(client, |client, _, key| format!("{key} {}", client.one("OBJECT ENCODING ?", &[key])))
}

fn payloads(client: &mut dyn Client) -> Vec<[Bytes; 4]> {
    each_key(client, |client, db, key| {
        let expiry =
            Some(client.one("PEXPIRETIME ?", &[key])).filter(|at| !at.is("-1")).unwrap_or("0".into());
        [db.clone(), key.clone(), expiry, client.one("DUMP ?", &[key])]
    })
}

fn restore(client: &mut dyn Client, payloads: &[[Bytes; 4]]) {
    client.ask("FLUSHALL", &[]);
    for [db, key, expiry, payload] in payloads {
        client.ask("SELECT ?", &[db]);
        client.ask("RESTORE ? ? ? ABSTTL", &[key, expiry, payload]);
    }
}

pub fn snapshot_path(redis: &Redis) -> PathBuf {
    Path::new(&redis.connect().unwrap().ask("CONFIG GET dir", &[])[1].to_string()).join("dump.rdb")
}

fn start_from(redis: &mut Redis, file: &[u8]) -> Connection {
    let path = snapshot_path(redis);
    std::fs::write(&path, file).unwrap();
    let check = Command::new("redis-check-rdb").arg(&path).output().unwrap();
    assert!(check.status.success(), "{}", String::from_utf8_lossy(&check.stdout));
    redis.connect().unwrap().send(&["SHUTDOWN", "NOSAVE"]).unwrap();
    redis.start_again().unwrap();
    let mut connection = redis.connect().unwrap();
    connection.ask("CONFIG SET sanitize-dump-payload yes", &[]);
    connection
}

/// Both servers read what one of them wrote. Each must hold the `expected` data, in the same encodings.
fn check_both_hold(expected: &[String], real: &mut Connection, ours: &mut Ours, what: &str) {
    for (server, found) in [("Redis", contents(real)), ("Resplay", contents(ours))] {
        assert_eq!(found.len(), expected.len(), "{what}, in {server}");
        found
            .iter()
            .zip(expected)
            .for_each(|(found, expected)| assert_eq!(found, expected, "{what}, in {server}"));
    }
    assert_eq!(encodings(ours), encodings(real), "{what}");
}

#[test]
fn snapshots_and_payloads_of_random_data_go_both_ways() {
    let (writer, mut reader) = (Redis::start().unwrap(), Redis::start().unwrap());
    let generator =
        Generator::new(&writer, Some("string list set hash sorted-set stream stream generic".into()));
    let first = setting("SEED", 0);
    for seed in first..first + setting("SNAPSHOTS", 12) {
        let mut history = generator.history(seed);
        let library = r##"FUNCTION LOAD REPLACE "#!lua name=one\nredis.register_function('one', function() return 1 end)""##;
        history.insert(0, Step::new(0, library));
        let (mut ours, mut real) =
            (Ours::on(Comparison::engine_after(&writer, &history)), writer.connect().unwrap());
        real.ask("SAVE", &[]);
        let header = Header { created_at: wall_clock(), is_compressed: seed % 4 > 0, ..Header::default() };
        let files = [rdb::write(&ours.0.dataset(), &header), std::fs::read(snapshot_path(&writer)).unwrap()];
        let authors: [(&str, &mut dyn Client); 2] = [("Resplay", &mut ours), ("Redis", &mut real)];
        for ((name, author), file) in authors.into_iter().zip(files) {
            let (expected, payloads) = (contents(author), payloads(author));
            let (mut real, mut ours) = (start_from(&mut reader, &file), Ours::loading(&file));
            check_both_hold(&expected, &mut real, &mut ours, &format!("SEED={seed}: {name}'s snapshot"));
            assert_eq!([real.one("FCALL one 0", &[]), ours.one("FCALL one 0", &[])], [1.into(), 1.into()]);
            restore(&mut real, &payloads);
            restore(&mut ours, &payloads);
            check_both_hold(&expected, &mut real, &mut ours, &format!("SEED={seed}: {name}'s payloads"));
        }
    }
}

/// Numbers of every width, and text of many lengths that repeats itself more or less.
fn element(rng: &mut Rng, longest: usize) -> Bytes {
    if rng.u8(..3) == 0 {
        return (rng.i64(..) >> rng.u8(..64)).into();
    }
    let (length, letters) = (rng.usize(..=longest) >> rng.u8(..6), rng.u8(1..40));
    (0..length).map(|_| b'a' + rng.u8(..letters)).collect::<Vec<_>>().into()
}

#[test]
fn dump_gives_the_bytes_of_redis_where_they_are_fixed() {
    let redis = Redis::start().unwrap();
    let (mut real, mut ours) = (redis.connect().unwrap(), Ours::empty());
    let (first, count) = (setting("SEED", 0), setting("PAYLOADS", 300));
    for seed in first..first + count {
        let rng = &mut Rng::with_seed(seed);
        let mut both = |line: &str, words: &[&Bytes]| [real.ask(line, words), ours.ask(line, words)];
        both("FLUSHALL", &[]);
        both(
            "CONFIG SET list-max-listpack-size ? stream-node-max-entries 5",
            &[&[-2, -1, 4][rng.usize(..3)].into()],
        );
        for number in 1..rng.i64(2..20) {
            // Redis starts a hash with the earliest deadline as it last noted it, which may be the first one.
            let later = i64::from(number > 1);
            let (short, long, number) = (element(rng, 60), element(rng, 12_000), Bytes::from(number));
            match seed % 8 {
                0 => both("SET k ?", &[&long]),
                1 => both("RPUSH k ?", &[&long]),
                2 => both("SADD k ?", &[&short]),
                3 => both("SADD k ?", &[&(rng.i64(..) >> (seed % 61)).into()]),
                4 => both("HSET k ? ?", &[&short, &element(rng, 60)]),
                5 => both(
                    "HSETEX k PXAT ? FIELDS 1 ? 1",
                    &[&(4_000_000_000_000 + rng.i64(0..3) * later).into(), &number],
                ),
                6 => both(
                    "ZADD k ? ?",
                    &[&(f64::from(rng.i32(..)) / 64.0).to_string().into(), &element(rng, 70)],
                ),
                _ => {
                    both("XADD k ? ? ?", &[&number, &rng.i64(0..2).into(), &short]);
                    both("XDEL k ?", &[&rng.i64(1..20).into()])
                }
            };
        }
        for is_compressed in ["no", "yes"] {
            both("CONFIG SET rdbcompression ?", &[&is_compressed.into()]);
            let [real, ours] = both("DUMP k", &[]).map(|payload| payload[0].escape_ascii().to_string());
            assert_eq!(ours, real, "SEED={seed}");
        }
    }
}
