//! Writes what a lab does as a Bash script, with one redis-cli for each connection.
//!
//! It follows the lab's outputs and not the transcript's steps, so it knows which replies to wait for, and
//! simulated clients, Ctrl-C and script files need no counterpart in the shell. `replay.sh` defines the calls.

use std::collections::BTreeMap;

use resplay_core::{Bytes, Event, Millis};

use crate::footprint::{DryRun, Footprint, Hazard, Probe, Subject, kills_script, runs_script};
use crate::lab::{Lab, LabOutput, TerminalId};
use crate::transcript::stringify;

const PRELUDE: &str = include_str!("replay.sh");

pub(super) struct Shell {
    dry_run: DryRun,
    calls: Vec<Call>,
    bytes: usize,
    /// Of the step that is under way.
    line: usize,
    now: Millis,
    /// How many lines each terminal was shown since the last call.
    unread: BTreeMap<TerminalId, usize>,
    /// Who sent the last command, if no reply shows that it has arrived.
    unanswered: Option<TerminalId>,
}

struct Call {
    text: String,
    /// For one that sends a command, the line of its step in the transcript.
    sends_line: Option<usize>,
}

impl Shell {
    pub fn new(now: Millis) -> Self {
        Self {
            dry_run: DryRun::default(),
            calls: Vec::new(),
            bytes: PRELUDE.len(),
            line: 0,
            now,
            unread: BTreeMap::new(),
            unanswered: None,
        }
    }

    /// Without the guards, which are written last.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn finish(&mut self) -> (String, Option<Hazard>) {
        self.call("finish".into());
        let footprint = self.dry_run.finish();
        (script(&self.calls, &footprint), footprint.worst_hazard().cloned())
    }

    pub fn follow(&mut self, line: usize, lab: &mut Lab) {
        self.line = line;
        let outputs = lab.drain();
        outputs.iter().for_each(|output| self.note(output, lab));
        // Work comes a piece at a time, and a piece sends one command at most.
        let sent = lab.just_sent();
        if let Some((terminal, command)) = &sent {
            self.send(*terminal, command);
        }
        self.dry_run.follow(line, lab, &outputs, sent);
        if let span @ 1.. = lab.clock() - self.now {
            self.call(format!("pass {}.{:03}", span / 1000, span % 1000));
            self.now += span;
        }
    }

    fn note(&mut self, output: &LabOutput, lab: &Lab) {
        match output {
            LabOutput::Named { terminal, name } => self.call(format!("name {} {}", terminal.0, quoted(name))),
            LabOutput::Connection { terminal, client: None, .. } => {
                self.call(format!("leave {}", terminal.0))
            }
            LabOutput::Connection { terminal, client: Some(id), .. } => {
                let db = lab.snapshot().server.clients.iter().find(|client| client.id == *id).map(|it| it.db);
                self.call(format!("join {} {}", terminal.0, db.unwrap_or(0)));
            }
            LabOutput::Reply { terminal, text, resp, .. } if !resp.is_empty() => {
                *self.unread.entry(*terminal).or_default() += text.lines().count();
                self.unanswered.take_if(|sender| sender == terminal);
            }
            LabOutput::Event { event: Event::ScriptEnded { client, .. }, .. }
                if lab.snapshot().terminals.iter().all(|terminal| terminal.client != Some(*client)) =>
            {
                self.call("forget_script".into());
            }
            _ => {}
        }
    }

    fn send(&mut self, terminal: TerminalId, command: &[Bytes]) {
        let verb = match command {
            _ if kills_script(command) => "send_kill",
            _ if runs_script(command) || command[0].is("EXEC") => "send_script",
            _ => "send",
        };
        self.catch_up();
        self.push(format!("{verb} {} {}", terminal.0, quoted(&stringify::command(command))), Some(self.line));
        self.unanswered = Some(terminal);
    }

    fn call(&mut self, text: String) {
        self.catch_up();
        self.push(text, None);
    }

    fn catch_up(&mut self) {
        for (terminal, lines) in std::mem::take(&mut self.unread) {
            self.push(format!("hear {} {lines}", terminal.0), None);
        }
        if self.unanswered.take().is_some() {
            self.push("settle".into(), None);
        }
    }

    fn push(&mut self, text: String, sends_line: Option<usize>) {
        self.bytes += text.len() + 1;
        self.calls.push(Call { text, sends_line });
    }
}

/// Puts the guards around the calls. A guard names its step by how far below `begin` that stands.
fn script(calls: &[Call], footprint: &Footprint) -> String {
    let mut late_probes = footprint.late_probes().peekable();
    let (mut steps, mut distances) = (Vec::new(), BTreeMap::new());
    for Call { text, sends_line } in calls {
        if let Some(line) = *sends_line {
            let probes: Vec<_> = std::iter::from_fn(|| late_probes.next_if(|it| it.line <= line)).collect();
            let distance = *distances.entry(line).or_insert(steps.len() + probes.len() + 1);
            steps.extend(probes.iter().map(|probe| format!("stop_if {}", arguments(probe, distance))));
        }
        steps.push(text.clone());
    }
    let hazards =
        footprint.hazards().map(|it| format!("needs_flush {} {}", distances[&it.line], quoted(&it.cause())));
    let probes = footprint.probes().map(|probe| {
        let verb = if probe.subject == Subject::Settings { "always_refuse_if" } else { "refuse_if" };
        format!("{verb} {}", arguments(&probe, distances[&probe.line]))
    });
    let settings = footprint.settings().into_iter().map(|name| format!("keep {}", quoted(&name.to_string())));
    let guards: Vec<_> = hazards.chain(probes).chain(settings).collect();
    let origin = format!("origin=$((LINENO + {}))", guards.len() + 1);
    let lines = [origin].into_iter().chain(guards).chain(["begin".into()]).chain(steps);
    lines.fold(PRELUDE.into(), |text: String, line| text + &line + "\n")
}

fn arguments(Probe { db, command, bad_sign, cause, .. }: &Probe, distance: usize) -> String {
    format!("{distance} {db} {} {} {}", quoted(&stringify::command(command)), quoted(bad_sign), quoted(cause))
}

/// Inside single quotes the shell takes every character as it is.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
