//! Removes what copying adds to text: a terminal's colour codes, and a web page's no-break spaces. What stands
//! inside quotes is the user's data, and stays as it is.

const NO_BREAK_SPACES: [char; 2] = ['\u{a0}', '\u{202f}'];
const QUOTES: [char; 2] = ['"', '\''];
pub const BLANKS: [char; 2] = [' ', '\t'];

/// Whose rules say where quotes open and close.
#[derive(Clone, Copy)]
pub enum Quoting {
    /// redis-cli's, where a quote may open in the middle of a word.
    Command,
    /// The same, but for the apostrophes of error messages.
    Output,
    Lua,
}

impl Quoting {
    /// Also drops the blanks before each line break that is outside quotes.
    pub fn tidy(self, text: &str) -> String {
        if text.is_ascii() && !text.contains('\x1b') && !text.contains('\n') {
            return text.into();
        }
        let (mut tidied, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(character) = rest.chars().next() {
            let length = if let Some(length) = self.quoted_length(&tidied, rest) {
                tidied.push_str(&rest[..length]);
                length
            } else if let Some(length) = colour_length(rest) {
                length
            } else {
                if character == '\n' {
                    tidied.truncate(tidied.trim_end_matches(BLANKS).len());
                }
                tidied.push(plain(character));
                character.len_utf8()
            };
            rest = &rest[length..];
        }
        tidied
    }

    /// Of the quoted text that `rest` starts with, if it starts with any.
    fn quoted_length(self, before: &str, rest: &str) -> Option<usize> {
        match self {
            Self::Lua if rest.starts_with('[') => long_string_length(rest),
            _ if !rest.starts_with(QUOTES) => None,
            Self::Output if rest.starts_with('\'') && before.ends_with(char::is_alphanumeric) => None,
            // One that is not closed may be an apostrophe in a comment, so the blanks after it are not data.
            Self::Lua => Some(self.string_length(rest).unwrap_or_else(|end| rest[..end].trim_end().len())),
            Self::Command | Self::Output => Some(self.string_length(rest).unwrap_or_else(|end| end)),
        }
    }

    /// Of the string that `text` starts with, with both quotes. If its line ends first, the error says where.
    pub fn string_length(self, text: &str) -> Result<usize, usize> {
        let (&quote, mut rest) = text.as_bytes().split_first().ok_or(0_usize)?;
        let escapes_all = quote == b'"' || matches!(self, Self::Lua);
        loop {
            rest = match rest {
                [] | [b'\n', ..] => return Err(text.len() - rest.len()),
                [b'\\', escaped, rest @ ..] if escapes_all || *escaped == quote => rest,
                [byte, rest @ ..] if *byte == quote => return Ok(text.len() - rest.len()),
                [_, rest @ ..] => rest,
            };
        }
    }
}

/// Of Lua's `[[…]]` or `[=[…]=]`.
fn long_string_length(text: &str) -> Option<usize> {
    let inside = text[1..].trim_start_matches('=').strip_prefix('[')?;
    let closing = text[..text.len() - inside.len()].replace('[', "]");
    Some(inside.find(&closing).map_or(text.len(), |at| at + 2 * closing.len()))
}

/// Of the code that `text` starts with, if that sets a colour, or clears the rest of the line as `grep` does.
fn colour_length(text: &str) -> Option<usize> {
    let is_parameter = |character| matches!(character, '0'..='9' | ';' | ':');
    let rest = text.strip_prefix("\x1b[")?.trim_start_matches(is_parameter).strip_prefix(['m', 'K'])?;
    Some(text.len() - rest.len())
}

/// A colour code before any quote shows that a terminal coloured the line, and so made those inside quotes too.
pub fn is_coloured(line: &str) -> bool {
    let unquoted = line.split(QUOTES).next().unwrap_or_default();
    unquoted.match_indices('\x1b').any(|(at, _)| colour_length(&unquoted[at..]).is_some())
}

pub fn without_colours(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('\x1b') {
        let length = colour_length(&rest[at..]);
        kept.push_str(&rest[..at + usize::from(length.is_none())]);
        rest = &rest[at + length.unwrap_or(1)..];
    }
    kept + rest
}

pub fn has_no_break_space(text: &str) -> bool {
    text.contains(NO_BREAK_SPACES)
}

/// A space for a no-break space.
pub fn plain(character: char) -> char {
    if NO_BREAK_SPACES.contains(&character) { ' ' } else { character }
}
