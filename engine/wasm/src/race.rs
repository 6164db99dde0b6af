//! The race explorer, for the page. [`resplay_lab::race`] says what each call does.

use resplay_lab::race::{Fault, Search, Trace};
use resplay_lab::transcript::race::Race;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(js_name = exploreRace)]
    pub fn explore_race(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Race")] race: JsValue,
    ) -> Result<RaceSearch, JsValue> {
        let race = host::from_js(race)?;
        let search = Search::new(&race);
        Ok(RaceSearch { race, fault: search.as_ref().err().cloned(), search: search.ok() })
    }
}

/// It does not depend on the lab that made it.
#[wasm_bindgen]
pub struct RaceSearch {
    race: Race,
    search: Option<Search>,
    fault: Option<Fault>,
}

#[wasm_bindgen]
impl RaceSearch {
    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> bool {
        let outcome = self.search.as_mut().map_or(Ok(false), |search| search.run(begin_slice(fuel)));
        outcome.map_err(|fault| self.fault = Some(fault)).unwrap_or(false)
    }

    #[wasm_bindgen(unchecked_return_type = "RaceTally")]
    pub fn tally(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.search.as_ref().map(Search::tally).unwrap_or_default())
    }

    pub fn progress(&self) -> f64 {
        self.search.as_ref().map_or(0.0, Search::progress)
    }

    #[wasm_bindgen(unchecked_return_type = "RaceFault | undefined")]
    pub fn fault(&self) -> Result<JsValue, JsValue> {
        self.fault.as_ref().map_or(Ok(JsValue::UNDEFINED), host::to_js)
    }

    #[wasm_bindgen(js_name = shortestBad)]
    pub fn shortest_bad(&self) -> Option<Vec<u8>> {
        self.search.as_ref()?.shortest_bad().map(Vec::from)
    }

    /// There is none if the race cannot start.
    #[wasm_bindgen(unchecked_return_type = "RaceStory | undefined")]
    pub fn tell(&self, schedule: &[u8]) -> Result<JsValue, JsValue> {
        Trace::of(&self.race, schedule).map_or(Ok(JsValue::UNDEFINED), |trace| host::to_js(&trace))
    }

    #[wasm_bindgen(js_name = mostMixedGood)]
    pub fn most_mixed_good(&self) -> Option<Vec<u8>> {
        self.search.as_ref()?.most_mixed_good().map(Vec::from)
    }
}
