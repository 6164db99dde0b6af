//! Reads a transcript's text.

use resplay_core::Millis;

use super::{Action, AnyOrder, Expected, Modifiers, Problem, Step, Transcript, Until};
use crate::cli::{Prompt, Source, is_comment, is_decoration, is_usable_name, leading_command};

const VERSION: &str = "1";
const UNITS: [(&str, f64); 5] = [("ms", 1.0), ("s", 1e3), ("m", 6e4), ("h", 3.6e6), ("d", 8.64e7)];
/// A hundred years.
const LONGEST_WAIT: f64 = 36_500.0 * 8.64e7;

/// What a line is, going by its looks alone.
pub enum Kind<'a> {
    Ignored,
    Directive(&'a str),
    Prompt(Prompt<'a>),
    OutputOf(&'a str, &'a str),
    Output,
}

impl<'a> Kind<'a> {
    pub fn of(line: &'a str) -> Self {
        let line = line.trim_start();
        let addressed = line.split_once("< ").filter(|(client, _)| is_usable_name(client));
        if is_comment(line) || is_decoration(line) {
            Self::Ignored
        } else if let Some(directive) = line.strip_prefix('@') {
            Self::Directive(directive)
        } else if let Some((client, output)) = addressed {
            Self::OutputOf(client, output)
        } else {
            Prompt::find(line).map_or(Self::Output, Self::Prompt)
        }
    }
}

impl Transcript {
    pub fn parse(text: &str) -> Result<Self, Problem> {
        let source = Source::new(text);
        let mut parser = Parser { source: &source, steps: Vec::new(), modifiers: None };
        let mut index = 0;
        while index < source.lines.len() {
            index = parser.read(index).map_err(|message| Problem::at(index, message))?;
        }
        let Parser { steps, modifiers, .. } = parser;
        if let Some((index, _)) = modifiers {
            return Err(Problem::at(index, "this directive is about the next step, and no step follows it"));
        }
        if !steps.iter().any(|step| step.client().is_some()) {
            return Err(Problem::at(
                0,
                "there is no command here: a command follows a prompt, as in `ann> PING`",
            ));
        }
        Ok(Self { source, steps, line_ending: if text.contains("\r\n") { "\r\n" } else { "\n" } })
    }
}

struct Parser<'a> {
    source: &'a Source,
    steps: Vec<Step>,
    /// Those that wait for their step, and the index of the first.
    modifiers: Option<(usize, Modifiers)>,
}

impl Parser<'_> {
    /// Reads what starts at line `index`, and returns the index of the line after it.
    fn read(&mut self, index: usize) -> Result<usize, String> {
        let source = self.source;
        match Kind::of(&source.lines[index]) {
            Kind::Ignored => {}
            Kind::Prompt(prompt) if prompt.is_blank() => {}
            Kind::Directive(directive) => return self.directive(index, directive),
            Kind::Prompt(Prompt { client, rest }) => {
                let typed = source.command(index, rest, Some(client));
                if !typed.is_closed {
                    return Err("a quote opens on this line and is never closed".into());
                }
                return Ok(self.step(
                    index,
                    typed.end,
                    Action::Type { client: client.into(), text: typed.text },
                ));
            }
            Kind::OutputOf(client, output) => self.output(index, client.into(), output)?,
            Kind::Output => match self.steps.last() {
                None => check_title(&source.lines[index])?,
                Some(step) => {
                    let client =
                        step.client().ok_or("output after a directive names its client, as in `ann< OK`")?;
                    self.output(index, client.into(), source.dedented(index, step.lines.start))?;
                }
            },
        }
        Ok(index + 1)
    }

    fn step(&mut self, start: usize, end: usize, action: Action) -> usize {
        let (_, modifiers) = self.modifiers.take().unwrap_or_default();
        self.steps.push(Step { action, lines: start..end, outputs: Default::default(), modifiers });
        end
    }

    fn output(&mut self, index: usize, client: String, text: &str) -> Result<(), String> {
        if let Some((directive, _)) = self.modifiers {
            return Err(format!(
                "the directive on line {} goes above its step, not above the output",
                directive + 1
            ));
        }
        let step = self.steps.last_mut().ok_or("there is output here, but no step before it")?;
        step.outputs.entry(client).or_default().push(Expected::new(index, text));
        Ok(())
    }

    fn modifiers(&mut self, index: usize) -> &mut Modifiers {
        &mut self.modifiers.get_or_insert((index, Modifiers::default())).1
    }

    fn directive(&mut self, index: usize, directive: &str) -> Result<usize, String> {
        let words: Vec<&str> = directive.split_whitespace().collect();
        let (name, arguments) = words.split_first().unwrap_or((&"", &[]));
        let name = name.to_ascii_lowercase();
        let action = match (&*name, arguments) {
            ("version", [VERSION]) => None,
            ("version", [other]) => {
                return Err(format!(
                    "this is version {other} of the format, and only version {VERSION} is known here"
                ));
            }
            ("raw", []) => {
                self.modifiers(index).is_raw = true;
                None
            }
            ("any-order", _) => {
                let order = AnyOrder::parse(arguments).ok_or_else(|| usage(&name))?;
                self.modifiers(index).any_order.push(order);
                None
            }
            ("wait", _) => Some(Action::Wait(duration(&arguments.concat()).ok_or_else(|| usage(&name))?)),
            ("until", [point]) if point.eq_ignore_ascii_case("busy") => Some(Action::Until(Until::Busy)),
            ("until", [point]) if point.eq_ignore_ascii_case("idle") => Some(Action::Until(Until::Idle)),
            ("fresh", []) => Some(Action::Fresh),
            ("disconnect", [client]) if self.steps.iter().rev().any(|step| step.client() == Some(client)) => {
                Some(Action::Disconnect((*client).into()))
            }
            ("file", [name]) => return self.file(index, name),
            _ => return Err(usage(&name)),
        };
        Ok(action.map_or(index + 1, |action| self.step(index, index + 1, action)))
    }

    fn file(&mut self, index: usize, name: &str) -> Result<usize, String> {
        let lines = &self.source.lines;
        let end = (index..lines.len()).find(|&at| lines[at].trim().eq_ignore_ascii_case("@end"));
        let end = end.ok_or("this file has no `@end` line")?;
        let source = (index + 1..end).flat_map(|at| [self.source.dedented(at, index), "\n"]).collect();
        Ok(self.step(index, end + 1, Action::File { name: name.into(), source }))
    }
}

/// Text above the first step is a title, unless it looks like a command that would silently not run.
fn check_title(line: &str) -> Result<(), String> {
    match leading_command(line) {
        Some(word) => {
            Err(format!("put a prompt such as `ann> ` before `{word}`, or `# ` if this is not a command"))
        }
        None => Ok(()),
    }
}

fn duration(text: &str) -> Option<Millis> {
    let text = text.to_ascii_lowercase();
    let (count, unit) = UNITS.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))?;
    let millis = count.parse::<f64>().ok()? * unit;
    (0.0..=LONGEST_WAIT).contains(&millis).then(|| millis.round() as Millis)
}

fn usage(directive: &str) -> String {
    let form = match directive {
        "version" => "`@version 1`",
        "raw" | "fresh" => "no more than its name",
        "any-order" => {
            "`@any-order`, then `pairs` or `frames` if need be, then a place such as `2` or `3.2` if need be"
        }
        "wait" => "`@wait 6s`, with one of the units ms, s, m, h and d",
        "until" => "`@until busy` or `@until idle`",
        "disconnect" => "`@disconnect ann`, for a client that has had a prompt",
        "file" => "`@file name.lua`, then the script, then `@end`",
        "end" => return "this `@end` has no `@file` above it".into(),
        _ => return format!("`@{directive}` is not a directive; if it is output, put `\\` before it"),
    };
    format!("`@{directive}` is written as {form}")
}
