//! A command's ACL categories, which mostly follow from its flags and its group.

use super::is_among;
use crate::table::{Command, Flags};

/// In the order that Redis lists them.
pub const CATEGORIES: &str = "keyspace read write set sortedset list hash string array bitmap hyperloglog geo \
                              stream pubsub admin fast slow blocking dangerous connection transaction scripting";

pub fn of(group: &str, command: &Command) -> impl Iterator<Item = &'static str> {
    let has = |flag| command.flags.contains(flag);
    let is = |names| is_among(command, names);
    let is_bare_container = command.has_subcommands && command.name != "command";
    let group = if is_bare_container { "" } else { group };
    CATEGORIES.split(' ').filter(move |&category| match category {
        "keyspace" => {
            (group == "generic" && !is("sort sort_ro wait waitaof")) || is("dbsize flushall flushdb swapdb")
        }
        "read" => has(Flags::READONLY) && group != "scripting",
        "write" => has(Flags::WRITE),
        "set" | "list" => group == category || is("sort sort_ro"),
        "sortedset" => group == "sorted-set" || is("sort sort_ro"),
        "pubsub" => has(Flags::PUBSUB),
        "admin" => has(Flags::ADMIN) || is("lastsave role"),
        "fast" => has(Flags::FAST),
        "slow" => !has(Flags::FAST),
        "blocking" => has(Flags::BLOCKING),
        "dangerous" => {
            has(Flags::ADMIN) || is("lastsave role flushall flushdb swapdb info keys restore sort sort_ro")
        }
        "connection" => group == category || is("command wait waitaof"),
        "transaction" => group == "transactions",
        _ => group == category,
    })
}
