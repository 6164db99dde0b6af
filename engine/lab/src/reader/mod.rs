//! The one reader of what people bring: for `check`, embeds, opening a file and pasting.
//!
//! A text that states its `@version` is read strictly. Any other is read [loosely](Loose), as a person would. Where
//! that leaves a choice, a [trial](Trial) shows which way gives the output that the text states.

mod notes;
mod paste;
mod trial;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use notes::{Note, NoteBlock, NoteLab, read_notes};
pub use paste::{pasted, pasted_on_servers};
pub use trial::Budget;
use trial::Trial;

use crate::cli::remark::doubtful_ending;
use crate::cli::{Files, lacking_for};
use crate::lab::Lab;
use crate::transcript::loose::{Choices, Clients, Loose, first_word};
use crate::transcript::{Action, Problem, Reading, Step, Transcript, states_version};

/// Reading a byte takes about as long as this much fuel.
const FUEL_PER_BYTE: u64 = 4;
/// Each trial plays the whole text, so the time for a text must not grow with its square.
const MOST_TRIALS: usize = 64;
const MOST_BYTES_OF_TRIALS: usize = 1 << 20;

pub struct Read {
    pub transcript: Rc<Transcript>,
    /// The lines that can be read in two ways, where the stated output allows both.
    pub doubts: Vec<Problem>,
}

pub fn read(text: &str, budget: &mut Budget) -> Result<Read, Problem> {
    let read = if states_version(text) {
        Read { transcript: Rc::new(Transcript::read(text)?), doubts: Vec::new() }
    } else {
        let mut reader = Reader { text, files: &Files::new(), server: &mut Server::default(), budget };
        reader.read(false)?.0
    };
    read.transcript.need_steps()?;
    Ok(read)
}

/// For a page, which has nowhere to put doubts.
pub fn read_to_open(text: &str) -> Result<Rc<Transcript>, Problem> {
    Ok(read(text, &mut Budget::for_page())?.transcript)
}

impl Transcript {
    /// The first command that needs what Resplay lacks, unless the text is about just that.
    pub fn lacking(&self) -> Option<Problem> {
        self.steps.iter().find_map(|step| {
            let ((name, lacking), mut stated) = (step.lacks()?, step.outputs.values().flatten());
            let message = format!("`{name}` needs {lacking}, which Resplay lacks");
            (!stated.any(|line| line.text.starts_with("(error)")))
                .then(|| Problem::at(step.lines.start, message))
        })
    }
}

impl Step {
    /// The name of its command, and what that would need.
    pub(crate) fn lacks(&self) -> Option<(&str, &'static str)> {
        let Action::Type { text, .. } = &self.action else { return None };
        Some((first_word(text), lacking_for(text)?))
    }
}

/// What a text goes on from.
#[derive(Default)]
struct Server {
    lab: Option<Lab>,
    clients: Clients,
}

struct Reader<'a> {
    text: &'a str,
    files: &'a Files,
    server: &'a mut Server,
    budget: &'a mut Budget,
}

struct Attempt {
    transcript: Rc<Transcript>,
    forks: BTreeMap<usize, String>,
    clients: Clients,
    trial: Trial,
}

impl Reader<'_> {
    /// Without `needs_trial`, a text that leaves no choice is not played.
    fn read(&mut self, needs_trial: bool) -> Result<(Read, Option<(Trial, Clients)>), Problem> {
        let (mut read, tried) = self.choose_reading(needs_trial)?;
        for step in &read.transcript.steps {
            let Action::Type { text, .. } = &step.action else { continue };
            let is_decided = step.outputs.values().flatten().any(|line| line.text != "OK");
            if let Some(ending) = doubtful_ending(text).filter(|_| !is_decided) {
                let message = format!(
                    "`{ending}` is sent as part of the command, as redis-cli would. Quote it if it is meant so, or \
                     put `# ` before a remark"
                );
                read.doubts.push(Problem::at(step.lines.start, message));
            }
        }
        Ok((read, tried))
    }

    fn choose_reading(&mut self, needs_trial: bool) -> Result<(Read, Option<(Trial, Clients)>), Problem> {
        let strict = Transcript::read(self.text).ok().map(Rc::new);
        let mut choices = Choices::default();
        let loose = match self.loose(&choices) {
            Ok(loose) => loose,
            Err(problem) => {
                let strict = strict.ok_or_else(|| problem.clone())?;
                let trial = self.play(&strict);
                let is_shown =
                    trial.faults() == 0 && strict.steps.iter().any(|step| !step.outputs.is_empty());
                return if is_shown { Ok(self.strictly(strict, trial)) } else { Err(problem) };
            }
        };
        let is_plain = strict.as_ref().is_none_or(|strict| are_alike(&strict.steps, &loose.transcript.steps));
        if is_plain
            && !needs_trial
            && loose.forks.is_empty()
            && !loose.transcript.steps.iter().any(trial::may_block)
        {
            return Ok((Read { transcript: Rc::new(loose.transcript), doubts: Vec::new() }, None));
        }
        let mut best = self.attempt(loose);
        let most_trials = (MOST_BYTES_OF_TRIALS / self.text.len().max(1)).clamp(1, MOST_TRIALS);
        for _ in 0..most_trials {
            let blocked =
                best.trial.blocked(&best.transcript).find(|(line, _)| !choices.blocked.contains_key(line));
            let Some((line, timeout)) = blocked else { break };
            choices.blocked.insert(line, timeout);
            let loose = self.loose(&choices)?;
            best = self.attempt(loose);
        }
        if let Some(strict) = strict.filter(|strict| gives_another_chance(strict, &best.trial)) {
            let trial = self.play(&strict);
            if trial.faults() == 0 {
                return Ok(self.strictly(strict, trial));
            }
        }
        let mut doubts = Vec::new();
        for (line, remark) in best.forks.clone().into_iter().take(most_trials) {
            if self.budget.is_spent() || (remark.is_empty() && best.trial.faults() == 0) {
                continue;
            }
            choices.second_ways.insert(line);
            let other = self.loose(&choices).ok().map(|loose| self.attempt(loose));
            match other.filter(|_| !self.budget.is_spent()) {
                Some(other) if other.trial.faults() < best.trial.faults() => {
                    best = other;
                    continue;
                }
                Some(other) if other.trial.faults() == 0 && other.trial.accepts(&other.transcript, line) => {
                    doubts.push(Problem::at(line, doubt_about(&remark)));
                }
                _ => {}
            }
            choices.second_ways.remove(&line);
        }
        Ok((Read { transcript: best.transcript, doubts }, Some((best.trial, best.clients))))
    }

    fn strictly(&self, transcript: Rc<Transcript>, trial: Trial) -> (Read, Option<(Trial, Clients)>) {
        (Read { transcript, doubts: Vec::new() }, Some((trial, self.server.clients.clone())))
    }

    fn loose(&mut self, choices: &Choices) -> Result<Loose, Problem> {
        Loose::read(self.text, self.server.clients.clone(), self.files, choices)
    }

    fn attempt(&mut self, Loose { transcript, forks, clients, .. }: Loose) -> Attempt {
        let transcript = Rc::new(transcript);
        Attempt { trial: self.play(&transcript), transcript, forks, clients }
    }

    fn play(&mut self, transcript: &Rc<Transcript>) -> Trial {
        self.budget.spend(FUEL_PER_BYTE * self.text.len() as u64);
        Trial::of(transcript, self.server.lab.as_mut().and_then(Lab::fork), self.budget)
    }
}

fn doubt_about(remark: &str) -> String {
    format!(
        "`{remark}` is taken for a remark, though redis-cli would send it, and no stated output decides. \
         Quote it to send it, or give it a line of its own"
    )
}

/// Whether the literal reading states an output that failed. Otherwise it could only pass by overlooking one.
fn gives_another_chance(strict: &Transcript, trial: &Trial) -> bool {
    let mut stated = strict.steps.iter().flat_map(|step| step.outputs.values().flatten());
    trial.problem.is_some() || stated.any(|line| trial.failures.contains(&line.index))
}

fn are_alike(strict: &[Step], loose: &[Step]) -> bool {
    let stated = |step: &Step| step.outputs.values().map(Vec::len).sum::<usize>();
    let is_alike = |(strict, loose): (&Step, &Step)| {
        let has_same_action = match (&strict.action, &loose.action) {
            (Action::Type { client, text, .. }, Action::Type { client: own, text: typed, .. }) => {
                client == own && text == typed
            }
            _ => loose.modifiers.reading == Reading::Strict,
        };
        has_same_action && stated(strict) == stated(loose)
    };
    strict.len() == loose.len() && strict.iter().zip(loose).all(is_alike)
}
