//! CLIENT PAUSE ALL, which holds back the recorder of transcripts too.

use resplay_core::encode_request;
use resplay_tests::redis::Redis;

use crate::engine::{Engine, frame, text, text_of};

/// Sends the lines in one go, and gives each reply.
fn on_redis(lines: &[&str]) -> Vec<Vec<u8>> {
    let redis = Redis::start().unwrap();
    let mut client = redis.connect().unwrap();
    lines.iter().for_each(|line| client.send(&line.split(' ').collect::<Vec<_>>()).unwrap());
    lines.iter().map(|_| client.read_frame().unwrap()).collect()
}

/// Time passes only while the server waits for it.
fn on_engine(lines: &[&str]) -> Vec<Vec<u8>> {
    let mut engine = Engine::start();
    let client = engine.server.connect();
    lines.iter().for_each(|line| engine.send(client, &line.split(' ').collect::<Vec<_>>()));
    let mut replies = Vec::new();
    while replies.len() < lines.len() {
        let reply = engine.read(client);
        if reply.is_empty() {
            let deadline = engine.server.next_deadline().expect("the pause ends");
            engine.server.set_time(deadline);
            engine.server.run(u64::MAX);
        } else {
            replies.push(reply);
        }
    }
    replies
}

fn millis(time: &[u8]) -> u64 {
    let parts: Vec<u64> = frame(time).elements().map(|part| text(part).parse().unwrap()).collect();
    parts[0] * 1000 + parts[1] / 1000
}

#[test]
fn overlapping_pauses_have_the_stricter_mode_and_the_later_end() {
    for [first, second] in [
        ["CLIENT PAUSE 300 ALL", "CLIENT PAUSE 1 WRITE"],
        ["CLIENT PAUSE 100 ALL", "CLIENT PAUSE 300 WRITE"],
        ["CLIENT PAUSE 300 WRITE", "CLIENT PAUSE 1 ALL"],
        ["CLIENT PAUSE 300 WRITE", "CLIENT PAUSE 0"],
    ] {
        let lines = ["TIME", "MULTI", first, second, "EXEC", "TIME"];
        for replies in [on_redis(&lines), on_engine(&lines)] {
            assert!(millis(&replies[5]) - millis(&replies[0]) >= 300, "{first}, {second}");
        }
    }
}

#[test]
fn only_a_command_that_is_refused_or_timed_out_gets_an_answer() {
    let mut engine = Engine::start();
    let [blocked, other] = [(); 2].map(|()| engine.server.connect());
    engine.send(blocked, &["BLPOP", "jobs", "2"]);
    engine.call(&["CLIENT", "PAUSE", "50000"]);
    engine.send(other, &["GET"]);
    engine.server.set_time(2000);
    engine.send(other, &["CLIENT", "UNPAUSE"]);

    let redis = Redis::start().unwrap();
    let [mut real_blocked, mut real_other] = [(); 2].map(|()| redis.connect().unwrap());
    real_blocked.send(&["BLPOP", "jobs", "2"]).unwrap();
    while !text_of(&real_other.call(&["CLIENT", "LIST"]).unwrap()).contains("cmd=blpop") {}
    real_other.call(&["CLIENT", "PAUSE", "50000"]).unwrap();
    assert_eq!(engine.read(other), real_other.call(&["GET"]).unwrap());
    assert_eq!(engine.read(blocked), real_blocked.read_frame().unwrap());
    assert_eq!(engine.read(other), b"");
}

/// Redis holds SCRIPT KILL back here, and stays busy for good.
#[test]
fn a_script_in_the_transaction_that_pauses_can_still_be_killed() {
    let mut engine = Engine::start();
    engine.call(&["CONFIG", "SET", "lua-time-limit", "1"]);
    let runner = engine.server.connect();
    engine.send(runner, &["MULTI"]);
    engine.send(runner, &["CLIENT", "PAUSE", "50000", "ALL"]);
    engine.send(runner, &["EVAL", "while true do end", "0"]);
    engine.server.receive(runner, &encode_request(&["EXEC"]));
    while !engine.server.is_busy() {
        engine.server.run(10_000);
    }
    let killer = engine.server.connect();
    engine.server.receive(killer, &encode_request(&["SCRIPT", "KILL"]));
    engine.server.run(100_000);
    assert_eq!(text_of(&engine.read(killer)), "OK");
    assert_eq!(engine.call(&["PING"]), b"");
}
