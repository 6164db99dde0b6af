//! Text with no prompt is read as a title or as output. This finds the lines of it that may be something else: prose,
//! which must never be replaced, and commands, which must never be passed over.

use std::collections::BTreeSet;

use super::compare::Outcome;
use super::race::Tally;
use super::rewrite::escaped;
use super::{Action, Expected, Problem, Step};
use crate::cli::{Prompt, Shape, leading_command, unprompted_command};

pub const QUOTATION: &str = "this may be a quotation and no command, so no reply is written under it. \
    Put `# ` before it, or a client's name before its `>`";

pub const BY_HAND: &str = "the output of this line is wrong or missing. It is raw, follows an arrow or answers \
    several commands, so it must be written by hand";

impl<'a> Outcome<'a> {
    /// The stated lines that are surely meant as output, and those from the first that may not be.
    pub(super) fn split_stated(&self, step: &Step) -> (&'a [Expected], &'a [Expected]) {
        if self.holds || self.expected.is_empty() {
            return (self.expected, &[]);
        }
        let is_addressed = Some(self.client) != step.client();
        let is_report =
            self.actual.iter().any(|line| line.starts_with("# ") || Shape::of(line) == Some(Shape::Field));
        let is_list = self.actual.first().is_some_and(|line| Shape::is_numbered(line));
        let mut printed = BTreeSet::new();
        printed.extend(self.actual.iter().map(|line| wording(line)));
        if matches!(step.action, Action::Race(_)) {
            printed.extend(wordings_of_tallies());
        }
        let is_output = |at: usize, line: &Expected| {
            let above = at.checked_sub(1).map_or(step.lines.end - 1, |at| self.expected[at].index);
            let is_attached = is_addressed || line.index == above + 1;
            let is_reply_due = at == 0 || self.actual.get(at).is_some_and(|line| !Shape::is_numbered(line));
            let literal = line.text.strip_prefix('\\').filter(|&literal| escaped(literal) == line.text);
            let is_in_place = match Shape::of(&line.text) {
                Some(Shape::Unmistakable) => is_attached || at < self.actual.len().max(1),
                Some(Shape::Short) => is_attached && (is_reply_due || line.exact().is_none()),
                Some(Shape::BareElement) => is_attached && is_list,
                Some(Shape::Field) => is_report,
                None if literal.is_some() => is_report || (is_attached && is_reply_due),
                None => printed.contains(&wording(&line.text)),
            };
            is_in_place || self.actual.get(at).is_some_and(|actual| line.fits(actual))
        };
        let count = self.expected.iter().enumerate().take_while(|&(at, line)| is_output(at, line)).count();
        self.expected.split_at(count)
    }

    /// A lone `>` is a prompt, and also how prose is quoted. `first` is the step's line.
    pub(super) fn is_answer_to_quotation(&self, first: &str) -> bool {
        let Some(text) = first.trim_start().strip_prefix('>').map(str::trim_start) else { return false };
        let capitals = text.chars().take(2).take_while(|letter| letter.is_uppercase()).count();
        let is_refusal = |line: &String| line.starts_with("(error)") || line.starts_with("Invalid argument");
        let is_unknown = leading_command(text).is_none() && self.actual.first().is_some_and(is_refusal);
        let states_reply = self.expected.first().is_some_and(|line| Shape::of(&line.text).is_some());
        // A sentence starts with one capital, and a command with none or with several.
        (capitals == 1 || (capitals == 0 && is_unknown)) && !states_reply
    }
}

/// What is left of a line without its numbers, which are what usually changes.
fn wording(line: &str) -> String {
    line.trim().replace(|character: char| character.is_ascii_digit(), "")
}

fn wordings_of_tallies() -> Vec<String> {
    let mut wordings = Vec::new();
    for (is_complete, is_uncounted) in [(true, false), (true, true), (false, false), (false, true)] {
        for broken in [0, 1] {
            let tally =
                Tally { schedules: 1, broken, hung: 1, failed: 1, unfinished: 1, is_complete, is_uncounted };
            wordings.extend(tally.to_string().lines().map(wording));
        }
    }
    wordings
}

/// Whether more of `output`, or all of it, may stand among the text after it. Then it has no one place.
pub fn goes_on(output: &[Expected], other_text: &[Expected]) -> bool {
    let less_remark = |line: &Expected| Shape::of(line.text.split(" #").next()?.split(" //").next()?);
    let mut shapes = other_text.iter().filter_map(|line| Shape::of(&line.text).or_else(|| less_remark(line)));
    shapes.any(|shape| shape == Shape::Unmistakable || (shape == Shape::Short && output.is_empty()))
}

pub fn doubt_about(other_text: &[Expected]) -> Option<Problem> {
    let more = match other_text.len().checked_sub(1)? {
        0 => String::new(),
        1 => ", with the line of text after it".into(),
        count => format!(", with the {count} lines of text after it"),
    };
    let message = format!(
        "this may not be output, so it is left as it is{more}. Put `# ` before a remark, and delete old output"
    );
    Some(Problem::at(other_text[0].index, message))
}

pub fn unrun_command(other_text: &[Expected]) -> Option<Problem> {
    other_text.iter().find_map(|line| Some(Problem::at(line.index, ask_for_prompt(&line.text)?)))
}

/// If `line` looks like a command.
pub fn ask_for_prompt(line: &str) -> Option<String> {
    let word = unprompted_command(line)?;
    let place = if line.trim_start().starts_with(word) { "before" } else { "in place of the text before" };
    Some(format!("put a prompt such as `ann> ` {place} `{word}`, or `# ` first if this is not a command"))
}

/// The last of `lines` stands above the first step, so it is a title, unless it shows that a command would not run.
pub fn check_title(lines: &[String]) -> Result<(), String> {
    let is_reply = match lines {
        [.., line] if Shape::of(line) == Some(Shape::Unmistakable) => true,
        [.., above, line] => Shape::of(line) == Some(Shape::Short) && above.contains(char::is_alphanumeric),
        _ => false,
    };
    if is_reply {
        return Err(
            "this looks like output, but no command with a prompt, as in `ann> PING`, is above it".into()
        );
    }
    lines.last().and_then(|line| ask_for_prompt(line)).map_or(Ok(()), Err)
}

/// The first of `lines` is passed over. But `#` is also root's prompt, which a reply under it gives away.
pub fn check_comment(lines: &[String]) -> Result<(), String> {
    let [comment, next, ..] = lines else { return Ok(()) };
    let Some(typed) = comment.trim_start().strip_prefix('#') else { return Ok(()) };
    let is_command = Prompt::find(&format!("${typed}")).is_some() && unprompted_command(typed).is_some();
    if is_command && Shape::of(next).is_some() {
        return Err(
            "`#` makes this line a comment, yet output follows it: write `$` for a shell's prompt".into()
        );
    }
    Ok(())
}
