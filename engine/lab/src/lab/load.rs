//! Putting a real snapshot's data in the place of a server's.

use super::{Lab, TerminalError};
use crate::network::Port;
use crate::snapshots::{SnapshotError, SnapshotName};

impl Lab {
    pub(super) fn check_load(&self, snapshot: &SnapshotName) -> Result<(), TerminalError> {
        match snapshot.find() {
            Err(error) => Err(error),
            // The pages that follow a watched lab do not have the file.
            Ok(_) if self.tapped.is_some() => Err(SnapshotError::NotOpen(snapshot.file.clone())),
            Ok(_) if self.job().is_some() => Err(SnapshotError::ServerIsBusy),
            Ok(_) => self.first_primary().map(drop).ok_or(SnapshotError::NoPrimary),
        }
        .map_err(TerminalError::Snapshot)
    }

    pub(super) fn load(&mut self, snapshot: SnapshotName) {
        let server = self.first_primary().and_then(|port| self.network.server_mut(port));
        let (Some(server), Ok(opened)) = (server, snapshot.find()) else { return };
        server.adopt_snapshot(opened.dataset);
        self.state.loaded = Some(snapshot);
        self.state.server_has_work = true;
        self.collect();
    }

    fn first_primary(&self) -> Option<Port> {
        self.network.ports().find(|&port| self.network.is_up(port) && self.network.primary_of(port).is_none())
    }
}
