//! What the server remembers about one connection.

use serde::Serialize;

use crate::Bytes;
use crate::blocking::Blocked;
use crate::protocol::{Input, Protocol};
use crate::pubsub::Subscriptions;
use crate::table::Request;
use crate::watch::Watches;

/// The number that CLIENT ID reports. It is never reused, not even after a restart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClientId(pub u32);

#[derive(Clone, Debug)]
pub struct Client {
    pub id: ClientId,
    /// Empty if it has none.
    pub name: Bytes,
    pub is_authenticated: bool,
    pub db: u8,
    pub protocol: Protocol,
    pub mode: Mode,
    pub link: Link,
    pub input: Input,
    pub subscriptions: Subscriptions,
    pub watches: Watches,
}

#[derive(Clone, Debug, Default)]
pub enum Mode {
    #[default]
    Idle,
    Queueing(Transaction),
    Blocked(Blocked),
    /// The server's job is this client's script or transaction.
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Open,
    /// The peer has gone, but what it sent before still runs, as it would over TCP.
    Draining,
    /// The server hangs up once the current command has its reply.
    Closing,
}

#[derive(Clone, Debug, Default)]
pub struct Transaction {
    pub queue: Vec<Request>,
    pub queued_bytes: usize,
    /// A command was refused while queueing. A broken watch is the other way to fail, and has another reply.
    pub doomed: bool,
}

impl Client {
    pub fn new(id: ClientId) -> Self {
        Self {
            id,
            name: Bytes::default(),
            is_authenticated: true,
            db: 0,
            protocol: Protocol::Resp2,
            mode: Mode::Idle,
            link: Link::Open,
            input: Input::default(),
            subscriptions: Subscriptions::default(),
            watches: Watches::default(),
        }
    }

    /// In RESP2 a message looks like a reply, so a subscriber may send only a few commands.
    pub fn is_in_subscribed_mode(&self) -> bool {
        self.protocol == Protocol::Resp2 && !self.subscriptions.is_empty()
    }

    pub fn can_send(&self) -> bool {
        matches!(self.mode, Mode::Idle | Mode::Queueing(_))
    }

    /// The bytes that count against [`crate::limits::INPUT_BYTES`].
    pub fn backlog(&self) -> usize {
        self.input.size()
            + if let Mode::Queueing(transaction) = &self.mode { transaction.queued_bytes } else { 0 }
    }

    pub fn take_transaction(&mut self) -> Option<Transaction> {
        match std::mem::take(&mut self.mode) {
            Mode::Queueing(transaction) => Some(transaction),
            other => {
                self.mode = other;
                None
            }
        }
    }
}
