//! The settings that change what the server does.

use crate::keyspace::EventClasses;

#[derive(Clone, Debug)]
pub struct Config {
    /// Also called `lua-time-limit`. In milliseconds; 0 means never BUSY.
    pub busy_reply_threshold: i64,
    pub notify_keyspace_events: EventClasses,
    /// With save points, SHUTDOWN and FLUSHALL save.
    pub has_save_points: bool,
    pub maxmemory: u64,
    pub proto_max_bulk_len: u64,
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

impl Default for Config {
    fn default() -> Self {
        Self {
            busy_reply_threshold: 5000,
            notify_keyspace_events: EventClasses::default(),
            has_save_points: true,
            maxmemory: 0,
            proto_max_bulk_len: 512 << 20,
            list_max_listpack_size: -2,
            hash_max_listpack_entries: 512,
            hash_max_listpack_value: 64,
            set_max_intset_entries: 512,
            set_max_listpack_entries: 128,
            set_max_listpack_value: 64,
            zset_max_listpack_entries: 128,
            zset_max_listpack_value: 64,
            hll_sparse_max_bytes: 3000,
            stream_node_max_entries: 100,
            stream_node_max_bytes: 4096,
            stream_idmp_duration: 100,
            stream_idmp_maxsize: 100,
        }
    }
}

impl Config {
    /// The longest argument or string value.
    pub fn max_string_bytes(&self) -> usize {
        self.proto_max_bulk_len.min(crate::limits::STRING_BYTES as u64) as usize
    }
}
