//! `lua-time-limit`, counted in instructions so that BUSY comes at the same point on every machine.

use super::{Realm, Script};
use crate::error::{Error, Result};
use crate::event::ScriptOutcome;
use crate::server::ControlContext;
use crate::snapshot::{ScriptPhase, ScriptSnapshot};
use crate::{ClientId, Event, JobProgress, Millis, Server, State};

/// The rate at which a limit in milliseconds becomes one in instructions. See `docs/budget.md`.
pub const INSTRUCTIONS_PER_MILLISECOND: u64 = resplay_lua::FUEL_PER_MILLISECOND;

pub struct Budget {
    phase: ScriptPhase,
    fuel_at_start: u64,
    /// In instructions: when others start to get BUSY, and when the script is stopped or parked.
    limit: Option<u64>,
    ceiling: Option<u64>,
}

/// 0 means no limit.
fn in_instructions(span: Millis) -> Option<u64> {
    (span > 0).then(|| (span as u64).saturating_mul(INSTRUCTIONS_PER_MILLISECOND))
}

impl Budget {
    pub fn new(state: &State) -> Self {
        Self {
            phase: ScriptPhase::UnderBudget,
            fuel_at_start: state.fuel_used,
            limit: in_instructions(state.config.busy_reply_threshold),
            ceiling: state.script_ceiling.and_then(in_instructions),
        }
    }

    pub fn used(&self, state: &State) -> u64 {
        state.fuel_used - self.fuel_at_start
    }

    pub fn is_spent(&self) -> bool {
        self.phase != ScriptPhase::UnderBudget
    }

    pub fn is_parked(&self) -> bool {
        self.phase == ScriptPhase::Parked
    }
}

impl Script {
    pub fn busy_error(&self) -> Error {
        let kill = if self.realm == Realm::Scripts { "SCRIPT" } else { "FUNCTION" };
        format!("BUSY Redis is busy running a script. You can only call {kill} KILL or SHUTDOWN NOSAVE.")
            .into()
    }

    pub fn progress(&self) -> JobProgress {
        JobProgress {
            phase: self.budget.phase,
            has_written: self.has_written,
            is_killed: self.killed_by.is_some(),
        }
    }

    pub fn snapshot(&self, state: &State) -> ScriptSnapshot {
        ScriptSnapshot {
            client: self.client,
            name: self.name.clone(),
            is_function: self.realm == Realm::Functions,
            phase: self.budget.phase,
            instructions: self.budget.used(state) as f64,
            budget: self.budget.limit.map(|limit| limit as f64),
            ceiling: self.budget.ceiling.map(|ceiling| ceiling as f64),
            has_written: self.has_written,
        }
    }
}

impl Server {
    /// Moves the script on to the phase that it has reached. If it must end, says how and with which error.
    pub(super) fn enforce_budget(&mut self, script: &mut Script) -> Option<(ScriptOutcome, String)> {
        let (client, used, budget) = (script.client, script.budget.used(&self.state), &mut script.budget);
        if let Some(by) = script.killed_by {
            // Redis names SCRIPT KILL even when it was FUNCTION KILL.
            return Some((
                ScriptOutcome::Killed { by },
                "ERR Script killed by user with SCRIPT KILL...".into(),
            ));
        }
        if let Some(ceiling) = budget.ceiling.filter(|&ceiling| used >= ceiling) {
            if !script.has_written {
                let text = format!(
                    "ERR Script stopped at Resplay's ceiling of {ceiling} instructions; Redis would run it on"
                );
                return Some((ScriptOutcome::Stopped, text));
            }
            budget.phase = ScriptPhase::Parked;
            self.outbox.emit(|| Event::ScriptParked { client });
        } else if !budget.is_spent() && budget.limit.is_some_and(|limit| used >= limit) {
            budget.phase = ScriptPhase::Busy;
            self.outbox.emit(|| Event::ScriptOverBudget { client });
        }
        None
    }

    /// The error that `client` gets if a script is running. Only one that is over its budget lets a command this far.
    pub(crate) fn check_not_busy(&mut self, client: ClientId) -> Result<()> {
        let Some(error) = self.running_script().map(Script::busy_error) else { return Ok(()) };
        self.outbox.emit(|| Event::RefusedBusy { client });
        Err(error)
    }
}

impl ControlContext<'_> {
    pub fn running_script(&self) -> Option<&Script> {
        self.server.running_script()
    }

    pub fn check_not_busy(&mut self) -> Result<()> {
        let client = self.client_id();
        self.server.check_not_busy(client)
    }

    /// Stopping a script that has written would leave its work half done, so Redis refuses.
    pub fn kill_script(&mut self, realm: Realm) -> Result<()> {
        let by = self.client_id();
        let script = self.server.job.as_mut().and_then(|job| job.script.as_mut());
        let script = script.ok_or(Error::new("NOTBUSY No scripts in execution right now."))?;
        if script.has_written {
            self.emit(|| Event::KillRefused { client: by });
            return Err(Error::new(
                "UNKILLABLE Sorry the script already executed write commands against the dataset. You can either wait \
                 the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.",
            ));
        }
        if script.realm != realm {
            return self.check_not_busy();
        }
        script.killed_by = Some(by);
        Ok(())
    }
}
