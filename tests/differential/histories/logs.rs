//! Real Redis starts from our append-only file, whole or cut off anywhere, and holds what we hold.

use std::process::Command;

use resplay_core::disk::File;
use resplay_core::{Stop, encode_request, split_words};
use resplay_tests::redis::{Connection, Redis};

use super::Step;
use super::comparison::{Comparison, OPERATOR};
use super::generator::Generator;
use super::snapshots::{Client, Ours, contents, snapshot_path};
use crate::setting;

fn logging_redis() -> Redis {
    Redis::start_with(&[("appendonly".into(), "yes".into()), ("save".into(), String::new())]).unwrap()
}

/// Also returns whether `redis-check-aof` finds the files sound.
fn start_from(redis: &mut Redis, files: &[File]) -> (Connection, bool) {
    let folder = snapshot_path(redis).with_file_name("");
    redis.stop(Stop::Kill).unwrap();
    std::fs::remove_dir_all(folder.join("appendonlydir")).unwrap();
    std::fs::create_dir(folder.join("appendonlydir")).unwrap();
    files.iter().for_each(|file| std::fs::write(folder.join(&file.path), &file.bytes).unwrap());
    let manifest = folder.join(&files.last().unwrap().path);
    let is_sound = Command::new("redis-check-aof").arg(manifest).output().unwrap().status.success();
    redis.start_again().unwrap();
    (redis.connect().unwrap(), is_sound)
}

fn restart(ours: Ours, log: Option<&[u8]>) -> Ours {
    let mut server = ours.0;
    server.stays_down(true);
    server.stop(Stop::Kill);
    log.inspect(|bytes| server.replace_log(bytes));
    server.start();
    Ours::on(server)
}

#[test]
fn redis_starts_from_our_log_of_random_commands() {
    let (writer, mut reader) = (Redis::start().unwrap(), logging_redis());
    let generator = Generator::new(&writer, None);
    let first = setting("SEED", 0);
    for seed in first..first + setting("LOGS", 8) {
        let mut history = generator.history(seed);
        let preamble = if seed % 2 == 0 { "yes" } else { "no" };
        let start = format!("CONFIG SET aof-use-rdb-preamble {preamble} appendonly yes");
        history.insert(history.len() * (seed % 3) as usize / 3, Step::new(OPERATOR, &start));
        let mut ours = Ours::on(Comparison::engine_after(&writer, &history));
        writer.connect().unwrap().ask("CONFIG SET appendonly no", &[]);
        ours.ask("CONFIG REWRITE", &[]);
        let (mut real, is_sound) = start_from(&mut reader, &ours.0.log_files());
        assert!(is_sound, "SEED={seed}");
        // A log does not hold when a consumer was last seen, and a replay counts a group's reads afresh.
        let lasting = |all: &[String]| {
            all.iter().map(|key| key.split(" groups ").next().unwrap().into()).collect::<Vec<String>>()
        };
        let (before, in_redis) = (contents(&mut ours), contents(&mut real));
        assert_eq!(lasting(&in_redis), lasting(&before), "SEED={seed}");
        assert_eq!(
            without_times(&contents(&mut restart(ours, None))),
            without_times(&in_redis),
            "SEED={seed}"
        );
    }
}

/// Each server stamps a consumer with the time at which it loads it.
fn without_times(keys: &[String]) -> Vec<String> {
    let clear = |key: &String| {
        let words: Vec<_> = key.split(' ').collect();
        let kept = words.windows(2).filter(|pair| !["seen-time", "active-time"].contains(&pair[0]));
        kept.map(|pair| pair[1]).collect::<Vec<_>>().join(" ")
    };
    keys.iter().map(clear).collect()
}

#[test]
fn a_log_that_is_cut_at_any_byte_loads_as_in_redis() {
    let short = ["MULTI", "INCR a", "DEL b", "EXEC", "INCR a"];
    let long = [
        "RPUSH l x \"\\r\\n\"",
        "SELECT 3",
        "SET e 1 EX 9000",
        "EVAL \"redis.call('INCR','m') redis.call('INCR','n')\" 0",
    ];
    let mut redis = logging_redis();
    let mut ours = Ours::empty();
    ours.ask("SET b 1", &[]);
    ours.0.configure(&[("appendonly", "yes")]).unwrap();
    for line in short.iter().chain(long.iter().take(setting("MORE_COMMANDS", 0) as usize)) {
        ours.send(&split_words(line.as_bytes()).unwrap());
    }
    let mut files = ours.0.log_files();
    let log = files[1].bytes.clone();
    assert!(log.starts_with(&encode_request(&["MULTI"])));
    for length in 0..=log.len() {
        files[1].bytes = log[..length].to_vec();
        let (mut real, is_sound) = start_from(&mut redis, &files);
        ours = restart(ours, Some(&log[..length]));
        assert_eq!(contents(&mut ours), contents(&mut real), "after {length} bytes");
        // Cut inside a command, Redis leaves the start of that command's transaction in the file.
        let kept = ours.0.log_files().swap_remove(1).bytes;
        assert_eq!(is_sound, kept.len() == length, "after {length} bytes");
        assert!(log.starts_with(&kept));
    }
}
