//! Reads a transcript's text.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::directive::directive_on;
use super::{
    Action, Control, EditorSettings, Expected, Modifiers, Opening, Problem, Step, Transcript, prose,
    version_1,
};
use crate::cli::{Prompt, Source, is_comment, is_decoration, is_usable_name};

/// The clock starts on 15 January 2027, 08:00 UTC.
pub const DEFAULT_OPENING: Opening =
    Opening { seed: 0, start: 1_800_000_000_000, is_paused: false, forgets_database: false };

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
    /// Reads strictly. A test with no command would pass for nothing, so that is a problem.
    pub fn parse(text: &str) -> Result<Rc<Self>, Problem> {
        let transcript = Self::read(text)?;
        transcript.need(|action| matches!(action, Action::Type { .. } | Action::Race(_)))?;
        Ok(Rc::new(transcript))
    }

    /// Reads strictly what a lab wrote of itself.
    pub fn parse_to_open(text: &str) -> Result<Rc<Self>, Problem> {
        let transcript = Self::read(text)?;
        transcript.need_steps()?;
        Ok(Rc::new(transcript))
    }

    /// A lab may have been shared before its first command. One that opened only a race has no client either.
    pub(crate) fn need_steps(&self) -> Result<(), Problem> {
        if matches!(&self.source.lines[..], [version, seed, ..] if version.starts_with("@version ") && seed.starts_with("@seed "))
        {
            return Ok(());
        }
        self.need(|action| matches!(action, Action::Type { .. } | Action::Clients(_) | Action::Race(_)))
    }

    fn need(&self, is_enough: fn(&Action) -> bool) -> Result<(), Problem> {
        if self.steps.iter().any(|step| is_enough(&step.action)) {
            return Ok(());
        }
        Err(Problem::at(0, "there is no command here: a command follows a prompt, as in `ann> PING`"))
    }

    pub(super) fn source_of(text: &str) -> Result<Source, Problem> {
        if let Some(index) = text.lines().position(|line| line.contains('\0')) {
            return Err(Problem::at(
                index,
                "this is not UTF-8 text: save the file as UTF-8, and write a NUL as \\x00",
            ));
        }
        Ok(Source::new(text))
    }

    pub(crate) fn read(text: &str) -> Result<Self, Problem> {
        let source = Self::source_of(text)?;
        let is_version_1 = version_1::is_stated(&source);
        let source = if is_version_1 { version_1::source(&source) } else { source };
        let mut parser = Parser::new(&source);
        let mut index = 0;
        while index < source.lines.len() {
            index = parser.read(index).map_err(|message| Problem::at(index, message))?;
        }
        if is_version_1 {
            version_1::keep_meaning(&mut parser.steps, &mut parser.opening);
        }
        let transcript = parser.finish(text)?;
        Ok(Self { source, ..transcript })
    }
}

pub fn states_version(text: &str) -> bool {
    let mut lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}'));
    lines.any(|line| directive_on(line).is_some_and(|(name, _)| name == "version"))
}

pub(super) struct Parser<'a> {
    pub source: &'a Source,
    pub opening: Opening,
    pub steps: Vec<Step>,
    /// Those that a directive can name.
    pub clients: BTreeSet<String>,
    pub options: BTreeMap<String, String>,
    pub editor: EditorSettings,
    /// The index of the `@setup` that is open.
    pub setup: Option<usize>,
    /// Those that wait for their step, and the index of the first.
    pub modifiers: Option<(usize, Modifiers)>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            opening: DEFAULT_OPENING,
            steps: Vec::new(),
            clients: BTreeSet::new(),
            modifiers: None,
            options: BTreeMap::new(),
            editor: EditorSettings::default(),
            setup: None,
        }
    }

    /// The transcript of `text`, less its source, which the caller owns.
    pub fn finish(self, text: &str) -> Result<Transcript, Problem> {
        let Self { opening, steps, modifiers, options, editor, setup, .. } = self;
        if let Some(index) = setup {
            return Err(Problem::at(index, "this `@setup` has no `@end` line"));
        }
        if let Some((index, _)) = modifiers {
            return Err(Problem::at(index, "this directive is about the next step, and no step follows it"));
        }
        let line_ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(Transcript { opening, options, editor, source: Source::new(""), steps, line_ending })
    }

    /// Reads what starts at line `index`, and returns the index of the line after it.
    pub fn read(&mut self, index: usize) -> Result<usize, String> {
        let source = self.source;
        match Kind::of(&source.lines[index]) {
            Kind::Ignored => prose::check_comment(&source.lines[index..])?,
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
                    Action::Type { client: client.into(), text: typed.text, is_verbatim: false },
                ));
            }
            Kind::OutputOf(client, output) => self.output(index, client.into(), output)?,
            Kind::Output => match self.steps.last() {
                None => prose::check_title(&source.lines[..=index])?,
                Some(step) => {
                    let client = step.client().ok_or_else(|| {
                        prose::ask_for_prompt(&source.lines[index])
                            .unwrap_or("output after a directive names its client, as in `ann< OK`".into())
                    })?;
                    self.output(index, client.into(), &source.continued(index, step.lines.start))?;
                }
            },
        }
        Ok(index + 1)
    }

    pub fn step(&mut self, start: usize, end: usize, action: Action) -> usize {
        match &action {
            Action::Type { client, .. } | Action::Control { control: Control::Rename(client), .. } => {
                self.clients.insert(client.clone());
            }
            Action::Clients(names) => self.clients.extend(names.iter().cloned()),
            _ => {}
        }
        let (_, modifiers) = self.modifiers.take().unwrap_or_default();
        self.steps.push(Step {
            action,
            lines: start..end,
            outputs: Default::default(),
            modifiers,
            is_setup: self.setup.is_some(),
        });
        end
    }

    fn output(&mut self, index: usize, client: String, text: &str) -> Result<(), String> {
        if self.modifiers.is_some() {
            return Err("the directive before this line goes above its step, not above the output".into());
        }
        let step = self.steps.last_mut().ok_or("there is output here, but no step before it")?;
        step.outputs.entry(client).or_default().push(Expected::new(index, text));
        Ok(())
    }

    pub fn modifiers(&mut self, index: usize) -> &mut Modifiers {
        &mut self.modifiers.get_or_insert((index, Modifiers::default())).1
    }
}
