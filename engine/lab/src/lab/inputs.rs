//! What each input does to a lab.

use std::fmt;

use resplay_core::Bytes;

use super::terminal::{Connection, Terminal};
use super::{Input, Lab, LabOutput, Notice, TerminalId, limits};
use crate::cli::{MAX_NAME_CHARS, MAX_PASTE_BYTES, Paste, is_usable_name};

/// Why an input was refused. The lab is then as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerminalError {
    EmptyName,
    LongName,
    UnusableName,
    TakenName(String),
    TooMany,
    Unknown(TerminalId),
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
            Self::Unknown(TerminalId(id)) => write!(out, "There is no terminal {id}."),
        }
    }
}

impl std::error::Error for TerminalError {}

impl Lab {
    /// The new terminal is connected at once.
    pub fn add_terminal(&mut self, name: &str) -> Result<TerminalId, TerminalError> {
        self.apply(Input::AddTerminal { name: name.into() }).map(|()| self.desk.last_terminal_id)
    }

    pub fn apply(&mut self, input: Input) -> Result<(), TerminalError> {
        match &input {
            Input::AddTerminal { name } => self.open_terminal(name)?,
            Input::Rename { terminal, name } => {
                let at = self.place_of(*terminal)?;
                self.desk.terminals[at].name = self.free_name(name, Some(*terminal))?;
            }
            Input::Remove(terminal) => {
                let at = self.place_of(*terminal)?;
                self.hang_up(at);
                self.desk.terminals.remove(at);
            }
            Input::Submit { terminal, text } => {
                let at = self.place_of(*terminal)?;
                if self.desk.terminals[at].pending_bytes() + text.len() > MAX_PASTE_BYTES {
                    self.notify(at, Notice::PasteTooLarge { limit_bytes: MAX_PASTE_BYTES as u32 });
                    // It changed nothing, and would use up the journal.
                    return Ok(());
                }
                self.take_text(at, text);
            }
            Input::Interrupt(terminal) => self.interrupt(self.place_of(*terminal)?),
            Input::Disconnect(terminal) => self.disconnect(self.place_of(*terminal)?),
            Input::Reconnect(terminal) => {
                let at = self.place_of(*terminal)?;
                self.drop_pending(at);
                self.hang_up(at);
                self.reconnect(at);
            }
            Input::SetFile { name, source } => drop(self.desk.files.insert(name.clone(), source.to_string())),
            Input::RemoveFile { name } => drop(self.desk.files.remove(name)),
        }
        self.record(Some(input));
        Ok(())
    }

    /// For transcripts, whose lines were read already. The journal does not hold it.
    pub(crate) fn send(&mut self, terminal: TerminalId, command: &[Bytes]) -> Result<(), TerminalError> {
        let at = self.place_of(terminal)?;
        self.desk.terminals[at].add_command(command.to_vec());
        Ok(())
    }

    fn place_of(&self, id: TerminalId) -> Result<usize, TerminalError> {
        self.desk.terminals.iter().position(|terminal| terminal.id == id).ok_or(TerminalError::Unknown(id))
    }

    fn free_name(&self, name: &str, owner: Option<TerminalId>) -> Result<String, TerminalError> {
        let is_taken =
            |name| self.desk.terminals.iter().any(|other| other.name == name && Some(other.id) != owner);
        match name.trim() {
            "" => Err(TerminalError::EmptyName),
            name if name.chars().count() > MAX_NAME_CHARS => Err(TerminalError::LongName),
            name if !is_usable_name(name) => Err(TerminalError::UnusableName),
            name if is_taken(name) => Err(TerminalError::TakenName(name.into())),
            name => Ok(name.into()),
        }
    }

    fn open_terminal(&mut self, name: &str) -> Result<(), TerminalError> {
        let name = self.free_name(name, None)?;
        let at = self.desk.terminals.len();
        if at == limits::TERMINALS {
            return Err(TerminalError::TooMany);
        }
        self.desk.last_terminal_id.0 += 1;
        self.desk.terminals.push(Terminal::new(self.desk.last_terminal_id, name));
        self.connect(at, 0);
        Ok(())
    }

    fn take_text(&mut self, at: usize, text: &str) {
        let paste = Paste::read(text);
        if paste.skipped > 0 {
            self.notify(at, Notice::OutputSkipped { count: paste.skipped });
        }
        paste.commands.into_iter().for_each(|line| self.desk.terminals[at].add_line(line));
    }

    fn interrupt(&mut self, at: usize) {
        self.drop_pending(at);
        let Some(connection) = &self.desk.terminals[at].connection else { return };
        let clients = self.server.snapshot().clients;
        let Some(client) = clients.iter().find(|client| client.id == connection.client) else { return };
        if connection.awaited.is_some() || connection.is_monitoring || client.subscription_count > 0 {
            self.hang_up(at);
            self.notify(at, Notice::Interrupted);
            self.connect(at, client.db);
        }
    }

    fn disconnect(&mut self, at: usize) {
        self.drop_pending(at);
        if self.desk.terminals[at].connection.is_some() {
            self.hang_up(at);
            self.notify(at, Notice::Disconnected);
        }
    }

    fn drop_pending(&mut self, at: usize) {
        if let count @ 1.. = self.desk.terminals[at].drop_pending() {
            self.notify(at, Notice::LinesDropped { count });
        }
    }

    pub(super) fn reconnect(&mut self, at: usize) {
        self.notify(at, Notice::Reconnected);
        self.connect(at, 0);
    }

    fn connect(&mut self, at: usize, db: u8) {
        let client = self.server.connect_in(db);
        self.set_connection(at, Some(Connection { client, awaited: None, is_monitoring: false }));
        self.collect();
    }

    fn hang_up(&mut self, at: usize) {
        if let Some(client) = self.desk.terminals[at].client() {
            self.set_connection(at, None);
            self.server.disconnect(client);
            self.desk.server_has_work = true;
            self.collect();
        }
    }

    pub(super) fn set_connection(&mut self, at: usize, connection: Option<Connection>) {
        let terminal = &mut self.desk.terminals[at];
        terminal.connection = connection;
        self.outputs.push(LabOutput::Connection { terminal: terminal.id, client: terminal.client() });
    }

    pub(super) fn notify(&mut self, at: usize, notice: Notice) {
        self.outputs.push(LabOutput::Notice { terminal: self.desk.terminals[at].id, notice });
    }
}
