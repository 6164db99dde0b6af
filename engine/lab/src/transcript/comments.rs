//! A transcript's comments, as the words of a lecture.

use std::ops::Range;

use serde::Serialize;

use super::{Action, Kind, Transcript};
use crate::cli::{Shape, is_comment};

/// Each text keeps its line breaks, and has an empty line between paragraphs.
#[derive(Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Comments {
    pub title: String,
    pub intro: String,
    /// For each step, what stands between it and the step before.
    pub steps: Vec<String>,
    /// What follows the last step.
    pub ending: String,
}

impl Transcript {
    pub fn comments(&self) -> Comments {
        let lines = &self.source.lines;
        let first = self.steps.first().map_or(lines.len(), |step| step.lines.start);
        // Only the comment that touches a first command is about that. The rest is about the whole.
        let opens_with_command =
            self.steps.first().is_some_and(|step| matches!(step.action, Action::Type { .. }));
        let is_attached = |line: &&String| opens_with_command && is_comment(line);
        let mut from = first - lines[..first].iter().rev().take_while(is_attached).count();
        let opening = self.prose_in(0..from, true);
        let (title, intro) = opening.split_once('\n').unwrap_or((&opening, ""));
        let mut steps = Vec::new();
        for step in &self.steps {
            steps.push(self.prose_in(from..step.lines.start, false));
            from = step.lines.end;
        }
        let ending = self.prose_in(from..lines.len(), false);
        Comments { title: title.into(), intro: intro.trim().into(), steps, ending }
    }

    /// Above the first step there is no output, so text needs no `#` there.
    fn prose_in(&self, range: Range<usize>, is_opening: bool) -> String {
        let lines = &self.source.lines;
        let words = |index: usize| {
            let line = lines[index].trim();
            let is_section_of_info = !is_opening
                && lines.get(index + 1).is_some_and(|next| {
                    matches!(Kind::of(next), Kind::Output) && Shape::of(next.trim()) == Some(Shape::Field)
                });
            match Kind::of(line) {
                Kind::Output if is_opening => line,
                _ if is_comment(line) && !is_section_of_info => line.trim_start_matches('#').trim_start(),
                _ => "",
            }
        };
        let words: Vec<&str> = range.map(words).collect();
        let paragraphs = words.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        paragraphs.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
    }
}
