//! The inputs that a lab was given, from which another can be brought to the very same state.
//!
//! To repeat an entry by its time alone: [`Lab::set_time`] to its `now`, [`Lab::run`] until nothing is left (or
//! the script is BUSY), and [`Lab::apply`] its input. After the last one, go on to the original's [`Lab::now`].
//! Only an input that came while the lab was working needs its `fuel_used` to land on the very same point.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{Millis, Stop};
use serde::Deserialize;

use super::{Lab, TerminalId, limits};
use crate::network::{NetworkChange, Port};
use crate::snapshots::SnapshotName;

/// Everything that can be done to a lab, other than letting it run and letting time pass.
#[derive(Clone, Debug, PartialEq, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Input {
    AddTerminal {
        name: String,
    },
    Rename {
        terminal: TerminalId,
        name: String,
    },
    Remove {
        terminal: TerminalId,
    },
    /// Typed or pasted text. Its commands run in turn, each after the reply to the one before.
    Submit {
        terminal: TerminalId,
        text: Rc<str>,
    },
    /// Ctrl-C: drops the lines that wait, and gets the terminal out of waiting or listening.
    Interrupt {
        terminal: TerminalId,
    },
    Disconnect {
        terminal: TerminalId,
    },
    /// Opens a new connection, in place of the one that the terminal may have.
    Reconnect {
        terminal: TerminalId,
    },
    SetFile {
        name: String,
        source: Rc<str>,
    },
    RemoveFile {
        name: String,
    },
    /// Sends `line` (or a block of lines) at once, and then so many times a second, but only ever after the last
    /// reply. `{n}` stands for a running number. A rate of 0, Ctrl-C, `Disconnect` or `Reconnect` stops it.
    Repeat {
        terminal: TerminalId,
        line: Rc<str>,
        per_second: f64,
    },
    /// Reads only so many pushed messages a second, so that the rest form a backlog. With 0, reads them as they come.
    ReadSlowly {
        terminal: TerminalId,
        per_second: f64,
    },
    /// Moves [`Lab::target_time`] on, as a step of the timeline. The next entry's `now` includes as much of it as had
    /// passed by then, so a replay that keeps to each entry's `now` must not add it again.
    Jump {
        #[cfg_attr(feature = "typescript", tsify(type = "number"))]
        millis: Millis,
    },
    /// Replaces the server's data with that of a file which has been [opened](crate::snapshots).
    Load {
        snapshot: SnapshotName,
    },
    /// Drops the lines that wait, and nothing else. It comes from rewinding into the middle of a pasted block.
    DropLines {
        terminal: TerminalId,
    },
    /// With no server, the first.
    Stop {
        how: Stop,
        #[cfg_attr(feature = "typescript", tsify(optional))]
        server: Option<Port>,
    },
    Network {
        change: NetworkChange,
    },
    /// From now on, a terminal that reconnects is in database 0.
    ForgetDatabase,
    /// Brings the clock up to [`Lab::now`] in the middle of work, as every input does, and nothing else.
    Tick,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// How much work was done before it. Slices leave no other trace.
    pub fuel_used: u64,
    /// The lab's clock when the input was taken. Time that merely passes has no entry.
    pub now: Millis,
    pub input: Input,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub seed: u64,
    pub start: Millis,
    entries: Vec<Entry>,
    text_bytes: usize,
    full_at: Option<u64>,
    /// The timeline counts on this many entries staying as they are.
    sealed: usize,
}

impl Entry {
    fn text_bytes(&self) -> usize {
        match &self.input {
            Input::Submit { text, .. } | Input::Repeat { line: text, .. } => text.len(),
            Input::SetFile { name, source } => name.len() + source.len(),
            Input::AddTerminal { name } | Input::Rename { name, .. } | Input::RemoveFile { name } => {
                name.len()
            }
            _ => 0,
        }
    }

    /// A file that is being edited would otherwise fill the journal.
    fn is_superseded_by(&self, next: &Self) -> bool {
        self.fuel_used == next.fuel_used
            && matches!(
                (&self.input, &next.input),
                (Input::SetFile { name, .. }, Input::SetFile { name: next, .. }) if name == next
            )
    }
}

impl Journal {
    pub(super) fn new(seed: u64, start: Millis) -> Self {
        Self { seed, start, entries: Vec::new(), text_bytes: 0, full_at: None, sealed: 0 }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// If the journal reached a limit, the fuel used by then. What came after cannot be replayed.
    pub fn full_at(&self) -> Option<u64> {
        self.full_at
    }

    pub(super) fn first(&self, count: usize) -> Self {
        let entries = self.entries[..count].to_vec();
        let text_bytes = entries.iter().map(Entry::text_bytes).sum();
        Self { entries, text_bytes, full_at: None, sealed: count, ..*self }
    }

    /// Returns how many entries there are.
    pub(super) fn seal(&mut self) -> usize {
        self.sealed = self.entries.len();
        self.sealed
    }

    pub(super) fn close(&mut self, fuel_used: u64) {
        self.full_at.get_or_insert(fuel_used);
    }

    pub(super) fn record(&mut self, entry: Entry) {
        if self.full_at.is_some() {
            return;
        }
        if self.entries.len() > self.sealed
            && let Some(old) = self.entries.pop_if(|last| last.is_superseded_by(&entry))
        {
            self.text_bytes -= old.text_bytes();
        }
        self.text_bytes += entry.text_bytes();
        if self.entries.len() < limits::JOURNAL_ENTRIES && self.text_bytes <= limits::JOURNAL_BYTES {
            self.entries.push(entry);
        } else {
            self.close(entry.fuel_used);
        }
    }
}

impl Lab {
    /// Works towards the point where `entry` was recorded, for about `fuel` at most, and takes the entry if it
    /// gets there. Returns whether it did, so that a replay can be spread over slices like any other work.
    pub fn replay(&mut self, entry: &Entry, fuel: u64) -> bool {
        let has_arrived = self.run_to(entry.fuel_used, entry.now, fuel);
        if has_arrived {
            // Only inputs that were accepted are in a journal.
            let _ = self.apply(entry.input.clone());
        }
        has_arrived
    }

    /// Works for about `fuel` at most, and returns whether it got to that point.
    pub(super) fn run_to(&mut self, fuel_used: u64, now: Millis, fuel: u64) -> bool {
        self.state.target_time = now.max(self.state.now);
        let has_more = self.run(fuel.min(fuel_used.saturating_sub(self.fuel_used())));
        !has_more || self.fuel_used() >= fuel_used
    }
}
