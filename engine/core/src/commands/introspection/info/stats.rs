//! The sections that CONFIG RESETSTAT clears.

use super::{Report, ratio};
use crate::server::pubsub::KINDS;
use crate::stats::SlowCalls;
use crate::{DictSet, State};

pub fn stats(state: &State, report: &mut Report) {
    traffic(state, report);
    keys(state, report);
    let (stats, trackers) = (&state.stats, &state.trackers);
    let [channels, patterns, shard_channels] = KINDS.map(|kind| state.subscribers.of(kind).len());
    report.add(&[
        ("pubsub_channels", &channels),
        ("pubsub_patterns", &patterns),
        ("pubsubshard_channels", &shard_channels),
    ]);
    report.add(&[("latest_fork_usec", &0), ("total_forks", &state.stats.forks)]);
    report.zeros(
        "migrate_cached_sockets slave_expires_tracked_keys active_defrag_hits \
         active_defrag_misses active_defrag_key_hits active_defrag_key_misses total_active_defrag_time \
         current_active_defrag_time",
    );
    let trackings = state.clients.values().filter_map(|client| client.tracking.as_ref());
    let prefixes: Vec<_> = trackings.flat_map(|tracking| tracking.prefixes.keys()).collect();
    report.keys_visited += trackers.readers.len() + prefixes.len();
    report.add(&[
        ("tracking_total_keys", &trackers.readers.len()),
        ("tracking_total_items", &trackers.readers.values().map(|readers| readers.len()).sum::<usize>()),
        ("tracking_total_prefixes", &DictSet::from_iter(prefixes).len()),
        ("unexpected_error_replies", &0),
        ("total_error_replies", &stats.error_replies),
    ]);
    report.zeros("io_threaded_reads_processed io_threaded_writes_processed");
    let slow = stats.commands.iter().fold(SlowCalls::default(), |all, (_, command)| all.and(command.slow));
    report.add(&[
        ("client_query_buffer_limit_disconnections", &stats.input_overflows),
        ("client_output_buffer_limit_disconnections", &stats.output_overflows),
        ("slowlog_commands_count", &slow.count),
        ("slowlog_commands_time_ms_max", &ratio(slow.longest_micros, 1000)),
        ("slowlog_commands_time_ms_sum", &ratio(slow.micros, 1000)),
        ("acl_access_denied_auth", &stats.failed_logins),
    ]);
    report.zeros(
        "acl_access_denied_cmd acl_access_denied_key acl_access_denied_channel acl_access_denied_tls_cert",
    );
}

fn traffic(state: &State, report: &mut Report) {
    let (stats, rates) = (&state.stats, state.rates());
    report.add(&[
        ("total_connections_received", &stats.connections),
        ("total_commands_processed", &stats.commands_run()),
        ("instantaneous_ops_per_sec", &rates.commands),
        ("total_net_input_bytes", &stats.input_bytes),
        ("total_net_output_bytes", &state.output_bytes()),
        ("total_net_repl_input_bytes", &stats.replication_input_bytes),
        ("total_net_repl_output_bytes", &stats.replication_output_bytes),
        ("instantaneous_input_kbps", &ratio(rates.input_bytes, 1024)),
        ("instantaneous_output_kbps", &ratio(rates.output_bytes, 1024)),
        ("instantaneous_input_repl_kbps", &ratio(rates.replication_input_bytes, 1024)),
        ("instantaneous_output_repl_kbps", &ratio(rates.replication_output_bytes, 1024)),
        ("rejected_connections", &stats.rejected_connections),
        ("sync_full", &stats.full_syncs),
        ("sync_partial_ok", &stats.partial_syncs),
        ("sync_partial_err", &stats.refused_partial_syncs),
    ]);
}

/// All expiry is active here: nothing waits until it is looked at.
fn keys(state: &State, report: &mut Report) {
    let stats = &state.stats;
    report.add(&[
        ("expired_subkeys", &stats.expired_fields),
        ("expired_subkeys_active", &stats.expired_fields),
        ("expired_keys", &stats.expired_keys),
        ("expired_keys_active", &stats.expired_keys),
        ("expired_stale_perc", &"0.00"),
        ("expired_time_cap_reached_count", &0),
        ("evicted_keys", &stats.evicted_keys),
        ("evicted_clients", &0),
        ("evicted_scripts", &stats.evicted_scripts),
        ("total_eviction_exceeded_time", &stats.millis_out_of_memory),
        ("current_eviction_exceeded_time", &state.millis_out_of_memory_now()),
        ("keyspace_hits", &stats.keyspace_hits),
        ("keyspace_misses", &stats.keyspace_misses),
    ]);
}

pub fn commandstats(state: &State, report: &mut Report) {
    for (name, counters) in &state.stats.commands {
        let (calls, micros, slow) = (counters.calls, counters.micros, counters.slow);
        let mut line = format!(
            "cmdstat_{name}:calls={calls},usec={micros},usec_per_call={},rejected_calls={},failed_calls={}",
            ratio(micros, calls),
            counters.rejected,
            counters.failed,
        );
        if slow.count > 0 {
            let (sum, max) = (ratio(slow.micros, 1000), ratio(slow.longest_micros, 1000));
            line +=
                &format!(",slowlog_count={},slowlog_time_ms_sum={sum},slowlog_time_ms_max={max}", slow.count);
        }
        report.line(line);
    }
}

pub fn errorstats(state: &State, report: &mut Report) {
    for (code, count) in &state.stats.errors {
        report.line(format_args!("errorstat_{}:count={count}", code.to_string().replace(['#', ':'], "_")));
    }
}

pub fn latencystats(state: &State, report: &mut Report) {
    let wanted = state.config.get("latency-tracking-info-percentiles").to_string();
    let timed = state.stats.commands.iter().filter(|(_, counters)| !counters.durations.is_empty());
    for (name, counters) in timed.filter(|_| state.config.latency_tracking) {
        let percentiles = wanted.split(' ').filter_map(|percent| {
            Some(format!("p{percent}={}.000", counters.durations.percentile(percent.parse().ok()?)))
        });
        report
            .line(format_args!("latency_percentiles_usec_{name}:{}", Vec::from_iter(percentiles).join(",")));
    }
}
