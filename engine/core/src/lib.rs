//! A Redis server as a deterministic state machine with no I/O.
//!
//! Start at [`Server`]: bytes, time and fuel go in, and [`Output`]s come out. To see how one command
//! works, open its family under `commands/`.

mod activity;
pub mod browse;
mod bytes;
pub mod cause;
mod client;
mod commands;
mod config;
pub mod debugger;
mod error;
pub mod event;
mod glob;
mod host;
pub mod image;
pub mod limits;
mod long_double;
mod memory;
mod number;
mod protocol;
mod random;
pub mod rdb;
pub mod secrets;
mod server;
mod shared;
mod short_reply;
pub mod snapshot;
mod stats;
pub mod table;
mod value;

pub use bytes::Bytes;
pub use client::ClientId;
pub use config::parameters;
pub use event::Event;
pub use glob::{MissReason, PatternVerdict, explain_trial, matches_shown};
pub use host::HostFacts;
pub use protocol::{UnbalancedQuotes, encode_request, places_in_word, split_words, write_bulk, write_header};
pub use server::disk::view as disk;
pub use server::keyspace::DATABASES;
pub use server::recreate::{ClientRecipe, Recipe};
pub use server::replication::view as replication;
pub use server::scripting::{INSTRUCTIONS_PER_MILLISECOND, SourceFacts, SourceFault, client_side};
pub use server::{Activity, Call, Details, Fingerprint, JobProgress, Options, Output, Server, State, Stop};
pub use short_reply::ShortReply;
pub use snapshot::Snapshot;

/// The release of Redis whose replies this server gives.
pub const REDIS_VERSION: &str = "8.8.0";

/// Unix time, or a span of time, in milliseconds.
#[cfg_attr(feature = "typescript", tsify::declare)]
pub type Millis = i64;

/// A hash table whose order depends only on what was inserted and removed, never on a hash.
type Dict<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
type DictSet<K> = indexmap::IndexSet<K, rustc_hash::FxBuildHasher>;
