//! Knows the commands that belong to what Resplay does not have.

use resplay_core::table;

use super::remark::command_on;

const MODULES: [&str; 14] = [
    "json",
    "bf",
    "cf",
    "cms",
    "topk",
    "tdigest",
    "ft",
    "ts",
    "graph",
    "ai",
    "rg",
    "cl",
    "search",
    "timeseries",
];

/// Whether `name` is that of a command of one of the well-known modules.
pub fn is_of_module(name: &str) -> bool {
    name.split_once('.').is_some_and(|(module, command)| {
        MODULES.iter().any(|known| known.eq_ignore_ascii_case(module))
            && command.starts_with(|first: char| first.is_ascii_alphabetic())
    })
}

/// The part of Redis that the command belongs to, if Resplay is yet to have it. The server answers as a lone Redis.
pub fn later_feature(name: &str) -> Option<&'static str> {
    match &*name.to_ascii_lowercase() {
        "sentinel" => Some("Sentinel"),
        "cluster" | "asking" | "readonly" | "readwrite" => Some("Cluster"),
        _ => None,
    }
}

/// What the command on a typed line would need, such as `modules`.
pub fn lacking_for(line: &str) -> Option<&'static str> {
    if is_of_module(line.split(' ').next()?) {
        return Some("modules");
    }
    let command = command_on(line)?;
    table::out_of_scope().find(|row| row.name == command.name).map(|row| row.summary)
}
