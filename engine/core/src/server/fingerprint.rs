//! The state as bytes that are equal only if no ordinary command could tell two servers apart.
//!
//! Left out is what the server keeps about itself: statistics, idle times, client ids and names. So are
//! the settings and the function libraries. Whoever compares two servers must know that neither changed those, and
//! that nobody will ask about them.

use std::hash::{Hash, Hasher};

use super::Server;
use super::keyspace::{DATABASES, Keyspace};
use crate::client::Mode;
use crate::value::Value;
use crate::{Bytes, ClientId};

/// Keeps all that is hashed into it, the same on every target.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(pub Vec<u8>);

impl Fingerprint {
    pub fn digest(&self) -> [u8; 20] {
        sha1_smol::Sha1::from(&self.0).digest().bytes()
    }
}

impl Hasher for Fingerprint {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Seven bits to a byte, since nearly all numbers are small.
    fn write_u64(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.0.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn finish(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

bitflags::bitflags! {
    /// What few commands show, and a fingerprint holds only if asked.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Details: u8 {
        const ORDER_OF_KEYS = 1;
        const ORDER_OF_SETS = 1 << 1;
        const MICROSECONDS = 1 << 2;
    }
}

impl Server {
    /// Whether fingerprints say enough. They do not if the server may evict, time out or hold back a client, or has
    /// something that no copy of the state holds.
    pub fn has_fingerprint(&mut self) -> bool {
        let (state, config) = (&self.state, &self.state.config);
        let is_timed =
            |mode: &Mode| matches!(mode, Mode::Blocked(blocked) if blocked.wait.retry_at.is_some());
        config.maxmemory == 0
            && config.timeout == 0
            && state.pause.is_none()
            && !state.clients.values().any(|client| is_timed(&client.mode))
            && self.job.is_none()
            && self.machines.can_be_rebuilt()
    }

    /// Roughly what [`Self::fingerprint_data`] has to read.
    pub fn data_bytes(&self) -> u64 {
        self.state.keyspace.size()
    }

    pub fn fingerprint_data(&self, details: Details, out: &mut Fingerprint) {
        let clock = &self.state.clock;
        (clock.now, details.contains(Details::MICROSECONDS).then_some(clock.micros)).hash(out);
        self.state.keyspace.fingerprint(details, out);
    }

    /// What belongs to no key and no connection: the sources of chance, and what scripts leave behind.
    pub fn fingerprint_common(&self, out: &mut Fingerprint) {
        (&self.state.random, &self.state.sources).hash(out);
    }

    /// It changes whenever a command or a script draws a random number.
    pub fn fingerprint_chance(&self, out: &mut Fingerprint) {
        (&self.state.random, self.state.sources.generator()).hash(out);
    }

    pub fn fingerprint_connection(&self, id: ClientId, out: &mut Fingerprint) {
        let Some(client) = self.state.clients.get(&id) else { return false.hash(out) };
        (true, client.db, client.protocol, client.is_authenticated, client.watches.len()).hash(out);
        client.written_offset.hash(out);
        client.watches.iter().for_each(|watch| watch.hash(out));
        std::mem::discriminant(&client.mode).hash(out);
        match &client.mode {
            Mode::Queueing(transaction) => {
                (transaction.doomed, transaction.queue.len()).hash(out);
                transaction.queue.iter().for_each(|request| request.argv.hash(out));
            }
            Mode::Blocked(blocked) => {
                let is_ahead =
                    |mode: &&Mode| matches!(mode, Mode::Blocked(other) if other.is_ahead_of(blocked));
                let ahead = self.state.clients.values().map(|other| &other.mode).filter(is_ahead).count();
                (ahead, &blocked.request.argv, blocked.wait.deadline, blocked.wait.acks).hash(out);
            }
            Mode::Idle | Mode::Running => {}
        }
    }
}

impl Keyspace {
    pub(super) fn fingerprint(&self, details: Details, out: &mut Fingerprint) {
        for db in 0..DATABASES {
            let database = self.db(db);
            for key in in_order(&mut database.entries().names(), details.contains(Details::ORDER_OF_KEYS)) {
                let Some(entry) = database.get(key) else { continue };
                (db, key, entry.expires_at).hash(out);
                match &entry.value {
                    Value::Set(set) if !details.contains(Details::ORDER_OF_SETS) => {
                        (u8::MAX, entry.value.encoding(), in_order(&mut set.members(), false)).hash(out);
                    }
                    value => value.hash(out),
                }
            }
        }
        DATABASES.hash(out);
    }
}

/// As they come if `keeps_order`, and else sorted.
fn in_order<'a>(names: &mut dyn Iterator<Item = &'a Bytes>, keeps_order: bool) -> Vec<&'a Bytes> {
    let mut list = Vec::new();
    for name in names {
        list.insert(if keeps_order { list.len() } else { list.partition_point(|other| *other < name) }, name);
    }
    list
}
