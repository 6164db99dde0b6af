//! The command table against the real server's, and against the transcripts.

use std::collections::{BTreeMap, BTreeSet};

use resplay_core::table;
use resplay_lab::resp::Frame;
use resplay_tests::files::{read, transcripts_folder, transcripts_in};
use resplay_tests::redis::Redis;

use crate::engine::{Engine, frame, text, text_of};

const NAME: usize = 0;
const KEY_SPECS: usize = 8;
const SUBCOMMANDS: usize = 9;

/// The fields of every command and subcommand in a reply to COMMAND, by name.
fn rows(list: Frame<'_>) -> BTreeMap<String, Vec<Frame<'_>>> {
    let mut found = BTreeMap::new();
    for row in list.elements() {
        let fields: Vec<_> = row.elements().collect();
        found.append(&mut rows(fields[SUBCOMMANDS]));
        found.insert(text(fields[NAME]).to_lowercase(), fields);
    }
    found
}

fn real_table() -> Vec<u8> {
    let redis = Redis::start().unwrap();
    redis.connect().unwrap().call(&["COMMAND"]).unwrap()
}

/// The rows of ours for which `describe` says something else than for Redis's.
fn differences(describe: fn(&[Frame]) -> String, skip: fn(&str) -> bool) -> Vec<String> {
    let (ours, real) = (Engine::start().call(&["COMMAND"]), real_table());
    let (ours, real) = (rows(frame(&ours)), rows(frame(&real)));
    assert_eq!(ours.len(), table::all().count());
    let described =
        ours.iter().map(|(name, row)| (name, describe(row), real.get(name).map(|row| describe(row))));
    described
        .filter(|(_, ours, real)| Some(ours) != real.as_ref() && !skip(ours))
        .map(|(name, ours, real)| format!("{name}: {ours}, but Redis has {real:?}"))
        .collect()
}

#[test]
fn arity_flags_key_positions_and_categories_are_those_of_redis() {
    let describe = |row: &[Frame]| row[..7].iter().copied().map(text).collect::<Vec<_>>().join(" ");
    let differences = differences(describe, |_| false);
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn key_specifications_are_those_of_redis_unless_they_say_unknown() {
    let describe = |row: &[Frame]| {
        let fields = row[KEY_SPECS]
            .elements()
            .flat_map(|spec| spec.elements().map(text).skip_while(|name| name != "flags"));
        fields.collect::<Vec<_>>().join(" ")
    };
    let differences = differences(describe, |ours| ours.contains("unknown"));
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn every_command_of_redis_is_here_or_declared_out_of_scope() {
    let is_wholly_left_out = |name: &str| table::out_of_scope().any(|command| command.name == name);
    let real = real_table();
    let missing: Vec<_> = (rows(frame(&real)).into_keys())
        .filter(|name| table::find(name.as_bytes()).is_none())
        .filter(|name| !name.split_once('|').is_some_and(|(container, _)| is_wholly_left_out(container)))
        .collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn a_command_that_is_out_of_scope_says_so_and_is_not_listed() {
    let mut engine = Engine::start();
    assert_eq!(
        text_of(&engine.call(&["arset", "k", "0", "v"])),
        "ERR ARSET is not supported: Resplay has no arrays"
    );
    let reply = engine.call(&["ACL", "SETUSER", "bob"]);
    assert_eq!(text_of(&reply), "ERR ACL SETUSER is not supported: Resplay has no ACL users");
    for command in table::out_of_scope() {
        assert_eq!(text_of(&engine.call(&["COMMAND", "INFO", command.name])), "[Nil]", "{}", command.name);
    }
}

#[test]
fn every_row_has_a_recorded_transcript() {
    let mut played = BTreeSet::new();
    for path in transcripts_in(&transcripts_folder()).unwrap() {
        for line in read(&path).unwrap().to_lowercase().lines() {
            let mut words = line.split(' ');
            if let (Some(prompt), Some(name)) = (words.next(), words.next())
                && prompt.ends_with('>')
            {
                played.extend([name.to_owned(), format!("{name}|{}", words.next().unwrap_or_default())]);
            }
        }
    }
    let unplayed: Vec<_> =
        table::all().map(|(_, row)| row.name).filter(|&name| !played.contains(name)).collect();
    assert!(unplayed.is_empty(), "{unplayed:?}");
}
