//! The server's settings. CONFIG works on their text, and everything else reads the typed fields.

mod event_letters;
pub mod parameters;
mod rule;

use std::str::FromStr;

pub use parameters::Parameter;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::disk::{SavePoint, SyncPolicy};
use crate::number::parse_integer;
use crate::server::keyspace::{EventClasses, Policy};
use crate::{Bytes, Dict, limits};

#[derive(Clone, Debug)]
pub struct Config {
    settings: Settings,
    /// Also called `lua-time-limit`. In milliseconds; 0 means never BUSY.
    pub busy_reply_threshold: i64,
    pub notify_keyspace_events: EventClasses,
    /// With save points, SHUTDOWN and FLUSHALL save.
    pub save_points: Vec<SavePoint>,
    pub appendonly: bool,
    pub appendfsync: SyncPolicy,
    pub no_appendfsync_on_rewrite: bool,
    pub aof_timestamp_enabled: bool,
    pub auto_aof_rewrite_min_size: u64,
    pub auto_aof_rewrite_percentage: u64,
    /// The server takes writes only while it has enough replicas that are not too far behind.
    pub needs_replicas: bool,
    pub min_replicas_to_write: u32,
    pub min_replicas_max_lag: i64,
    pub repl_backlog_size: u64,
    pub repl_backlog_ttl: i64,
    pub repl_diskless_sync: bool,
    pub repl_diskless_sync_delay: i64,
    pub repl_diskless_sync_max_replicas: u64,
    pub repl_ping_replica_period: i64,
    pub repl_timeout: i64,
    pub replica_ignore_maxmemory: bool,
    pub replica_read_only: bool,
    pub replica_serve_stale_data: bool,
    /// Empty if there is none.
    pub requirepass: Bytes,
    pub maxmemory: u64,
    /// Absent for `noeviction`.
    pub maxmemory_policy: Option<Policy>,
    pub maxmemory_samples: u64,
    pub lfu_decay_time: i64,
    pub lfu_log_factor: u64,
    pub port: u16,
    pub maxclients: u64,
    pub timeout: i64,
    pub client_query_buffer_limit: u64,
    pub tracking_table_max_keys: u64,
    pub slowlog_log_slower_than: i64,
    pub slowlog_max_len: u64,
    pub slowlog_entry_max_argc: u64,
    pub slowlog_entry_max_string_len: u64,
    pub latency_monitor_threshold: u64,
    pub latency_tracking: bool,
    pub proto_max_bulk_len: u64,
    pub rdbcompression: bool,
    pub list_max_listpack_size: i64,
    pub hash_max_listpack_entries: u64,
    pub hash_max_listpack_value: u64,
    pub set_max_intset_entries: u64,
    pub set_max_listpack_entries: u64,
    pub set_max_listpack_value: u64,
    pub zset_max_listpack_entries: u64,
    pub zset_max_listpack_value: u64,
    pub hll_sparse_max_bytes: u64,
    pub stream_node_max_entries: u64,
    pub stream_node_max_bytes: u64,
    pub stream_idmp_duration: u64,
    pub stream_idmp_maxsize: u64,
}

/// The text of each parameter that was set. It has passed the parameter's rule.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Settings(#[borsh(deserialize_with = "crate::image::by_name")] Dict<&'static str, Bytes>);

impl Settings {
    /// The error says what is wrong with the value.
    pub fn set(&mut self, parameter: &'static Parameter, value: &Bytes) -> Result<(), String> {
        if value.len() > limits::SETTING_BYTES {
            return Err(format!("argument exceeds Resplay's limit of {} KB", limits::SETTING_BYTES >> 10));
        }
        let value = rule::check(parameter, value, self)?;
        self.0.insert(parameter.name, value);
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Bytes)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.text(name).is("yes")
    }

    fn save_points(&self) -> Vec<SavePoint> {
        let numbers: Vec<i64> =
            self.text("save").split(|&byte| byte == b' ').filter_map(parse_integer).collect();
        numbers
            .as_chunks()
            .0
            .iter()
            .map(|&[seconds, changes]| SavePoint { seconds, changes: changes as u64 })
            .collect()
    }

    fn text(&self, name: &str) -> Bytes {
        let default =
            || parameters::find(name.as_bytes()).expect("the table has the parameter").default.into();
        self.0.get(name).cloned().unwrap_or_else(default)
    }

    fn typed<T: FromStr>(&self, name: &str) -> T {
        String::from_utf8_lossy(&self.text(name)).parse().ok().expect("the parameter's rule fits the type")
    }
}

impl From<Settings> for Config {
    fn from(settings: Settings) -> Self {
        let count = |name| settings.typed::<u64>(name);
        Self {
            busy_reply_threshold: settings.typed("busy-reply-threshold"),
            notify_keyspace_events: EventClasses::from_letters(&settings.text("notify-keyspace-events"))
                .unwrap_or_default(),
            save_points: settings.save_points(),
            appendonly: settings.is_on("appendonly"),
            appendfsync: match &*settings.text("appendfsync") {
                b"always" => SyncPolicy::Always,
                b"no" => SyncPolicy::No,
                _ => SyncPolicy::EverySec,
            },
            no_appendfsync_on_rewrite: settings.is_on("no-appendfsync-on-rewrite"),
            aof_timestamp_enabled: settings.is_on("aof-timestamp-enabled"),
            auto_aof_rewrite_min_size: count("auto-aof-rewrite-min-size"),
            auto_aof_rewrite_percentage: count("auto-aof-rewrite-percentage"),
            needs_replicas: count("min-replicas-to-write") > 0 && count("min-replicas-max-lag") > 0,
            min_replicas_to_write: count("min-replicas-to-write") as u32,
            min_replicas_max_lag: settings.typed("min-replicas-max-lag"),
            repl_backlog_size: count("repl-backlog-size"),
            repl_backlog_ttl: settings.typed("repl-backlog-ttl"),
            repl_diskless_sync: settings.is_on("repl-diskless-sync"),
            repl_diskless_sync_delay: settings.typed("repl-diskless-sync-delay"),
            repl_diskless_sync_max_replicas: count("repl-diskless-sync-max-replicas"),
            repl_ping_replica_period: settings.typed("repl-ping-replica-period"),
            repl_timeout: settings.typed("repl-timeout"),
            replica_ignore_maxmemory: settings.is_on("replica-ignore-maxmemory"),
            replica_read_only: settings.is_on("replica-read-only"),
            replica_serve_stale_data: settings.is_on("replica-serve-stale-data"),
            requirepass: settings.text("requirepass"),
            maxmemory: count("maxmemory"),
            maxmemory_policy: Policy::named(&settings.typed::<String>("maxmemory-policy")),
            maxmemory_samples: count("maxmemory-samples"),
            lfu_decay_time: settings.typed("lfu-decay-time"),
            lfu_log_factor: count("lfu-log-factor"),
            port: settings.typed("port"),
            maxclients: count("maxclients"),
            timeout: settings.typed("timeout"),
            client_query_buffer_limit: count("client-query-buffer-limit"),
            tracking_table_max_keys: count("tracking-table-max-keys"),
            slowlog_log_slower_than: settings.typed("slowlog-log-slower-than"),
            slowlog_max_len: count("slowlog-max-len"),
            slowlog_entry_max_argc: count("slowlog-entry-max-argc"),
            slowlog_entry_max_string_len: count("slowlog-entry-max-string-len"),
            latency_monitor_threshold: count("latency-monitor-threshold"),
            latency_tracking: settings.is_on("latency-tracking"),
            proto_max_bulk_len: count("proto-max-bulk-len"),
            rdbcompression: settings.is_on("rdbcompression"),
            list_max_listpack_size: settings.typed("list-max-listpack-size"),
            hash_max_listpack_entries: count("hash-max-listpack-entries"),
            hash_max_listpack_value: count("hash-max-listpack-value"),
            set_max_intset_entries: count("set-max-intset-entries"),
            set_max_listpack_entries: count("set-max-listpack-entries"),
            set_max_listpack_value: count("set-max-listpack-value"),
            zset_max_listpack_entries: count("zset-max-listpack-entries"),
            zset_max_listpack_value: count("zset-max-listpack-value"),
            hll_sparse_max_bytes: count("hll-sparse-max-bytes"),
            stream_node_max_entries: count("stream-node-max-entries"),
            stream_node_max_bytes: count("stream-node-max-bytes"),
            stream_idmp_duration: count("stream-idmp-duration"),
            stream_idmp_maxsize: count("stream-idmp-maxsize"),
            settings,
        }
    }
}

impl Default for Config {
    fn default() -> Self {
        Settings::default().into()
    }
}

impl Config {
    /// For a flag that is read too seldom to have a field.
    pub fn is_on(&self, name: &str) -> bool {
        self.settings.is_on(name)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// A parameter's value as CONFIG GET reports it. `name` must be its main name.
    pub fn get(&self, name: &str) -> Bytes {
        match name {
            "notify-keyspace-events" => self.notify_keyspace_events.reported_letters().into(),
            _ => self.settings.text(name),
        }
    }

    /// What one client may have sent that has not run yet.
    pub fn max_input_bytes(&self) -> usize {
        self.client_query_buffer_limit.min(limits::INPUT_BYTES as u64) as usize
    }

    /// The longest argument or string value.
    pub fn max_string_bytes(&self) -> usize {
        self.proto_max_bulk_len.min(limits::STRING_BYTES as u64) as usize
    }
}
