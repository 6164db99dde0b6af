//! Counting what clients make the server hold, so that it refuses more before wasm's 4 GB run out.
//!
//! All that can grow is counted from lengths, by the module that keeps it, towards one of the [`limits`].

use std::hash::Hash;

use crate::error::{Error, Result};
use crate::table::Flags;
use crate::{Bytes, DictSet, Server, State, limits};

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

impl Server {
    /// Servers in one process divide [`limits::TOTAL_BYTES`] evenly.
    pub fn share_memory(&mut self, servers: usize) {
        self.state.total_limit = limits::TOTAL_BYTES / servers as u64;
    }

    pub fn fits_among(&self, servers: usize) -> bool {
        self.state.held_bytes() <= limits::TOTAL_BYTES / servers as u64
    }
}

impl State {
    /// What counts towards [`limits::TOTAL_BYTES`]. What is dropped at its own limit is no part of that.
    fn held_bytes(&self) -> u64 {
        let for_clients = self.name_bytes + self.backlog as u64 + self.unit.bytes;
        let for_data = self.keyspace.size() + self.disk.size() + self.replication.history.backlog_bytes();
        for_data + self.sources.size() + for_clients
    }

    /// Whether this server's share of memory allows so much more.
    pub(crate) fn check_room(&self, more: u64) -> Result<()> {
        if self.held_bytes() + more > self.total_limit {
            return Err(refusal("the data, the disk, scripts and clients together", self.total_limit));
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
        // To refuse an effect would lose a write that was acknowledged.
        if self.unit.is_obeyed {
            return Ok(());
        }
        if self.keyspace.size() > limit { Err(refusal("keys and values", limit)) } else { self.check_room(0) }
    }

    /// For a command that `maxmemory` can refuse. The error says which limit it met.
    pub(crate) fn check_not_out_of_memory(&self) -> Result<()> {
        self.check_room_for_data(Flags::DENYOOM)?;
        if self.is_out_of_memory() { Err(Error::OUT_OF_MEMORY) } else { Ok(()) }
    }
}
