//! The same inputs give the same replies and events: in any slices, from a checkpoint, from the journal, and
//! when seeking to any step.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};
use resplay_core::Millis;
use resplay_lab::{Input, Lab, LabOutput, LabSnapshot, limits};

use crate::session::{ANN, BOB, CY, START, lab, repeat, submit};

const RUNAWAY_IN_MULTI: &str = "MULTI\nINCR n\nEVAL 'while true do end' 0\nRPUSH q after\nEXEC";
pub const LINES: &[&str] = &[
    "SET k v",
    "SET k v PX 30",
    "GET k",
    "3 INCR n",
    "PEXPIRE n 20",
    "DEL k q",
    "KEYS *",
    "RANDOMKEY",
    "TIME",
    "SELECT 1",
    "SELECT 0",
    "SADD s a b c d e f\nSPOP s 2",
    "RPUSH q x y",
    "BLPOP q 0.05",
    "BLMOVE q r LEFT LEFT 0",
    "BLPOP r 0\nGET k",
    "SUBSCRIBE a",
    "PSUBSCRIBE *",
    "UNSUBSCRIBE\nPUNSUBSCRIBE",
    "PUBLISH a hi",
    "HELLO 3",
    "RESET",
    "QUIT",
    "CONFIG SET notify-keyspace-events KA",
    "WATCH k n",
    "MULTI",
    "EXEC",
    "WATCH n\nMULTI\nINCR n\nEXEC",
    "nosuch",
    "EVAL \"redis.call('RPUSH', 'q', math.random(99)) return {tostring({}), os.clock() * 1e6}\" 0",
    "EVAL \"for i = 1, 30000 do end return redis.call('PUBLISH', 'a', 'late')\" 0",
    "EVAL \"redis.call('INCR', 'n') while true do end\" 0",
    "EVAL \"cjson.encode_number_precision(3) return 1\" 0",
    "EVAL \"return cjson.encode(1 / 3)\" 0",
    "FUNCTION LOAD \"#!lua name=l\\nlocal n = 0 redis.register_function('f', function() n = n + 1 return n end)\"",
    "FCALL f 0",
    "FUNCTION LOAD \"#!lua name=m\\nlocal t = {7} redis.register_function('g', function() return t[1] end)\"",
    "FCALL g 0",
    "FUNCTION DELETE l",
    "HELP get\nHELP set\nHELP del",
    "redis-cli --eval f.lua",
    RUNAWAY_IN_MULTI,
    "SCRIPT KILL",
    "SCRIPT KILL",
    "SCRIPT KILL",
    "SAVE",
    "SHUTDOWN NOSAVE\nCONFIG SET lua-time-limit 1",
];

const REPEATED: &[&str] = &[
    "PUBLISH a {n}",
    "BLPOP q 0.01",
    "RPUSH q {n}\nTIME",
    "SET k {n} PX 3",
    "FCALL f 0",
    "EVAL 'return math.random(99)' 0",
];

#[derive(Clone, Debug)]
pub enum Move {
    StopCatchingUp,
    Apply(Input),
    Advance(Millis),
    Run(u64),
}

type History = Vec<Move>;

fn history() -> impl Strategy<Value = History> {
    let terminal = || select(&[ANN, BOB, CY][..]);
    let file =
        |number: u8| Input::SetFile { name: "f.lua".into(), source: format!("return {number}").into() };
    let any_move = prop_oneof![
        12 => (terminal(), select(LINES)).prop_map(|(terminal, line)| Move::Apply(submit(terminal, line))),
        1 => terminal().prop_map(|terminal| Input::Interrupt { terminal }).prop_map(Move::Apply),
        1 => prop_oneof![terminal().prop_map(|terminal| Input::Disconnect { terminal }), terminal().prop_map(|terminal| Input::Reconnect { terminal }), any::<u8>().prop_map(file)]
            .prop_map(Move::Apply),
        2 => (terminal(), select(REPEATED), select(&[0, 30, 300, 1000][..]))
            .prop_map(|(terminal, line, rate)| Move::Apply(repeat(terminal, line, rate))),
        1 => (terminal(), select(&[0.0, 20.0, 300.0][..]))
            .prop_map(|(terminal, per_second)| Move::Apply(Input::ReadSlowly { terminal, per_second })),
        1 => (0..200i64).prop_map(|millis| Move::Apply(Input::Jump { millis })),
        1 => Just(Move::StopCatchingUp),
        4 => (0..40i64).prop_map(Move::Advance),
        4 => (1..600u64).prop_map(Move::Run),
        6 => (1..40_000u64).prop_map(Move::Run),
    ];
    let opening = [Move::Apply(submit(ANN, "CONFIG SET lua-time-limit 1")), Move::Run(10_000)];
    prop::collection::vec(any_move, 40..120).prop_map(move |moves| [&opening[..], &moves].concat())
}

struct Outcome {
    outputs: Vec<LabOutput>,
    snapshot: LabSnapshot,
    fuel_used: u64,
}

impl Outcome {
    fn of(lab: &mut Lab, mut outputs: Vec<LabOutput>) -> Self {
        // A step that has nothing left to do ends when the lab is next run.
        lab.run(0);
        outputs.extend(lab.drain());
        Self { outputs, snapshot: lab.snapshot(), fuel_used: lab.fuel_used() }
    }

    fn assert_same(&self, expected: &Self, way: &str) {
        for at in 0..self.outputs.len().max(expected.outputs.len()) {
            assert_eq!(self.outputs.get(at), expected.outputs.get(at), "{way}, output {at}");
        }
        assert_eq!((&self.snapshot, self.fuel_used), (&expected.snapshot, expected.fuel_used), "{way}");
    }
}

/// `run` stands in for [`Lab::run`].
fn play(history: &[Move], mut run: impl FnMut(&mut Lab, u64)) -> (Lab, Outcome) {
    let (mut lab, mut outputs) = (lab(7), Vec::new());
    for next in history {
        outputs.extend(lab.drain());
        match next {
            Move::Apply(input) => lab.apply(input.clone()).unwrap(),
            Move::Advance(span) => lab.set_time(lab.target_time() + span),
            Move::StopCatchingUp => lab.stop_catching_up(),
            Move::Run(fuel) => run(&mut lab, *fuel),
        }
    }
    let outcome = Outcome::of(&mut lab, outputs);
    (lab, outcome)
}

fn run_whole(lab: &mut Lab, fuel: u64) {
    lab.run(fuel);
}

fn run_to(lab: &mut Lab, fuel_used: u64, slice: u64) {
    while lab.fuel_used() < fuel_used && lab.run(slice.min(fuel_used - lab.fuel_used())) {}
}

/// Plays `history` in each of the other ways, and returns its outputs.
fn assert_deterministic(history: &[Move], slice: u64) -> Vec<LabOutput> {
    let (original, expected) = play(history, run_whole);

    let (_, sliced) = play(history, |lab, fuel| run_to(lab, lab.fuel_used() + fuel, slice));
    sliced.assert_same(&expected, "in slices");

    let (_, forked) = play(history, |lab, fuel| {
        if let Some(fork) = lab.fork() {
            // Whatever the original goes on to do must not show in the fork.
            lab.apply(submit(CY, "FLUSHALL")).unwrap();
            lab.run(1000);
            *lab = fork;
        }
        lab.run(fuel);
    });
    forked.assert_same(&expected, "from checkpoints");

    let journal = original.journal();
    let mut replayed = Lab::new(journal.seed, journal.start);
    for entry in journal.entries() {
        while !replayed.replay(entry, slice) {}
    }
    replayed.set_time(original.target_time());
    run_to(&mut replayed, original.fuel_used(), slice);
    Outcome::of(&mut replayed, Vec::new()).assert_same(&expected, "from the journal");
    assert_eq!(replayed.journal().entries(), journal.entries());

    assert_seeks_agree(&original, &expected.outputs, slice);
    expected.outputs
}

/// A seek must give the outputs that followed its checkpoint the first time, and end as a replay from the start does.
fn assert_seeks_agree(original: &Lab, outputs: &[LabOutput], slice: u64) {
    let mut shown_so_far = 0;
    for step in 0..original.step_count() {
        let (mut lab, mut seek) = original.go_back(step).unwrap();
        while seek.run(&mut lab, slice.max(100)) {}
        let marker = LabOutput::Checkpoint { step: seek.from as u32 };
        let from = outputs.iter().position(|output| *output == marker).unwrap() + 1;
        let replayed = lab.drain();
        assert_eq!(replayed, outputs[from..from + replayed.len()], "outputs up to step {step}");
        assert!(lab.step_count() == step && from + replayed.len() >= shown_so_far);
        shown_so_far = from + replayed.len();

        let (mut looked_at, mut look) = original.look_back(step).unwrap();
        while look.run(&mut looked_at, u64::MAX) {}
        assert_eq!(looked_at.snapshot(), lab.snapshot(), "looking at step {step}");

        // Whatever the outputs do not show must be right too, for the rest to come out the same from here.
        if step % 10 == 0 {
            for entry in &original.journal().entries()[lab.journal().entries().len()..] {
                while !lab.replay(entry, u64::MAX) {}
            }
            lab.set_time(original.target_time());
            run_to(&mut lab, original.fuel_used(), u64::MAX);
            let rest = Outcome::of(&mut lab, Vec::new()).outputs;
            assert_eq!(rest, outputs[shown_so_far..], "going on from step {step}");
        }
    }
}

#[test]
fn random_histories_come_out_the_same() {
    let config = ProptestConfig {
        cases: 60,
        max_shrink_iters: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let seen = RefCell::new(BTreeSet::new());
    let result =
        TestRunner::new(config).run(&(history(), prop_oneof![Just(1), 2..5000u64]), |(history, slice)| {
            for output in assert_deterministic(&history, slice) {
                if !matches!(output, LabOutput::Reply { .. }) {
                    seen.borrow_mut().extend(format!("{output:?}").split([' ', '"', '[']).map(String::from));
                }
            }
            Ok(())
        });
    result.unwrap();
    for word in [
        "Delivery",
        "Served",
        "GaveUpWaiting",
        "WatchBroken",
        "expired",
        "RefusedBusy",
        "Killed",
        "KillRefused",
        "Restarted",
        "Repeated",
    ] {
        assert!(seen.borrow().contains(word), "no history had {word}");
    }
}

#[test]
fn a_script_killed_inside_multi_comes_out_the_same() {
    let steps = [
        (ANN, "CONFIG SET lua-time-limit 1"),
        (CY, "BLPOP q 0"),
        (ANN, RUNAWAY_IN_MULTI),
        (BOB, "GET n\nSCRIPT KILL"),
    ];
    let history =
        steps.map(|(terminal, text)| [Move::Apply(submit(terminal, text)), Move::Run(100_000)]).concat();
    for slice in [1, 777, 50_000] {
        let outputs = assert_deterministic(&history, slice);
        let replies: Vec<&str> = outputs
            .iter()
            .filter_map(
                |output| if let LabOutput::Reply { text, .. } = output { Some(&**text) } else { None },
            )
            .collect();
        let [.., busy, "OK", exec, "1) \"q\"\n2) \"after\""] = replies[..] else { panic!("{replies:?}") };
        assert!(
            busy.starts_with("(error) BUSY") && exec.contains("\n2) (error) ERR Script killed"),
            "{replies:?}"
        );
    }
}

#[test]
fn an_idle_clock_and_an_edited_file_take_no_room_in_the_journal() {
    let mut lab = lab(0);
    for tick in 1..1000 {
        lab.set_time(START + tick);
        lab.apply(Input::SetFile { name: "f.lua".into(), source: format!("return {tick}").into() }).unwrap();
        lab.run(1000);
    }
    assert_eq!(lab.journal().entries().len(), 4);
}

#[test]
fn a_full_journal_says_where_it_stopped_and_the_lab_goes_on() {
    let mut lab = lab(0);
    for _ in 0..limits::JOURNAL_ENTRIES {
        lab.apply(submit(ANN, "")).unwrap();
    }
    assert_eq!(crate::session::typed(&mut lab, ANN, "PING"), ["1> PING", "1: PONG"]);
    assert_eq!((lab.journal().entries().len(), lab.journal().full_at()), (limits::JOURNAL_ENTRIES, Some(0)));
}
