//! What the commands in a MONITOR log show of the connection that sent them.

use std::collections::BTreeSet;

use resplay_core::table::{Flags, find};
use resplay_core::{Bytes, Millis};

use super::lines::is;
use crate::cli::is_routine;

#[derive(Default)]
pub struct Connection {
    /// What it calls itself, or else its library.
    pub name: String,
    pub is_named: bool,
    /// The index of its last line in the log.
    pub last_line: usize,
    /// It has sent more than handshakes and pings.
    pub has_worked: bool,
    has_said_hello: bool,
    /// It has done what only RESP3 allows, but its HELLO came before the log began.
    pub needs_hello: bool,
    /// Its channels, patterns and shard channels.
    subscriptions: [BTreeSet<String>; 3],
}

impl Connection {
    pub fn note(&mut self, index: usize, command: &[Bytes]) {
        self.last_line = index;
        self.has_worked |= !is_routine(command, true);
        match command {
            [_, _, name] if is(command, &["client", "setname"]) => self.name(name, true),
            [_, _, _, name] if is(command, &["client", "setinfo", "lib-name"]) => self.name(name, false),
            [hello, _, _, name] if hello.is("hello") => self.name(name, true),
            _ => {}
        }
        self.has_said_hello |= is(command, &["hello", "3"]);
        let name = command[0].to_string().to_ascii_lowercase();
        let kind = |verb| ["", "p", "s"].iter().position(|&kind| name.strip_suffix(verb) == Some(kind));
        let channels = command[1..].iter().map(Bytes::to_string);
        if let Some(kind) = kind("subscribe") {
            channels.for_each(|channel| _ = self.subscriptions[kind].insert(channel));
        } else if let Some(kind) = kind("unsubscribe") {
            if command.len() == 1 {
                self.subscriptions[kind].clear();
            }
            channels.for_each(|channel| _ = self.subscriptions[kind].remove(&channel));
        } else if name == "reset" || name == "quit" {
            self.subscriptions = Default::default();
        } else {
            // Redis logs no command that it refuses.
            self.needs_hello |= name != "ping" && self.is_subscribed() && !self.has_said_hello;
        }
    }

    pub fn is_subscribed(&self) -> bool {
        self.subscriptions.iter().any(|held| !held.is_empty())
    }

    /// Leaves room for a number after the name. A library puts its details in brackets: `go-redis(,go1.26)`.
    fn name(&mut self, name: &Bytes, is_own: bool) {
        let text = name.to_string();
        let words =
            text.split('(').next().unwrap_or_default().trim_start_matches(|it| !char::is_alphanumeric(it));
        let usable = |it: char| if it.is_alphanumeric() || "_.".contains(it) { it } else { '-' };
        if !words.is_empty() && is_own >= self.is_named {
            (self.name, self.is_named) = (words.chars().take(17).map(usable).collect(), is_own);
        }
    }
}

pub fn is_about_subscriptions(command: &[Bytes]) -> bool {
    command[0].to_ascii_lowercase().ends_with(b"subscribe")
}

/// For how long a command may block, if it may.
pub fn longest_wait(command: &[Bytes]) -> Option<Millis> {
    let row = find(&command[0]).filter(|row| row.flags.contains(Flags::BLOCKING))?;
    let (timeout, unit) = match row.name {
        "xread" | "xreadgroup" => (command.iter().skip_while(|word| !word.is("block")).nth(1), 1.0),
        "wait" | "waitaof" => (command.last(), 1.0),
        "blmpop" | "bzmpop" => (command.get(1), 1000.0),
        _ => (command.last(), 1000.0),
    };
    let millis = timeout?.to_string().parse::<f64>().ok()? * unit;
    Some(if millis > 0.0 { millis.ceil() as Millis } else { Millis::MAX })
}
