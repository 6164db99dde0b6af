//! The command table. Dispatch, queue-time checks, what a script may call, help and completion all read it.
//!
//! The rows stand beside their handlers, in the files under `commands/`.

mod args;
mod command;
mod flags;

use std::sync::LazyLock;

pub(crate) use args::Args;
pub(crate) use command::Handler;
pub use command::{Command, Keys};
pub use flags::Flags;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::Bytes;
use crate::commands::{GROUPS, OUT_OF_SCOPE};
use crate::error::{Error, Result, until_nul};

/// No command's name, with its subcommand's, is longer.
const NAME_BYTES: usize = 48;
const SLOTS: usize = 2048;
/// Redis quotes this much of what it does not know.
const QUOTED_BYTES: usize = 128;

/// A hash table that ignores letter case. It has well over twice as many slots as there are rows.
static BY_NAME: LazyLock<Vec<Option<&Command>>> = LazyLock::new(|| {
    let mut slots = vec![None; SLOTS];
    for command in all().map(|(_, command)| command).chain(out_of_scope()) {
        let slot = slot_for(&slots, command.name.as_bytes());
        slots[slot] = Some(command);
    }
    slots
});

/// The slot of the row with this name, or else the empty one where it would go.
fn slot_for(slots: &[Option<&Command>], name: &[u8]) -> usize {
    let mut slot = 0;
    for byte in name {
        slot = (slot * 33 + usize::from(byte | 0x20)) % SLOTS;
    }
    while slots[slot].is_some_and(|command| !command.name.as_bytes().eq_ignore_ascii_case(name)) {
        slot = (slot + 1) % SLOTS;
    }
    slot
}

/// Every row, with the name of its group as COMMAND DOCS gives it.
pub fn all() -> impl Iterator<Item = (&'static str, &'static Command)> {
    GROUPS.iter().flat_map(|&(group, commands)| commands.iter().map(move |command| (group, command)))
}

/// The commands of Redis that only answer that they are not supported. A summary names the missing feature.
pub fn out_of_scope() -> impl Iterator<Item = &'static Command> {
    OUT_OF_SCOPE.iter().copied().flatten()
}

/// Finds a row by its name in any letter case, such as `GET` or `config|set`.
pub fn find(name: &[u8]) -> Option<&'static Command> {
    let slots = &BY_NAME[..];
    if name.len() > NAME_BYTES { None } else { slots[slot_for(slots, name)] }
}

/// A command that exists, with a number of arguments that it accepts.
#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub(crate) struct Request {
    pub command: &'static Command,
    pub argv: Vec<Bytes>,
}

/// The row for what a client sent, if it has one.
pub fn row_for(argv: &[Bytes]) -> Option<&'static Command> {
    resolve(argv).ok()
}

/// Finds the row for what a client sent, going down into a subcommand.
pub(crate) fn resolve(argv: &[Bytes]) -> Result<&'static Command> {
    let name = argv.first().map_or(&[][..], |name| name);
    let command =
        find(name).filter(|command| !command.is_subcommand).ok_or_else(|| unknown_command(name, argv))?;
    match argv.get(1) {
        Some(word) if command.has_subcommands => find(&[name, b"|", word].concat()).ok_or_else(|| {
            let advice = format!("'. Try {} HELP.", command.name.to_ascii_uppercase());
            Error::quoting("ERR unknown subcommand '", head(word, QUOTED_BYTES), &advice)
        }),
        _ => Ok(command),
    }
}

fn unknown_command(name: &[u8], argv: &[Bytes]) -> Error {
    let mut quoted = Vec::new();
    for argument in argv.iter().skip(1) {
        let Some(room @ 1..) = QUOTED_BYTES.checked_sub(quoted.len()) else { break };
        quoted.extend([b"'", head(argument, room), b"' "].concat());
    }
    let introduction: &[u8] = if quoted.is_empty() { b"'" } else { b"', with args beginning with: " };
    [b"ERR unknown command '", head(name, QUOTED_BYTES), introduction, &quoted].concat().into()
}

fn head(word: &[u8], length: usize) -> &[u8] {
    until_nul(&word[..word.len().min(length)])
}
