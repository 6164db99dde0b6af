//! The points that `@until` can name. None depends on fuel, so they stay put when the engine is tuned.

use resplay_core::JobProgress;
use resplay_core::snapshot::ScriptPhase;

/// Three times the default budget. A longer script needs an `@until` after its step.
pub const LONGEST_UNANNOUNCED_JOB: u64 = 300_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    // A script passes through these four in this order.
    Running,
    Busy,
    Unkillable,
    Parked,
    Idle,
    /// So many of [`crate::Lab::moves`] after the step began.
    Moves(u64),
}

impl Point {
    pub fn named(name: &str) -> Option<Self> {
        let points = [Self::Running, Self::Busy, Self::Unkillable, Self::Parked, Self::Idle];
        points.into_iter().find(|point| point.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Busy => "busy",
            Self::Unkillable => "unkillable",
            Self::Parked => "parked",
            Self::Idle => "idle",
            Self::Moves(_) => "moves",
        }
    }

    pub fn of(job: JobProgress) -> Self {
        match job.phase {
            ScriptPhase::UnderBudget => Self::Running,
            ScriptPhase::Busy if job.has_written => Self::Unkillable,
            ScriptPhase::Busy => Self::Busy,
            ScriptPhase::Parked => Self::Parked,
        }
    }

    pub fn has_come(self, job: JobProgress) -> bool {
        Self::of(job) >= self
    }
}
