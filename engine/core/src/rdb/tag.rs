//! The byte that starts a record: the form of a key's value, or another kind of record.

pub const STRING: u8 = 0;
pub const LIST: u8 = 1;
pub const SET: u8 = 2;
pub const ZSET_TEXT_SCORES: u8 = 3;
pub const HASH: u8 = 4;
pub const ZSET: u8 = 5;
pub const MODULE_EARLY: u8 = 6;
pub const MODULE: u8 = 7;
pub const HASH_ZIPMAP: u8 = 9;
pub const LIST_ZIPLIST: u8 = 10;
pub const SET_INTSET: u8 = 11;
pub const ZSET_ZIPLIST: u8 = 12;
pub const HASH_ZIPLIST: u8 = 13;
pub const LIST_OF_ZIPLISTS: u8 = 14;
pub const STREAM_1: u8 = 15;
pub const HASH_LISTPACK: u8 = 16;
pub const ZSET_LISTPACK: u8 = 17;
pub const LIST_OF_LISTPACKS: u8 = 18;
/// Adds the counters for a group's lag.
pub const STREAM_2: u8 = 19;
pub const SET_LISTPACK: u8 = 20;
/// Adds when each consumer was last active.
pub const STREAM_3: u8 = 21;
/// The early forms, of release candidates, do not start with the earliest deadline.
pub const HASH_EXPIRING_EARLY: u8 = 22;
pub const HASH_LISTPACK_EXPIRING_EARLY: u8 = 23;
pub const HASH_EXPIRING: u8 = 24;
pub const HASH_LISTPACK_EXPIRING: u8 = 25;
/// Adds idempotent producers.
pub const STREAM_4: u8 = 26;
/// Adds the entries that XNACK gave back.
pub const STREAM_5: u8 = 27;
pub const ARRAY: u8 = 28;

pub const MODULE_KEY_DATA: u8 = 243;
pub const SLOT_SIZES: u8 = 244;
pub const LIBRARY: u8 = 245;
pub const LIBRARY_EARLY: u8 = 246;
pub const MODULE_DATA: u8 = 247;
pub const IDLE_SECONDS: u8 = 248;
pub const FREQUENCY: u8 = 249;
pub const FACT: u8 = 250;
pub const DATABASE_SIZES: u8 = 251;
pub const EXPIRY_MILLIS: u8 = 252;
pub const EXPIRY_SECONDS: u8 = 253;
pub const DATABASE: u8 = 254;
pub const END: u8 = 255;

/// What a node of [`LIST_OF_LISTPACKS`] holds.
pub const ONE_ELEMENT_NODE: u64 = 1;
pub const LISTPACK_NODE: u64 = 2;

/// The flags of an entry in a stream's node.
pub const DELETED_ENTRY: i64 = 1;
pub const SAME_FIELDS: i64 = 2;
