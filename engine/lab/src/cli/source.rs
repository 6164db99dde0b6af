//! Text as people save or paste it, cut into lines, and the commands that span several of them.

use std::collections::{BTreeMap, BTreeSet};

use resplay_core::{UnbalancedQuotes, split_words};

use super::tidy::{BLANKS, Quoting, is_coloured, plain, without_colours};
use super::{DEFAULT_CLIENT, Prompt};

pub struct Source {
    /// For telling what each line is: with no BOM and no line ending, and [tidied](Quoting::tidy) each by itself.
    /// That may spoil one inside a quote that opened further up, so copy text from [`Self::written`].
    pub lines: Vec<String>,
    /// The lines that tidying changed, as they were.
    untidy: BTreeMap<usize, String>,
    /// Those that a terminal coloured.
    coloured: BTreeSet<usize>,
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
        let mut source = Self { lines: Vec::new(), untidy: BTreeMap::new(), coloured: BTreeSet::new() };
        for written in text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
            let uncoloured = is_coloured(written).then(|| without_colours(written));
            let line = uncoloured.as_deref().unwrap_or(written).trim_start_matches('\u{feff}');
            let line = Quoting::Command.tidy(line);
            source.coloured.extend(uncoloured.map(|_| source.lines.len()));
            if line != written {
                source.untidy.insert(source.lines.len(), written.into());
            }
            source.lines.push(line);
        }
        source
    }

    /// Every line, byte for byte.
    pub fn written(&self) -> impl Iterator<Item = &str> {
        (0..self.lines.len()).map(|index| self.written_at(index))
    }

    fn written_at(&self, index: usize) -> &str {
        self.untidy.get(&index).unwrap_or(&self.lines[index])
    }

    /// The line at `index` as it was written, less the indentation and colours that it shares with that at `parent`.
    pub fn continued(&self, index: usize, parent: usize) -> String {
        let line = self.less_colours(index, parent);
        let shared = line.chars().zip(self.lines[parent].chars());
        let indentation = shared.take_while(|&(own, parents)| plain(own) == parents && own.is_whitespace());
        line[indentation.map(|(own, _)| own.len_utf8()).sum::<usize>()..].into()
    }

    fn less_colours(&self, index: usize, parent: usize) -> String {
        let line = self.written_at(index);
        if self.coloured.contains(&parent) { without_colours(line) } else { line.into() }
    }

    /// Reads on from `first`, the end of the line at `index`, for as long as a quote is open.
    /// It stops at the next prompt of the same `client`, so that one stray quote does not swallow a session.
    /// With no prompt the text was typed and not copied, so the spaces around its line breaks are all meant.
    pub fn command(&self, index: usize, first: &str, client: Option<&str>) -> Typed {
        let mut text = String::from(first);
        let mut end = index + 1;
        let mut open = open_quote(first);
        while let Some(quote) = open.filter(|_| end < self.lines.len()) {
            let line = match client {
                Some(client) if self.has_prompt_of(end, client) => break,
                Some(_) => self.continued(end, index),
                None => self.less_colours(end, index),
            };
            let line = Quoting::Command.tidy(&format!("{quote}{line}"));
            text.extend(["\n", &line[1..]]);
            if line[1..].contains(quote) {
                open = open_quote(&line);
            }
            end += 1;
        }
        // Some terminals pad every line that is copied, which shows after the closing quote too.
        if client.is_some() && text.lines().all(|line| line.is_empty() || line.ends_with(BLANKS)) {
            text = text.lines().map(str::trim_ascii_end).collect::<Vec<_>>().join("\n");
        }
        text.truncate(text.trim_ascii_end().len());
        Typed { text, end, is_closed: open.is_none() }
    }

    fn has_prompt_of(&self, index: usize, client: &str) -> bool {
        let line = self.lines[index].trim_start();
        let prompt = if client == DEFAULT_CLIENT { Prompt::find(line) } else { Prompt::of_redis_cli(line) };
        // In a script, a line may well start with the operator `>`.
        prompt.is_some_and(|prompt| [client, DEFAULT_CLIENT].contains(&prompt.client))
            && !line.starts_with('>')
    }
}

fn open_quote(line: &str) -> Option<char> {
    let is_open = |line: &str| split_words(line.as_bytes()) == Err(UnbalancedQuotes::Unclosed);
    (line.contains(['"', '\'']) && is_open(line))
        .then(|| if is_open(&format!("{line}\n\"")) { '\'' } else { '"' })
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
