//! What `resplay check` asks of the engine. [`resplay_lab::check::Check`] says what each call does.
//!
//! A call that fails throws a `Problem`.

use resplay_lab::runner::Received;
use resplay_lab::transcript::Problem;
use resplay_lab::{check, resp};
use wasm_bindgen::prelude::*;

use crate::host;

#[wasm_bindgen]
pub struct Check(pub(crate) check::Check);

#[wasm_bindgen]
impl Check {
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsValue> {
        check::Check::new(text).map(Self).map_err(thrown)
    }

    pub fn join(&self) -> Option<String> {
        self.0.join()
    }

    pub fn append(&mut self, next: Self) {
        self.0.append(next.0);
    }

    #[wasm_bindgen(js_name = onResplay, unchecked_return_type = "Verdict")]
    pub fn on_resplay(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.on_resplay().map_err(thrown)?)
    }

    #[wasm_bindgen(js_name = nextOperation, unchecked_return_type = "EncodedOperation | undefined")]
    pub fn next_operation(&mut self, is_busy: bool) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.next_operation(is_busy).map_err(thrown)?)
    }

    /// With no frames, the server has closed the connection.
    pub fn receive(&mut self, client: String, frames: Option<Vec<u8>>) {
        self.0.receive(client, frames.map_or(Received::Closed, Received::Frames));
    }

    pub fn line(&self) -> usize {
        self.0.line()
    }

    #[wasm_bindgen(js_name = onRedis, unchecked_return_type = "Verdict")]
    pub fn on_redis(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.on_redis())
    }
}

/// The length of the whole frames of RESP that `bytes` starts with.
#[wasm_bindgen(js_name = wholeFrames)]
pub fn whole_frames(bytes: &[u8]) -> usize {
    resp::frames(bytes).map(|frame| frame.bytes.len()).sum()
}

pub(crate) fn thrown(problem: Problem) -> JsValue {
    host::to_js(&problem).unwrap_or_else(|error| error)
}
