//! The page's copy of that server.

use resplay_lab::watch;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::heap::begin_slice;
use crate::host::{from_js, refusal, to_js};

#[wasm_bindgen]
pub struct WatchImage(watch::Image);

#[wasm_bindgen]
impl WatchImage {
    #[wasm_bindgen(constructor)]
    pub fn new(head: &[u8]) -> Result<WatchImage, JsValue> {
        watch::Image::new(head).map(Self).map_err(refusal)
    }

    pub fn add(&mut self, part: &[u8]) -> Result<(), JsValue> {
        self.0.add(part).map_err(refusal)
    }
}

#[derive(Deserialize, tsify::Tsify)]
#[serde(tag = "type", rename_all = "camelCase")]
enum TrafficQuery {
    List { filter: watch::Filter },
    Step { step: u64 },
    ScriptCall { step: u64 },
    Programs,
}

#[wasm_bindgen(typescript_custom_section)]
const ANSWERS: &str = "
export interface TrafficAnswers {
  list: TrafficListing;
  step: TrafficRow | null;
  scriptCall: ScriptCallAt | null;
  programs: [program: Program, isActive: boolean][];
}";

#[wasm_bindgen]
pub struct WatchFollower {
    lab: Option<Lab>,
    follower: watch::Follower,
}

fn out_of_step(_: watch::OutOfStep) -> JsError {
    JsError::new("The page's replay differs from the server's run")
}

#[wasm_bindgen]
impl WatchFollower {
    #[wasm_bindgen(constructor)]
    pub fn new(image: WatchImage) -> Self {
        let (lab, follower) = watch::Follower::new(image.0);
        Self { lab: Some(Lab(lab)), follower }
    }

    /// The lab to run this on. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    #[wasm_bindgen(js_name = entriesHad)]
    pub fn entries_had(&self) -> f64 {
        self.follower.entries_had() as f64
    }

    #[wasm_bindgen(js_name = takeNews)]
    pub fn take_news(&mut self, news: &[u8]) -> Result<(), JsValue> {
        self.follower.take_news(news).map_err(refusal)
    }

    pub fn run(&mut self, lab: &mut Lab, fuel: f64) -> Result<bool, JsError> {
        self.follower.run(&mut lab.0, begin_slice(fuel)).map_err(out_of_step)
    }

    pub fn unheard(&self) -> f64 {
        self.follower.unheard() as f64
    }

    #[wasm_bindgen(unchecked_return_type = "WatchStatus")]
    pub fn status(&self, lab: &Lab) -> Result<JsValue, JsValue> {
        to_js(&self.follower.status(&lab.0))
    }

    #[wasm_bindgen(unchecked_return_type = "TrafficAnswers[keyof TrafficAnswers]")]
    pub fn query(
        &self,
        #[wasm_bindgen(unchecked_param_type = "TrafficQuery")] query: JsValue,
    ) -> Result<JsValue, JsValue> {
        self.answer(from_js(query)?, None)
    }

    /// As things stood then.
    #[wasm_bindgen(js_name = queryIn, unchecked_return_type = "TrafficAnswers[keyof TrafficAnswers]")]
    pub fn query_in(
        &self,
        past: &WatchPast,
        #[wasm_bindgen(unchecked_param_type = "TrafficQuery")] query: JsValue,
    ) -> Result<JsValue, JsValue> {
        self.answer(from_js(query)?, Some(&past.past))
    }

    fn answer(&self, query: TrafficQuery, past: Option<&watch::Past>) -> Result<JsValue, JsValue> {
        let follower = &self.follower;
        match query {
            TrafficQuery::List { filter } => to_js(&follower.list(&filter, past)),
            TrafficQuery::Step { step } => to_js(&follower.step(step)),
            TrafficQuery::ScriptCall { step } => to_js(&follower.script_call(step)),
            TrafficQuery::Programs => to_js(&past.map_or_else(|| follower.programs(), watch::Past::programs)),
        }
    }

    #[wasm_bindgen(js_name = afterStep)]
    pub fn after_step(&self, step: f64) -> Option<WatchPast> {
        self.follower.after_step(step as u64).map(WatchPast::new)
    }

    #[wasm_bindgen(js_name = beforeStep)]
    pub fn before_step(&self, step: f64) -> Option<WatchPast> {
        self.follower.before_step(step as u64).map(WatchPast::new)
    }

    #[wasm_bindgen(js_name = branchOff)]
    pub fn branch_off(&mut self, lab: &mut Lab, past: &WatchPast) {
        self.follower.branch_off(&mut lab.0, &past.past);
    }

    #[wasm_bindgen(unchecked_return_type = "{ Ok: string } | { Err: ExcerptError }")]
    pub fn excerpt(&mut self, lab: &Lab, past: &WatchPast, last: f64) -> Result<JsValue, JsValue> {
        to_js(&self.follower.excerpt(&lab.0, &past.past, last as u64))
    }
}

#[wasm_bindgen]
pub struct WatchPast {
    lab: Option<Lab>,
    past: watch::Past,
}

#[wasm_bindgen]
impl WatchPast {
    fn new((lab, past): (resplay_lab::Lab, watch::Past)) -> Self {
        Self { lab: Some(Lab(lab)), past }
    }

    /// The lab to run this on. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    pub fn run(&mut self, lab: &mut Lab, fuel: f64) -> Result<bool, JsError> {
        self.past.run(&mut lab.0, begin_slice(fuel)).map_err(out_of_step)
    }
}
