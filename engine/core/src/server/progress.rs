//! How far the server has got, in terms that do not change when the engine is tuned, as fuel does.

use super::Server;
use crate::ClientId;
use crate::snapshot::ScriptPhase;

/// The script or transaction that has the server to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobProgress {
    /// A transaction is under budget while no script runs in it.
    pub phase: ScriptPhase,
    pub has_written: bool,
    /// It was killed, and is about to end.
    pub is_killed: bool,
}

impl Server {
    /// How many commands it has started, plus how many jobs it has ended.
    pub fn moves(&self) -> u64 {
        self.state.moves
    }

    pub fn job_progress(&self) -> Option<JobProgress> {
        let between_scripts =
            JobProgress { phase: ScriptPhase::UnderBudget, has_written: false, is_killed: false };
        Some(self.job.as_ref()?.script.as_ref().map_or(between_scripts, |script| script.progress()))
    }

    /// Whether a client other than `apart_from` has a turn coming, or news that is yet to be sent.
    pub fn owes_a_turn(&self, apart_from: Option<ClientId>) -> bool {
        self.state.runnable.iter().any(|&client| Some(client) != apart_from)
            || (self.job.is_none() && (self.state.trackers.has_unsent() || self.state.tracks_too_many_keys()))
    }
}
