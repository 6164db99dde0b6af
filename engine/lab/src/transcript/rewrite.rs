//! Writes what was heard into a transcript, and leaves all that still holds as it is.

use serde::Serialize;

use super::compare::Outcome;
use super::expected::looks_special;
use super::parse::Kind;
use super::{Heard, Transcript};

/// What becomes of one line. A host that applies these itself can leave every other byte of a file as it is.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LineEdit {
    pub is_removed: bool,
    /// The lines that go under it.
    pub added: Vec<String>,
}

impl Transcript {
    /// `heard` is what [`Self::play`] returned.
    pub fn rewrite(&self, heard: &[Heard]) -> String {
        let mut text = String::new();
        for (line, edit) in self.source.lines.iter().zip(self.edits(heard)) {
            for line in (!edit.is_removed).then_some(line).into_iter().chain(&edit.added) {
                text.extend([line, self.line_ending]);
            }
        }
        text
    }

    /// One for each line.
    pub fn edits(&self, heard: &[Heard]) -> Vec<LineEdit> {
        let mut edits = vec![LineEdit::default(); self.source.lines.len()];
        for (step, heard) in self.steps.iter().zip(heard) {
            let outcomes = step.outcomes(heard);
            if outcomes.iter().all(|outcome| outcome.holds) {
                continue;
            }
            let first = &self.source.lines[step.lines.start];
            let indentation = &first[..first.len() - first.trim_start().len()];
            for outcome in outcomes {
                outcome.expected.iter().for_each(|old| edits[old.index].is_removed = true);
                let is_own = Some(outcome.client) == step.client();
                let address = if is_own { String::new() } else { format!("{}< ", outcome.client) };
                let output = outcome.lines().into_iter().map(|line| format!("{indentation}{address}{line}"));
                edits[step.lines.end - 1].added.extend(output);
            }
        }
        edits
    }
}

impl Outcome<'_> {
    fn lines(&self) -> Vec<String> {
        if self.holds {
            return self.expected.iter().map(|line| line.text.clone()).collect();
        }
        // Lines may have come or gone above a wildcard, so it may keep its distance from either end.
        let line = |(at, actual): (usize, &String)| {
            let from_end = (at + self.expected.len()).checked_sub(self.actual.len());
            let mut old = [Some(at), from_end].into_iter().filter_map(|at| self.expected.get(at?));
            old.find(|old| old.fits(actual)).map_or_else(|| escaped(actual), |old| old.text.clone())
        };
        self.actual.iter().enumerate().map(line).collect()
    }
}

fn escaped(line: &str) -> String {
    if matches!(Kind::of(line), Kind::Output) && !looks_special(line) {
        line.into()
    } else {
        format!("\\{line}")
    }
}
