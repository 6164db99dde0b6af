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

/// What the command on a typed line would need, such as `modules`.
pub fn lacking_for(line: &str) -> Option<&'static str> {
    if is_of_module(line.split(' ').next()?) {
        return Some("modules");
    }
    // `REPLICAOF NO ONE` asks for what is so already.
    let command = command_on(line).filter(|_| !line.to_ascii_lowercase().ends_with(" no one"))?;
    table::out_of_scope().find(|row| row.name == command.name).map(|row| row.summary)
}
