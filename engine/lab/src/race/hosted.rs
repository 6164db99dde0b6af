//! What a host of real programs needs beside a [`Search`](super::Search): `resplay race` is one.

use resplay_core::{Bytes, ClientId, Millis, Options, Output, Server, encode_request};

use super::simulation::Simulation;
use super::{Ending, Fault, Need, Next, Race, limits};
use crate::cli::{Files, Line, Source, is_routine};
use crate::transcript::{Action, Kind, Problem, Transcript, stringify};

/// One schedule, which the host chooses step by step. It asks about programs as a search does.
pub struct Schedule(Simulation);

impl Schedule {
    pub fn new(race: &Race, now: Millis) -> Result<Self, Fault> {
        Simulation::hosted(race, now).map(Self)
    }

    pub fn need(&self) -> Option<Need<'_>> {
        self.0.need()
    }

    pub fn supply(&mut self, actions: Vec<Next>) -> Result<(), Fault> {
        self.0.supply(actions)
    }

    /// One bit for each client that can move.
    pub fn ready_clients(&self) -> u32 {
        self.0.ready_moves() as u32
    }

    pub fn step(&mut self, client: usize) -> Result<(), Fault> {
        self.0.step(client)
    }

    pub fn now(&self) -> Millis {
        self.0.now
    }

    pub fn shortest_deadline(&self) -> Option<Millis> {
        self.0.shortest_deadline
    }

    /// How it ends, if it ends here. Ask only once it has.
    pub fn ending(&mut self) -> Result<Option<Ending>, Fault> {
        self.0.ending(self.0.ready_moves())
    }

    /// The starting state, as steps of a transcript.
    pub fn setup_steps(&self, client: &str) -> String {
        self.0.setup.iter().map(|command| stringify::line(client, command, &Files::new())).collect()
    }
}

/// A command as a step of a transcript.
pub fn step_text(client: &str, words: &[Bytes]) -> String {
    stringify::line(client, &stringify::command(words), &Files::new())
}

pub enum SetupError {
    Unreadable(Problem),
    /// The line of a step that one connection cannot play at one moment.
    Unplayable(usize),
}

/// A transcript's commands as a race's starting state, each on the line where it was. Bare commands stay as they are.
pub fn setup_of(text: &str) -> Result<String, SetupError> {
    let is_step = |line: &String| matches!(Kind::of(line), Kind::Prompt(_) | Kind::Directive(_));
    if !Source::new(text).lines.iter().any(is_step) {
        return Ok(text.into());
    }
    let transcript = Transcript::parse(text).map_err(SetupError::Unreadable)?;
    let (mut lines, mut files) = (Vec::new(), Files::new());
    // The client that has made the connection its own, with SELECT or until its EXEC.
    let (mut selecting, mut queueing) = (None, None);
    for step in &transcript.steps {
        let unplayable = Err(SetupError::Unplayable(step.lines.start + 1));
        match &step.action {
            Action::Type { client, text, .. } => {
                let Ok(Line::Send { command, times }) = Line::parse(text, &files) else { return unplayable };
                if [selecting, queueing].iter().flatten().any(|&owner| owner != client) {
                    return unplayable;
                }
                match command.first() {
                    Some(name) if name.is("select") => selecting = Some(client),
                    Some(name) if name.is("multi") => queueing = Some(client),
                    Some(name) if name.is("exec") || name.is("discard") => queueing = None,
                    _ => {}
                }
                let count = (times > 1).then(|| Bytes::from(i64::from(times)));
                lines.resize(step.lines.start, String::new());
                lines.push(stringify::command(&count.into_iter().chain(command).collect::<Vec<_>>()));
            }
            Action::File { name, source } => drop(files.insert(name.clone(), source.clone())),
            Action::RemoveFile(name) => drop(files.remove(name)),
            Action::Clients(_) => {}
            _ => return unplayable,
        }
    }
    Ok(lines.join("\n"))
}

/// A server with no data, which answers what a client library sends by itself.
pub struct Handshakes(Server);

impl Handshakes {
    pub fn new(now: Millis) -> Self {
        Self(Server::new(Options { now, ..Options::default() }))
    }

    pub fn connect(&mut self) -> ClientId {
        self.0.connect()
    }

    /// There is none for a command that is a step. `is_fresh` says that the connection has taken no step yet.
    pub fn answer(&mut self, connection: ClientId, words: &[Bytes], is_fresh: bool) -> Option<Vec<u8>> {
        is_routine(words, is_fresh).then_some(())?;
        self.0.receive(connection, &encode_request(words));
        self.0.run(limits::BUDGET);
        std::iter::from_fn(|| self.0.poll()).find_map(|output| match output {
            Output::Reply { bytes, .. } => Some(bytes),
            _ => None,
        })
    }
}
