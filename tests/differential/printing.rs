//! Terminals print what the real redis-cli prints.

use std::process::Command;

use resplay_core::split_words;
use resplay_lab::cli::{Style, print};
use resplay_lab::limits;
use resplay_tests::redis::Redis;

const LINES: &[&str] = &[
    r#"ECHO "\x00\x01\a\b\t\n\x0b\x0c\r\x1b\"\\'~\x7f\x80\xff""#,
    "EVAL 'return {1, -2, false, {}, {ok = \"a\\tb\"}, {err = \"E x\"}, {{{1}, 2}}, 8, 9, {1, 2, 3, 4, 5, 6, 7, 8, 9, {1, 2}}}' 0",
    "EVAL 'redis.setresp(3) return {true, false, {double = 1.5}, {double = 1/0}, {map = {}}, {set = {}}, {set = {a = 1, b = 1}}}' 0",
    "EVAL 'return {map = {a = {1, {2, 3}}, b = {map = {x = 1}}, c = {}, d = {5}, e = {{6, 7}}, f = {map = {x = {1, 2}}}}}' 0",
    "EVAL 'return {map = {{1}, {map = {1, 2}}, 3, 4, 5, 6, 7, 8, 9, {set = {x = 1}}}}' 0",
    "EVAL 'return {1, {verbatim_string = {format = \"txt\", string = \"a\\nb\"}}}' 0",
    "BLPOP missing 0.001",
    "nosuch",
    "INFO keyspace",
    "INFO nosuch",
    "CLIENT LIST nosuch",
    "LATENCY DOCTOR",
];

#[test]
fn replies_look_as_they_do_in_redis_cli() {
    let redis = Redis::start().unwrap();
    for protocol in ["2", "3"] {
        let mut connection = redis.connect().unwrap();
        connection.call(&["HELLO", protocol]).unwrap();
        for line in LINES {
            let command = split_words(line.as_bytes()).unwrap();
            let ours = print(&connection.call(&command).unwrap(), Style::of(&command), limits::REPLY);
            let quoted = command
                .iter()
                .map(|word| word.iter().map(|byte| format!("\\x{byte:02x}")).collect::<String>());
            let theirs = Command::new("redis-cli")
                .args([
                    "-p",
                    &redis.port().to_string(),
                    &format!("-{protocol}"),
                    "--no-raw",
                    "--quoted-input",
                ])
                .args(quoted.map(|word| format!("\"{word}\"")))
                .output()
                .expect("redis-cli is on PATH");
            assert_eq!(
                ours,
                String::from_utf8(theirs.stdout).unwrap().replace("\r\n", "\n").trim_end(),
                "{line}"
            );
        }
    }
}
