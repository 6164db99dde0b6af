//! What the page asks about text that people wrote. [`reader`] says what each call does.

use resplay_lab::reader::{self, Budget, Note, NoteBlock};
use wasm_bindgen::prelude::*;

use crate::host;

#[wasm_bindgen]
pub fn pasted(text: &str, has_several_servers: bool) -> Option<String> {
    reader::pasted(text, has_several_servers)
}

#[wasm_bindgen(js_name = pastedOnServers)]
pub fn pasted_on_servers(text: &str) -> Option<String> {
    reader::pasted_on_servers(text)
}

/// For each block, the lab that takes its place, if one does.
#[wasm_bindgen(js_name = labsOfNotes, unchecked_return_type = "(NoteLab | null)[]")]
pub fn labs_of_notes(
    #[wasm_bindgen(unchecked_param_type = "NoteBlock[]")] blocks: JsValue,
) -> Result<JsValue, JsValue> {
    let blocks: Vec<NoteBlock> = host::from_js(blocks)?;
    let notes = reader::read_notes(&blocks, Budget::for_page());
    host::to_js(&notes.iter().map(Note::for_lab).collect::<Vec<_>>())
}
