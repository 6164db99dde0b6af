//! A page's copy of the leader. It works on a lab that the page holds, as it holds any other.

use std::io;

use borsh::BorshDeserialize;
use resplay_core::Millis;
use serde::Serialize;

use super::history::{Checkpoint, History, Spacing};
use super::tracker::{Program, Tracker};
use super::traffic::{MOST_ROWS, Traffic};
use super::{Moment, News};
use crate::lab::Lab;

/// A seek replays about 700 commands, or up to twenty times as many where scripts have done much work.
pub(super) const SPACING: Spacing = Spacing { most: 200, least_apart: 250_000, most_apart: 5_000_000 };
/// The picture is drawn from so many of the latest commands. Of earlier ones only the traffic is kept.
const PICTURED_COMMANDS: u64 = 500;

/// The replay did not go as the leader's run did, which is a bug. Joining anew mends it.
#[derive(Debug, PartialEq, Eq)]
pub struct OutOfStep;

/// A leader's [parts](super::ImageParts), as far as they have come.
pub struct Image(Checkpoint);

impl Image {
    pub fn new(head: &[u8]) -> io::Result<Self> {
        let (moment, server, lab, tracker) = BorshDeserialize::try_from_slice(head)?;
        Ok(Self(Checkpoint::new(moment, server, lab, tracker)))
    }

    pub fn add(&mut self, part: &[u8]) -> io::Result<()> {
        self.0.server.add_key_part(part)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct WatchStatus {
    /// The timeline goes back to the end of this step.
    pub first_step: u64,
    /// When that was, since the leader began.
    pub first_millis: Millis,
    pub steps: u64,
    /// How many commands the leader has had that this has yet to replay.
    pub commands_behind: u64,
    pub is_paused: bool,
    /// Where the programs connect.
    pub port: u16,
}

pub struct Follower {
    pub(super) tracker: Tracker,
    pub(super) history: History,
    pub(super) traffic: Traffic,
    reach: Moment,
    leaders_commands: u64,
    is_paused: bool,
}

impl Follower {
    pub fn new(Image(first): Image) -> (Lab, Self) {
        let ((lab, tracker), reach) = (first.restore(), first.moment);
        let (traffic, history) = (Traffic::new(tracker.steps, reach), History::new(first, SPACING));
        (lab, Self { tracker, history, traffic, reach, leaders_commands: reach.commands, is_paused: false })
    }

    /// What to ask [`Leader::news`](super::Leader::news) for.
    pub fn entries_had(&self) -> u64 {
        self.history.journal.numbers().end
    }

    pub fn take_news(&mut self, news: &[u8]) -> io::Result<()> {
        let News { entries, reach, commands, is_paused } = News::try_from_slice(news)?;
        entries.into_iter().for_each(|entry| self.history.record(entry));
        (self.reach, self.leaders_commands, self.is_paused) = (reach, commands, is_paused);
        Ok(())
    }

    /// Works for about `fuel`, and returns whether there is more to do before further news.
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> Result<bool, OutOfStep> {
        let Self { tracker, history, traffic, .. } = self;
        let goal = (self.reach, self.leaders_commands.saturating_sub(PICTURED_COMMANDS));
        traffic.begin_run(lab);
        let has_more = tracker.replay(lab, &history.journal, goal, fuel, &mut |fact| traffic.take(fact))?;
        // Further behind, the history will have moved on before anyone could go back to a checkpoint.
        if self.leaders_commands.saturating_sub(tracker.commands) < MOST_ROWS as u64 {
            history.take_checkpoint_if_due(lab, tracker);
        }
        history.keep_within_limits(tracker);
        traffic.forget(history.checkpoints.front().map(|oldest| &oldest.moment));
        if let Some(oldest) = traffic.rows.front() {
            history.forget_before(&oldest.before);
        }
        Ok(has_more)
    }

    /// How many commands it has replayed without their events. When this grows, the picture has a gap.
    pub fn unheard(&self) -> u64 {
        self.tracker.unheard
    }

    pub fn status(&self, lab: &Lab) -> WatchStatus {
        let first = self.traffic.rows.front().filter(|_| !self.history.checkpoints.is_empty());
        WatchStatus {
            first_step: first.map_or(self.tracker.steps, |row| row.step - u64::from(row.is_step)),
            first_millis: first.map_or(lab.state.now, |row| row.before.now) - self.tracker.started_at,
            steps: self.tracker.steps,
            commands_behind: self.leaders_commands.saturating_sub(self.tracker.commands),
            is_paused: self.is_paused,
            port: lab.server().port(),
        }
    }

    /// Each with whether it has sent more than its handshake.
    pub fn programs(&self) -> Vec<(&Program, bool)> {
        self.tracker.programs().collect()
    }
}
