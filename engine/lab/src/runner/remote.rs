//! Runs a transcript's steps on a server that is not ours, which cannot be stopped at just any point.

use std::collections::BTreeMap;
use std::rc::Rc;

use resplay_core::{Bytes, Millis};

use super::{CAP, check_line, hear};
use crate::cli::{CLOSED, Files, Line, Style, print};
use crate::transcript::race::HEARER;
use crate::transcript::{Action, Control, Heard, Point, Problem, Step, Transcript};

const LONGEST_WAIT: Millis = 60_000;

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
    pub fn play(self: &Rc<Self>, stage: &mut dyn Stage) -> Result<Vec<Heard>, Problem> {
        let mut player = Player::new(self.clone())?;
        while let Some((deed, until)) = player.next_deed()? {
            let done = match &deed {
                Deed::Send { client, command } => stage.send(client, command),
                Deed::Disconnect(client) => stage.disconnect(client),
                Deed::Wait(span) => stage.wait(*span),
                Deed::Fresh => stage.fresh(),
                Deed::Nothing => Ok(()),
            };
            let settled = done.and_then(|()| stage.settle(until)).map_err(|cause| player.problem(cause))?;
            player.hear(settled);
        }
        Ok(player.heard)
    }
}

/// One call to a [`Stage`]. The stage is left to settle after each.
#[derive(Clone)]
pub enum Deed {
    Send { client: String, command: Vec<Bytes> },
    Disconnect(String),
    Wait(Millis),
    Fresh,
    Nothing,
}

/// Says what to do next, and is told what came of it. So it also serves a host that cannot wait for its sockets.
pub struct Player {
    transcript: Rc<Transcript>,
    /// For each step, its deed and how many times that is still to be done.
    deeds: Vec<(Deed, u32)>,
    at: usize,
    /// How each client prints the reply to its last command.
    styles: BTreeMap<String, Style>,
    is_busy: bool,
    pub heard: Vec<Heard>,
}

impl Player {
    /// A step that no other server can play is found here, before anything is sent.
    pub fn new(transcript: Rc<Transcript>) -> Result<Self, Problem> {
        let mut heard = vec![Heard::new(); transcript.steps.len()];
        let (mut files, mut deeds) = (Files::new(), Vec::new());
        for (step, heard) in transcript.steps.iter().zip(&mut heard) {
            deeds.push(plan(step, &mut files, heard).map_err(|cause| Problem::at(step.lines.start, cause))?);
        }
        Ok(Self { transcript, deeds, at: 0, styles: BTreeMap::new(), is_busy: false, heard })
    }

    /// The next deed, and how long to let the server work after it. [`Self::hear`] comes before the next call.
    pub fn next_deed(&mut self) -> Result<Option<(Deed, Until)>, Problem> {
        let deed = loop {
            let Some((deed, times)) = self.deeds.get_mut(self.at) else { return Ok(None) };
            if *times > 0 {
                *times -= 1;
                break deed.clone();
            }
            // A script ends a moment after the OK to SCRIPT KILL or FUNCTION KILL, and its error belongs to this step.
            if self.is_busy && self.has_killed() {
                self.is_busy = false;
                break Deed::Nothing;
            }
            self.at += 1;
        };
        let steps = &self.transcript.steps;
        let awaits_busy = |at: usize| {
            steps
                .get(at)
                .is_some_and(|step| matches!(step.action, Action::Until(Point::Busy | Point::Unkillable)))
        };
        if awaits_busy(self.at) && !self.is_busy {
            return Err(self.problem("no script has made the server BUSY".into()));
        }
        self.is_busy &= !matches!(steps[self.at].action, Action::Until(Point::Idle));
        if let Deed::Send { client, command } = &deed {
            self.styles.insert(client.clone(), Style::of(command));
        }
        Ok(Some((deed, if self.is_busy || awaits_busy(self.at + 1) { Until::Busy } else { Until::Idle })))
    }

    fn has_killed(&self) -> bool {
        let (Deed::Send { client, command }, _) = &self.deeds[self.at] else { return false };
        command.get(1).is_some_and(|word| word.is("kill"))
            && self.heard[self.at]
                .get(client)
                .is_some_and(|lines| lines == &["OK"] || lines == &["+OK\\r\\n"])
    }

    pub fn hear(&mut self, settled: Settled) {
        self.is_busy = settled.is_busy;
        let (step, heard) = (&self.transcript.steps[self.at], &mut self.heard[self.at]);
        for (client, received) in settled.received {
            let style = self.styles.remove(&client).unwrap_or_default();
            let style = if step.modifiers.is_raw { Style::Wire } else { style };
            match received {
                Received::Frames(frames) => hear(heard, &client, &print(&frames, style, CAP)),
                Received::Closed => hear(heard, &client, CLOSED),
            }
        }
    }

    /// At the step that is under way.
    pub fn problem(&self, cause: String) -> Problem {
        Problem::at(self.transcript.steps[self.at].lines.start, cause)
    }
}

/// Output that needs no server goes straight to `heard`.
fn plan(step: &Step, files: &mut Files, heard: &mut Heard) -> Result<(Deed, u32), String> {
    let deed = match &step.action {
        Action::Type { client, text, .. } => match check_line(text, files)? {
            Ok(Line::Send { command, times }) => {
                return Ok((Deed::Send { client: client.clone(), command }, times));
            }
            Ok(Line::Empty | Line::Help(_) | Line::Clear) => Deed::Nothing,
            Err(complaint) => {
                hear(heard, client, complaint);
                Deed::Nothing
            }
        },
        Action::File { name, source } => {
            files.insert(name.clone(), source.clone());
            Deed::Nothing
        }
        Action::RemoveFile(name) => {
            files.remove(name);
            Deed::Nothing
        }
        Action::Wait(span @ ..=LONGEST_WAIT) | Action::Jump(span @ ..=LONGEST_WAIT) => Deed::Wait(*span),
        Action::Wait(_) | Action::Jump(_) => {
            return Err("on a real Redis a wait is real, and may last a minute at most".into());
        }
        Action::Control { client, control: Control::Disconnect | Control::Reconnect | Control::Remove } => {
            Deed::Disconnect(client.clone())
        }
        // No other server can be taken back a step, so the count is our engine's.
        Action::Race(race) => {
            hear(heard, HEARER, &race.search().map_err(|fault| fault.to_string())?.tally().to_string());
            Deed::Nothing
        }
        Action::Fresh => Deed::Fresh,
        Action::Clients(_) | Action::Until(Point::Idle | Point::Busy | Point::Unkillable) => Deed::Nothing,
        Action::Until(_) | Action::Control { .. } => {
            return Err("this directive works on Resplay only".into());
        }
    };
    Ok((deed, 1))
}
