//! The section about replicas, the primary and the stream.

use super::Report;
use crate::server::replication::{HistoryId, Primary, Stage};
use crate::{Millis, State};

pub fn replication(state: &State, report: &mut Report) {
    let (replication, history) = (&state.replication, &state.replication.history);
    report.add(&[("role", if state.is_replica() { &"slave" } else { &"master" })]);
    if let Some(primary) = &replication.primary {
        link(state, primary, report);
    }
    report.add(&[("connected_slaves", &replication.replicas.len())]);
    if state.config.needs_replicas {
        report.add(&[("min_slaves_good_slaves", &state.good_replicas())]);
    }
    for (place, replica) in replication.replicas.iter().enumerate() {
        report.line(format_args!(
            "slave{place}:ip={},port={},state={},offset={},lag={},io-thread=0",
            replica.address.host,
            replica.address.port,
            if replica.is_online() { "online" } else { "wait_bgsave" },
            replica.acknowledged,
            state.lag_of(replica),
        ));
    }
    let failover = match replication.failover {
        None => "no-failover",
        Some(_) if state.is_replica() => "failover-in-progress",
        Some(_) => "waiting-for-sync",
    };
    let (parent, first_apart) =
        history.parent.map_or((HistoryId::default(), -1), |(id, shared)| (id, shared + 1));
    let kept = history.backlog_bytes() as i64;
    report.add(&[
        ("master_failover_state", &failover),
        ("master_replid", &history.id),
        ("master_replid2", &parent),
        ("master_repl_offset", &history.offset),
        ("second_repl_offset", &first_apart),
        ("repl_backlog_active", &u8::from(history.backlog.is_some())),
        ("repl_backlog_size", &state.config.repl_backlog_size),
        (
            "repl_backlog_first_byte_offset",
            &history.backlog.as_ref().map_or(0, |_| history.offset - kept + 1),
        ),
        ("repl_backlog_histlen", &kept),
    ]);
}

fn link(state: &State, primary: &Primary, report: &mut Report) {
    let (config, now, offset) = (&state.config, state.clock.now, state.replication.history.offset);
    let (is_up, silence) = (primary.is_up(), state.silence_since(primary.heard_at) / 1000);
    let unread = primary.client.map_or(0, |id| state.clients[&id].input.size() as i64);
    report.add(&[
        ("master_host", &primary.address.host),
        ("master_port", &primary.address.port),
        ("master_link_status", if is_up { &"up" } else { &"down" }),
        ("master_last_io_seconds_ago", if is_up { &silence } else { &-1 }),
        ("master_sync_in_progress", &u8::from(matches!(primary.stage, Stage::Snapshot { .. }))),
        ("slave_read_repl_offset", &(offset + if is_up { unread } else { 0 })),
        ("slave_repl_offset", &offset),
        ("replica_full_sync_buffer_size", &0),
        ("replica_full_sync_buffer_peak", &0),
        ("master_current_sync_attempts", &primary.attempts),
        ("master_total_sync_attempts", &primary.all_attempts),
    ]);
    if let Stage::Snapshot { length, .. } = primary.stage {
        let total = length.map_or(-1, i64::from);
        report.add(&[
            ("master_sync_total_bytes", &total),
            ("master_sync_read_bytes", &unread),
            ("master_sync_left_bytes", &(total - unread)),
            ("master_sync_perc", &super::ratio(100 * unread as u64, total.max(0) as u64)),
            ("master_sync_last_io_seconds_ago", &silence),
        ]);
    }
    let since_change = primary.changed_at.map_or(-1, |at: Millis| (now - at) / 1000);
    if is_up {
        report.add(&[("master_link_up_since_seconds", &since_change), ("master_client_io_thread", &0)]);
    } else {
        report.add(&[("master_link_down_since_seconds", &since_change)]);
    }
    let millis_down = primary.millis_down + primary.down_since.map_or(0, |since| now - since);
    report.add(&[
        ("total_disconnect_time_sec", &(millis_down / 1000)),
        ("slave_priority", &config.get("replica-priority")),
        ("slave_read_only", &u8::from(config.replica_read_only)),
        ("replica_announced", &u8::from(config.get("replica-announced").is("yes"))),
    ]);
}
