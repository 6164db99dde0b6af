//! What is counted is given back, and a refusal changes nothing. `tests/api/memory-limit-cases.js` fills each limit.

use resplay_core::{ClientId, Output, encode_request, limits};

use crate::{ANN, BOB, Bench};

const MEGABYTE: usize = 1 << 20;

impl Bench {
    fn call_words(&mut self, client: ClientId, words: &[&[u8]]) -> String {
        self.server.receive(client, &encode_request(words));
        self.run(u64::MAX);
        self.heard(client)
    }

    /// What is counted for clients, which is all that a state does not share with itself.
    fn bytes_for_clients(&self) -> u64 {
        let state = self.server.state_to_look_at();
        state.bytes_apart_from(&state)
    }

    fn size_of(&mut self, key: &str) -> u64 {
        self.call(ANN, &format!("MEMORY USAGE {key}"))[1..].parse().unwrap()
    }
}

#[test]
fn whatever_clients_did_their_room_comes_back_when_they_go() {
    const LINES: &str = "WATCH a b a;WATCH c;UNWATCH;MULTI;EXEC;DISCARD;SET a 1;SELECT 1;RESET;QUIT;HELLO 3 SETNAME x;\
        CLIENT SETNAME longer;CLIENT SETINFO LIB-NAME lib;CLIENT SETINFO LIB-VER 1.0;SUBSCRIBE a b a;PSUBSCRIBE a*;\
        SSUBSCRIBE a;UNSUBSCRIBE a;PUNSUBSCRIBE;CLIENT TRACKING ON BCAST;CLIENT TRACKING ON BCAST PREFIX a PREFIX b;\
        CLIENT TRACKING OFF;BLPOP l l m 0;RPUSH l 1;XREAD BLOCK 0 STREAMS s $;XADD s * a 1;CLIENT KILL TYPE pubsub";
    let lines: Vec<_> = LINES.split(';').collect();
    let mut seed = 1_u64;
    let mut below = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % count
    };
    let (mut bench, mut most) = (Bench::start(), 0);
    for _ in 0..200 {
        let clients = [(); 3].map(|()| bench.server.connect());
        for _ in 0..30 {
            bench.call(clients[below(3)], lines[below(lines.len())]);
        }
        most = most.max(bench.bytes_for_clients());
        clients.into_iter().for_each(|client| bench.server.disconnect(client));
        bench.run(u64::MAX);
        assert_eq!(bench.bytes_for_clients(), 0);
    }
    assert!(most > 2000);
}

#[test]
fn a_command_that_finds_no_room_for_its_names_changes_nothing() {
    let mut bench = Bench::start();
    let half = limits::NAME_BYTES as usize / 2 - 300;
    assert_eq!(bench.call_words(BOB, &[b"WATCH", &vec![b'a'; half], &vec![b'b'; half]]), "+OK");
    bench.call(ANN, "XGROUP CREATE log g 0 MKSTREAM");
    let (before, long) = (bench.bytes_for_clients(), "n".repeat(100));
    for line in [
        "WATCH a",
        "SUBSCRIBE a",
        "PSUBSCRIBE a",
        "SSUBSCRIBE a",
        "CLIENT TRACKING ON BCAST",
        "BLPOP a 0",
        "XREADGROUP GROUP g ann BLOCK 0 STREAMS log >",
        &format!("CLIENT SETNAME {long}"),
        &format!("CLIENT SETINFO LIB-VER {long}"),
        &format!("HELLO 3 SETNAME {long}"),
    ] {
        let reply = bench.call(ANN, line);
        assert!(reply.starts_with("-OOM no more room for clients' names"), "{line}: {reply}");
        assert_eq!(bench.bytes_for_clients(), before, "{line}");
    }
    assert_eq!(bench.call(ANN, "XINFO CONSUMERS log g"), "*0");
    assert_eq!([bench.call(ANN, "CLIENT GETREDIR"), bench.call(ANN, "GET a")], [":-1", "$-1"]);
    assert_eq!([bench.call(BOB, "UNWATCH"), bench.call(ANN, "WATCH a")], ["+OK", "+OK"]);
}

#[test]
fn a_full_stream_can_still_be_read_and_emptied() {
    let mut bench = Bench::start();
    bench.call(ANN, "XADD log 1 a 1");
    bench.call(ANN, "XGROUP CREATE log g 0");
    bench.call_words(ANN, &[b"SET", b"big", &vec![0; MEGABYTE]]);
    bench.call(ANN, r#"EVAL "for i = 1, 1e9 do redis.call('COPY', 'big', i) end" 0"#);
    assert!(bench.call(ANN, "XADD log 2 a 1").starts_with("-OOM no more room for keys and values"));
    assert!(bench.call(ANN, "XREADGROUP GROUP g ann STREAMS log >").ends_with("1-0 *2 $1 a $1 1"));
    assert_eq!(bench.call(ANN, "XACKDEL log g IDS 1 1"), "*1 :1");
}

#[test]
fn a_deleted_entry_counts_for_as_long_as_its_node_keeps_it() {
    let mut bench = Bench::start();
    bench.call(ANN, "XADD empty MAXLEN 0 1 a 1");
    bench.call(ANN, &format!("XADD other 1 a {}", "x".repeat(3000)));
    bench.call(ANN, "XADD other 2 a 1");
    bench.call(ANN, "XDEL other 1");
    assert!(bench.size_of("other") > 3000);
    bench.call(ANN, "XDEL other 2");
    assert_eq!(bench.size_of("other"), bench.size_of("empty"));
}

#[test]
fn producers_whose_time_has_passed_do_not_pile_up() {
    let mut bench = Bench::start();
    // A node would keep the entries that are trimmed.
    bench.call(ANN, "CONFIG SET stream-node-max-entries 1");
    for number in 1..=1000 {
        bench.server.set_time(number * 60_000);
        let add = |number| format!("XADD log IDMP producer{number} token MAXLEN 1 * a 1");
        bench.call(ANN, &add(number));
        if number > 1 {
            assert!(bench.call(ANN, &add(number - 1)).ends_with(&format!(" {}-0", (number - 1) * 60_000)));
        }
    }
    assert!(bench.size_of("log") < 8000);
}

#[test]
fn the_slow_log_drops_its_oldest_entries_when_they_are_too_large_together() {
    let mut bench = Bench::start();
    bench.call(ANN, "CONFIG SET slowlog-log-slower-than 0");
    for letter in b'a'..=b'z' {
        bench.call_words(ANN, &[b"CLIENT", b"SETNAME", &vec![letter; limits::SLOWLOG_BYTES as usize / 10]]);
    }
    assert_eq!(bench.call(BOB, "SLOWLOG LEN"), ":9");
}

#[test]
fn a_notification_that_is_too_slow_to_match_closes_that_subscriber_and_reaches_the_others() {
    let mut bench = Bench::start();
    let (slow, quick) = (bench.server.connect(), bench.server.connect());
    bench.call(ANN, "CONFIG SET notify-keyspace-events KA");
    bench.call(slow, &format!("PSUBSCRIBE *[{}]", "b".repeat(20_000)));
    bench.call(quick, "PSUBSCRIBE __keyspace@0__:*");
    assert_eq!(bench.call(ANN, &format!("MSET {} 1 short 2", "a".repeat(11_000))), "+OK");
    let pushes = bench
        .outputs
        .iter()
        .filter(|output| matches!(output, Output::Push { client, .. } if *client == quick));
    assert_eq!(pushes.count(), 2);
    assert!(bench.outputs.contains(&Output::Closed { client: slow }));
}
