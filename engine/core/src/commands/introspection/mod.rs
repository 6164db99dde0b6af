//! What the server tells about itself: its commands, figures, memory and slow commands.

mod arguments;
mod categories;
pub mod command;
pub mod info;
mod key_specs;
pub mod memory;
pub mod slow;

pub use categories::CATEGORIES;

use crate::table::Command;

/// Whether one of the words in `names` is the command's name, or its container's.
fn is_among(command: &Command, names: &str) -> bool {
    names.split(' ').any(|name| name == command.name || Some(name) == command.parent())
}
