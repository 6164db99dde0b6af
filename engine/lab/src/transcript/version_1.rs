//! Version 1 of the format tidied the inside of quotes too. A transcript that states that version is still read so,
//! to give the replies that it was saved with.

use super::directive::directive_on;
use super::{Action, Control, Step};
use crate::cli::Source;
use crate::cli::tidy::{plain, without_colours};

pub fn is_stated(source: &Source) -> bool {
    let stated =
        source.lines.iter().filter_map(|line| directive_on(line)).find(|(name, _)| name == "version");
    stated.is_some_and(|(_, version)| version == "1")
}

pub fn source(source: &Source) -> Source {
    let text: String = source.written().map(|line| format!("{}\n", tidied(line).trim_ascii_end())).collect();
    Source::new(&text)
}

/// The line of a simulated client was saved with escapes, and tidied each time that it was sent.
pub fn tidy_repeats(steps: &mut [Step]) {
    for step in steps {
        if let Action::Control { control: Control::Repeat { line, .. }, .. } = &mut step.action {
            *line = line.split('\n').map(tidied).collect::<Vec<_>>().join("\n");
        }
    }
}

fn tidied(line: &str) -> String {
    without_colours(line).trim_start_matches('\u{feff}').chars().map(plain).collect()
}
