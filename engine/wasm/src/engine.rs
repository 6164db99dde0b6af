//! A bare server that speaks RESP, for the JS API and the command line.

use resplay_core::{Activity, ClientId, Millis, Options, Output, Server};
use wasm_bindgen::prelude::*;

use crate::heap::begin_slice;
use crate::host;

/// After one huge reply, the output buffer goes back to this size.
const KEPT_OUTPUT_BYTES: usize = 64 * 1024;

#[wasm_bindgen]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    Reply,
    Push,
    Closed,
    Shutdown,
}

#[wasm_bindgen]
pub struct Engine {
    server: Server,
    /// The time, when the caller keeps it.
    manual_time: Option<Millis>,
    /// The deadline that [`Self::idle_for`] last counted down to.
    awaited: Option<Millis>,
    output: Vec<u8>,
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
        Ok(Self { server, manual_time, awaited: None, output: Vec::new() })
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

    /// Lays what the server has to say at [`Self::output_address`], and returns its size.
    ///
    /// Each record is an [`OutputKind`], a client and a length, as little-endian `u32`s, then that many bytes.
    #[wasm_bindgen(js_name = collectOutput)]
    pub fn collect_output(&mut self) -> usize {
        self.output.clear();
        self.output.shrink_to(KEPT_OUTPUT_BYTES);
        while let Some(output) = self.server.poll() {
            let (kind, client, bytes) = match output {
                Output::Reply { client, bytes } => (OutputKind::Reply, client.0, bytes),
                Output::Push { client, bytes } => (OutputKind::Push, client.0, bytes),
                Output::Closed { client } => (OutputKind::Closed, client.0, Vec::new()),
                Output::Shutdown => (OutputKind::Shutdown, 0, Vec::new()),
                Output::Event(_) => continue,
            };
            let header =
                [(kind as u32).to_le_bytes(), client.to_le_bytes(), (bytes.len() as u32).to_le_bytes()];
            self.output.extend_from_slice(header.as_flattened());
            self.output.extend_from_slice(&bytes);
        }
        self.output.len()
    }

    #[wasm_bindgen(js_name = outputAddress)]
    pub fn output_address(&self) -> usize {
        self.output.as_ptr().addr()
    }

    #[wasm_bindgen(unchecked_return_type = "Snapshot")]
    pub fn snapshot(&self) -> Result<JsValue, JsValue> {
        host::to_js(&self.server.snapshot())
    }
}
