//! Short commands that ask for a great deal of memory or work.

use resplay_core::limits::STRING_BYTES;

use crate::{ANN, Bench};

fn assert_refused(bench: &mut Bench, line: &str) {
    let reply = bench.call(ANN, line);
    assert!(reply.starts_with("-ERR") && reply.contains("Resplay's limit"), "{line:.40} gave {reply:.200}");
}

#[test]
fn a_string_grows_to_the_limit_and_no_further() {
    let mut bench = Bench::start();
    bench.call(ANN, "SET k v");
    assert_refused(&mut bench, "SETBIT k 4294967295 1");
    assert_refused(&mut bench, "BITFIELD k SET u8 0 0 SET u8 4000000000 1");
    assert_refused(&mut bench, &format!("SETRANGE k {STRING_BYTES} x"));
    assert_eq!(bench.call(ANN, "GET k"), "$1 v");
    assert_eq!(bench.call(ANN, &format!("SETRANGE k {} x", STRING_BYTES - 1)), format!(":{STRING_BYTES}"));
    assert_refused(&mut bench, "APPEND k x");
}

#[test]
fn naming_one_large_value_many_times_is_refused() {
    let mut bench = Bench::start();
    bench.call(ANN, "SETRANGE big 10000000 x");
    bench.call(ANN, "SET out kept");
    bench.call(ANN, &format!("RPUSH names{}", " big".repeat(10_000)));
    assert_refused(&mut bench, &format!("MGET{}", " big".repeat(10_000)));
    assert_refused(&mut bench, &format!("BITOP OR out{}", " big".repeat(10_000)));
    assert_refused(&mut bench, "SORT names BY nosort GET * STORE out");
    assert_refused(&mut bench, &format!("SORT names BY nosort STORE out{}", " GET #".repeat(1000)));
    assert_eq!(bench.call(ANN, "GET out"), "$4 kept");
}

#[test]
fn lcs_is_refused_when_its_table_would_be_too_large() {
    let mut bench = Bench::start();
    bench.call(ANN, "SETRANGE long 10000000 x");
    bench.call(ANN, "SET short x");
    assert_refused(&mut bench, "LCS long short");
    assert_refused(&mut bench, "LCS short long");
}

#[test]
fn a_short_command_pays_for_the_data_that_it_goes_through() {
    let mut bench = Bench::start();
    bench.call(ANN, "SETRANGE text 320000 x");
    bench.call(ANN, &format!("RPUSH list{}", " 1".repeat(20_000)));
    let lines = [
        "BITCOUNT text",
        "BITPOS text 1",
        "BITOP NOT out text",
        "DIGEST text",
        "COPY list copy",
        "LPOS list 2",
        "LREM list 0 2",
        "LINSERT list AFTER 2 3",
        "SORT list LIMIT 0 1",
        "SETBIT grown 3000000 1",
    ];
    for line in lines {
        let before = bench.server.fuel_used();
        bench.call(ANN, line);
        assert!(bench.server.fuel_used() - before >= 20_000, "{line}");
    }
}
