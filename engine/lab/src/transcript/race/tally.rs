//! What a search has counted, and how a transcript says it.

use std::fmt;

use serde::Serialize;

use super::limits;

/// The largest number that JavaScript holds exactly.
const LARGEST_COUNT: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceTally"))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// All that were tried. Those that are none of the kinds below keep the condition.
    pub schedules: u64,
    pub broken: u64,
    pub hung: u64,
    /// A program ended with an error, as only a real process can.
    pub failed: u64,
    /// Given up at [`limits::STEPS`].
    pub unfinished: u64,
    /// Every schedule was tried to its end, or one that must end the same way.
    pub is_complete: bool,
    /// There are more schedules than were counted. Each number says only whether there are any of its kind.
    pub is_uncounted: bool,
}

impl Tally {
    pub fn is_proof(&self) -> bool {
        self.is_complete && self.broken == 0 && self.hung == 0 && self.failed == 0
    }

    pub(crate) fn add(&mut self, more: Self) {
        *self = self.combine(more, u64::saturating_add);
        self.is_uncounted |= self.schedules > LARGEST_COUNT;
    }

    pub(crate) fn since(self, earlier: Self) -> Self {
        self.combine(earlier, u64::saturating_sub)
    }

    fn combine(self, other: Self, with: fn(u64, u64) -> u64) -> Self {
        Self {
            schedules: with(self.schedules, other.schedules),
            broken: with(self.broken, other.broken),
            hung: with(self.hung, other.hung),
            failed: with(self.failed, other.failed),
            unfinished: with(self.unfinished, other.unfinished),
            ..self
        }
    }
}

/// Only a complete search says "N of M" or "no schedule", so that no other can be read as a proof.
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { schedules, broken, hung, failed, unfinished, is_complete, is_uncounted } = *self;
        let share = |count| match (is_uncounted, is_complete) {
            (true, _) => "some".into(),
            (false, true) => format!("{count} of {schedules}"),
            (false, false) => format!("{count}"),
        };
        let too_long = format!("had not ended after {} steps", limits::STEPS);
        let kinds: &[(u64, &str)] = if is_complete {
            &[(hung, "hang"), (failed, "end with an error")]
        } else {
            &[
                (broken, "broke the condition"),
                (hung, "hung"),
                (failed, "ended with an error"),
                (unfinished, &too_long),
            ]
        };
        match (is_complete, is_uncounted) {
            (true, true) if broken == 0 => write!(out, "no schedule breaks the condition"),
            (true, _) => write!(out, "{} schedules break the condition", share(broken)),
            (false, true) => write!(out, "cut short, so this is no proof"),
            (false, false) => write!(out, "cut short after {schedules} schedules, so this is no proof"),
        }?;
        kinds
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, how)| write!(out, "\n{} {how}", share(*count)))
    }
}
