//! Writes what was heard into a transcript, and leaves all that still holds as it is.

use super::compare::Outcome;
use super::expected::looks_special;
use super::parse::Kind;
use super::{Heard, Transcript};

impl Transcript {
    /// `heard` is what [`Self::play`] returned.
    pub fn rewrite(&self, heard: &[Heard]) -> String {
        // What each line becomes: itself, nothing, or itself and the output under it.
        let mut lines: Vec<Vec<String>> = self.source.lines.iter().map(|line| vec![line.clone()]).collect();
        for (step, heard) in self.steps.iter().zip(heard) {
            let outcomes = step.outcomes(heard);
            if outcomes.iter().all(|outcome| outcome.holds) {
                continue;
            }
            let first = &self.source.lines[step.lines.start];
            let indentation = &first[..first.len() - first.trim_start().len()];
            for outcome in outcomes {
                outcome.expected.iter().for_each(|old| lines[old.index].clear());
                let is_own = Some(outcome.client) == step.client();
                let address = if is_own { String::new() } else { format!("{}< ", outcome.client) };
                let output = outcome.lines().into_iter().map(|line| format!("{indentation}{address}{line}"));
                lines[step.lines.end - 1].extend(output);
            }
        }
        lines.iter().flatten().flat_map(|line| [line, self.line_ending]).collect()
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
