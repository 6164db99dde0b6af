//! What no real Redis can be asked in a test: what a power cut keeps, and what happens as simulated time passes.

use resplay_core::disk::{LossReason, Source};
use resplay_core::{Activity, ClientId, Millis, Stop};

use crate::{ANN, Bench};

struct Machine {
    bench: Bench,
    client: ClientId,
    now: Millis,
}

impl Machine {
    fn with(settings: &[(&str, &str)]) -> Self {
        let mut bench = Bench::start();
        bench.server.configure(settings).unwrap();
        Self { bench, client: ANN, now: 0 }
    }

    fn logging(policy: &str) -> Self {
        Self::with(&[("appendonly", "yes"), ("appendfsync", policy), ("save", "")])
    }

    fn call(&mut self, line: &str) -> String {
        self.bench.call(self.client, line)
    }

    fn wait(&mut self, millis: Millis) {
        self.now += millis;
        self.bench.server.set_time(self.now);
        self.bench.run(u64::MAX);
    }

    /// Returns the value of `n` afterwards. The view must have foretold the loss.
    fn count_after(&mut self, how: Stop) -> String {
        let view = self.bench.server.disk_view();
        self.bench.server.stop(how);
        self.client = self.bench.server.connect();
        let count = self.call("INCRBY n 0");
        let foretold = match how {
            Stop::Shutdown => view.after_shutdown,
            Stop::Kill => view.after_kill,
            Stop::PowerCut => view.after_power_cut,
        };
        let loss = self.bench.server.disk_view().last_restart.unwrap().loss;
        assert_eq!((loss.source, loss.changes), (foretold.source, foretold.changes));
        count
    }

    /// Ten writes a second.
    fn count_up(&mut self, times: u32) {
        for _ in 0..times {
            self.wait(100);
            self.call("INCR n");
        }
    }

    fn last_loss(&self) -> (Source, u64, LossReason) {
        let loss = self.bench.server.disk_view().last_restart.unwrap().loss;
        (loss.source, loss.changes, loss.reason)
    }
}

#[test]
fn each_policy_keeps_what_it_has_synced() {
    for (policy, after_power_cut) in [("always", ":35"), ("everysec", ":29"), ("no", ":0")] {
        for (how, kept) in [(Stop::PowerCut, after_power_cut), (Stop::Kill, ":35"), (Stop::Shutdown, ":35")] {
            let mut machine = Machine::logging(policy);
            machine.count_up(35);
            assert_eq!(machine.count_after(how), kept, "{policy}, {how:?}");
        }
    }
}

#[test]
fn the_report_lists_the_writes_that_a_power_cut_lost() {
    let mut machine = Machine::logging("everysec");
    machine.count_up(35);
    machine.count_after(Stop::PowerCut);
    assert_eq!(machine.last_loss(), (Source::Log, 6, LossReason::NotSynced));
    let writes = machine.bench.server.disk_view().last_restart.unwrap().loss.writes;
    assert!(writes.len() == 6 && writes.iter().all(|write| write.command[0].is("INCR")));
}

#[test]
fn what_a_kill_left_unsynced_can_still_go_with_the_power() {
    let mut machine = Machine::logging("no");
    machine.count_up(3);
    assert_eq!(machine.count_after(Stop::Kill), ":3");
    assert_eq!(machine.count_after(Stop::PowerCut), ":0");
    machine.count_up(3);
    machine.wait(30_000);
    assert_eq!(machine.count_after(Stop::PowerCut), ":3");
}

#[test]
fn a_log_that_the_configuration_file_does_not_name_is_ignored() {
    let mut machine = Machine::with(&[]);
    machine.call("CONFIG SET appendonly yes appendfsync always");
    machine.count_up(3);
    assert_eq!(machine.count_after(Stop::Kill), ":0");
    assert_eq!(machine.last_loss(), (Source::Nothing, 3, LossReason::LogIgnored));
}

#[test]
fn a_log_that_was_switched_off_is_loaded_as_it_was_left() {
    let mut machine = Machine::logging("always");
    machine.count_up(2);
    machine.call("CONFIG SET appendonly no");
    machine.count_up(3);
    machine.call("SAVE");
    assert_eq!(machine.count_after(Stop::Shutdown), ":2");
    assert_eq!(machine.last_loss(), (Source::Log, 3, LossReason::NotLogged));
}

#[test]
fn a_background_save_misses_the_writes_that_come_during_it() {
    let mut machine = Machine::with(&[]);
    for line in ["INCR n", "BGSAVE", "INCR n"] {
        machine.call(line);
    }
    assert_eq!(machine.call("SAVE"), "-ERR Background save already in progress");
    assert_eq!(machine.call("BGREWRITEAOF"), "+Background append only file rewriting scheduled");
    machine.wait(1000);
    assert!(machine.call("INFO persistence").contains("rdb_changes_since_last_save:1 "));
    assert_eq!(machine.count_after(Stop::Kill), ":1");
    machine.call("BGSAVE");
    machine.count_up(1);
    machine.call("BGSAVE");
    assert_eq!(machine.count_after(Stop::Kill), ":1");
}

#[test]
fn the_default_save_points_fire_without_being_a_deadline() {
    for (wait, kept) in [(3_600_000, ":0"), (3_601_100, ":1")] {
        let mut machine = Machine::with(&[]);
        machine.call("INCR n");
        assert_eq!(machine.bench.server.next_deadline(), None);
        machine.wait(wait);
        assert!(!machine.bench.server.snapshot().uses_disk);
        assert_eq!(machine.count_after(Stop::Kill), kept);
    }
}

#[test]
fn a_stop_during_a_rewrite_loses_nothing_and_repeats_nothing() {
    for wait in [0, 1000] {
        let mut machine = Machine::logging("always");
        machine.count_up(20);
        machine.call("BGREWRITEAOF");
        machine.call("INCR n");
        machine.wait(wait);
        assert_eq!(machine.bench.server.log_files().len(), if wait == 0 { 4 } else { 3 });
        assert_eq!(machine.count_after(Stop::PowerCut), ":21");
        machine.count_up(1);
        assert_eq!(machine.count_after(Stop::PowerCut), ":22");
    }
}

#[test]
fn switching_the_log_on_inside_a_transaction_repeats_nothing() {
    let mut machine = Machine::logging("always");
    for line in [
        "MULTI",
        "INCR n",
        "CONFIG SET appendonly no",
        "INCR n",
        "CONFIG SET appendonly yes",
        "INCR n",
        "EXEC",
    ] {
        machine.call(line);
    }
    assert_eq!(machine.count_after(Stop::Kill), ":3");
}

#[test]
fn a_log_that_has_doubled_is_rewritten_by_itself() {
    let mut machine = Machine::logging("always");
    machine.call("CONFIG SET auto-aof-rewrite-min-size 1000");
    machine.count_up(200);
    let log = machine.bench.server.disk_view().log.unwrap();
    let rewrite = log.last_rewrite.unwrap();
    assert!(
        log.increment_bytes < 1000 && rewrite.bytes_before > 1000 && rewrite.bytes_after < 200,
        "{log:?}"
    );
    assert_eq!(machine.count_after(Stop::PowerCut), ":200");
}

#[test]
fn a_long_log_loads_in_steps_while_clients_wait_and_may_be_cut_short_again() {
    let mut machine = Machine::logging("everysec");
    for _ in 0..3 {
        machine.call("EVAL \"for i = 1, 2000 do redis.call('INCR', 'n') end\" 0");
    }
    machine.call("SET brief 1 PX 500");
    machine.call("PERSIST brief");
    machine.wait(2000);
    let server = &mut machine.bench.server;
    server.stop(Stop::Kill);
    assert_eq!(server.run(1), Activity::Working);
    server.stop(Stop::Shutdown);
    machine.client = server.connect();
    assert_eq!(machine.call("MGET n brief"), "*2 $4 6000 $1 1");
    assert_eq!(machine.last_loss().1, 0);
}

#[test]
fn waitaof_ends_with_the_next_sync() {
    let mut machine = Machine::logging("everysec");
    machine.call("INCR n");
    assert_eq!(machine.call("WAITAOF 1 0 0"), "");
    machine.wait(999);
    assert_eq!(machine.bench.heard(ANN), "");
    machine.wait(1);
    assert_eq!(machine.bench.heard(ANN), "*2 :1 :0");
    assert_eq!(machine.count_after(Stop::PowerCut), ":1");
}
