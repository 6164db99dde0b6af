//! Which steps are kept from a real Redis. `tests/api/check-against.test.js` and `tests/server/shell_export.rs` have
//! what depends on the server.

use resplay_core::table;
use resplay_lab::check::Check;
use resplay_lab::export::{Export, Exported, Format};
use resplay_lab::footprint::Danger;
use resplay_lab::transcript::Transcript;

const SHORT_LIMIT: &str = "ann> CONFIG SET lua-time-limit 1";

/// The line of the worst step, the command at fault and its danger.
fn hazard(transcript: &str) -> Option<(usize, String, Danger)> {
    let mut export = Export::new(Transcript::parse(transcript).unwrap(), Format::Shell);
    let exported = export.run(u64::MAX).unwrap();
    let hazard = export.hazard().cloned();
    assert_eq!(exported == Exported::Refused, hazard.as_ref().is_some_and(|it| !it.is_sent_with_flush));
    hazard.map(|hazard| (hazard.line, hazard.command, hazard.danger))
}

fn danger(transcript: &str) -> Option<Danger> {
    hazard(transcript).map(|(_, _, danger)| danger)
}

#[test]
fn of_the_commands_that_resplay_has_only_these_are_refused() {
    let names = table::all().map(|(_, command)| command.name.replace('|', " "));
    let mut refused: Vec<_> = names.filter(|name| danger(&format!("ann> {name}")).is_some()).collect();
    refused.sort();
    assert_eq!(
        refused.join(", "),
        "bgrewriteaof, bgsave, client kill, client pause, client unblock, client unpause, config resetstat, \
         config rewrite, failover, flushall, flushdb, function flush, function kill, function restore, \
         latency reset, memory purge, pfdebug, pfselftest, psync, replconf, replicaof, save, script debug, \
         script flush, script kill, shutdown, slaveof, slowlog reset, swapdb, sync"
    );
}

#[test]
fn every_command_that_resplay_lacks_is_refused() {
    for command in table::out_of_scope() {
        let found = danger(&format!("ann> {}", command.name.replace('|', " ")));
        assert!(matches!(found, Some(Danger::Unknown | Danger::Lasting)), "{}", command.name);
    }
}

#[test]
fn a_commands_arguments_can_decide() {
    for (command, expected) in [
        ("config set LUA-time-limit 20 set-max-intset-entries 4 notify-keyspace-events KEA", None),
        ("CONFIG SET lua-time-limit 20 maxmemory 1", Some(Danger::WholeServer)),
        ("CONFIG SET maxmemory 1 RequirePass secret", Some(Danger::LocksOut)),
        ("CONFIG SET dir elsewhere", Some(Danger::Lasting)),
        ("CONFIG NEWER", Some(Danger::Unknown)),
        ("config|get port", Some(Danger::Unknown)),
        ("ACL SETUSER eve on", Some(Danger::Lasting)),
        ("REPLICAOF NO ONE", Some(Danger::Lasting)),
        ("CLIENT TRACKING ON BCAST", None),
        ("CLIENT TRACKING ON REDIRECT 7", Some(Danger::OtherClients)),
        ("CLIENT PAUSE 10", Some(Danger::OtherClients)),
        ("CLIENT PAUSE 3600000", Some(Danger::Hangs)),
        ("SCRIPT DEBUG NO", None),
        ("SET flushall shutdown", None),
        ("3 FLUSHDB", Some(Danger::Erases)),
    ] {
        assert_eq!(danger(&format!("ann> {command}")), expected, "{command}");
    }
}

#[test]
fn a_scripts_calls_count_whether_or_not_the_dry_run_makes_them() {
    for (source, expected) in [
        ("redis.call('SET', KEYS[1], redis.call('TIME')[1]) return pcall(error)", None),
        ("return redis.pcall('MULTI')", None),
        ("redis.call('FLUSH' .. 'DB')", Some(("FLUSHDB", Danger::Erases))),
        ("redis.pcall(string.lower('JSON.DEL'), 'k')", Some(("JSON.DEL", Danger::Unknown))),
        ("if false then redis.pcall ( 'flushall' ) end", Some(("FLUSHALL", Danger::Erases))),
        ("if false then redis.call('SLOWLOG','RESET') end", Some(("SLOWLOG RESET", Danger::WholeServer))),
        ("redis.call('DEL', unpack(redis.call('KEYS', '*')))", Some(("KEYS", Danger::Searches))),
        ("return redis.call('RANDOMKEY')", Some(("RANDOMKEY", Danger::Searches))),
        ("local s = 'x' while true do s = s .. s end", Some(("EVAL", Danger::Hangs))),
    ] {
        let expected = expected.map(|(command, danger)| (2, command.to_string(), danger));
        assert_eq!(
            hazard(&format!("ann> PING\nann> EVAL \"{source}\" 1 k\nann> PING")),
            expected,
            "{source}"
        );
    }
}

#[test]
fn a_script_that_does_not_end_by_itself_must_stay_killable() {
    let writes_late = "for i = 1, 1e6 do end redis.call('SET', 'k', 1) while true do end";
    for (command, source, expected) in [
        ("EVAL", "while true do end", None),
        ("EVAL", "while true do redis.call('GET', 'k') end", Some(Danger::CutShort)),
        ("EVAL", "redis.call('SET', 'k', 1) while true do end", Some(Danger::Hangs)),
        ("EVAL", "string.find(('a'):rep(99), ('a*'):rep(20) .. 'b')", Some(Danger::Hangs)),
        ("EVAL", writes_late, Some(Danger::Hangs)),
        ("EVAL_RO", writes_late, Some(Danger::CutShort)),
    ] {
        for ending in ["", "bob> SCRIPT KILL"] {
            let steps = format!("{SHORT_LIMIT}\nann> {command} \"{source}\" 0\n@until busy\n{ending}");
            assert_eq!(hazard(&steps), expected.map(|danger| (2, command.into(), danger)), "{steps}");
        }
    }
    let never_busy = "ann> CONFIG SET lua-time-limit 0\nann> EVAL 'while true do end' 0\n@until running";
    assert_eq!(danger(never_busy), Some(Danger::Hangs));
    let ends = "ann> EVAL \"redis.call('SET', 'k', 1) for i = 1, 1e5 do end\" 0\n@until busy\n@until idle";
    assert_eq!(danger(&format!("{SHORT_LIMIT}\n{ends}")), None);
}

#[test]
fn check_refuses_a_line_that_never_runs_in_the_dry_run() {
    let endless = "ann> EVAL \"redis.call('INCR', 'n') while true do end\" 0\n@until busy\n@fresh\nann> PING";
    for steps in ["ann> BLPOP q 0\nann> FLUSHALL", "ann> MULTI\nann> FLUSHALL\nann> DISCARD"] {
        let check = Check::new(steps).unwrap();
        assert_eq!(check.footprint(false).err().map(|problem| problem.line), Some(2), "{steps}");
        assert!(check.footprint(true).is_ok());
    }
    let check = Check::new(&format!("{SHORT_LIMIT}\n{endless}")).unwrap();
    assert_eq!(check.footprint(true).err().map(|problem| problem.line), Some(2));
}
