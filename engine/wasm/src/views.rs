//! What the Scripts and Pub/Sub views ask a lab.

use resplay_core::{SourceFacts, SourceFault, explain_trial, split_words};
use wasm_bindgen::prelude::*;

use crate::{Lab, host};

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(js_name = sourceFacts, unchecked_return_type = "SourceFacts")]
    pub fn source_facts(&self, source: &str) -> Result<JsValue, JsValue> {
        host::to_js(&SourceFacts::of(source.as_bytes()))
    }

    #[wasm_bindgen(js_name = sourceFault, unchecked_return_type = "SourceFault | undefined")]
    pub fn source_fault(&self, source: &str) -> Result<JsValue, JsValue> {
        host::to_js(&SourceFault::find(source.as_bytes()))
    }

    #[wasm_bindgen(js_name = scriptStore, unchecked_return_type = "ScriptStore")]
    pub fn script_store(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.server().script_store())
    }

    #[wasm_bindgen(js_name = hasScript)]
    pub fn has_script(&self, sha: &str) -> bool {
        self.0.server().has_script(sha.as_bytes())
    }

    #[wasm_bindgen(js_name = libraryNamed, unchecked_return_type = "StoredLibrary | undefined")]
    pub fn library_named(&self, name: &str) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.server().library_named(name.as_bytes()))
    }

    /// How many arguments a terminal would find in `text`. Nothing, if its quotes do not pair up.
    #[wasm_bindgen(js_name = countWords)]
    pub fn count_words(&self, text: &str) -> Option<usize> {
        split_words(text.as_bytes()).ok().map(|words| words.len())
    }

    #[wasm_bindgen(js_name = explainTrial, unchecked_return_type = "PatternVerdict[]")]
    pub fn explain_trial(&self, trial: &str, instead: Option<String>) -> Result<JsValue, JsValue> {
        host::to_js(&explain_trial(trial, instead.as_deref()))
    }
}
