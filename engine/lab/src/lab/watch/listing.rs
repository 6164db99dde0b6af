//! The traffic as the page lists it.

use resplay_core::{Bytes, ClientId, Millis, matches_shown, table};
use serde::{Deserialize, Serialize};

use super::traffic::{Heard, Kind, Row};
use super::{Follower, Past, Program};
use crate::cli::{ScriptCall, Style};
use crate::lab::TerminalId;
use crate::resp::Token;
use crate::transcript::stringify;

/// How much of a command is shown: of one word, such as a script, and of all.
const WORD_BYTES: usize = 300;
const COMMAND_BYTES: usize = 1500;
/// A key's name is searched this far.
const SEARCHED_BYTES: usize = 1024;

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "TrafficFilter"))]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    pub terminal: Option<TerminalId>,
    /// Part of a client's name, in any letter case.
    pub client: String,
    /// Names of commands, or the starts of names, with spaces or commas between them.
    pub command: String,
    /// Part of a key or a channel, or a pattern as KEYS takes it.
    pub name: String,
    pub shows_routine: bool,
    /// The serial of the last row to look at.
    pub last: Option<u64>,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "TrafficListing"))]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    /// The oldest first.
    pub rows: Vec<TrafficRow>,
    pub has_earlier: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TrafficRow {
    pub serial: u64,
    /// Its own number if it is a step, or else that of the last step.
    pub step: u64,
    pub is_step: bool,
    /// Counts one client's rows, without those that are routine.
    pub place: u64,
    /// Since the leader began.
    pub millis: Millis,
    pub who: Option<Program>,
    pub what: TrafficKind,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TrafficKind {
    /// It has no reply while it waits for one.
    Command {
        text: String,
        calls_script: bool,
        reply: Option<String>,
        is_error: bool,
    },
    Push {
        text: String,
        is_error: bool,
    },
    Closed,
    Jump {
        millis: Millis,
    },
}

/// An EVAL or its kin, for the debugger.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ScriptCallAt {
    pub client: ClientId,
    pub line: String,
}

impl Follower {
    /// The last rows that pass the filter, as they stood in that `past` if there is one.
    pub fn list(&self, filter: &Filter, past: Option<&Past>) -> Listing {
        let (traffic, search) = (&self.traffic, Search::new(filter));
        let fuel_used = past.map_or(u64::MAX, |past| past.moment.fuel_used);
        let by_then = past
            .map_or(usize::MAX, |past| traffic.rows.partition_point(|row| past.moment.is_after(&row.before)));
        let by_serial =
            filter.last.map_or(u64::MAX, |last| last.saturating_add(1).saturating_sub(traffic.first_serial));
        let end = by_serial.min(by_then.min(traffic.rows.len()) as u64) as usize;
        let mut found = (0..end).rev().filter(|&at| search.selects(&traffic.rows[at]));
        let mut rows: Vec<_> =
            found.by_ref().take(filter.count).map(|at| self.shown(at, fuel_used)).collect();
        rows.reverse();
        Listing { rows, has_earlier: found.next().is_some() }
    }

    pub fn step(&self, step: u64) -> Option<TrafficRow> {
        Some(self.shown(self.traffic.place_of_step(step)?, u64::MAX))
    }

    pub fn script_call(&self, step: u64) -> Option<ScriptCallAt> {
        let Kind::Command { who, words, .. } = &self.traffic.rows[self.traffic.place_of_step(step)?].kind
        else {
            return None;
        };
        ScriptCall::of(words).map(|_| ScriptCallAt { client: who.client, line: stringify::command(words) })
    }

    fn shown(&self, at: usize, fuel_used: u64) -> TrafficRow {
        let row = &self.traffic.rows[at];
        let what = match &row.kind {
            Kind::Command { words, reply, .. } => {
                let reply = reply.as_ref().filter(|reply| reply.came_after < fuel_used);
                TrafficKind::Command {
                    text: shortened(words),
                    calls_script: ScriptCall::of(words).is_some(),
                    reply: reply.map(|reply| reply.text(Style::of(words))),
                    is_error: reply.is_some_and(Heard::is_error),
                }
            }
            Kind::Push { push, .. } => {
                TrafficKind::Push { text: push.text(Style::Typed), is_error: push.is_error() }
            }
            Kind::Closed { .. } => TrafficKind::Closed,
            Kind::Jump { millis } => TrafficKind::Jump { millis: *millis },
        };
        TrafficRow {
            serial: self.traffic.first_serial + at as u64,
            step: row.step,
            is_step: row.is_step,
            place: row.place,
            millis: row.before.now - self.tracker.started_at,
            who: row.who().cloned(),
            what,
        }
    }
}

fn shortened(words: &[Bytes]) -> String {
    let mut text = String::new();
    for word in words {
        if text.len() > COMMAND_BYTES {
            return text + "…";
        }
        let is_boundary = |at: &usize| word.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
        let cut = (WORD_BYTES..WORD_BYTES + 4).find(is_boundary).unwrap_or(WORD_BYTES).min(word.len());
        text += &stringify::word(&word[..cut]);
        text += if cut < word.len() { "… " } else { " " };
    }
    text.pop();
    text
}

struct Search<'a> {
    filter: &'a Filter,
    client: String,
    /// Each with whether it is a command's whole name. So GET does not find GETDEL, and X finds the stream commands.
    commands: Vec<(&'a str, bool)>,
    name: &'a [u8],
    is_pattern: bool,
}

impl<'a> Search<'a> {
    fn new(filter: &'a Filter) -> Self {
        let commands = filter.command.split([' ', ',', '，']).filter(|name| !name.is_empty());
        // Libraries send EVALSHA where their users wrote EVAL.
        let is_whole = |name: &str| table::find(name.as_bytes()).is_some_and(|row| row.name != "eval");
        Self {
            filter,
            client: filter.client.trim().to_ascii_lowercase(),
            commands: commands.map(|name| (name, is_whole(name))).collect(),
            name: filter.name.trim().as_bytes(),
            is_pattern: filter.name.contains(['*', '?']),
        }
    }

    fn selects(&self, row: &Row) -> bool {
        let who = row.who();
        self.filter.terminal.is_none_or(|terminal| who.is_some_and(|who| who.terminal == terminal))
            && (self.filter.shows_routine || !is_folded(row))
            && (self.commands.is_empty()
                || matches!(&row.kind, Kind::Command { words, .. } if self.is_command(&words[0])))
            && (self.client.is_empty() || who.is_some_and(|who| self.is_client(&who.name)))
            && (self.name.is_empty() || self.has_name(row))
    }

    fn is_command(&self, word: &Bytes) -> bool {
        self.commands.iter().any(|&(name, is_whole)| {
            let compared = if is_whole { Some(&word[..]) } else { word.get(..name.len()) };
            compared.is_some_and(|compared| compared.eq_ignore_ascii_case(name.as_bytes()))
        })
    }

    /// `jedis-1` does not find `jedis-12`.
    fn is_client(&self, name: &str) -> bool {
        let (name, wanted) = (name.as_bytes(), self.client.as_bytes());
        let ends_in_digit = wanted.last().is_some_and(u8::is_ascii_digit);
        name.windows(wanted.len()).enumerate().any(|(at, part)| {
            part.eq_ignore_ascii_case(wanted)
                && !(ends_in_digit && name.get(at + wanted.len()).is_some_and(u8::is_ascii_digit))
        })
    }

    fn is_name(&self, name: &[u8]) -> bool {
        let name = &name[..name.len().min(SEARCHED_BYTES)];
        (self.is_pattern && matches_shown(self.name, name))
            || name.windows(self.name.len()).any(|part| part == self.name)
    }

    fn has_name(&self, row: &Row) -> bool {
        match &row.kind {
            Kind::Command { words, .. } => names_in(words).into_iter().any(|at| self.is_name(&words[at])),
            Kind::Push { push, .. } => {
                let mut resp = &push.resp[..];
                let mut words = std::iter::from_fn(|| Token::read(&mut resp).ok()).skip(1);
                let count = match words.next() {
                    Some(Token::Bulk(b"message" | b"smessage")) => 1,
                    Some(Token::Bulk(b"pmessage")) => 2,
                    _ => 0,
                };
                words.take(count).any(|word| matches!(word, Token::Bulk(name) if self.is_name(name)))
            }
            Kind::Closed { .. } | Kind::Jump { .. } => false,
        }
    }
}

/// A handshake that fails is worth seeing, but libraries try subcommands of CLIENT that they know may be missing.
fn is_folded(row: &Row) -> bool {
    match &row.kind {
        _ if row.is_step => false,
        Kind::Command { words, reply, .. } => {
            words[0].is("client") || !reply.as_ref().is_some_and(Heard::is_error)
        }
        Kind::Closed { .. } => true,
        Kind::Push { .. } | Kind::Jump { .. } => false,
    }
}

/// The places of a command's keys or channels.
fn names_in(words: &[Bytes]) -> Vec<usize> {
    let Some(command) = table::row_for(words) else { return Vec::new() };
    match command.name {
        "publish" | "spublish" => (1..words.len().min(2)).collect(),
        name if name.ends_with("subscribe") => (1..words.len()).collect(),
        _ if command.accepts(words.len()) => command.keys.positions(words).unwrap_or_default(),
        _ => Vec::new(),
    }
}
