//! Where a lab stops, so that the page stays live.

use resplay_core::Millis;

use crate::cli::Cap;

pub const TERMINALS: usize = 64;

/// How much of one reply a terminal prints.
pub const REPLY: Cap = Cap { lines: 2000, bytes: 100_000 };

/// The budget after which a script is stopped or, if it has written, parked.
pub const SCRIPT_CEILING: Millis = 60_000;

/// The journal stops at whichever of these comes first.
pub const JOURNAL_ENTRIES: usize = 200_000;
pub const JOURNAL_BYTES: usize = 32 << 20;
