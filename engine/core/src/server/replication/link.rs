//! The replica's side: it dials its primary, asks for what it lacks, and then obeys the stream.

use borsh::{BorshDeserialize, BorshSerialize};

use super::history::{Backlog, History};
use super::stream::relayed;
use super::view::ReplicationChange;
use super::{Address, HistoryId, Peer};
use crate::client::{Client, Link, Mode};
use crate::number::parse_integer;
use crate::server::effects::{Effect, words};
use crate::{Bytes, ClientId, Millis, Output, Server, encode_request, limits, rdb};

const FUEL_PER_READ: u64 = 5;

/// What the replica waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Stage {
    /// There is no connection, and it dials in its next step.
    Dial,
    /// The last attempt failed, and it dials again at the next heartbeat.
    Retry,
    /// The answers to so many commands of the greeting.
    Greeting(u8),
    /// The answer to PSYNC.
    Answer,
    /// The snapshot at this point of this history. Its length comes first.
    Snapshot {
        id: HistoryId,
        offset: i64,
        length: Option<u32>,
    },
    Stream,
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Primary {
    pub address: Address,
    pub stage: Stage,
    pub client: Option<ClientId>,
    pub heard_at: Millis,
    /// When the link last came up or went down. Absent if it has never been up.
    pub changed_at: Option<Millis>,
    pub attempts: u64,
    pub all_attempts: u64,
    /// The time without a link, up to `down_since`.
    pub millis_down: Millis,
    pub down_since: Option<Millis>,
    /// The commands of a transaction whose EXEC has yet to come. Until then they are no part of the history.
    pending: Vec<Vec<Bytes>>,
}

impl Primary {
    /// Some of INFO's figures go on from the primary before.
    pub(super) fn new(address: Address, old: Option<Self>, now: Millis) -> Self {
        let old = old.as_ref();
        Self {
            address,
            stage: Stage::Dial,
            client: None,
            heard_at: now,
            changed_at: old.and_then(|old| if old.is_up() { Some(now) } else { old.changed_at }),
            attempts: 0,
            all_attempts: old.map_or(0, |old| old.all_attempts),
            millis_down: old.map_or(0, |old| old.millis_down),
            down_since: old.and_then(|old| if old.is_up() { Some(now) } else { old.down_since }),
            pending: Vec::new(),
        }
    }

    pub fn is_up(&self) -> bool {
        self.stage == Stage::Stream
    }
}

/// The primary said something that ends the connection.
struct Broken;

impl Server {
    /// Lets a replica that was refused dial again now, and not at its next heartbeat.
    pub fn dial_now(&mut self) {
        let replication = &mut self.state.replication;
        if let Some(primary) = replication.primary.as_mut().filter(|primary| primary.stage == Stage::Retry) {
            (primary.stage, replication.is_stirred) = (Stage::Dial, true);
        }
    }

    fn primary(&mut self) -> &mut Primary {
        self.state.replication.primary.as_mut().expect("only a replica has a link")
    }

    /// Returns whether there was anything to do.
    pub(super) fn step_link(&mut self) -> bool {
        let Some(Primary { stage, client, .. }) = self.state.replication.primary else { return false };
        let Some(id) = client else { return (stage == Stage::Dial).then(|| self.dial()).is_some() };
        // Nothing may write during CLIENT PAUSE, and that holds for the primary too.
        if self.state.pause.is_some() && matches!(stage, Stage::Snapshot { .. } | Stage::Stream) {
            return false;
        }
        let outcome = self.read_link(id, stage);
        self.count_backlog(id, 0);
        let is_over = self.state.clients.get(&id).is_some_and(|client| client.link != Link::Open);
        match outcome {
            Ok(true) => self.state.fuel_used += FUEL_PER_READ,
            Ok(false) if !is_over => return false,
            _ => self.close(id),
        }
        true
    }

    fn dial(&mut self) {
        let state = &mut self.state;
        state.last_client_id.0 += 1;
        let (id, now) = (state.last_client_id, state.clock.now);
        let primary = self.primary();
        (primary.client, primary.heard_at) = (Some(id), now);
        primary.attempts += 1;
        primary.all_attempts += 1;
        let Address { host, port } = primary.address.clone();
        let address = [&host[..], b":", &Bytes::from(port)].concat().into();
        self.state.clients.push(Client { peer: Peer::Primary, address, ..Client::new(id, now, false) });
        self.outbox.send(Output::Dial { client: id, host, port: port as u16 });

        let config = &self.state.config;
        let given = |name| Some(config.get(name)).filter(|value| !value.is_empty());
        let port = given("replica-announce-port").filter(|port| !port.is("0")).unwrap_or(config.get("port"));
        let greeting = [
            given("masterauth")
                .map(|password| words!["AUTH"; given("masteruser").into_iter().chain([password])]),
            Some(words!["REPLCONF", "listening-port", port]),
            given("replica-announce-ip").map(|host| words!["REPLCONF", "ip-address", host]),
            Some(words!["REPLCONF", "capa", "eof", "capa", "psync2"]),
        ];
        let greeting: Vec<_> = greeting.iter().flatten().map(|words| encode_request(words)).collect();
        self.primary().stage = Stage::Greeting(greeting.len() as u8);
        self.send_to(id, greeting.concat(), None);
    }

    /// Returns whether enough had come to go on.
    fn read_link(&mut self, link: ClientId, stage: Stage) -> Result<bool, Broken> {
        let input = &mut self.client(link).input;
        match stage {
            Stage::Stream => {
                let Some(words) = input.next_command(limits::INPUT_BYTES).map_err(|_| Broken)? else {
                    return Ok(false);
                };
                self.obey_primary(link, words);
            }
            Stage::Snapshot { id, offset, length: Some(length) } => {
                let Some(file) = input.next_bytes(length as usize) else { return Ok(false) };
                self.load_snapshot(
                    &file,
                    History { id, offset, parent: None, backlog: Some(Backlog::default()) },
                )?;
            }
            _ => {
                let Some(line) = input.next_line().map_err(|_| Broken)? else { return Ok(false) };
                // A primary sends empty lines to show that it is still there.
                if !line.is_empty() {
                    self.read_answer(link, stage, &line)?;
                }
            }
        }
        Ok(true)
    }

    fn read_answer(&mut self, link: ClientId, stage: Stage, line: &[u8]) -> Result<(), Broken> {
        let words: Vec<_> = line.split(|&byte| byte == b' ').collect();
        let next = match (stage, &words[..]) {
            // The primary wants a password, or another one, or none.
            (Stage::Greeting(_), [b"-ERR" | b"-WRONGPASS" | b"-NOAUTH", ..]) => return Err(Broken),
            (Stage::Greeting(1), _) => {
                let replication = &self.state.replication;
                let (history, failover) =
                    (&replication.history, replication.failover.as_ref().map(|_| "FAILOVER"));
                let request = words!["PSYNC", history.id.to_string(), history.offset + 1; failover];
                self.send_to(link, encode_request(&request), None);
                Stage::Answer
            }
            (Stage::Greeting(left), _) => Stage::Greeting(left - 1),
            (Stage::Answer, [b"+FULLRESYNC", id, offset]) => {
                let (id, offset) = HistoryId::parse(id).zip(parse_integer(offset)).ok_or(Broken)?;
                self.end_failover();
                Stage::Snapshot { id, offset, length: None }
            }
            (Stage::Answer, [b"+CONTINUE", id]) => {
                self.continue_history(HistoryId::parse(id).ok_or(Broken)?);
                Stage::Stream
            }
            (Stage::Snapshot { id, offset, .. }, [[b'$', length @ ..]]) => {
                let length = parse_integer(length).and_then(|length| length.try_into().ok()).ok_or(Broken)?;
                Stage::Snapshot { id, offset, length: Some(length) }
            }
            _ => {
                self.abort_failover();
                return Err(Broken);
            }
        };
        self.primary().stage = next;
        Ok(())
    }

    fn continue_history(&mut self, id: HistoryId) {
        self.end_failover();
        let history = &mut self.state.replication.history;
        history.backlog.get_or_insert_default();
        if id != history.id {
            history.branch(id);
            self.close_replicas();
        }
        self.report(ReplicationChange::PartialSync);
        self.begin_stream();
    }

    /// Whatever the replica held is gone, and so is the history that its own replicas were on.
    fn load_snapshot(&mut self, file: &[u8], history: History) -> Result<(), Broken> {
        self.charge_bytes(file.len());
        let loaded = rdb::read(file, &self.state.config, self.state.clock.now).map_err(|_| Broken)?;
        if loaded.dataset.size() > self.state.total_limit {
            return Err(Broken);
        }
        let (keys_before, keys_after) = (self.state.keyspace.key_count(), loaded.dataset.key_count());
        self.close_replicas();
        let replication = &mut self.state.replication;
        (replication.history, replication.synced_offset) = (history, 0);
        replication.own_keys = Default::default();
        replication.stream_db = loaded.header.replication.map(|point| point.db);
        self.state.stats.replication_input_bytes += file.len() as u64;
        let link = self.primary().client;
        self.replace_data(loaded.dataset, link);
        self.report(ReplicationChange::FullSync { keys_before, keys_after });
        self.begin_stream();
        Ok(())
    }

    fn begin_stream(&mut self) {
        let (now, db) = (self.state.clock.now, self.state.replication.stream_db);
        let primary = self.primary();
        (primary.stage, primary.changed_at) = (Stage::Stream, Some(now));
        primary.millis_down += primary.down_since.take().map_or(0, |since| now - since);
        if let Some(link) = primary.client {
            let client = self.client(link);
            (client.db, client.is_authenticated) = (db.unwrap_or(0), true);
        }
        self.acknowledge_primary();
    }

    /// As in Redis, a command that fails here is passed over.
    fn obey_primary(&mut self, link: ClientId, words: Vec<Bytes>) {
        if words[0].is("REPLCONF") {
            self.acknowledge_primary();
        } else {
            _ = self.obey(link, words.clone());
        }
        let Some(client) = self.state.clients.get(&link) else { return };
        let is_in_transaction = matches!(client.mode, Mode::Queueing(_));
        let pending = &mut self.primary().pending;
        pending.push(words);
        if !is_in_transaction {
            let unit: Vec<Effect> = pending.drain(..).map(relayed).collect();
            let before = self.state.replication.history.offset;
            self.extend_stream(&unit);
            self.state.stats.replication_input_bytes +=
                (self.state.replication.history.offset - before) as u64;
        }
    }

    pub(super) fn acknowledge_primary(&mut self) {
        let replication = &self.state.replication;
        let Some(link) = replication.primary.as_ref().filter(|it| it.is_up()).and_then(|it| it.client) else {
            return;
        };
        let synced = self.state.synced_offset().map(|offset| words!["FACK", offset]).unwrap_or_default();
        self.send_to(
            link,
            encode_request(&words!["REPLCONF", "ACK", replication.history.offset; synced]),
            None,
        );
    }

    /// A link that was up is dialled again at once.
    pub(super) fn lose_link(&mut self, id: ClientId) {
        let (now, replication) = (self.state.clock.now, &mut self.state.replication);
        let Some(primary) = replication.primary.as_mut().filter(|it| it.client == Some(id)) else { return };
        (primary.client, primary.pending) = (None, Vec::new());
        if std::mem::replace(&mut primary.stage, Stage::Retry) == Stage::Stream {
            (primary.changed_at, primary.down_since, primary.attempts) = (Some(now), Some(now), 0);
            self.report(ReplicationChange::LinkLost);
            self.dial_now();
        }
    }

    /// Bytes have come on the link, or it has closed.
    pub(in crate::server) fn hear_primary(&mut self) {
        let replication = &mut self.state.replication;
        if let Some(primary) = &mut replication.primary {
            (primary.heard_at, replication.is_stirred) = (self.state.clock.latest, true);
        }
    }
}
