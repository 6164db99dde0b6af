//! How things stand right now, for views to draw.

use serde::Serialize;

use crate::client::{Client, Mode};
use crate::event::Subscription;
use crate::server::replication::Peer;
use crate::{Bytes, ClientId, Millis, Server};

/// A snapshot lists this many of one client's queued commands, subscriptions, watches or awaited keys.
const LISTED: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub now: Millis,
    pub clients: Vec<ClientSnapshot>,
    pub waiting_lines: Vec<WaitingLine>,
    pub script: Option<ScriptSnapshot>,
    /// Whether anyone has asked anything of the disk, or stopped the server.
    pub uses_disk: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ClientSnapshot {
    pub id: ClientId,
    pub db: u8,
    pub activity: ClientActivity,
    /// The client has sent something that the server has not got to yet.
    pub is_waiting: bool,
    pub subscriptions: Vec<Subscription>,
    pub subscription_count: u32,
    pub watches: Vec<WatchSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ClientActivity {
    Idle,
    /// Inside MULTI. `doomed` means that a command was refused, so EXEC will answer EXECABORT.
    Queueing {
        commands: Vec<Vec<Bytes>>,
        length: u32,
        doomed: bool,
        /// As things stand EXEC itself would be refused: the server is BUSY, or takes no such writes.
        is_exec_refused: bool,
    },
    Blocked {
        keys: Vec<Bytes>,
        millis_left: Option<f64>,
    },
    /// The server is running this client's script or transaction.
    Running,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct WatchSnapshot {
    pub db: u8,
    pub key: Bytes,
    pub broken: bool,
}

/// The clients that are blocked on one key, first in line first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct WaitingLine {
    pub db: u8,
    pub key: Bytes,
    pub clients: Vec<ClientId>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ScriptSnapshot {
    pub client: ClientId,
    /// A script's SHA or a function's name.
    pub name: Bytes,
    /// A function is ended by FUNCTION KILL, a script by SCRIPT KILL.
    pub is_function: bool,
    pub phase: ScriptPhase,
    pub instructions: f64,
    /// The instructions after which others get BUSY. Absent if `lua-time-limit` is 0.
    pub budget: Option<f64>,
    pub ceiling: Option<f64>,
    /// Once it has written, it cannot be killed.
    pub has_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum ScriptPhase {
    /// Other clients wait.
    UnderBudget,
    /// Other clients get BUSY.
    Busy,
    /// It reached the ceiling after a write: still BUSY, but no longer running.
    Parked,
}

impl Server {
    pub fn snapshot(&self) -> Snapshot {
        let lines = self.state.waiting.lines().take(LISTED).map(|((db, key), line)| WaitingLine {
            db: *db,
            key: key.clone(),
            clients: line.collect(),
        });
        // A program that follows this server through a socket is shown like any other.
        let clients = self
            .state
            .clients
            .values()
            .filter(|client| client.peer == Peer::Client || self.state.host.is_some());
        Snapshot {
            now: self.state.clock.latest,
            clients: clients.map(|client| self.client_snapshot(client)).collect(),
            waiting_lines: lines.collect(),
            script: self.running_script().map(|script| script.snapshot(&self.state)),
            uses_disk: self.state.disk.is_used,
        }
    }

    fn client_snapshot(&self, client: &Client) -> ClientSnapshot {
        let activity = match &client.mode {
            Mode::Idle => ClientActivity::Idle,
            Mode::Running => ClientActivity::Running,
            Mode::Queueing(transaction) => ClientActivity::Queueing {
                commands: transaction.queue.iter().take(LISTED).map(|queued| shown(&queued.argv)).collect(),
                length: transaction.queue.len() as u32,
                doomed: transaction.doomed,
                is_exec_refused: self.running_script().is_some_and(|script| script.budget.is_spent())
                    || self.state.check_may_write(transaction.effects).is_err(),
            },
            Mode::Blocked(blocked) => ClientActivity::Blocked {
                keys: listed(&blocked.wait.keys),
                millis_left: blocked.wait.deadline.map(|at| (at - self.state.clock.latest).max(0) as f64),
            },
        };
        let watches = client.watches.iter().take(LISTED).map(|((db, key), broken)| WatchSnapshot {
            db: *db,
            key: key.clone(),
            broken: *broken,
        });
        ClientSnapshot {
            id: client.id,
            db: client.db,
            activity,
            is_waiting: client.input.has_unread(),
            subscriptions: client.subscriptions.iter().take(LISTED).collect(),
            subscription_count: client.subscriptions.len() as u32,
            watches: watches.collect(),
        }
    }
}

pub(crate) fn listed(keys: &[Bytes]) -> Vec<Bytes> {
    keys.iter().take(LISTED).cloned().collect()
}

/// As many words of a command as a view could show, without its passwords.
pub(crate) fn shown(words: &[Bytes]) -> Vec<Bytes> {
    crate::secrets::redacted(words).take(LISTED).collect()
}
