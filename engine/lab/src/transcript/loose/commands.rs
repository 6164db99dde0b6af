//! Makes the steps of a line that holds a command, with those that a person takes for granted.

use std::ops::Range;

use resplay_core::{Bytes, Millis, split_words};

use super::clients::is_endless;
use super::output::order_of;
use super::{Place, Scanner, looks, tidied};
use crate::cli::remark::{after_arrow, after_mark, remark_in};
use crate::cli::shell::{Effect, Invocation, Shell};
use crate::cli::{DEFAULT_CLIENT, Shape};
use crate::network::FIRST_PORT;
use crate::transcript::{Action, Point, Reading, stringify};

/// A background save or rewrite was over before the author typed the next command.
const CHILD_MILLIS: Millis = 200;

impl Scanner<'_> {
    /// `typed` follows the prompt of `client`, if the line at `index` has a prompt.
    pub(super) fn command(
        &mut self,
        index: usize,
        client: Option<&str>,
        typed: &str,
    ) -> Result<usize, String> {
        let (before, remark) = typed.split_at(remark_in(typed).unwrap_or(typed.len()));
        let is_second_way = !self.mention_of_time(index, remark) && self.choices.second_ways.contains(&index);
        let reply = self.reply_in(remark, index + 1);
        let first = if remark.is_empty() || is_second_way { typed } else { before.trim_end() };
        let mut command = self.source.command(index, first, client);
        if !command.is_closed {
            return Err("a quote opens on this line and is never closed".into());
        }
        // A page may have wrapped the command, and a word processor may have curled its quotes.
        let retyped = command.text.replace('\n', " ").replace(['“', '”'], "\"").replace(['‘', '’'], "'");
        let is_closed = || split_words(typed.as_bytes()).is_ok();
        if reply.is_none() && if remark.is_empty() { retyped != command.text } else { is_closed() } {
            self.forks.entry(index).or_insert(remark.trim_end().into());
        }
        if is_second_way && remark.is_empty() {
            command.text = retyped;
        }
        let named = client.filter(|&client| client != DEFAULT_CLIENT);
        if let Some((_, rest)) = command.text.split_once("--eval ") {
            self.provide(index, looks::first_word(rest));
        }
        let step = self.send(index..command.end, named, command.text, Reading::Loose);
        self.place = Place::Under(step..step + 1);
        if let Some(reply) = reply {
            self.state_inline(index, reply);
        }
        Ok(command.end)
    }

    /// Returns whether `words` say that time passes, as in `# 10 seconds later`. Read in their second way, it does.
    pub(super) fn mention_of_time(&mut self, index: usize, words: &str) -> bool {
        let Some(span) = looks::time_that_passes(words) else { return false };
        self.forks.insert(index, String::new());
        if self.choices.second_ways.contains(&index) {
            self.imply(index..index + 1, Action::Wait(span));
        }
        true
    }

    /// What follows an arrow is the reply, unless that stands on the line at `next`, or this is a sentence.
    pub(super) fn reply_in<'r>(&self, remark: &'r str, next: usize) -> Option<&'r str> {
        let is_answered_below = Shape::of(self.line(next)).is_some();
        let is_reply = |text: &&str| Shape::of(text) == Some(Shape::Unmistakable) && !is_answered_below;
        after_arrow(remark).or(after_mark(remark).filter(is_reply)).filter(|reply| {
            Shape::of(&tidied(reply)).is_some() && !Shape::is_numbered(self.line(next)) && !is_answered_below
                || Shape::is_numbered(reply)
                || !(is_answered_below || (looks::is_prose(reply) && !remark.starts_with('=')))
        })
    }

    fn state_inline(&mut self, index: usize, reply: &str) {
        self.output(index, reply);
        if let Place::Under(steps) = &self.place {
            self.parser.steps[steps.start].modifiers.reading = Reading::Fixed;
        }
    }

    pub(super) fn shell(&mut self, index: usize, typed: &str) -> Result<usize, String> {
        let line = self.line(index);
        let program_end = line.find("-cli").unwrap_or(0);
        let shell = Shell {
            has_escapes: !line[..program_end].contains(":\\") && !typed.starts_with(".\\"),
            file: &|path| self.file(path),
        };
        let line = shell.read(self.source, index, typed)?;
        let (lines, first) = (index..line.end, self.parser.steps.len());
        self.runs_other |= line.effects.is_empty();
        for effect in line.effects {
            match effect {
                Effect::Run(run) => self.run(lines.clone(), run),
                Effect::Sleep { seconds } => {
                    self.imply(lines.clone(), Action::Wait((seconds.clamp(0.0, 1e9) * 1000.0) as Millis));
                }
                Effect::WriteFile { name, source } => {
                    self.imply(lines.clone(), Action::File { name, source })
                }
            }
        }
        let steps = &mut self.parser.steps;
        let written: Vec<usize> = (first..steps.len()).filter(|&at| steps[at].is_written_command()).collect();
        if written.len() > 1 {
            written.iter().for_each(|&at| steps[at].modifiers.reading = Reading::Fixed);
        }
        self.place = written.first().map_or(Place::UnderOther, |&at| Place::Under(at..steps.len()));
        if let Some(reply) = self.reply_in(&line.remark, line.end) {
            self.state_inline(index, reply);
        }
        Ok(line.end)
    }

    /// Each run of redis-cli has a connection of its own.
    fn run(&mut self, lines: Range<usize>, run: Invocation) {
        self.runs_client = true;
        self.clients.leave_terminal();
        self.turn_to(run.port.unwrap_or(FIRST_PORT));
        self.exit(&lines);
        if let Some(path) = &run.file {
            self.provide(lines.start, path);
        }
        // A server that needs no password lets redis-cli go on all the same.
        let login = [vec![Bytes::from("AUTH")], run.credentials].concat();
        let login = (self.clients.has_password && login.len() > 1).then_some(&login);
        for words in login.into_iter().chain(&run.greeting) {
            self.send(lines.clone(), None, stringify::command(words), Reading::Implied);
        }
        let mut commands = run.input;
        commands.extend((!run.words.is_empty()).then(|| stringify::command(&run.words)));
        let is_session = commands.is_empty();
        for command in commands {
            self.send(lines.clone(), None, command, if run.is_raw { Reading::Fixed } else { Reading::Loose });
        }
        if !is_session {
            self.exit(&lines);
        }
    }

    fn exit(&mut self, lines: &Range<usize>) {
        if self.clients.needs_exit() {
            self.send(lines.clone(), None, "exit".into(), Reading::Implied);
        }
    }

    /// Returns the index of the command's step.
    fn send(&mut self, lines: Range<usize>, named: Option<&str>, text: String, reading: Reading) -> usize {
        let lower = text.to_lowercase();
        let words: Vec<&str> = lower.split_whitespace().map(|word| word.trim_matches(['"', '\''])).collect();
        let script = match words[..] {
            ["eval" | "eval_ro", ..] => Some(lower.clone()),
            ["redis-cli", "--eval", ..] => text.split(' ').nth(2).and_then(|path| self.file(path)),
            _ => None,
        };
        let is_endless = named.is_none() && script.is_some_and(|script| is_endless(&script));
        if named.is_none() {
            self.clients.choose(&words);
            self.reach_server(&lines);
            self.clients.follow(&words);
        }
        let text = self.on_lone_server(&lines, &words).unwrap_or(text);
        let client = named.map_or_else(|| self.clients.name(), String::from);
        let at = self.parser.steps.len();
        self.parser.step(lines.start, lines.end, Action::Type { client, text, is_verbatim: false });
        let modifiers = &mut self.parser.steps[at].modifiers;
        modifiers.reading = if modifiers.is_raw { Reading::Strict } else { reading };
        if modifiers.any_order.is_empty() {
            modifiers.any_order.extend(order_of(&words));
        }
        self.wait_for_sync(&lines, &words, reading);
        if named.is_none() && matches!(words[..], ["bgsave" | "bgrewriteaof", ..]) {
            self.imply(lines.clone(), Action::Wait(CHILD_MILLIS));
        }
        match self.choices.blocked.get(&lines.start).filter(|_| reading != Reading::Implied) {
            Some(&Some(timeout)) => self.imply(lines, Action::Wait(timeout)),
            Some(None) if named.is_none() => self.clients.block(),
            _ if is_endless
                && !self.line(lines.end).starts_with('@')
                && !self.clients.has_endless_script() =>
            {
                self.clients.start_endless_script();
                self.imply(lines, Action::Until(Point::Busy));
            }
            _ => {}
        }
        at
    }

    pub(super) fn imply(&mut self, lines: Range<usize>, action: Action) {
        // What a directive says about the next step is meant for the one that was written.
        let waiting = self.parser.modifiers.take();
        self.parser.modifiers(lines.start).reading = Reading::Implied;
        self.parser.step(lines.start, lines.end, action);
        self.parser.modifiers = waiting;
        self.note_file();
    }

    /// Takes note of the last step, if it gives a file.
    pub(super) fn note_file(&mut self) {
        if let Some(Action::File { name, source }) = self.parser.steps.last().map(|step| &step.action) {
            self.files_above.insert(name.clone(), source.clone());
        }
    }

    fn file(&self, path: &str) -> Option<String> {
        let name = file_name(path);
        self.files_above.get(path).or(self.files_above.get(name)).or(self.files.get(name)).cloned()
    }

    /// Brings in a script that the document has shown.
    fn provide(&mut self, index: usize, path: &str) {
        let name = file_name(path.trim_matches(['"', '\'']));
        if let Some(source) = self.files.get(name).filter(|_| !self.files_above.contains_key(name)) {
            self.imply(index..index + 1, Action::File { name: name.into(), source: source.clone() });
        }
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
