//! redis-cli's ways: its prompts, what it makes of a typed line, and how it prints a reply.

mod line;
mod print;
mod prompt;
mod source;

pub use line::{Files, Line, MAX_REPEAT, Refusal};
pub use print::{Cap, Style, print};
pub(crate) use prompt::Prompt;
pub use prompt::{DEFAULT_CLIENT, MAX_NAME_CHARS, is_usable_name};
pub use source::is_complete;
pub(crate) use source::{Source, is_comment, is_decoration};
