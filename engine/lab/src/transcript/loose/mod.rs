//! Reads a session as people write it down, into the same steps as a strict transcript gives.
//!
//! It goes by looks alone. What only the server's replies can decide comes in as [`Choices`], which the reader makes.

mod clients;
mod commands;
mod looks;
mod output;
mod servers;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use resplay_core::Millis;

pub(crate) use clients::Clients;
pub(crate) use looks::{first_word, is_in_capitals};
pub(super) use output::holds_loosely;
pub(crate) use output::tidied;
pub(crate) use servers::{port_named_on, servers_in};

use super::parse::Parser;
use super::{Action, Control, Expected, Kind, Problem, Transcript, prose};
use crate::cli::remark::{is_chinese, is_remark_line};
use crate::cli::shell::{runs_client, typed_at_shell};
use crate::cli::{DEFAULT_CLIENT, Files, Prompt, Shape, Source, is_decoration, unprompted_command};
use crate::network::Port;

/// Lines are named by their index.
#[derive(Clone, Default)]
pub(crate) struct Choices {
    /// The lines that are read in their second way.
    pub second_ways: BTreeSet<usize>,
    /// The lines whose command blocks, and for those that then time out, how long that takes.
    pub blocked: BTreeMap<usize, Option<Millis>>,
}

pub(crate) struct Loose {
    pub transcript: Transcript,
    /// The lines that can be read in a second way, each with the remark that is then part of its command.
    pub forks: BTreeMap<usize, String>,
    /// As the session leaves them.
    pub clients: Clients,
    /// Whether a line runs redis-cli, and whether one runs any other program.
    pub runs_client: bool,
    pub runs_other: bool,
}

impl Loose {
    /// It goes on with `clients`, and may name the scripts in `files`.
    pub fn read(text: &str, mut clients: Clients, files: &Files, choices: &Choices) -> Result<Self, Problem> {
        let source = Transcript::source_of(text)?;
        clients.leave_terminal();
        let servers = servers_in(&source.lines, clients.has_several_servers());
        let mut scanner = Scanner {
            parser: Parser::new(&source),
            source: &source,
            files,
            choices,
            is_about_replication: !servers.is_empty(),
            servers,
            clients,
            has_prompts: source.lines.iter().any(|line| Prompt::of_redis_cli(line.trim_start()).is_some()),
            place: Place::Start,
            forks: BTreeMap::new(),
            files_above: Files::new(),
            runs_client: false,
            runs_other: false,
        };
        let mut index = 0;
        while index < source.lines.len() {
            index = scanner.read(index).map_err(|message| Problem::at(index, message))?;
        }
        let Scanner { parser, forks, clients, runs_client, runs_other, .. } = scanner;
        let transcript = parser.finish(text)?;
        let transcript = Transcript { source, ..transcript };
        Ok(Self { transcript, forks, clients, runs_client, runs_other })
    }
}

/// What stands above the line that is being read.
#[derive(Clone)]
enum Place {
    /// No step yet, or a directive.
    Start,
    /// The steps of one line, of which the first is the one that output now belongs to.
    Under(Range<usize>),
    /// A shell's command that has nothing to do with Redis, and nor has its output.
    UnderOther,
}

struct Scanner<'a> {
    parser: Parser<'a>,
    source: &'a Source,
    /// Those of the document, and those that steps have given.
    files: &'a Files,
    files_above: Files,
    choices: &'a Choices,
    clients: Clients,
    /// Those that the first command is to find there.
    servers: Vec<(Port, Option<Port>)>,
    /// Its prompts name its servers, so nothing in it says how long a synchronization took.
    is_about_replication: bool,
    has_prompts: bool,
    place: Place,
    forks: BTreeMap<usize, String>,
    runs_client: bool,
    runs_other: bool,
}

impl<'a> Scanner<'a> {
    fn line(&self, index: usize) -> &'a str {
        self.source.lines.get(index).map_or("", |line| line.trim())
    }

    /// Reads what starts at line `index`, and returns the index of the line after it.
    fn read(&mut self, index: usize) -> Result<usize, String> {
        let (line, next) = (self.line(index), self.line(index + 1));
        let typed = self.source.lines[index].trim_start();
        let is_under_command = matches!(self.place, Place::Under(_));
        // `#` is also root's prompt, which a reply under it gives away.
        let as_root = line.strip_prefix('#').map(str::trim_start).filter(|rest| runs_client(rest));
        if is_decoration(line) || line.starts_with("Warning: Using a password with") {
        } else if line.starts_with("^C") {
            if self.clients.interrupt() {
                let control = Action::Control { client: self.clients.name(), control: Control::Disconnect };
                self.imply(index..index + 1, control);
            }
        } else if is_under_command && looks::is_heading(line, next) && self.is_under("info") {
            self.output(index, &format!("\\{line}"));
        } else if let Some(reply) =
            self.reply_in(line, index).filter(|_| is_under_command && Shape::of(line).is_none())
        {
            self.output(index, reply);
        } else if let Some(rest) = as_root.filter(|_| Shape::of(next).is_some()) {
            return self.shell(index, rest);
        } else if is_remark_line(line) || looks::is_stage_direction(line) {
            self.mention_of_time(index, line);
        } else if matches!(Kind::of(line), Kind::Directive(_)) {
            let end = self.parser.read(index)?;
            self.place = Place::Start;
            self.note_file();
            self.note_server();
            return Ok(end);
        } else if let Some(Prompt { client, rest }) = Prompt::of_redis_cli(typed) {
            if let Some(port) = servers::port_in_prompt(typed) {
                self.turn_to(port);
            }
            return match rest {
                _ if rest.is_empty() || is_remark_line(rest) => Ok(index + 1),
                _ if line.starts_with('>') && runs_client(rest) => self.shell(index, rest),
                _ => self.command(index, Some(client), rest),
            };
        } else if let Some(rest) = typed_at_shell(typed) {
            let is_redis = looks::is_in_capitals(first_word(rest)) && looks::is_bare_command(rest, next);
            return if is_redis {
                self.command(index, Some(DEFAULT_CLIENT), rest)
            } else {
                self.shell(index, rest)
            };
        } else if self.is_bare_command(index) {
            return self.command(index, None, typed);
        } else if let Some(rest) = looks::after_odd_prompt(typed) {
            return self.command(index, Some(DEFAULT_CLIENT), rest);
        } else if matches!(Kind::of(line), Kind::OutputOf(..)) {
            return self.parser.read(index);
        } else {
            self.text(index)?;
        }
        Ok(index + 1)
    }

    /// The command that output now belongs to, and the output that it has so far.
    fn above(&self) -> Option<(&str, Range<usize>, &[Expected])> {
        let Place::Under(steps) = &self.place else { return None };
        let step = &self.parser.steps[steps.start];
        let Action::Type { client, text, .. } = &step.action else { return None };
        Some((text, step.lines.clone(), step.outputs.get(client).map_or(&[], Vec::as_slice)))
    }

    fn is_under(&self, name: &str) -> bool {
        self.above().is_some_and(|(text, ..)| first_word(text).eq_ignore_ascii_case(name))
    }

    /// A raw reply may look like a command, so a command must be written like the others.
    fn is_bare_command(&self, index: usize) -> bool {
        let line = self.line(index);
        let (name, next) = (first_word(line), self.line(index + 1));
        let may_be_reply = self.above().is_some_and(|(text, lines, output)| {
            let is_raw_so_far = output.last().is_none_or(|it| Shape::of(&tidied(&it.text)).is_none());
            let is_attached = output.last().map_or(lines.end, |it| it.index + 1) == index;
            let is_unlike = self.has_prompts || (is_in_capitals(first_word(text)) && !is_in_capitals(name));
            let is_answered =
                Shape::of(next).is_some_and(|it| it == Shape::Unmistakable || is_in_capitals(name));
            is_attached && is_raw_so_far && is_unlike && !is_answered
        });
        // Among prompts, `MULTI 开启事务` is a heading.
        let is_heading = self.has_prompts
            && line[name.len()..].trim_start().starts_with(is_chinese)
            && Shape::of(next).is_none();
        !may_be_reply && !is_heading && looks::is_bare_command(line, next)
    }

    /// A line that is no command is output, unless both its wording and its place show it to be prose.
    fn text(&mut self, index: usize) -> Result<(), String> {
        let line = self.line(index);
        let Some((_, lines, output)) = self.above() else {
            let is_reply = Shape::of(line) == Some(Shape::Unmistakable);
            let is_prose =
                self.parser.steps.last().is_some() && looks::is_prose(line) && looks::ends_sentence(line);
            return match self.place {
                Place::UnderOther if is_reply || line == "OK" || line.starts_with('"') => {
                    prose::check_title(&self.source.lines[..=index])
                }
                Place::UnderOther => Ok(()),
                _ if is_prose && self.line(index - 1).is_empty() => Ok(()),
                _ if self.parser.steps.is_empty()
                    && looks::is_prose(line)
                    && !is_reply
                    && !self.hides_command(line) =>
                {
                    Ok(())
                }
                _ => self.parser.read(index).map(drop),
            };
        };
        let is_apart = self.line(index - 1).is_empty();
        let follows_reply = output.last().is_some_and(|last| {
            let last = tidied(&last.text);
            let is_number = last.parse::<f64>().is_ok();
            matches!(Shape::of(&last), Some(Shape::Unmistakable | Shape::Short)) && !is_number
        });
        let is_placed = follows_reply
            || line.ends_with([':', '：'])
            || (is_apart && (!output.is_empty() || looks::ends_sentence(line)));
        let is_prose =
            looks::is_prose(line) && Shape::of(&tidied(line)).is_none() && !self.hides_command(line);
        if !is_prose || !is_placed {
            self.output(index, &self.source.continued(index, lines.start));
        } else {
            self.mention_of_time(index, line);
        }
        Ok(())
    }

    /// A command behind something that is not known to be a prompt must not be passed over.
    fn hides_command(&self, line: &str) -> bool {
        line.is_ascii()
            && unprompted_command(line).is_some_and(|word| word.contains("-cli") || !line.starts_with(word))
    }

    fn output(&mut self, index: usize, text: &str) {
        let starts_reply = !text.starts_with(' ') && (!Shape::is_numbered(text) || text.starts_with("1)"));
        let has_reply = self.above().is_some_and(|(.., output)| !output.is_empty());
        let Place::Under(steps) = &mut self.place else { return };
        // The replies to the commands of one line stand together under it.
        if starts_reply && has_reply {
            let is_written = |&at: &usize| self.parser.steps[at].is_written_command();
            steps.start = (steps.start + 1..steps.end).find(is_written).unwrap_or(steps.start);
        }
        let step = &mut self.parser.steps[steps.start];
        let client = step.client().unwrap_or_default().into();
        step.outputs.entry(client).or_default().push(Expected::new(index, text));
    }
}
