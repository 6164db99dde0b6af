//! Reads the lines of a MONITOR log, such as `1800000000.123456 [0 127.0.0.1:50000] "GET" "k"`.

use resplay_core::{Bytes, DATABASES, Millis, split_words};

use crate::cli::{DEFAULT_CLIENT, Source};
use crate::transcript::{Kind, Problem};

/// The address of the commands that a script ran.
pub const SCRIPT: &str = "lua";
const BROKEN: &str = "this is not a whole line of a MONITOR log: if a terminal wrapped it, join it again";

pub struct Line<'a> {
    pub index: usize,
    pub time: Millis,
    /// The client's database once the command has run.
    pub db: u8,
    pub address: &'a str,
    pub command: Vec<Bytes>,
}

/// There are none if the text is no log. A transcript may hold such lines too, as the output of its own MONITOR.
pub fn read(source: &Source) -> Result<Vec<Line<'_>>, Problem> {
    let (mut lines, mut cut) = (Vec::new(), None);
    for (index, text) in source.lines.iter().enumerate() {
        let Some((time, db, address, words)) = parts_of(text) else {
            match Kind::of(text) {
                _ if !lines.is_empty() && text.contains('"') => {
                    return Err(Problem::at(cut.unwrap_or(index), BROKEN));
                }
                Kind::Directive(_) | Kind::OutputOf(..) => return Ok(Vec::new()),
                Kind::Prompt(prompt) if lines.is_empty() && prompt.client != DEFAULT_CLIENT => break,
                _ => continue,
            }
        };
        // Only the last line may have been cut short.
        if let Some(index) = cut {
            return Err(Problem::at(index, BROKEN));
        }
        let Some(db) = u8::try_from(db).ok().filter(|&db| db < DATABASES) else {
            return Err(Problem::at(index, format!("this is in database {db}, and Resplay has {DATABASES}")));
        };
        match split_words(words.as_bytes()) {
            Ok(command) => lines.push(Line { index, time, db, address, command }),
            Err(_) => cut = Some(index),
        }
    }
    Ok(lines)
}

fn parts_of(text: &str) -> Option<(Millis, u32, &str, &str)> {
    // telnet shows RESP's `+`, and a terminal shows `^C` where the log was stopped.
    let (time, rest) = text.trim_start().trim_start_matches(['+', '^', 'C']).split_once(" [")?;
    let (seconds, micros) = time.split_once('.')?;
    let [seconds, micros] = [seconds, micros].map(|number| number.parse::<u32>().ok().map(Millis::from));
    let (db, rest) = rest.split_once(' ')?;
    let (address, words) = rest.split_at(rest.find("] \"")?);
    Some((seconds? * 1000 + micros? / 1000, db.parse().ok()?, address, &words[1..]))
}

pub fn is(command: &[Bytes], start: &[&str]) -> bool {
    command.len() >= start.len() && command.iter().zip(start).all(|(word, name)| word.is(name))
}

/// Leaves no words at all of a command that may be only about a password. Where Redis has put `(redacted)`, that goes
/// too, since it would be refused as a wrong password.
pub fn remove_passwords(command: &mut Vec<Bytes>) {
    if is(command, &["auth"]) || is(command, &["acl", "setuser"]) || is(command, &["config", "set"]) {
        command.clear();
    }
    let is_auth = |word: &Bytes| word.is("auth") || word.is("auth2");
    if is(command, &["hello"]) {
        // Its only other option, SETNAME, has one value.
        let words = command.split_off(command.len().min(2));
        let mut rest = &words[..];
        while let [option, ..] = rest {
            let (words, after) = rest.split_at(rest.len().min(if is_auth(option) { 3 } else { 2 }));
            command.extend_from_slice(if is_auth(option) { &[] } else { words });
            rest = after;
        }
    } else if is(command, &["migrate"]) {
        command.truncate(command.iter().position(is_auth).unwrap_or(command.len()));
    }
}
