//! The inputs that a lab was given, from which another can be brought to the very same state.

use std::rc::Rc;

use resplay_core::Millis;

use super::{Lab, TerminalId, limits};

/// Everything that can be done to a lab, other than letting it run and moving its clock.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    AddTerminal {
        name: String,
    },
    Rename {
        terminal: TerminalId,
        name: String,
    },
    Remove(TerminalId),
    /// Typed or pasted text. Its commands run in turn, each after the reply to the one before.
    Submit {
        terminal: TerminalId,
        text: Rc<str>,
    },
    /// Ctrl-C: drops the lines that wait, and gets the terminal out of waiting or listening.
    Interrupt(TerminalId),
    Disconnect(TerminalId),
    /// Opens a new connection, in place of the one that the terminal may have.
    Reconnect(TerminalId),
    SetFile {
        name: String,
        source: Rc<str>,
    },
    RemoveFile {
        name: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// How much work was done before it. Slices leave no other trace.
    pub fuel_used: u64,
    pub now: Millis,
    /// With none, only the clock moved.
    pub input: Option<Input>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Journal {
    pub seed: u64,
    pub start: Millis,
    entries: Vec<Entry>,
    text_bytes: usize,
    full_at: Option<u64>,
}

impl Entry {
    fn text_bytes(&self) -> usize {
        match &self.input {
            Some(Input::Submit { text, .. }) => text.len(),
            Some(Input::SetFile { name, source }) => name.len() + source.len(),
            Some(Input::AddTerminal { name } | Input::Rename { name, .. } | Input::RemoveFile { name }) => {
                name.len()
            }
            _ => 0,
        }
    }

    /// A clock that ticks and a file that is being edited would otherwise fill the journal.
    fn is_superseded_by(&self, next: &Self) -> bool {
        self.fuel_used == next.fuel_used
            && match (&self.input, &next.input) {
                (Some(Input::SetFile { name, .. }), Some(Input::SetFile { name: next, .. })) => name == next,
                (input, _) => input.is_none(),
            }
    }
}

impl Journal {
    pub(super) fn new(seed: u64, start: Millis) -> Self {
        Self { seed, start, entries: Vec::new(), text_bytes: 0, full_at: None }
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// If the journal reached a limit, the fuel used by then. What came after cannot be replayed.
    pub fn full_at(&self) -> Option<u64> {
        self.full_at
    }

    pub(super) fn record(&mut self, entry: Entry) {
        if self.full_at.is_some() {
            return;
        }
        while let Some(old) = self.entries.pop_if(|last| last.is_superseded_by(&entry)) {
            self.text_bytes -= old.text_bytes();
        }
        self.text_bytes += entry.text_bytes();
        if self.entries.len() < limits::JOURNAL_ENTRIES && self.text_bytes <= limits::JOURNAL_BYTES {
            self.entries.push(entry);
        } else {
            self.full_at = Some(entry.fuel_used);
        }
    }
}

impl Lab {
    /// Works towards the point where `entry` was recorded, for about `fuel` at most, and takes the entry if it
    /// gets there. Returns whether it did, so that a replay can be spread over slices like any other work.
    pub fn replay(&mut self, entry: &Entry, fuel: u64) -> bool {
        let has_more = self.run(fuel.min(entry.fuel_used.saturating_sub(self.fuel_used())));
        if has_more && self.fuel_used() < entry.fuel_used {
            return false;
        }
        self.set_time(entry.now);
        if let Some(input) = &entry.input {
            // Only inputs that were accepted are in a journal.
            let _ = self.apply(input.clone());
        }
        true
    }
}
