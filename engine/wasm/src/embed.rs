//! A transcript's steps one at a time, for an embed. [`embed::Cues`] says what each call does.

use resplay_lab::{cli, embed, transcript};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[wasm_bindgen]
pub struct Cues {
    lab: Option<Lab>,
    cues: embed::Cues,
}

#[wasm_bindgen]
impl Cues {
    /// Throws an error that names the line and the cause, as `give` does.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        let (lab, cues) = embed::Cues::new(text)?;
        Ok(Self { lab: Some(Lab(lab)), cues })
    }

    /// A lab with the transcript's seed and starting time. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    #[wasm_bindgen(js_name = isPaused)]
    pub fn is_paused(&self) -> bool {
        self.cues.is_paused()
    }

    #[wasm_bindgen(unchecked_return_type = "Cue[]")]
    pub fn all(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.cues.all())
    }

    #[wasm_bindgen(js_name = textFrom)]
    pub fn text_from(&self, index: usize) -> String {
        self.cues.text_from(index)
    }

    #[wasm_bindgen(js_name = filesBefore, unchecked_return_type = "ScriptFile[]")]
    pub fn files_before(&self, index: usize) -> Result<JsValue, JsValue> {
        host::to_js(&self.cues.files_before(index))
    }

    pub fn clients(&self) -> Vec<String> {
        self.cues.clients()
    }

    pub fn latecomers(&self) -> Vec<String> {
        self.cues.latecomers()
    }

    #[wasm_bindgen(js_name = firstView)]
    pub fn first_view(&self) -> String {
        self.cues.first_view().into()
    }

    pub fn give(&mut self, lab: &mut Lab, index: usize) -> Result<(), JsError> {
        Ok(self.cues.give(&mut lab.0, index)?)
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, lab: &mut Lab, fuel: f64) -> bool {
        self.cues.run(&mut lab.0, begin_slice(fuel))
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

/// How many commands a terminal would find in the text.
#[wasm_bindgen(js_name = commandCount)]
pub fn command_count(text: &str) -> usize {
    cli::Paste::read(text).commands.len()
}
