//! Grading, for the course. [`resplay_lab::grade`] says what each call does.

use resplay_lab::grade::{self, Progress};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[wasm_bindgen]
pub struct Grading(grade::Grading);

#[wasm_bindgen]
impl Grading {
    /// Throws an error that names the line and the cause, as `run` does.
    #[wasm_bindgen(constructor)]
    pub fn new(
        exercise: &str,
        work: &mut Lab,
        #[wasm_bindgen(unchecked_param_type = "Documents")] documents: JsValue,
    ) -> Result<Self, JsValue> {
        let documents = host::from_js(documents)?;
        Ok(Self(grade::Grading::new(exercise, &mut work.0, &documents).map_err(JsError::from)?))
    }

    /// Nothing while there is more to do.
    #[wasm_bindgen(unchecked_return_type = "Miss | 'passed' | undefined")]
    pub fn run(&mut self, fuel: f64) -> Result<JsValue, JsValue> {
        match self.0.run(begin_slice(fuel)).map_err(JsError::from)? {
            Progress::Unfinished => Ok(JsValue::UNDEFINED),
            Progress::Passed => Ok("passed".into()),
            Progress::Failed(miss) => host::to_js(&*miss),
        }
    }
}
