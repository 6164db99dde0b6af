//! How far a lab has come with its work, for those who must find where a step ends. A job is a script or an EXEC.

use resplay_core::JobProgress;
use resplay_core::snapshot::ScriptPhase;

use super::Lab;
use crate::transcript::Point;

impl Lab {
    /// Whether a script or a transaction is under way, and not parked.
    pub fn is_running_job(&self) -> bool {
        self.job().is_some_and(|job| job.phase != ScriptPhase::Parked)
    }

    pub(crate) fn job(&self) -> Option<JobProgress> {
        let jobs = self.network.servers().filter_map(|(_, server)| server.job_progress());
        jobs.min_by_key(|job| Point::of(*job))
    }

    pub(crate) fn phase(&self) -> Option<Point> {
        self.job().and_then(Point::of)
    }

    /// Servers finish what they have to tell each other before a terminal goes on. So a pasted block gives the same
    /// replies as its lines typed one by one.
    pub(super) fn is_network_settling(&self) -> bool {
        self.state.server_has_work && self.network.is_settling()
    }

    pub(crate) fn has_line_to_take(&self) -> bool {
        self.state.terminals.iter().any(|terminal| terminal.is_about_to_take_a_line())
    }

    /// Whether there is nothing to do at this time but to run the job, if there is one, and for the terminal at
    /// `acting` to take its line.
    pub(crate) fn is_settled(&self, acting: Option<usize>) -> bool {
        let (terminals, now) = (&self.state.terminals, self.state.now);
        let actor = acting.map(|at| &terminals[at]);
        if terminals.iter().enumerate().any(|(at, terminal)| Some(at) != acting && terminal.is_ready()) {
            return false;
        }
        if self.is_network_settling() {
            return false;
        }
        let client = actor.and_then(|actor| actor.client());
        let owes_a_turn = self.network.servers().any(|(_, server)| server.owes_a_turn(client));
        match self.job() {
            Some(JobProgress { phase: ScriptPhase::UnderBudget, .. }) => true,
            Some(JobProgress { phase: ScriptPhase::Busy, is_killed, .. }) => !is_killed && !owes_a_turn,
            _ => !owes_a_turn && self.next_deadline().is_none_or(|due| due > now),
        }
    }
}
