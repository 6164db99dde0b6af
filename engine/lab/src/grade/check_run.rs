//! One check under way: steps whose output must hold, or a race whose condition must hold in every schedule, or in one.

use std::fmt::Write;

use super::section::Section;
use super::{FailedCheck, Progress};
use crate::lab::Lab;
use crate::race::{Act, Ending, Fault, Search, Trace};
use crate::runner::Recording;
use crate::transcript::race::Race;
use crate::transcript::{Problem, stringify};

/// The fuel of one check's steps: half a second of a script's budget.
const STEPS_FUEL: u64 = 25_000_000;

pub struct CheckRun {
    check: Section,
    work: Work,
}

enum Work {
    Steps { steps: Box<Recording>, fuel_limit: u64 },
    Race { race: Race, search: Result<Box<Search>, Fault> },
}

impl CheckRun {
    /// `program` takes the place of a race's first.
    pub fn new(check: &Section, lab: &mut Lab, program: &str) -> Self {
        let work = match check.race() {
            Some((race, _)) => {
                let mut race = race.clone();
                race.programs[0].source = program.into();
                if check.asks_for_one_schedule() {
                    // A search looks for schedules that break a condition.
                    race.condition = format!("return not (function() {}\nend)()", race.condition);
                }
                Work::Race { search: Search::new(&race).map(Box::new), race }
            }
            None => {
                Work::Steps { steps: check.start_on(lab).into(), fuel_limit: lab.fuel_used() + STEPS_FUEL }
            }
        };
        Self { check: check.clone(), work }
    }

    /// Steps are over too soon for their share to matter.
    pub fn share_done(&self) -> f64 {
        match &self.work {
            Work::Race { search: Ok(search), .. } => search.progress(),
            _ => 0.0,
        }
    }

    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<Progress, Problem> {
        let failed = match &mut self.work {
            Work::Steps { steps, fuel_limit } => {
                let has_more = steps.run(lab, fuel.min(STEPS_FUEL))?;
                if has_more && lab.fuel_used() < *fuel_limit {
                    return Ok(Progress::Unfinished);
                }
                failed_steps(&self.check, steps, has_more)
            }
            Work::Race { search: Ok(search), .. } if self.check.asks_for_one_schedule() => {
                match search.run(fuel) {
                    Err(fault) => Some(failed_program(&fault)),
                    Ok(_) if search.tally().broken > 0 => None,
                    Ok(true) => return Ok(Progress::Unfinished),
                    Ok(false) => {
                        let cause = if search.tally().is_complete { "impossible" } else { "unproven" };
                        Some(FailedCheck { cause, ..FailedCheck::default() })
                    }
                }
            }
            Work::Race { race, search: Ok(search) } => match search.run_while_all_hold(fuel) {
                Ok(true) => return Ok(Progress::Unfinished),
                Ok(false) => failed_schedule(race, search),
                Err(fault) => Some(failed_program(&fault)),
            },
            Work::Race { search: Err(fault), .. } => Some(failed_program(fault)),
        };
        Ok(failed.map_or(Progress::Passed, |failed| {
            Progress::Failed(Box::new(FailedCheck { check: self.check.title[1].clone(), ..failed }))
        }))
    }
}

fn failed_steps(check: &Section, steps: &Recording, is_endless: bool) -> Option<FailedCheck> {
    let (played, difference) = check.review(steps);
    if is_endless {
        return Some(FailedCheck { cause: "endless", played, ..FailedCheck::default() });
    }
    let difference = difference?;
    let (client, expected, actual) = (difference.client, difference.expected, difference.actual);
    Some(FailedCheck { cause: "output", played, client, expected, actual, ..FailedCheck::default() })
}

fn failed_program(fault: &Fault) -> FailedCheck {
    FailedCheck { cause: "program", actual: fault.to_string(), ..FailedCheck::default() }
}

fn failed_schedule(race: &Race, search: &Search) -> Option<FailedCheck> {
    if search.tally().is_proof() {
        return None;
    }
    let Some(trace) = search.shortest_bad().and_then(|schedule| Trace::of(race, schedule).ok()) else {
        return Some(FailedCheck { cause: "unproven", ..FailedCheck::default() });
    };
    let names: Vec<&str> = race.clients().map(|(name, _)| name).collect();
    let mut played = String::new();
    for turn in &trace.turns {
        let _ = match &turn.act {
            Act::Command { words, port } if race.servers.is_some() => {
                writeln!(played, "{}:{port}> {}", names[turn.mover], stringify::command(words))
            }
            Act::Command { words, .. } | Act::Database { words } => {
                writeln!(played, "{}> {}", names[turn.mover], stringify::command(words))
            }
            Act::Deliver { port, commands } => commands
                .iter()
                .try_for_each(|words| writeln!(played, "# {port} ← {}", stringify::command(words))),
            Act::Sync { port } => writeln!(played, "# {port} ← PSYNC"),
            Act::Promote { port } => writeln!(played, "@promote {port}"),
            Act::Crash { port } => writeln!(played, "@kill {port}"),
            Act::Restart { port } => writeln!(played, "@kill {port}\n@start-server {port}"),
            Act::Sleep { .. } | Act::Timeout | Act::End => Ok(()),
        };
        for answer in &turn.answers {
            for line in answer.text.lines() {
                played += &stringify::output(names[answer.client], answer.client == turn.mover, line);
            }
        }
    }
    let cause = if trace.ending == Some(Ending::Hung) { "hung" } else { "broken" };
    let keys = trace.into_last_keys();
    Some(FailedCheck { cause, played, keys, ..FailedCheck::default() })
}
