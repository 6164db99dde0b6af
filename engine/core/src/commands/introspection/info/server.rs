//! The sections about the server as a process, and about its connections.

use sha1_smol::{Digest, Sha1};

use super::Report;
use crate::client::{Client, Mode};
use crate::server::blocking::Wait;
use crate::server::disk::Task;
use crate::{DictSet, Millis, REDIS_VERSION, State};

/// For so long after a command, Redis counts its client as active.
const ACTIVE_MILLIS: Millis = 512;

/// Forty digits that tell this run of the server from others.
fn run_id(state: &State) -> Digest {
    Sha1::from(format!(
        "{} {} {}",
        state.replication.run_id,
        state.clock.started_at,
        state.host_facts().process_id
    ))
    .digest()
}

pub fn server(state: &State, report: &mut Report) {
    let (config, host) = (&state.config, state.host_facts());
    let (seconds, micros) = state.clock.seconds_and_micros();
    let uptime = (state.clock.now - state.clock.started_at) / 1000;
    report.add(&[
        ("redis_version", &REDIS_VERSION),
        ("resplay_version", &env!("CARGO_PKG_VERSION")),
        // As in any Redis that was not built from a checkout of its own.
        ("redis_git_sha1", &"00000000"),
        ("redis_git_dirty", &0),
        ("redis_mode", &"standalone"),
        ("os", &host.os),
        // Limits and integers are those of a 64-bit Redis on every target.
        ("arch_bits", &64),
        ("process_id", &host.process_id),
        ("process_supervised", &"no"),
        ("run_id", &run_id(state)),
        ("tcp_port", &host.port),
        ("server_time_usec", &(seconds.saturating_mul(1_000_000).saturating_add(micros))),
        ("uptime_in_seconds", &uptime),
        ("uptime_in_days", &(uptime / 86_400)),
        ("hz", &config.get("hz")),
        ("configured_hz", &config.get("hz")),
        ("lru_clock", &(seconds % (1 << 24))),
        ("executable", &host.executable),
        ("config_file", &"/simulated/redis.conf"),
        ("io_threads_active", &0),
        ("listener0", &format_args!("name=tcp,bind=127.0.0.1,port={}", host.port)),
    ]);
}

fn wait_of(client: &Client) -> Option<&Wait> {
    if let Mode::Blocked(blocked) = &client.mode { Some(&blocked.wait) } else { None }
}

pub fn clients(state: &State, report: &mut Report) {
    let clients = || state.clients.values();
    let count = |test: &dyn Fn(&Client) -> bool| clients().filter(|client| test(client)).count();
    let mut heeded_if_deleted = DictSet::default();
    for client in clients() {
        if let Some(wait) = wait_of(client).filter(|wait| wait.wanted_type.is_none()) {
            heeded_if_deleted.extend(wait.keys.iter().map(|key| (client.db, key)));
            report.keys_visited += wait.keys.len();
        }
    }
    report.add(&[
        ("connected_clients", &(count(&Client::is_listed) - state.replication.replicas.len())),
        ("cluster_connections", &0),
        ("maxclients", &state.config.maxclients),
        ("blocked_clients", &count(&Client::is_blocked)),
        ("tracking_clients", &count(&|client| client.tracking.is_some())),
        ("pubsub_clients", &count(&|client| !client.subscriptions.is_empty())),
        ("watching_clients", &count(&|client| client.unbroken_watch_count() > 0)),
        (
            "clients_in_timeout_table",
            &count(&|client| wait_of(client).is_some_and(|it| it.deadline.is_some())),
        ),
        ("active_clients", &count(&|client| state.clock.now - client.profile.active_at < ACTIVE_MILLIS)),
        ("total_watched_keys", &state.watchers.key_count()),
        ("total_blocking_keys", &state.waiting.lines().count()),
        ("total_blocking_keys_on_nokey", &heeded_if_deleted.len()),
    ]);
}

/// The simulated disk never fails or lags, and a child copies no memory.
pub fn persistence(state: &State, report: &mut Report) {
    let (disk, run, stats) = (&state.disk, &state.disk.run, &state.stats);
    let [saving, rewriting] =
        [Task::Save, Task::Rewrite].map(|task| run.child.as_ref().filter(|it| it.task == task));
    let seconds = |millis: Option<Millis>| millis.map_or(-1, |millis| millis / 1000);
    let age = |started_at: Option<Millis>| seconds(started_at.map(|at| state.clock.now - at));
    report.zeros("loading async_loading current_cow_peak current_cow_size current_cow_size_age");
    report.add(&[
        ("current_fork_perc", &"0.00"),
        ("current_save_keys_processed", &0),
        ("current_save_keys_total", &run.child.as_ref().map_or(0, |child| child.key_count())),
        ("rdb_changes_since_last_save", &disk.unsaved_changes),
        ("rdb_bgsave_in_progress", &u8::from(saving.is_some())),
        ("rdb_last_save_time", &(run.saved_at / 1000)),
        ("rdb_last_bgsave_status", &"ok"),
        ("rdb_last_bgsave_time_sec", &seconds(run.last_save_millis)),
        ("rdb_current_bgsave_time_sec", &age(saving.map(|child| child.started_at))),
        ("rdb_saves", &stats.saves),
        ("rdb_saves_consecutive_failures", &0),
        ("rdb_last_cow_size", &0),
        ("rdb_last_load_keys_expired", &stats.lasting.keys_expired_on_load),
        ("rdb_last_load_keys_loaded", &stats.lasting.keys_loaded),
        ("aof_enabled", &u8::from(run.is_logging)),
        ("aof_rewrite_in_progress", &u8::from(rewriting.is_some())),
        ("aof_rewrite_scheduled", &u8::from(run.is_rewrite_scheduled)),
        ("aof_last_rewrite_time_sec", &seconds(run.last_rewrite_millis)),
        ("aof_current_rewrite_time_sec", &age(rewriting.map(|child| child.started_at))),
        ("aof_last_bgrewrite_status", &"ok"),
        ("aof_rewrites", &stats.rewrites),
        ("aof_rewrites_consecutive_failures", &0),
        ("aof_last_write_status", &"ok"),
    ]);
    report.zeros("aof_last_cow_size module_fork_in_progress module_fork_last_cow_size");
    if run.is_logging {
        report.add(&[
            ("aof_current_size", &disk.log_bytes()),
            ("aof_base_size", &run.rewritten_bytes),
            ("aof_pending_rewrite", &u8::from(run.is_rewrite_scheduled)),
        ]);
        report.zeros("aof_buffer_length aof_pending_bio_fsync aof_delayed_fsync");
    }
}

pub fn cpu(state: &State, report: &mut Report) {
    let seconds = |micros: u64| format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000);
    let host = state.host_facts();
    report.add(&[
        ("used_cpu_sys", &seconds(host.system_cpu_micros)),
        ("used_cpu_user", &seconds(host.user_cpu_micros)),
        ("used_cpu_sys_children", &seconds(0)),
        ("used_cpu_user_children", &seconds(0)),
    ]);
}
