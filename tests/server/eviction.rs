//! Which keys go under `maxmemory`. Redis samples by chance and counts other bytes, so it is no judge here.

use crate::engine::{Engine, text_of};

fn run(engine: &mut Engine, line: &str) -> String {
    text_of(&engine.call(&line.split(' ').collect::<Vec<_>>()))
}

fn figure(engine: &mut Engine, name: &str) -> u64 {
    let info = run(engine, "INFO");
    info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.parse().ok()).unwrap()
}

#[test]
fn each_policy_picks_its_own_victim() {
    let victims = [
        ("allkeys-lru", "b"),
        ("allkeys-lrm", "a"),
        ("allkeys-lfu", "c"),
        ("volatile-lru", "d"),
        ("volatile-ttl", "e"),
    ];
    for (policy, victim) in victims {
        let mut engine = Engine::start();
        run(&mut engine, &format!("CONFIG SET maxmemory-policy {policy} lfu-log-factor 0"));
        let history =
            "SET a 1,SET b 1,GET b,GET b,SET d 1 EX 900,GET d,GET d,SET e 1 EX 100,GET e,GET e,SET c 1,GET a";
        history.split(',').for_each(|line| drop(run(&mut engine, line)));
        let limit = figure(&mut engine, "used_memory") - 1;
        run(&mut engine, &format!("CONFIG SET maxmemory {limit}"));
        assert_eq!(
            [run(&mut engine, "DBSIZE"), run(&mut engine, &format!("EXISTS {victim}"))],
            ["4", "0"],
            "{policy}"
        );
    }
}

#[test]
fn a_cache_stays_within_its_limit_and_keeps_the_key_in_use() {
    let mut engine = Engine::start();
    run(&mut engine, "CONFIG SET maxmemory-policy allkeys-lru maxmemory 800kb");
    run(&mut engine, "SET hot 1");
    for number in 0..3000 {
        assert_eq!(run(&mut engine, &format!("SET cold:{number} 1")), "OK");
        assert_eq!(run(&mut engine, "GET hot"), "1");
    }
    assert!(figure(&mut engine, "used_memory") <= 800 * 1024);
    let kept: u64 = run(&mut engine, "DBSIZE").parse().unwrap();
    assert!(kept < 3000);
    assert_eq!(figure(&mut engine, "evicted_keys"), 3001 - kept);
}
