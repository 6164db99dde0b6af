//! What Resplay promises beyond Redis's replies, which the transcripts hold: its budget, limits and payloads.

mod browse;
mod budget;
mod causes;
mod debugger;
mod disk;
mod events;
mod info;
mod large_values;
mod limits;
mod memory;
mod payloads;
mod replication;
mod views;

use resplay_core::{ClientId, Event, Options, Output, Server, encode_request, split_words};

const ANN: ClientId = ClientId(1);
const BOB: ClientId = ClientId(2);

/// A server with two clients, and all that it has said.
struct Bench {
    server: Server,
    outputs: Vec<Output>,
}

impl Bench {
    fn new(options: Options) -> Self {
        let mut server = Server::new(options);
        assert_eq!([server.connect(), server.connect()], [ANN, BOB]);
        server.listen(true);
        Self { server, outputs: Vec::new() }
    }

    fn start() -> Self {
        Self::new(Options::default())
    }

    fn send(&mut self, client: ClientId, line: &str) {
        self.server.receive(client, &encode_request(&split_words(line.as_bytes()).unwrap()));
    }

    fn run(&mut self, fuel: u64) {
        self.server.run(fuel);
        self.outputs.extend(std::iter::from_fn(|| self.server.poll()));
    }

    /// Takes the replies that the client has had.
    fn replies(&mut self, wanted: ClientId) -> Vec<u8> {
        let own = self
            .outputs
            .extract_if(.., |output| matches!(output, Output::Reply { client, .. } if *client == wanted));
        own.flat_map(|output| if let Output::Reply { bytes, .. } = output { bytes } else { Vec::new() })
            .collect()
    }

    /// As [`Self::replies`], with a space for each line break.
    fn heard(&mut self, client: ClientId) -> String {
        String::from_utf8_lossy(&self.replies(client)).replace("\r\n", " ").trim_end().into()
    }

    fn call(&mut self, client: ClientId, line: &str) -> String {
        self.send(client, line);
        self.run(u64::MAX);
        self.heard(client)
    }

    fn events(&mut self) -> Vec<Event> {
        self.outputs
            .drain(..)
            .filter_map(|output| if let Output::Event(event) = output { Some(event) } else { None })
            .collect()
    }
}
