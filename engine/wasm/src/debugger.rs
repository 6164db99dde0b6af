//! The script debugger. [`resplay_core::debugger`] says what each call does.

use resplay_core::{ClientId, debugger::DebugMove};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[derive(Deserialize)]
#[serde(remote = "DebugMove", rename_all = "camelCase")]
enum MoveName {
    Into,
    Over,
    Out,
    Back,
    Continue,
}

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

    /// Throws if there is no such move.
    pub fn make(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "'into' | 'over' | 'out' | 'back' | 'continue'")] kind: JsValue,
    ) -> Result<(), JsValue> {
        self.0.make(MoveName::deserialize(serde_wasm_bindgen::Deserializer::from(kind))?);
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
