//! The engine as wasm, in a real browser: `scripts/test chrome firefox`.

#![cfg(target_arch = "wasm32")]

mod boundary;
mod transcripts;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
