//! Plays a transcript on a lab, and keeps what each client is shown.

use std::rc::Rc;

use super::{MOST_OUTPUT_BYTES, Playback, Purpose, add_lines, count_races, print_reply};
use crate::cli::CLOSED;
use crate::lab::{Lab, LabOutput, Notice};
use crate::transcript::{Printed, Problem, Transcript};

/// A simulated client and a long wait could otherwise fill any memory.
const MOST_REPLIES: usize = 500_000;
const FUEL_PER_SLICE: u64 = 100_000;

pub(crate) struct Recording {
    pub playback: Playback,
    /// One for each step.
    pub printed: Vec<Printed>,
    pub bytes: usize,
    replies: usize,
}

impl Recording {
    pub fn new(playback: Playback) -> Self {
        Self { printed: vec![Printed::new(); playback.steps()], playback, bytes: 0, replies: 0 }
    }

    /// As [`Playback::run`].
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<bool, Problem> {
        let transcript = self.playback.transcript.clone();
        self.playback.run_watched(lab, fuel, &mut |at, lab| {
            for output in lab.drain() {
                let (terminal, text) = match output {
                    LabOutput::Reply { terminal, resp, style, .. } if !resp.is_empty() => {
                        (terminal, print_reply(&transcript.steps[at], &resp, style))
                    }
                    // The terminal's own complaint counts, and its HELP does not.
                    LabOutput::Reply { terminal, text, is_error: true, .. } => (terminal, text),
                    LabOutput::Notice { terminal, notice: Notice::ClosedByServer } => {
                        (terminal, CLOSED.into())
                    }
                    _ => continue,
                };
                self.bytes += text.len();
                self.replies += 1;
                add_lines(&mut self.printed[at], lab.name_of(terminal).unwrap_or_default(), &text);
            }
        })
    }
}

impl Transcript {
    /// Plays all of it at once, on a new lab, and returns what was printed during each step.
    pub fn play_here(self: &Rc<Self>) -> Result<Vec<Printed>, Problem> {
        let (mut lab, playback) = Playback::new(self.clone(), Purpose::Test);
        let mut recording = Recording { printed: count_races(self)?, ..Recording::new(playback) };
        while recording.run(&mut lab, FUEL_PER_SLICE)? {
            if recording.replies > MOST_REPLIES || recording.bytes > MOST_OUTPUT_BYTES {
                let cause = "the output up to here is over the limit of 500,000 replies or 64 MB";
                return Err(self.problem_at(recording.playback.at, cause));
            }
        }
        Ok(recording.printed)
    }
}
