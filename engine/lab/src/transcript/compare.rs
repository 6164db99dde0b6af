//! Compares what was heard with what a transcript expects, and words the difference.

use resplay_core::sorting::sort_by_key;

use super::expected::holds;
use super::{Expected, Heard, Problem, Step, Transcript};

/// A difference shows this many lines of each side, starting a little before the first that differs.
const SHOWN_LINES: usize = 24;
const CONTEXT_LINES: usize = 4;

/// What it means when a step gives no output for a client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unstated {
    /// Any output will do, as in a lesson.
    Anything,
    /// There must be none, as in a recorded test.
    Nothing,
}

impl Transcript {
    /// `heard` is what [`Self::play`] returned.
    pub fn compare(&self, heard: &[Heard], unstated: Unstated) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut has_wrapped_script = false;
        for (step, heard) in self.steps.iter().zip(heard) {
            has_wrapped_script |= step.client().is_some() && step.lines.len() > 1;
            for outcome in step.outcomes(heard) {
                if !outcome.holds && (unstated == Unstated::Nothing || !outcome.expected.is_empty()) {
                    let title = self.source.lines[step.lines.start].trim();
                    let hint = outcome.hint(has_wrapped_script);
                    let message = format!("{title}\n{}{hint}", outcome.difference());
                    problems.push(Problem::at(step.lines.start, message));
                }
            }
        }
        problems
    }
}

/// One client's part in one step.
pub struct Outcome<'a> {
    pub client: &'a str,
    pub expected: &'a [Expected],
    pub actual: &'a [String],
    pub holds: bool,
}

impl Step {
    /// The step's own client comes first.
    pub(super) fn outcomes<'a>(&'a self, heard: &'a Heard) -> Vec<Outcome<'a>> {
        let mut clients: Vec<&String> = self.outputs.keys().chain(heard.keys()).collect();
        sort_by_key(&mut clients, |&client| (Some(client.as_str()) != self.client(), client));
        clients.dedup();
        let outcome = |client: &'a String| {
            let expected = self.outputs.get(client).map_or(&[][..], Vec::as_slice);
            let actual = heard.get(client).map_or(&[][..], Vec::as_slice);
            Outcome { client, expected, actual, holds: holds(expected, actual, &self.modifiers.any_order) }
        };
        clients.into_iter().map(outcome).collect()
    }
}

impl Outcome<'_> {
    /// The usual causes in a session that was copied from a page.
    fn hint(&self, has_wrapped_script: bool) -> &'static str {
        let is_about_sha = |line: &String| {
            let digits = line.trim_matches('"');
            (digits.len() == 40 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
                || line.contains("NOSCRIPT")
        };
        if has_wrapped_script && self.actual.iter().any(is_about_sha) {
            "\n  hint: a line break inside quotes is part of the script, and changes its SHA. If a page wrapped the command, join its lines."
        } else if (1..self.expected.len()).contains(&self.actual.len())
            && self.lines_alike() == self.actual.len()
        {
            "\n  hint: all text under a command is read as its output. Put `# ` before a remark."
        } else {
            ""
        }
    }

    fn lines_alike(&self) -> usize {
        self.expected.iter().zip(self.actual).take_while(|(expected, actual)| expected.fits(actual)).count()
    }

    fn difference(&self) -> String {
        let skipped = self.lines_alike().saturating_sub(CONTEXT_LINES);
        let expected = excerpt(self.expected.iter().map(|line| &line.text), skipped);
        format!("  {} should see:{expected}\n  but saw:{}", self.client, excerpt(self.actual.iter(), skipped))
    }
}

fn excerpt<'a>(lines: impl ExactSizeIterator<Item = &'a String>, skipped: usize) -> String {
    if lines.len() == 0 {
        return " nothing".into();
    }
    let after = lines.len().saturating_sub(skipped + SHOWN_LINES);
    let gap = |count: usize| if count > 0 { format!("\n    ({count} more lines)") } else { String::new() };
    let shown: String = lines.skip(skipped).take(SHOWN_LINES).flat_map(|line| ["\n    ", line]).collect();
    [gap(skipped), shown, gap(after)].concat()
}
