//! What the engine borrows from JavaScript: a clock, a seed, a console, and plain objects.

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

/// Gives the shapes that the generated TypeScript types declare. Too slow for the path of every command.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

pub fn from_js<Value: DeserializeOwned>(value: JsValue) -> Result<Value, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}
