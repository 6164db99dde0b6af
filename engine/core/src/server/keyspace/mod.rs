//! The 16 databases.
//!
//! The clock removes whatever is due before any command runs, so no lookup has to check for expiry.

mod database;
mod eviction;
mod lengths;
mod notify;
mod overdue;
mod read;
mod transfer;
mod write;

use std::rc::Rc;

pub use database::{Database, Entry};
pub use eviction::{Policy, STARTUP_MEMORY, Usage};
pub use notify::EventClasses;
pub use transfer::Transfer;
pub use write::{Edit, Expiry};

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Bytes, Millis};

pub const DATABASES: u8 = 16;

/// A key together with the number of its database.
pub type DbKey = (u8, Bytes);

/// Cloning it copies nothing: a write copies the [pages](crate::shared) that it changes.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Keyspace {
    /// An [image](crate::image) has them in parts of their own.
    #[borsh(skip)]
    databases: [Rc<Database>; DATABASES as usize],
    /// No database from this number up has ever held a key. Every command asks for sums over the others.
    unused_from: u8,
}

impl Keyspace {
    pub fn db(&self, db: u8) -> &Database {
        &self.databases[usize::from(db)]
    }

    pub(crate) fn db_mut(&mut self, db: u8) -> &mut Database {
        self.unused_from = self.unused_from.max(db + 1);
        Rc::make_mut(&mut self.databases[usize::from(db)])
    }

    fn swap(&mut self, first: u8, second: u8) {
        self.unused_from = self.unused_from.max(first.max(second) + 1);
        self.databases.swap(first.into(), second.into());
    }

    pub fn key_count(&self) -> u64 {
        self.databases.iter().map(|db| db.entries().len() as u64).sum()
    }

    pub fn size(&self) -> u64 {
        (0..self.unused_from).map(|db| self.db(db).size()).sum()
    }

    pub fn bytes_apart_from(&self, other: &Self) -> u64 {
        self.databases
            .iter()
            .zip(&other.databases)
            .filter(|(own, other)| !Rc::ptr_eq(own, other))
            .map(|(own, other)| own.bytes_apart_from(other))
            .sum()
    }

    /// The key that expires next, in whole or in part.
    pub fn next_due(&self) -> Option<(Millis, u8, &Bytes)> {
        (0..self.unused_from).filter_map(|db| self.db(db).next_due().map(|(at, key)| (*at, db, key))).min()
    }
}
