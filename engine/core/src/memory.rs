//! Counting what clients make the server hold, so that it refuses more before wasm's 4 GB run out.
//!
//! All that can grow is counted from lengths, by the module that keeps it, towards one of the [`limits`].

use std::hash::Hash;

use crate::error::{Error, Result};
use crate::table::Flags;
use crate::{Bytes, DictSet, State, limits};

/// About what an entry takes beside its name, in a client's table and in the server's.
pub const ENTRY_OVERHEAD: u64 = 256;
/// The same for a word of a command that has yet to run.
const WORD_OVERHEAD: usize = 32;

pub fn entry_size(name: &Bytes) -> u64 {
    ENTRY_OVERHEAD + name.len() as u64
}

pub fn word_size(word: &Bytes) -> usize {
    WORD_OVERHEAD + word.len()
}

pub fn command_size(argv: &[Bytes]) -> usize {
    argv.iter().map(word_size).sum()
}

pub fn refusal(what: &str, limit: u64) -> Error {
    format!("OOM no more room for {what}: Resplay's limit is {} MB", limit >> 20).into()
}

/// Also gives back the room of what was removed, which nothing counts any more. Returns whether the item was there.
pub fn remove_from<T: Hash + Eq>(set: &mut DictSet<T>, item: &T) -> bool {
    let was_there = set.swap_remove(item);
    if set.len() < set.capacity() / 4 {
        set.shrink_to_fit();
    }
    was_there
}

impl State {
    /// Whether [`limits::TOTAL_BYTES`] allows so much more. What is dropped at its own limit is no part of that.
    pub(crate) fn check_room(&self, more: u64) -> Result<()> {
        let for_clients = self.name_bytes + self.backlog as u64 + self.unit.bytes;
        let total = self.keyspace.size() + self.disk.size() + self.sources.size() + for_clients;
        if total + self.replication.history.backlog_bytes() + more > limits::TOTAL_BYTES {
            return Err(refusal(
                "the data, its last save, scripts and clients together",
                limits::TOTAL_BYTES,
            ));
        }
        Ok(())
    }

    /// Asked before a command changes anything.
    pub(crate) fn check_room_for_names(&self, more: u64) -> Result<()> {
        if self.name_bytes + more > limits::NAME_BYTES {
            let what = "clients' names, watches, subscriptions, prefixes and blocked commands";
            return Err(refusal(what, limits::NAME_BYTES));
        }
        if more > 0 { self.check_room(more) } else { Ok(()) }
    }

    /// Unlike `maxmemory`, this holds inside a transaction too, and in a script that has written or says `allow-oom`.
    pub(crate) fn check_room_for_data(&self, command: Flags) -> Result<()> {
        let limit = if command.contains(Flags::DENYOOM) {
            limits::DATA_BYTES
        } else if command.contains(Flags::MAY_GROW) {
            limits::DATA_BYTES + limits::SPARE_DATA_BYTES
        } else {
            return Ok(());
        };
        if self.keyspace.size() > limit { Err(refusal("keys and values", limit)) } else { self.check_room(0) }
    }

    /// For a command that `maxmemory` can refuse. The error says which limit it met.
    pub(crate) fn check_not_out_of_memory(&self) -> Result<()> {
        self.check_room_for_data(Flags::DENYOOM)?;
        if self.is_out_of_memory() { Err(Error::OUT_OF_MEMORY) } else { Ok(()) }
    }
}
