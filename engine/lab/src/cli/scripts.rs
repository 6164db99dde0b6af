//! The Lua in typed lines: where it stands, and what a line calls it with.

use resplay_core::{Bytes, places_in_word, split_words};
use serde::Serialize;

use super::{Files, Line, MAX_PASTE_BYTES, Paste};

/// More Lua than this in one text is not pointed out, since colouring it would hold the page up.
const MOST_LUA_BYTES: usize = 20_000;

/// A script that stands in a text as a command's argument.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct QuotedLua {
    /// With its escapes undone.
    pub source: String,
    /// Where each UTF-16 unit of the source is in the text, in such units too, and then where the source ends.
    pub places: Vec<u32>,
}

impl QuotedLua {
    /// Of a terminal's line, or of many lines with or without prompts.
    pub fn all_in(text: &str) -> Vec<Self> {
        let commands = if text.len() <= MAX_PASTE_BYTES { Paste::read(text).commands } else { Vec::new() };
        let (mut all, mut room) = (Vec::new(), MOST_LUA_BYTES);
        let (mut rest, mut units) = (text, 0);
        for line in &commands {
            // A command that had to be tidied is not in the text as it is.
            let Some((before, after)) = rest.split_once(line) else { break };
            units += units_in(before);
            if let Some(lua) = Self::in_line(line, units, room) {
                room -= lua.source.len();
                all.push(lua);
            }
            (rest, units) = (after, units + units_in(line));
        }
        all
    }

    fn in_line(line: &str, start: u32, room: usize) -> Option<Self> {
        let Ok(Line::Send { command, .. }) = Line::parse(line, &Files::new()) else { return None };
        let place = match &command[..] {
            [name, _, ..] if name.is("eval") || name.is("eval_ro") => 1,
            [name, load, .., _] if (name.is("script") || name.is("function")) && load.is("load") => {
                command.len() - 1
            }
            _ => return None,
        };
        let source = str::from_utf8(&command[place]).ok().filter(|source| source.len() <= room)?;
        // A count or `redis-cli` may stand before the command.
        let skipped = split_words(line.as_bytes()).ok()?.len() - command.len();
        let bytes = places_in_word(line.as_bytes(), skipped + place);
        let (mut places, mut done, mut units) = (Vec::new(), 0, start);
        let widths = source.char_indices().map(|(index, character)| (index, character.len_utf16()));
        for (index, width) in widths.chain([(source.len(), 1)]) {
            let at = *bytes.get(index)?;
            (units, done) = (units + units_in(line.get(done..at)?), at);
            places.extend(std::iter::repeat_n(units, width));
        }
        Some(Self { source: source.into(), places })
    }
}

fn units_in(text: &str) -> u32 {
    text.chars().map(|character| character.len_utf16() as u32).sum()
}

#[derive(Clone, Debug, PartialEq)]
pub enum Script {
    Source(Bytes),
    /// In lower case.
    Sha(Bytes),
}

/// What EVAL, EVALSHA or one of their `_RO` forms is given.
#[derive(Clone, Debug, PartialEq)]
pub struct ScriptCall {
    pub script: Script,
    pub is_read_only: bool,
    pub keys: Vec<Bytes>,
    pub arguments: Vec<Bytes>,
}

impl ScriptCall {
    /// A count of keys that is missing or wrong leaves them all as arguments, so that the script still opens.
    pub fn of(command: &[Bytes]) -> Option<Self> {
        let [name, script, rest @ ..] = command else { return None };
        let name = name.to_ascii_lowercase();
        let script = match name.strip_suffix(b"_ro").unwrap_or(&name) {
            b"eval" => Script::Source(script.clone()),
            b"evalsha" => Script::Sha(script.to_ascii_lowercase().into()),
            _ => return None,
        };
        let (keys, arguments) =
            match rest.split_first().map(|(count, words)| (count.to_string().parse(), words)) {
                Some((Ok(count), words)) => words.split_at_checked(count).unwrap_or((&[], words)),
                _ => (&[][..], rest),
            };
        Some(Self {
            script,
            is_read_only: name.ends_with(b"_ro"),
            keys: keys.into(),
            arguments: arguments.into(),
        })
    }
}
