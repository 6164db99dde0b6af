//! Grades an exercise by what came of a learner's work, and never by how it was done. `docs/course.md` has the format.
//!
//! An exercise is a transcript. Its `## always` sections must hold after each of the learner's commands, and its
//! `## check` sections after the last. All of it runs on copies, so grading changes nothing in the learner's lab.

mod always;
mod check_run;
mod section;

use resplay_core::browse::KeySnapshot;
use serde::Serialize;

use crate::cli::Files;
use crate::lab::Lab;
use crate::transcript::{Documents, Problem, Transcript};
use always::AlwaysChecks;
use check_run::CheckRun;
use section::Section;

/// The first check that failed, and what happened instead.
#[derive(Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct FailedCheck {
    /// Empty if the server was too busy to begin.
    pub check: String,
    #[cfg_attr(
        feature = "typescript",
        tsify(
            type = "'output' | 'endless' | 'busy' | 'broken' | 'hung' | 'unproven' | 'impossible' | 'program'"
        )
    )]
    pub cause: &'static str,
    /// For an `always` section, the learner's command after which it failed.
    pub after: Option<String>,
    /// The check's steps up to the one that failed, or the first bad schedule, as a transcript.
    pub played: String,
    /// Who got other output than was expected.
    pub client: String,
    pub expected: Option<String>,
    /// That output, or the error in a race's program.
    pub actual: String,
    /// The data at the end of the bad schedule.
    pub keys: Vec<KeySnapshot>,
}

pub enum Progress {
    Unfinished,
    Passed,
    Failed(Box<FailedCheck>),
}

pub struct Grading {
    /// The learner's lab as far as the `always` sections have replayed it, and then as the checks leave it.
    lab: Lab,
    always_checks: Option<AlwaysChecks>,
    /// The last is the next.
    checks: Vec<Section>,
    check_run: Option<CheckRun>,
    /// The checks, and one more for the `always` sections if they are replayed.
    stages: usize,
    /// The learner's files as they now stand, until the first check is given them.
    files: Option<Files>,
    /// The first program of the learner's open race.
    program: String,
    is_busy: bool,
}

impl Grading {
    pub fn new(exercise: &str, work: &mut Lab, documents: &Documents) -> Result<Self, Problem> {
        let sections = Transcript::parse(exercise)?.sections();
        let (mut always, mut checks, mut set_up_lines) = (Vec::new(), Vec::new(), 0);
        for section in sections {
            let problem = |message: &str| Err(Problem { line: section.line, message: message.into() });
            let list = match section.title.first().map(String::as_str) {
                Some("setup") => {
                    set_up_lines = section.lines_typed();
                    continue;
                }
                Some("solution") => continue,
                Some("always") => &mut always,
                Some("check") => &mut checks,
                _ => {
                    return problem(
                        "the sections of an exercise are setup, solution, always NAME and check NAME",
                    );
                }
            };
            // A hidden check is graded like any other. It is only left out of the students' copy.
            let is_hidden = section.title.iter().skip(2).any(|word| word == "hidden");
            if section.title.len()
                != 2 + usize::from(is_hidden) + usize::from(section.asks_for_one_schedule())
                || section.is_empty()
            {
                return problem("a check needs a name of one word, and a step");
            }
            if section.race().is_some_and(|(_, is_alone)| !is_alone) {
                return problem("a race needs a check of its own");
            }
            list.push(section);
        }
        if checks.is_empty() {
            return Err(Problem { line: 1, message: "an exercise needs a `## check NAME` section".into() });
        }
        checks.reverse();
        let is_busy = work.job().is_some();
        let (lab, always_checks) = match work.fork().filter(|_| always.is_empty()) {
            Some(lab) => (lab, None),
            None => AlwaysChecks::new(work, always, set_up_lines).map(|(lab, it)| (lab, Some(it)))?,
        };
        let program = documents.races.last().and_then(|race| race.programs.first());
        let program = program.map(|program| program.source.clone()).unwrap_or_default();
        Ok(Self {
            lab,
            stages: checks.len() + usize::from(always_checks.is_some()),
            always_checks,
            checks,
            check_run: None,
            files: Some(documents.sources()),
            program,
            is_busy,
        })
    }

    /// From 0 to 1. It is a guess, which takes all checks to be of one size.
    pub fn share_done(&self) -> f64 {
        let left_of_stage = match (&self.always_checks, &self.check_run) {
            (Some(always_checks), _) => 1.0 - always_checks.share_done(),
            (None, Some(check_run)) => 1.0 - check_run.share_done(),
            (None, None) => 0.0,
        };
        1.0 - (self.checks.len() as f64 + left_of_stage) / self.stages as f64
    }

    /// Works for about `fuel`. A problem is a mistake in the exercise.
    pub fn run(&mut self, fuel: u64) -> Result<Progress, Problem> {
        if self.is_busy {
            return Ok(Progress::Failed(Box::new(FailedCheck { cause: "busy", ..FailedCheck::default() })));
        }
        let progress = match (&mut self.always_checks, &mut self.check_run) {
            (Some(always_checks), _) => always_checks.run(&mut self.lab, fuel)?,
            (None, Some(check_run)) => check_run.run(&mut self.lab, fuel)?,
            (None, None) => Progress::Passed,
        };
        let Progress::Passed = progress else { return Ok(progress) };
        self.always_checks = None;
        if let Some(files) = self.files.take() {
            self.lab.set_files(&files);
        }
        self.check_run = self.checks.pop().map(|check| CheckRun::new(&check, &mut self.lab, &self.program));
        Ok(if self.check_run.is_some() { Progress::Unfinished } else { Progress::Passed })
    }
}
