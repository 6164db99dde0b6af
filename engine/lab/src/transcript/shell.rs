//! Writes what a lab does as a Bash script, with one redis-cli for each connection.
//!
//! It follows the lab's outputs and not the transcript's steps, so it knows which replies to wait for, and
//! simulated clients, Ctrl-C and script files need no counterpart in the shell. `replay.sh` defines the calls.

use std::collections::BTreeMap;

use resplay_core::{Event, Millis};

use super::spell;
use crate::{Lab, LabOutput, TerminalId};

const PRELUDE: &str = include_str!("replay.sh");

pub(super) struct Shell {
    text: String,
    now: Millis,
    /// How many lines each terminal was shown since the last call.
    unheard: BTreeMap<TerminalId, usize>,
    /// Who sent the last command, if no reply shows that it has arrived.
    unanswered: Option<TerminalId>,
    has_shut_down: bool,
}

impl Shell {
    pub fn new(now: Millis) -> Self {
        Self { text: PRELUDE.into(), now, unheard: BTreeMap::new(), unanswered: None, has_shut_down: false }
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn finish(&mut self) -> String {
        self.call("finish");
        std::mem::take(&mut self.text)
    }

    pub fn follow(&mut self, lab: &mut Lab) {
        for output in lab.drain() {
            match output {
                LabOutput::Named { terminal, name } => {
                    self.call(&format!("name {} {}", terminal.0, quoted(&name)))
                }
                LabOutput::Connection { terminal, client: None } => {
                    self.call(&format!("leave {}", terminal.0))
                }
                LabOutput::Connection { terminal, client: Some(id) } => {
                    let db =
                        lab.snapshot().server.clients.iter().find(|client| client.id == id).map(|it| it.db);
                    self.call(&format!("join {} {}", terminal.0, db.unwrap_or(0)));
                }
                LabOutput::Reply { terminal, text, resp, .. } if !resp.is_empty() => {
                    *self.unheard.entry(terminal).or_default() += text.lines().count();
                    self.unanswered.take_if(|sender| *sender == terminal);
                }
                LabOutput::Event { event: Event::Restarted { .. } } => {
                    self.call("echo 'SHUTDOWN stops a real server, so the steps after it are left out.'");
                    self.has_shut_down = true;
                }
                _ => {}
            }
        }
        // Work comes a piece at a time, and a piece sends one command at most.
        if let Some((terminal, command)) = lab.just_sent() {
            self.call(&format!("send {} {}", terminal.0, quoted(&spell::command(command))));
            self.unanswered = Some(terminal);
        }
        if let span @ 1.. = lab.clock() - self.now {
            self.call(&format!("pass {}.{:03}", span / 1000, span % 1000));
            self.now += span;
        }
    }

    fn call(&mut self, call: &str) {
        if self.has_shut_down {
            return;
        }
        for (terminal, lines) in std::mem::take(&mut self.unheard) {
            self.text += &format!("hear {} {lines}\n", terminal.0);
        }
        if self.unanswered.take().is_some() {
            self.text += "settle\n";
        }
        self.text.extend([call, "\n"]);
    }
}

/// Inside single quotes the shell takes every character as it is.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
