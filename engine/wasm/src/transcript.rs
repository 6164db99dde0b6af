//! Transcripts in and out of a lab, for the page. [`runner`] and [`export`] say what each call does.

use resplay_lab::export::{self, Exported};
use resplay_lab::limits;
use resplay_lab::reader::read_to_open;
use resplay_lab::runner::{self, Purpose};
use resplay_lab::transcript::{Documents, MonitorLog, Transcript};
use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::heap::begin_slice;
use crate::host::{self, refusal};

#[wasm_bindgen]
impl Lab {
    pub fn transcript(&self, is_paused: bool) -> Option<String> {
        self.0.transcript(is_paused)
    }

    #[wasm_bindgen(
        js_name = transcriptAfter,
        unchecked_return_type = "[settled: string, mark: number, ending: string] | null"
    )]
    pub fn transcript_after(&self, mark: usize) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.transcript_after(mark))
    }
}

#[wasm_bindgen(js_name = documentsIn, unchecked_return_type = "Documents")]
pub fn documents_in(text: &str) -> Result<JsValue, JsValue> {
    host::to_js(&read_to_open(text).map_err(refusal)?.documents())
}

#[wasm_bindgen(js_name = withDocuments)]
pub fn with_documents(
    steps: &str,
    #[wasm_bindgen(unchecked_param_type = "Documents")] documents: JsValue,
) -> Result<String, JsValue> {
    host::from_js::<Documents>(documents)?.written_after(steps).map_err(refusal)
}

#[wasm_bindgen(js_name = readMonitorLog, unchecked_return_type = "MonitorLog | null")]
pub fn read_monitor_log(text: &str) -> Result<JsValue, JsValue> {
    host::to_js(&MonitorLog::read(text, limits::MONITOR_LOG).map_err(refusal)?)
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
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str) -> Result<Self, JsValue> {
        let transcript = read_to_open(text).map_err(refusal)?;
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

    #[wasm_bindgen(js_name = missingSnapshot, unchecked_return_type = "SnapshotName | null")]
    pub fn missing_snapshot(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.playback.missing_snapshot())
    }

    /// Returns whether there is more to do up to the end of that step.
    #[wasm_bindgen(js_name = runStep)]
    pub fn run_step(&mut self, lab: &mut Lab, index: usize, fuel: f64) -> Result<bool, JsValue> {
        self.playback.run_through(&mut lab.0, index, begin_slice(fuel)).map_err(refusal)
    }
}

#[wasm_bindgen]
pub struct Export {
    export: export::Export,
    text: Option<String>,
}

#[wasm_bindgen]
impl Export {
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "ExportFormat")] format: JsValue,
    ) -> Result<Self, JsValue> {
        let transcript = Transcript::parse_to_open(text).map_err(refusal)?;
        Ok(Self { export: export::Export::new(transcript, host::from_js(format)?), text: None })
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> Result<bool, JsValue> {
        match self.export.run(begin_slice(fuel)).map_err(refusal)? {
            Exported::Unfinished => return Ok(true),
            Exported::Done(text) => self.text = Some(text),
            Exported::TooLarge | Exported::Refused => {}
        }
        Ok(false)
    }

    #[wasm_bindgen(unchecked_return_type = "Hazard | null")]
    pub fn hazard(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.export.hazard())
    }

    /// There is none if it would be too large, or is refused.
    #[wasm_bindgen(js_name = takeText)]
    pub fn take_text(&mut self) -> Option<String> {
        self.text.take()
    }
}
