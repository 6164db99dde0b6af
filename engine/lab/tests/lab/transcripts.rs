//! Reading, comparing and rewriting transcripts.

use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::{Problem, Transcript, Unstated};

const SAMPLE: &str = include_str!("samples/version-1.redis");

pub fn differences(text: &str, unstated: Unstated) -> Vec<Problem> {
    let transcript = Transcript::parse(text).unwrap();
    transcript.compare(&transcript.play_here().unwrap(), unstated)
}

fn holds(text: &str) -> bool {
    differences(text, Unstated::Nothing).is_empty()
}

fn rewritten(text: &str) -> String {
    let transcript = Transcript::parse(text).unwrap();
    transcript.rewrite(&transcript.play_here().unwrap())
}

#[test]
fn version_1_is_read_however_it_was_saved() {
    for text in [
        SAMPLE.into(),
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace(' ', "\u{a0}"),
        SAMPLE.replace('\n', " \t\n"),
        SAMPLE.replace("OK\n", "OK\n\n(0.51s)\nredis> # a remark\n"),
        SAMPLE.lines().flat_map(|line| ["    ", line, "\n"]).collect(),
        SAMPLE.lines().flat_map(|line| ["\u{3000}\u{3000}", line, "\n"]).collect(),
        SAMPLE
            .lines()
            .flat_map(|line| ["\x1b[1;38:5:2m", line, "\x1b[m\x1b[K\n"])
            .collect::<String>()
            .replace("> ", ">\x1b[0m "),
        format!("My notes\n\n```redis\n{SAMPLE}```"),
    ] {
        assert_eq!(differences(&text, Unstated::Nothing), []);
    }
}

#[test]
fn the_examples_in_the_manual_hold() {
    let blocks: Vec<&str> =
        include_str!("../../../../docs/transcripts.md").split("```redis").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        assert_eq!(differences(block.split("```").next().unwrap(), Unstated::Nothing), []);
    }
}

#[test]
fn all_of_redis_clis_prompts_are_one_client() {
    let text = "127.0.0.1:6379> multi\nOK\nredis 127.0.0.1:6379[2](TX)>ping\nQUEUED\n[::1]:7000(TX)> ping\nQUEUED\n> exec\n1) PONG\n2) PONG\nredis>";
    assert!(holds(text));
}

#[test]
fn a_problem_names_its_line_and_cause() {
    for (text, line, cause) in [
        ("# nothing\n", 1, "no command"),
        ("\nSET k v\nann> GET k", 2, "put a prompt"),
        ("ann> PING\nann> ECHO \"a\nann> ECHO \"b\"", 2, "never closed"),
        ("@version 3\nann> PING", 1, "version 3"),
        ("ann> PING\n@wait 5", 2, "units"),
        ("ann> PING\n@wait -5s", 2, "units"),
        ("ann> PING\n@wait 1s\nPONG", 3, "names its client"),
        ("ann> PING\n@sleep 1s", 2, "not a directive"),
        ("ann> KEYS *\n@any-order\n(empty array)", 3, "above its step"),
        ("ann> PING\n@raw", 2, "no step follows"),
        ("@any-order 0\nann> PING", 1, "a place such as"),
        ("ann> PING\n@disconnect bob", 2, "has had a prompt"),
        ("@file a.lua\nreturn 1\nann> PING", 1, "no `@end`"),
        ("ann< PONG", 1, "no step before"),
        ("ann> PING\nann> redis-cli --eval a.lua", 2, "no `@file a.lua`"),
        ("ann> PING\n@until busy", 1, "no script is busy"),
        ("ann> PING\n@until 9 moves", 1, "fewer moves"),
        ("ann> PING\n@seed 1", 2, "above the first step"),
        ("@start -1\nann> PING", 1, "since 1970"),
        ("ann> PING\n@repeat ann 5000/s PING", 2, "1000/s"),
        ("a\0n\0n\0>\0", 1, "UTF-8"),
    ] {
        let problem = Transcript::parse(text).and_then(|transcript| transcript.play_here()).unwrap_err();
        assert!(problem.line == line && problem.message.contains(cause), "{text:?} gave {problem}");
    }
}

#[test]
fn a_difference_shows_both_sides() {
    let message = "ann> ECHO b\n  ann should see:\n    \"a\"\n  but saw:\n    \"b\"";
    assert_eq!(
        differences("\nann> ECHO b\n\"a\"", Unstated::Anything),
        [Problem { line: 2, message: message.into() }]
    );
}

#[test]
fn unstated_output_passes_in_a_lesson_and_fails_in_a_test() {
    let text = "ann> SUBSCRIBE a\nbob> PUBLISH a hi\n(integer) 1";
    assert_eq!(differences(text, Unstated::Anything), []);
    assert_eq!(differences(text, Unstated::Nothing).len(), 2);
}

#[test]
fn wildcards_and_any_order_allow_no_more_than_they_say() {
    let flat = "{'a', 1, 'b', 2}";
    let nested = "{{1, 2}, {3, 4}}";
    for (directive, value, expected, verdict) in [
        ("", "'abc'", "\"a[..]\"", true),
        ("", "'abc'", "\"a[..]b[..]b[..]\"", false),
        ("", "'a'", "\"a[..]a\"", false),
        ("", "'abc'", "\\\"a[..]\"", false),
        ("", flat, "...\n3) \"b\"\n...", true),
        ("", flat, "...\n3) \"b\"", false),
        ("", flat, "[..]", false),
        ("", "{1, 2}", "1) (integer) 2\n2) (integer) 1", false),
        ("@any-order", "{1, 2}", "1) (integer) [..]\n2) (integer) 1", true),
        ("@any-order", "{1, 2}", "1) (integer) 1\n2) (integer) 1", false),
        ("@any-order", "{1, 2}", "1) (integer) 2", false),
        ("@any-order", "{1, 2}", "1~ (integer) 2\n2~ (integer) 1", false),
        ("@any-order", "{'ab', 'ac', 'xb'}", "1) \"[..]b\"\n2) \"a[..]\"\n3) \"a[..]\"", true),
        ("@any-order", "{'a', 'ab', 'bc'}", "1) \"[..]b[..]\"\n2) \"a[..]\"\n3) \"[..]b[..]\"", true),
        ("@any-order", "{'ab', 'bc', 'ca'}", "1) [..]a[..]\n2) [..]c[..]\n3) [..]b[..]", true),
        ("@any-order pairs", flat, "1) \"b\"\n2) (integer) 2\n3) \"a\"\n4) (integer) 1", true),
        ("@any-order pairs", flat, "1) \"b\"\n2) (integer) 1\n3) \"a\"\n4) (integer) 2", false),
        ("@any-order", nested, "1) 1) [..]3\n   2) [..]4\n2) 1) [..]1\n   2) [..]2", true),
        ("@any-order", nested, "1) 1) [..]2\n   2) [..]1\n2) 1) [..]3\n   2) [..]4", false),
        ("@any-order 2", nested, "1) 1) [..]2\n   2) [..]1\n2) 1) [..]3\n   2) [..]4", false),
        ("@any-order *", nested, "1) 1) [..]2\n   2) [..]1\n2) 1) [..]4\n   2) [..]3", true),
        ("@any-order *", nested, "1) 1) [..]3\n   2) [..]4\n2) 1) [..]1\n   2) [..]2", false),
    ] {
        let text = format!("{directive}\nann> EVAL \"return {value}\" 0\n{expected}");
        assert_eq!(holds(&text), verdict, "{text}");
    }
}

#[test]
fn unsubscribe_may_name_channels_in_any_order_but_must_count_down() {
    let text = |[first, second]: [u8; 2]| {
        let frame = |name, count| format!("1) \"unsubscribe\"\n2) \"{name}\"\n3) (integer) {count}\n");
        format!(
            "ann> SUBSCRIBE a b\n...\n@any-order frames\nann> UNSUBSCRIBE\n{}{}",
            frame("b", first),
            frame("a", second)
        )
    };
    assert!(holds(&text([1, 0])));
    assert!(!holds(&text([0, 1])));
}

#[test]
fn rewriting_keeps_what_holds() {
    assert_eq!(rewritten(SAMPLE), SAMPLE);
    assert_eq!(
        rewritten(
            "  ann> EVAL 'return {1, 2}' 0\r\n  1) (integer) [..]\r\n  2) wrong\r\n  3) more\r\n\r\n# next\r\nann> PING"
        ),
        "  ann> EVAL 'return {1, 2}' 0\r\n  1) (integer) [..]\r\n  2) (integer) 2\r\n\r\n# next\r\nann> PING\r\nPONG\r\n"
    );
}

#[test]
fn output_that_looks_like_something_else_is_escaped() {
    for output in
        ["# Server", "@wait 1s", "bob> PING", "bob< OK", "> x", "...", "a[..]", "\\x", "```", "(1s)"]
    {
        let text = rewritten(&format!("ann> EVAL 'return {{ok = ARGV[1]}}' 0 '{output}'\n"));
        assert!(text.ends_with(&format!("\n\\{output}\n")) && holds(&text), "{text}");
    }
}

#[test]
fn version_1_still_sends_exit_and_reconnects_in_database_0_even_when_saved_again() {
    let text = "@version 1\nann> SELECT 5\nOK\nann> SET k v\nOK\nann> exit\n(error) ERR unknown command 'exit'[..]\n\
                ann> GET k\n\"v\"\n@disconnect ann\nann> GET k\n(nil)\n";
    assert!(holds(text));
    let (mut lab, mut playback) = Playback::new(Transcript::parse(text).unwrap(), Purpose::Open);
    while playback.run(&mut lab, 100_000).unwrap() {}
    let saved = rewritten(&lab.transcript(false).unwrap());
    assert!(
        saved.starts_with("@version 2") && saved.contains("\"v\"\n") && saved.ends_with("(nil)\n"),
        "{saved}"
    );
}

#[test]
fn a_client_can_repeat_more_slowly_than_once_a_second() {
    assert!(holds(
        "ann> PING\nPONG\n@repeat ann 6/m \"INCR n\"\nann< (integer) 1\n@wait 9999ms\n@wait 1ms\nann< (integer) 2\n"
    ));
}
