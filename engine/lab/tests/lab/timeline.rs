//! Steps, and going back to them. `replay` checks that what is found there is right.

use resplay_lab::{Change, Input, Lab, Seek, TimelineStep, limits};

use crate::session::{ANN, BOB, CY, lab, shown, submit, typed};

/// The lab at the end of the seek, and the fuel that getting there took.
fn arrive(seek: Option<(Lab, Seek)>) -> (Lab, u64) {
    let (mut lab, mut seek) = seek.unwrap();
    let before = lab.fuel_used();
    while seek.run(&mut lab, 50_000) {}
    lab.drain();
    let fuel = lab.fuel_used() - before;
    (lab, fuel)
}

fn costliest_look_back(lab: &Lab, every: usize) -> u64 {
    (0..=lab.step_count()).step_by(every).map(|step| arrive(lab.look_back(step)).1).max().unwrap()
}

#[test]
fn each_pasted_line_a_jump_and_ctrl_c_are_steps() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "PING\n3 INCR n");
    shown(&mut lab, Input::Jump { millis: 1000 });
    shown(&mut lab, Input::Interrupt { terminal: BOB });
    let line = |text: &str| TimelineStep::Line { terminal: ANN, text: text.into() };
    let interrupt = TimelineStep::Change { terminal: BOB, change: Change::Interrupted };
    let steps: Vec<TimelineStep> =
        (1..=lab.step_count()).filter_map(|step| lab.step_at(step).cloned()).collect();
    assert_eq!(steps, [line("PING"), line("3 INCR n"), TimelineStep::Jump { millis: 1000.0 }, interrupt]);
}

#[test]
fn branching_off_inside_a_pasted_block_drops_the_rest_and_leaves_the_original() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "INCR n\nINCR n\nINCR n");
    let (mut branch, _) = arrive(lab.go_back(1));
    branch.branch_off();
    assert_eq!(typed(&mut branch, BOB, "GET n"), ["1! LinesDropped { count: 2 }", "2> GET n", "2: \"1\""]);
    assert_eq!(typed(&mut lab, BOB, "GET n")[1], "2: \"3\"");
}

#[test]
fn no_look_back_reruns_a_runaway_even_to_a_step_inside_it() {
    let mut lab = lab(0);
    typed(&mut lab, ANN, "CONFIG SET lua-time-limit 1\nEVAL 'while true do end' 0");
    typed(&mut lab, BOB, "GET k");
    typed(&mut lab, BOB, "SCRIPT KILL\nPING");
    assert!(lab.fuel_used() > 4_000_000 && costliest_look_back(&lab, 1) <= 100_000);

    let (still, _) = arrive(lab.look_back(3));
    let (mut live, _) = arrive(lab.go_back(3));
    assert!(still.is_read_only() && still.snapshot().server.script.is_some());
    assert_eq!(still.snapshot(), live.snapshot());
    assert_eq!(typed(&mut live, CY, "SCRIPT KILL")[1], "3: OK");
}

#[test]
fn checkpoints_are_thinned_out_evenly() {
    let mut lab = lab(0);
    // HELP is the cheapest way to use much fuel.
    lab.apply(submit(ANN, &"HELP get\n".repeat(3000))).unwrap();
    while lab.run(1_000_000) {}
    assert_eq!(lab.checkpoint_steps().len(), 200);
    assert!(costliest_look_back(&lab, 7) < lab.fuel_used() / 80);
}

#[test]
fn checkpoints_are_fewer_only_where_they_cannot_share_large_data() {
    let large_hash = "EVAL \"for n = 1, 1000 do redis.call('HSET', 'big', n, ('x'):rep(20000)) end\" 0";
    for (fill, change, expected) in [
        ("SETRANGE big 20000000 x", "SETBIT big 0 1", 4..=7),
        ("SETRANGE big 20000000 x", "INCR n", 40..=45),
        (large_hash, "HINCRBY big 0 1", 40..=45),
    ] {
        let mut lab = lab(0);
        lab.apply(submit(ANN, &format!("{fill}\n{}", format!("HELP get\n{change}\n").repeat(200)))).unwrap();
        while lab.run(1_000_000) {}
        assert!(expected.contains(&lab.checkpoint_steps().len()), "{change}: {:?}", lab.checkpoint_steps());
    }
}

#[test]
fn past_the_cap_the_lab_goes_on_and_earlier_steps_stay_in_reach() {
    let mut lab = lab(0);
    for _ in 0..limits::STEPS / 1000 {
        lab.apply(submit(ANN, &"INCR n\n".repeat(1000))).unwrap();
        while lab.run(1_000_000) {}
        lab.drain();
    }
    assert_eq!(lab.journal().full_at(), None);
    assert_eq!(typed(&mut lab, ANN, "INCR n")[1], "1: (integer) 100001");
    assert!(lab.journal().full_at().is_some() && lab.step_count() == limits::STEPS);
    let (mut past, _) = arrive(lab.go_back(limits::STEPS));
    assert_eq!(typed(&mut past, BOB, "GET n")[1], "2: \"100000\"");
}

#[test]
fn of_a_large_server_that_is_written_over_only_the_first_and_the_last_copy_stay() {
    let mut lab = lab(0);
    for _ in 0..3 {
        let fill = "for key = 1, 5 do redis.call('DEL', key) redis.call('SETRANGE', key, 60000000, 'x') end";
        typed(&mut lab, ANN, &format!("EVAL \"{fill}\" 0"));
        while lab.run(u64::MAX) {}
    }
    typed(&mut lab, ANN, "PING");
    assert_eq!(lab.checkpoint_steps(), [0, 3]);
}
