//! Opening a real RDB file. [`resplay_lab::snapshots`] says what each call does.

use resplay_core::Millis;
use resplay_lab::snapshots::{self, SnapshotName, SnapshotSummary};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host::{self, refusal};

#[wasm_bindgen]
pub struct SnapshotFile {
    file: snapshots::SnapshotFile,
    summary: Option<SnapshotSummary>,
}

#[wasm_bindgen]
impl SnapshotFile {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, size: f64, now: f64) -> Self {
        Self { file: snapshots::SnapshotFile::new(name, size as u64, now as Millis), summary: None }
    }

    pub fn append(&mut self, part: &[u8]) -> bool {
        self.file.append(part)
    }

    /// Returns whether there is more to do. Refuses a file that cannot be loaded whole.
    pub fn run(&mut self, fuel: f64) -> Result<bool, JsValue> {
        self.summary = self.file.run(begin_slice(fuel)).map_err(refusal)?;
        Ok(self.summary.is_none())
    }

    #[wasm_bindgen(js_name = shareDone)]
    pub fn share_done(&self) -> f64 {
        self.file.share_done()
    }

    /// Once there is no more to do.
    #[wasm_bindgen(unchecked_return_type = "SnapshotSummary")]
    pub fn summary(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.summary)
    }
}

#[wasm_bindgen(js_name = loadDirective)]
pub fn load_directive(
    #[wasm_bindgen(unchecked_param_type = "SnapshotName")] snapshot: JsValue,
) -> Result<String, JsValue> {
    Ok(host::from_js::<SnapshotName>(snapshot)?.directive())
}
