//! Grading, for the course. [`resplay_lab::grade`] says what each call does.

use resplay_lab::grade::{self, FailedCheck, Progress};
use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::heap::begin_slice;
use crate::host::{self, refusal};

#[wasm_bindgen]
pub struct Grading {
    grading: grade::Grading,
    failed: Option<Box<FailedCheck>>,
}

#[wasm_bindgen]
impl Grading {
    #[wasm_bindgen(constructor)]
    pub fn new(
        exercise: &str,
        work: &mut Lab,
        #[wasm_bindgen(unchecked_param_type = "Documents")] documents: JsValue,
    ) -> Result<Self, JsValue> {
        let grading =
            grade::Grading::new(exercise, &mut work.0, &host::from_js(documents)?).map_err(refusal)?;
        Ok(Self { grading, failed: None })
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> Result<bool, JsValue> {
        match self.grading.run(begin_slice(fuel)).map_err(refusal)? {
            Progress::Unfinished => return Ok(true),
            Progress::Passed => {}
            Progress::Failed(failed) => self.failed = Some(failed),
        }
        Ok(false)
    }

    #[wasm_bindgen(js_name = shareDone)]
    pub fn share_done(&self) -> f64 {
        self.grading.share_done()
    }

    /// Once it has run to its end, there is none if the work passed.
    #[wasm_bindgen(js_name = failedCheck, unchecked_return_type = "FailedCheck | null")]
    pub fn failed_check(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.failed)
    }
}
