//! A lab's clock and timeline, for the page. [`resplay_lab::Lab`] says what each call does.

use wasm_bindgen::prelude::*;

use crate::Lab;
use crate::heap::begin_slice;

#[wasm_bindgen]
impl Lab {
    #[wasm_bindgen(js_name = startedAt)]
    pub fn started_at(&self) -> f64 {
        self.0.journal().start as f64
    }

    pub fn now(&self) -> f64 {
        self.0.now() as f64
    }

    #[wasm_bindgen(js_name = targetTime)]
    pub fn target_time(&self) -> f64 {
        self.0.target_time() as f64
    }

    #[wasm_bindgen(js_name = nextSimulatedAction)]
    pub fn next_simulated_action(&self) -> Option<f64> {
        self.0.next_simulated_action().map(|time| time as f64)
    }

    #[wasm_bindgen(js_name = stopCatchingUp)]
    pub fn stop_catching_up(&mut self) {
        self.0.stop_catching_up();
    }

    #[wasm_bindgen(js_name = stepCount)]
    pub fn step_count(&self) -> usize {
        self.0.step_count()
    }

    /// Whether the journal has stopped, so that later steps can be neither rewound nor shared.
    #[wasm_bindgen(js_name = isFull)]
    pub fn is_full(&self) -> bool {
        self.0.journal().full_at().is_some()
    }

    pub fn attach(&self, step: usize, value: JsValue) {
        self.0.attach(step, Box::new(value));
    }

    #[wasm_bindgen(unchecked_return_type = "unknown")]
    pub fn attachment(&self) -> JsValue {
        self.0.attachment().and_then(|value| value.downcast_ref()).cloned().unwrap_or_default()
    }

    #[wasm_bindgen(js_name = lookBack)]
    pub fn look_back(&self, step: usize) -> Option<Seek> {
        self.0.look_back(step).map(Seek::new)
    }

    #[wasm_bindgen(js_name = goBack)]
    pub fn go_back(&self, step: usize) -> Option<Seek> {
        self.0.go_back(step).map(Seek::new)
    }

    #[wasm_bindgen(js_name = isReadOnly)]
    pub fn is_read_only(&self) -> bool {
        self.0.is_read_only()
    }

    #[wasm_bindgen(js_name = branchOff)]
    pub fn branch_off(&mut self) {
        self.0.branch_off();
    }
}

#[wasm_bindgen]
pub struct Seek {
    lab: Option<Lab>,
    seek: resplay_lab::Seek,
}

#[wasm_bindgen]
impl Seek {
    fn new((lab, seek): (resplay_lab::Lab, resplay_lab::Seek)) -> Self {
        Self { lab: Some(Lab(lab)), seek }
    }

    /// The lab to run this on. It can be taken once.
    #[wasm_bindgen(js_name = takeLab)]
    pub fn take_lab(&mut self) -> Option<Lab> {
        self.lab.take()
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, lab: &mut Lab, fuel: f64) -> bool {
        self.seek.run(&mut lab.0, begin_slice(fuel))
    }
}
