//! A transcript's steps one at a time, for an embed. [`embed::EmbedSteps`] says what each call does.

use resplay_lab::{embed, transcript};
use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::heap::begin_slice;
use crate::host::{self, refusal};

#[wasm_bindgen]
pub struct EmbedSteps {
    lab: Option<Lab>,
    steps: embed::EmbedSteps,
}

#[wasm_bindgen]
impl EmbedSteps {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, is_link: Option<bool>) -> Result<Self, JsValue> {
        let read = if is_link == Some(true) { embed::EmbedSteps::of_link } else { embed::EmbedSteps::new };
        let (lab, steps) = read(text).map_err(refusal)?;
        Ok(Self { lab: Some(Lab(lab)), steps })
    }

    /// A lab with the transcript's seed and starting time. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    #[wasm_bindgen(js_name = isPaused)]
    pub fn is_paused(&self) -> bool {
        self.steps.is_paused()
    }

    #[wasm_bindgen(unchecked_return_type = "EmbedStep[]")]
    pub fn all(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.steps.all())
    }

    #[wasm_bindgen(js_name = textFrom)]
    pub fn text_from(&self, index: usize) -> String {
        self.steps.text_from(index)
    }

    #[wasm_bindgen(js_name = filesBefore, unchecked_return_type = "ScriptFile[]")]
    pub fn files_before(&self, index: usize) -> Result<JsValue, JsValue> {
        host::to_js(&self.steps.files_before(index))
    }

    #[wasm_bindgen(unchecked_return_type = "Comments")]
    pub fn comments(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.steps.comments())
    }

    pub fn clients(&self) -> Vec<String> {
        self.steps.clients()
    }

    pub fn latecomers(&self) -> Vec<String> {
        self.steps.latecomers()
    }

    #[wasm_bindgen(js_name = firstView)]
    pub fn first_view(&self) -> String {
        self.steps.first_view().into()
    }

    pub fn give(&mut self, lab: &mut Lab, index: usize) -> Result<(), JsValue> {
        self.steps.give(&mut lab.0, index).map_err(refusal)
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, lab: &mut Lab, fuel: f64) -> bool {
        self.steps.run(&mut lab.0, begin_slice(fuel))
    }
}

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(js_name = isRunningJob)]
    pub fn is_running_job(&self) -> bool {
        self.0.is_running_job()
    }

    /// Returns whether there is more to do.
    #[wasm_bindgen(js_name = runAroundJob)]
    pub fn run_around_job(&mut self, fuel: f64) -> bool {
        self.0.run_around_job(begin_slice(fuel))
    }
}

/// How the option is written, if this is not a value of it.
#[wasm_bindgen(js_name = optionFault)]
pub fn option_fault(name: &str, value: &str) -> Option<String> {
    transcript::check_option(name, value)?.err()
}
