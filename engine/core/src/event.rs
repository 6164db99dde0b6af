//! What happened inside the server, for views to draw. Nothing here is built unless someone listens.

use serde::Serialize;

use crate::{Bytes, ClientId, ShortReply};

/// In every variant `by` is the client that caused it, or nothing if the server did, as on expiry.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "EngineEvent"))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Connected {
        client: ClientId,
    },
    Disconnected {
        client: ClientId,
    },

    /// It comes before the reply that it explains.
    Hindered {
        client: ClientId,
        cause: crate::cause::Cause,
    },

    Subscribed {
        client: ClientId,
        to: Subscription,
    },
    Unsubscribed {
        client: ClientId,
        from: Subscription,
    },
    /// The command is not one of the few that a subscribed RESP2 client may send.
    RefusedSubscribed {
        client: ClientId,
    },
    /// With no deliveries, nobody heard it. A keyspace notification is the server's, whoever changed the key.
    Published {
        by: Option<ClientId>,
        channel: Bytes,
        message: Bytes,
        deliveries: Vec<Delivery>,
        /// How many patterns were tried. Shard channels try none.
        patterns: u32,
        /// What [`explain_trial`](crate::explain_trial) needs. Empty for a shard channel or a very long name.
        trial: String,
    },

    /// `change` is the name that keyspace notifications use, such as `lpush`, `del` or `expired`.
    KeyChanged {
        by: Option<ClientId>,
        db: u8,
        key: Bytes,
        change: &'static str,
        effect: KeyEffect,
    },
    /// Every key of a database went or came at once: FLUSHDB, FLUSHALL or SWAPDB.
    DatabaseReplaced {
        by: Option<ClientId>,
        db: u8,
    },

    Blocked {
        client: ClientId,
        db: u8,
        keys: Vec<Bytes>,
        awaited: Awaited,
    },
    /// The reply came from `key`. `by` is nothing if no client added to it, as after SWAPDB or XNACK.
    Served {
        client: ClientId,
        db: u8,
        key: Bytes,
        by: Option<ClientId>,
        /// Those ahead of it may have been waiting for another type, or for later entries.
        was_first: bool,
    },
    /// A change to `key` woke the client, and its command then failed, as XREADGROUP does once its group is gone.
    WaitFailed {
        client: ClientId,
        key: Bytes,
        reply: ShortReply,
    },
    /// The timeout passed, or `by` ended the wait with CLIENT UNBLOCK.
    GaveUpWaiting {
        client: ClientId,
        by: Option<ClientId>,
        awaited: Awaited,
    },

    Watched {
        client: ClientId,
        db: u8,
        key: Bytes,
    },
    /// UNWATCH or RESET dropped the client's watches outside a transaction.
    Unwatched {
        client: ClientId,
    },
    /// `command` is empty if the server itself changed the key. `change` is as in [`Self::KeyChanged`].
    WatchBroken {
        client: ClientId,
        db: u8,
        key: Bytes,
        by: Option<ClientId>,
        command: Vec<Bytes>,
        change: &'static str,
    },
    TransactionStarted {
        client: ClientId,
    },
    Queued {
        client: ClientId,
        command: Vec<Bytes>,
    },
    /// The command was refused while queueing, so EXEC will answer EXECABORT.
    QueueRefused {
        client: ClientId,
        command: Vec<Bytes>,
        reply: ShortReply,
    },
    /// EXEC ran the command at `place` in the queue, counted from 0.
    QueuedRan {
        client: ClientId,
        place: u32,
        reply: ShortReply,
    },
    TransactionEnded {
        client: ClientId,
        outcome: TransactionOutcome,
    },

    /// SCRIPT LOAD cached a script without running it.
    ScriptLoaded {
        client: ClientId,
        sha: Bytes,
    },
    ScriptsFlushed {
        client: ClientId,
    },
    LibraryLoaded {
        client: ClientId,
        name: Bytes,
    },
    /// `name` is a script's SHA or a function's name. `sha` is that of the script, or of the function's library.
    ScriptStarted {
        client: ClientId,
        name: Bytes,
        sha: Bytes,
    },
    ScriptCalled {
        client: ClientId,
        command: Vec<Bytes>,
        reply: ShortReply,
        line: Option<u32>,
    },
    ScriptLogged {
        client: ClientId,
        level: u8,
        message: Bytes,
    },
    ScriptOverBudget {
        client: ClientId,
    },
    ScriptParked {
        client: ClientId,
    },
    ScriptEnded {
        client: ClientId,
        outcome: ScriptOutcome,
        instructions: u64,
        reply: ShortReply,
        /// Where it failed or was ended, if that was in its own source.
        line: Option<u32>,
    },
    /// `client` got NOSCRIPT.
    ScriptNotCached {
        client: ClientId,
    },
    /// `client` got BUSY because of the running script.
    RefusedBusy {
        client: ClientId,
    },
    /// `client` got UNKILLABLE because the running script has written.
    KillRefused {
        client: ClientId,
    },

    Replication {
        change: crate::replication::ReplicationChange,
    },

    Saved {
        by: Option<ClientId>,
        keys: u64,
    },
    /// A real snapshot's data took the place of all that there was.
    SnapshotLoaded,
    /// The server came back with what its disk holds, which lacks `lost_changes` writes. `by` sent SHUTDOWN.
    Restarted {
        by: Option<ClientId>,
        how: crate::Stop,
        keys_before: u64,
        keys_after: u64,
        lost_changes: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum KeyEffect {
    Created,
    Changed,
    Removed,
}

/// What a blocked client waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Awaited {
    /// Of a list or a sorted set, which is empty meanwhile.
    Element,
    /// Of a stream, which may hold older ones.
    Entries,
    Replicas,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Subscription {
    pub kind: SubscriptionKind,
    pub name: Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum SubscriptionKind {
    Channel,
    Pattern,
    Shard,
}

/// One copy of a message. A client gets a copy for each of its subscriptions that fits.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Delivery {
    pub client: ClientId,
    pub via: Subscription,
    pub wildcards: Vec<Wildcard>,
}

/// A `*`, `?` or `[…]` of a pattern, and the part of the channel's name that it stood for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Wildcard {
    pub token: Bytes,
    pub matched: Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum TransactionOutcome {
    /// All `commands` ran. `errors` of them failed, which undid nothing.
    Executed {
        commands: u32,
        errors: u32,
    },
    Discarded,
    /// EXECABORT, because a command was refused while queueing: nothing ran.
    Aborted,
    /// EXECABORT, because EXEC itself was refused, as by a server that is BUSY: nothing ran.
    Refused,
    /// A watched key had changed: nothing ran, and EXEC answered nil.
    WatchBroken,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ScriptOutcome {
    Returned,
    Failed,
    Killed {
        by: ClientId,
    },
    /// It ran into the ceiling without having written.
    Stopped,
}
