//! Plays a reading on a lab of its own, to see whether it gives the output that the text states.

use std::collections::BTreeSet;
use std::rc::Rc;

use resplay_core::Millis;
use resplay_core::table::Flags;

use crate::cli::DEFAULT_CLIENT;
use crate::cli::remark::command_on;
use crate::lab::Lab;
use crate::runner::{Playback, Recording};
use crate::transcript::loose::tidied;
use crate::transcript::{Action, Printed, Problem, Reading, Step, Transcript};

const FUEL_PER_SLICE: u64 = 20_000;
const MOST_OUTPUT_BYTES: usize = 64 << 20;

/// The work that is left for trials. Once it is spent, a text is read by its looks alone.
pub struct Budget(u64);

impl Budget {
    /// A fraction of a second.
    pub fn for_page() -> Self {
        Self(3_000_000)
    }

    /// Enough for a few scripts that run until the server is BUSY.
    pub fn for_command_line() -> Self {
        Self(1_000_000_000)
    }

    pub fn is_spent(&self) -> bool {
        self.0 == 0
    }

    pub fn spend(&mut self, fuel: u64) {
        self.0 = self.0.saturating_sub(fuel);
    }
}

pub struct Trial {
    /// As the steps left it, unless they were not all played.
    pub lab: Option<Lab>,
    /// The stated outputs that do not hold, each by the index of its first line.
    pub failures: BTreeSet<usize>,
    pub problem: Option<Problem>,
    /// For each step that was played.
    printed: Vec<Printed>,
}

impl Trial {
    pub fn of(transcript: &Rc<Transcript>, start: Option<Lab>, budget: &mut Budget) -> Self {
        let steps = &transcript.steps;
        let is_endless = |step: &Step| {
            step.modifiers.reading == Reading::Implied && matches!(step.action, Action::Until(_))
        };
        let end = steps.iter().position(is_endless).map_or(steps.len(), |at| at - 1);
        let mut lab = start.unwrap_or_else(|| Lab::opening(transcript.opening));
        let mut recording = Recording::new(Playback::within(transcript.clone(), 0..end, &lab));
        let mut outcome = Ok(true);
        while outcome == Ok(true) && !budget.is_spent() && recording.bytes < MOST_OUTPUT_BYTES {
            let before = lab.fuel_used();
            outcome = recording.run(&mut lab, FUEL_PER_SLICE);
            budget.spend(if outcome == Ok(true) {
                FUEL_PER_SLICE
            } else {
                lab.fuel_used().saturating_sub(before)
            });
        }
        let played =
            if outcome == Ok(false) { end } else { recording.playback.steps_begun().saturating_sub(1) };
        let mut printed = recording.printed;
        printed.truncate(played);
        let mut failures = BTreeSet::new();
        for (step, printed) in steps.iter().zip(transcript.gathered(&printed).iter()) {
            let failing = step
                .outcomes(printed)
                .into_iter()
                .filter(|it| !it.holds && !matches!(step.action, Action::Race(_)));
            failures.extend(failing.filter_map(|outcome| Some(outcome.expected.first()?.index)));
        }
        Self { lab: (played == steps.len()).then_some(lab), failures, problem: outcome.err(), printed }
    }

    pub fn faults(&self) -> usize {
        if self.problem.is_some() { usize::MAX } else { self.failures.len() }
    }

    /// Whether the command on the line at `index` was played, and was not refused.
    pub fn accepts(&self, transcript: &Transcript, index: usize) -> bool {
        let mut steps = transcript.steps.iter().zip(&self.printed);
        steps
            .find(|(step, _)| step.lines.start == index && step.is_written_command())
            .is_some_and(|(_, printed)| !printed.values().flatten().any(|line| line.starts_with("(error)")))
    }

    /// The line of each command that blocked, and its timeout if the text shows that it ran out.
    pub fn blocked<'a>(
        &'a self,
        transcript: &'a Transcript,
    ) -> impl Iterator<Item = (usize, Option<Millis>)> {
        transcript.steps.iter().zip(&self.printed).filter_map(|(step, printed)| {
            let Action::Type { client, text, .. } = &step.action else { return None };
            let command = command_on(text).filter(|_| !printed.contains_key(client))?;
            let is_wait = command.name.starts_with("wait");
            let stated = step.outputs.get(client).and_then(|lines| lines.first());
            let has_run_out = stated.is_some_and(|line| is_wait || tidied(&line.text) == "(nil)");
            (is_wait || command.flags.contains(Flags::BLOCKING))
                .then(|| (step.lines.start, timeout_of(command.name, text).filter(|_| has_run_out)))
        })
    }
}

fn timeout_of(name: &str, text: &str) -> Option<Millis> {
    let mut words = text.split_whitespace();
    let (word, unit) = match name {
        "xread" | "xreadgroup" => (words.skip_while(|word| !word.eq_ignore_ascii_case("block")).nth(1), 1.0),
        "wait" | "waitaof" => (words.last(), 1.0),
        "blmpop" | "bzmpop" => (words.nth(1), 1000.0),
        _ => (words.last(), 1000.0),
    };
    let millis = word?.trim_matches(['"', '\'']).parse::<f64>().ok()? * unit;
    (millis > 0.0 && millis < 1e12).then_some(millis.ceil() as Millis)
}

/// Whether a trial could show that the step needs a wait, or the next step another client.
pub fn may_block(step: &Step) -> bool {
    let Action::Type { client, text, .. } = &step.action else { return false };
    let blocks = command_on(text)
        .is_some_and(|row| row.flags.contains(Flags::BLOCKING) || row.name.starts_with("wait"));
    blocks && (client.starts_with(DEFAULT_CLIENT) || step.outputs.contains_key(client))
}
