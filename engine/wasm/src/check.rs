//! What `resplay check` asks of the engine. [`resplay_lab::check::Check`] says what each call does.
//!
//! A call that fails throws a refusal that is also a `Problem`: its line stands apart from its message.

use resplay_lab::reader::NoteBlock;
use resplay_lab::transcript::Problem;
use resplay_lab::{check, resp, runner};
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

    #[wasm_bindgen(unchecked_return_type = "Outline")]
    pub fn outline(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.outline)
    }

    /// For each block its check, what would be thrown about it, or nothing if it is no session.
    #[wasm_bindgen(js_name = ofNotes, unchecked_return_type = "(Check | Error | undefined)[]")]
    pub fn of_notes(
        #[wasm_bindgen(unchecked_param_type = "NoteBlock[]")] blocks: JsValue,
    ) -> Result<Vec<JsValue>, JsValue> {
        let blocks: Vec<NoteBlock> = host::from_js(blocks)?;
        let converted = |check: Result<_, _>| check.map_or_else(thrown, |check| Self(check).into());
        Ok(check::Check::of_notes(&blocks)
            .into_iter()
            .map(|it| it.map_or(JsValue::UNDEFINED, converted))
            .collect())
    }

    #[wasm_bindgen(js_name = skipIfLacking)]
    pub fn skip_if_lacking(&mut self) {
        self.0.skip_if_lacking();
    }

    pub fn append(&mut self, next: Self) {
        self.0.append(next.0);
    }

    #[wasm_bindgen(js_name = onResplay, unchecked_return_type = "Verdict")]
    pub fn on_resplay(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.on_resplay().map_err(thrown)?)
    }

    #[wasm_bindgen(js_name = forRedis)]
    pub fn for_redis(&self) -> Result<RemotePlayback, JsValue> {
        self.0.for_redis().map(RemotePlayback).map_err(thrown)
    }

    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verdict(&self, playback: RemotePlayback) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.verdict(&playback.0.printed))
    }
}

/// [`runner::RemotePlayback`] says what each call does.
#[wasm_bindgen]
pub struct RemotePlayback(runner::RemotePlayback);

#[wasm_bindgen]
impl RemotePlayback {
    #[wasm_bindgen(js_name = nextOperation, unchecked_return_type = "Operation | null")]
    pub fn next_operation(&mut self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.next_operation(host::now()).map_err(thrown)?)
    }

    pub fn opened(&mut self, client: String, identity: String, sent: u32, received: u32) {
        self.0.opened(client, identity, sent.into(), received.into());
    }

    pub fn received(&mut self, client: &str, bytes: &[u8], is_open: bool) -> Result<(), JsValue> {
        self.0.received(client, bytes, is_open).map_err(thrown)
    }

    pub fn listed(&mut self, list: Option<String>) -> Result<(), JsValue> {
        self.0.listed(list.as_deref()).map_err(thrown)
    }

    pub fn stop(&mut self) {
        self.0.stop();
    }

    /// Of the step that is under way.
    pub fn line(&self) -> usize {
        self.0.problem("").line
    }
}

/// The whole replies that `bytes` starts with.
#[wasm_bindgen(js_name = readReplies, unchecked_return_type = "FlatReply[]")]
pub fn read_replies(bytes: &[u8]) -> Result<JsValue, JsValue> {
    host::to_js(&resp::frames(bytes).map(check::FlatReply::of).collect::<Vec<_>>())
}

pub(crate) fn thrown(problem: Problem) -> JsValue {
    host::with_field(host::refusal(problem.message), "line", problem.line.into())
}
