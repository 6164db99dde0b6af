//! What the Keys view asks of a lab. [`resplay_core::browse`] says what each call does.

use wasm_bindgen::prelude::*;

use crate::{Lab, host};

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(js_name = searchKeys, unchecked_return_type = "KeySearch")]
    pub fn search_keys(&self, db: u8, filter: &str, left: u32) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.server().search_keys(db, filter, left))
    }

    #[wasm_bindgen(js_name = listKeys, unchecked_return_type = "KeyListing")]
    pub fn list_keys(
        &self,
        db: u8,
        filter: &str,
        places: &[u32],
        names: Vec<String>,
        opened: Option<String>,
    ) -> Result<JsValue, JsValue> {
        let query =
            resplay_core::browse::KeyQuery { db, filter, places, names: &names, opened: opened.as_deref() };
        host::to_js(&self.0.server().list_keys(&query))
    }
}
