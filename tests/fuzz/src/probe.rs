//! A server with three clients, which checks that all it says is RESP.

use resplay_core::{ClientId, Options, Output, Server, encode_request};
use resplay_lab::resp::frames;

/// An input may be an endless script, so each gets only this much work at a time.
pub const FUEL: u64 = 100_000;
pub const CLIENTS: [ClientId; 3] = [ClientId(1), ClientId(2), ClientId(3)];
pub const START: i64 = 1_800_000_000_000;

pub struct Probe(pub Server);

impl Probe {
    pub fn new() -> Self {
        let mut server = Server::new(Options { seed: 0, now: START, script_ceiling: None });
        assert_eq!(CLIENTS.map(|_| server.connect()), CLIENTS);
        server.listen(true);
        Self(server)
    }

    /// Returns what any client was sent.
    pub fn run(&mut self) -> Vec<u8> {
        self.0.run(FUEL);
        let mut said = Vec::new();
        while let Some(output) = self.0.poll() {
            if let Output::Reply { bytes, .. } | Output::Push { bytes, .. } = output {
                let whole: usize = frames(&bytes).map(|frame| frame.bytes.len()).sum();
                assert_eq!(whole, bytes.len(), "this is not RESP: {}", bytes.escape_ascii());
                said.extend(bytes);
            }
        }
        said
    }

    pub fn call_as<Word: AsRef<[u8]>>(&mut self, client: ClientId, words: &[Word]) -> Vec<u8> {
        self.0.receive(client, &encode_request(words));
        self.run()
    }

    pub fn call(&mut self, words: &[&[u8]]) -> Vec<u8> {
        self.call_as(CLIENTS[0], words)
    }

    /// Asks what the page's views ask.
    pub fn look(&self) {
        self.0.snapshot();
        let search = self.0.search_keys(0, "", u32::MAX);
        let query = resplay_core::browse::KeyQuery {
            db: 0,
            filter: "",
            places: &search.places,
            names: &[],
            opened: Some("k"),
        };
        self.0.list_keys(&query);
    }
}
