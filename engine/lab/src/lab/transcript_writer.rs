//! The transcript that a lab writes of itself as it goes.
//!
//! The journal names the point of each input by fuel, which holds in one build only. Here it is named by what a
//! user could see: the time, the phase of the running script and, if need be, the number of moves since the step
//! before.

use std::rc::Rc;

use resplay_core::event::ScriptOutcome;
use resplay_core::{Bytes, Event, Millis};

use super::{Input, Lab, LabOutput, TerminalId, limits};
use crate::transcript::{Action, Control, Point, Status, StepHistory, stringify};

#[derive(Clone, Default)]
pub struct TranscriptWriter {
    /// Shared with the checkpoints, so going back in time takes the later text away.
    last: Option<Rc<Chunk>>,
    bytes: usize,
    /// The terminals' own moves: the commands that they sent and the replies that they read.
    moves: u64,
    /// See [`Lab::just_sent`].
    sender: Option<TerminalId>,
    step: OpenStep,
}

struct Chunk {
    text: String,
    before: Option<Rc<Chunk>>,
}

/// Dropping a long list link by link would overflow the stack.
impl Drop for Chunk {
    fn drop(&mut self) {
        let mut next = self.before.take();
        while let Some(mut chunk) = next.and_then(Rc::into_inner) {
            next = chunk.before.take();
        }
    }
}

/// The step whose end is not known yet.
#[derive(Clone, Copy, Default)]
struct OpenStep {
    start: Position,
    wait: Option<Wait>,
    history: StepHistory,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wait {
    /// It began with nothing to do, and grows for as long as the clock goes on that way.
    WhileIdle,
    /// The clock was set while there was work to do.
    WhileWorking,
    Jump(Millis),
}

/// How far a lab has come.
#[derive(Clone, Copy, Default)]
struct Position {
    now: Millis,
    moves: u64,
    fuel_used: u64,
    phase: Option<Point>,
    is_settled: bool,
}

impl TranscriptWriter {
    pub fn new(now: Millis) -> Self {
        let start = Position { now, ..Position::default() };
        Self { step: OpenStep { start, ..OpenStep::default() }, ..Self::default() }
    }

    /// It keeps no text, as if it had too much already.
    pub fn overflowed() -> Self {
        Self { bytes: usize::MAX, ..Self::default() }
    }

    pub fn count_sent(&mut self, sender: TerminalId) {
        self.sender = Some(sender);
        self.moves += 1;
    }

    pub fn observe(&mut self, output: &LabOutput) {
        match output {
            LabOutput::Reply { is_push, .. } => {
                self.moves += 1;
                self.step.history.has_pushes |= is_push;
            }
            LabOutput::Event { event: Event::ScriptStarted { .. }, .. } => {
                self.step.history.scripts_started += 1
            }
            LabOutput::Event {
                event:
                    Event::ScriptEnded { outcome: ScriptOutcome::Killed { .. }, .. } | Event::Restarted { .. },
                ..
            } => self.step.history.has_ended_script = true,
            _ => {}
        }
    }

    fn write(&mut self, text: String) {
        self.bytes = self.bytes.saturating_add(text.len());
        if self.bytes <= limits::TRANSCRIPT_BYTES {
            self.last = Some(Rc::new(Chunk { text, before: self.last.take() }));
        }
    }

    /// Writes how the open step ended, and opens the next.
    fn next_step(&mut self, at: Position, wait: Option<Wait>) {
        let span = at.now - self.step.start.now;
        match self.step.wait {
            Some(Wait::Jump(millis)) if millis == span => self.write(stringify::action(&Action::Jump(span))),
            Some(_) => self.write(stringify::action(&Action::Wait(span))),
            None => {}
        }
        let OpenStep { start, history, .. } = self.step;
        let status =
            Status { phase: at.phase, is_settled: at.is_settled, moves: Some(at.moves - start.moves) };
        for point in history.until(status, at.fuel_used - start.fuel_used).into_iter().flatten() {
            self.write(stringify::action(&Action::Until(point)));
        }
        let history = StepHistory { left_at: at.phase, ..StepHistory::default() };
        self.step = OpenStep { start: at, wait, history };
    }

    /// `bytes` is a length that the text once had.
    fn text_after(&self, bytes: usize) -> String {
        let chunks = std::iter::successors(self.last.as_deref(), |chunk| chunk.before.as_deref());
        let mut length = self.bytes;
        let is_later = |text: &&str| {
            length -= text.len();
            length >= bytes
        };
        let mut texts: Vec<&str> = chunks.map(|chunk| &*chunk.text).take_while(is_later).collect();
        texts.reverse();
        texts.concat()
    }
}

impl Lab {
    /// All that was done so far, without the replies. There is none past [`limits::TRANSCRIPT_BYTES`] or the
    /// journal's limits. `is_paused` says whether it should open with the clock paused.
    pub fn transcript(&self, is_paused: bool) -> Option<String> {
        Some(self.heading(is_paused) + &self.finished_writer(0)?.text_after(0))
    }

    /// For a host that keeps a copy as it goes. It gets the text that has become final since the mark `after`
    /// (0 at first), the next mark, and an ending that holds the work which the lab has yet to do.
    pub fn transcript_after(&self, after: usize) -> Option<(String, usize, String)> {
        let (writer, heading) = (&self.state.writer, self.heading(false));
        let ending = self.finished_writer(self.target_time() - self.state.now)?.text_after(writer.bytes);
        let mark = heading.len() + writer.bytes;
        let text = match after.checked_sub(heading.len()) {
            Some(bytes) => writer.text_after(bytes),
            None => heading + &writer.text_after(0),
        };
        Some((text, mark, ending))
    }

    /// For a lab that did not start empty. Without an `opening` that leads to where it is, it has no transcript.
    pub(super) fn begin_transcript(&mut self, opening: Option<String>) {
        let mut writer =
            if opening.is_some() { TranscriptWriter::default() } else { TranscriptWriter::overflowed() };
        writer.write(opening.unwrap_or_default());
        self.state.writer = writer;
        self.state.writer.step.start = self.position(None);
    }

    fn heading(&self, is_paused: bool) -> String {
        stringify::heading(self.journal().seed, self.journal().start, is_paused)
    }

    /// With the open step ended, a last wait if there is one, and the lines that wait for their turn.
    fn finished_writer(&self, wait: Millis) -> Option<TranscriptWriter> {
        let mut writer = self.state.writer.clone();
        writer.next_step(self.position(None), None);
        if wait > 0 {
            writer.write(stringify::action(&Action::Wait(wait)));
        }
        for terminal in &self.state.terminals {
            for line in terminal.waiting_lines() {
                writer.write(stringify::line(&terminal.name, line, &self.state.files));
            }
        }
        let fits = writer.bytes.saturating_add(self.heading(true).len()) <= limits::TRANSCRIPT_BYTES;
        (fits && self.journal().full_at().is_none()).then_some(writer)
    }

    /// A client sends a command, the server starts one, a job ends, or a client reads a reply or a message.
    pub(crate) fn moves(&self) -> u64 {
        self.state.writer.moves + self.network.moves()
    }

    /// The last command that a terminal sent, if it has no reply yet and this has not told of it before.
    pub(crate) fn just_sent(&mut self) -> Option<(TerminalId, Vec<Bytes>)> {
        let sender = self.state.writer.sender.take()?;
        let terminal = self.state.terminals.iter().find(|terminal| terminal.id == sender)?;
        Some((sender, terminal.connection.as_ref()?.awaited.clone()?))
    }

    fn position(&self, acting: Option<usize>) -> Position {
        Position {
            now: self.state.now,
            moves: self.moves(),
            fuel_used: self.fuel_used(),
            phase: self.phase(),
            is_settled: self.is_settled(acting),
        }
    }

    /// Called before the clock moves on to `next`.
    pub(super) fn note_time(&mut self, next: Millis) {
        let mut at = self.position(None);
        let is_running = self.is_running_job();
        at.is_settled &= is_running || self.next_deadline().is_none_or(|due| due >= next);
        let is_idle = at.is_settled && !is_running;
        let writer = &mut self.state.writer;
        let goes_on = match writer.step.wait {
            Some(Wait::WhileIdle) => is_idle,
            Some(Wait::Jump(millis)) => is_idle && next - writer.step.start.now <= millis,
            Some(Wait::WhileWorking) | None => false,
        };
        if !goes_on {
            writer.next_step(at, Some(if is_idle { Wait::WhileIdle } else { Wait::WhileWorking }));
        }
    }

    /// Called before the terminal at `at` takes its next line.
    pub(super) fn note_line(&mut self, at: usize) {
        let (position, terminal) = (self.position(Some(at)), &self.state.terminals[at]);
        let Some(line) = terminal.waiting_lines().next() else { return };
        self.state.writer.next_step(position, None);
        self.state.writer.write(stringify::line(&terminal.name, line, &self.state.files));
    }

    /// Called before `input`, which is for the terminal at `at` if for any, is carried out.
    pub(super) fn note_input(&mut self, input: &Input, at: usize) {
        let control = |control| Action::Control { client: self.state.terminals[at].name.clone(), control };
        let action = match input {
            Input::Submit { .. } | Input::DropLines { .. } | Input::Tick => return,
            Input::ForgetDatabase => return self.state.writer.write("@forget-database\n".into()),
            Input::Jump { millis } => {
                let position = self.position(None);
                return self.state.writer.next_step(position, Some(Wait::Jump(*millis)));
            }
            Input::AddTerminal { name } => Action::Clients(vec![name.trim().into()]),
            Input::SetFile { name, source } => {
                Action::File { name: name.clone(), source: source.to_string() }
            }
            &Input::Stop { how, server } => Action::Stop { how, server: self.if_among_several(server) },
            Input::Network { change } => Action::Network(change.clone()),
            Input::Load { snapshot } => Action::Load(snapshot.clone()),
            Input::RemoveFile { name } => Action::RemoveFile(name.clone()),
            Input::Rename { name, .. } => control(Control::Rename(name.trim().into())),
            Input::Remove { .. } => control(Control::Remove),
            Input::Interrupt { .. } => control(Control::Interrupt),
            Input::Disconnect { .. } => control(Control::Disconnect),
            Input::Reconnect { .. } => control(Control::Reconnect),
            Input::Repeat { line, per_second, .. } => {
                control(Control::Repeat { line: line.to_string(), per_second: *per_second })
            }
            Input::ReadSlowly { per_second, .. } => control(Control::Read { per_second: *per_second }),
        };
        let position = self.position(None);
        self.state.writer.next_step(position, None);
        self.state.writer.write(stringify::action(&action));
    }
}
