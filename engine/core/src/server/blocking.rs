//! Clients that wait for a key, as in BLPOP.
//!
//! A write only marks the key as ready. Once the whole command, transaction or script is over, each client
//! in line has its command run again, so an element that came and went in between wakes nobody.

use borsh::{BorshDeserialize, BorshSerialize};

use super::ControlContext;
use super::context::{Context, Origin, Sequel};
use super::keyspace::DbKey;
use super::replication::Acks;
use crate::client::Mode;
use crate::error::{Error, Result};
use crate::event::Awaited;
use crate::protocol::Reply;
use crate::shared::SortedMap;
use crate::snapshot::listed;
use crate::table::Request;
use crate::value::{Kind, Stream};
use crate::{Bytes, ClientId, Dict, Event, Millis, Server, ShortReply, memory};

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Wait {
    pub keys: Vec<Bytes>,
    pub deadline: Option<Millis>,
    /// Only a key of this type ends the wait. Without one any change does, as deleting it does for XREADGROUP.
    #[borsh(deserialize_with = "crate::image::optional_name")]
    pub wanted_type: Option<&'static str>,
    /// The command to try again, if not the one that was sent: XREAD pins down what `$` meant.
    pub retry_as: Option<Vec<Bytes>>,
    /// When to try again even if no key changes: pending entries become idle enough to claim by themselves.
    pub retry_at: Option<Millis>,
    /// For WAIT and WAITAOF, which no key can end.
    pub acks: Option<Acks>,
}

impl Wait {
    pub fn for_type<T: Kind>(keys: &[Bytes], deadline: Option<Millis>) -> Self {
        Self {
            keys: keys.to_vec(),
            deadline,
            wanted_type: Some(T::NAME),
            retry_as: None,
            retry_at: None,
            acks: None,
        }
    }

    pub fn for_acks(acks: Acks, deadline: Option<Millis>) -> Self {
        Self {
            keys: Vec::new(),
            deadline,
            wanted_type: None,
            retry_as: None,
            retry_at: None,
            acks: Some(acks),
        }
    }

    fn awaited(&self) -> Awaited {
        match self.wanted_type {
            _ if self.keys.is_empty() => Awaited::Replicas,
            None | Some(Stream::NAME) => Awaited::Entries,
            Some(_) => Awaited::Element,
        }
    }

    /// A command that is run again takes from the first of its keys that has something, whichever of them woke it.
    /// One that can wait for several names that key at the start of its reply.
    fn source_of<'a>(&self, reply: &'a Reply) -> Option<&'a Bytes> {
        let first = match reply {
            _ if self.keys.len() == 1 => return None,
            Reply::Array(items) => items.first()?,
            Reply::Groups(groups) => &groups.first()?.0,
            _ => return None,
        };
        if let Reply::Bulk(key) = first { Some(key) } else { None }
    }

    fn alarm(&self) -> Option<Millis> {
        self.deadline.into_iter().chain(self.retry_at).min()
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Blocked {
    pub request: Request,
    pub wait: Wait,
    /// Its place in each of its lines.
    ticket: i64,
    /// What it counts as, towards [`crate::limits::NAME_BYTES`].
    size: u64,
}

impl Blocked {
    pub fn is_ahead_of(&self, other: &Self) -> bool {
        self.ticket < other.ticket
    }
}

fn size_of_wait(argv: &[Bytes], keys: &[Bytes]) -> u64 {
    memory::command_size(argv) as u64 + memory::ENTRY_OVERHEAD * keys.len() as u64
}

/// The clients that wait for one key.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
struct Line {
    /// With their tickets.
    clients: SortedMap<(i64, ClientId)>,
    /// Whether one of them may have no `wanted_type`. If not, serving the line ends when the key has gone.
    heeds_deletion: bool,
}

/// Keys that changed while someone waited for them, and the client, if any, who wrote to each first.
type ReadyKeys = Dict<DbKey, Option<ClientId>>;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Waiting {
    lines: Dict<DbKey, Line>,
    ready: ReadyKeys,
    alarms: SortedMap<(Millis, ClientId)>,
    last_ticket: i64,
}

impl Waiting {
    pub fn lines(&self) -> impl Iterator<Item = (&DbKey, impl Iterator<Item = ClientId>)> {
        self.lines.iter().map(|(key, line)| (key, line.clients.iter().map(|((_, id), _)| *id)))
    }

    pub fn next_alarm(&self) -> Option<(Millis, ClientId)> {
        self.alarms.first().map(|(alarm, _)| *alarm)
    }

    fn is_first(&self, id: ClientId, key: &DbKey) -> bool {
        self.lines.get(key).and_then(|line| line.clients.first()).is_some_and(|((_, first), _)| *first == id)
    }

    fn set_alarm(&mut self, id: ClientId, wait: &Wait) {
        if let Some(at) = wait.alarm() {
            self.alarms.insert((at, id), ());
        }
    }

    fn clear_alarm(&mut self, id: ClientId, wait: &Wait) {
        if let Some(at) = wait.alarm() {
            self.alarms.remove(&(at, id));
        }
    }

    pub fn signal(&mut self, db: u8, key: &Bytes, by: Option<ClientId>) {
        let key = (db, key.clone());
        if self.lines.contains_key(&key) {
            self.ready.entry(key).or_insert(by);
        }
    }

    pub fn signal_all(&mut self, db: u8) {
        for key in self.lines.keys().filter(|(line_db, _)| *line_db == db) {
            self.ready.entry(key.clone()).or_default();
        }
    }
}

impl Context<'_> {
    /// For a change that gives waiting clients something to take, though it adds nothing to the key.
    pub fn wake_waiters(&mut self, key: &Bytes) {
        self.server.state.waiting.signal(self.db, key, None);
    }

    pub fn check_room_to_wait(&mut self, keys: &[Bytes]) -> Result<()> {
        let mode = &self.server.client(self.client_id()).mode;
        if self.origin != Origin::Direct || matches!(mode, Mode::Blocked(_)) {
            return Ok(());
        }
        self.server.state.check_room_for_names(size_of_wait(self.argv, keys))
    }

    /// Makes the client wait. Transactions and scripts never do: they get `at_once` as the reply.
    pub fn block(&mut self, wait: Wait, at_once: Reply) -> Result<Reply> {
        self.check_room_to_wait(&wait.keys)?;
        if self.origin == Origin::Direct {
            self.sequel = Some(Sequel::Block(wait));
        }
        Ok(at_once)
    }
}

impl ControlContext<'_> {
    /// Returns whether the client was blocked.
    pub fn unblock(&mut self, id: ClientId, error: Option<Error>) -> bool {
        self.0.server.give_up_waiting(id, self.0.by, error)
    }
}

impl Server {
    pub(crate) fn block(&mut self, id: ClientId, mut wait: Wait) {
        let mut request = self.client(id).running_request().expect("a call is open until its reply").clone();
        let db = self.client(id).db;
        let waiting = &mut self.state.waiting;
        waiting.last_ticket += 1;
        let ticket = waiting.last_ticket;
        for key in &wait.keys {
            let line = waiting.lines.entry((db, key.clone())).or_default();
            line.heeds_deletion |= wait.wanted_type.is_none();
            line.clients.insert((ticket, id), ());
        }
        waiting.set_alarm(id, &wait);
        self.outbox.release(id);
        self.outbox.emit(|| Event::Blocked {
            client: id,
            db,
            keys: listed(&wait.keys),
            awaited: wait.awaited(),
        });
        let size = size_of_wait(&request.argv, &wait.keys);
        self.state.name_bytes += size;
        request.argv = wait.retry_as.take().unwrap_or(request.argv);
        self.client(id).mode = Mode::Blocked(Blocked { request, wait, ticket, size });
    }

    /// Ends a wait that no key ended, as a timeout or with `error`. Returns whether the client was blocked.
    fn give_up_waiting(&mut self, id: ClientId, by: Option<ClientId>, error: Option<Error>) -> bool {
        let Some(Mode::Blocked(blocked)) = self.state.clients.get(&id).map(|client| &client.mode) else {
            return false;
        };
        let (awaited, acks) = (blocked.wait.awaited(), blocked.wait.acks);
        self.leave_lines(id);
        self.outbox.emit(|| Event::GaveUpWaiting { client: id, by, awaited });
        let reply = match (error, acks) {
            (Some(error), _) => error.into(),
            (None, Some(acks)) => self.end_wait_for(id, acks),
            (None, None) => Reply::NilArray,
        };
        self.finish_command(id, &reply);
        true
    }

    pub(crate) fn leave_lines(&mut self, id: ClientId) {
        let Some(client) = self.state.clients.get_mut(&id) else { return };
        let Mode::Blocked(Blocked { wait, ticket, size, .. }) = &client.mode else { return };
        self.state.name_bytes -= *size;
        let waiting = &mut self.state.waiting;
        for key in &wait.keys {
            let key = (client.db, key.clone());
            let Some(Line { clients: line, .. }) = waiting.lines.get_mut(&key) else { continue };
            line.remove(&(*ticket, id));
            if line.is_empty() {
                waiting.lines.swap_remove(&key);
            }
        }
        waiting.clear_alarm(id, wait);
        client.mode = Mode::Idle;
    }

    /// Serving one client can make another key ready, as BLMOVE does.
    pub(crate) fn serve_ready_keys(&mut self) {
        self.end_unit();
        while !self.state.waiting.ready.is_empty() {
            let ready = std::mem::take(&mut self.state.waiting.ready);
            for key in ready.keys() {
                self.serve_line(key, &ready);
            }
        }
    }

    fn serve_line(&mut self, key: &DbKey, ready: &ReadyKeys) {
        let mut place = 0;
        while let Some(line) = self.state.waiting.lines.get(key)
            && place < line.clients.len()
            && (line.heeds_deletion || self.state.keyspace.db(key.0).get(&key.1).is_some())
        {
            let ((_, id), ()) = *line.clients.at(place);
            self.retry(id, key, ready);
            // One that still waits has kept its place.
            place += usize::from(
                self.state.clients.get(&id).is_some_and(|it| matches!(it.mode, Mode::Blocked(_))),
            );
        }
    }

    fn retry(&mut self, id: ClientId, (db, key): &DbKey, ready: &ReadyKeys) {
        let Some(Mode::Blocked(blocked)) = self.state.clients.get(&id).map(|client| &client.mode) else {
            return;
        };
        let found_type = self.state.keyspace.db(*db).get(key).map(|entry| entry.value.type_name());
        if blocked.wait.wanted_type.is_some_and(|wanted| found_type != Some(wanted)) {
            return;
        }
        let request = blocked.request.clone();
        // As in Redis it stops waiting for the key, and its command starts afresh after the pause.
        if self.state.is_paused_for(request.command.flags) {
            self.leave_lines(id);
            self.client(id).open_calls.pop();
            return self.hold(id, request);
        }
        // It must take nothing that could not reach it.
        if !self.outbox.has_room_for(&self.state.clients[&id]) {
            return;
        }
        match self.call_for(id, Origin::Direct, request) {
            // A client that finds nothing after all keeps its place in line and its deadline.
            (_, Some(Sequel::Block(again))) => {
                self.outbox.release(id);
                self.set_retry_time(id, again.retry_at);
            }
            (reply, _) => {
                self.report_end_of_wait(id, (*db, key), ready, &reply);
                self.leave_lines(id);
                self.finish_command(id, &reply);
            }
        }
        self.end_unit();
    }

    fn report_end_of_wait(
        &mut self,
        client: ClientId,
        (db, key): (u8, &Bytes),
        ready: &ReadyKeys,
        reply: &Reply,
    ) {
        let Self { state, outbox, .. } = self;
        let Mode::Blocked(Blocked { wait, .. }) = &state.clients[&client].mode else { return };
        outbox.emit(|| {
            if matches!(reply, Reply::Error(_)) {
                return Event::WaitFailed { client, key: key.clone(), reply: ShortReply::of(reply) };
            }
            let source = (db, wait.source_of(reply).unwrap_or(key).clone());
            let by = ready.get(&source).copied().flatten();
            Event::Served {
                client,
                db,
                by,
                was_first: state.waiting.is_first(client, &source),
                key: source.1,
            }
        });
    }

    fn set_retry_time(&mut self, id: ClientId, retry_at: Option<Millis>) {
        let Some(Mode::Blocked(Blocked { wait, .. })) =
            self.state.clients.get_mut(&id).map(|client| &mut client.mode)
        else {
            return;
        };
        self.state.waiting.clear_alarm(id, wait);
        wait.retry_at = retry_at;
        self.state.waiting.set_alarm(id, wait);
    }

    /// The time that [`Waiting::next_alarm`] gave has come.
    pub(crate) fn ring_alarm(&mut self, id: ClientId) {
        let client = &self.state.clients[&id];
        match &client.mode {
            Mode::Blocked(Blocked { wait, .. }) if wait.alarm() != wait.deadline => {
                self.retry(id, &(client.db, wait.keys[0].clone()), &ReadyKeys::default());
            }
            _ => _ = self.give_up_waiting(id, None, None),
        }
    }
}
