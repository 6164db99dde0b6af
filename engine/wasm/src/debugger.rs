//! The script debugger. [`resplay_core::debugger`] says what each call does.

use resplay_core::ClientId;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[wasm_bindgen]
pub struct Debugger(resplay_core::debugger::Debugger);

#[wasm_bindgen]
impl Lab {
    /// `line` may name the one file that is given.
    pub fn debug(&self, client: Option<u32>, line: &str, name: String, source: String) -> Option<Debugger> {
        let mut files = resplay_lab::cli::Files::new();
        files.insert(name, source);
        self.0.debug(client.map(ClientId), line, &files).map(Debugger)
    }
}

#[wasm_bindgen]
impl Debugger {
    #[wasm_bindgen(js_name = setBreakpoints)]
    pub fn set_breakpoints(&mut self, lines: Vec<u32>) {
        self.0.set_breakpoints(lines);
    }

    pub fn make(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "DebugMove")] kind: JsValue,
    ) -> Result<(), JsValue> {
        self.0.make(host::from_js(kind)?);
        Ok(())
    }

    pub fn run(&mut self, fuel: u32) -> bool {
        self.0.run(begin_slice(fuel.into()))
    }

    #[wasm_bindgen(unchecked_return_type = "DebugView")]
    pub fn view(&mut self, frame: usize, opened: Vec<String>) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.view(frame, &opened))
    }
}
