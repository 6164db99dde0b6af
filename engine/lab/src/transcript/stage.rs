//! Plays transcripts on our own engine, through the same [`Lab`] that the page drives.

use std::collections::BTreeMap;

use resplay_core::snapshot::ScriptPhase;
use resplay_core::{Bytes, Millis};

use super::{Received, Settled, Stage, Until};
use crate::{Input, Lab, LabOutput, Notice, TerminalId};

/// 15 January 2027, 08:00 UTC.
const START: Millis = 1_800_000_000_000;
const SLICE: u64 = 100_000;
/// Three times the default budget.
const MOST_SLICES: usize = 3000;

pub struct LabStage {
    lab: Lab,
    now: Millis,
    terminals: BTreeMap<String, TerminalId>,
}

impl Default for LabStage {
    fn default() -> Self {
        Self { lab: Lab::new(0, START), now: START, terminals: BTreeMap::new() }
    }
}

impl LabStage {
    fn is_busy(&self) -> bool {
        self.lab.snapshot().server.script.is_some_and(|script| script.phase != ScriptPhase::UnderBudget)
    }

    fn received(&self, output: LabOutput) -> Option<(String, Received)> {
        let (terminal, received) = match output {
            LabOutput::Reply { terminal, resp, .. } => (terminal, Received::Frames(resp)),
            LabOutput::Notice { terminal, notice: Notice::ClosedByServer } => (terminal, Received::Closed),
            _ => return None,
        };
        let (name, _) = self.terminals.iter().find(|(_, own)| **own == terminal)?;
        Some((name.clone(), received))
    }
}

impl Stage for LabStage {
    fn send(&mut self, client: &str, command: &[Bytes]) -> Result<(), String> {
        if !self.terminals.contains_key(client) {
            let terminal = self.lab.add_terminal(client).map_err(|error| error.to_string())?;
            self.terminals.insert(client.into(), terminal);
        }
        self.lab.send(self.terminals[client], command).map_err(|error| error.to_string())
    }

    fn disconnect(&mut self, client: &str) -> Result<(), String> {
        let Some(&terminal) = self.terminals.get(client) else { return Ok(()) };
        self.lab.apply(Input::Disconnect(terminal)).map_err(|error| error.to_string())
    }

    fn wait(&mut self, span: Millis) -> Result<(), String> {
        self.now = self.now.saturating_add(span);
        self.lab.set_time(self.now);
        Ok(())
    }

    fn fresh(&mut self) -> Result<(), String> {
        *self = Self::default();
        Ok(())
    }

    fn settle(&mut self, until: Until) -> Result<Settled, String> {
        let mut received = Vec::new();
        let mut busy_slices = 0;
        for _ in 0..MOST_SLICES {
            let has_more = self.lab.run(SLICE);
            received.extend(self.lab.drain().into_iter().filter_map(|output| self.received(output)));
            // The slice after the first lets those who were waiting hear that the server is BUSY.
            busy_slices += usize::from(until == Until::Busy && self.is_busy());
            if !has_more || busy_slices == 2 {
                return Ok(Settled { received, is_busy: self.is_busy() });
            }
        }
        Err("the script does not end: put `@until busy` after this step".into())
    }
}
