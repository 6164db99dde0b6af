//! Reads a transcript that states version 1 of the format, so that it gives the replies that it was saved with.
//!
//! That version tidied the inside of quotes too, sent `exit` and `connect` to the server, and reconnected in database 0.

use super::directive::directive_on;
use super::{Action, Control, Opening, Step};
use crate::cli::tidy::{plain, without_colours};
use crate::cli::{Files, Line, Source};

pub fn is_stated(source: &Source) -> bool {
    let stated =
        source.lines.iter().filter_map(|line| directive_on(line)).find(|(name, _)| name == "version");
    stated.is_some_and(|(_, version)| version == "1")
}

pub fn source(source: &Source) -> Source {
    let text: String = source.written().map(|line| format!("{}\n", tidied(line).trim_ascii_end())).collect();
    Source::new(&text)
}

pub fn keep_meaning(steps: &mut [Step], opening: &mut Opening) {
    let mut keep = |line: &str| {
        opening.forgets_database |= line.to_ascii_lowercase().contains("select");
        // With a count before it, it is a command like any other.
        let is_local = matches!(Line::parse(line, &Files::new()), Ok(Line::Exit | Line::Connect { .. }));
        if is_local { format!("1 {line}") } else { line.into() }
    };
    for step in steps {
        match &mut step.action {
            Action::Type { text, .. } => *text = keep(text),
            // It was saved with escapes, and tidied each time that it was sent.
            Action::Control { control: Control::Repeat { line, .. }, .. } => {
                *line = line.split('\n').map(|line| keep(&tidied(line))).collect::<Vec<_>>().join("\n");
            }
            _ => {}
        }
    }
}

fn tidied(line: &str) -> String {
    without_colours(line).trim_start_matches('\u{feff}').chars().map(plain).collect()
}
