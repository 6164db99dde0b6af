//! A schedule as the steps of a transcript, which give the same replies in a lab.

use resplay_core::Millis;

use crate::cli::{Files, LOCALHOST, SERVER_CLOSED};
use crate::race::moves::port_of;
use crate::race::simulation::Simulation;
use crate::race::{Next, Race};
use crate::transcript::{Action, stringify};

/// They leave something on their connection, or look at what it did before.
const NEED_THEIR_CONNECTION: [&str; 8] =
    ["multi", "watch", "select", "wait", "waitaof", "hello", "client", "auth"];
/// Leaves room in a terminal's name for a dot and a port.
const NAME_CHARS: usize = 19;

pub struct Steps {
    names: Vec<String>,
    parts: Vec<Part>,
    /// For each client, whether it needs a terminal for each connection. Otherwise one terminal moves about.
    keeps_connections: Vec<bool>,
}

enum Part {
    Text(String),
    Command { client: usize, connection: usize, server: usize, line: String },
}

impl Steps {
    /// The starting state has a connection of its own, as in the search, under a name that no client has.
    pub fn new(race: &Race, simulation: &Simulation) -> Self {
        let names: Vec<String> = race.clients().map(|(name, _)| name.into()).collect();
        let mut name = String::from("setup");
        while names.contains(&name) {
            name.push('_');
        }
        let mut text = format!("@pause\n@clients {}\n", names.join(" "));
        text.extend(simulation.snapshot.iter().map(|snapshot| snapshot.directive()));
        text.extend(simulation.changes_before_setup.iter().map(stringify::action));
        if !simulation.setup.is_empty() {
            for server in simulation.servers_to_set_up() {
                if server > 0 {
                    text += &connect(&name, server);
                }
                text.extend(
                    simulation.setup.iter().map(|command| stringify::line(&name, command, &Files::new())),
                );
            }
            text.extend(["@remove ", &name, "\n"]);
        }
        text.extend(simulation.changes.iter().map(stringify::action));
        Self { keeps_connections: vec![false; names.len()], names, parts: vec![Part::Text(text)] }
    }

    /// Before the client takes its step.
    pub fn note_request(&mut self, simulation: &Simulation, client: usize) {
        let comment = |line: &str| Part::Text(["# ", &self.names[client], ": ", line, "\n"].concat());
        self.parts.push(match simulation.next(client) {
            Some(Next::Command { connection, words }) => {
                let (connection, line) = (*connection, stringify::command(words));
                self.keeps_connections[client] |= NEED_THEIR_CONNECTION.iter().any(|name| words[0].is(name));
                // A terminal would connect again by itself, and send what the program never could.
                if simulation.open_connection(client, connection).is_some_and(|open| open.is_broken) {
                    comment(&format!("{line} -> {SERVER_CLOSED}"))
                } else {
                    Part::Command {
                        client,
                        connection,
                        server: simulation.server_of(client, connection),
                        line,
                    }
                }
            }
            Some(Next::Database(query)) => comment(&stringify::command(&query.words())),
            _ => return,
        });
    }

    /// After any step, which took `span` and ended the clients that are `gone`.
    pub fn note_outcome(&mut self, simulation: &Simulation, span: Millis, gone: &[usize]) {
        let mut text: String = simulation.changes.iter().map(stringify::action).collect();
        if span > 0 {
            text += &stringify::action(&Action::Jump(span));
        }
        text.extend(gone.iter().flat_map(|&at| ["@disconnect ", &self.names[at], "\n"]));
        self.parts.push(Part::Text(text));
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // Each terminal that has left the first server, and where it is.
        let mut moved: Vec<(String, usize)> = Vec::new();
        for part in &self.parts {
            let (name, server, line) = match part {
                Part::Text(more) => {
                    text += more;
                    continue;
                }
                &Part::Command { client, connection, server, ref line } => {
                    (self.terminal(client, connection), server, line)
                }
            };
            if moved.iter().rfind(|(other, _)| *other == name).map_or(0, |(_, at)| *at) != server {
                text += &connect(&name, server);
                moved.push((name.clone(), server));
            }
            text += &stringify::line(&name, line, &Files::new());
        }
        text
    }

    fn terminal(&self, client: usize, connection: usize) -> String {
        let name = &self.names[client];
        if connection == 0 || !self.keeps_connections[client] {
            return name.clone();
        }
        format!("{}.{}", name.chars().take(NAME_CHARS).collect::<String>(), port_of(connection - 1))
    }
}

fn connect(terminal: &str, server: usize) -> String {
    format!("{terminal}> connect {LOCALHOST} {}\n", port_of(server))
}
