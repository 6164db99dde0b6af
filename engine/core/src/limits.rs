//! Where Resplay stops, so that a browser tab survives. Sizes are logical: the same on every target.

use crate::error::Result;

const MEGABYTE: usize = 1 << 20;

/// The data, its last save, loaded scripts, libraries, and clients' input and names, all together. Small items take
/// twice what they count as, one command can need a gigabyte more, and wasm has four.
pub const TOTAL_BYTES: u64 = 1024 * MEGABYTE as u64;

/// One argument or string value. Redis allows 512 MB.
pub const STRING_BYTES: usize = 64 * MEGABYTE;

/// What one client may have sent that the server has not yet run, its transaction queue included.
pub const INPUT_BYTES: usize = 256 * MEGABYTE;

/// The same for all clients together.
pub const ALL_INPUT_BYTES: usize = 512 * MEGABYTE;

/// The names of all clients, what they watch and subscribe to, their prefixes, and the commands that they block in.
pub const NAME_BYTES: u64 = 128 * MEGABYTE as u64;

/// The keys that clients have read with tracking on, and apart from them the changed ones that BCAST has yet to name.
/// Past it, invalidations are sent early.
pub const TRACKED_BYTES: u64 = 128 * MEGABYTE as u64;

/// The clients, whatever `maxclients` says.
pub const CLIENTS: u64 = 20_000;

/// What one step may send to all clients together, as when a large message has many subscribers.
pub const OUTPUT_BYTES: usize = 256 * MEGABYTE;

/// The increments of the append-only file. Past it the file is rewritten at once, whatever the settings say.
pub const LOG_BYTES: u64 = 256 * MEGABYTE as u64;

/// The replication backlog, whatever `repl-backlog-size` says.
pub const BACKLOG_BYTES: u64 = 128 * MEGABYTE as u64;

/// How far a replica's acknowledgements may fall behind the stream before it is dropped.
pub const UNACKNOWLEDGED_BYTES: i64 = 128 * MEGABYTE as i64;

/// The arguments of one command.
pub const ARGUMENTS: usize = 4_000_000;

/// One reply, as encoded.
pub const REPLY_BYTES: usize = 256 * MEGABYTE;

/// The elements that a command may make up from a count, as `SRANDMEMBER key -count` does.
pub const GENERATED_ELEMENTS: usize = 4_000_000;

/// The source of one script or function library.
pub const SCRIPT_BYTES: usize = 4 * MEGABYTE;

/// The sources that SCRIPT LOAD has cached.
pub const LOADED_SCRIPT_BYTES: u64 = 64 * MEGABYTE as u64;

/// Those that EVAL has cached. Past it the least recently run go.
pub const EVAL_SCRIPT_BYTES: u64 = 32 * MEGABYTE as u64;

/// The sources of all libraries, with their functions' names and descriptions. FUNCTION DUMP packs them into one
/// argument.
pub const LIBRARY_BYTES: u64 = STRING_BYTES as u64;

/// What a Lua state keeps between runs: compiled code, and the local variables of libraries. It is in real bytes.
pub const KEPT_LUA_BYTES: usize = 128 * MEGABYTE;

/// The elements of a set, hash or sorted set in a compact encoding, whatever `*-max-*-entries` allows.
/// Each change to one takes time in proportion to its size.
pub const COMPACT_ELEMENTS: u64 = 10_000;

/// The members that one union, intersection or difference goes through. Only naming a large key many times
/// gets there.
pub const COMBINED_MEMBERS: usize = 20_000_000;

/// The names or patterns in one CONFIG GET, COMMAND INFO or the like, each of which searches a table.
pub const LOOKUPS: usize = 5000;

/// The comparisons of a byte with a glob pattern that one command or message may take.
pub const GLOB_STEPS: usize = 200_000_000;

/// The entries of the slow log, whatever `slowlog-max-len` says.
pub const SLOWLOG_ENTRIES: u64 = 100_000;
pub const SLOWLOG_BYTES: u64 = 32 * MEGABYTE as u64;

/// The value of one parameter in CONFIG SET.
pub const SETTING_BYTES: usize = 64 * 1024;

/// Those in `latency-tracking-info-percentiles`, each of which INFO works out for every command.
pub const PERCENTILES: usize = 100;

/// The prefixes that one client may track with CLIENT TRACKING BCAST.
pub const TRACKED_PREFIXES: usize = 1000;

/// All keys and values together. Past it the server acts as it does past `maxmemory`.
pub const DATA_BYTES: u64 = 512 * MEGABYTE as u64;

/// How much further the commands may go that Redis allows when it is full, so that consumers can empty a stream.
pub const SPARE_DATA_BYTES: u64 = 128 * MEGABYTE as u64;

/// The table that LCS fills: about a bit for each pair of bytes.
pub const LCS_TABLE_BYTES: usize = 64 * MEGABYTE;

/// What one command may go through when it names the same values again and again, as BITOP and SORT can.
pub const VISITED_BYTES: usize = 256 * MEGABYTE;

pub(crate) fn check_visited_bytes(bytes: usize) -> Result<()> {
    if bytes > VISITED_BYTES {
        return Err(format!(
            "ERR the values to go through exceed Resplay's limit of {} MB",
            VISITED_BYTES >> 20
        )
        .into());
    }
    Ok(())
}
