//! Follows a transcript as our own engine plays it, and notes its footprint.
//!
//! A command counts once it is sent, even if it is refused or discarded here: on a faster server it may run.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use resplay_core::event::ScriptOutcome;
use resplay_core::table::Flags;
use resplay_core::{Bytes, Call, ClientId, Event, INSTRUCTIONS_PER_MILLISECOND, SourceFacts};

use super::danger::{TIME_LIMIT_SETTINGS, danger_of, is_among, name_of, row_of};
use super::lua_calls::calls_in;
use super::resource::{kills_script, needed_by, runs_script, source_in, taken_by};
use super::{Danger, Footprint, Hazard, Resource};
use crate::cli::Line;
use crate::lab::{Lab, LabOutput, TerminalId};
use crate::runner::{Playback, Purpose, TIMEOUT_MILLIS};
use crate::transcript::{Action, Problem, Transcript, stringify};

const TYPED_CHARS: usize = 60;

#[derive(Default)]
pub struct DryRun {
    footprint: Footprint,
    /// Each client's last command. All that the server does for a client belongs to that.
    last_commands: BTreeMap<ClientId, Rc<SentCommand>>,
    /// The scripts and libraries that were sent, by SHA.
    sources: BTreeMap<Bytes, Bytes>,
    /// What the steps so far may have left on the server.
    made: BTreeSet<Resource>,
    /// The last EVAL or the like to run.
    invocation: Vec<Bytes>,
    script: Option<Script>,
}

struct SentCommand {
    line: usize,
    step: usize,
    client: String,
    command: Vec<Bytes>,
}

struct Script {
    origin: Rc<SentCommand>,
    /// There is none for a library that came from FUNCTION RESTORE.
    source: Option<Bytes>,
    has_time_limit: bool,
    has_written: bool,
}

impl Footprint {
    /// For a host that sends each line when its step comes, even to a client that is blocked.
    pub(crate) fn of(transcript: &Rc<Transcript>) -> Result<Self, Problem> {
        let (mut lab, mut playback) = Playback::new(transcript.clone(), Purpose::Test);
        let (mut dry_run, mut last_index) = (DryRun::default(), None);
        playback.run_watched(&mut lab, u64::MAX, &mut |index, lab| {
            let step = &transcript.steps[index];
            let (line, outputs) = (step.lines.start + 1, lab.drain());
            match &step.action {
                _ if last_index.replace(index) == Some(index) => {}
                Action::Fresh => dry_run.cut_script_short(),
                Action::Type { client, text, .. } => {
                    if let Ok(Line::Send { command, .. }) = Line::parse(text, lab.files())
                        && let Some(terminal) = lab.terminal_named(client)
                    {
                        dry_run.note_command(line, lab, terminal, command);
                    }
                }
                _ => {}
            }
            let sent = lab.just_sent();
            dry_run.follow(line, lab, &outputs, sent);
        })?;
        Ok(dry_run.finish())
    }
}

impl DryRun {
    /// Comes after each piece of the lab's work, with what that put out and the command that it sent.
    pub fn follow(
        &mut self,
        line: usize,
        lab: &mut Lab,
        outputs: &[LabOutput],
        sent: Option<(TerminalId, Vec<Bytes>)>,
    ) {
        if let Some((terminal, command)) = sent {
            let origin = self.note_command(line, lab, terminal, command);
            self.last_commands.extend(origin);
        }
        lab.take_calls().into_iter().for_each(|call| self.note_call(call));
        for output in outputs {
            if let LabOutput::Event { event, .. } = output {
                self.note_event(lab, event);
            }
        }
    }

    pub fn finish(&mut self) -> Footprint {
        self.cut_script_short();
        std::mem::take(&mut self.footprint)
    }

    fn note_command(
        &mut self,
        line: usize,
        lab: &Lab,
        terminal: TerminalId,
        command: Vec<Bytes>,
    ) -> Option<(ClientId, Rc<SentCommand>)> {
        let snapshot = lab.snapshot();
        let terminal = snapshot.terminals.into_iter().find(|it| it.id == terminal)?;
        let client = snapshot.server.clients.iter().find(|client| Some(client.id) == terminal.client);
        let origin = Rc::new(SentCommand { line, step: lab.step_count(), client: terminal.name, command });
        let words = &origin.command;
        self.warn(&origin, danger_of(words, false));
        if kills_script(words) && self.script.is_none() {
            self.warn(&origin, Some((name_of(words), Danger::OtherClients)));
        }
        if let Some(source) = source_in(words)
            && self.sources.insert(SourceFacts::of(source).sha, source.clone()).is_none()
        {
            for call in calls_in(source).filter(|call| !call.is_empty()) {
                self.warn(&origin, danger_of(&call, true));
            }
        }
        self.claim_for(&origin, client.map_or(0, |client| client.db.into()), words);
        Some((terminal.client?, origin))
    }

    /// Only now is it known in which database a queued command runs, and what a script calls.
    fn note_call(&mut self, Call { client, db, words, is_from_script, .. }: Call) {
        let Some(origin) = self.last_commands.get(&client).cloned() else { return };
        let db = db.into();
        if is_from_script {
            return self.note_script_call(&origin, db, &words);
        }
        self.claim_for(&origin, db, &words);
        if is_among(&words[0], "del unlink") {
            for key in taken_by(db, &words) {
                self.made.remove(&key);
            }
        } else if runs_script(&words) {
            self.invocation = words;
        }
    }

    fn note_script_call(&mut self, origin: &SentCommand, db: u32, words: &[Bytes]) {
        let Some(script) = &mut self.script else { return };
        script.has_written |= writes(words);
        let source = script.source.clone().unwrap_or_default();
        for resource in needed_by(db, words) {
            let claims = self.footprint.claims.entry(origin.line).or_default();
            // A name that the script made up may come out differently from another clock or another chance.
            let is_made_up = matches!(&resource, Resource::Key { name, .. } if !claims.contains_key(&resource)
                && (claims.contains_key(&Resource::AnyKey) || !(self.invocation.contains(name) || has(&source, name))));
            if is_made_up {
                claims.insert(Resource::AnyKey, false);
                self.made.insert(Resource::AnyKey);
            } else {
                self.claim(origin, resource.clone());
                self.made.extend(writes(words).then_some(resource));
            }
        }
    }

    fn note_event(&mut self, lab: &Lab, event: &Event) {
        match event {
            Event::ScriptStarted { client, sha, .. } => {
                let budget = lab.snapshot().server.script.and_then(|script| script.budget);
                let longest = (u64::from(TIMEOUT_MILLIS) * INSTRUCTIONS_PER_MILLISECOND) as f64;
                self.script = self.last_commands.get(client).map(|origin| Script {
                    origin: origin.clone(),
                    source: self.sources.get(sha).cloned(),
                    has_time_limit: budget.is_some_and(|budget| budget < longest),
                    has_written: false,
                });
            }
            // This has also the calls that were refused.
            Event::ScriptCalled { command, .. } if !command.is_empty() => {
                if let Some(origin) = self.script.as_ref().map(|script| script.origin.clone()) {
                    self.warn(&origin, danger_of(command, true));
                }
            }
            Event::ScriptEnded { outcome: ScriptOutcome::Returned, .. } => self.script = None,
            Event::ScriptEnded { outcome: ScriptOutcome::Failed, reply, .. } => {
                // Redis lets a script take all the memory of its machine.
                let says = |sign| reply.text.contains(sign);
                let has_met_limit = says("not enough memory") || (says("OOM ") && !self.sets("maxmemory"));
                if let Some(script) = self.script.take().filter(|_| has_met_limit) {
                    self.warn(&script.origin, Some((name_of(&self.invocation), Danger::Hangs)));
                }
            }
            Event::ScriptEnded { .. } | Event::Restarted { .. } => self.cut_script_short(),
            _ => {}
        }
    }

    /// The script is killed, or left running. A real server gets further with it, and cannot kill it once it writes.
    fn cut_script_short(&mut self) {
        let Some(Script { origin, source, has_time_limit, has_written }) = self.script.take() else { return };
        // Redis reads no KILL in the middle of matching a pattern.
        let matches =
            |source: &Bytes| ["find", "gsub", "match"].iter().any(|name| has(source, name.as_bytes()));
        let is_killable = has_time_limit && !source.as_ref().is_some_and(matches);
        let calls = source.map_or_else(|| vec![Vec::new()], |source| calls_in(&source).collect());
        let is_read_only = row_of(&self.invocation).is_some_and(|row| row.flags.contains(Flags::READONLY));
        let may_write =
            has_written || (!is_read_only && calls.iter().any(|call| call.is_empty() || writes(call)));
        let danger = if may_write || !is_killable {
            Some(Danger::Hangs)
        } else {
            (!calls.is_empty()).then_some(Danger::CutShort)
        };
        self.warn(&origin, danger.map(|danger| (name_of(&self.invocation), danger)));
        if !self.sets(TIME_LIMIT_SETTINGS) {
            self.claim(&origin, Resource::TimeLimit);
        }
    }

    fn sets(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.made.contains(&Resource::Setting(name.into())))
    }

    fn claim_for(&mut self, origin: &SentCommand, db: u32, words: &[Bytes]) {
        for resource in needed_by(db, words) {
            match &resource {
                Resource::Script(sha) if self.sources.contains_key(sha) => continue,
                Resource::Setting(_) => drop(self.made.insert(resource.clone())),
                _ => {}
            }
            self.claim(origin, resource);
        }
        self.made.extend(taken_by(db, words));
    }

    fn claim(&mut self, origin: &SentCommand, resource: Resource) {
        let is_running_ahead = self.script.as_ref().is_some_and(|script| script.origin.line != origin.line);
        let is_new = match &resource {
            // A real server may be done already with a script that still runs here.
            Resource::Key { .. } => !is_running_ahead && !self.made.contains(&Resource::AnyKey),
            // FUNCTION LIST would also find one of ours whose name differs only in case.
            Resource::Library(name) => {
                let mut libraries = self.made.range(Resource::Library(Bytes::default())..);
                !libraries
                    .any(|made| matches!(made, Resource::Library(made) if made.eq_ignore_ascii_case(name)))
            }
            Resource::Channel(_) | Resource::ShardChannel(_) => true,
            _ => false,
        };
        let claims = self.footprint.claims.entry(origin.line).or_default();
        claims.entry(resource).or_insert_with_key(|resource| is_new && !self.made.contains(resource));
    }

    fn warn(&mut self, origin: &SentCommand, fault: Option<(String, Danger)>) {
        let Some((command, danger)) = fault else { return };
        let (line, is_sent_with_flush) = (origin.line, danger.is_sent_with_flush());
        if self
            .footprint
            .hazards
            .get(&line)
            .is_none_or(|known| known.is_sent_with_flush && !is_sent_with_flush)
        {
            let mut typed = format!("{}> {}", origin.client, stringify::command(&origin.command));
            if let Some((end, _)) = typed.char_indices().nth(TYPED_CHARS) {
                typed.replace_range(end.., "…");
            }
            let hazard = Hazard { line, step: origin.step, typed, command, danger, is_sent_with_flush };
            self.footprint.hazards.insert(line, hazard);
        }
    }
}

fn writes(words: &[Bytes]) -> bool {
    row_of(words).is_none_or(|row| row.has_subcommands || row.flags.contains(Flags::WRITE))
}

fn has(source: &[u8], name: &[u8]) -> bool {
    !name.is_empty() && source.windows(name.len()).any(|part| part == name)
}
