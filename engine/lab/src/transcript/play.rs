//! Runs a transcript's steps on a server that is not ours, which cannot be stopped at just any point.

use std::collections::BTreeMap;

use resplay_core::{Bytes, Millis};

use super::{Action, Control, Heard, Point, Problem, Step, Transcript};
use crate::cli::{Cap, Files, Line, MAX_REPEAT, Refusal, Style, print};

/// The line of output that stands for the server's hanging up.
pub const CLOSED: &str = "(connection closed)";
pub const CAP: Cap = Cap { lines: 100_000, bytes: 16 << 20 };

/// A server and its clients, known by name. An error says why the transcript cannot go on.
pub trait Stage {
    /// Connects the client first, if it has no connection.
    fn send(&mut self, client: &str, command: &[Bytes]) -> Result<(), String>;
    fn disconnect(&mut self, client: &str) -> Result<(), String>;
    fn wait(&mut self, span: Millis) -> Result<(), String>;
    /// Swaps the server for a new one, with no data and no clients.
    fn fresh(&mut self) -> Result<(), String>;
    /// Lets the server work until nothing more would reach any client.
    fn settle(&mut self, until: Until) -> Result<Settled, String>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    /// A running script is waited for.
    Idle,
    /// A script that has made the server BUSY is left running.
    Busy,
}

#[derive(Debug, Default)]
pub struct Settled {
    pub received: Vec<(String, Received)>,
    pub is_busy: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Received {
    /// Whole frames of RESP.
    Frames(Vec<u8>),
    /// The server closed the connection.
    Closed,
}

impl Transcript {
    /// Returns what was heard during each step.
    pub fn play(&self, stage: &mut dyn Stage) -> Result<Vec<Heard>, Problem> {
        let mut player = Player {
            stage,
            files: Files::new(),
            styles: BTreeMap::new(),
            is_busy: false,
            heard: Heard::new(),
        };
        let play = |(at, step): (usize, &Step)| {
            let next = self.steps.get(at + 1).map(|next| &next.action);
            let runs_away = matches!(next, Some(Action::Until(Point::Busy | Point::Unkillable)));
            player.step(step, runs_away).map_err(|message| Problem::at(step.lines.start, message))?;
            Ok(std::mem::take(&mut player.heard))
        };
        self.steps.iter().enumerate().map(play).collect()
    }
}

struct Player<'a> {
    stage: &'a mut dyn Stage,
    files: Files,
    /// How each client prints the reply to its last command.
    styles: BTreeMap<String, Style>,
    is_busy: bool,
    heard: Heard,
}

impl Player<'_> {
    fn step(&mut self, step: &Step, runs_away: bool) -> Result<(), String> {
        match &step.action {
            Action::Type { client, text, .. } => return self.type_line(step, client, text, runs_away),
            Action::File { name, source } => drop(self.files.insert(name.clone(), source.clone())),
            Action::RemoveFile(name) => drop(self.files.remove(name)),
            Action::Clients(_) => {}
            Action::Wait(span) | Action::Jump(span) => self.stage.wait(*span)?,
            Action::Control { client, control: Control::Disconnect | Control::Reconnect | Control::Remove } => self.stage.disconnect(client)?,
            Action::Fresh => self.stage.fresh()?,
            Action::Until(Point::Idle) => self.is_busy = false,
            Action::Until(Point::Busy | Point::Unkillable) if self.is_busy => {}
            Action::Until(Point::Busy | Point::Unkillable) => return Err("no script has made the server BUSY".into()),
            Action::Until(_) | Action::Control { .. } => return Err("this directive works on Resplay only".into()),
        }
        self.settle(step, runs_away)
    }

    fn type_line(&mut self, step: &Step, client: &str, text: &str, runs_away: bool) -> Result<(), String> {
        let (command, times) = match check_line(text, &self.files)? {
            Ok(Line::Send { command, times }) => (command, times),
            Ok(Line::Empty | Line::Help(_) | Line::Clear) => return Ok(()),
            Err(complaint) => {
                hear(&mut self.heard, client, complaint);
                return Ok(());
            }
        };
        for _ in 0..times {
            self.styles.insert(client.into(), Style::of(&command));
            self.stage.send(client, &command)?;
            self.settle(step, runs_away)?;
        }
        // A script ends a moment after the OK to SCRIPT KILL or FUNCTION KILL, and its error belongs to this step.
        let was_accepted =
            self.heard.get(client).is_some_and(|lines| lines == &["OK"] || lines == &["+OK\\r\\n"]);
        if self.is_busy && was_accepted && command.get(1).is_some_and(|word| word.is("kill")) {
            self.is_busy = false;
            self.settle(step, runs_away)?;
        }
        Ok(())
    }

    fn settle(&mut self, step: &Step, runs_away: bool) -> Result<(), String> {
        let settled = self.stage.settle(if runs_away || self.is_busy { Until::Busy } else { Until::Idle })?;
        self.is_busy = settled.is_busy;
        for (client, received) in settled.received {
            let style = self.styles.remove(&client).unwrap_or_default();
            let style = if step.modifiers.is_raw { Style::Wire } else { style };
            match received {
                Received::Frames(frames) => hear(&mut self.heard, &client, &print(&frames, style, CAP)),
                Received::Closed => hear(&mut self.heard, &client, CLOSED),
            }
        }
        Ok(())
    }
}

/// The inner error is redis-cli's own complaint, which is output. The outer one is a mistake in the transcript.
pub fn check_line(text: &str, files: &Files) -> Result<Result<Line, &'static str>, String> {
    match Line::parse(text, files) {
        Ok(line) => Ok(Ok(line)),
        Err(Refusal::Invalid(complaint)) => Ok(Err(complaint)),
        Err(Refusal::TooManyRepeats) => Err(format!("a command repeats at most {MAX_REPEAT} times")),
        Err(Refusal::UnknownFile(name)) => Err(format!("there is no `@file {name}` above this line")),
        Err(Refusal::UnknownOption(option)) => Err(format!("redis-cli's `{option}` does not work here")),
    }
}

/// Blank lines and trailing spaces do not survive copying, so they are never compared.
pub fn hear(heard: &mut Heard, client: &str, text: &str) {
    let lines = text.lines().map(str::trim_end).filter(|line| !line.is_empty());
    heard.entry(client.into()).or_default().extend(lines.map(String::from));
}
