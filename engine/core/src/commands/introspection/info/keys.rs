//! The sections with a line or more for each database that has keys.

use super::Report;
use crate::State;
use crate::server::keyspace::DATABASES;

pub fn keyspace(state: &State, report: &mut Report) {
    for db in 0..DATABASES {
        let database = state.keyspace.db(db);
        let (keys, expires) = (database.key_count(false), database.key_count(true));
        if keys > 0 {
            let (avg_ttl, subexpiry) =
                (database.average_ttl(state.clock.now), database.hashes_with_volatile_fields());
            report.line(format_args!(
                "db{db}:keys={keys},expires={expires},avg_ttl={avg_ttl},subexpiry={subexpiry}"
            ));
        }
    }
}

pub fn keysizes(state: &State, report: &mut Report) {
    for db in 0..DATABASES {
        for (measure, counts) in state.keyspace.db(db).lengths().by_type() {
            let counts = Vec::from_iter(counts.map(|(least, count)| format!("{}={count}", short(least))));
            if !counts.is_empty() {
                report.line(format_args!("db{db}_distrib_{measure}:{}", counts.join(",")));
            }
        }
    }
}

/// A power of two, as `512`, `1K` or `2M`.
fn short(length: u32) -> String {
    let power = length.max(1).ilog2() / 10;
    format!("{}{}", length >> (10 * power), ["", "K", "M", "G"][power as usize])
}
