//! Reads the code blocks of a whole document: which are sessions, which go on from those above, and which are scripts.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Budget, Read, Reader, Server, read};
use crate::cli::remark::{command_on, is_whole_command, remark_in};
use crate::cli::{DEFAULT_CLIENT, Files, Prompt, Shape, is_decoration, is_of_module};
use crate::transcript::loose::{Choices, Clients, Loose, first_word, is_in_capitals, tidied};
use crate::transcript::{Action, Kind, Problem, Reading, Step, stringify};

/// How the `@join` names that are made up here start.
const JOIN: &str = "notes-server.";
/// The languages that authors give to a block of a terminal's text.
const PLAIN: &str = "bash sh shell zsh console shell-session shellsession shellscript terminal text txt plain plaintext none cmd powershell cli redis-cli";
/// Commands of Redis that a shell, a Dockerfile, SQL or a configuration file has too.
const SHARED_NAMES: &str = "echo time type sort touch watch exec wait reset sync shutdown ping copy move rename unlink \
    info select command function dump restore save quit script monitor replicaof slaveof module";

#[derive(Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct NoteBlock {
    /// As its fence names it, or empty.
    pub language: String,
    pub text: String,
    /// All that stands between the block above and this one's text, the rest of its fence included.
    pub before: String,
}

pub enum Note {
    /// It is no Redis session, and is left alone.
    Other,
    /// A session that is not fenced `redis`, and that cannot be run.
    Skipped(Problem),
    Unreadable(Problem),
    /// Those that go on from one another have the same `@join`.
    Session(Read),
}

/// What takes a block's place in a page.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct NoteLab {
    /// A strict one, with all that the block takes for granted.
    pub transcript: String,
    /// The lines with words of the author's that no step shows: comments, remarks and other programs.
    pub asides: String,
}

impl Note {
    /// A block with directives is a transcript already, and one that cannot run is better left as it is.
    pub fn for_lab(&self) -> Option<NoteLab> {
        let Self::Session(Read { transcript, .. }) = self else { return None };
        let join = transcript.options.get("join").filter(|name| name.starts_with(JOIN))?;
        let mut text = format!("@version 2\n@join {join}\n");
        let lines = &transcript.source.lines;
        let has_words =
            |line: &String| !is_decoration(line) && Prompt::find(line).is_none_or(|it| !it.rest.is_empty());
        let mut is_aside: Vec<bool> = lines.iter().map(has_words).collect();
        for step in &transcript.steps {
            if step.is_written_command() {
                let has_remark = |line: &str| {
                    remark_in(line).is_some_and(|at| !command_of(step).contains(line[at..].trim_end()))
                };
                is_aside[step.lines.clone()].fill(false);
                is_aside[step.lines.start] =
                    step.modifiers.reading == Reading::Loose && has_remark(&lines[step.lines.start]);
            }
            text += &match &step.action {
                Action::Type { client, text, .. } if !stringify::reads_back(client, text) => {
                    stringify::line(client, text, &Files::new())
                }
                action => stringify::action(action),
            };
            for line in step.client().and_then(|client| step.outputs.get(client)).into_iter().flatten() {
                is_aside[line.index] = false;
                let escape = if matches!(Kind::of(&line.text), Kind::Output) { "" } else { "\\" };
                text.extend([escape, &line.text, "\n"]);
            }
        }
        let asides: Vec<&str> = lines
            .iter()
            .zip(is_aside)
            .filter_map(|(line, is_aside)| is_aside.then_some(line.trim()))
            .collect();
        transcript.lacking().is_none().then(|| NoteLab { transcript: text, asides: asides.join("\n") })
    }
}

pub fn read_notes(blocks: &[NoteBlock], mut budget: Budget) -> Vec<Note> {
    let mut notes =
        Notes { server: Server::default(), servers: 0, scripts: Scripts::default(), budget: &mut budget };
    blocks.iter().map(|block| notes.read(block)).collect()
}

struct Notes<'a> {
    server: Server,
    /// How many times a block has started afresh.
    servers: usize,
    scripts: Scripts,
    budget: &'a mut Budget,
}

impl Notes<'_> {
    fn read(&mut self, block: &NoteBlock) -> Note {
        let (language, text) = (block.language.to_ascii_lowercase(), &*block.text);
        let is_plain = language.is_empty() || is_among(&language, PLAIN);
        self.scripts.hear(&block.before);
        if language == "redis" {
            // One with directives was written for Resplay, and says itself what it goes on from.
            let has_directives = text.lines().any(|line| matches!(Kind::of(line), Kind::Directive(_)));
            let session = if has_directives { read(text, self.budget) } else { self.session(text) };
            return session.map_or_else(Note::Unreadable, Note::Session);
        }
        if is_plain && is_session(text, &self.scripts.files) {
            return self.session(text).map_or_else(Note::Skipped, Note::Session);
        }
        if language == "lua" || (is_plain && ["redis.call", "KEYS["].iter().any(|it| text.contains(it))) {
            self.scripts.add(text);
        } else if is_plain {
            self.scripts.hear(text);
        }
        Note::Other
    }

    fn session(&mut self, text: &str) -> Result<Read, Problem> {
        self.scripts.name_last_after(text);
        let (files, mut fresh) = (&self.scripts.files, Server::default());
        let mut read_on =
            |server: &mut Server| Reader { text, files, server, budget: self.budget }.read(true);
        let (mut read, mut tried) = read_on(&mut self.server)?;
        let faults =
            |tried: &Option<(super::Trial, Clients)>| tried.as_ref().map_or(0, |(trial, _)| trial.faults());
        // No trial runs an endless script, so the words must tell whether the server is still meant to be busy.
        let is_busy = self.server.clients.has_endless_script();
        let is_over =
            is_busy && !["kill", "busy", "shutdown"].iter().any(|it| text.to_lowercase().contains(it));
        if is_over || (!is_busy && self.server.lab.is_some() && faults(&tried) > 0) {
            let afresh = read_on(&mut fresh)?;
            if is_over || faults(&afresh.1) < faults(&tried) {
                (read, tried) = afresh;
                if !is_over {
                    let message = "this block is run on an empty server, since its output does not hold after those above";
                    read.doubts.push(read.transcript.problem_at(0, message));
                }
                (self.server, self.servers) = (fresh, self.servers + 1);
            }
        }
        read.transcript.need_steps()?;
        if let Some((mut trial, clients)) = tried {
            trial.problem.map_or(Ok(()), Err)?;
            self.server.clients = clients;
            if let Some(lab) = trial.lab.as_mut().and_then(|lab| lab.fork()) {
                self.server.lab = Some(lab);
            }
        }
        if let Some(transcript) = Rc::get_mut(&mut read.transcript) {
            transcript.options.insert("join".into(), format!("{JOIN}{}", self.servers));
        }
        Ok(read)
    }
}

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Whether a block that does not say so is a session with Redis.
fn is_session(text: &str, files: &Files) -> bool {
    let has_own_prompt = text.lines().map(str::trim).any(|line| {
        let prompt = Prompt::of_redis_cli(line).filter(|_| !line.starts_with('>'));
        prompt.is_some_and(|prompt| prompt.client == DEFAULT_CLIENT && !prompt.is_blank())
    });
    let Ok(loose) = Loose::read(text, Clients::default(), files, &Choices::default()) else {
        return has_own_prompt
            || text.lines().any(|line| line.contains("redis-cli ") && !line.starts_with('#'));
    };
    let steps = || loose.transcript.steps.iter().filter(|step| step.is_written_command());
    let commands = || steps().map(command_of);
    let stated = || {
        steps().flat_map(|step| step.outputs.values().flatten()).map(|line| Shape::of(&tidied(&line.text)))
    };
    let has_reply = stated().any(|shape| matches!(shape, Some(Shape::Unmistakable | Shape::Short)));
    if steps().next().is_none() || (!has_reply && commands().any(is_syntax)) {
        return false;
    }
    let is_known = |text: &str| {
        is_of_module(first_word(text)) || is_whole_command(text) || (has_reply && command_on(text).is_some())
    };
    let is_telling = |text: &str| {
        let name = first_word(text);
        let sets_variable = text.split(' ').nth(1).is_some_and(|word| word.contains('='));
        let is_foreign = sets_variable
            || text.ends_with(';')
            || text[name.len()..].trim_start().starts_with(['-', '+', '/', '$']);
        let is_shared =
            is_among(name, SHARED_NAMES) && (!is_in_capitals(name) || is_among(name, "copy select echo"));
        let is_eval_of_shell = name == "eval" && !text.split(' ').any(|word| word.parse::<u8>().is_ok());
        let is_sentence = name.contains(char::is_uppercase) && !is_in_capitals(name);
        !is_sentence
            && !is_foreign
            && !is_eval_of_shell
            && (!is_shared || command_on(text).is_some_and(|row| row.parent().is_some()))
    };
    let is_all_redis = commands().all(is_known) && (has_reply || stated().next().is_none());
    let has_redis_reply = stated().any(|shape| shape == Some(Shape::Unmistakable));
    has_own_prompt
        || loose.runs_client
        || (is_all_redis && (has_redis_reply || (!loose.runs_other && commands().any(is_telling))))
}

fn command_of(step: &Step) -> &str {
    if let Action::Type { text, .. } = &step.action { text } else { "" }
}

/// `SET key value [EX seconds]` and `GET <key>` show how a command is written, and are not meant to be run.
fn is_syntax(command: &str) -> bool {
    let unquoted = command.split(['"', '\'']).next().unwrap_or_default();
    let is_range = first_word(command).to_ascii_lowercase().contains("lex");
    let has_placeholder =
        unquoted.split(' ').any(|word| word.starts_with('<') || (word.starts_with('[') && !is_range));
    (has_placeholder && unquoted.contains([']', '>'])) || unquoted.contains("...")
}

/// The Lua blocks so far, under the names that the text gives them.
#[derive(Default)]
struct Scripts {
    files: Files,
    /// The last name of a Lua file that the text had, until a block takes it.
    name: Option<String>,
    /// The last block, if nothing before it named it.
    unnamed: Option<String>,
}

impl Scripts {
    fn hear(&mut self, text: &str) {
        for name in names_in(text) {
            // The name may be for the block above, or for the next, which would then replace it.
            if let Some(source) = self.unnamed.take_if(|_| !self.files.contains_key(name)) {
                self.files.insert(name.into(), source);
            }
            self.name = Some(name.into());
        }
    }

    fn add(&mut self, source: &str) {
        let heading = source.lines().take_while(|line| line.trim_start().starts_with("--"));
        let name = heading.flat_map(names_in).next().map(String::from).or(self.name.take());
        let source = format!("{}\n", source.trim_end());
        (self.name, self.unnamed) = (None, name.is_none().then(|| source.clone()));
        self.files.extend(name.map(|name| (name, source)));
    }

    /// A session that runs a file which has had no block means the last block that has no name.
    fn name_last_after(&mut self, session: &str) {
        self.hear(session);
        self.name = None;
    }
}

fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"_-.".contains(it));
    words.map(|word| word.trim_matches(['.', '-'])).filter(|word| word.ends_with(".lua"))
}
