//! What keeps `check --against` to its own part of a real server. [`Footprint`] and [`Traffic`] say what each call does.

use resplay_lab::footprint::{Footprint, Traffic};
use wasm_bindgen::prelude::*;

use crate::check::{Check, thrown};
use crate::host;

#[wasm_bindgen]
pub struct Guard {
    footprint: Footprint,
    traffic: Traffic,
    may_flush: bool,
}

#[wasm_bindgen]
impl Check {
    /// Throws the `Problem` of a step that must not be sent.
    pub fn guard(&self, may_flush: bool) -> Result<Guard, JsValue> {
        Ok(Guard {
            footprint: self.0.footprint(may_flush).map_err(thrown)?,
            traffic: Traffic::default(),
            may_flush,
        })
    }
}

#[wasm_bindgen]
impl Guard {
    #[wasm_bindgen(unchecked_return_type = "Probe[]")]
    pub fn probes(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.footprint.probes_for_empty_server(self.may_flush))
    }

    pub fn settings(&self) -> Vec<String> {
        self.footprint.settings().iter().map(ToString::to_string).collect()
    }

    #[wasm_bindgen(js_name = addOwnClient)]
    pub fn add_own_client(&mut self, address: &str) {
        self.traffic.add_own_client(address);
    }

    pub fn note(&mut self, line: &str) {
        self.traffic.note(line);
    }

    #[wasm_bindgen(js_name = loseTrack)]
    pub fn lose_track(&mut self) {
        self.traffic.lose_track();
    }

    pub fn clash(&self, line: usize) -> Option<String> {
        self.traffic.clash(&self.footprint, line)
    }

    #[wasm_bindgen(js_name = ownsScript)]
    pub fn owns_script(&self) -> bool {
        self.traffic.owns_script()
    }

    #[wasm_bindgen(js_name = ownsKey)]
    pub fn owns_key(&self, db: u32, name: &[u8]) -> bool {
        self.traffic.owns_key(db, name)
    }

    #[wasm_bindgen(js_name = ownsLibrary)]
    pub fn owns_library(&self, name: &str) -> bool {
        self.traffic.owns_library(name.as_bytes())
    }

    #[wasm_bindgen(js_name = writtenKeys, unchecked_return_type = "WrittenKey[]")]
    pub fn written_keys(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.traffic.written_keys().collect::<Vec<_>>())
    }
}
