//! What the engine borrows from JavaScript: a clock, a seed, a console, and plain objects.

use std::fmt::Display;

use js_sys::{JSON, Reflect};
use resplay_core::Millis;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::{Crypto, Performance, console};

// Pages, workers and Node all have these globals, but only pages have a `Window` to ask for them.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
    #[wasm_bindgen(thread_local_v2, js_name = crypto)]
    static CRYPTO: Crypto;
}

thread_local! {
    static TIME_ORIGIN: f64 = PERFORMANCE.with(Performance::time_origin);
}

/// Without this, a panic shows only as "unreachable".
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| console::error_1(&format!("Resplay {panic}").into())));
}

/// Unix time. The wall clock can be set back and the steady one stops while a laptop sleeps, so the later counts.
pub fn now() -> Millis {
    let steady = TIME_ORIGIN.with(|origin| origin + PERFORMANCE.with(Performance::now));
    steady.max(js_sys::Date::now()) as Millis
}

/// Has 32 bits, so that JavaScript can hold it and a link can carry it.
pub fn random_seed() -> Result<u32, JsValue> {
    let mut bytes = [0; 4];
    CRYPTO.with(|crypto| crypto.get_random_values_with_u8_array(&mut bytes))?;
    Ok(u32::from_le_bytes(bytes))
}

/// Gives the shapes that the generated TypeScript types declare. As one JSON text, a value is decoded once, and not once
/// for each string in it.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    JSON::parse(&serde_json::to_string(value).map_err(JsError::from)?)
}

/// Not through JSON, which cannot hold the half of an emoji that a user's text may end with.
pub fn from_js<Value: DeserializeOwned>(value: JsValue) -> Result<Value, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// An `Error` whose `type` is `refusal`: the input was at fault, and the engine is as it was. Any other error is a bug.
pub fn refusal(cause: impl Display) -> JsValue {
    with_field(JsError::new(&cause.to_string()).into(), "type", "refusal".into())
}

pub fn with_field(error: JsValue, name: &str, value: JsValue) -> JsValue {
    Reflect::set(&error, &name.into(), &value).err().unwrap_or(error)
}
