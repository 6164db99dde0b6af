//! The race that a lab carries, so that it is saved and shared with the rest. It never runs on the lab's server.

use std::rc::Rc;

use super::{Lab, LabOutput};
use crate::race::{Race, Tally};

impl Lab {
    pub fn race(&self) -> Option<&Rc<Race>> {
        self.history.race.as_ref()
    }

    /// Its Lua may be wrong, but not its [form](Race::check_form).
    pub fn set_race(&mut self, race: Rc<Race>) -> Result<(), String> {
        race.check_form()?;
        self.history.race = Some(race);
        self.outputs.push(LabOutput::RaceSet);
        Ok(())
    }

    pub(crate) fn tell_tally(&mut self, tally: Tally) {
        self.outputs.push(LabOutput::Raced { text: tally.to_string() });
    }
}
