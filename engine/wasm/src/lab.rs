//! A server with terminals, for the page. [`resplay_lab::Lab`] says what each call does.

use resplay_core::{INSTRUCTIONS_PER_MILLISECOND, Millis};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host::{self, refusal};

#[wasm_bindgen]
pub struct Lab(pub(crate) resplay_lab::Lab);

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: f64, now: f64) -> Self {
        Self(resplay_lab::Lab::new(seed as u64, now as Millis))
    }

    /// Refuses a name that is empty, taken, too long or unfit for a prompt, and one terminal too many.
    #[wasm_bindgen(js_name = addTerminal, unchecked_return_type = "TerminalId")]
    pub fn add_terminal(&mut self, name: &str) -> Result<u32, JsValue> {
        Ok(self.0.add_terminal(name).map_err(refusal)?.0)
    }

    /// Refuses a terminal that is not there, and what is past a limit.
    pub fn apply(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Input")] input: JsValue,
    ) -> Result<(), JsValue> {
        self.0.apply(host::from_js(input)?).map_err(refusal)
    }

    #[wasm_bindgen(js_name = setFiles)]
    pub fn set_files(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Map<string, string>")] files: JsValue,
    ) -> Result<(), JsValue> {
        self.0.set_files(&host::from_js(files)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setFilesFor)]
    pub fn set_files_for(
        &mut self,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "Map<string, string>")] files: JsValue,
    ) -> Result<(), JsValue> {
        self.0.set_files_for(text, &host::from_js(files)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, now: f64) {
        self.0.set_time(now as Millis);
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> bool {
        self.0.run(begin_slice(fuel))
    }

    #[wasm_bindgen(js_name = nextDeadline)]
    pub fn next_deadline(&self) -> Option<f64> {
        self.0.next_deadline().map(|deadline| deadline as f64)
    }

    #[wasm_bindgen(unchecked_return_type = "LabOutput[]")]
    pub fn drain(&mut self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.drain_for_views())
    }

    #[wasm_bindgen(unchecked_return_type = "LabSnapshot")]
    pub fn snapshot(&self, port: Option<u16>) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.snapshot_of(port))
    }
}

#[wasm_bindgen(js_name = instructionsPerMillisecond)]
pub fn instructions_per_millisecond() -> f64 {
    INSTRUCTIONS_PER_MILLISECOND as f64
}
