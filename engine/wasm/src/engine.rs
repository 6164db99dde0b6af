//! A bare server that speaks RESP, for the JS API and the command line.

use resplay_core::{Activity, ClientId, Millis, Options, Server, write_bulk, write_header};
use resplay_lab::snapshots::SnapshotName;
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host;
use crate::output::Portion;

/// A longer request goes on to the server in parts, where it meets the limit on input.
const GATHERED_BYTES: usize = 16 * 1024;

#[wasm_bindgen]
pub struct Engine {
    server: Server,
    /// The time, when the caller keeps it.
    manual_time: Option<Millis>,
    /// The deadline that [`Self::idle_for`] last counted down to.
    awaited: Option<Millis>,
    /// RESP that has been put together here, and that the server is yet to receive.
    request: Vec<u8>,
    output: Portion,
}

#[wasm_bindgen]
impl Engine {
    /// With no `seed` it draws one, and with no `manual_time` it follows the host's clock.
    #[wasm_bindgen(constructor)]
    pub fn new(
        seed: Option<f64>,
        manual_time: Option<f64>,
        script_ceiling: Option<f64>,
    ) -> Result<Engine, JsValue> {
        let manual_time = manual_time.map(|time| time as Millis);
        let server = Server::new(Options {
            seed: seed.map_or_else(|| host::random_seed().map(u64::from), |seed| Ok(seed as u64))?,
            now: manual_time.unwrap_or_else(host::now),
            script_ceiling: script_ceiling.map(|ceiling| ceiling as Millis),
        });
        Ok(Self { server, manual_time, awaited: None, request: Vec::new(), output: Portion::default() })
    }

    /// The snapshot has been opened with a `SnapshotFile`.
    pub fn load(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "SnapshotName")] snapshot: JsValue,
    ) -> Result<(), JsValue> {
        let opened = host::from_js::<SnapshotName>(snapshot)?.find().map_err(host::refusal)?;
        self.server.adopt_snapshot(opened.dataset);
        Ok(())
    }

    pub fn connect(&mut self) -> u32 {
        self.server.connect().0
    }

    #[wasm_bindgen(js_name = connectFrom)]
    pub fn connect_from(&mut self, address: &str) -> u32 {
        self.server.connect_from(address).0
    }

    #[wasm_bindgen(js_name = describeHost)]
    pub fn describe_host(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "HostFacts")] facts: JsValue,
    ) -> Result<(), JsValue> {
        self.server.describe_host(serde_wasm_bindgen::from_value(facts)?);
        Ok(())
    }

    pub fn receive(&mut self, client: u32, bytes: &[u8]) {
        self.server.receive(ClientId(client), bytes);
    }

    /// Adds to the request the line that starts a command or a word, such as `*3` or `$5`.
    #[wasm_bindgen(js_name = addHeader)]
    pub fn add_header(&mut self, marker: u8, count: f64) {
        write_header(&mut self.request, marker, count as i64);
    }

    /// Adds a whole word with its header, for which only this side knows the length in bytes.
    #[wasm_bindgen(js_name = addWord)]
    pub fn add_word(&mut self, client: u32, word: &str) {
        write_bulk(&mut self.request, word.as_bytes());
        if self.request.len() > GATHERED_BYTES {
            self.receive_request(client);
        }
    }

    #[wasm_bindgen(js_name = receiveRequest)]
    pub fn receive_request(&mut self, client: u32) {
        self.server.receive(ClientId(client), &self.request);
        self.request.clear();
    }

    pub fn disconnect(&mut self, client: u32) {
        self.server.disconnect(ClientId(client));
    }

    #[wasm_bindgen(js_name = dropForLostOutput)]
    pub fn drop_for_lost_output(&mut self, client: u32) {
        self.server.drop_for_lost_output(ClientId(client));
    }

    /// Moves a manual clock forward.
    pub fn advance(&mut self, millis: f64) {
        self.manual_time = self.manual_time.map(|time| time.saturating_add(millis as Millis));
    }

    /// Returns whether work remains.
    pub fn run(&mut self, fuel: u32) -> bool {
        self.server.set_time(self.manual_time.unwrap_or_else(host::now));
        self.server.run(begin_slice(fuel.into())) == Activity::Working
    }

    /// The milliseconds until time alone gives the server work. A manual clock never does.
    #[wasm_bindgen(js_name = idleFor)]
    pub fn idle_for(&mut self) -> Option<f64> {
        self.awaited = self.server.next_deadline().filter(|_| self.manual_time.is_none());
        Some(self.awaited?.saturating_sub(host::now()) as f64)
    }

    /// Whether the last answer of [`Self::idle_for`] still holds. This reads no clock, which takes as long as a GET.
    #[wasm_bindgen(js_name = keepsDeadline)]
    pub fn keeps_deadline(&self) -> bool {
        self.awaited == self.server.next_deadline()
    }

    /// Moves on to the next [`Portion`] of output, and returns how many records it has. The last has none.
    #[wasm_bindgen(js_name = collectOutput)]
    pub fn collect_output(&mut self) -> usize {
        self.output.refill(|| self.server.poll());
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

    /// See [`Portion::text_offset`].
    #[wasm_bindgen(js_name = textOffset)]
    pub fn text_offset(&mut self, offset: usize) -> usize {
        self.output.text_offset(offset)
    }

    /// Whether a script has made the server BUSY.
    #[wasm_bindgen(js_name = isOverBudget)]
    pub fn is_over_budget(&self) -> bool {
        self.server.is_busy()
    }

    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn snapshot(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.server.snapshot())
    }
}
