//! What `resplay check` asks about one transcript. Its host reads the files, and holds the sockets to a real Redis.

use std::rc::Rc;

use resplay_core::{Millis, encode_request};
use serde::Serialize;

use crate::footprint::Footprint;
use crate::runner::{Deed, Player, Received, Settled, Until};
use crate::transcript::race::HEARER;
use crate::transcript::{Action, Edits, Heard, Problem, Transcript, Unstated};

pub struct Check {
    transcript: Rc<Transcript>,
    /// Only while it is played on a real Redis.
    player: Option<Player>,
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

/// A [`Deed`], for a host that speaks to Redis in bytes.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Errand {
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
        Ok(Self { transcript: Transcript::parse_to_open(text)?, player: None, settled: Settled::default() })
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
    pub fn errand(&mut self, is_busy: bool) -> Result<Option<Errand>, Problem> {
        let player = match &mut self.player {
            Some(player) => {
                player.hear(Settled { is_busy, ..std::mem::take(&mut self.settled) });
                player
            }
            None => self.player.insert(Player::new(self.transcript.clone())?),
        };
        let Some((deed, until)) = player.next_deed()? else { return Ok(None) };
        let (kind, client, request, millis) = match deed {
            Deed::Send { client, command } => ("send", client, encode_request(&command), 0),
            Deed::Disconnect(client) => ("disconnect", client, Vec::new(), 0),
            Deed::Fresh => ("fresh", String::new(), Vec::new(), 0),
            Deed::Wait(span) => ("wait", String::new(), Vec::new(), span),
            Deed::Nothing => ("wait", String::new(), Vec::new(), 0),
        };
        Ok(Some(Errand { kind, client, request, millis, leaves_busy: until == Until::Busy }))
    }

    pub fn receive(&mut self, client: String, received: Received) {
        self.settled.received.push((client, received));
    }

    /// The line of the errand that is under way.
    pub fn line(&self) -> usize {
        self.player.as_ref().map_or(1, |player| player.problem(String::new()).line)
    }

    /// After the last errand.
    pub fn on_redis(&self) -> Verdict {
        self.verdict(self.player.as_ref().map_or(&[], |player| &player.heard))
    }

    fn verdict(&self, heard: &[Heard]) -> Verdict {
        let steps = &self.transcript.steps;
        let races = steps.iter().zip(heard).filter(|(step, _)| matches!(step.action, Action::Race(_)));
        Verdict {
            commands: steps.iter().filter(|step| matches!(step.action, Action::Type { .. })).count(),
            races: races
                .map(|(step, heard)| Problem::at(step.lines.start, heard[HEARER].join("; ")))
                .collect(),
            outputs: steps.iter().map(|step| step.outputs.len()).sum(),
            differences: self.transcript.compare(heard, Unstated::Anything),
            edits: self.transcript.edits(heard),
        }
    }
}
