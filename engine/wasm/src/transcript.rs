//! Transcripts in and out of a lab, for the page. [`runner`] and [`export`] say what each call does.

use resplay_lab::export::{self, Exported, Format};
use resplay_lab::limits;
use resplay_lab::runner::{self, Purpose};
use resplay_lab::transcript::{Documents, Problem, Transcript};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::{Lab, host};

#[wasm_bindgen]
impl Lab {
    pub fn transcript(&self, is_paused: bool) -> Option<String> {
        self.0.transcript(is_paused)
    }

    #[wasm_bindgen(
        js_name = transcriptAfter,
        unchecked_return_type = "[settled: string, mark: number, ending: string] | undefined"
    )]
    pub fn transcript_after(&self, mark: usize) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.transcript_after(mark))
    }
}

/// Throws an error that names the line and the cause, if the transcript cannot be read.
#[wasm_bindgen(js_name = documentsIn, unchecked_return_type = "Documents")]
pub fn documents_in(text: &str) -> Result<JsValue, JsValue> {
    host::to_js(&Transcript::parse_to_open(text).map_err(JsError::from)?.documents())
}

#[wasm_bindgen(js_name = withDocuments)]
pub fn with_documents(
    steps: &str,
    #[wasm_bindgen(unchecked_param_type = "Documents")] documents: JsValue,
) -> Result<String, JsValue> {
    Ok(host::from_js::<Documents>(documents)?.written_after(steps).map_err(JsError::from)?)
}

#[wasm_bindgen(js_name = mostTranscriptBytes)]
pub fn most_transcript_bytes() -> usize {
    limits::TRANSCRIPT_BYTES
}

#[wasm_bindgen]
pub struct Playback {
    lab: Option<Lab>,
    playback: runner::Playback,
    #[wasm_bindgen(readonly, js_name = isPaused)]
    pub is_paused: bool,
}

#[wasm_bindgen]
impl Playback {
    /// Throws an error that names the line and the cause, as `runStep` does.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsError> {
        let transcript = Transcript::parse_to_open(text)?;
        let is_paused = transcript.opening.is_paused;
        let (lab, playback) = runner::Playback::new(transcript, Purpose::Open);
        Ok(Self { lab: Some(Lab(lab)), playback, is_paused })
    }

    /// The lab to run this on. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    #[wasm_bindgen(getter)]
    pub fn steps(&self) -> usize {
        self.playback.steps()
    }

    #[wasm_bindgen(getter, js_name = lastStep)]
    pub fn last_step(&self) -> usize {
        self.playback.last_step()
    }

    /// Returns whether there is more to do up to the end of that step.
    #[wasm_bindgen(js_name = runStep)]
    pub fn run_step(&mut self, lab: &mut Lab, index: usize, fuel: f64) -> Result<bool, JsError> {
        Ok(self.playback.run_through(&mut lab.0, index, begin_slice(fuel))?)
    }
}

#[wasm_bindgen]
pub struct Export {
    export: export::Export,
    text: Option<String>,
}

#[wasm_bindgen]
impl Export {
    #[wasm_bindgen(js_name = withReplies)]
    pub fn with_replies(text: &str) -> Result<Self, JsError> {
        Ok(Self::new(text, Format::Replies)?)
    }

    #[wasm_bindgen(js_name = forShell)]
    pub fn for_shell(text: &str) -> Result<Self, JsError> {
        Ok(Self::new(text, Format::Shell)?)
    }

    fn new(text: &str, format: Format) -> Result<Self, Problem> {
        Ok(Self { export: export::Export::new(Transcript::parse_to_open(text)?, format), text: None })
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> Result<bool, JsError> {
        match self.export.run(begin_slice(fuel))? {
            Exported::Unfinished => return Ok(true),
            Exported::Done(text) => self.text = Some(text),
            Exported::TooLarge | Exported::Refused => {}
        }
        Ok(false)
    }

    #[wasm_bindgen(unchecked_return_type = "Hazard | undefined")]
    pub fn hazard(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.export.hazard())
    }

    /// There is none if it would be too large, or is refused.
    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text(&mut self) -> Option<String> {
        self.text.take()
    }
}
