//! INFO. A figure that this server cannot know, such as its CPU time, is left out and never made up.

use std::fmt::{Display, Write};

use crate::client::{Client, Mode};
use crate::commands::prelude::*;
use crate::keyspace::{DATABASES, STARTUP_MEMORY};
use crate::pubsub::KINDS;
use crate::{REDIS_VERSION, State};

pub const COMMANDS: &[Command] = &[Command::new("info", -1, "loading stale", info).help(
    "[section [section ...]]",
    "Gives the server's figures: clients, memory, keys, commands and errors.",
)];

/// The title, whether INFO gives it by default, and what writes it.
type Section = (&'static str, bool, fn(&State, &mut Report));

const SECTIONS: &[Section] = &[
    ("Server", true, server),
    ("Clients", true, clients),
    ("Memory", true, memory),
    ("Persistence", true, persistence),
    ("Stats", true, stats),
    ("Replication", true, |_, report| report.add(&[("role", &"master"), ("connected_slaves", &0)])),
    ("CPU", true, |_, _| {}),
    ("Modules", true, |_, _| {}),
    ("Commandstats", false, commandstats),
    ("Errorstats", true, errorstats),
    ("Latencystats", false, |_, _| {}),
    ("Cluster", true, |_, report| report.add(&[("cluster_enabled", &0)])),
    ("Keyspace", true, keyspace),
];

#[derive(Default)]
struct Report {
    text: String,
    keys_visited: usize,
}

impl Report {
    fn add(&mut self, fields: &[(&str, &dyn Display)]) {
        for (name, value) in fields {
            self.line(format_args!("{name}:{value}"));
        }
    }

    fn line(&mut self, line: impl Display) {
        _ = write!(self.text, "{line}\r\n");
    }
}

fn info(ctx: &mut Context, args: Args) -> Result<Reply> {
    let asks_for = |name| args.unread().iter().any(|word| word.is(name));
    let wants_all = asks_for("all") || asks_for("everything");
    let wants_default = args.is_empty() || asks_for("default");
    let mut report = Report::default();
    for &(title, is_default, write) in SECTIONS {
        if wants_all || (wants_default && is_default) || asks_for(title) {
            if !report.text.is_empty() {
                report.line("");
            }
            report.line(format_args!("# {title}"));
            write(&ctx.server.state, &mut report);
        }
    }
    ctx.charge(report.keys_visited);
    Ok(Reply::Verbatim(report.text.into()))
}

fn server(state: &State, report: &mut Report) {
    let (seconds, micros) = state.clock.seconds_and_micros();
    let uptime = (state.clock.now - state.clock.started_at) / 1000;
    report.add(&[
        ("redis_version", &REDIS_VERSION),
        ("resplay_version", &env!("CARGO_PKG_VERSION")),
        ("redis_mode", &"standalone"),
        ("os", &"Resplay"),
        // Limits and integers are those of a 64-bit Redis on every target.
        ("arch_bits", &64),
        ("run_id", &sha1_smol::Sha1::from(state.clock.started_at.to_le_bytes()).digest()),
        ("tcp_port", &state.config.get("port")),
        ("server_time_usec", &(seconds.saturating_mul(1_000_000).saturating_add(micros))),
        ("uptime_in_seconds", &uptime),
        ("uptime_in_days", &(uptime / 86_400)),
        ("config_file", &""),
    ]);
}

fn clients(state: &State, report: &mut Report) {
    let count = |test: fn(&Client) -> bool| state.clients.values().filter(|client| test(client)).count();
    let has_timeout =
        |client: &Client| matches!(&client.mode, Mode::Blocked(it) if it.wait.deadline.is_some());
    report.add(&[
        ("connected_clients", &state.clients.len()),
        ("maxclients", &state.config.maxclients),
        ("blocked_clients", &count(Client::is_blocked)),
        ("tracking_clients", &count(|client| client.tracking.is_some())),
        ("pubsub_clients", &count(|client| !client.subscriptions.is_empty())),
        ("watching_clients", &count(|client| client.unbroken_watch_count() > 0)),
        ("clients_in_timeout_table", &count(has_timeout)),
        ("total_watched_keys", &state.watchers.key_count()),
        ("total_blocking_keys", &state.waiting.lines().count()),
    ]);
}

fn memory(state: &State, report: &mut Report) {
    let (used, peak, max) = (state.used_memory(), state.peak_memory(), state.config.maxmemory);
    let libraries = &state.sources.libraries;
    report.add(&[
        ("used_memory", &used),
        ("used_memory_human", &human_size(used)),
        ("used_memory_peak", &peak),
        ("used_memory_peak_human", &human_size(peak)),
        ("used_memory_startup", &STARTUP_MEMORY),
        ("used_memory_dataset", &state.keyspace.size()),
        ("number_of_cached_scripts", &state.sources.cache.len()),
        ("number_of_functions", &libraries.iter().map(|library| library.functions.len()).sum::<usize>()),
        ("number_of_libraries", &libraries.iter().len()),
        ("maxmemory", &max),
        ("maxmemory_human", &human_size(max)),
        ("maxmemory_policy", &state.config.get("maxmemory-policy")),
        ("mem_allocator", &"resplay"),
        ("lazyfree_pending_objects", &0),
    ]);
}

pub fn human_size(bytes: u64) -> String {
    match bytes.max(1).ilog2() / 10 {
        power @ 1..=5 => {
            let unit = ['K', 'M', 'G', 'T', 'P'][power as usize - 1];
            format!("{:.2}{unit}", bytes as f64 / (1u64 << (10 * power)) as f64)
        }
        _ => format!("{bytes}B"),
    }
}

fn persistence(state: &State, report: &mut Report) {
    report.add(&[
        ("loading", &0),
        ("async_loading", &0),
        ("rdb_changes_since_last_save", &state.disk.unsaved_changes),
        ("rdb_bgsave_in_progress", &0),
        ("rdb_last_save_time", &(state.disk.saved_at / 1000)),
        ("rdb_last_bgsave_status", &"ok"),
        ("aof_enabled", &0),
        ("aof_rewrite_in_progress", &0),
        ("aof_rewrite_scheduled", &0),
    ]);
}

fn stats(state: &State, report: &mut Report) {
    let (stats, trackers) = (&state.stats, &state.trackers);
    let [channels, patterns, shard_channels] = KINDS.map(|kind| state.subscribers.of(kind).len());
    report.keys_visited += trackers.readers.len();
    report.add(&[
        ("total_connections_received", &stats.connections),
        ("total_commands_processed", &stats.commands.iter().map(|(_, command)| command.calls).sum::<u64>()),
        ("total_net_input_bytes", &stats.input_bytes),
        ("total_net_output_bytes", &state.output_bytes()),
        ("rejected_connections", &stats.rejected_connections),
        ("expired_keys", &stats.expired_keys),
        ("evicted_keys", &stats.evicted_keys),
        ("keyspace_hits", &stats.keyspace_hits),
        ("keyspace_misses", &stats.keyspace_misses),
        ("pubsub_channels", &channels),
        ("pubsub_patterns", &patterns),
        ("pubsubshard_channels", &shard_channels),
        ("tracking_total_keys", &trackers.readers.len()),
        ("tracking_total_items", &trackers.readers.values().map(|readers| readers.len()).sum::<usize>()),
        ("total_error_replies", &stats.error_replies),
        ("client_query_buffer_limit_disconnections", &stats.input_overflows),
    ]);
}

fn commandstats(state: &State, report: &mut Report) {
    for (name, counters) in &state.stats.commands {
        let (calls, micros) = (counters.calls, counters.micros);
        report.line(format_args!(
            "cmdstat_{name}:calls={calls},usec={micros},usec_per_call={:.2},rejected_calls={},failed_calls={}",
            micros as f64 / calls.max(1) as f64,
            counters.rejected,
            counters.failed,
        ));
    }
}

fn errorstats(state: &State, report: &mut Report) {
    for (code, count) in &state.stats.errors {
        report.line(format_args!("errorstat_{}:count={count}", code.to_string().replace(['#', ':'], "_")));
    }
}

fn keyspace(state: &State, report: &mut Report) {
    for db in 0..DATABASES {
        let database = state.keyspace.db(db);
        let (keys, expires) = (database.key_count(false), database.key_count(true));
        let (mut total_ttl, mut subexpiry) = (0, 0);
        for entry in database.expiring() {
            total_ttl += entry.expires_at.map_or(0, |at| i128::from(at - state.clock.now));
            subexpiry +=
                usize::from(entry.value.type_name() == "hash" && entry.value.next_deadline().is_some());
            report.keys_visited += 1;
        }
        if keys > 0 {
            let avg_ttl = total_ttl / expires.max(1) as i128;
            report.line(format_args!(
                "db{db}:keys={keys},expires={expires},avg_ttl={avg_ttl},subexpiry={subexpiry}"
            ));
        }
    }
}
