//! An earlier moment of a watched lab, to look at or to branch off from.

use resplay_core::Millis;

use super::excerpt::Excerpt;
use super::follower::SPACING;
use super::history::Journal;
use super::tracker::{Fact, Program, Tracker};
use super::{Follower, Moment, OutOfStep};
use crate::lab::timeline::History as Timeline;
use crate::lab::{Lab, LabOutput};
use crate::network::FIRST_PORT;

/// The picture of a past moment is drawn from so many commands before it.
const PICTURED_COMMANDS: u64 = 300;

/// A replay from a checkpoint, which runs in slices on the lab that came with it.
pub struct Past {
    pub(super) tracker: Tracker,
    pub(super) moment: Moment,
    journal: Journal,
}

impl Follower {
    /// The end of that step. There is none if it is not within the history.
    pub fn after_step(&self, step: u64) -> Option<(Lab, Past)> {
        match self.traffic.place_of_step(step) {
            Some(at) => self.past_at(self.traffic.rows[at].after),
            None => self.before_step(step + 1),
        }
    }

    /// The moment at which the server came to that step. Keys may have expired since the end of the one before.
    pub fn before_step(&self, step: u64) -> Option<(Lab, Past)> {
        self.past_at(self.traffic.rows[self.traffic.place_of_step(step)?].before)
    }

    fn past_at(&self, moment: Moment) -> Option<(Lab, Past)> {
        let mut usable =
            self.history.checkpoints.iter().filter(|checkpoint| !checkpoint.moment.is_after(&moment));
        let nearest = usable.next_back()?;
        // From one that lies just behind, there would be too little for the picture.
        let is_close = moment.commands - nearest.moment.commands < PICTURED_COMMANDS;
        let is_cheap = |earlier: &Moment| moment.fuel_used - earlier.fuel_used < SPACING.most_apart;
        let checkpoint =
            usable.next_back().filter(|earlier| is_close && is_cheap(&earlier.moment)).unwrap_or(nearest);
        let (lab, tracker) = checkpoint.restore();
        Some((
            lab,
            Past {
                tracker,
                moment,
                journal: self.history.journal.part(checkpoint.moment.entries..moment.entries),
            },
        ))
    }

    /// Makes the lab of a `past` that has arrived an ordinary one, with no program on it. Its transcript begins with
    /// commands that make the same data, unless there is too much of it.
    pub fn branch_off(&mut self, lab: &mut Lab, past: &Past) {
        past.tracker.programs().for_each(|(program, _)| lab.network.first_mut().kill(program.client));
        let mut excerpt = Excerpt::new(&mut self.traffic.passwords);
        let opening = excerpt.of_terminals(lab).ok().filter(|_| lab.job().is_none());
        lab.network.first_mut().replace_secret_settings(|secret| self.traffic.passwords.stand_in(secret));
        lab.network.first_mut().report_requests(false);
        lab.tapped = None;
        lab.state.server_has_work = true;
        lab.state.files.clear();
        for terminal in &mut lab.state.terminals {
            terminal.drop_pending();
            (terminal.repeater, terminal.reading) = (None, None);
        }
        lab.collect();
        lab.outputs.clear();
        lab.network.first_mut().join_network(FIRST_PORT);
        lab.network.listen(true);
        lab.state.target_time = lab.state.now;
        lab.state.step_ends_at = Some(Millis::MAX);
        lab.history = Timeline::new(0, opening.as_ref().map_or(lab.state.now, |(start, _)| *start));
        lab.begin_transcript(opening.map(|(_, text)| text));
    }
}

impl Past {
    /// Works for about `fuel`, and returns whether there is more to do.
    ///
    /// The terminals' lines and replies are left out of the lab's outputs. The traffic has them, without passwords.
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<bool, OutOfStep> {
        let goal = (self.moment, self.moment.commands.saturating_sub(PICTURED_COMMANDS));
        let has_more = self.tracker.replay(lab, &self.journal, goal, fuel, &mut |_: Fact| {})?;
        lab.outputs.retain_mut(|output| {
            if matches!(output, LabOutput::Input { .. } | LabOutput::Repeated { .. }) {
                *output = LabOutput::NewCause;
            }
            !matches!(output, LabOutput::Reply { .. })
        });
        Ok(has_more)
    }

    /// Each with whether it had sent more than its handshake.
    pub fn programs(&self) -> Vec<(&Program, bool)> {
        self.tracker.programs().collect()
    }
}
