//! What a search has counted, and how a transcript says it.

use std::fmt;

use serde::Serialize;

use super::limits;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceTally"))]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// All that were tried. Those that are none of the kinds below keep the condition.
    pub schedules: u32,
    pub broken: u32,
    pub hung: u32,
    /// A program ended with an error, as only a real process can.
    pub failed: u32,
    /// Given up at [`limits::STEPS`].
    pub unfinished: u32,
    /// Every schedule was tried, to its end.
    pub is_complete: bool,
}

impl Tally {
    pub fn is_proof(&self) -> bool {
        self.is_complete && self.broken == 0 && self.hung == 0 && self.failed == 0
    }
}

/// Only a complete search says "N of M", so that no other can be read as a proof.
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { schedules, broken, hung, failed, unfinished, is_complete } = *self;
        if is_complete {
            write!(out, "{broken} of {schedules} schedules break the condition")?;
            let others = [(hung, "hang"), (failed, "end with an error")];
            let mut others = others.iter().filter(|(count, _)| *count > 0);
            return others.try_for_each(|(count, how)| write!(out, "\n{count} of {schedules} {how}"));
        }
        write!(out, "cut short after {schedules} schedules, so this is no proof")?;
        let too_long = format!("had not ended after {} steps", limits::STEPS);
        let counts = [
            (broken, "broke the condition"),
            (hung, "hung"),
            (failed, "ended with an error"),
            (unfinished, &too_long),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, how)| write!(out, "\n{count} {how}"))
    }
}
