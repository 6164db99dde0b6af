//! HELP, hints and completion, from the command table.

use resplay_core::{Bytes, table};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct CommandHelp {
    /// As it is typed, in capitals: `GET`, `CONFIG SET`.
    pub name: String,
    pub group: &'static str,
    pub syntax: &'static str,
    pub summary: &'static str,
}

/// In the order of their names.
pub fn command_table() -> Vec<CommandHelp> {
    let row = |(group, command): (&'static str, &table::Command)| CommandHelp {
        name: command.name.to_ascii_uppercase().replace('|', " "),
        group,
        syntax: command.syntax,
        summary: command.summary,
    };
    let mut rows: Vec<CommandHelp> = table::all().map(row).collect();
    rows.sort_unstable_by(|a, b| a.name.cmp(&b.name));
    rows
}

/// What `HELP topic` prints, or nothing if there is no such command or `@group`.
pub fn help(topic: &[Bytes]) -> Option<String> {
    let rows = command_table();
    let Some(first) = topic.first() else { return Some(overview(&rows)) };
    let is_wanted = |row: &&CommandHelp| match first.strip_prefix(b"@") {
        Some(group) => group.eq_ignore_ascii_case(row.group.as_bytes()),
        None => {
            let mut words = row.name.split(' ');
            topic.iter().all(|wanted| words.next().is_some_and(|word| wanted.is(word)))
        }
    };
    let entry = |row: &CommandHelp| {
        let usage = format!("{} {}", row.name, row.syntax);
        format!("{}\n  summary: {}\n  group: {}", usage.trim_end(), row.summary, row.group)
    };
    let entries: Vec<String> = rows.iter().filter(is_wanted).map(entry).collect();
    (!entries.is_empty()).then(|| entries.join("\n\n"))
}

fn overview(rows: &[CommandHelp]) -> String {
    let mut groups: Vec<&str> = rows.iter().map(|row| row.group).collect();
    groups.sort_unstable();
    groups.dedup();
    let groups: String = groups.into_iter().flat_map(|group| [" @", group]).collect();
    format!(
        "HELP SET      explains a command\n\
         HELP @list    lists a group of commands\n\
         3 INCR n      runs a command three times\n\
         CLEAR         empties this terminal\n\
         redis-cli --eval FILE KEY… , ARG…    runs a script file\n\n\
         Groups:{groups}"
    )
}
