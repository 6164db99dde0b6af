//! Replays a learner's work, and tries the `always` sections on a copy after each command.

use super::Progress;
use super::check_run::CheckRun;
use super::section::Section;
use crate::lab::{Lab, LabOutput};
use crate::runner::{Playback, Purpose};
use crate::transcript::{Problem, Transcript};

pub struct AlwaysChecks {
    replay: Playback,
    always: Vec<Section>,
    /// The set-up's lines that are yet to come. They are not the learner's.
    set_up_lines: usize,
    /// The learner's last line, until the checks after it are over.
    line: Option<String>,
    /// Each with its copy of the lab. The last is under way.
    check_runs: Vec<(Lab, CheckRun)>,
}

impl AlwaysChecks {
    /// The lab to run it on comes with it.
    pub fn new(work: &Lab, always: Vec<Section>, set_up_lines: usize) -> Result<(Lab, Self), Problem> {
        let too_long = Problem::at(0, "this is more work than can be replayed: start over");
        let text = work.transcript(true).ok_or(too_long)?;
        let (lab, replay) = Playback::new(Transcript::parse_to_open(&text)?, Purpose::Open);
        Ok((lab, Self { replay, always, set_up_lines, line: None, check_runs: Vec::new() }))
    }

    pub fn share_done(&self) -> f64 {
        self.replay.steps_begun() as f64 / self.replay.steps().max(1) as f64
    }

    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<Progress, Problem> {
        if let Some((copy, check_run)) = self.check_runs.last_mut() {
            match check_run.run(copy, fuel)? {
                Progress::Unfinished => {}
                Progress::Passed => drop(self.check_runs.pop()),
                Progress::Failed(mut failed) => {
                    failed.after = self.line.take();
                    return Ok(Progress::Failed(failed));
                }
            }
            self.line.take_if(|_| self.check_runs.is_empty());
            return Ok(Progress::Unfinished);
        }
        let limit = lab.fuel_used().saturating_add(fuel);
        loop {
            if !self.replay.run(lab, 1)? {
                return Ok(Progress::Passed);
            }
            self.note_lines(lab);
            if self.replay.is_between_steps() {
                self.begin_checks(lab);
                return Ok(Progress::Unfinished);
            }
            if lab.fuel_used() >= limit {
                return Ok(Progress::Unfinished);
            }
        }
    }

    fn note_lines(&mut self, lab: &mut Lab) {
        for output in lab.drain() {
            match output {
                LabOutput::Input { .. } if self.set_up_lines > 0 => self.set_up_lines -= 1,
                LabOutput::Input { text, .. } => self.line = Some(text),
                _ => {}
            }
        }
    }

    /// In the middle of a script there is no copy to be had, and nobody could look either.
    fn begin_checks(&mut self, lab: &mut Lab) {
        for section in self.always.iter().rev().filter(|_| self.line.is_some()) {
            let Some(mut copy) = lab.fork() else { return };
            let check_run = CheckRun::new(section, &mut copy, "");
            self.check_runs.push((copy, check_run));
        }
    }
}
