//! What each input does to a lab.

use std::fmt;

use super::simulated::{Backlog, Interval, Repeater};
use super::terminal::{Connection, Terminal};
use super::{Change, Entry, Input, Lab, LabOutput, Notice, TerminalId, TimelineStep, limits};
use crate::cli::{MAX_NAME_CHARS, MAX_PASTE_BYTES, Paste, is_usable_name};
use crate::network::Refusal;
use crate::snapshots::SnapshotError;

/// Why an input was refused. The lab is then as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerminalError {
    EmptyName,
    LongName,
    UnusableName,
    TakenName(String),
    TooMany,
    TooFast,
    LongRepeat,
    Snapshot(SnapshotError),
    Unknown(TerminalId),
    Watched,
    Network(Refusal),
}

impl fmt::Display for TerminalError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::EmptyName => write!(out, "A terminal needs a name."),
            Self::LongName => write!(out, "A terminal's name has {MAX_NAME_CHARS} characters at most."),
            Self::UnusableName => {
                write!(
                    out,
                    "A terminal's name starts with a letter or digit, and goes on with those, _, - or a dot."
                )
            }
            Self::TakenName(name) => write!(out, "There is a terminal named {name} already."),
            Self::TooMany => write!(out, "A lab has {} terminals at most.", limits::TERMINALS),
            Self::TooFast => write!(out, "A terminal acts {} times a second at most.", limits::PER_SECOND),
            Self::LongRepeat => write!(out, "A repeated line has {} bytes at most.", limits::REPEATED_BYTES),
            Self::Snapshot(error) => error.fmt(out),
            Self::Unknown(TerminalId(id)) => write!(out, "There is no terminal {id}."),
            Self::Watched => write!(out, "A watched lab has one server."),
            Self::Network(refusal) => refusal.fmt(out),
        }
    }
}

impl std::error::Error for TerminalError {}

impl Lab {
    /// The new terminal is connected at once.
    pub fn add_terminal(&mut self, name: &str) -> Result<TerminalId, TerminalError> {
        self.apply(Input::AddTerminal { name: name.into() }).map(|()| self.state.last_terminal_id)
    }

    pub fn apply(&mut self, input: Input) -> Result<(), TerminalError> {
        let at = self.check(&input)?;
        if let Input::Submit { text, .. } = &input
            && self.state.terminals[at].pending_bytes() + text.len() > MAX_PASTE_BYTES
        {
            self.notify(at, Notice::PasteTooLarge { limit_bytes: MAX_PASTE_BYTES as u32 });
            // It changes nothing, and would use up the journal.
            return Ok(());
        }
        self.advance_idle_clock();
        let step = self.step_for(&input);
        if step.is_some() || !self.is_opening() || matches!(input, Input::Submit { .. }) {
            self.end_step();
        }
        let now = self.now();
        self.move_clock(now);
        self.note_input(&input, at);
        self.history.journal.record(Entry { fuel_used: self.fuel_used(), now, input: input.clone() });
        if let Some(step) = step {
            let span = if let Input::Jump { millis } = input { millis.max(0) } else { 0 };
            self.state.target_time = self.state.target_time.saturating_add(span);
            self.begin_step(step, now.saturating_add(span));
            self.outputs.push(LabOutput::NewCause);
        }
        self.carry_out(input, at);
        Ok(())
    }

    /// Returns the place of the terminal that the input is for, or where a new one would go.
    fn check(&self, input: &Input) -> Result<usize, TerminalError> {
        let count = self.state.terminals.len();
        match input {
            Input::AddTerminal { .. } if count == limits::TERMINALS => Err(TerminalError::TooMany),
            Input::AddTerminal { name } => self.check_name(name, None).map(|()| count),
            Input::Load { snapshot } => self.check_load(snapshot).map(|()| count),
            Input::Rename { terminal, name } => {
                self.check_name(name, Some(*terminal)).and(self.place_of(*terminal))
            }
            Input::Repeat { per_second, .. } | Input::ReadSlowly { per_second, .. }
                if *per_second > limits::PER_SECOND.into() =>
            {
                Err(TerminalError::TooFast)
            }
            Input::Repeat { line, .. } if line.len() > limits::REPEATED_BYTES => {
                Err(TerminalError::LongRepeat)
            }
            Input::Remove { terminal }
            | Input::Submit { terminal, .. }
            | Input::Interrupt { terminal }
            | Input::Disconnect { terminal }
            | Input::Reconnect { terminal }
            | Input::Repeat { terminal, .. }
            | Input::ReadSlowly { terminal, .. }
            | Input::DropLines { terminal } => self.place_of(*terminal),
            Input::Stop { server: Some(port), .. } => {
                self.network.check_known(*port).map(|()| count).map_err(TerminalError::Network)
            }
            Input::Network { .. } if self.tapped.is_some() => Err(TerminalError::Watched),
            Input::Network { change } => {
                self.network.check(change).map(|()| count).map_err(TerminalError::Network)
            }
            Input::SetFile { .. }
            | Input::RemoveFile { .. }
            | Input::Jump { .. }
            | Input::Stop { .. }
            | Input::ForgetDatabase
            | Input::Tick => Ok(count),
        }
    }

    /// Submitted text is none, since each of its lines is a step when the terminal gets to it.
    fn step_for(&self, input: &Input) -> Option<TimelineStep> {
        let (terminal, change) = match *input {
            Input::Jump { millis } => return Some(TimelineStep::Jump { millis: millis as f64 }),
            Input::Stop { how, server } => {
                return Some(TimelineStep::Stop { how, server: self.if_among_several(server) });
            }
            Input::Network { ref change } => return Some(TimelineStep::Network { change: change.clone() }),
            Input::Submit { .. }
            | Input::SetFile { .. }
            | Input::RemoveFile { .. }
            | Input::DropLines { .. }
            | Input::ForgetDatabase
            | Input::Tick => {
                return None;
            }
            Input::Load { ref snapshot } => return Some(TimelineStep::Load { file: snapshot.file.clone() }),
            Input::AddTerminal { .. } if self.is_opening() => return None,
            Input::AddTerminal { .. } => (TerminalId(self.state.last_terminal_id.0 + 1), Change::Added),
            Input::Rename { terminal, .. } => (terminal, Change::Renamed),
            Input::Remove { terminal } => (terminal, Change::Removed),
            Input::Interrupt { terminal } => (terminal, Change::Interrupted),
            Input::Disconnect { terminal } => (terminal, Change::Disconnected),
            Input::Reconnect { terminal } => (terminal, Change::Reconnected),
            Input::Repeat { terminal, .. } => (terminal, Change::Repeating),
            Input::ReadSlowly { terminal, .. } => (terminal, Change::Reading),
        };
        Some(TimelineStep::Change { terminal, change })
    }

    fn carry_out(&mut self, input: Input, at: usize) {
        let now = self.state.now;
        match input {
            Input::AddTerminal { name } => {
                self.state.last_terminal_id.0 += 1;
                self.state
                    .terminals
                    .push(Terminal::new(self.state.last_terminal_id, self.network.first_port()));
                self.name(at, &name);
                self.connect(at, 0);
            }
            Input::Rename { name, .. } => self.name(at, &name),
            Input::Remove { terminal } => {
                self.close_connection(at);
                self.state.terminals.remove(at);
                self.outputs.push(LabOutput::Removed { terminal });
            }
            Input::Submit { text, .. } => self.take_text(at, &text),
            Input::Interrupt { .. } => self.interrupt(at),
            Input::Disconnect { .. } => self.disconnect(at),
            Input::Reconnect { .. } => {
                self.stop_sending(at);
                self.close_connection(at);
                self.reconnect(at);
            }
            Input::SetFile { name, source } => drop(self.state.files.insert(name, source.to_string())),
            Input::RemoveFile { name } => drop(self.state.files.remove(&name)),
            Input::Repeat { line, per_second, .. } => {
                self.state.terminals[at].repeater =
                    Interval::new(now, per_second).map(|interval| Repeater::new(&line, interval));
            }
            Input::ReadSlowly { per_second, .. } => {
                self.state.terminals[at].reading = Interval::new(now, per_second)
            }
            Input::Load { snapshot } => self.load(snapshot),
            Input::DropLines { .. } => self.drop_pending(at),
            Input::Stop { how, server } => self.stop_server(server, how),
            Input::Network { change } => self.change_network(change),
            Input::ForgetDatabase => self.state.forgets_database = true,
            Input::Jump { .. } | Input::Tick => {}
        }
    }

    pub(crate) fn terminal_named(&self, name: &str) -> Option<TerminalId> {
        self.state.terminals.iter().find(|terminal| terminal.name == name).map(|terminal| terminal.id)
    }

    pub(crate) fn name_of(&self, id: TerminalId) -> Option<&str> {
        Some(&self.state.terminals[self.place_of(id).ok()?].name)
    }

    fn place_of(&self, id: TerminalId) -> Result<usize, TerminalError> {
        self.state.terminals.iter().position(|terminal| terminal.id == id).ok_or(TerminalError::Unknown(id))
    }

    fn check_name(&self, name: &str, owner: Option<TerminalId>) -> Result<(), TerminalError> {
        let is_taken =
            |name| self.state.terminals.iter().any(|other| other.name == name && Some(other.id) != owner);
        match name.trim() {
            "" => Err(TerminalError::EmptyName),
            name if name.chars().count() > MAX_NAME_CHARS => Err(TerminalError::LongName),
            name if !is_usable_name(name) => Err(TerminalError::UnusableName),
            name if is_taken(name) => Err(TerminalError::TakenName(name.into())),
            _ => Ok(()),
        }
    }

    fn name(&mut self, at: usize, name: &str) {
        let terminal = &mut self.state.terminals[at];
        terminal.name = name.trim().into();
        self.outputs.push(LabOutput::Named { terminal: terminal.id, name: terminal.name.clone() });
    }

    fn take_text(&mut self, at: usize, text: &str) {
        let paste = Paste::read(text);
        if paste.skipped > 0 {
            self.notify(at, Notice::OutputSkipped { count: paste.skipped });
        }
        if let Some(first) = paste.unprompted.first() {
            let (line, more) = (*first as u32 + 1, paste.unprompted.len() as u32 - 1);
            self.notify(at, Notice::CommandSkipped { line, more });
        }
        paste.commands.into_iter().for_each(|line| self.state.terminals[at].add_line(line));
    }

    fn interrupt(&mut self, at: usize) {
        self.stop_sending(at);
        let Some(connection) = &self.state.terminals[at].connection else { return };
        let clients = self.server_at(Some(self.state.terminals[at].server)).snapshot().clients;
        let Some(client) = clients.iter().find(|client| client.id == connection.client) else { return };
        if connection.awaited.is_some() || connection.is_monitoring || client.subscription_count > 0 {
            self.close_connection(at);
            self.notify(at, Notice::Interrupted);
            self.connect(at, client.db);
        }
    }

    fn disconnect(&mut self, at: usize) {
        self.stop_sending(at);
        if self.state.terminals[at].connection.is_some() {
            self.close_connection(at);
            self.notify(at, Notice::Disconnected);
        }
    }

    pub(super) fn stop_sending(&mut self, at: usize) {
        self.state.terminals[at].repeater = None;
        self.drop_pending(at);
    }

    fn drop_pending(&mut self, at: usize) {
        if let count @ 1.. = self.state.terminals[at].drop_pending() {
            self.notify(at, Notice::LinesDropped { count });
        }
    }

    pub(super) fn reconnect(&mut self, at: usize) {
        if !self.network.is_up(self.state.terminals[at].server) {
            return;
        }
        self.notify(at, Notice::Reconnected);
        self.connect(at, if self.state.forgets_database { 0 } else { self.state.terminals[at].db });
    }

    pub(super) fn connect(&mut self, at: usize, db: u8) {
        self.state.terminals[at].db = db;
        let client = self.network.connect(self.state.terminals[at].server, db);
        let connection =
            |client| Connection { client, awaited: None, is_monitoring: false, backlog: Backlog::default() };
        self.set_connection(at, client.map(connection));
        self.collect();
    }

    pub(super) fn close_connection(&mut self, at: usize) {
        if let Some(client) = self.state.terminals[at].client() {
            self.set_connection(at, None);
            self.network.disconnect(self.state.terminals[at].server, client);
            self.state.server_has_work = true;
            self.collect();
        }
    }

    pub(super) fn set_connection(&mut self, at: usize, connection: Option<Connection>) {
        let terminal = &mut self.state.terminals[at];
        terminal.connection = connection;
        self.outputs.push(LabOutput::Connection {
            terminal: terminal.id,
            client: terminal.client(),
            server: terminal.server,
        });
    }

    pub(super) fn notify(&mut self, at: usize, notice: Notice) {
        self.outputs.push(LabOutput::Notice { terminal: self.state.terminals[at].id, notice });
    }
}
