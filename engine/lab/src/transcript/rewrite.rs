//! Writes what was printed into a transcript, and leaves all that still holds, and all that is not output, as it is.

use serde::Serialize;

use super::expected::looks_special;
use super::parse::Kind;
use super::{Expected, Printed, Problem, Reading, Step, Transcript, prose};
use crate::cli::DEFAULT_CLIENT;

/// What becomes of one line. A host that applies these itself can leave every other byte of a file as it is.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LineEdit {
    pub is_removed: bool,
    /// The lines that go under it.
    pub added: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Edits {
    /// One for each line.
    pub lines: Vec<LineEdit>,
    /// The text that keeps the transcript from holding, and is left because it may not be output.
    pub left: Vec<Problem>,
}

impl Transcript {
    /// `printed` is what [`Self::play_here`] returned.
    pub fn rewrite(&self, printed: &[Printed]) -> String {
        let mut text = String::new();
        for (line, edit) in self.source.written().zip(self.edits(printed).lines) {
            for line in
                (!edit.is_removed).then_some(line).into_iter().chain(edit.added.iter().map(String::as_str))
            {
                text.extend([line, self.line_ending]);
            }
        }
        text
    }

    pub fn edits(&self, printed: &[Printed]) -> Edits {
        let mut edits = Edits { lines: vec![LineEdit::default(); self.source.lines.len()], left: Vec::new() };
        for (step, printed) in self.steps.iter().zip(self.gathered(printed).iter()) {
            if let Err(mut problem) = self.edit_step(step, printed, &mut edits) {
                problem.message += ". No output from here on is updated, since it may depend on that command";
                edits.left.push(problem);
                break;
            }
        }
        edits
    }

    /// Fails at text that looks like a command and was not run.
    fn edit_step(&self, step: &Step, printed: &Printed, edits: &mut Edits) -> Result<(), Problem> {
        let first = &self.source.lines[step.lines.start];
        let indentation = &first[..first.len() - first.trim_start().len()];
        // The line under which a client's output goes if none is stated.
        let mut last = step.lines.end - 1;
        for outcome in step.outcomes(printed) {
            let (output, other_text) = outcome.split_stated(step);
            last = output.last().map_or(last, |line| line.index);
            // In a text that names no client, what another one gets has no name to stand under.
            let is_unnamed = outcome.expected.is_empty()
                && step.modifiers.reading != Reading::Strict
                && step.client().is_some_and(|own| {
                    own != outcome.client
                        && [own, outcome.client].iter().all(|it| it.starts_with(DEFAULT_CLIENT))
                });
            if outcome.holds || is_unnamed || step.modifiers.reading == Reading::Implied {
                continue;
            }
            if step.modifiers.reading == Reading::Fixed {
                edits.left.push(Problem::at(step.lines.start, prose::BY_HAND));
                continue;
            }
            if let Some(problem) = prose::unrun_command(other_text) {
                return Err(problem);
            }
            if outcome.is_answer_to_quotation(first) {
                edits.left.push(Problem::at(step.lines.start, prose::QUOTATION));
                continue;
            }
            edits.left.extend(prose::doubt_about(other_text));
            if step.holds(output, outcome.actual) || prose::goes_on(output, other_text) {
                continue;
            }
            let is_own = Some(outcome.client) == step.client();
            let address = if is_own { String::new() } else { format!("{}< ", outcome.client) };
            output.iter().for_each(|old| edits.lines[old.index].is_removed = true);
            // Each line takes the place of an old one, so that comments between them keep theirs.
            for (at, new) in true_lines(output, outcome.actual).enumerate() {
                match output.get(at) {
                    Some(old) if old.text == new => edits.lines[old.index].is_removed = false,
                    old => edits.lines[old.map_or(last, |old| old.index)]
                        .added
                        .push(format!("{indentation}{address}{new}")),
                }
            }
        }
        Ok(())
    }
}

/// `actual`, in the words of `stated` wherever those fit.
fn true_lines(stated: &[Expected], actual: &[String]) -> impl Iterator<Item = String> {
    actual.iter().enumerate().map(move |(at, line)| {
        // Lines may have come or gone above a wildcard, so it may keep its distance from either end.
        let from_end = (at + stated.len()).checked_sub(actual.len());
        let mut old = [Some(at), from_end].into_iter().filter_map(|at| stated.get(at?));
        old.find(|old| old.fits(line)).map_or_else(|| escaped(line), |old| old.text.clone())
    })
}

/// With a `\` before it, if it would be read as something else than itself.
pub(super) fn escaped(line: &str) -> String {
    if matches!(Kind::of(line), Kind::Output) && !looks_special(line) {
        line.into()
    } else {
        format!("\\{line}")
    }
}
