//! Opening what a real Redis's MONITOR printed.

use std::fmt::Write;

use resplay_lab::limits::MONITOR_LOG;
use resplay_lab::transcript::{MonitorLimits, MonitorLog, Transcript};

/// The same clients at the same work, recorded with `redis-cli monitor` from three versions of Redis.
const REDIS_8: &str = include_str!("samples/monitor-8.8.0.log");
const REDIS_7: &str = include_str!("samples/monitor-7.0.4.log");
const REDIS_6: &str = include_str!("samples/monitor-6.2.6.log");

fn read(log: &str) -> MonitorLog {
    MonitorLog::read(log, MONITOR_LOG).unwrap().unwrap()
}

fn problem(log: &str) -> String {
    MonitorLog::read(log, MONITOR_LOG).unwrap_err().to_string()
}

/// Of commands within one millisecond, each with the port that it came from.
fn log_of<Text: AsRef<str>>(commands: impl IntoIterator<Item = (u32, Text)>) -> String {
    let mut log = String::new();
    for (port, command) in commands {
        writeln!(
            log,
            "1800000000.000001 [0 127.0.0.1:{port}] \"{}\"",
            command.as_ref().replace(' ', "\" \"")
        )
        .unwrap();
    }
    log
}

fn steps(log: &str) -> Vec<String> {
    read(log).transcript.lines().skip(4).map(String::from).collect()
}

/// Every line that is printed when the log is played, and then the steps in `more`.
fn played(log: &str, more: &str) -> Vec<String> {
    let transcript = Transcript::parse(&(read(log).transcript + more)).unwrap();
    let printed = transcript.play_here().unwrap().into_iter().flatten();
    printed
        .flat_map(|(client, lines)| lines.into_iter().map(move |line| format!("{client}< {line}")))
        .collect()
}

fn seen_by(client: &str, printed: &[String]) -> String {
    let own = printed.iter().filter_map(|line| line.strip_prefix(client)?.strip_prefix("< "));
    own.collect::<Vec<_>>().join(" | ")
}

#[test]
fn a_log_leaves_the_data_that_redis_was_left_with() {
    let look = "me> MGET bytes brief\nme> SELECT 5\nme> GET elsewhere\nme> SELECT 3\n\
                me> MGET queued unknown known function never worked\n";
    for (log, function) in [(REDIS_8, r#""2""#), (REDIS_7, r#""2""#), (REDIS_6, "(nil)")] {
        let printed = played(log, look);
        let expected = format!(
            r#"1) "\x00\xff\n\"\\\a'" | 2) "again" | OK | "2" | OK | 1) "3" | 2) "2" | 3) "4" | 4) {function} | 5) (nil) | 6) "2""#
        );
        assert_eq!(seen_by("me", &printed), expected);
        let errors: Vec<_> = printed.iter().filter(|line| line.contains("(error)")).collect();
        assert_eq!(errors, ["client-1< (error) NOSCRIPT No matching script. Please use EVAL."]);
    }
}

#[test]
fn clients_keep_their_names_and_their_timing() {
    let log = read(REDIS_8);
    assert_eq!((log.unknown_scripts, log.lines_that_fit), (3, None));
    assert!(log.transcript.contains("@start 1798711756607\n@pause\nclient-1> SELECT 3\n"));
    assert!(log.transcript.contains("shop-web> HELLO 3 SETNAME shop:web\n"));
    assert!(log.transcript.contains("go-redis-8> SET brief x PX 100\n@wait 307ms\n"));
    let named = ["CLIENT SETNAME app", "CLIENT SETNAME app", "CLIENT SETNAME app-2", "CLIENT SETNAME <>"];
    let names =
        steps(&log_of((1..).zip(named))).into_iter().map(|step| step.split('>').next().unwrap().to_string());
    assert_eq!(names.collect::<Vec<_>>(), ["app", "app-2", "app-2-3", "client-4"]);
}

#[test]
fn a_client_that_waits_holds_up_no_later_command() {
    let printed = played(REDIS_8, "");
    assert_eq!(seen_by("client-3", &printed), r#"OK | 1) "jobs" | 2) "new" | (nil) | (integer) 1"#);
    assert_eq!(seen_by("unix-waiter", &printed), r#"1) "mail" | 2) "letter""#);
    for subscriber in ["client-4", "unix-subscriber"] {
        assert!(seen_by(subscriber, &printed).contains(r#""message" | 2) "news""#), "{subscriber}");
    }
    let reused = [
        "SUBSCRIBE a b",
        "PSUBSCRIBE c",
        "PING",
        "UNSUBSCRIBE",
        "PUNSUBSCRIBE c",
        "XREAD STREAMS s 0",
        "GET k",
    ];
    assert_eq!(steps(&log_of(reused.map(|it| (1, it)))), reused.map(|it| format!("client-1> {it}")));
}

#[test]
fn idle_connections_are_left_out_unless_there_are_no_others() {
    let log = log_of([(1, "PING"), (2, "PING"), (1, "INFO"), (2, "GET k")]);
    assert_eq!(steps(&log), ["client-2> PING", "client-2> GET k"]);
    assert_eq!(steps(&log_of([(1, "PING")])), ["client-1> PING"]);
}

#[test]
fn no_password_is_kept() {
    let commands = [
        "auth secret",
        "AUTH ann secret",
        "HELLO 3 SETNAME auth AUTH ann secret auth setname secret",
        "CONFIG SET requirepass secret",
        "ACL SETUSER ann >secret",
        "MIGRATE host 1 k 0 5 AUTH2 ann secret",
    ];
    let log = format!(
        "$ redis-cli -a secret\n127.0.0.1:6379> AUTH secret\nOK\n{}",
        log_of(commands.map(|it| (1, it)))
    );
    assert_eq!(steps(&log), ["auth> HELLO 3 SETNAME auth", "auth> MIGRATE host 1 k 0 5"]);
}

#[test]
fn a_log_reads_the_same_however_it_was_copied() {
    let prefixed =
        |prefix: &str| REDIS_8.lines().map(|line| format!("{prefix}{line}\r\n")).collect::<String>();
    for copy in [
        format!("\u{feff}{}", prefixed("").trim_start_matches("OK\r\n")),
        format!("Connected to localhost.\nEscape character is '^]'.\nMONITOR\n{}", prefixed("+")),
        format!(
            "Friday's \"bug\"\n\n```\n127.0.0.1:6379> monitor\n{}^C\n(4.02s)\n127.0.0.1:6379>\n```",
            prefixed("  ")
        ),
        format!("ann@mac ~ % redis-cli monitor\n{REDIS_8}Error: Server closed the connection\n"),
        format!("1:42508] \"INCR\" \"queued\"\n{REDIS_8}1798711758.000000 [0 127.0.0.1:1] \"SET\" \"k\" \"v"),
        format!("{REDIS_8}1798711758.000000 [0 127."),
    ] {
        assert_eq!(read(&copy).transcript, read(REDIS_8).transcript, "{copy}");
    }
}

#[test]
fn a_log_may_start_in_a_script_and_end_in_a_transaction() {
    let log = format!("1800000000.000000 [0 lua] \"INCR\" \"n\"\n{}", log_of([(1, "MULTI"), (1, "INCR n")]));
    assert_eq!(steps(&log), ["lua> INCR n", "client-2> MULTI", "client-2> INCR n", "client-2> EXEC"]);
}

#[test]
fn a_line_that_cannot_be_played_is_named() {
    for wrapped in
        [REDIS_8.replacen("INCR\" \"unk", "INCR\" \"un\nk", 1), REDIS_8.replacen(" \"unk", "\nk", 1)]
    {
        let line = if wrapped.contains("un\nk") { 6 } else { 7 };
        assert!(problem(&wrapped).starts_with(&format!("line {line}: this is not a whole line")));
    }
    assert_eq!(
        problem(&REDIS_8.replace("[5 ", "[16 ")),
        "line 7: this is in database 16, and Resplay has 16"
    );
    let set = |bytes| log_of([(1, format!("SET k {}", "v".repeat(bytes)))]);
    assert_eq!(problem(&set(1 << 20)), "line 1: a command has 1048576 bytes at most");
    assert_eq!(played(&set((1 << 20) - 8), ""), ["client-1< OK"]);
}

#[test]
fn a_transcript_that_shows_monitor_is_no_log() {
    let line = log_of([(1, "PING")]);
    for text in [
        format!("ann> MONITOR\nOK\nann> PING\n{line}"),
        format!("redis> MONITOR\nOK\nbob> PING\nPONG\nredis< {line}"),
        format!("@version 2\nredis> MONITOR\nOK\nredis> PING\n{line}"),
        "127.0.0.1:6379> GET k\n\"v\"".into(),
    ] {
        assert!(MonitorLog::read(&text, MONITOR_LOG).unwrap().is_none(), "{text}");
    }
}

#[test]
fn thousands_of_connections_take_turns_at_the_terminals() {
    let visits = (10..3010).map(|port| (port, "INCR n"));
    // More connections than there are terminals are open at once, and each comes back.
    let pool = (0..200).map(|turn| (5000 + turn % 100, "INCR n"));
    let first = [(1, "SUBSCRIBE news"), (2, "BLPOP jobs 0"), (3, "MULTI")];
    let last = [(3, "PUBLISH news hi"), (3, "RPUSH jobs a"), (3, "GET n"), (3, "EXEC")];
    let printed = played(&log_of(first.into_iter().chain(visits).chain(pool).chain(last)), "");
    assert!(seen_by("client-1", &printed).ends_with(r#"3) "hi""#));
    assert_eq!(seen_by("client-2", &printed), r#"1) "jobs" | 2) "a""#);
    assert!(seen_by("client-3", &printed).ends_with(r#"3) "3200""#));
}

#[test]
fn a_long_log_is_opened_as_far_as_it_fits() {
    let log = log_of([(1, "INCR n"); 100]);
    let bytes = log.len() / 10;
    for (limits, expected) in [
        (MonitorLimits { steps: 11, ..MONITOR_LOG }, 10),
        (MonitorLimits { bytes: bytes + 1, ..MONITOR_LOG }, 10),
        // The cut falls between two words, and leaves what looks like a whole command.
        (MonitorLimits { bytes: bytes - 5, ..MONITOR_LOG }, 9),
    ] {
        let opened = MonitorLog::read(&log, limits).unwrap().unwrap();
        assert_eq!(opened.lines_that_fit, Some(expected));
        assert_eq!(opened.transcript.matches("INCR").count(), expected);
    }
}
