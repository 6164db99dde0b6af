//! Finds the servers of a session about replication. Hosts are only names: the ports tell the servers apart.

use std::ops::Range;

use resplay_core::Millis;

use super::Scanner;
use crate::cli::{LOCALHOST, Prompt, port_option};
use crate::network::{FIRST_PORT, NetworkChange, Port};
use crate::transcript::{Action, Reading, servers::port};

/// A primary waits five seconds before it sends a snapshot, and a replica dials once a second.
const SYNC_MILLIS: Millis = 7000;

/// The port in `127.0.0.1:6380[2]>`.
pub fn port_in_prompt(line: &str) -> Option<Port> {
    Prompt::of_redis_cli(line)?;
    let (_, rest) = line.split_once('>')?.0.rsplit_once(':')?;
    port(rest.split(['[', '(']).next()?)
}

/// In its prompt, or after `redis-cli -p`.
pub fn port_named_on(line: &str) -> Option<Port> {
    port_in_prompt(line).or_else(|| port_option(Prompt::find(line).map_or(line, |prompt| prompt.rest)))
}

/// The port that a REPLICAOF or SLAVEOF among these words names, or an option of redis-server with that name.
fn primary_in(words: &[&str]) -> Option<Port> {
    let is_order = |word: &str| {
        ["replicaof", "slaveof"].iter().any(|it| word.trim_start_matches('-').eq_ignore_ascii_case(it))
    };
    words
        .windows(3)
        .find(|words| is_order(words[0]))
        .and_then(|words| port(words[2].trim_matches(['"', '\''])))
}

/// Each with its primary if it starts as a replica. There are none unless the session needs several.
pub fn servers_in(lines: &[String], has_several: bool) -> Vec<(Port, Option<Port>)> {
    let (mut named, mut primaries) = (Vec::new(), Vec::new());
    for line in lines.iter().map(|line| line.trim()) {
        let typed = match Prompt::find(line) {
            Some(prompt) => prompt.rest,
            None if line.contains("redis-server ") || line.starts_with("redis-cli ") => line,
            None => continue,
        };
        let words: Vec<&str> = typed.split_whitespace().collect();
        let primary = primary_in(&words);
        let started = words.windows(2).find(|words| words[0] == "--port").and_then(|words| port(words[1]));
        named.extend(started.map(|port| (port, primary)));
        named.extend(port_named_on(line).map(|port| (port, None)));
        primaries.extend(primary.map(|port| (port, None)));
    }
    let is_on_one = primaries.is_empty() || named.iter().all(|(port, _)| *port == FIRST_PORT);
    if named.is_empty() || (is_on_one && !has_several) {
        return Vec::new();
    }
    [primaries, named].concat()
}

impl Scanner<'_> {
    /// The next command is for that server, if there are several.
    pub(super) fn turn_to(&mut self, port: Port) {
        if self.clients.has_several_servers() || !self.servers.is_empty() {
            self.clients.turn_to(port);
        }
    }

    /// Takes note of the last step, if it adds a server.
    pub(super) fn note_server(&mut self) {
        let last = self.parser.steps.last().map(|step| &step.action);
        if let Some(&Action::Network(NetworkChange::AddServer { port, .. })) = last {
            self.clients.add_server(port);
        }
    }

    /// In a copied session that runs on one server, `connect` leads back to that, unless it is said to fail.
    pub(super) fn on_lone_server(&self, lines: &Range<usize>, words: &[&str]) -> Option<String> {
        let is_copied =
            matches!(words, ["connect", _, _]) && port_in_prompt(self.line(lines.start)).is_some();
        (is_copied && !self.clients.has_several_servers() && !self.is_refused(lines))
            .then(|| format!("connect {LOCALHOST} {FIRST_PORT}"))
    }

    fn is_refused(&self, lines: &Range<usize>) -> bool {
        self.line(lines.end).starts_with("Could not connect")
    }

    /// Comes before each command that names no client, once that is chosen.
    pub(super) fn reach_server(&mut self, lines: &Range<usize>) {
        for (port, replica_of) in std::mem::take(&mut self.servers) {
            if self.clients.add_server(port) || replica_of.is_some() {
                self.change(lines, NetworkChange::AddServer { port, replica_of, settings: Vec::new() });
            }
        }
        let is_still_down = self.is_refused(lines) || self.line(lines.start).starts_with("not connected>");
        if !is_still_down && let Some(port) = self.clients.start_server() {
            self.change(lines, NetworkChange::Start { port });
            self.imply(lines.clone(), Action::Wait(SYNC_MILLIS));
        }
        if let Some(port) = self.clients.move_to_server() {
            let (client, text) = (self.clients.name(), format!("connect {LOCALHOST} {port}"));
            self.imply(lines.clone(), Action::Type { client, text, is_verbatim: false });
        }
    }

    /// The author took a while to type the next command. Read in its second way, they did not.
    pub(super) fn wait_for_sync(&mut self, lines: &Range<usize>, words: &[&str], reading: Reading) {
        let is_copied = reading != Reading::Implied && self.is_about_replication;
        if is_copied && (primary_in(words).is_some() || words.first() == Some(&"failover")) {
            self.forks.entry(lines.start).or_default();
            if !self.choices.second_ways.contains(&lines.start) {
                self.imply(lines.clone(), Action::Wait(SYNC_MILLIS));
            }
        }
    }

    fn change(&mut self, lines: &Range<usize>, change: NetworkChange) {
        self.imply(lines.clone(), Action::Network(change));
    }
}
