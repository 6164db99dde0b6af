use resplay_core::limits;

use crate::{ANN, BOB, Bench};

#[test]
fn a_result_that_branches_without_end_is_refused() {
    let mut bench = Bench::start();
    let reply = bench.call(ANN, "EVAL 'local t = {} for i = 1, 100000 do t[i] = t end return t' 0");
    assert!(reply.starts_with("-ERR the script's result exceeds Resplay's limit"), "{reply}");
}

#[test]
fn a_script_past_the_size_limit_is_refused_and_one_at_it_runs() {
    let mut bench = Bench::start();
    let script = |size| format!("EVAL 'return 1{}' 0", " ".repeat(size - "return 1".len()));
    assert_eq!(bench.call(ANN, &script(limits::SCRIPT_BYTES)), ":1");
    assert!(bench.call(ANN, &script(limits::SCRIPT_BYTES + 1)).starts_with("-ERR the script exceeds"));
}

#[test]
fn a_script_that_writes_without_end_stops_at_the_data_limit() {
    let mut bench = Bench::start();
    bench.call(ANN, "SETRANGE big 30000000 x");
    let reply = bench.call(ANN, r#"EVAL "for i = 1, 1e9 do redis.call('COPY', 'big', 'copy' .. i) end" 0"#);
    assert!(reply.starts_with("-OOM"), "{reply}");
    assert_eq!(bench.call(BOB, "STRLEN big"), ":30000001");
    assert_eq!([bench.call(BOB, "FLUSHALL"), bench.call(BOB, "SET k v")], ["+OK", "+OK"]);
}

#[test]
fn a_request_that_announces_too_much_closes_only_its_own_connection() {
    let mut bench = Bench::start();
    bench.call(BOB, "SET k v");
    bench.server.receive(ANN, format!("*1\r\n${}\r\n", limits::STRING_BYTES + 1).as_bytes());
    assert_eq!(bench.call(BOB, "GET k"), "$1 v");
    assert_eq!(bench.heard(ANN), "-ERR Protocol error: invalid bulk length");
    assert_eq!(bench.server.snapshot().clients.len(), 1);
}

#[test]
fn a_sample_with_too_many_repeats_is_refused() {
    let mut bench = Bench::start();
    for (fill, sample) in
        [("SADD s a", "SRANDMEMBER s"), ("HSET h a 1", "HRANDFIELD h"), ("ZADD z 1 a", "ZRANDMEMBER z")]
    {
        bench.call(ANN, fill);
        let reply = bench.call(ANN, &format!("{sample} -{}", limits::GENERATED_ELEMENTS + 1));
        assert!(reply.starts_with("-ERR the count exceeds Resplay's limit"), "{reply}");
    }
}

#[test]
fn a_union_that_names_a_large_key_too_often_is_refused() {
    let mut bench = Bench::start();
    bench.call(ANN, r#"EVAL "for i = 1, 5000 do redis.call('SADD', 's', i) end" 0"#);
    let times = limits::COMBINED_MEMBERS / 5000 + 1;
    for command in ["SUNION".into(), format!("ZUNION {times}")] {
        let reply = bench.call(ANN, &(command + &" s".repeat(times)));
        assert!(reply.starts_with("-ERR the inputs exceed Resplay's limit"), "{reply}");
    }
}

#[test]
fn no_setting_keeps_a_huge_set_compact() {
    let mut bench = Bench::start();
    bench.call(ANN, "CONFIG SET set-max-intset-entries 1000000");
    let members: String = (1..=limits::COMPACT_ELEMENTS).map(|member| format!(" {member}")).collect();
    bench.call(ANN, &format!("SADD s{members}"));
    assert_eq!(bench.call(ANN, "OBJECT ENCODING s"), "$6 intset");
    bench.call(ANN, "SADD s 0");
    assert_eq!(bench.call(ANN, "OBJECT ENCODING s"), "$9 hashtable");
}
