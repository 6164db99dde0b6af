//! What `resplay check` asks about one transcript. Its host reads the files, and holds the sockets to a real Redis.

use std::rc::Rc;

use resplay_core::{Millis, encode_request};
use serde::Serialize;

use crate::footprint::Footprint;
use crate::runner::{Operation, Received, RemotePlayback, Settled, Until};
use crate::transcript::race::TALLY_CLIENT;
use crate::transcript::{Action, Edits, Printed, Problem, Transcript, Unstated};

pub struct Check {
    transcript: Rc<Transcript>,
    /// Only while it is played on a real Redis.
    playback: Option<RemotePlayback>,
    settled: Settled,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Verdict {
    pub commands: usize,
    /// How many outputs the transcript states: one for each step and client.
    pub outputs: usize,
    /// What each race counted, at its line.
    pub races: Vec<Problem>,
    pub differences: Vec<Problem>,
    pub edits: Edits,
}

/// An [`Operation`], for a host that speaks to Redis in bytes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EncodedOperation {
    #[cfg_attr(feature = "typescript", tsify(type = "'send' | 'disconnect' | 'wait' | 'fresh'"))]
    pub kind: &'static str,
    pub client: String,
    pub request: Vec<u8>,
    pub millis: Millis,
    /// Whether a script that has made the server BUSY is left running.
    pub leaves_busy: bool,
}

impl Check {
    pub fn new(text: &str) -> Result<Self, Problem> {
        Ok(Self { transcript: Transcript::parse_to_open(text)?, playback: None, settled: Settled::default() })
    }

    /// The name under which it shares a server with other blocks.
    pub fn join(&self) -> Option<String> {
        self.transcript.options.get("join").cloned()
    }

    /// Carries on with the steps of a joined block, whose lines are counted after those so far.
    pub fn append(&mut self, next: Self) {
        let whole = Rc::get_mut(&mut self.transcript).expect("it has not been played yet");
        let next = Rc::into_inner(next.transcript).expect("nor has this");
        let shift = whole.source.lines.len();
        whole.source.lines.extend(next.source.lines);
        for mut step in next.steps {
            step.lines = step.lines.start + shift..step.lines.end + shift;
            step.outputs.values_mut().flatten().for_each(|line| line.index += shift);
            whole.steps.push(step);
        }
    }

    pub fn on_resplay(&self) -> Result<Verdict, Problem> {
        Ok(self.verdict(&self.transcript.play_here()?))
    }

    /// Rehearses it on our own engine, and fails at a step that must not go to a real Redis.
    pub fn footprint(&self, may_flush: bool) -> Result<Footprint, Problem> {
        let footprint = Footprint::of(&self.transcript)?;
        footprint.refusal(may_flush).map_or(Ok(footprint), Err)
    }

    /// What to do next on a real Redis. Once that has settled, tell [`Self::receive`] what came, and ask again.
    pub fn next_operation(&mut self, is_busy: bool) -> Result<Option<EncodedOperation>, Problem> {
        let playback = match &mut self.playback {
            Some(playback) => {
                playback.receive(Settled { is_busy, ..std::mem::take(&mut self.settled) });
                playback
            }
            None => self.playback.insert(RemotePlayback::new(self.transcript.clone())?),
        };
        let Some((operation, until)) = playback.next_operation()? else { return Ok(None) };
        let (kind, client, request, millis) = match operation {
            Operation::Send { client, command } => ("send", client, encode_request(&command), 0),
            Operation::Disconnect(client) => ("disconnect", client, Vec::new(), 0),
            Operation::Fresh => ("fresh", String::new(), Vec::new(), 0),
            Operation::Wait(span) => ("wait", String::new(), Vec::new(), span),
            Operation::Nothing => ("wait", String::new(), Vec::new(), 0),
        };
        Ok(Some(EncodedOperation { kind, client, request, millis, leaves_busy: until == Until::Busy }))
    }

    pub fn receive(&mut self, client: String, received: Received) {
        self.settled.received.push((client, received));
    }

    /// The line of the operation that is under way.
    pub fn line(&self) -> usize {
        self.playback.as_ref().map_or(1, |playback| playback.problem(String::new()).line)
    }

    /// After the last operation.
    pub fn on_redis(&self) -> Verdict {
        self.verdict(self.playback.as_ref().map_or(&[], |playback| &playback.printed))
    }

    fn verdict(&self, printed: &[Printed]) -> Verdict {
        let steps = &self.transcript.steps;
        let races = steps.iter().zip(printed).filter(|(step, _)| matches!(step.action, Action::Race(_)));
        Verdict {
            commands: steps.iter().filter(|step| matches!(step.action, Action::Type { .. })).count(),
            races: races
                .map(|(step, printed)| Problem::at(step.lines.start, printed[TALLY_CLIENT].join("; ")))
                .collect(),
            outputs: steps.iter().map(|step| step.outputs.len()).sum(),
            differences: self.transcript.compare(printed, Unstated::Anything),
            edits: self.transcript.edits(printed),
        }
    }
}
