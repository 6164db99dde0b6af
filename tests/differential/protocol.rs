//! Inline commands and broken protocol, whole and split at every byte.

use resplay_core::{Activity, Options, Output, Server};
use resplay_tests::redis::{Connection, Redis};

/// Follows each case, to show whether the connection lived through it.
const PROBE: &[u8] = b"*1\r\n$4\r\nPING\r\n";

const CASES: &[&[u8]] = &[
    b"PING\r\n",
    b"PING\n",
    b"\r\n\n \t \r\n",
    b"ECHO a\rb\r\n",
    b"  ECHO\ta  \r\n",
    b"ECHO a\r\r\n",
    b"\x0bECHO \x0ca\x0bb\x0c\r\n",
    b"ECHO \"a b\\x41\\xZZ\\n\\q\"\r\n",
    b"ECHO 'a\\'b\\n'\r\n",
    b"ECHO a\"b c\"\r\n",
    b"ECHO \"\"\r\n",
    b"\"\"\r\n",
    b"ECHO \"a\"\x0b\r\n",
    b"ECHO \"a\r\n",
    b"ECHO 'a\r\n",
    b"ECHO \"a\"b\r\n",
    b"ECHO 'a''b'\r\n",
    b"ECHO \"a\\\r\n",
    b"ECHO \"\\x4\"\r\n",
    b"ECHO \xff\xa0\x85\r\n",
    b"ECHO a\0b\r\n",
    b"\0\r\n",
    b"ECHO \"\\x00\"\r\n",
    b"$4\r\nPING\r\n",
    b"+OK\r\n",
    b"QUIT\r\n",
    b"POST / HTTP/1.1\r\n",
    b"*0\r\n",
    b"*-1\r\n",
    b"*-5\r\n",
    b"*\r\n",
    b"*x\r\n",
    b"*01\r\n",
    b"*+1\r\n",
    b"* 1\r\n",
    b"*1 \r\n",
    b"*-0\r\n",
    b"*1.0\r\n",
    b"*2147483648\r\n",
    b"*99999999999999999999\r\n",
    b"*-9223372036854775808\r\n",
    b"*1\n$4\nPING\n",
    b"*1\rx$4\rxPINGxx",
    b"*1\0\r\n",
    b"*1\r\n+PING\r\n",
    b"*1\r\n:1\r\n",
    b"*1\r\n*1\r\n",
    b"*1\r\n\r\n",
    b"*1\r\n\n\r\n",
    b"*1\r\n\0\r\n",
    b"*1\r\n\xff\r\n",
    b"*1\r\n$\r\n",
    b"*1\r\n$x\r\n",
    b"*1\r\n$-1\r\n",
    b"*1\r\n$04\r\nPING\r\n",
    b"*1\r\n$536870913\r\n",
    b"*1\r\n$4\0\r\n",
    b"*1\r\n$0\r\n\r\n",
    b"*1\r\n$3\r\nPING\r\n",
    b"*1\r\n$5\r\nPING\r\n",
    b"*2\r\n$4\r\nECHO\r\n",
    b"*2\r\n$4\r\nECHO\r\n$4\r\n\r\n\0*\r\n",
    b"PING\r\n*1\r\n$4\r\nPING\r\nPING\r\n*x\r\n",
    b"MULTI\r\nINCR n\r\n*1\r\nx\r\n",
    b"SUBSCRIBE a\r\n\"\r\n",
];

fn ours(parts: &[&[u8]]) -> String {
    let mut server = Server::new(Options::default());
    let client = server.connect();
    for part in parts {
        server.receive(client, part);
        assert_eq!(server.run(u64::MAX), Activity::Idle);
    }
    let replies = std::iter::from_fn(|| server.poll()).filter_map(|output| match output {
        Output::Reply { bytes, .. } => Some(bytes.escape_ascii().to_string()),
        _ => None,
    });
    replies.collect()
}

fn theirs(redis: &Redis, side: &mut Connection, parts: &[&[u8]]) -> String {
    let mut connection = redis.connect().unwrap();
    for part in parts {
        // This fails if Redis has hung up, and the replies then show it.
        let _ = connection.send_bytes(part);
        // Each answer takes a turn of Redis's loop: to accept the connection, to read this part alone, to reply.
        for _ in 0..3 {
            side.call(&["PING"]).unwrap();
        }
    }
    connection.finish().unwrap().escape_ascii().to_string()
}

/// Resplay's answer never depends on the split. Redis 8.8's does in one way: if an argument's header is broken
/// and comes later than the array's, it falls silent for ever where it would have given the protocol error.
fn difference(redis: &Redis, side: &mut Connection, parts: &[&[u8]], unsplit: &str) -> Option<String> {
    let (ours, theirs) = (ours(parts), theirs(redis, side, parts));
    let fell_silent =
        unsplit.strip_prefix(&theirs).is_some_and(|rest| rest.starts_with("-ERR Protocol error"));
    (ours != unsplit || (theirs != unsplit && !fell_silent))
        .then(|| format!("\n  Redis, unsplit: {unsplit}\n  Redis: {theirs}\n  ours:  {ours}"))
}

#[test]
fn requests_get_the_same_replies_wherever_they_are_split() {
    let redis = Redis::start().unwrap();
    let side = &mut redis.connect().unwrap();
    let first_difference = |case: &&[u8]| {
        let bytes = [case, PROBE].concat();
        let unsplit = theirs(&redis, side, &[&bytes]);
        (0..=case.len()).find_map(|at| {
            let difference = difference(&redis, side, &[&bytes[..at], &bytes[at..]], &unsplit)?;
            Some(format!("{} split at {at}{difference}", case.escape_ascii()))
        })
    };
    let differences: Vec<String> = CASES.iter().filter_map(first_difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_line_that_never_ends_is_refused_at_the_same_length() {
    let redis = Redis::start().unwrap();
    let side = &mut redis.connect().unwrap();
    for start in ["P", "*", "\0\n", "*\0\r\n"] {
        for length in [65_536, 65_537] {
            let bytes = [start, &"1".repeat(length - start.len())].concat();
            let parts: Vec<&[u8]> = bytes.as_bytes().chunks(8000).collect();
            assert_eq!(ours(&parts), theirs(&redis, side, &parts), "{start:?} and {length} bytes");
        }
    }
}
