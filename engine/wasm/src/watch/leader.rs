//! The server in Node. For sockets it has the same methods as [`crate::Engine`].

use resplay_core::ClientId;
use resplay_lab::watch;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host::{self, refusal};
use crate::output::Portion;

#[wasm_bindgen]
pub struct WatchLeader {
    leader: watch::Leader,
    output: Portion,
}

#[wasm_bindgen]
impl WatchLeader {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "SnapshotName | undefined")] snapshot: JsValue,
    ) -> Result<WatchLeader, JsValue> {
        Ok(Self {
            leader: watch::Leader::starting_from(
                host::random_seed()?.into(),
                host::now(),
                host::from_js(snapshot)?,
            ),
            output: Portion::default(),
        })
    }

    fn on_time(&mut self) -> &mut watch::Leader {
        self.leader.set_time(host::now());
        &mut self.leader
    }

    #[wasm_bindgen(js_name = connectFrom)]
    pub fn connect_from(&mut self, address: &str) -> u32 {
        self.on_time().connect_from(address).0
    }

    #[wasm_bindgen(js_name = describeHost)]
    pub fn describe_host(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "HostFacts")] facts: JsValue,
    ) -> Result<(), JsValue> {
        self.on_time().describe_host(host::from_js(facts)?);
        Ok(())
    }

    pub fn receive(&mut self, client: u32, bytes: &[u8]) {
        self.on_time().receive(ClientId(client), bytes);
    }

    pub fn disconnect(&mut self, client: u32) {
        self.on_time().disconnect(ClientId(client));
    }

    #[wasm_bindgen(js_name = dropForLostOutput)]
    pub fn drop_for_lost_output(&mut self, client: u32) {
        self.on_time().drop_for_lost_output(ClientId(client));
    }

    /// It comes from outside the process, so one that cannot be read is a refusal too.
    pub fn obey(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Order")] order: JsValue,
    ) -> Result<(), JsValue> {
        let order = host::from_js(order).map_err(|_| refusal("This is not an order."))?;
        self.on_time().obey(order).map_err(refusal)
    }

    pub fn run(&mut self, fuel: u32) -> bool {
        self.on_time().run(begin_slice(fuel.into()))
    }

    #[wasm_bindgen(js_name = idleFor)]
    pub fn idle_for(&mut self) -> Option<f64> {
        self.leader.idle_for().map(|millis| millis as f64)
    }

    pub fn progress(&self) -> f64 {
        self.leader.progress() as f64
    }

    pub fn image(&self) -> Option<WatchImageParts> {
        self.leader.image().map(WatchImageParts)
    }

    pub fn news(&self, had: f64) -> Result<Option<Vec<u8>>, JsError> {
        Ok(self.leader.news(had as u64).transpose()?)
    }

    #[wasm_bindgen(js_name = collectOutput)]
    pub fn collect_output(&mut self) -> usize {
        self.output.refill(|| self.leader.poll());
        self.output.records.len()
    }

    #[wasm_bindgen(js_name = recordsAddress)]
    pub fn records_address(&self) -> usize {
        self.output.records.as_ptr().addr()
    }

    #[wasm_bindgen(js_name = bytesAddress)]
    pub fn bytes_address(&self) -> usize {
        self.output.bytes.as_ptr().addr()
    }

    #[wasm_bindgen(js_name = bytesLength)]
    pub fn bytes_length(&self) -> usize {
        self.output.bytes.len()
    }

    #[wasm_bindgen(js_name = textOffset)]
    pub fn text_offset(&mut self, offset: usize) -> usize {
        self.output.text_offset(offset)
    }

    #[wasm_bindgen(js_name = isOverBudget)]
    pub fn is_over_budget(&self) -> bool {
        self.leader.server().is_busy()
    }
}

#[wasm_bindgen]
pub struct WatchImageParts(watch::ImageParts);

#[wasm_bindgen]
impl WatchImageParts {
    #[wasm_bindgen(js_name = nextPart)]
    pub fn next_part(&mut self) -> Result<Option<Vec<u8>>, JsError> {
        Ok(self.0.next().transpose()?)
    }
}
