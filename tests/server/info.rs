//! INFO's fields against the real server's, and the figures that a transcript cannot hold.

use resplay_core::HostFacts;
use resplay_tests::redis::Redis;

use crate::engine::{Engine, text_of};

const MANUAL: &str = include_str!("../../docs/commands.md");

/// The names in the first column of the manual's table.
fn declared_left_out() -> Vec<&'static str> {
    let (_, section) = MANUAL.split_once("### Fields that INFO leaves out").expect("the manual has the list");
    let rows = section.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| !line.is_empty());
    rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect()
}

fn fits(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
}

/// The titles, and each field with its value.
fn fields(reply: &[u8]) -> Vec<(String, String)> {
    let text = text_of(reply);
    let lines = text.lines().filter(|line| !line.is_empty());
    let fields = lines.map(|line| line.split_once(':').unwrap_or((line, "")));
    fields.map(|(name, value)| (name.into(), value.into())).collect()
}

impl Engine {
    fn info(&mut self, wanted: &str) -> String {
        fields(&self.call(&["INFO", "all"])).into_iter().find(|(name, _)| name == wanted).expect(wanted).1
    }
}

#[test]
fn every_field_of_redis_is_given_in_its_place_or_declared_left_out() {
    let redis = Redis::start().unwrap();
    let (mut real, mut engine) = (redis.connect().unwrap(), Engine::start());
    // Only one command, because Redis lists several in the order of a hash table.
    for script in ["redis.call('NOTHING')", "return 1"] {
        real.call(&["EVAL", script, "0"]).unwrap();
        engine.call(&["EVAL", script, "0"]);
    }
    let (theirs, mut ours) =
        (fields(&real.call(&["INFO", "everything"]).unwrap()), fields(&engine.call(&["INFO", "everything"])));
    ours.retain(|(name, _)| name != "resplay_version");

    let left_out = declared_left_out();
    for pattern in &left_out {
        assert!(theirs.iter().any(|(name, _)| fits(pattern, name)), "Redis has no {pattern}");
    }
    let expected = theirs.iter().filter(|(name, _)| !left_out.iter().any(|pattern| fits(pattern, name)));
    // A client that parses a number in Redis's reply must find the same sort of number in ours.
    let shape = |(name, value): &(String, String)| {
        let number = value.trim_end_matches('%');
        let is_number = number.parse::<f64>().is_ok()
            && !["redis_git_sha1", "run_id", "master_replid"].contains(&&**name);
        let decimals = number.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        (name.clone(), is_number.then_some((decimals, value.ends_with('%'))))
    };
    for (ours, theirs) in ours.iter().zip(expected.clone()) {
        assert_eq!(shape(ours), shape(theirs));
    }
    assert_eq!(ours.len(), expected.count());
}

#[test]
fn rates_are_those_of_the_last_moments_and_fall_to_zero() {
    let mut engine = Engine::start();
    let word = "x".repeat(1000);
    for time in (0..5000).step_by(5) {
        engine.server.set_time(time);
        engine.call(&["ECHO", &word]);
    }
    engine.server.set_time(5000);
    assert_eq!(engine.info("instantaneous_ops_per_sec"), "200");
    // A request has 1,023 bytes and a reply 1,009.
    assert_eq!(engine.info("instantaneous_input_kbps"), "199.80");
    assert_eq!(engine.info("instantaneous_output_kbps"), "197.07");
    engine.server.set_time(6700);
    assert_eq!(engine.info("instantaneous_ops_per_sec"), "0");
}

#[test]
fn the_peak_and_the_time_over_the_limit_follow_the_clock() {
    let mut engine = Engine::start();
    engine.server.set_time(3000);
    engine.call(&["SETRANGE", "big", "1000000", "x"]);
    engine.call(&["CONFIG", "SET", "maxmemory", "1mb"]);
    engine.server.set_time(5500);
    assert_eq!(engine.info("current_eviction_exceeded_time"), "2500");
    engine.call(&["DEL", "big"]);
    engine.server.set_time(9000);
    assert_eq!(engine.info("current_eviction_exceeded_time"), "0");
    assert_eq!(engine.info("total_eviction_exceeded_time"), "2500");
    assert_eq!(engine.info("used_memory_peak_time"), "3");
}

#[test]
fn percentiles_are_those_of_the_slow_logs_durations() {
    let mut engine = Engine::start();
    engine.call(&["CONFIG", "SET", "slowlog-log-slower-than", "1000"]);
    for rounds in ["1", "1", "1", "1000000"] {
        engine.call(&["EVAL", "for i = 1, tonumber(ARGV[1]) do end", "0", rounds]);
    }
    let longest = engine.info("slowlog_commands_time_ms_max").parse::<f64>().unwrap() * 1000.0;
    let line = engine.info("latency_percentiles_usec_eval");
    let micros: Vec<f64> = line.split(',').map(|it| it.split_once('=').unwrap().1.parse().unwrap()).collect();
    assert!(micros[0] < 1000.0 && (micros[1] / longest - 1.0).abs() < 0.02, "{line} against {longest}");

    let mut ask_for = |count| {
        let percentiles = vec!["50"; count].join(" ");
        text_of(&engine.call(&["CONFIG", "SET", "latency-tracking-info-percentiles", &percentiles]))
    };
    assert_eq!(ask_for(100), "OK");
    assert!(ask_for(101).ends_with("up to 100 percentiles"));
}

#[test]
fn scripts_that_fall_out_of_the_cache_are_counted_as_by_redis() {
    let redis = Redis::start().unwrap();
    let (mut real, mut engine) = (redis.connect().unwrap(), Engine::start());
    for script in (0..503).map(|number| format!("return {number}")) {
        assert_eq!(engine.call(&["EVAL", &script, "0"]), real.call(&["EVAL", &script, "0"]).unwrap());
    }
    let ours = ("evicted_scripts".to_string(), engine.info("evicted_scripts"));
    assert!(fields(&real.call(&["INFO"]).unwrap()).contains(&ours), "{ours:?}");
}

#[test]
fn the_hosts_facts_outlast_a_restart() {
    let mut engine = Engine::start();
    engine.server.describe_host(HostFacts {
        os: "Plan 9".into(),
        process_id: 77,
        executable: "/bin/resplay".into(),
        port: 7000,
        total_memory: 8 << 30,
        resident_memory: 50 << 20,
        user_cpu_micros: 1_500_000,
        system_cpu_micros: 20,
    });
    engine.call(&["SHUTDOWN"]);
    let client = engine.server.connect();
    engine.send(client, &["INFO"]);
    let info = text_of(&engine.read(client));
    for line in ["os:Plan 9", "tcp_port:7000", "used_memory_rss_human:50.00M", "used_cpu_sys:0.000020"] {
        assert!(info.lines().any(|given| given == line), "{line}");
    }
}
