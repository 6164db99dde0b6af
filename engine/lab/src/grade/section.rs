//! The parts that `## title` comments cut a transcript into, and the playing of one on a lab that is already there.

use std::ops::Range;
use std::rc::Rc;

use crate::lab::Lab;
use crate::runner::{Playback, Recording};
use crate::transcript::race::Race;
use crate::transcript::{Action, Transcript, stringify};

#[derive(Clone)]
pub struct Section {
    /// The words of its title, in lower case.
    pub title: Vec<String>,
    /// Counted from 1.
    pub line: usize,
    transcript: Rc<Transcript>,
    steps: Range<usize>,
}

/// The first output of a section that is not what the transcript says.
pub struct Difference {
    pub client: String,
    /// Absent if it has a wildcard, and so is no output that a reader could get.
    pub expected: Option<String>,
    pub actual: String,
}

impl Transcript {
    pub(super) fn sections(self: &Rc<Self>) -> Vec<Section> {
        let mut sections: Vec<Section> = Vec::new();
        for (index, line) in self.source.lines.iter().enumerate() {
            let Some(title) = line.trim_start().strip_prefix("## ") else { continue };
            let first = self.steps.partition_point(|step| step.lines.start < index);
            if let Some(before) = sections.last_mut() {
                before.steps.end = first;
            }
            let title = title.split_whitespace().map(str::to_ascii_lowercase).collect();
            sections.push(Section {
                title,
                line: index + 1,
                transcript: self.clone(),
                steps: first..self.steps.len(),
            });
        }
        sections
    }
}

impl Section {
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// How many lines are typed from the start of the transcript to the end of this section.
    pub fn lines_typed(&self) -> usize {
        self.transcript.steps[..self.steps.end].iter().filter(|step| step.client().is_some()).count()
    }

    /// Its first race, and whether that is its only step.
    pub fn race(&self) -> Option<(&Race, bool)> {
        self.transcript.steps[self.steps.clone()].iter().find_map(|step| match &step.action {
            Action::Race(race) => Some((&**race, self.steps.len() == 1)),
            _ => None,
        })
    }

    /// Whether it is a race whose condition need only be possible.
    pub fn asks_for_one_schedule(&self) -> bool {
        self.title.get(2).is_some_and(|word| word == "possible") && self.race().is_some()
    }

    pub fn start_on(&self, lab: &mut Lab) -> Recording {
        lab.drain();
        Recording::new(Playback::within(self.transcript.clone(), self.steps.clone(), lab))
    }

    /// What was played, as a transcript with the real output. It ends at the first difference, whose output is apart.
    pub fn review(&self, recording: &Recording) -> (String, Option<Difference>) {
        let Self { transcript, steps, .. } = self;
        let mut played = String::new();
        for at in steps.start..recording.playback.steps_begun() {
            let step = &transcript.steps[at];
            if !matches!(step.action, Action::File { .. }) {
                played.extend([transcript.source.lines[step.lines.start].trim(), "\n"]);
            }
            let outcomes = step.outcomes(&recording.printed[at]);
            if let Some(outcome) = outcomes.iter().find(|outcome| !outcome.holds) {
                let lines: Option<Vec<&str>> = outcome.expected.iter().map(|line| line.exact()).collect();
                let (client, expected) = (outcome.client.into(), lines.map(|lines| lines.join("\n")));
                return (played, Some(Difference { client, expected, actual: outcome.actual.join("\n") }));
            }
            for outcome in outcomes {
                let is_own = Some(outcome.client) == step.client();
                for line in outcome.actual {
                    played += &stringify::output(outcome.client, is_own, line);
                }
            }
        }
        (played, None)
    }
}
