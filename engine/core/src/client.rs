//! What the server remembers about one connection.

use std::cell::Cell;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;

use crate::activity::OpenCall;
use crate::protocol::{Input, Protocol, Reply};
use crate::server::blocking::Blocked;
use crate::server::pubsub::Subscriptions;
use crate::server::replication::{Introduction, Peer};
use crate::server::tracking::Tracking;
use crate::server::watch::Watches;
use crate::table::{Flags, Request};
use crate::{Bytes, Millis};

/// The number that CLIENT ID reports. It is never reused, not even after a restart.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, BorshSerialize, BorshDeserialize,
)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClientId(pub u32);

impl From<ClientId> for Reply {
    fn from(id: ClientId) -> Self {
        Self::Integer(id.0.into())
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Client {
    pub id: ClientId,
    /// As `host:port`. For a client with no socket, the id stands in for the port.
    pub address: Bytes,
    /// Empty if it has none.
    pub name: Bytes,
    pub is_authenticated: bool,
    pub db: u8,
    pub protocol: Protocol,
    pub mode: Mode,
    pub link: Link,
    pub input: Input,
    /// Its [`Self::backlog`] when the server last added it up.
    pub counted_backlog: usize,
    /// It is among the server's runnable clients.
    pub has_turn: bool,
    pub subscriptions: Subscriptions,
    pub watches: Watches,
    pub tracking: Option<Tracking>,
    pub replies: Replies,
    /// Its next command waits for CLIENT PAUSE to end.
    pub is_paused: bool,
    /// Its commands leave the idle time of keys alone.
    pub no_touch: bool,
    /// Outermost first: a script inside EXEC makes two.
    pub open_calls: Vec<OpenCall>,
    pub profile: Profile,
    pub has_socket: bool,
    pub peer: Peer,
    pub introduction: Option<Box<Introduction>>,
    /// Where its last write ends in the stream, which is what WAIT waits for.
    pub written_offset: i64,
}

/// What CLIENT LIST tells about a client beyond its state.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Profile {
    pub library_name: Bytes,
    pub library_version: Bytes,
    pub no_evict: bool,
    pub connected_at: Millis,
    pub active_at: Millis,
    #[borsh(deserialize_with = "crate::image::optional_name")]
    pub last_command: Option<&'static str>,
    pub commands_run: u64,
    pub bytes_received: u64,
    /// A cell, because one publisher's loop sends to many clients.
    pub bytes_sent: Cell<u64>,
}

/// What CLIENT REPLY has set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Replies {
    On,
    Off,
    /// This command is CLIENT REPLY SKIP.
    SkipThisAndNext,
    SkipThis,
}

impl Replies {
    /// Returns whether the reply is sent, and moves on to the next command. Pushes are always sent.
    pub fn let_through(&mut self, reply: &Reply) -> bool {
        let is_on = *self == Self::On;
        *self = match self {
            Self::On | Self::SkipThis => Self::On,
            Self::SkipThisAndNext => Self::SkipThis,
            Self::Off => Self::Off,
        };
        is_on || matches!(reply, Reply::Push(_) | Reply::Sequence(_))
    }
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub enum Mode {
    #[default]
    Idle,
    Queueing(Transaction),
    Blocked(Blocked),
    /// The server's job is this client's script or transaction.
    Running,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Link {
    Open,
    /// The peer has gone, but what it sent before still runs, as it would over TCP.
    Draining,
    /// The server hangs up once the current command has its reply.
    Closing,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Transaction {
    pub queue: Vec<Request>,
    pub queued_bytes: usize,
    /// Those of all the queued commands.
    pub effects: Flags,
    /// A command was refused while queueing. A broken watch is the other way to fail, and has another reply.
    pub doomed: bool,
}

impl Client {
    pub fn new(id: ClientId, now: Millis, is_authenticated: bool) -> Self {
        Self {
            id,
            address: format!("127.0.0.1:{}", id.0).into(),
            name: Bytes::default(),
            is_authenticated,
            db: 0,
            protocol: Protocol::Resp2,
            mode: Mode::Idle,
            link: Link::Open,
            input: Input::default(),
            counted_backlog: 0,
            has_turn: false,
            subscriptions: Subscriptions::default(),
            watches: Watches::default(),
            tracking: None,
            replies: Replies::On,
            is_paused: false,
            no_touch: false,
            open_calls: Vec::new(),
            profile: Profile { connected_at: now, active_at: now, ..Profile::default() },
            has_socket: false,
            peer: Peer::Client,
            introduction: None,
            written_offset: 0,
        }
    }

    /// In RESP2 a message looks like a reply, so a subscriber may send only a few commands.
    pub fn is_in_subscribed_mode(&self) -> bool {
        self.protocol == Protocol::Resp2 && !self.subscriptions.is_empty()
    }

    /// A replica's connection to its primary is no client before the stream begins.
    pub fn is_listed(&self) -> bool {
        self.peer != Peer::Primary || self.is_authenticated
    }

    pub fn can_send(&self) -> bool {
        matches!(self.mode, Mode::Idle | Mode::Queueing(_)) && !self.is_paused
    }

    pub fn is_blocked(&self) -> bool {
        matches!(self.mode, Mode::Blocked(_)) || self.is_paused
    }

    pub fn unbroken_watch_count(&self) -> usize {
        self.watches.values().filter(|is_broken| !**is_broken).count()
    }

    /// A client that waits for the server is not idle.
    pub fn idle_since(&self) -> Option<Millis> {
        let is_idle = self.can_send() && self.subscriptions.is_empty() && !self.input.has_unread();
        (is_idle && self.peer == Peer::Client).then_some(self.profile.active_at)
    }

    /// The innermost command that has yet to reply.
    pub(crate) fn running_request(&self) -> Option<&Request> {
        self.open_calls.last().map(|call| &call.request)
    }

    /// `name` is absent for an unknown command.
    pub fn begin_command(&mut self, name: Option<&'static str>, now: Millis) {
        (self.profile.last_command, self.profile.active_at) = (name, now);
    }

    /// The command is over, with all that held only for its duration.
    pub fn end_command(&mut self, now: Millis) {
        self.profile.active_at = now;
        if let (Some(tracking), Mode::Idle) = (&mut self.tracking, &self.mode) {
            tracking.has_exception &=
                self.profile.last_command.is_some_and(|name| name.starts_with("client|"));
        }
    }

    /// The bytes that count against [`crate::limits::INPUT_BYTES`].
    pub fn backlog(&self) -> usize {
        self.input.size()
            + if let Mode::Queueing(transaction) = &self.mode { transaction.queued_bytes } else { 0 }
    }

    /// The size of its own name and of its library's.
    pub fn label_bytes(&self) -> u64 {
        (self.name.len() + self.profile.library_name.len() + self.profile.library_version.len()) as u64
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
