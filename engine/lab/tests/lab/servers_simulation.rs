//! Random writes, cuts, crashes and promotions. Once all is healed every replica equals its primary, and each run
//! replays to the same bytes: from its journal, from its transcript, and when seeking.
//!
//! `PROPTEST_CASES` sets the number of runs.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use resplay_core::{Millis, Stop};
use resplay_lab::network::{NetworkChange, Port};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::Transcript;
use resplay_lab::{Input, Lab, LabOutput, TerminalId};

use crate::session::{ANN, BOB, CY, START, lab, submit};

const PORTS: [Port; 3] = [6379, 6380, 6381];
const FUEL: u64 = 50_000_000;
const LINES: &[&str] = &[
    "INCR n",
    "3 INCRBYFLOAT f 0.1",
    "SET k v PX 1500",
    "APPEND k x",
    "PERSIST k",
    "SADD s a b c d e f\nSPOP s 2",
    "RPUSH q x y",
    "BLMOVE q r LEFT LEFT 2",
    "HSET h a 1 b 2\nHPEXPIRE h 900 FIELDS 1 a",
    "ZINCRBY z 1.5 m",
    "XADD x MAXLEN 3 * f v",
    "XGROUP CREATE x g 0 MKSTREAM\nXREADGROUP GROUP g c COUNT 1 STREAMS x >",
    "MULTI\nINCR n\nLPOP q\nEXEC",
    "EVAL \"redis.call('RPUSH', 'q', math.random(99)) return redis.call('INCR', 'n')\" 0",
    "SELECT 1\nINCR n\nSELECT 0",
    "INCR n\nWAIT 1 300",
    "PUBLISH c hi",
    "FLUSHDB",
    "SAVE",
    "BGSAVE",
    "CONFIG SET appendonly yes\nCONFIG REWRITE",
    "CONFIG SET repl-backlog-size 16384\nSETRANGE big 20000 x",
    "CLIENT KILL TYPE replica",
    "FAILOVER TIMEOUT 500",
    "REPLICAOF NO ONE",
    "REPLICAOF 127.0.0.1 6379",
    "REPLICAOF 127.0.0.1 6380",
    "connect 127.0.0.1 6379",
    "connect 127.0.0.1 6380",
    "connect 127.0.0.1 6381",
];
/// Every key of every database, with its deadline and its contents in an order of their own.
const CONTENTS: &str = r#"EVAL_RO "local all = {} for db = 0, 1 do redis.call('SELECT', db)
  local keys = redis.call('KEYS', '*') table.sort(keys)
  for _, key in ipairs(keys) do
    local kind = redis.call('TYPE', key).ok
    local read = { string = {'GET', key}, list = {'LRANGE', key, 0, -1}, set = {'SMEMBERS', key}, hash = {'HGETALL', key},
      zset = {'ZRANGE', key, 0, -1, 'WITHSCORES'}, stream = {'XRANGE', key, '-', '+'} }
    local value = redis.call(unpack(read[kind]))
    if kind == 'set' or kind == 'hash' then table.sort(value) end
    if kind == 'string' then value = redis.sha1hex(value) end
    all[#all + 1] = {db, key, redis.call('PEXPIRETIME', key), value}
  end end return all" 0"#;

fn change(change: NetworkChange) -> Input {
    Input::Network { change }
}

fn input() -> impl Strategy<Value = Input> {
    let port = || select(&PORTS[..]);
    let ports = || select(&[[6379, 6380], [6379, 6381], [6380, 6381]][..]);
    let how = select(&[Stop::Shutdown, Stop::Kill, Stop::PowerCut][..]);
    prop_oneof![
        16 => (select(&[ANN, ANN, BOB, CY][..]), select(LINES)).prop_map(|(terminal, line)| submit(terminal, line)),
        4 => select(&[1, 400, 1000, 6000, 70_000 as Millis][..]).prop_map(|millis| Input::Jump { millis }),
        1 => ports().prop_map(|ports| change(NetworkChange::Cut { ports })),
        1 => (ports(), 1..3000u32).prop_map(|(ports, millis)| change(NetworkChange::Slow { ports, millis })),
        2 => ports().prop_map(|ports| change(NetworkChange::Heal { ports })),
        1 => (port(), how).prop_map(|(port, how)| Input::Stop { how, server: Some(port) }),
        2 => port().prop_map(|port| change(NetworkChange::Start { port })),
        1 => port().prop_map(|port| change(NetworkChange::Promote { port })),
    ]
}

fn give(lab: &mut Lab, input: Input) {
    // Such as the promotion of a primary.
    if lab.apply(input).is_ok() {
        assert!(!lab.run(FUEL), "the servers never come to rest");
    }
}

/// Servers that follow each other in a ring have no primary, so one of them becomes that.
fn heal(lab: &mut Lab) {
    [ANN, BOB, CY].into_iter().for_each(|terminal| give(lab, Input::Interrupt { terminal }));
    for (at, port) in PORTS.into_iter().enumerate() {
        give(lab, change(NetworkChange::Heal { ports: [port, PORTS[(at + 1) % PORTS.len()]] }));
        give(lab, change(NetworkChange::Start { port }));
    }
    give(lab, Input::Jump { millis: 5000 });
    for port in PORTS {
        let primaries = std::iter::successors(Some(port), |&port| lab.network().primary_of(port));
        if primaries.take(PORTS.len() + 1).count() > PORTS.len() {
            give(lab, submit(ANN, &format!("connect 127.0.0.1 {port}\nFAILOVER ABORT\nREPLICAOF NO ONE")));
        }
    }
    give(lab, Input::Jump { millis: 90_000 });
}

fn replies(outputs: &[LabOutput]) -> Vec<(TerminalId, &str)> {
    let mut replies = Vec::new();
    for output in outputs {
        if let LabOutput::Reply { terminal, text, .. } = output {
            replies.push((*terminal, &**text));
        }
    }
    replies
}

fn contents(lab: &mut Lab, port: Port) -> String {
    give(lab, submit(ANN, &format!("connect 127.0.0.1 {port}")));
    give(lab, submit(ANN, CONTENTS));
    let text = replies(&lab.drain()).pop().unwrap().1.to_string();
    assert!(!text.starts_with("(error)"), "{text}");
    text
}

fn config() -> ProptestConfig {
    let config =
        ProptestConfig { rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..Default::default() };
    if std::env::var("PROPTEST_CASES").is_ok() { config } else { ProptestConfig { cases: 40, ..config } }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn healed_replicas_equal_their_primaries_and_each_run_replays(
        seed in 0..1000u64,
        inputs in prop::collection::vec(input(), 10..60),
    ) {
        let mut lab = lab(seed);
        for port in [6380, 6381] {
            give(&mut lab, change(NetworkChange::AddServer { port, replica_of: Some(6379), settings: vec![] }));
        }
        inputs.into_iter().for_each(|input| give(&mut lab, input));
        // A line that waited may have begun a step in the middle of the last jump.
        give(&mut lab, Input::Jump { millis: 0 });
        let (middle, then) = (lab.step_count(), lab.snapshot().network);
        heal(&mut lab);
        let (outputs, text) = (lab.drain(), lab.transcript(false).unwrap());

        let mut copy = Lab::new(seed, START);
        for entry in lab.journal().entries() {
            while !copy.replay(entry, 997) {}
        }
        while copy.run(997) {}
        prop_assert!(copy.drain() == outputs, "the journal gives other outputs:\n{text}");

        let (mut opened, mut playback) = Playback::new(Transcript::parse_to_open(&text).unwrap(), Purpose::Test);
        playback.run(&mut opened, u64::MAX).unwrap();
        let reopened = opened.drain();
        prop_assert_eq!(replies(&reopened), replies(&outputs), "{}", text);
        prop_assert_eq!(opened.snapshot().network, lab.snapshot().network, "{}", text);

        let (mut past, mut seek) = lab.go_back(middle).unwrap();
        while seek.run(&mut past, FUEL) {}
        prop_assert_eq!(past.snapshot().network, then, "{}", text);

        for port in PORTS {
            if let Some(primary) = lab.network().primary_of(port) {
                prop_assert_eq!(contents(&mut lab, port), contents(&mut lab, primary), "{} in\n{}", port, text);
            }
        }
    }
}
