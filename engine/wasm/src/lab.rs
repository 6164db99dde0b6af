//! A server with terminals, for the page. [`resplay_lab::Lab`] says what each call does.

use resplay_core::{INSTRUCTIONS_PER_MILLISECOND, Millis};
use resplay_lab::{Input, TerminalId, cli};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host;

#[wasm_bindgen]
pub struct Lab(pub(crate) resplay_lab::Lab);

/// A call that names a terminal throws if there is no such terminal.
#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: f64, now: f64) -> Self {
        Self(resplay_lab::Lab::new(seed as u64, now as Millis))
    }

    /// Throws if the name is empty, taken, too long or unfit for a prompt, or if there are too many terminals.
    #[wasm_bindgen(js_name = addTerminal, unchecked_return_type = "TerminalId")]
    pub fn add_terminal(&mut self, name: &str) -> Result<u32, JsError> {
        Ok(self.0.add_terminal(name)?.0)
    }

    pub fn rename(&mut self, terminal: u32, name: String) -> Result<(), JsError> {
        self.apply(Input::Rename { terminal: TerminalId(terminal), name })
    }

    pub fn remove(&mut self, terminal: u32) -> Result<(), JsError> {
        self.apply(Input::Remove(TerminalId(terminal)))
    }

    pub fn disconnect(&mut self, terminal: u32) -> Result<(), JsError> {
        self.apply(Input::Disconnect(TerminalId(terminal)))
    }

    pub fn reconnect(&mut self, terminal: u32) -> Result<(), JsError> {
        self.apply(Input::Reconnect(TerminalId(terminal)))
    }

    pub fn submit(&mut self, terminal: u32, text: &str) -> Result<(), JsError> {
        self.apply(Input::Submit { terminal: TerminalId(terminal), text: text.into() })
    }

    pub fn interrupt(&mut self, terminal: u32) -> Result<(), JsError> {
        self.apply(Input::Interrupt(TerminalId(terminal)))
    }

    #[wasm_bindgen(js_name = setFiles)]
    pub fn set_files(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Map<string, string>")] files: JsValue,
    ) -> Result<(), JsValue> {
        self.0.set_files(&host::from_js(files)?);
        Ok(())
    }

    #[wasm_bindgen(js_name = setFilesFor)]
    pub fn set_files_for(
        &mut self,
        text: &str,
        #[wasm_bindgen(unchecked_param_type = "Map<string, string>")] files: JsValue,
    ) -> Result<(), JsValue> {
        self.0.set_files_for(text, &host::from_js(files)?);
        Ok(())
    }

    /// `{n}` in the line stands for a running number. A rate of 0 stops it. Throws above 1,000 a second.
    pub fn repeat(&mut self, terminal: u32, line: &str, per_second: u32) -> Result<(), JsError> {
        self.apply(Input::Repeat { terminal: TerminalId(terminal), line: line.into(), per_second })
    }

    /// With a rate of 0, messages are read as they come. Throws above 1,000 a second.
    #[wasm_bindgen(js_name = readSlowly)]
    pub fn read_slowly(&mut self, terminal: u32, per_second: u32) -> Result<(), JsError> {
        self.apply(Input::ReadSlowly { terminal: TerminalId(terminal), per_second })
    }

    pub fn jump(&mut self, millis: f64) -> Result<(), JsError> {
        self.apply(Input::Jump { millis: millis as Millis })
    }

    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, now: f64) {
        self.0.set_time(now as Millis);
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, fuel: f64) -> bool {
        self.0.run(begin_slice(fuel))
    }

    #[wasm_bindgen(js_name = nextDeadline)]
    pub fn next_deadline(&self) -> Option<f64> {
        self.0.next_deadline().map(|deadline| deadline as f64)
    }

    #[wasm_bindgen(unchecked_return_type = "LabOutput[]")]
    pub fn drain(&mut self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.drain())
    }

    #[wasm_bindgen(unchecked_return_type = "LabSnapshot")]
    pub fn snapshot(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.0.snapshot())
    }

    fn apply(&mut self, input: Input) -> Result<(), JsError> {
        Ok(self.0.apply(input)?)
    }
}

#[wasm_bindgen(js_name = commandTable, unchecked_return_type = "CommandHelp[]")]
pub fn command_table() -> Result<JsValue, JsValue> {
    host::to_js(&cli::command_table())
}

/// False while a quote is open, so that Enter adds a line.
#[wasm_bindgen(js_name = isComplete)]
pub fn is_complete(text: &str) -> bool {
    cli::is_complete(text)
}

#[wasm_bindgen(js_name = instructionsPerMillisecond)]
pub fn instructions_per_millisecond() -> f64 {
    INSTRUCTIONS_PER_MILLISECOND as f64
}
