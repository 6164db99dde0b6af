//! Writing a whole snapshot.

use super::output::Output;
use super::{Dataset, Header, VERSION, tag, write_value};
use crate::server::keyspace::{DATABASES, STARTUP_MEMORY};
use crate::server::scripting::Libraries;
use crate::{Bytes, REDIS_VERSION};

/// The default of `list-max-listpack-size`. Redis loads nodes of any size.
const LIST_NODE_LIMIT: i64 = -2;

pub fn write(dataset: &Dataset, header: &Header) -> Vec<u8> {
    let mut out = Output::new(header.is_compressed);
    out.raw(format!("REDIS{VERSION:04}").as_bytes());
    write_header(&mut out, header, dataset.size());
    write_libraries(&mut out, &dataset.libraries);
    for db in (0..DATABASES).filter(|&db| !dataset.keyspace.db(db).entries().is_empty()) {
        let database = dataset.keyspace.db(db);
        out.raw(&[tag::DATABASE, db, tag::DATABASE_SIZES]);
        out.count(database.key_count(false));
        out.count(database.key_count(true));
        for (key, entry) in database.entries().iter() {
            if let Some(at) = entry.expires_at {
                out.byte(tag::EXPIRY_MILLIS);
                out.time(at);
            }
            out.byte(write_value::tag_of(&entry.value));
            out.string(key);
            write_value::write(&mut out, &entry.value, LIST_NODE_LIMIT, header.created_at);
        }
    }
    out.byte(tag::END);
    out.with_checksum()
}

fn write_header(out: &mut Output, header: &Header, size: u64) {
    let mut fact = |name: &str, value: Bytes| {
        out.byte(tag::FACT);
        out.string(name.as_bytes());
        out.string(&value);
    };
    fact("redis-ver", REDIS_VERSION.into());
    fact("redis-bits", "64".into());
    fact("ctime", (header.created_at / 1000).into());
    fact("used-mem", ((STARTUP_MEMORY + size) as i64).into());
    if let Some(point) = &header.replication {
        fact("repl-stream-db", i64::from(point.db).into());
        fact("repl-id", point.id.clone());
        fact("repl-offset", (point.offset as i64).into());
    }
    fact("aof-base", i64::from(header.is_aof_base).into());
}

pub fn write_libraries(out: &mut Output, libraries: &Libraries) {
    for library in libraries.iter() {
        out.byte(tag::LIBRARY);
        out.string(&library.source);
    }
}
