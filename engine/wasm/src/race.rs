//! The race explorer, for the page. [`resplay_lab::race`] says what each call does.

use resplay_lab::race::{Fault, Search};
use resplay_lab::transcript::race::Tally;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host;

#[derive(Serialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct RaceFindings<'a> {
    #[tsify(type = "RaceTally")]
    tally: Tally,
    progress: f64,
    #[tsify(type = "RaceFault | null")]
    fault: Option<&'a Fault>,
    shortest_bad: Option<&'a [u8]>,
    most_mixed_good: Option<&'a [u8]>,
}

#[wasm_bindgen]
pub struct RaceSearch {
    search: Option<Search>,
    fault: Option<Fault>,
}

#[wasm_bindgen]
impl RaceSearch {
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Race")] race: JsValue) -> Result<Self, JsValue> {
        let search = Search::new(&host::from_js(race)?);
        Ok(Self { fault: search.as_ref().err().cloned(), search: search.ok() })
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> bool {
        let outcome = self.search.as_mut().map_or(Ok(false), |search| search.run(begin_slice(fuel)));
        outcome.map_err(|fault| self.fault = Some(fault)).unwrap_or(false)
    }

    #[wasm_bindgen(unchecked_return_type = "RaceFindings")]
    pub fn findings(&self) -> Result<JsValue, JsValue> {
        let search = self.search.as_ref();
        host::to_js(&RaceFindings {
            tally: search.map(Search::tally).unwrap_or_default(),
            progress: search.map_or(0.0, Search::progress),
            fault: self.fault.as_ref(),
            shortest_bad: search.and_then(Search::shortest_bad),
            most_mixed_good: search.and_then(Search::most_mixed_good),
        })
    }
}
