//! Runs a transcript's steps on a server that is not ours, which cannot be stopped at just any point.

use std::collections::BTreeMap;
use std::rc::Rc;

use resplay_core::{Bytes, Millis};

use super::{CAP, add_lines, check_line};
use crate::cli::{CLOSED, Files, Line, Style, print};
use crate::transcript::race::TALLY_CLIENT;
use crate::transcript::{Action, Control, Point, Printed, Problem, Step, Transcript};

const LONGEST_WAIT: Millis = 60_000;

/// A server and its clients, known by name. An error says why the transcript cannot go on.
pub trait RemoteServer {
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
    /// Returns what was printed during each step.
    pub fn play(self: &Rc<Self>, server: &mut dyn RemoteServer) -> Result<Vec<Printed>, Problem> {
        let mut playback = RemotePlayback::new(self.clone())?;
        while let Some((operation, until)) = playback.next_operation()? {
            let done = match &operation {
                Operation::Send { client, command } => server.send(client, command),
                Operation::Disconnect(client) => server.disconnect(client),
                Operation::Wait(span) => server.wait(*span),
                Operation::Fresh => server.fresh(),
                Operation::Nothing => Ok(()),
            };
            let settled =
                done.and_then(|()| server.settle(until)).map_err(|cause| playback.problem(cause))?;
            playback.receive(settled);
        }
        Ok(playback.printed)
    }
}

/// One call to a [`RemoteServer`]. The server is left to settle after each.
#[derive(Clone)]
pub enum Operation {
    Send { client: String, command: Vec<Bytes> },
    Disconnect(String),
    Wait(Millis),
    Fresh,
    Nothing,
}

/// Says what to do next, and is told what came of it. So it also serves a host that cannot wait for its sockets.
pub struct RemotePlayback {
    transcript: Rc<Transcript>,
    /// For each step, its operation and how many times that is still to be done.
    operations: Vec<(Operation, u32)>,
    at: usize,
    /// How each client prints the reply to its last command.
    styles: BTreeMap<String, Style>,
    is_busy: bool,
    pub printed: Vec<Printed>,
}

impl RemotePlayback {
    /// A step that no other server can play is found here, before anything is sent.
    pub fn new(transcript: Rc<Transcript>) -> Result<Self, Problem> {
        let mut printed = vec![Printed::new(); transcript.steps.len()];
        let (mut files, mut operations) = (Files::new(), Vec::new());
        for (step, printed) in transcript.steps.iter().zip(&mut printed) {
            operations
                .push(plan(step, &mut files, printed).map_err(|cause| Problem::at(step.lines.start, cause))?);
        }
        Ok(Self { transcript, operations, at: 0, styles: BTreeMap::new(), is_busy: false, printed })
    }

    /// The next operation, and how long to let the server work after it. [`Self::receive`] comes before the next call.
    pub fn next_operation(&mut self) -> Result<Option<(Operation, Until)>, Problem> {
        let operation = loop {
            let Some((operation, times)) = self.operations.get_mut(self.at) else { return Ok(None) };
            if *times > 0 {
                *times -= 1;
                break operation.clone();
            }
            // A script ends a moment after the OK to SCRIPT KILL or FUNCTION KILL, and its error belongs to this step.
            if self.is_busy && self.has_killed() {
                self.is_busy = false;
                break Operation::Nothing;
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
        if let Operation::Send { client, command } = &operation {
            self.styles.insert(client.clone(), Style::of(command));
        }
        Ok(Some((
            operation,
            if self.is_busy || awaits_busy(self.at + 1) { Until::Busy } else { Until::Idle },
        )))
    }

    fn has_killed(&self) -> bool {
        let (Operation::Send { client, command }, _) = &self.operations[self.at] else { return false };
        command.get(1).is_some_and(|word| word.is("kill"))
            && self.printed[self.at]
                .get(client)
                .is_some_and(|lines| lines == &["OK"] || lines == &["+OK\\r\\n"])
    }

    pub fn receive(&mut self, settled: Settled) {
        self.is_busy = settled.is_busy;
        let (step, printed) = (&self.transcript.steps[self.at], &mut self.printed[self.at]);
        for (client, received) in settled.received {
            let style = self.styles.remove(&client).unwrap_or_default();
            let style = if step.modifiers.is_raw { Style::Wire } else { style };
            match received {
                Received::Frames(frames) => add_lines(printed, &client, &print(&frames, style, CAP)),
                Received::Closed => add_lines(printed, &client, CLOSED),
            }
        }
    }

    /// At the step that is under way.
    pub fn problem(&self, cause: String) -> Problem {
        Problem::at(self.transcript.steps[self.at].lines.start, cause)
    }
}

/// Output that needs no server goes straight to `printed`.
fn plan(step: &Step, files: &mut Files, printed: &mut Printed) -> Result<(Operation, u32), String> {
    let operation = match &step.action {
        Action::Type { client, text, .. } => match check_line(text, files)? {
            Ok(Line::Send { command, times }) => {
                return Ok((Operation::Send { client: client.clone(), command }, times));
            }
            Ok(Line::Empty | Line::Help(_) | Line::Clear) => Operation::Nothing,
            Err(complaint) => {
                add_lines(printed, client, complaint);
                Operation::Nothing
            }
        },
        Action::File { name, source } => {
            files.insert(name.clone(), source.clone());
            Operation::Nothing
        }
        Action::RemoveFile(name) => {
            files.remove(name);
            Operation::Nothing
        }
        Action::Wait(span @ ..=LONGEST_WAIT) | Action::Jump(span @ ..=LONGEST_WAIT) => Operation::Wait(*span),
        Action::Wait(_) | Action::Jump(_) => {
            return Err("on a real Redis a wait is real, and may last a minute at most".into());
        }
        Action::Control { client, control: Control::Disconnect | Control::Reconnect | Control::Remove } => {
            Operation::Disconnect(client.clone())
        }
        // No other server can be taken back a step, so the count is our engine's.
        Action::Race(race) => {
            add_lines(
                printed,
                TALLY_CLIENT,
                &race.search().map_err(|fault| fault.to_string())?.tally().to_string(),
            );
            Operation::Nothing
        }
        Action::Fresh => Operation::Fresh,
        Action::Clients(_) | Action::Until(Point::Idle | Point::Busy | Point::Unkillable) => {
            Operation::Nothing
        }
        Action::Until(_) | Action::Control { .. } => {
            return Err("this directive works on Resplay only".into());
        }
    };
    Ok((operation, 1))
}
