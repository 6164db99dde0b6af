//! Finds the commands in what was typed or pasted into a terminal.

use super::{Prompt, Source, is_comment, is_decoration, leading_command, unprompted_command};

/// The most text that a terminal takes at once, or holds while it waits for a reply.
pub const MAX_PASTE_BYTES: usize = 1 << 20;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Paste {
    /// A command has several lines if it has a line break inside quotes.
    pub commands: Vec<String>,
    /// The index of each command's first line.
    pub starts: Vec<usize>,
    /// How many lines had no prompt in a block that has prompts, and so were taken for copied output.
    pub skipped: u32,
    /// The indexes of the lines that had no prompt either, but look like commands.
    pub unprompted: Vec<usize>,
    /// The text ends inside quotes.
    pub is_open: bool,
}

impl Paste {
    pub fn read(text: &str) -> Self {
        let source = Source::new(text);
        let has_prompts = has_prompts(&source);
        let (mut paste, mut index) = (Self::default(), 0);
        while let Some(line) = source.lines.get(index) {
            let typed = match Prompt::find(line) {
                _ if is_comment(line) || is_decoration(line) => None,
                Some(prompt) if prompt.is_blank() => None,
                Some(prompt) => Some(source.command(index, prompt.rest, Some(prompt.client))),
                None if has_prompts => {
                    match unprompted_command(line) {
                        Some(_) => paste.unprompted.push(index),
                        None => paste.skipped += 1,
                    }
                    None
                }
                None => Some(source.command(index, line.trim_start(), None)),
            };
            paste.starts.extend(typed.as_ref().map(|_| index));
            index = typed.as_ref().map_or(index + 1, |typed| typed.end);
            if let Some(typed) = typed {
                paste.is_open = !typed.is_closed && index == source.lines.len();
                paste.commands.push(typed.text);
            }
        }
        paste
    }
}

/// A line inside a command's quotes is no prompt, whatever it looks like. An apostrophe in a title opens none.
fn has_prompts(source: &Source) -> bool {
    let mut index = 0;
    while let Some(line) = source.lines.get(index) {
        if Prompt::find(line).is_some() {
            return true;
        }
        index =
            if leading_command(line).is_some() { source.command(index, line, None).end } else { index + 1 };
    }
    false
}

/// Whether Enter should send `text`. While a quote is open it adds a line instead.
pub fn is_complete(text: &str) -> bool {
    text.len() > MAX_PASTE_BYTES || !Paste::read(text).is_open
}
