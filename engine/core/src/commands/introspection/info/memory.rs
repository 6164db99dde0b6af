//! The section about memory. What the server uses is counted; only the host knows what is resident.

use super::{Report, ratio};
use crate::State;
use crate::server::keyspace::STARTUP_MEMORY;

pub fn human_size(bytes: u64) -> String {
    match bytes.max(1).ilog2() / 10 {
        power @ 1..=5 => {
            let unit = ['K', 'M', 'G', 'T', 'P'][power as usize - 1];
            format!("{}{unit}", ratio(bytes, 1 << (10 * power)))
        }
        _ => format!("{bytes}B"),
    }
}

impl Report {
    fn size(&mut self, name: &str, bytes: u64) {
        self.add(&[(name, &bytes), (&format!("{name}_human"), &human_size(bytes))]);
    }
}

pub fn memory(state: &State, report: &mut Report) {
    let (used, (peak, peak_at), dataset) = (state.used_memory(), state.peak_memory(), state.keyspace.size());
    let (host, cache, libraries) = (state.host_facts(), &state.sources.cache, &state.sources.libraries);
    let library_bytes: u64 = libraries.iter().map(|library| library.source.len() as u64).sum();
    let percent = |part: u64, whole| ratio(part * 100, whole) + "%";
    report.size("used_memory", used);
    report.size("used_memory_rss", host.resident_memory);
    report.size("used_memory_peak", peak);
    report.add(&[
        ("used_memory_peak_time", &(peak_at / 1000)),
        ("used_memory_peak_perc", &percent(used, peak)),
        ("used_memory_overhead", &(used - dataset)),
        ("used_memory_startup", &STARTUP_MEMORY),
        ("used_memory_dataset", &dataset),
        ("used_memory_dataset_perc", &percent(dataset, used - STARTUP_MEMORY)),
    ]);
    report.size("total_system_memory", host.total_memory);
    report.add(&[
        ("used_memory_scripts_eval", &cache.size()),
        ("number_of_cached_scripts", &cache.len()),
        ("number_of_functions", &libraries.iter().map(|library| library.functions.len()).sum::<usize>()),
        ("number_of_libraries", &libraries.iter().len()),
        ("used_memory_functions", &library_bytes),
    ]);
    report.size("used_memory_scripts", cache.size() + library_bytes);
    report.size("maxmemory", state.config.maxmemory);
    report.add(&[
        ("maxmemory_policy", &state.config.get("maxmemory-policy")),
        ("mem_fragmentation_ratio", &ratio(host.resident_memory, used)),
        ("mem_fragmentation_bytes", &(host.resident_memory as i64 - used as i64)),
    ]);
    let backlog = state.replication.history.backlog_bytes();
    report.zeros("mem_not_counted_for_evict");
    report.add(&[("mem_replication_backlog", &backlog), ("mem_total_replication_buffers", &backlog)]);
    report.zeros("mem_replica_full_sync_buffer mem_clients_slaves");
    report.add(&[("mem_clients_normal", &state.clients.values().map(|it| it.backlog()).sum::<usize>())]);
    report.zeros(
        "mem_cluster_slot_migration_output_buffer mem_cluster_slot_migration_input_buffer \
         mem_cluster_slot_migration_input_buffer_peak mem_cluster_links mem_aof_buffer",
    );
    report.add(&[("mem_allocator", &"resplay")]);
    report.zeros("active_defrag_running lazyfree_pending_objects lazyfreed_objects");
}
