//! Plays a transcript on our own engine, and notes what each client is shown.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{CAP, Playback, Purpose, add_lines};
use crate::cli::{CLOSED, Style, print};
use crate::lab::{Lab, LabOutput, Notice, TerminalId};
use crate::transcript::race::TALLY_CLIENT;
use crate::transcript::{Printed, Problem, Transcript};

/// A simulated client and a long wait could otherwise fill any memory.
const MOST_REPLIES: usize = 500_000;
const MOST_BYTES: usize = 64 << 20;
const FUEL_PER_SLICE: u64 = 100_000;

/// Sorts a lab's outputs by step and by client.
pub(crate) struct OutputCollector {
    transcript: Rc<Transcript>,
    names: BTreeMap<TerminalId, String>,
    pub printed: Vec<Printed>,
    pub bytes: usize,
    replies: usize,
}

impl OutputCollector {
    pub fn new(transcript: Rc<Transcript>) -> Self {
        Self {
            printed: vec![Printed::new(); transcript.steps.len()],
            transcript,
            names: BTreeMap::new(),
            bytes: 0,
            replies: 0,
        }
    }

    /// For a lab that has its terminals already.
    pub fn joining(transcript: Rc<Transcript>, lab: &Lab) -> Self {
        let mut collector = Self::new(transcript);
        for terminal in lab.snapshot().terminals {
            collector.names.insert(terminal.id, terminal.name);
        }
        collector
    }

    pub fn collect(&mut self, step: usize, lab: &mut Lab) {
        let is_raw = self.transcript.steps[step].modifiers.is_raw;
        for output in lab.drain() {
            let (terminal, text) = match output {
                LabOutput::Named { terminal, name } => {
                    self.names.insert(terminal, name);
                    continue;
                }
                LabOutput::Raced { text } => {
                    add_lines(&mut self.printed[step], TALLY_CLIENT, &text);
                    continue;
                }
                LabOutput::Reply { terminal, resp, style, .. } if !resp.is_empty() => {
                    (terminal, print(&resp, if is_raw { Style::Wire } else { style }, CAP))
                }
                // The terminal's own complaint counts, and its HELP does not.
                LabOutput::Reply { terminal, text, is_error: true, .. } => (terminal, text),
                LabOutput::Notice { terminal, notice: Notice::ClosedByServer } => (terminal, CLOSED.into()),
                _ => continue,
            };
            self.bytes += text.len();
            self.replies += 1;
            add_lines(&mut self.printed[step], &self.names[&terminal], &text);
        }
    }
}

impl Transcript {
    /// As [`Self::play`], through the same [`Lab`] that the page drives.
    pub fn play_here(self: &Rc<Self>) -> Result<Vec<Printed>, Problem> {
        let (mut lab, mut playback) = Playback::new(self.clone(), Purpose::Test);
        let mut collector = OutputCollector::new(self.clone());
        let mut at = 0;
        while playback.run_watched(&mut lab, FUEL_PER_SLICE, &mut |step, lab| {
            at = step;
            collector.collect(step, lab);
        })? {
            if collector.replies > MOST_REPLIES || collector.bytes > MOST_BYTES {
                let cause = "the output up to here is over the limit of 500,000 replies or 64 MB";
                return Err(Problem::at(self.steps[at].lines.start, cause));
            }
        }
        Ok(collector.printed)
    }
}
