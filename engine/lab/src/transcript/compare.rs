//! Compares what was printed with what a transcript expects, and words the difference.

use std::borrow::Cow;

use super::expected::holds;
use super::loose::holds_loosely;
use super::{Action, Expected, Printed, Problem, Reading, Step, Transcript, prose};
use crate::cli::tidy::has_no_break_space;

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
    /// `printed` is what [`Self::play`] returned.
    pub fn compare(&self, printed: &[Printed], unstated: Unstated) -> Vec<Problem> {
        let mut problems = Vec::new();
        let mut artifacts = CopyArtifacts::default();
        for (step, printed) in self.steps.iter().zip(self.gathered(printed).iter()) {
            artifacts.note(step);
            for outcome in step.outcomes(printed) {
                if outcome.holds || (unstated == Unstated::Anything && outcome.expected.is_empty()) {
                    continue;
                }
                let (_, other_text) = outcome.split_stated(step);
                problems.push(prose::unrun_command(other_text).unwrap_or_else(|| {
                    let title = self.source.lines[step.lines.start].trim();
                    let message = format!("{title}\n{}{}", outcome.difference(), outcome.hint(&artifacts));
                    Problem::at(step.lines.start, message)
                }));
            }
        }
        problems
    }

    /// A terminal shows a late reply or a message under the command that waited for it, and so do people.
    /// This moves such output up from the steps during which it came.
    pub(crate) fn gathered<'a>(&self, printed: &'a [Printed]) -> Cow<'a, [Printed]> {
        let mut printed = Cow::Borrowed(printed);
        for (at, step) in self.steps.iter().enumerate().take(printed.len()) {
            let Some(client) = step.client().filter(|_| step.modifiers.reading != Reading::Strict) else {
                continue;
            };
            let stated = step.outputs.get(client).map_or(&[][..], Vec::as_slice);
            for (later, next) in self.steps.iter().enumerate().take(printed.len()).skip(at + 1) {
                let so_far = printed[at].get(client).map_or(&[][..], Vec::as_slice);
                let is_own = next.client() == Some(client) || next.outputs.contains_key(client);
                if is_own || so_far.len() >= stated.len() {
                    break;
                }
                if printed[later].contains_key(client) && !step.holds(stated, so_far) {
                    let lines = printed.to_mut()[later].remove(client).unwrap_or_default();
                    printed.to_mut()[at].entry(client.into()).or_default().extend(lines);
                }
            }
        }
        printed
    }
}

/// What the steps so far have that often comes of copying a session from a page.
#[derive(Default)]
struct CopyArtifacts {
    has_wrapped_script: bool,
    has_no_break_space: bool,
}

impl CopyArtifacts {
    fn note(&mut self, step: &Step) {
        self.has_wrapped_script |= step.client().is_some() && step.lines.len() > 1;
        self.has_no_break_space |=
            matches!(&step.action, Action::Type { text, .. } if has_no_break_space(text));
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
    pub(super) fn holds(&self, expected: &[Expected], actual: &[String]) -> bool {
        let (orders, is_loose) = (&self.modifiers.any_order, self.modifiers.reading != Reading::Strict);
        holds(expected, actual, orders)
            || (is_loose && !expected.is_empty() && holds_loosely(expected, actual, orders))
    }

    /// The step's own client comes first.
    pub fn outcomes<'a>(&'a self, printed: &'a Printed) -> Vec<Outcome<'a>> {
        let mut clients: Vec<&str> = self.outputs.keys().chain(printed.keys()).map(String::as_str).collect();
        clients.sort_unstable();
        clients.dedup();
        let (own, others): (Vec<_>, Vec<_>) =
            clients.into_iter().partition(|&client| Some(client) == self.client());
        let outcome = |client: &'a str| {
            let expected = self.outputs.get(client).map_or(&[][..], Vec::as_slice);
            let actual = printed.get(client).map_or(&[][..], Vec::as_slice);
            Outcome { client, expected, actual, holds: self.holds(expected, actual) }
        };
        own.into_iter().chain(others).map(outcome).collect()
    }
}

impl Outcome<'_> {
    /// The usual causes in a session that was copied from a page.
    fn hint(&self, artifacts: &CopyArtifacts) -> &'static str {
        let is_about_sha = |line: &String| {
            let digits = line.trim_matches('"');
            (digits.len() == 40 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
                || line.contains("NOSCRIPT")
        };
        if artifacts.has_wrapped_script && self.actual.iter().any(is_about_sha) {
            "\n  hint: a line break inside quotes is part of the script, and changes its SHA. If a page wrapped the command, join its lines."
        } else if (1..self.expected.len()).contains(&self.actual.len())
            && self.lines_alike() == self.actual.len()
        {
            "\n  hint: all text under a command is read as its output. Put `# ` before a remark."
        } else if artifacts.has_no_break_space
            || self.expected.iter().any(|line| has_no_break_space(&line.text))
        {
            "\n  hint: a no-break space stands inside quotes, here or above, and is part of the value. If a page put it there, type a plain space in its place."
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
