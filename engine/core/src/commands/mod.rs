//! The commands, a family to a file. Each file starts with its rows of the table.
//!
//! A new command is one row, one function, and a transcript recorded from Redis under `tests/transcripts/`.
//! The row is `Command::new` if a `Context` is enough for it, and `Command::control` if it needs a `ControlContext`.

mod bitmaps;
mod clients;
mod config;
mod connection;
mod databases;
mod functions;
mod geo;
mod handshake;
mod hashes;
mod help;
pub mod hyperloglog;
mod indexes;
mod introspection;
mod keys;
mod lists;
mod lone_server;
mod out_of_scope;
mod persistence;
mod pubsub;
mod quicksort;
mod replication;
mod sample;
mod scan;
mod scripts;
mod sets;
mod sorted_sets;
mod streams;
mod strings;
mod time_format;
mod transactions;

use crate::table::Command;

pub use out_of_scope::COMMANDS as OUT_OF_SCOPE;

/// Each file's rows, under the name of their group in COMMAND DOCS.
pub const GROUPS: &[(&str, &[Command])] = &[
    ("bitmap", bitmaps::bits::COMMANDS),
    ("bitmap", bitmaps::combine::COMMANDS),
    ("bitmap", bitmaps::fields::COMMANDS),
    ("connection", connection::COMMANDS),
    ("connection", handshake::COMMANDS),
    ("connection", clients::COMMANDS),
    ("connection", clients::others::COMMANDS),
    ("connection", clients::tracking::COMMANDS),
    ("generic", keys::dump::COMMANDS),
    ("generic", keys::existence::COMMANDS),
    ("generic", keys::expiry::COMMANDS),
    ("generic", keys::object::COMMANDS),
    ("generic", keys::sort::COMMANDS),
    ("generic", keys::transfer::COMMANDS),
    ("generic", scan::COMMANDS),
    ("generic", replication::WAITS),
    ("geo", geo::COMMANDS),
    ("geo", geo::search::COMMANDS),
    ("hash", hashes::COMMANDS),
    ("hash", hashes::expiry::COMMANDS),
    ("hyperloglog", hyperloglog::COMMANDS),
    ("list", lists::ends::COMMANDS),
    ("list", lists::positions::COMMANDS),
    ("pubsub", pubsub::COMMANDS),
    ("scripting", scripts::COMMANDS),
    ("scripting", functions::COMMANDS),
    ("server", config::COMMANDS),
    ("server", databases::COMMANDS),
    ("server", persistence::COMMANDS),
    ("server", clients::others::MONITOR),
    ("server", introspection::info::COMMANDS),
    ("server", introspection::command::COMMANDS),
    ("server", introspection::memory::COMMANDS),
    ("server", introspection::slow::COMMANDS),
    ("server", replication::COMMANDS),
    ("server", lone_server::COMMANDS),
    ("set", sets::COMMANDS),
    ("sorted-set", sorted_sets::COMMANDS),
    ("sorted-set", sorted_sets::add::COMMANDS),
    ("sorted-set", sorted_sets::algebra::COMMANDS),
    ("sorted-set", sorted_sets::pop::COMMANDS),
    ("sorted-set", sorted_sets::ranges::COMMANDS),
    ("stream", streams::add::COMMANDS),
    ("stream", streams::bookkeeping::COMMANDS),
    ("stream", streams::read::COMMANDS),
    ("stream", streams::groups::COMMANDS),
    ("stream", streams::acknowledge::COMMANDS),
    ("stream", streams::claim::COMMANDS),
    ("stream", streams::info::COMMANDS),
    ("string", strings::conditions::COMMANDS),
    ("string", strings::counters::COMMANDS),
    ("string", strings::lcs::COMMANDS),
    ("string", strings::ranges::COMMANDS),
    ("string", strings::read::COMMANDS),
    ("string", strings::write::COMMANDS),
    ("transactions", transactions::COMMANDS),
];

/// What nearly every handler needs.
mod prelude {
    pub(crate) use crate::Bytes;
    pub(crate) use crate::error::{Error, Result};
    pub(crate) use crate::protocol::Reply;
    pub(crate) use crate::server::effects::{Targets, words};
    pub(crate) use crate::server::{ControlContext, context::Context};
    pub(crate) use crate::table::{Args, Command};
}
