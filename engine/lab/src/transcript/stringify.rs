//! Writes steps so that reading them gives exactly the same steps: in their plain form where that does, and with
//! escapes where it does not.

use std::fmt::Write;

use resplay_core::{Bytes, Millis};

use super::directive::{UNITS, per_minute};
use super::parse::Kind;
use super::{Action, Control, Point, servers};
use crate::cli::tidy::BLANKS;
use crate::cli::{Files, Line, Prompt, Refusal, Source};

/// It must state version 2, whatever follows: version 1 is read with the inside of its quotes tidied.
pub fn heading(seed: u64, start: Millis, is_paused: bool) -> String {
    format!("@version 2\n@seed {seed}\n@start {start}\n{}", if is_paused { "@pause\n" } else { "" })
}

/// A line that the terminal refuses is a mistake after a prompt, and is meant after `@type`.
pub fn line(client: &str, text: &str, files: &Files) -> String {
    let is_refused = !matches!(Line::parse(text, files), Ok(_) | Err(Refusal::Invalid(_)));
    let is_verbatim = is_refused || !reads_back(client, text);
    action(&Action::Type { client: client.into(), text: text.into(), is_verbatim })
}

fn rate(per_second: f64) -> String {
    match per_minute(per_second) {
        count if count % 60 == 0 => format!("{}/s", count / 60),
        count => format!("{count}/m"),
    }
}

pub fn reads_back(client: &str, text: &str) -> bool {
    let source = Source::new(&format!("{client}> {text}"));
    let Kind::Prompt(prompt @ Prompt { client: own, rest }) = Kind::of(&source.lines[0]) else {
        return false;
    };
    let typed = source.command(0, rest, Some(own));
    // Editors strip the spaces at the end of a line.
    let has_trailing_space = text.lines().any(|line| line.ends_with(BLANKS));
    is_plain(text)
        && !has_trailing_space
        && own == client
        && !prompt.is_blank()
        && typed.is_closed
        && typed.text == text
}

pub fn action(action: &Action) -> String {
    let text = match action {
        Action::Type { client, text, is_verbatim: false } => format!("{client}> {text}"),
        Action::Type { client, text, .. } => format!("@type {client} {}", quoted(text.as_bytes())),
        Action::Wait(span) => format!("@wait {}", duration(*span)),
        Action::Jump(span) => format!("@jump {}", duration(*span)),
        Action::Until(Point::Moves(1)) => "@until 1 move".into(),
        Action::Until(Point::Moves(count)) => format!("@until {count} moves"),
        Action::Until(point) => format!("@until {}", point.name()),
        Action::Clients(names) => format!("@clients {}", names.join(" ")),
        Action::Race(race) => race.to_string(),
        Action::Network(change) => servers::write(change),
        Action::Stop { how, server } => servers::write_stop(*how, *server),
        Action::Fresh => "@fresh".into(),
        Action::File { name, source } => file(&word(name.as_bytes()), source),
        Action::Load(snapshot) => return snapshot.directive(),
        Action::RemoveFile(name) => format!("@remove-file {}", word(name.as_bytes())),
        Action::Control { client, control } => match control {
            Control::Disconnect => format!("@disconnect {client}"),
            Control::Reconnect => format!("@reconnect {client}"),
            Control::Interrupt => format!("@interrupt {client}"),
            Control::Remove => format!("@remove {client}"),
            Control::Rename(name) => format!("@rename {client} {name}"),
            Control::Read { per_second } => format!("@read {client} {}", rate(*per_second)),
            Control::Repeat { line, per_second } => {
                format!("@repeat {client} {} {}", rate(*per_second), quoted(line.as_bytes()))
            }
        },
    };
    text + "\n"
}

/// A script's SHA depends on its every byte.
fn file(name: &str, source: &str) -> String {
    let survives = |line: &str| !line.ends_with(BLANKS) && !line.trim_start().starts_with('@');
    if source.is_empty() || !is_plain(source) || !source.lines().all(survives) {
        format!("@file {name} {}", quoted(source.as_bytes()))
    } else if source.ends_with('\n') {
        format!("@file {name}\n{source}@end")
    } else {
        format!("@file {name}\n{source}\n@end no-newline")
    }
}

pub fn duration(span: Millis) -> String {
    let (unit, size) = UNITS.into_iter().rfind(|(_, size)| span > 0 && span % size == 0).unwrap_or(UNITS[0]);
    format!("{}{unit}", span / size)
}

/// Editors and the reader of transcripts change such characters, and a terminal may act on them.
fn is_fragile(character: char) -> bool {
    character.is_control() || character == '\u{feff}' || (character.is_whitespace() && character != ' ')
}

fn is_plain(text: &str) -> bool {
    !text.contains(|character| is_fragile(character) && !matches!(character, '\n' | '\t'))
}

/// A command as it would be typed.
pub fn command(words: &[Bytes]) -> String {
    words.iter().map(|bytes| word(bytes)).collect::<Vec<_>>().join(" ")
}

/// A line of output that `client` gets, under a step that is its own or another's.
pub fn output(client: &str, is_own: bool, line: &str) -> String {
    if is_own { format!("{line}\n") } else { format!("{client}< {line}\n") }
}

/// One argument in redis-cli's quoting, with quotes only if it needs them.
pub fn word(bytes: &[u8]) -> String {
    let needs_quotes = |character| is_fragile(character) || matches!(character, ' ' | '"' | '\'');
    match str::from_utf8(bytes) {
        Ok(text) if !text.is_empty() && !text.contains(needs_quotes) => text.into(),
        _ => quoted(bytes),
    }
}

fn quoted(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    let escape = |text: &mut String, bytes: &[u8]| {
        for byte in bytes {
            let _ = write!(text, "\\x{byte:02x}");
        }
    };
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\\' | '\n' | '\r' | '\t' => text.extend(character.escape_default()),
                _ if is_fragile(character) => escape(&mut text, character.to_string().as_bytes()),
                _ => text.push(character),
            }
        }
        escape(&mut text, chunk.invalid());
    }
    text + "\""
}

impl crate::snapshots::SnapshotName {
    /// The line that loads it.
    pub fn directive(&self) -> String {
        format!("@load {} {}", word(self.file.as_bytes()), self.checksum).trim_end().to_string() + "\n"
    }
}
