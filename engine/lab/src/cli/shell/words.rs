//! Cuts a shell's line into words and operators, by the quoting of sh.

use resplay_core::{Bytes, split_words};

use crate::cli::remark::is_remark;
use crate::cli::tidy::Quoting;

/// A longer one stands before any that it starts with.
const OPERATORS: [&str; 12] = ["2>&1", "&&", "||", "<<<", "<<-", "<<", ">>", "|", ";", "&", "<", ">"];

#[derive(Clone, Default)]
pub struct Word {
    pub bytes: Vec<u8>,
    /// Only running the shell could tell its value.
    pub has_variable: bool,
}

impl Word {
    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }

    pub fn value(&self) -> Result<Bytes, String> {
        if self.has_variable {
            return Err(format!("a shell is never run, so the value of `{}` is not known", self.text()));
        }
        Ok(self.bytes.clone().into())
    }
}

pub enum Token {
    Word(Word),
    Operator(&'static str),
}

pub struct Words<'a> {
    pub tokens: Vec<Token>,
    pub remark: &'a str,
}

pub struct Shell<'a> {
    /// On Windows, a backslash is part of a path.
    pub has_escapes: bool,
    /// For `$(cat FILE)`.
    pub file: &'a dyn Fn(&str) -> Option<String>,
}

impl Shell<'_> {
    /// Nothing if the command goes on in a further line.
    pub fn words<'a>(&self, text: &'a str) -> Option<Words<'a>> {
        let (mut tokens, mut rest) = (Vec::new(), text);
        loop {
            rest = rest.trim_ascii_start();
            // Before redis-cli, `--` ends the options of a program such as kubectl.
            let is_syntax = rest.starts_with(';') || (rest.starts_with("-- ") && runs_client_later(rest));
            if rest.is_empty() || rest.starts_with(['#', '（']) || (is_remark(rest) && !is_syntax) {
                break;
            } else if let Some(after) = rest.strip_prefix("\\\n") {
                rest = after;
            } else if let Some(operator) = OPERATORS.into_iter().find(|it| rest.starts_with(it)) {
                tokens.extend((operator != "2>&1").then_some(Token::Operator(operator)));
                rest = &rest[operator.len()..];
            } else {
                tokens.push(Token::Word(self.word(&mut rest)?));
            }
        }
        (!matches!(tokens.last(), Some(Token::Operator("|" | "&&"))))
            .then_some(Words { tokens, remark: rest })
    }

    fn word(&self, rest: &mut &str) -> Option<Word> {
        let (mut word, mut is_quoted) = (Word::default(), false);
        while let Some(character) = rest.chars().next() {
            let after = &rest[character.len_utf8()..];
            let mut add = |text: &str| word.bytes.extend(text.bytes());
            *rest = match character {
                ' ' | '\t' | '\n' | '|' | ';' | '&' | '<' | '>' if !is_quoted => break,
                '"' => {
                    is_quoted = !is_quoted;
                    after
                }
                '\'' if !is_quoted => {
                    let (inside, after) = after.split_once('\'')?;
                    add(inside);
                    after
                }
                '\\' if self.has_escapes || after.starts_with('"') => {
                    let (escaped, after) = after.split_at(after.chars().next()?.len_utf8());
                    if is_quoted && !"\"\\$`\n".contains(escaped) {
                        add("\\");
                    }
                    add(escaped.trim_matches('\n'));
                    after
                }
                '$' if !is_quoted && after.starts_with('\'') => {
                    let length = Quoting::Lua.string_length(after).ok()?;
                    word.bytes.extend(unescaped(&after[1..length - 1]));
                    &after[length..]
                }
                '$' | '`' => match self.contents(rest) {
                    Some((source, after)) => {
                        add(source.trim_end_matches('\n'));
                        after
                    }
                    None => {
                        add(&rest[..1]);
                        let starts_name = |it: char| it.is_ascii_alphanumeric() || "_({".contains(it);
                        word.has_variable |= character == '`' || after.starts_with(starts_name);
                        after
                    }
                },
                _ => {
                    add(&rest[..character.len_utf8()]);
                    after
                }
            };
        }
        (!is_quoted).then_some(word)
    }

    /// Of the file in the `$(cat FILE)` that `text` starts with, and the text after that.
    fn contents<'a>(&self, text: &'a str) -> Option<(String, &'a str)> {
        let inside = ["$(cat ", "$(<", "`cat "].iter().find_map(|opening| text.strip_prefix(opening))?;
        let (path, after) = inside.split_once([')', '`'])?;
        Some(((self.file)(path.trim())?, after))
    }
}

/// With `\n`, `\x41` and the like undone. Those of a shell are much the same as redis-cli's.
pub fn unescaped(text: &str) -> Vec<u8> {
    let quoted = format!("\"{}\"", text.replace("\\\"", "\"").replace('"', "\\\""));
    split_words(quoted.as_bytes()).map_or_else(|_| text.into(), |words| words.concat())
}

fn runs_client_later(text: &str) -> bool {
    text.split(' ').take(4).any(super::is_client)
}
