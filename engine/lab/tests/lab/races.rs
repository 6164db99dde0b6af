//! Races as a transcript writes them, and what the explorer makes of them.

use resplay_lab::race;
use resplay_lab::race::{Ending, Method, Search, Trace, limits};
use resplay_lab::transcript::race::{Race, TALLY_CLIENT};
use resplay_lab::transcript::{Transcript, Unstated};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/examples");

pub fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{EXAMPLES}/{name}.redis")).unwrap()
}

pub fn race_in(text: &str) -> Race {
    Race::clone(Transcript::parse(text).unwrap().races().next().unwrap())
}

/// What the transcript's race counts, or the problem that it meets.
pub fn outcome(text: &str) -> String {
    match Transcript::parse(text).and_then(|transcript| transcript.play_here()) {
        Ok(heard) => heard.iter().find_map(|heard| heard.get(TALLY_CLIENT)).unwrap().join("\n"),
        Err(problem) => problem.to_string(),
    }
}

fn two_clients(program: &str, condition: &str) -> String {
    format!("@race\n@client ann bob\n{program}\n@condition\n{condition}\n@end\n")
}

#[test]
fn the_counts_are_those_of_an_independent_enumeration() {
    assert_eq!(outcome(&example("dedupe-race")), "12 of 16 schedules break the condition");
    let three = example("dedupe-race").replace("@client ann bob", "@client ann bob cy");
    assert_eq!(outcome(&three), "684 of 702 schedules break the condition");
    assert_eq!(outcome(&example("lost-update")), "84 of 90 schedules break the condition");
}

#[test]
fn every_example_states_its_count() {
    let mut problems = Vec::new();
    let entries = std::fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    for file in entries.filter(|path| path.is_file()) {
        let transcript = Transcript::parse(&std::fs::read_to_string(file).unwrap()).unwrap();
        problems.extend(transcript.compare(&transcript.play_here().unwrap(), Unstated::Nothing));
    }
    assert_eq!(problems, []);
}

#[test]
fn one_eval_mends_the_races_between_commands() {
    for name in ["dedupe-race", "lost-update", "oversold-stock", "lock-never-released", "lock-wrong-owner"] {
        let race = race_in(&example(name));
        assert!(race.search().unwrap().tally().broken > 0, "{name}");
        assert!(Race { is_eval: true, ..race }.search().unwrap().tally().is_proof(), "{name}");
    }
}

#[test]
fn a_wrong_count_is_reported_and_rewritten() {
    let right = example("dedupe-race");
    let transcript = Transcript::parse(&right.replace("\n12 of 16", "\n0 of 16")).unwrap();
    let heard = transcript.play_here().unwrap();
    assert_eq!(transcript.compare(&heard, Unstated::Anything).len(), 1);
    assert_eq!(transcript.rewrite(&heard), right);
}

#[test]
fn a_race_neither_sees_nor_changes_the_transcripts_data() {
    let race = two_clients("redis.call('INCR', 'n')", "return redis.call('GET', 'n') == '2'");
    let text = format!("ann> SET n 40\nOK\n{race}0 of 2 schedules break the condition\nann> GET n\n\"40\"\n");
    let transcript = Transcript::parse(&text).unwrap();
    assert_eq!(transcript.compare(&transcript.play_here().unwrap(), Unstated::Nothing), []);
}

#[test]
fn a_retry_loop_without_end_is_cut_short_and_is_no_proof() {
    let text = "@race\n@client ann\nwhile not redis.call('GET', 'go') do end\n\
                @client bob\nredis.call('SET', 'go', 1)\n@condition\nreturn true\n@end";
    assert!(!race_in(text).search().unwrap().tally().is_proof());
    assert_eq!(
        outcome(text),
        "cut short after 101 schedules, so this is no proof\n2 had not ended after 100 steps"
    );
}

#[test]
fn a_search_that_would_remember_too_much_is_cut_short() {
    let program =
        "for i = 1, 6 do local n = redis.call('INCR', 'n') end redis.call('EXISTS', ('x'):rep(1e6), ARGV[1])";
    let text = two_clients(program, "return true");
    assert!(outcome(&text).starts_with("cut short after "));
}

#[test]
fn a_search_under_way_is_no_proof_and_its_progress_grows() {
    let mut search = Search::new(&race_in(&example("lost-update-watch"))).unwrap();
    let mut progress = vec![search.progress()];
    while search.run(2_000).unwrap() {
        assert!(!search.tally().is_proof());
        progress.push(search.progress());
    }
    assert!(
        search.tally().is_proof() && progress.is_sorted() && progress.last() > Some(&0.5),
        "{progress:?}"
    );
}

#[test]
fn a_mistake_names_its_client_and_its_line() {
    let budget = format!("it used up its budget of {} instructions", limits::BUDGET);
    let cases = [
        ("local n\nn = = 1", "line 4: ann's program, line 2: unexpected symbol near '='".into()),
        (
            "redis.call('PING')\nif ARGV[1] == 'bob' then error('no') end",
            "line 4: bob's program, line 2: no".into(),
        ),
        (
            "\nlocal n = redis.call('GET', 'n') + 1",
            "line 4: ann's program, line 2: attempt to perform arithmetic on a boolean value".into(),
        ),
        (
            "redis.call('SET', 'k', 'v')\nredis.call('INCR', 'k')",
            "line 4: ann's program, line 2: ERR value is not an integer or out of range".into(),
        ),
        ("while true do end", format!("line 2: ann's program: {budget}")),
    ];
    for (program, problem) in cases {
        let text = two_clients(program, "return true");
        assert_eq!(outcome(&text), problem);
        assert_eq!(outcome(&text.replace("@race", "@race eval")), problem);
    }
    let endless = two_clients("\nredis.call('EVAL', 'while true do end', 0)", "return true");
    assert_eq!(outcome(&endless), format!("line 4: ann's program, line 2: {budget}"));

    for (condition, problem) in [
        ("local a\nreturn a.b", "line 6: the condition, line 2: attempt to index local 'a' (a nil value)"),
        ("return return", "line 5: the condition, line 1: unexpected symbol near 'return'"),
        ("return 'yes'", "line 4: the condition: it must return true or false"),
        ("", "line 4: the condition: it is empty, and must return true or false"),
        ("while true do end", &format!("line 4: the condition: {budget}")),
    ] {
        assert_eq!(outcome(&two_clients("redis.call('PING')", condition)), problem);
    }
    let setup =
        |commands| outcome(&two_clients("", "return true").replace("@race", &format!("@race\n{commands}")));
    assert_eq!(
        setup("SET a b\nINCR a"),
        "line 3: the starting state, line 2: ERR value is not an integer or out of range"
    );
    assert_eq!(
        setup("BLPOP q 0"),
        "line 2: the starting state, line 1: this command blocks, or takes too long"
    );
}

#[test]
fn a_race_in_the_wrong_form_says_what_is_missing() {
    for (text, problem) in [
        ("@race\n@client ann\n@condition\n", "has no `@end` line"),
        ("@race\n@client ann\n@end", "`@end` on line 3 is out of place"),
        ("@race\n@condition\n@end", "needs a program"),
        ("@race\n@client ann ann\n@condition\n@end", "ann is in this race twice"),
        ("@race\n@client a b c d e f g h i\n@condition\n@end", "8 clients at most"),
        ("@race fast\n", "`@race eval`"),
        ("@condition\n", "has no `@race` above it"),
    ] {
        assert!(outcome(text).contains(problem), "{}", outcome(text));
    }
}

#[test]
fn a_race_reads_the_same_however_it_was_saved() {
    let clean = example("lost-update");
    let indented: String = clean.lines().map(|line| format!("    {line}  \r\n")).collect();
    let shouted = clean.replace("@race", "@RACE").replace("@client ann bob", "@Client ann, bob,");
    for text in [format!("\u{feff}{indented}"), format!("A title\n```redis\n{shouted}```\n")] {
        assert_eq!(race_in(&text), race_in(&clean));
    }
    let prompted = clean.replace("SET counter 0", "127.0.0.1:6379> SET counter 0\nOK");
    assert_eq!(outcome(&prompted), outcome(&clean));
}

#[test]
fn what_a_function_library_remembers_stays_within_one_schedule() {
    let library =
        "#!lua name=l\\nlocal n = 0 redis.register_function('next', function() n = n + 1 return n end)";
    let program = "for i = 1, 2 do redis.call('SADD', 'got', redis.call('FCALL', 'next', 0)) end";
    let text = two_clients(program, "return table.concat(redis.call('SORT', 'got')) == '1234'");
    let text = text.replace("@race", &format!("@race\nFUNCTION LOAD \"{library}\""));
    assert_eq!(outcome(&text), "0 of 70 schedules break the condition");
}

#[test]
fn data_too_large_to_save_at_every_choice_gives_the_same_count() {
    let text = example("dedupe-race").replace("@race", "@race\nSETRANGE ballast 12000000 x");
    assert_eq!(outcome(&text), "12 of 16 schedules break the condition");
}

#[test]
fn each_client_has_its_own_random_numbers() {
    let text =
        two_clients("redis.call('SADD', 's', math.random(1e9))", "return redis.call('SCARD', 's') == 2");
    assert_eq!(outcome(&text), "0 of 2 schedules break the condition");
}

#[test]
fn a_story_tells_who_woke_whom_and_stops_at_a_client_that_cannot_move() {
    let race = race_in(&example("deadlock"));
    let story = Trace::of(&race, &[0, 0, 1, 0, 0]).unwrap();
    let answered = |turn: &race::Turn| turn.answers.iter().map(|answer| answer.client).collect::<Vec<_>>();
    assert_eq!(story.turns.iter().map(answered).collect::<Vec<_>>(), [&[0][..], &[0], &[], &[0], &[0, 1]]);
    assert_eq!(story.ending, None);
    let stuck = Trace::of(&race, &[0, 1, 0, 1, 0]).unwrap();
    assert_eq!((stuck.turns.len(), stuck.ending), (4, Some(Ending::Hung)));
}

#[test]
fn a_mistake_in_the_starting_state_is_on_its_own_line_and_not_on_an_equal_one() {
    let text = two_clients("", "return true").replace("@race", "@race\nINCR n\n\nSET n x\nINCR n");
    assert_eq!(
        outcome(&text),
        "line 5: the starting state, line 4: ERR value is not an integer or out of range"
    );
}

#[test]
fn a_condition_that_can_return_nothing_else_says_that_it_returns_nothing() {
    for condition in ["local ok = true -- return ok", "local function f() return true end f()", "return"] {
        let problem = outcome(&two_clients("", condition));
        assert!(problem.ends_with("it returns nothing, and must return true or false"), "{problem}");
    }
    for condition in ["if false then return true end", "return nil", "return unpack({})"] {
        assert_eq!(outcome(&two_clients("", condition)), outcome(&two_clients("", "return false")));
    }
}

const FIVE: &str = "ann bob cy dee eve";

fn counter_race(clients: &str, program: &str, total: u32) -> String {
    let condition = format!("return redis.call('GET', 'n') == '{total}'");
    two_clients(program, &condition).replace("@race", "@race\nSET n 0").replace("ann bob", clients)
}

#[test]
fn a_large_race_is_counted_exactly() {
    // 20! / (4!)^5
    let text = counter_race(FIVE, "for i = 1, 4 do redis.call('INCR', 'n') end", 20);
    assert_eq!(outcome(&text), "0 of 305540235000 schedules break the condition");
    // Only the 5! in which no two overlap keep it.
    let text = counter_race(FIVE, "redis.call('SET', 'n', redis.call('GET', 'n') + 1)", 5);
    assert_eq!(outcome(&text), "113280 of 113400 schedules break the condition");
}

#[test]
fn a_race_too_large_to_count_has_a_verdict() {
    let verdict = |last: &str| {
        let program = format!("for i = 1, 9 do redis.call('INCR', ARGV[1]) end {last}");
        let race = race_in(&counter_race("a b c d", &program, 4));
        let mut search = Search::by(Method::ReducingAfter(100), &race).unwrap();
        search.run(u64::MAX).unwrap();
        search.tally().to_string()
    };
    assert_eq!(verdict("redis.call('INCR', 'n')"), "no schedule breaks the condition");
    let racy = "if ARGV[1] < 'c' then redis.call('SET', 'n', redis.call('GET', 'n') + 2) end";
    assert_eq!(verdict(racy), "some schedules break the condition");

    let past_doubles = counter_race("ann bob", "for i = 1, 30 do redis.call('INCR', 'n') end", 60);
    assert_eq!(outcome(&past_doubles), "no schedule breaks the condition");
}

#[test]
fn a_reply_counts_as_unseen_only_if_nothing_can_see_it() {
    for call in
        ["select(2, pcall(redis.call, 'INCR', 'n'))", "(function() return redis.call('INCR', 'n') end)()"]
    {
        let program = format!("local function keep(n) redis.call('SET', 'last', n) end keep({call})");
        let text = two_clients(&program, "return redis.call('GET', 'last') == '2'");
        assert_eq!(outcome(&text), "2 of 6 schedules break the condition");
    }
}

#[test]
fn no_script_or_transaction_reaches_the_database() {
    let racy = example("cache-update-then-delete");
    let problem = outcome(&racy.replace("@race", "@race eval"));
    assert!(
        problem.ends_with("line 2: a script runs inside Redis, so it cannot reach the database"),
        "{problem}"
    );

    let discarded = "redis.call('MULTI') db.set(ARGV[1], 1) db.del('old') redis.call('DISCARD')";
    let condition = "return db.get('ann') == '1' and not db.get('old') and redis.call('DBSIZE') == 0";
    let text = two_clients(discarded, condition).replace("@race", "@race\ndb.set('old', 1)");
    assert_eq!(outcome(&text), "0 of 70 schedules break the condition");
}

#[test]
fn a_mistake_with_the_database_names_its_line() {
    let usage = "write db.get(key), db.set(key, value) or db.del(key), with strings or numbers";
    assert_eq!(
        outcome(&two_clients("db.set('a', db.get('a'))", "return true")),
        format!("line 3: ann's program, line 1: {usage}")
    );
    for (setup, problem) in [
        ("SET a 1\ndb.set('a', 1)\n\ndb.set('b')", format!("line 4: {usage}")),
        ("db.get('a')", "line 1: the database is filled with db.set(key, value)".into()),
        (
            "redis> SET a 1\nOK\ndb.set('a', 1)",
            "line 3: this looks like a command, but lacks a prompt".into(),
        ),
    ] {
        let found = outcome(&two_clients("", "return true").replace("@race", &format!("@race\n{setup}")));
        assert!(found.contains(&format!("the starting state, {problem}")), "{found}");
    }
}
