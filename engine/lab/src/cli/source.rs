//! Text as people save or paste it, cut into lines, and the commands that span several of them.

use resplay_core::{UnbalancedQuotes, split_words, table};

use super::{DEFAULT_CLIENT, Prompt};

pub struct Source {
    /// With no BOM, no line ending, no colour code and no no-break space.
    pub lines: Vec<String>,
}

/// A command as it was typed, with the line breaks inside its quotes.
pub struct Typed {
    pub text: String,
    /// The index of the line after its last.
    pub end: usize,
    pub is_closed: bool,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
        let clean = |line: &str| {
            without_colours(line).trim_start_matches('\u{feff}').replace(['\u{a0}', '\u{202f}'], " ")
        };
        Self { lines: lines.map(clean).collect() }
    }

    /// The line at `index`, less trailing spaces and as much of the indentation of the line at `parent` as it has.
    pub fn dedented(&self, index: usize, parent: usize) -> &str {
        let line = self.lines[index].trim_ascii_end();
        let shared = line.chars().zip(self.lines[parent].chars());
        let indentation = shared.take_while(|(own, parents)| own == parents && own.is_whitespace());
        &line[indentation.map(|(own, _)| own.len_utf8()).sum::<usize>()..]
    }

    /// Reads on from `first`, the end of the line at `index`, for as long as a quote is open.
    /// It stops at the next prompt of the same `client`, so that one stray quote does not swallow a session.
    /// With no prompt the text was typed and not copied, so the spaces around its line breaks are meant.
    pub fn command(&self, index: usize, first: &str, client: Option<&str>) -> Typed {
        let mut text = String::from(if client.is_some() { first.trim_ascii_end() } else { first });
        let mut end = index + 1;
        let mut open = open_quote(first);
        while let Some(quote) = open.filter(|_| end < self.lines.len()) {
            let line = if client.is_some() { self.dedented(end, index) } else { &self.lines[end] };
            let is_prompt = |client| Prompt::find(line).is_some_and(|next| next.client == client);
            // In a script, a line may well start with the operator `>`.
            if client.is_some_and(|client| is_prompt(client) || is_prompt(DEFAULT_CLIENT))
                && !line.trim_start().starts_with('>')
            {
                break;
            }
            text.extend(["\n", line]);
            if line.contains(quote) {
                open = open_quote(&format!("{quote}{line}"));
            }
            end += 1;
        }
        text.truncate(text.trim_ascii_end().len());
        Typed { text, end, is_closed: open.is_none() }
    }
}

/// Drops the codes that set a colour, and those that clear the rest of the line, which `grep` puts after each.
fn without_colours(line: &str) -> String {
    let mut parts = line.split("\x1b[");
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let after_numbers = part.trim_start_matches(|character| matches!(character, '0'..='9' | ';' | ':'));
        text.extend(after_numbers.strip_prefix(['m', 'K']).map_or(["\x1b[", part], |rest| ["", rest]));
    }
    text
}

fn open_quote(line: &str) -> Option<char> {
    let is_open = |line: &str| split_words(line.as_bytes()) == Err(UnbalancedQuotes::Unclosed);
    (line.contains(['"', '\'']) && is_open(line))
        .then(|| if is_open(&format!("{line}\n\"")) { '\'' } else { '"' })
}

/// The first word of `line`, if it is the name of a command.
pub fn leading_command(line: &str) -> Option<&str> {
    line.split_whitespace().next().filter(|word| table::find(word.as_bytes()).is_some())
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// Lines that come along with a copied session and say nothing about the server: a Markdown fence, and
/// redis-cli's notes that it is listening or that a command was slow.
pub fn is_decoration(line: &str) -> bool {
    let line = line.trim();
    let seconds = line.strip_prefix('(').and_then(|line| line.strip_suffix("s)"));
    line.is_empty()
        || line.starts_with("```")
        || line.starts_with("Reading messages... (press Ctrl-C")
        || seconds.is_some_and(|seconds| seconds.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}
