//! INFO's average TTL, which is exact here, where Redis's comes from samples.

use super::{ANN, Bench};

#[test]
fn the_figures_of_expiring_keys_follow_every_change() {
    let mut bench = Bench::start();
    for (time, line, figures) in [
        (0, "SET a 1 PX 1000", "expires=1,avg_ttl=1000,subexpiry=0"),
        (0, "HSETEX h PX 300 FIELDS 1 f v", "expires=1,avg_ttl=1000,subexpiry=1"),
        (0, "PEXPIRE h 3000", "expires=2,avg_ttl=2000,subexpiry=1"),
        (0, "PEXPIRE h 5000", "expires=2,avg_ttl=3000,subexpiry=1"),
        (100, "COPY h other", "expires=3,avg_ttl=3566,subexpiry=2"),
        (100, "HPERSIST h FIELDS 1 f", "expires=3,avg_ttl=3566,subexpiry=1"),
        (400, "PING", "expires=2,avg_ttl=2600,subexpiry=0"),
        (400, "SET a 2", "expires=1,avg_ttl=4600,subexpiry=0"),
        (400, "PERSIST h", "expires=0,avg_ttl=0,subexpiry=0"),
    ] {
        bench.server.set_time(time);
        bench.call(ANN, line);
        let info = bench.call(ANN, "INFO keyspace");
        assert!(info.ends_with(figures), "after {line}: {info}");
    }
}
