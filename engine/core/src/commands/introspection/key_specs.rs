//! What a command does to each of its keys, as COMMAND INFO and COMMAND GETKEYSANDFLAGS tell it.

use super::is_among;
use crate::Bytes;
use crate::protocol::Reply;
use crate::table::{Command, Flags};

const READS: &str = "RO access";
const REPLACES: &str = "OW update";
const TAKES: &str = "RW access delete";
const EDITS: &str = "RW access update";

/// The flags of the first key, those of the others if they differ, and the commands.
/// Any other command updates its keys if it is a write, and reads them if not.
const ACCESS: &[(&str, Option<&str>, &str)] = &[
    (
        "RO",
        None,
        "exists hexists hlen hstrlen llen memory object scard sismember strlen touch type watch xlen zcard",
    ),
    (READS, None, "xreadgroup"),
    (READS, Some(REPLACES), "copy georadius georadiusbymember sort"),
    ("RW access", None, "pfcount pfdebug"),
    ("RW access insert", Some(READS), "pfmerge"),
    (
        "RW insert",
        None,
        "append hsetnx linsert lpush lpushx pfadd rpush rpushx sadd xgroup|create xgroup|createconsumer",
    ),
    (
        EDITS,
        None,
        "decr decrby eval evalsha fcall getex getset hgetex hincrby hincrbyfloat incr incrby incrbyfloat increx \
         move setbit zincrby",
    ),
    ("RW access update variable_flags", None, "bitfield set"),
    (
        TAKES,
        None,
        "blmpop blpop brpop bzmpop bzpopmax bzpopmin getdel hgetdel lmpop lpop rpop spop zmpop zpopmax zpopmin",
    ),
    (TAKES, Some("RW insert"), "blmove brpoplpush lmove rpoplpush smove"),
    (TAKES, Some(REPLACES), "rename"),
    (TAKES, Some("OW insert"), "renamenx"),
    (
        "RW delete",
        None,
        "hdel lrem ltrim srem xautoclaim xdel xdelex xgroup|delconsumer xgroup|destroy xtrim zrem zremrangebylex \
         zremrangebyrank zremrangebyscore",
    ),
    ("RW delete variable_flags", None, "delex"),
    ("RW update delete", None, "xackdel"),
    ("RM delete", None, "del unlink"),
    (REPLACES, None, "mset msetex psetex restore setex"),
    (
        REPLACES,
        Some(READS),
        "bitop geosearchstore sdiffstore sinterstore sunionstore zdiffstore zinterstore zrangestore zunionstore",
    ),
    ("OW insert", None, "msetnx setnx"),
    ("not_key", None, "spublish ssubscribe sunsubscribe"),
];

fn access(command: &Command) -> (&'static str, Option<&'static str>) {
    let usual = if command.flags.contains(Flags::WRITE) { "RW update" } else { READS };
    let row = ACCESS.iter().find(|(.., names)| is_among(command, names));
    row.map_or((usual, None), |&(first, others, _)| (first, others))
}

fn flag_set(flags: &'static str) -> Reply {
    Reply::set(flags.split(' ').map(Reply::status))
}

/// Shard channels stand where keys would, but are none.
pub fn has_keys(command: &Command) -> bool {
    (command.keys.first > 0 || command.flags.contains(Flags::MOVABLEKEYS)) && access(command).0 != "not_key"
}

/// The flags of the key that comes at `place` among the keys in `argv`.
pub fn flags_for(command: &Command, argv: &[Bytes], place: usize) -> Reply {
    let has_option = |from: usize, word| argv.iter().skip(from).any(|argument| argument.is(word));
    flag_set(match (command.name, access(command)) {
        ("set", _) if has_option(3, "GET") => EDITS,
        ("set", _) => REPLACES,
        ("bitfield", _) if has_option(2, "SET") || has_option(2, "INCRBY") => EDITS,
        ("bitfield", _) => READS,
        ("delex", _) if argv.len() > 2 => "RW delete",
        ("delex", _) => "RM delete",
        (_, (_, Some(others))) if place > 0 => others,
        (_, (first, _)) => first,
    })
}

/// Keys that only a search finds are of type `unknown`, which tells a client to ask COMMAND GETKEYS.
pub fn specs(command: &Command) -> Vec<Reply> {
    let (keys, (first_flags, other_flags)) = (command.keys, access(command));
    let start = |at: i32| method("index", &[("index", at)]);
    let range = |flags, first: i32, last: i32| {
        let last = if last < 0 { last } else { last - first };
        spec(flags, start(first), method("range", &[("lastkey", last), ("keystep", keys.step), ("limit", 0)]))
    };
    let mut specs = match other_flags {
        _ if keys.first == 0 => Vec::new(),
        Some(others) if keys.last != keys.first => {
            vec![range(first_flags, keys.first, keys.first), range(others, keys.first + 1, keys.last)]
        }
        _ => vec![range(first_flags, keys.first, keys.last)],
    };
    let flags = other_flags.unwrap_or(first_flags);
    if let Some((at, step)) = keys.counted() {
        let counted = method("keynum", &[("keynumidx", 0), ("firstkey", 1), ("keystep", step as i32)]);
        specs.push(spec(flags, start(at as i32), counted));
    } else if command.flags.contains(Flags::MOVABLEKEYS) {
        specs.push(spec(flags, method("unknown", &[]), method("unknown", &[])));
    }
    specs
}

fn spec(flags: &'static str, begin_search: Reply, find_keys: Reply) -> Reply {
    Reply::map([("flags", flag_set(flags)), ("begin_search", begin_search), ("find_keys", find_keys)])
}

fn method(kind: &str, numbers: &[(&str, i32)]) -> Reply {
    let numbers = numbers.iter().map(|&(name, number)| (name, i64::from(number)));
    Reply::map([("type", kind.into()), ("spec", Reply::map(numbers))])
}
