//! Our engine, driven one command at a time, and replies in a form that is easy to compare.

use resplay_core::{ClientId, Options, Output, Server, encode_request};
use resplay_lab::resp::{Frame, Token};

pub struct Engine {
    pub server: Server,
    client: ClientId,
    unread: Vec<(ClientId, Vec<u8>)>,
}

impl Engine {
    pub fn start() -> Self {
        let mut server = Server::new(Options::default());
        Self { client: server.connect(), server, unread: Vec::new() }
    }

    /// Sends as the first client.
    pub fn call(&mut self, command: &[&str]) -> Vec<u8> {
        self.send(self.client, command);
        self.read(self.client)
    }

    pub fn send(&mut self, client: ClientId, command: &[&str]) {
        self.server.receive(client, &encode_request(command));
        self.server.run(u64::MAX);
    }

    /// The next output for the client, which is empty if there is none.
    pub fn read(&mut self, client: ClientId) -> Vec<u8> {
        while let Some(output) = self.server.poll() {
            if let Output::Reply { client, bytes } | Output::Push { client, bytes } = output {
                self.unread.push((client, bytes));
            }
        }
        let place = self.unread.iter().position(|(to, _)| *to == client);
        place.map_or(Vec::new(), |place| self.unread.remove(place).1)
    }
}

pub fn frame(mut reply: &[u8]) -> Frame<'_> {
    Frame::read(&mut reply).expect("the reply is RESP")
}

/// A scalar's text, or an aggregate's elements in brackets.
pub fn text(frame: Frame) -> String {
    match frame.token {
        Token::Status(text) | Token::Error(text) | Token::Bulk(text) | Token::Verbatim(text) => {
            String::from_utf8_lossy(text).into()
        }
        Token::Integer(number) => number.to_string(),
        Token::Aggregate(..) => format!("[{}]", frame.elements().map(text).collect::<Vec<_>>().join(" ")),
        other => format!("{other:?}"),
    }
}

pub fn text_of(reply: &[u8]) -> String {
    text(frame(reply))
}
