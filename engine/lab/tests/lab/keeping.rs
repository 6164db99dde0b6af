//! A lab writes itself as a transcript, and a lab that comes up from it has had the same replies.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use resplay_lab::embed::EmbedSteps;
use resplay_lab::export::{Export, Exported, Format};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::{Transcript, Unstated};
use resplay_lab::{Input, Lab, LabOutput, TimelineStep, limits};

use crate::replay::{LINES, Move};
use crate::session::{ANN, BOB, CY, START, lab, shown, submit, typed};
use crate::transcripts::differences;

const ODD_LINES: &[&str] = &[
    "ECHO \"two\n  lines \"",
    "ECHO 'ends in a space \nbob> and looks like a prompt\n@wait 1s\n# or a comment'",
    "ECHO \"never closed",
    "ECHO \"a\"b",
    "ECHO 'it\\'s' \nECHO \"\\x00\\xff你\u{1b}\u{2028}\u{feff}\0\"",
    "redis> bob> PING\ncopied output\nredis> @fresh",
    "@wait 1s",
    "HELP GET\nCLEAR\nHELP nosuch",
    "20000 PING\n0 PING",
    "redis-cli --eval nosuch.lua\nredis-cli --scan",
    "EVAL \"while true do for i = 1, 3000 do end redis.call('PUBLISH', 'a', 'again') end\" 0",
    "EVAL \"for i = 1, 25000 do end redis.call('INCR', 'n') while true do end\" 0",
    "SCRIPT KILL\nGET k",
    "redis-cli --eval 'odd name.lua'",
    "PTTL k",
];
const SOURCES: &[&str] =
    &["", "return 1", "return 2\n", "return [[\n@end\n]]", "return [[a \r\n\u{a0}]]\n\n", "\n  x(\n"];
const REPEATED: &[&str] =
    &["PUBLISH a \"hi {n}\"", "RPUSH q {n}\nTIME", "BLPOP q 0.02", "EVAL 'for i = 1, 9000 do end' 0"];

fn history() -> impl Strategy<Value = Vec<Move>> {
    let terminal = || select(&[ANN, BOB, CY][..]);
    // `os.clock` tells the fuel used, which is just what a transcript does not hold.
    let lines: Vec<&str> =
        LINES.iter().chain(ODD_LINES).copied().filter(|line| !line.contains("os.clock")).collect();
    let file_name = || select(&["f.lua", "odd name.lua"][..]).prop_map(String::from);
    let change = prop_oneof![
        4 => terminal().prop_map(|terminal| Input::Interrupt { terminal }),
        1 => terminal().prop_map(|terminal| Input::Disconnect { terminal }),
        1 => terminal().prop_map(|terminal| Input::Reconnect { terminal }),
        1 => (terminal(), select(&["amy", "redis", "小明", "1.5"][..]))
            .prop_map(|(terminal, name)| Input::Rename { terminal, name: name.into() }),
        1 => Just(Input::AddTerminal { name: "dee".into() }),
        1 => Just(Input::Remove { terminal: resplay_lab::TerminalId(4) }),
        3 => (file_name(), select(SOURCES)).prop_map(|(name, source)| Input::SetFile { name, source: source.into() }),
        1 => file_name().prop_map(|name| Input::RemoveFile { name }),
        2 => (terminal(), select(REPEATED), select(&[0.0, 0.5, 50.0, 300.0][..]))
            .prop_map(|(terminal, line, per_second)| Input::Repeat { terminal, line: line.into(), per_second }),
        1 => (terminal(), select(&[0.0, 40.0][..])).prop_map(|(terminal, per_second)| Input::ReadSlowly { terminal, per_second }),
        2 => (1..60i64).prop_map(|millis| Input::Jump { millis }),
    ];
    let any_move = prop_oneof![
        12 => (terminal(), select(lines)).prop_map(|(terminal, line)| Move::Apply(submit(terminal, line))),
        4 => change.prop_map(Move::Apply),
        4 => (0..40i64).prop_map(Move::Advance),
        3 => (1..600u64).prop_map(Move::Run),
        9 => (1..60_000u64).prop_map(Move::Run),
    ];
    let opening = [Move::Apply(submit(ANN, "CONFIG SET lua-time-limit 1")), Move::Run(10_000)];
    prop::collection::vec(any_move, 10..100).prop_map(move |moves| [&opening[..], &moves].concat())
}

/// What the terminals showed, in order.
fn seen(lab: &mut Lab) -> Vec<String> {
    use LabOutput::{Connection, Input, Named, Removed, Repeated, Reply};
    let shows = |output: &LabOutput| {
        matches!(
            output,
            Input { .. } | Repeated { .. } | Reply { .. } | Named { .. } | Removed { .. } | Connection { .. }
        )
    };
    let describe = |output| match output {
        LabOutput::Reply { terminal, text, .. } => format!("{}: {text}", terminal.0),
        other => format!("{other:?}"),
    };
    lab.drain().into_iter().filter(shows).map(describe).collect()
}

fn opened(text: &str, slice: u64) -> Lab {
    let (mut lab, mut playback) = Playback::new(Transcript::parse_to_open(text).unwrap(), Purpose::Test);
    while playback.run(&mut lab, slice).unwrap_or_else(|problem| panic!("{problem}\n{text}")) {}
    lab
}

/// As an embed plays it, with a reader who rests wherever that is possible.
fn embedded(text: &str, slice: u64) -> Lab {
    let (mut lab, mut steps) = EmbedSteps::new(text).unwrap();
    let all = steps.all();
    let mut is_cut = false;
    for (index, cue) in all.iter().enumerate() {
        is_cut = cue.kind == "cut" || (is_cut && !matches!(cue.kind, "command" | "jump" | "directive"));
        steps.give(&mut lab, index).unwrap();
        while steps.run(&mut lab, slice) {}
        let goes_on = is_cut || all.get(index + 1).is_none_or(|next| matches!(next.kind, "cut" | "unseen"));
        while !goes_on && if lab.is_running_job() { lab.run_around_job(slice) } else { lab.run(slice) } {}
    }
    lab
}

fn exported(text: &str, format: Format) -> Exported {
    let mut export = Export::new(Transcript::parse_to_open(text).unwrap(), format);
    std::iter::repeat_with(|| export.run(100_000).unwrap())
        .find(|step| *step != Exported::Unfinished)
        .unwrap()
}

fn assert_starts_with(actual: &[String], expected: &[String], text: &str) {
    for (at, line) in expected.iter().enumerate() {
        assert_eq!(actual.get(at), Some(line), "after {:#?} in\n{text}", &expected[at.saturating_sub(6)..at]);
    }
}

/// Returns the transcript.
fn assert_comes_back(history: &[Move], slice: u64) -> String {
    let mut original = lab(7);
    for next in history {
        match next {
            // A name may be taken, and a terminal gone.
            Move::Apply(input) => drop(original.apply(input.clone())),
            Move::Advance(span) => original.set_time(original.target_time() + span),
            Move::Run(fuel) => drop(original.run(*fuel)),
            Move::StopCatchingUp => original.stop_catching_up(),
        }
    }
    // Waiting lines would get their turn in the copy, and one of them may never end.
    for terminal in original.snapshot().terminals.iter().filter(|terminal| terminal.pending_lines > 0) {
        original.apply(Input::Interrupt { terminal: terminal.id }).unwrap();
    }
    let text = original.transcript(false).unwrap();
    let mut copy = opened(&text, slice);
    let (expected, actual) = (seen(&mut original), seen(&mut copy));
    assert_starts_with(&actual, &expected, &text);
    assert_starts_with(&expected, &actual, &text);
    assert_eq!(copy.files(), original.files());
    let read = seen(&mut embedded(&text, slice));
    assert_starts_with(&read, &expected, &text);
    assert_starts_with(&expected, &read, &text);

    let again = copy.transcript(false).unwrap();
    assert_starts_with(
        &seen(&mut opened(&again, u64::MAX)),
        &actual,
        &format!("{text}\nwritten again as\n{again}"),
    );
    let Exported::Done(saved) = exported(&text, Format::Replies) else { panic!("too large") };
    assert_eq!(differences(&saved, Unstated::Nothing), [], "{saved}");
    text
}

#[test]
fn random_histories_come_back_from_their_transcripts() {
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 15_000,
        max_shrink_iters: 1500,
        cases: std::env::var("PROPTEST_CASES").map_or(150, |cases| cases.parse().unwrap()),
        ..Default::default()
    };
    let words = RefCell::new(BTreeSet::new());
    let result = TestRunner::new(config).run(&(history(), 1..50_000u64), |(history, slice)| {
        words.borrow_mut().extend(assert_comes_back(&history, slice).split_whitespace().map(String::from));
        Ok(())
    });
    result
        .map_err(|error| error.to_string().split("minimal failing input").next().map(String::from))
        .unwrap();
    let wanted =
        "running busy unkillable idle moves @type @jump @repeat @read @rename @remove @interrupt no-newline";
    for word in wanted.split(' ') {
        assert!(words.borrow().contains(word), "no transcript had {word}");
    }
}

#[test]
fn ordinary_work_reads_as_a_person_would_write_it() {
    let mut lab = lab(7);
    typed(&mut lab, ANN, "CONFIG SET lua-time-limit 1\nSET k \"a b\" EX 60");
    lab.set_time(START + 1500);
    shown(&mut lab, Input::Jump { millis: 60_000 });
    typed(&mut lab, ANN, "EVAL 'while true do end' 0");
    typed(&mut lab, BOB, "SCRIPT KILL");
    let text = lab.transcript(true).unwrap();
    assert_eq!(
        text,
        "@version 2\n@seed 7\n@start 1800000000000\n@pause\n@clients ann\n@clients bob\n@clients cy\n\
         ann> CONFIG SET lua-time-limit 1\nann> SET k \"a b\" EX 60\n@wait 1500ms\n@jump 1m\n\
         ann> EVAL 'while true do end' 0\n@until busy\nbob> SCRIPT KILL\n"
    );
    let copy = opened(&text, 1000);
    assert_eq!((copy.step_count(), copy.step_at(3)), (5, Some(&TimelineStep::Jump { millis: 60_000.0 })));
}

#[test]
fn a_copy_kept_piece_by_piece_has_the_lines_that_wait() {
    let mut lab = lab(7);
    let (mut copy, mut mark) = (String::new(), 0);
    for text in ["SET k 1", "BLPOP q 0\nGET k", "PING"] {
        typed(&mut lab, ANN, text);
        let (settled, next, ending) = lab.transcript_after(mark).unwrap();
        (copy, mark) = (copy + &settled, next);
        assert_eq!(Some(copy.clone() + &ending), lab.transcript(false));
    }
    let mut again = opened(&lab.transcript(false).unwrap(), 1000);
    typed(&mut again, BOB, "RPUSH q job");
    assert_eq!(again.step_at(5), Some(&TimelineStep::Line { terminal: ANN, text: "PING".into() }));
}

#[test]
fn going_back_takes_the_later_steps_out_of_the_transcript() {
    let mut lab = lab(7);
    typed(&mut lab, ANN, "SET k 1\nSET k 2\nSET k 3");
    let (mut past, mut seek) = lab.go_back(1).unwrap();
    while seek.run(&mut past, 1000) {}
    past.branch_off();
    typed(&mut past, BOB, "GET k");
    assert!(past.transcript(false).unwrap().ends_with("cy\nann> SET k 1\nbob> GET k\n"));
}

#[test]
fn work_past_the_limit_gives_no_transcript_and_no_export() {
    let mut lab = lab(7);
    let line = format!("SET k {}", "v".repeat(limits::TRANSCRIPT_BYTES / 5));
    for is_within in [true, true, true, true, false] {
        typed(&mut lab, ANN, &line);
        assert_eq!(lab.transcript(false).is_some(), is_within);
    }
    let flood = format!("@clients ann\n@repeat ann 1000/s \"ECHO {}\"\n@wait 1d", "x".repeat(5000));
    assert_eq!(exported(&flood, Format::Replies), Exported::TooLarge);
    assert_eq!(exported(&flood, Format::Shell), Exported::TooLarge);
}

#[test]
fn a_point_that_has_moved_does_not_stop_a_page_from_opening_the_rest() {
    let transcript = Transcript::parse("ann> EVAL 'return 1' 0\n@until busy\nbob> PING").unwrap();
    let (mut lab, mut playback) = Playback::new(transcript, Purpose::Open);
    assert_eq!(playback.run(&mut lab, u64::MAX), Ok(false));
    assert_eq!(seen(&mut lab).last().unwrap(), "2: PONG");
}

/// In 0.1 this script used up its budget, and then wrote.
#[test]
fn work_whose_script_no_longer_turns_busy_opens_with_every_step() {
    let saved = "ann> CONFIG SET lua-time-limit 20\n\
        ann> EVAL \"local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end \
        return redis.call('INCRBY', 'n', f(19))\" 0\n\
        @until running\nbob> PING\n@until busy\nbob> GET n\n@until idle\nbob> INCR n";
    let (mut lab, mut playback) = Playback::new(Transcript::parse(saved).unwrap(), Purpose::Open);
    assert_eq!(playback.run(&mut lab, u64::MAX), Ok(false));
    let replies: Vec<_> = seen(&mut lab).into_iter().filter(|line| line.starts_with(['1', '2'])).collect();
    assert_eq!(replies, ["1: OK", "1: (integer) 4181", "2: PONG", "2: \"4181\"", "2: (integer) 4182"]);
}

/// Users have such files. If this fails, they have changed their story: do not record it anew.
#[test]
fn a_file_saved_by_the_first_release_still_holds() {
    assert_eq!(differences(include_str!("samples/saved-1.redis"), Unstated::Nothing), []);
}
