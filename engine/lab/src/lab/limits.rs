//! Where a lab stops, so that the page stays live.

use resplay_core::Millis;

use crate::cli::Cap;
use crate::transcript::MonitorLimits;

pub const TERMINALS: usize = 64;

/// How much of one reply a terminal prints.
pub const REPLY: Cap = Cap { lines: 2000, bytes: 100_000 };

/// The budget after which a script is stopped or, if it has written, parked.
pub const SCRIPT_CEILING: Millis = 60_000;

/// How often a simulated client can send or read in a second.
pub const PER_SECOND: u32 = crate::transcript::MAX_PER_SECOND;
pub const REPEATED_BYTES: usize = 10_000;

/// A slow reader is dropped when more than this waits for it. Redis's own limit for a subscriber is 32 MB, which
/// short messages would take a quarter of an hour to reach.
pub const BACKLOG_BYTES: usize = 1 << 20;

/// The journal and the timeline stop at whichever of these comes first.
pub const STEPS: usize = 100_000;
pub const JOURNAL_ENTRIES: usize = 200_000;
pub const JOURNAL_BYTES: usize = 32 << 20;

/// The most that a lab writes of itself, and that a page opens or saves.
pub const TRANSCRIPT_BYTES: usize = 4 << 20;

/// Less than a lab holds, so that the user can go on from the log's end, and save that.
pub const MONITOR_LOG: MonitorLimits = MonitorLimits { terminals: TERMINALS, steps: 50_000, bytes: 3 << 20 };
