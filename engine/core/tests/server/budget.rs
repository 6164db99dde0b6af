use resplay_core::event::ScriptOutcome;
use resplay_core::snapshot::ScriptPhase;
use resplay_core::{Activity, Event, INSTRUCTIONS_PER_MILLISECOND as RATE, Options, Output};

use crate::{ANN, BOB, Bench};

const RUNAWAY: &str = "EVAL 'while true do end' 0";
const WRITING_RUNAWAY: &str = r#"EVAL "redis.call('SET', 'half', 'done') while true do end" 0"#;

/// BUSY after 10 ms of budget, and the ceiling after 30.
fn tight() -> Bench {
    let mut bench = Bench::new(Options { script_ceiling: Some(30), ..Options::default() });
    assert_eq!(bench.call(ANN, "CONFIG SET lua-time-limit 10"), "+OK");
    bench
}

fn phase(bench: &Bench) -> Option<ScriptPhase> {
    bench.server.snapshot().script.map(|script| script.phase)
}

#[test]
fn a_client_waits_while_a_script_is_under_its_budget_and_then_gets_busy() {
    let mut bench = tight();
    bench.send(ANN, RUNAWAY);
    bench.send(BOB, "PING");
    bench.run(9 * RATE);
    assert_eq!((phase(&bench), &*bench.heard(BOB)), (Some(ScriptPhase::UnderBudget), ""));
    assert!(bench.server.snapshot().clients[1].is_waiting);
    bench.run(2 * RATE);
    assert_eq!(phase(&bench), Some(ScriptPhase::Busy));
    assert!(bench.heard(BOB).starts_with("-BUSY"));
}

#[test]
fn a_blocked_client_times_out_only_after_the_script() {
    let mut bench = tight();
    bench.call(BOB, "BLPOP inbox 1");
    bench.send(ANN, RUNAWAY);
    bench.run(RATE);
    bench.server.set_time(5000);
    bench.run(20 * RATE);
    assert_eq!(bench.heard(BOB), "");
    bench.run(u64::MAX);
    assert_eq!(bench.heard(BOB), "*-1");
}

#[test]
fn the_ceiling_ends_a_script_that_has_not_written() {
    let mut bench = tight();
    assert!(bench.call(ANN, RUNAWAY).starts_with("-ERR Script stopped at Resplay's ceiling"));
    assert!(
        bench
            .events()
            .iter()
            .any(|event| matches!(event, Event::ScriptEnded { outcome: ScriptOutcome::Stopped, .. }))
    );
    assert_eq!(bench.call(BOB, "PING"), "+PONG");
}

#[test]
fn the_ceiling_parks_a_script_that_has_written_until_shutdown() {
    let mut bench = tight();
    assert_eq!(bench.call(ANN, WRITING_RUNAWAY), "");
    assert_eq!(phase(&bench), Some(ScriptPhase::Parked));
    let fuel = bench.server.fuel_used();
    assert_eq!((bench.server.run(u64::MAX), bench.server.fuel_used()), (Activity::Idle, fuel));
    assert!(bench.call(BOB, "GET half").starts_with("-BUSY"));
    assert!(bench.call(BOB, "SCRIPT KILL").starts_with("-UNKILLABLE"));

    bench.call(BOB, "SHUTDOWN NOSAVE");
    assert!(bench.outputs.contains(&Output::Shutdown));
    assert!(bench.events().contains(&Event::Restarted {
        how: resplay_core::Stop::Shutdown,
        by: Some(BOB),
        keys_before: 1,
        keys_after: 0,
        lost_changes: 1
    }));
    let newcomer = bench.server.connect();
    assert_eq!(bench.call(newcomer, "EVAL \"return redis.call('GET', 'half')\" 0"), "$-1");
}

#[test]
fn a_time_limit_of_zero_never_turns_busy() {
    let mut bench = tight();
    bench.call(ANN, "CONFIG SET lua-time-limit 0");
    bench.send(ANN, RUNAWAY);
    assert_eq!(bench.call(BOB, "PING"), "+PONG");
}

#[test]
fn pcall_cannot_hold_a_kill() {
    let mut bench = tight();
    bench.send(ANN, "EVAL 'pcall(function() while true do end end) return 1' 0");
    bench.run(11 * RATE);
    assert_eq!(bench.call(BOB, "SCRIPT KILL"), "+OK");
    assert!(bench.heard(ANN).starts_with("-ERR Script killed"));
}

#[test]
fn a_script_goes_on_when_its_client_leaves() {
    let mut bench = Bench::start();
    bench.send(ANN, r#"EVAL "for i = 1, 100000 do end redis.call('SET', 'finished', 1)" 0"#);
    bench.run(RATE);
    bench.server.disconnect(ANN);
    assert_eq!(bench.call(BOB, "EXISTS finished"), ":1");
    assert!(bench.outputs.contains(&Output::Closed { client: ANN }));
}

#[test]
fn there_is_no_checkpoint_while_a_library_holds_state() {
    let mut bench = Bench::start();
    bench.call(ANN, r##"FUNCTION LOAD "#!lua name=n\nlocal n = 0 redis.register_function('next', function() n = n + 1 return n end)""##);
    let loaded = bench.server.checkpoint().unwrap();
    assert_eq!([bench.call(ANN, "FCALL next 0"), bench.call(ANN, "FCALL next 0")], [":1", ":2"]);
    assert!(bench.server.checkpoint().is_none());
    bench.server = resplay_core::Server::resume(loaded);
    assert_eq!(bench.call(ANN, "FCALL next 0"), ":1");
}

#[test]
fn a_library_that_leaves_its_locals_as_they_were_has_checkpoints() {
    let has_checkpoint_after = |body: &str| {
        let mut bench = Bench::start();
        let locals = "local n, t = 1, {a = {}} local function get() return n + #t.a end";
        let source =
            format!("#!lua name=l\\n{locals} redis.register_function('f', function() {body} return 7 end)");
        bench.call(ANN, &format!("FUNCTION LOAD \"{source}\""));
        assert_eq!(bench.call(ANN, "FCALL f 0"), ":7");
        bench.server.checkpoint().is_some()
    };
    for body in ["redis.call('SET', 'k', get())", "local own = {t.a} own[2] = n", "n = 2 n = 1"] {
        assert!(has_checkpoint_after(body), "{body}");
    }
    for body in [
        "n = 2",
        "t.a[1] = 1",
        "t.b = 1 t.b = nil",
        "t = {a = {}}",
        "tostring(t)",
        "tostring(get)",
        "get = pcall",
    ] {
        assert!(!has_checkpoint_after(body), "{body}");
    }
}
