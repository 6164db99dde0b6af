//! Decides which client sends a command that names none. A person opens another terminal when theirs is taken up.

use std::collections::BTreeSet;

use crate::cli::DEFAULT_CLIENT;
use crate::network::{FIRST_PORT, Port};

/// As many as a lab has terminals.
const MOST_CLIENTS: usize = 64;

#[derive(Clone, Default, PartialEq)]
enum State {
    #[default]
    Free,
    Subscribed(BTreeSet<String>),
    /// Blocked, or watching MONITOR.
    Waiting,
    InEndlessScript,
}

#[derive(Clone, Default)]
struct Client {
    state: State,
    /// Its connection differs from a new one, as after SELECT or MULTI.
    is_changed: bool,
    /// The server that it is on. There is none before its first command.
    port: Option<Port>,
}

#[derive(Clone, Default)]
pub struct Clients {
    all: Vec<Client>,
    current: usize,
    /// The next command follows the last one in the same terminal.
    is_same_terminal: bool,
    pub has_password: bool,
    /// Besides the first.
    servers: Vec<Port>,
    /// The server that the next command is for, unless it is the first.
    port: Option<Port>,
    shut_down: Vec<Port>,
}

impl Clients {
    /// The current one's.
    pub fn name(&self) -> String {
        if self.current == 0 {
            DEFAULT_CLIENT.into()
        } else {
            format!("{DEFAULT_CLIENT}{}", self.current + 1)
        }
    }

    fn client(&mut self) -> &mut Client {
        self.all.resize(self.all.len().max(self.current + 1), Client::default());
        &mut self.all[self.current]
    }

    /// At a new block, or a new run of redis-cli.
    pub fn leave_terminal(&mut self) {
        self.is_same_terminal = false;
    }

    pub fn has_several_servers(&self) -> bool {
        !self.servers.is_empty()
    }

    /// Returns whether it is new.
    pub fn add_server(&mut self, port: Port) -> bool {
        let is_new = port != FIRST_PORT && !self.servers.contains(&port);
        self.servers.extend(is_new.then_some(port));
        is_new
    }

    /// A person has a terminal open for each server.
    pub fn turn_to(&mut self, port: Port) {
        if self.port.replace(port).unwrap_or(FIRST_PORT) != port {
            self.is_same_terminal = false;
            self.current = self.place_on_server(|_| true).min(MOST_CLIENTS - 1);
        }
    }

    /// The next command's server, if that was shut down. Its prompt shows that someone has started it again.
    pub fn start_server(&mut self) -> Option<Port> {
        let at = self.shut_down.iter().position(|&port| port == self.server())?;
        Some(self.shut_down.remove(at))
    }

    /// The next command's server, if the current client has yet to connect to it.
    pub fn move_to_server(&mut self) -> Option<Port> {
        let port = self.server();
        (self.client().port.replace(port).unwrap_or(FIRST_PORT) != port).then_some(port)
    }

    fn server(&self) -> Port {
        self.port.unwrap_or(FIRST_PORT)
    }

    /// Of the first such client that is not on another server, or else of a new one.
    fn place_on_server(&self, fits: fn(&Client) -> bool) -> usize {
        let is_here = |client: &Client| client.port.is_none_or(|port| port == self.server());
        self.all.iter().position(|client| is_here(client) && fits(client)).unwrap_or(self.all.len())
    }

    /// Chooses the client for a command, given in lower case.
    pub fn choose(&mut self, words: &[&str]) {
        let name = words.first().copied().unwrap_or_default();
        let has = |client: &Client| match &client.state {
            State::Subscribed(names) => words.get(1).is_none_or(|&name| names.contains(name)),
            _ => false,
        };
        let subscriber = self.all.iter().rposition(has).filter(|_| name.ends_with("unsubscribe"));
        let is_for_subscriber =
            name.ends_with("subscribe") || ["ping", "reset", "quit", "exit"].contains(&name);
        let may_stay = self.is_same_terminal && is_for_subscriber;
        self.current = match (subscriber, &self.client().state) {
            (Some(at), _) => at,
            (_, State::Free) => self.current,
            (_, State::Subscribed(_)) if may_stay => self.current,
            _ => self.place_on_server(|client| client.state == State::Free),
        }
        .min(MOST_CLIENTS - 1);
    }

    /// Follows what a command, given in lower case, does to the current client.
    pub fn follow(&mut self, words: &[&str]) {
        self.is_same_terminal = true;
        self.has_password |= words.contains(&"requirepass") && words.contains(&"set");
        if let ["script" | "function", "kill"] | ["shutdown", ..] = words {
            let running = self.all.iter_mut().filter(|client| client.state == State::InEndlessScript);
            running.for_each(|client| client.state = State::Free);
        }
        if let (["connect", _, port], true) = (words, self.has_several_servers()) {
            self.port = port.parse().ok();
            self.client().port = self.port;
        }
        if self.has_several_servers() && words.first() == Some(&"shutdown") {
            self.shut_down.push(self.server());
        }
        let client = self.client();
        match (words, &mut client.state) {
            (["reset" | "exit", ..], _) => *client = Client { port: client.port, ..Client::default() },
            (["quit", ..], state) => *state = State::Free,
            (["monitor"], state) => *state = State::Waiting,
            (["select" | "multi" | "watch" | "auth" | "hello" | "client", ..], _)
            | (["config", "set", "requirepass", ..], _) => client.is_changed = true,
            ([name, channels @ ..], state) if name.ends_with("subscribe") => {
                let mut names = if let State::Subscribed(names) = state {
                    std::mem::take(names)
                } else {
                    BTreeSet::new()
                };
                if name.ends_with("unsubscribe") {
                    channels.iter().for_each(|&name| _ = names.remove(name));
                    if channels.is_empty() {
                        names.clear();
                    }
                } else {
                    names.extend(channels.iter().map(|&name| name.into()));
                }
                *state = if names.is_empty() { State::Free } else { State::Subscribed(names) };
            }
            _ => {}
        }
    }

    pub fn block(&mut self) {
        self.client().state = State::Waiting;
    }

    pub fn start_endless_script(&mut self) {
        self.client().state = State::InEndlessScript;
    }

    pub fn has_endless_script(&self) -> bool {
        self.all.iter().any(|client| client.state == State::InEndlessScript)
    }

    /// Ctrl-C. Returns whether the current client was waiting for anything.
    pub fn interrupt(&mut self) -> bool {
        let client = self.client();
        let was_waiting = matches!(client.state, State::Subscribed(_) | State::Waiting);
        if was_waiting {
            client.state = State::Free;
        }
        was_waiting
    }

    /// Whether it takes an `exit` for the current client to be as a new one.
    pub fn needs_exit(&mut self) -> bool {
        let client = self.client();
        client.is_changed && client.state == State::Free
    }
}

/// Whether a script has a loop that nothing leaves. Running it to find out would take seconds.
pub fn is_endless(script: &str) -> bool {
    let squeezed = script.replace(|it: char| it.is_whitespace() || "()".contains(it), "");
    ["whiletruedo", "while1do", "while1==1do"].iter().filter_map(|start| squeezed.split_once(start)).any(
        |(_, rest)| {
            let body = rest.rsplit_once("end").unwrap_or_default().0;
            rest.contains("end") && !["break", "return", "error"].iter().any(|exit| body.contains(exit))
        },
    )
}
