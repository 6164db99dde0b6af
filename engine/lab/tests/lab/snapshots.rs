//! Real RDB files: opening them, loading them as a step, and starting a race from them.

use resplay_core::rdb::Fault;
use resplay_lab::race::{Search, Trace};
use resplay_lab::snapshots::{SnapshotError, SnapshotFile, SnapshotName};
use resplay_lab::transcript::Transcript;
use resplay_lab::{Input, Lab, TerminalError};

use crate::session::{ANN, BOB, START, lab, shown, typed};

const OLD: &[u8] = include_bytes!("../../../../tests/snapshots/redis-6.2.rdb");
const NEW: &[u8] = include_bytes!("../../../../tests/snapshots/redis-8.8.rdb");

fn open(bytes: &[u8]) -> Result<SnapshotName, SnapshotError> {
    let mut file = SnapshotFile::new("dump.rdb", 0, START);
    assert!(bytes.chunks(100).all(|part| file.append(part)));
    loop {
        if let Some(summary) = file.run(1)? {
            return Ok(summary.name);
        }
    }
}

fn load(lab: &mut Lab, bytes: &[u8]) {
    shown(lab, Input::Load { snapshot: open(bytes).unwrap() });
}

fn reply(lab: &mut Lab, line: &str) -> String {
    typed(lab, ANN, line).pop().unwrap()[3..].split_whitespace().collect::<Vec<_>>().join(" ")
}

/// With a checksum of 0, which is not checked.
fn file_of(records: &[u8]) -> Vec<u8> {
    [b"REDIS0014", records, b"\xff", &[0; 8]].concat()
}

#[test]
fn snapshots_of_an_old_and_a_new_redis_load_whole() {
    for (file, keys) in [(OLD, 13), (NEW, 14)] {
        let mut lab = lab(0);
        typed(&mut lab, ANN, "SET earlier 1");
        load(&mut lab, file);
        for (line, expected) in [
            ("DBSIZE", &*format!("(integer) {keys}")),
            ("MGET count earlier", r#"1) "-70000" 2) (nil)"#),
            ("STRLEN song", "(integer) 60"),
            ("LRANGE list 7 8", r#"1) "9000000" 2) "5000000000""#),
            ("LRANGE nodes 3 -1", r#"1) "d" 2) "e""#),
            ("SMEMBERS numbers", r#"1) "-1" 2) "3" 3) "70000""#),
            ("ZMSCORE ranks kim lee", r#"1) "0.1" 2) "-inf""#),
            ("HGET pet age", r#""3""#),
            ("XRANGE log 2 3", r#"1) 1) "2-0" 2) 1) "b" 2) "2" 3) "c" 4) "3""#),
            ("XACK log crew 1-1 2-0 4-0", "(integer) 2"),
            ("PEXPIRETIME lease", "(integer) 4000000000000"),
            ("SELECT 3\nGET elsewhere", r#""yes""#),
        ] {
            assert_eq!(reply(&mut lab, line), expected, "{line}");
        }
    }
}

#[test]
fn a_file_that_cannot_be_loaded_whole_is_refused_by_name() {
    let bloom = [b"\x07\x01k\x81", &0x3016_e5a2_89be_f804_u64.to_be_bytes()[..]].concat();
    for (file, fault) in [
        (b"ann> PING\n".to_vec(), Fault::NotASnapshot),
        (Vec::new(), Fault::NotASnapshot),
        (b"REDIS0015\xff".to_vec(), Fault::LaterVersion("REDIS0015".into())),
        (b"VALKEY080\xff".to_vec(), Fault::LaterVersion("VALKEY080".into())),
        (file_of(&bloom), Fault::ForeignType("MBbloom--".into())),
        (file_of(b"\x1c\x01k\x01"), Fault::ForeignType("array".into())),
        (file_of(b"\xfe\x10"), Fault::Database(16)),
        (file_of(b"\x00\x01k\x01a\x00\x01k\x01b"), Fault::Damaged),
        (file_of(b"\x00\x01k\xc3\x02\x80\x7f\xff\xff\xff\x00a"), Fault::LongString),
        (file_of(b"\x00\x01k\x81\x7f\xff\xff\xff\xff\xff\xff\xff"), Fault::CutOff),
    ] {
        assert_eq!(open(&file), Err(SnapshotError::Unreadable(fault)));
    }
    assert_eq!(open(&[OLD, b"*1\r\n$5\r\nMULTI\r\n"].concat()), Err(SnapshotError::IsAnAof));
    let too_large = SnapshotFile::new("dump.rdb", 1 << 40, START).run(1);
    assert_eq!(too_large.err(), Some(SnapshotError::Unreadable(Fault::TooMuchData)));
}

#[test]
fn every_cut_and_every_changed_byte_is_noticed() {
    for at in 1..OLD.len() {
        assert_eq!(open(&OLD[..at]), Err(SnapshotError::Unreadable(Fault::CutOff)), "{at}");
        let mut changed = OLD.to_vec();
        changed[at] ^= 0x10;
        assert!(open(&changed).is_err(), "{at}");
    }
}

#[test]
fn what_a_module_saves_apart_from_keys_is_passed_over() {
    let mut lab = lab(0);
    load(&mut lab, &file_of(b"\xf7\x81\x30\x16\xe5\xa2\x89\xbe\xf8\x04\x02\x02\x05\x02hi\x00\x00\x01k\x01v"));
    assert_eq!(reply(&mut lab, "GET k"), r#""v""#);
}

#[test]
fn loading_breaks_watches_and_serves_those_who_wait() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "WATCH word");
    typed(&mut lab, BOB, "BLPOP nodes 0");
    assert_eq!(shown(&mut lab, Input::Load { snapshot: open(NEW).unwrap() }), ["2: 1) \"nodes\"\n2) \"a\""]);
    assert_eq!(reply(&mut lab, "MULTI\nEXEC"), "(nil)");
    assert_eq!(reply(&mut lab, "FCALL f 0"), "(integer) 1");
}

#[test]
fn a_restart_comes_back_with_the_loaded_data() {
    for settings in ["PING", "CONFIG SET appendonly yes\nCONFIG REWRITE\nSET earlier 1"] {
        let mut lab = lab(0);
        typed(&mut lab, ANN, settings);
        load(&mut lab, NEW);
        typed(&mut lab, ANN, "SHUTDOWN NOSAVE");
        assert_eq!(reply(&mut lab, "MGET word earlier"), r#"1) "tulip" 2) (nil)"#);
    }
}

#[test]
fn loading_is_a_step_that_can_be_rewound_and_is_written_without_its_data() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "SET word rose");
    load(&mut lab, NEW);
    typed(&mut lab, ANN, "APPEND word s");
    typed(&mut lab, ANN, "PING");
    for (step, word) in [(1, r#""rose""#), (2, r#""tulip""#), (3, r#""tulips""#)] {
        let (mut past, mut seek) = lab.go_back(step).unwrap();
        while seek.run(&mut past, 1000) {}
        past.branch_off();
        assert_eq!(reply(&mut past, "GET word"), word);
    }
    let text = lab.transcript(false).unwrap();
    let checksum = u64::from_le_bytes(*NEW.last_chunk().unwrap());
    assert!(
        text.contains(&format!("\n@load dump.rdb {checksum:016x}\n")) && !text.contains("tulip"),
        "{text}"
    );
    assert_eq!(Transcript::parse(&text).unwrap().play_here().err(), None);
}

#[test]
fn replicas_get_the_loaded_data() {
    open(NEW).unwrap();
    let text = "@server 6380 replica-of 6379\nann> SET earlier 1\n@load dump.rdb\n@wait 10s\n\
        ann> connect 127.0.0.1 6380\nann> MGET word earlier\n";
    let printed = Transcript::parse(text).unwrap().play_here().unwrap();
    assert_eq!(printed.last().unwrap()["ann"], ["1) \"tulip\"", "2) (nil)"]);
}

#[test]
fn a_snapshot_that_is_not_open_is_asked_for() {
    let snapshot = SnapshotName { file: "other.rdb".into(), checksum: String::new() };
    let error = SnapshotError::NotOpen("other.rdb".into());
    assert_eq!(lab(0).apply(Input::Load { snapshot }), Err(TerminalError::Snapshot(error)));
}

#[test]
fn a_race_starts_from_a_snapshot() {
    open(NEW).unwrap();
    let text = "@race\n@load dump.rdb\nINCR count\n@client ann bob\nredis.call('SET', 'count', redis.call('GET', 'count') + 1)\n\
        @condition\nreturn redis.call('GET', 'count') == '-69997'\n@end\n";
    let race = Transcript::parse(text).unwrap().races().next().unwrap().clone();
    let mut search = Search::new(&race).unwrap();
    while search.run(100_000).unwrap() {}
    assert!(search.tally().to_string().starts_with("4 of 6"), "{}", search.tally());
    let trace = Trace::of(&race, search.shortest_bad().unwrap()).unwrap();
    assert_eq!(trace.servers[0].keys.iter().map(|key| &*key.name).collect::<Vec<_>>(), ["count"]);
    let schedule = Transcript::parse(&format!("{}ann> GET count\n", trace.transcript)).unwrap();
    assert_eq!(schedule.play_here().unwrap().last().unwrap()["ann"], ["\"-69998\""]);
}
