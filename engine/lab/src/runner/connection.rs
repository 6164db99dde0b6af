//! One client's connection to a real Redis, and whether the server has more to say on it.
//!
//! The hard part is to know that a reply is not coming. CLIENT LIST says how many bytes the server has read from and
//! written to each client, so nothing need be guessed from a pause.

use resplay_core::{Bytes, encode_request};

use crate::cli::Style;
use crate::resp::frames;

#[derive(Default)]
pub struct Connection {
    /// The fields of CLIENT LIST that tell it from all others, such as `addr=127.0.0.1:50000`.
    pub identity: String,
    pub is_closed: bool,
    /// For the reply to its last command.
    pub style: Style,
    pub unread: Vec<u8>,
    sent: u64,
    received: u64,
    /// Nothing has come since its last command.
    pub is_waiting: bool,
    /// Its last command was a KILL of some kind.
    has_sent_kill: bool,
    hides_reply: bool,
}

impl Connection {
    pub fn new(identity: String, sent: u64, received: u64) -> Self {
        Self { identity, sent, received, ..Self::default() }
    }

    /// Returns the bytes to write.
    pub fn send(&mut self, command: &[Bytes]) -> Vec<u8> {
        let request = encode_request(command);
        self.sent += request.len() as u64;
        (self.style, self.is_waiting) = (Style::of(command), true);
        self.has_sent_kill = command.get(1).is_some_and(|word| word.is("kill"));
        request
    }

    pub fn select(&mut self, db: u8) -> Vec<u8> {
        self.hides_reply = true;
        self.send(&["SELECT".into(), i64::from(db).into()])
    }

    pub fn receive(&mut self, bytes: &[u8]) {
        self.received += bytes.len() as u64;
        self.is_waiting &= bytes.is_empty();
        self.unread.extend(bytes);
    }

    pub fn take_whole_frames(&mut self) -> Vec<u8> {
        let length: usize = frames(&self.unread).map(|frame| frame.bytes.len()).sum();
        let taken = self.unread.drain(..length).collect();
        if length > 0 && std::mem::take(&mut self.hides_reply) { Vec::new() } else { taken }
    }

    pub fn database(&self, list: &str) -> Option<u8> {
        row_of(list, &self.identity)?.split(' ').find_map(|pair| pair.strip_prefix("db="))?.parse().ok()
    }

    /// Says so once. A script ends only a moment after the OK to SCRIPT KILL or FUNCTION KILL.
    pub fn has_just_killed(&mut self) -> bool {
        self.unread == b"+OK\r\n" && std::mem::take(&mut self.has_sent_kill)
    }

    /// Whether the server has read all that was sent, and we all that it has to say.
    pub fn is_served(&self, list: &str) -> bool {
        // With no row, the server has either closed it or yet to accept it.
        let Some(row) = row_of(list, &self.identity).filter(|_| !self.is_closed) else {
            return self.is_closed;
        };
        let field = |name| row.split(' ').find_map(|pair: &str| pair.strip_prefix(name));
        let counts = [("tot-net-in=", self.sent), ("tot-net-out=", self.received), ("obl=", 0), ("oll=", 0)];
        // FLUSHDB and FLUSHALL look blocked while another thread frees the keys, but their reply is coming.
        let is_flushing =
            field("flags=").is_some_and(|flags| flags.contains('b')) && field("cmd=flush").is_some();
        !is_flushing
            && counts.iter().all(|&(name, count)| field(name).is_none_or(|it| it.parse() == Ok(count)))
    }
}

pub fn row_of<'a>(list: &'a str, identity: &str) -> Option<&'a str> {
    list.lines().find(|row| identity.split(' ').all(|wanted| row.split(' ').any(|field| field == wanted)))
}
