//! The values that arguments take: few, so that commands meet each other's data, and rich in edges.
//!
//! Each pool is written as one would type it in redis-cli.

use fastrand::Rng;
use resplay_core::{Bytes, split_words};

use super::grammar::{Argument, Syntax};

/// What takes an argument's place when a command is spoilt on purpose.
pub const JUNK: &str = r#""" x - + * 0 -1 1 2 -0 00 +1 " 1" "1 " 1.5 1e3 0x10 inf -inf nan ( (1 [a "a\x00b" "\xff\r\n" NX COUNT
    2147483648 -2147483649 9223372036854775807 -9223372036854775808 9223372036854775808 18446744073709551616"#;

const KEYS: &str =
    "string1 string2 list1 list2 set1 set2 hash1 hash2 sorted-set1 sorted-set2 stream1 geo1 hyperloglog1";
const MEMBERS: &str = r#"a a b b c d e 1 2 3 10 -5 300 70000 1.5 007 """#;
const VALUES: &str = r#"a b hello foobar 0 1 10 -3 1.5 3e2 " 1" "" "\xff\xf0\x00" 你好 9223372036854775807 -9223372036854775808
    abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmn"#;
const INDEXES: &str = "0 0 1 1 2 3 5 12 100 -1 -1 -2 -3 -100";
const COUNTS: &str = "0 1 1 2 2 3 5 100 -1";
const INTEGERS: &str = "0 1 2 7 -1 -9 100 255 9223372036854775807 -9223372036854775808";
const FLOATS: &str = "0 1 1 2 2 3 -1 0.1 0.2 1.5 -2.25 1e17 1e-7 3.0e3 1e308 inf -inf -0";
const SCORE_BOUNDS: &str = "-inf -inf +inf +inf 0 1 2 3 (1 (2 (3 1.5 -1 (inf";
const LEX_BOUNDS: &str = "- - + + [a [b [c (a (b (d [1 [";
const IDS: &str =
    "0 1 2 3 4 5 6 1-1 2-1 3-1 3-5 7 8 9 9999999999999 18446744073709551615-18446744073709551615";
const RANGE_IDS: &str = "- - - + + + 0 2 3 5 (1 (3-0 (5 2-1 9";
const PATTERNS: &str = r"* * a* *1 ?  s*t? [a-c] [^a]* news.* *.s* \\a [ l[ai]st[12";
const CHANNELS: &str = r#"news.sport news.art a b """#;

pub fn pick(rng: &mut Rng, pool: &str) -> Bytes {
    rng.choice(split_words(pool.as_bytes()).unwrap()).unwrap()
}

/// Far from now and from each other, so that the two servers' clocks cannot tell them apart; or else long past.
fn time(rng: &mut Rng, base: i64, unit: i64) -> Bytes {
    if rng.u8(..8) == 0 { pick(rng, "0 -1 1") } else { ((base + rng.i64(1..100_000) * 1000) * unit).into() }
}

fn key(rng: &mut Rng, group: &str) -> Bytes {
    match group {
        _ if rng.u8(..12) == 0 => pick(rng, KEYS),
        "generic" | "transactions" | "server" => pick(rng, KEYS),
        "bitmap" => key(rng, "string"),
        _ => format!("{group}{}", pick(rng, "1 1 1 2 2 3")).into(),
    }
}

pub fn value(rng: &mut Rng, syntax: &Syntax, argument: &Argument) -> Bytes {
    let (command, group) = (&*syntax.name, &*syntax.group);
    let pool = match (&*argument.name, &*argument.kind) {
        (_, "pattern" | "key")
            if command.starts_with("sort")
                && argument.token.as_deref().is_some_and(|token| token != "STORE") =>
        {
            "string* hash*->a hash*->b # nosort list* *"
        }
        ("shardchannel" | "channel", _) => CHANNELS,
        (_, "key") => return key(rng, group),
        (_, "pattern") => PATTERNS,
        ("seconds", _) => return time(rng, 0, 1),
        ("milliseconds", _) if group == "stream" => "0 1000000",
        ("milliseconds" | "ttl", _) => return time(rng, 0, 1000),
        ("unix-time-seconds", _) => return time(rng, 4_000_000_000, 1),
        ("unix-time-milliseconds", _) => return time(rng, 4_000_000_000, 1000),
        ("timeout", _) => "0 1000 1000.5",
        ("min-idle-time", _) => "0 0 0 300000",
        ("ms", _) => "0 900000",
        ("db" | "destination-db" | "index1" | "index2", _) => "0 0 1 1 16",
        ("index", _) if command == "select" => "0 0 0 1 16",
        ("cursor", _) => "0",
        ("type", _) => "string list set hash zset stream ZSET other",

        ("group", _) => "g g g h",
        ("consumer", _) => "c c d e",
        ("pid" | "iid", _) => "p q",
        ("id", _) if command == "xadd" => "1 2 3 4 5 6 7 8 9 1-* 2-* 3-* 5-* 9-* 9-* 3-5 0-1",
        ("id", _) if command == "xread" => "0 0 1 3 5 $ $ +",
        ("id", _) if command == "xreadgroup" => "> > > > 0 0 2",
        ("start" | "end", _) if group == "stream" => RANGE_IDS,
        ("threshold", _) => "0 1 2 3 4 5 7",
        ("id" | "lastid" | "last-id" | "stream-id" | "max-deleted-id", _) => IDS,

        ("min" | "max", _) if command.contains("lex") => LEX_BOUNDS,
        ("start" | "stop" | "min" | "max", "string") => [INDEXES, SCORE_BOUNDS, LEX_BOUNDS][rng.usize(..3)],
        ("min" | "max", _) => SCORE_BOUNDS,
        ("longitude", _) => "13.361389 15.087269 13.5 0 -179.99 180 116.4074",
        ("latitude", _) => "38.115556 37.502669 38 0 85.05 -85 39.9042",
        ("radius" | "width" | "height", _) => "0 1 100 200 400 9000 40000",
        ("encoding", _) => "u1 u4 u8 i5 i8 i16 u63 i64 u64",
        ("offset", _) if command.starts_with("bitfield") => "0 3 8 21 #0 #1 #3",
        ("bit" | "value", _) if group == "bitmap" && !command.starts_with("bitfield") => "0 1",
        ("count", _) if command == "spop" => "0 1000",
        (
            "count" | "limit" | "len" | "num-matches" | "min-match-len" | "entries-read" | "entries-added",
            _,
        ) => COUNTS,
        ("index" | "start" | "stop" | "end" | "offset" | "rank", _) => INDEXES,
        ("member" | "member1" | "member2" | "element" | "pivot" | "field", _) => MEMBERS,
        ("increment" | "score", _) if group == "sorted-set" => FLOATS,
        (_, "double") => FLOATS,
        (_, "integer") => INTEGERS,
        _ => VALUES,
    };
    pick(rng, pool)
}
