//! redis-cli's ways: its prompts, what it makes of typed and pasted lines, and how it prints a reply.

mod handshake;
mod help;
mod lacking;
mod line;
mod paste;
mod print;
mod prompt;
pub(crate) mod remark;
mod scripts;
mod shape;
pub(crate) mod shell;
mod source;
pub(crate) mod tidy;
mod unprompted;

pub use handshake::is_routine;
pub use help::{CommandHelp, command_table, help};
pub(crate) use lacking::{is_of_module, lacking_for, later_feature};
pub use line::{Files, LOCALHOST, Line, MAX_REPEAT, Refusal, SERVER_CLOSED, could_not_connect, port_option};
pub use paste::{MAX_PASTE_BYTES, Paste, is_complete};
pub use print::{Cap, Style, print};
pub(crate) use prompt::Prompt;
pub use prompt::{DEFAULT_CLIENT, MAX_NAME_CHARS, is_usable_name};
pub use scripts::QuotedLua;
pub(crate) use scripts::{Script, ScriptCall};
pub(crate) use shape::{ANY_LINES, ANY_TEXT, CLOSED, Shape};
pub(crate) use source::{Source, is_comment, is_decoration};
pub(crate) use unprompted::{leading_command, unprompted_command};
