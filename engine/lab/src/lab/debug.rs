//! Starting the script debugger from a terminal's line.

use resplay_core::{ClientId, debugger::Debugger};

use super::Lab;
use crate::cli::{Files, Line};

impl Lab {
    /// Debugs the command that `line` would send if the lab had these `files`. The lab itself stays as it is.
    pub fn debug(&self, client: Option<ClientId>, line: &str, files: &Files) -> Option<Debugger> {
        let Ok(Line::Send { command, .. }) = Line::parse(line, files) else { return None };
        let terminal = client.and_then(|client| self.place_of_client(client));
        self.server_at(terminal.map(|at| self.state.terminals[at].server)).debug(client, &command)
    }
}
