use resplay_core::{Event, MissReason, SourceFacts, SourceFault, explain_trial};

use crate::{ANN, BOB, Bench};

fn trial(patterns: &str, channel: &str) -> String {
    let mut bench = Bench::start();
    bench.call(ANN, &format!("PSUBSCRIBE {patterns}"));
    bench.call(BOB, &format!("PUBLISH {channel} hello"));
    let Some(Event::Published { trial, .. }) = bench.events().pop() else { panic!("no event") };
    trial
}

#[test]
fn a_miss_says_how_far_the_pattern_fitted_and_why_it_stopped() {
    use MissReason::*;
    for (pattern, channel, fitted, reason, left) in [
        ("*-sport", "news-weather", "*=news -=-", Differs, "sport/weather"),
        ("*.log", "a.log.old", "*=a .log=.log", PatternEnded, "/.old"),
        ("news.*", "news", "news=news", NameEnded, ".*/"),
        ("h[ae]llo", "hullo", "h=h", NotInClass, "[ae]llo/ullo"),
        ("news*", "News1", "", LetterCase, "news*/News1"),
        ("你*", "他好", "", Differs, "你*/他好"),
        ("*", r#""""#, "", EmptyName, "*/"),
        (r#""a\"\xff\\*""#, r#""a\"\xffb""#, r#"a"\xff=a"\xff"#, Differs, r"\*/b"),
    ] {
        let verdict = explain_trial(&trial(pattern, channel), None).remove(0);
        let parts: Vec<_> =
            verdict.parts.iter().map(|part| format!("{}={}", part.token, part.matched)).collect();
        let miss = verdict.miss.unwrap();
        let rest = format!("{}/{}", miss.pattern_left, miss.name_left);
        assert_eq!((&*parts.join(" "), miss.reason, &*rest), (fitted, reason, left), "{pattern}");
    }
}

#[test]
fn a_question_mark_that_meets_a_wide_character_names_it() {
    let verdicts = explain_trial(&trial("a? a??? a*", "a好"), None);
    let found: Vec<_> = verdicts.iter().map(|it| (it.miss.is_none(), it.split_character.clone())).collect();
    assert_eq!(found, [(true, Some("好".into())), (true, None), (false, Some("好".into()))]);
}

#[test]
fn a_trial_stays_small_and_keeps_the_patterns_that_matched() {
    let patterns: String = (0..500).map(|number| format!("p{number}* ")).collect();
    let verdicts = explain_trial(&trial(&patterns, "p499"), None);
    assert_eq!(verdicts.len(), 12);
    assert_eq!(verdicts.iter().filter(|verdict| verdict.miss.is_none()).count(), 3);
    assert_eq!(trial("*", &"x".repeat(257)), "");
}

#[test]
fn each_queued_command_reports_its_own_reply() {
    let mut bench = Bench::start();
    for line in ["MULTI", "SET a x", "LPUSH a v", "MGET a b", "EVAL 'return {1, {}}' 0", "EXEC"] {
        bench.call(ANN, line);
    }
    let results = bench.events().into_iter().filter_map(|event| match event {
        Event::QueuedRan { place, reply, .. } => {
            Some(format!("{place} {} {:.12}", reply.is_error, reply.text))
        }
        _ => None,
    });
    let expected = ["0 false OK", "1 true WRONGTYPE Op", r#"2 false ["x", (nil)]"#, "3 false [1, []]"];
    assert_eq!(results.collect::<Vec<_>>(), expected);
}

#[test]
fn a_script_reports_the_line_of_each_call_and_of_its_error() {
    let mut bench = Bench::start();
    bench.call(ANN, r#"EVAL "\nredis.call('INCR', 'n')\nreturn nil + 1" 0"#);
    let lines = bench.events().into_iter().filter_map(|event| match event {
        Event::ScriptCalled { line, reply, .. } | Event::ScriptEnded { line, reply, .. } => {
            Some((line, reply.is_error))
        }
        _ => None,
    });
    assert_eq!(lines.collect::<Vec<_>>(), [(Some(2), false), (Some(3), true)]);
}

#[test]
fn a_long_or_deep_reply_is_cut_short() {
    for source in ["return string.rep('好', 1e5)", "local t = {} t[1] = t return t"] {
        let mut bench = Bench::start();
        bench.call(ANN, &format!(r#"EVAL "{source}" 0"#));
        let Some(Event::ScriptEnded { reply, .. }) = bench.events().pop() else { panic!("no event") };
        assert!(reply.text.len() < 200 && reply.text.contains('…'), "{}", reply.text);
    }
}

#[test]
fn a_fault_is_what_the_server_would_say_and_names_its_line() {
    for (command, source, line) in [
        ("SCRIPT LOAD", "local a = 1\nreturn a +", 2),
        ("SCRIPT LOAD", "#!lua flags=odd\nreturn 1", 1),
        ("FUNCTION LOAD", "#!lua name=lib\n\nif", 3),
        ("FUNCTION LOAD", "#!lua name=a-b\nreturn", 1),
        ("FUNCTION LOAD", "#!lua name=lib\n\nredis.call('PING')", 3),
        ("FUNCTION LOAD", "#!lua name=lib\nlocal a\nredis.register_function('f', a)", 3),
        (
            "FUNCTION LOAD",
            "#!lua name=lib\nfor i = 1, 2 do\nredis.register_function('f', function() end)\nend",
            3,
        ),
    ] {
        let fault = SourceFault::find(source.as_bytes()).unwrap();
        assert_eq!(fault.line, line);
        assert!(
            Bench::start().call(ANN, &format!("{command} {source:?}")).ends_with(&fault.message.to_string())
        );
        assert_eq!(SourceFacts::of(source.as_bytes()).is_library, command == "FUNCTION LOAD");
    }
    for source in [
        "while true do end",
        "error('only a library is run')",
        "#!lua name=lib\nredis.register_function('f', function() end)\nwhile true do end",
        "#!lua name=lib\nredis.register_function('f', function() error() end)",
    ] {
        assert_eq!(SourceFault::find(source.as_bytes()), None);
    }
}

#[test]
fn the_store_lists_scripts_and_libraries_under_the_sha_of_their_source() {
    let mut bench = Bench::start();
    let library = "#!lua name=lib\nredis.register_function('one', function() return 1 end)";
    let sha = SourceFacts::of(b"return 1").sha;
    assert_eq!(bench.call(ANN, "SCRIPT LOAD 'return 1'"), format!("$40 {sha}"));
    bench.call(ANN, &format!("FUNCTION LOAD {library:?}"));
    let store = bench.server.script_store();
    assert_eq!((&store.scripts[0].sha, &*store.scripts[0].opening), (&sha, "return 1"));
    assert_eq!(store.libraries[0].sha, SourceFacts::of(library.as_bytes()).sha);
    assert_eq!(store.libraries[0].functions[0].name, "one".into());
    bench.call(ANN, "SCRIPT FLUSH");
    assert!(!bench.server.has_script(&sha));
}
