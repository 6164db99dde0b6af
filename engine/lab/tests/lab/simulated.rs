//! Terminals that send or read by the clock.

use resplay_core::Millis;
use resplay_lab::{Input, Lab, LabOutput, TerminalError, TerminalId, limits};

use crate::session::{ANN, BOB, CY, START, lab, repeat, shown, typed};

fn after(lab: &mut Lab, millis: Millis) -> Vec<String> {
    shown(lab, Input::Jump { millis })
}

fn read_slowly(terminal: TerminalId, per_second: u32) -> Input {
    Input::ReadSlowly { terminal, per_second: per_second.into() }
}

#[test]
fn a_line_is_repeated_at_its_rate_with_a_running_number() {
    let mut lab = lab(0);
    assert_eq!(shown(&mut lab, repeat(ANN, "ECHO {n}", 3)), ["1> ECHO 1", "1: \"1\""]);
    assert_eq!(after(&mut lab, 333), [""; 0]);
    assert_eq!(after(&mut lab, 1), ["1> ECHO 2", "1: \"2\""]);
    assert_eq!(after(&mut lab, 9666).last().unwrap(), "1: \"31\"");
}

#[test]
fn a_rate_of_zero_ctrl_c_and_disconnecting_each_stop_it() {
    for stop in [repeat(ANN, "", 0), Input::Interrupt { terminal: ANN }, Input::Disconnect { terminal: ANN }]
    {
        let mut lab = lab(0);
        shown(&mut lab, repeat(ANN, "PING", 10));
        shown(&mut lab, stop);
        assert_eq!(after(&mut lab, 1000), [""; 0]);
    }
}

#[test]
fn a_consumer_waits_for_its_reply_and_does_not_make_up_for_lost_time() {
    let mut lab = lab(0);
    shown(&mut lab, repeat(ANN, "BLPOP q 0", 2));
    assert_eq!(after(&mut lab, 10_000), [""; 0]);
    typed(&mut lab, BOB, "RPUSH q a b c d e f");
    after(&mut lab, 1000);
    assert_eq!(typed(&mut lab, BOB, "LLEN q")[1], "2: (integer) 2");
}

#[test]
fn a_slow_reader_builds_a_backlog_and_gets_its_reply_after_it() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "SUBSCRIBE c");
    shown(&mut lab, read_slowly(ANN, 2));
    typed(&mut lab, BOB, "5 PUBLISH c m");
    assert_eq!(lab.snapshot().terminals[0].reader.as_ref().unwrap().backlog, 4);
    assert_eq!(typed(&mut lab, ANN, "PING"), ["1> PING"]);
    assert_eq!(after(&mut lab, 1000).len(), 2);
    let rest = shown(&mut lab, read_slowly(ANN, 0));
    assert!(rest.len() == 3 && rest[2].contains("pong"), "{rest:?}");
}

#[test]
fn a_backlog_past_the_limit_closes_the_connection() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "SUBSCRIBE c");
    shown(&mut lab, read_slowly(ANN, 1));
    let tenth = "x".repeat(limits::BACKLOG_BYTES / 10);
    assert!(!typed(&mut lab, BOB, &format!("9 PUBLISH c {tenth}")).concat().contains("Overflowed"));
    assert!(typed(&mut lab, BOB, &format!("2 PUBLISH c {tenth}")).concat().contains("1! BacklogOverflowed"));
    assert_eq!(typed(&mut lab, BOB, "PUBLISH c m")[1], "2: (integer) 0");
}

#[test]
fn time_gives_the_same_outputs_at_once_or_in_any_ticks_and_leaves_no_entries() {
    let outputs_by = |tick: usize| -> Vec<LabOutput> {
        let mut lab = lab(0);
        typed(&mut lab, CY, "SUBSCRIBE c");
        shown(&mut lab, read_slowly(CY, 7));
        shown(&mut lab, repeat(ANN, "SET k {n} PX 20\nPUBLISH c {n}\nTIME", 30));
        shown(&mut lab, repeat(BOB, "BLPOP q 0.013\nPTTL k\nEVAL 'return math.random(99)' 0", 1000));
        let (start, entries) = (lab.now(), lab.journal().entries().len());
        for millis in (0..=1000).step_by(tick) {
            lab.set_time(start + millis);
            // Too little to keep up with.
            lab.run(150);
        }
        while lab.run(10_000) {}
        assert_eq!(lab.journal().entries().len(), entries);
        lab.drain()
    };
    let at_once = outputs_by(1000);
    assert!(at_once.len() > 500 && [1, 8, 250].into_iter().all(|tick| outputs_by(tick) == at_once));
}

#[test]
fn a_long_jump_is_worked_off_in_slices_and_can_be_interrupted() {
    let mut lab = lab(0);
    shown(&mut lab, repeat(ANN, "INCR n", 1000));
    let start = lab.now();
    lab.apply(Input::Jump { millis: 3_600_000 }).unwrap();
    assert!(lab.run(10_000) && lab.now() < start + 1000);
    shown(&mut lab, Input::Interrupt { terminal: ANN });
    assert_eq!(lab.now(), start + 3_600_000);
}

#[test]
fn too_high_a_rate_is_refused() {
    assert_eq!(lab(0).apply(repeat(ANN, "PING", limits::PER_SECOND + 1)), Err(TerminalError::TooFast));
}

#[test]
fn an_input_in_the_middle_of_a_round_does_not_skip_the_rest_of_a_jump() {
    let mut lab = lab(0);
    lab.apply(repeat(ANN, "INCR n", 10)).unwrap();
    lab.apply(Input::Jump { millis: 60_000 }).unwrap();
    for _ in 0..20 {
        lab.run(1);
        assert!(lab.now() < START + 2000);
        lab.apply(Input::Tick).unwrap();
    }
    while lab.run(u64::MAX) {}
    lab.drain();
    assert_eq!(typed(&mut lab, BOB, "GET n")[1], "2: \"601\"");
}
