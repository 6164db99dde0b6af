//! Redis's RDB format, in which it saves snapshots, synchronizes replicas, and answers DUMP.
//!
//! A file is a version, records, and a checksum (`file.rs`, `reader.rs`). A payload is one value, a version and a
//! checksum (`payload.rs`). Both are made of lengths and strings (`input.rs`, `output.rs`).
//!
//! A checksum is no proof of where bytes came from. So reading trusts nothing, and allocates only for what it has read.

mod fault;
mod file;
mod input;
mod listpack;
mod lzf;
mod output;
mod own_payload;
mod packed;
pub(crate) mod payload;
mod read_stream;
mod read_value;
mod reader;
mod tag;
mod write_stream;
mod write_value;

use std::rc::Rc;
use std::sync::LazyLock;

use borsh::{BorshDeserialize, BorshSerialize};
use crc::{CRC_64_REDIS, Crc, Table};

pub use fault::Fault;
pub use file::write;
pub use reader::{Loaded, Reader, read};

use crate::server::keyspace::Keyspace;
use crate::server::scripting::Libraries;
use crate::{Bytes, Millis};

/// The one that Redis 8.8 writes, and the latest that it reads.
pub const VERSION: u16 = 14;

/// Its tables are worked out on first use, because they would add 32 KB to the page.
static CRC: LazyLock<Crc<u64, Table<16>>> = LazyLock::new(|| Crc::<u64, Table<16>>::new(&CRC_64_REDIS));

/// All that a snapshot holds. Cloning it copies nothing.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Dataset {
    pub(crate) keyspace: Keyspace,
    pub(crate) libraries: Rc<Libraries>,
}

impl Dataset {
    pub fn key_count(&self) -> u64 {
        self.keyspace.key_count()
    }

    /// What it counts as towards the limits on memory.
    pub fn size(&self) -> u64 {
        self.keyspace.size() + self.libraries.size()
    }
}

/// What a file says about itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Header {
    /// A file keeps whole seconds.
    pub created_at: Millis,
    pub is_aof_base: bool,
    pub replication: Option<ReplicationPoint>,
    /// `rdbcompression`. A reader cannot tell, and leaves it false.
    pub is_compressed: bool,
}

/// Where in a primary's stream of writes a snapshot was taken.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct ReplicationPoint {
    pub id: Bytes,
    pub offset: u64,
    /// The database that the stream had selected.
    pub db: u8,
}
