//! Client-side caching: the server tells a client when a key that it may have cached changes.
//!
//! As in Redis, keys are tracked by name alone, whatever their database.

use borsh::{BorshDeserialize, BorshSerialize};

use super::ControlContext;
use crate::error::Result;
use crate::protocol::{Protocol, Reply};
use crate::shared::SortedMap;
use crate::table::{Flags, Request};
use crate::{Bytes, ClientId, Dict, Server, State, limits, memory};

const FUEL_PER_FORGOTTEN_KEY: u64 = 20;
/// About what a tracked key takes beside its name, and what each of its readers adds.
const KEY_OVERHEAD: u64 = 64;
const READER_OVERHEAD: u64 = 16;

fn key_size(key: &Bytes) -> u64 {
    KEY_OVERHEAD + key.len() as u64
}

/// What one client asked for with CLIENT TRACKING.
#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Tracking {
    pub redirect: Option<ClientId>,
    pub is_redirect_broken: bool,
    /// In BCAST mode, which has at least one, the client hears of every key that starts with one of these.
    pub prefixes: SortedMap<Bytes>,
    pub optin: bool,
    pub optout: bool,
    pub noloop: bool,
    /// CLIENT CACHING made an exception for the next command or transaction.
    pub has_exception: bool,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Trackers {
    /// Who has read each key since it last changed. Clients that left or stopped tracking are not cleared out.
    pub readers: Dict<Bytes, SortedMap<ClientId>>,
    readers_bytes: u64,
    pub broadcast_to: SortedMap<ClientId>,
    /// The keys that changed during this command, for each client and prefix.
    unsent: SortedMap<(ClientId, Bytes), SortedMap<Bytes>>,
    unsent_bytes: u64,
}

impl Trackers {
    pub fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }

    pub fn size(&self) -> u64 {
        self.readers_bytes + self.unsent_bytes
    }

    fn add_reader(&mut self, key: &Bytes, id: ClientId) {
        let readers = self.readers.entry(key.clone()).or_default();
        if readers.is_empty() {
            self.readers_bytes += key_size(key);
        }
        if readers.insert(id, ()).is_none() {
            self.readers_bytes += READER_OVERHEAD;
        }
    }

    fn take_readers(&mut self, key: &Bytes) -> SortedMap<ClientId> {
        let Some(readers) = self.readers.swap_remove(key) else { return SortedMap::default() };
        self.readers_bytes -= key_size(key) + READER_OVERHEAD * readers.len() as u64;
        readers
    }
}

impl State {
    /// Redis heeds `tracking-table-max-keys` only while some client has tracking on.
    pub(crate) fn tracks_too_many_keys(&self) -> bool {
        (1..self.trackers.readers.len() as u64).contains(&self.config.tracking_table_max_keys)
            && self.clients.values().any(|client| client.tracking.is_some())
    }
}

impl ControlContext<'_> {
    /// `prefixes` are added to those that `tracking` has. With any, the client is in BCAST mode.
    pub fn start_tracking(&mut self, mut tracking: Tracking, prefixes: Vec<Bytes>) -> Result<()> {
        if !prefixes.is_empty() {
            let (id, state) = (self.client_id(), &mut self.server.state);
            let new =
                prefixes.iter().filter(|&prefix| tracking.prefixes.insert(prefix.clone(), ()).is_none());
            let size = new.map(memory::entry_size).sum();
            state.check_room_for_names(size)?;
            state.name_bytes += size;
            state.trackers.broadcast_to.insert(id, ());
        }
        self.client().tracking = Some(tracking);
        Ok(())
    }

    pub fn stop_tracking(&mut self) {
        let id = self.client_id();
        self.server.stop_tracking(id);
    }
}

impl Server {
    pub(crate) fn stop_tracking(&mut self, id: ClientId) {
        let prefixes = self.client(id).tracking.take().unwrap_or_default().prefixes;
        self.state.name_bytes -= prefixes.keys().map(memory::entry_size).sum::<u64>();
        self.state.trackers.broadcast_to.remove(&id);
    }

    pub(crate) fn track_reads(&mut self, id: ClientId, Request { command, argv }: &Request) {
        let Some(tracking) = &self.client(id).tracking else { return };
        let is_wanted = if tracking.has_exception { !tracking.optout } else { !tracking.optin };
        // A read-only script's own commands count, and not the keys that it declares.
        let reads =
            command.flags.contains(Flags::READONLY) && !command.flags.contains(Flags::NO_MANDATORY_KEYS);
        if !is_wanted || !reads || !tracking.prefixes.is_empty() {
            return;
        }
        for at in command.keys.positions(argv).unwrap_or_default() {
            self.state.trackers.add_reader(&argv[at], id);
        }
        while self.state.trackers.readers_bytes > limits::TRACKED_BYTES {
            self.forget_a_tracked_key(Some(id));
        }
    }

    /// Invalidates one key early if too many are tracked, and returns whether it did. As in Redis this comes
    /// between commands, so a transaction or script can go over the limit, and NOLOOP does not silence it.
    pub(crate) fn step_tracking_limit(&mut self) -> bool {
        self.state.tracks_too_many_keys().then(|| self.forget_a_tracked_key(None)).is_some()
    }

    /// The client whose command is `running` hears of it after the reply, which may hold that key's value.
    fn forget_a_tracked_key(&mut self, running: Option<ClientId>) {
        let state = &mut self.state;
        state.fuel_used += FUEL_PER_FORGOTTEN_KEY;
        let readers = &state.trackers.readers;
        let key = readers.keys()[state.random.below(readers.len())].clone();
        self.tell_readers(&key, None, running);
    }

    /// `by` changed the key.
    pub(crate) fn invalidate(&mut self, key: &Bytes, by: Option<ClientId>) {
        let trackers = &mut self.state.trackers;
        for &id in trackers.broadcast_to.keys() {
            let Some(tracking) = &self.state.clients[&id].tracking else { continue };
            // One client's prefixes never overlap, so only the nearest one can fit.
            let nearest = tracking.prefixes.ending_at(key).next_back();
            if let Some((prefix, ())) = nearest.filter(|(prefix, ())| key.starts_with(prefix))
                && !(tracking.noloop && by == Some(id))
                && trackers.unsent.get_or_default(&(id, prefix.clone())).insert(key.clone(), ()).is_none()
            {
                trackers.unsent_bytes += key_size(key);
            }
        }
        if !trackers.readers.is_empty() {
            self.tell_readers(key, by, by);
        }
        while self.state.trackers.unsent_bytes > limits::TRACKED_BYTES {
            self.send_a_broadcast(by);
        }
    }

    /// After a flush, every tracking client is told to drop all that it has.
    pub(crate) fn invalidate_all(&mut self) {
        let trackers = &mut self.state.trackers;
        (trackers.readers, trackers.readers_bytes) = Default::default();
        for id in self.state.clients.keys().copied().collect::<Vec<_>>() {
            self.send_invalidation(id, Reply::Nil, None);
        }
    }

    /// Sends what BCAST clients have coming, and returns whether there was anything.
    pub(crate) fn step_broadcasts(&mut self) -> bool {
        self.state.trackers.has_unsent().then(|| self.send_a_broadcast(None)).is_some()
    }

    fn send_a_broadcast(&mut self, running: Option<ClientId>) {
        let Some(((id, _), keys)) = self.state.trackers.unsent.pop_first() else { return };
        let size: u64 = keys.keys().map(key_size).sum();
        self.state.trackers.unsent_bytes -= size;
        self.charge_bytes(size as usize);
        self.send_invalidation(id, Reply::array(keys.keys()), running);
    }

    fn tell_readers(&mut self, key: &Bytes, changed_by: Option<ClientId>, running: Option<ClientId>) {
        for &id in self.state.trackers.take_readers(key).keys() {
            let tracking = self.state.clients.get(&id).and_then(|client| client.tracking.as_ref());
            let is_own_change = changed_by == Some(id);
            if tracking
                .is_some_and(|tracking| tracking.prefixes.is_empty() && !(tracking.noloop && is_own_change))
            {
                self.charge_bytes(key.len());
                self.send_invalidation(id, Reply::array([key]), running);
            }
        }
    }

    /// RESP2 has no pushes, so there the news can only go to another connection, dressed as a message.
    fn send_invalidation(&mut self, id: ClientId, keys: Reply, by: Option<ClientId>) {
        let clients = &mut self.state.clients;
        let Some(tracking) = clients.get(&id).and_then(|client| client.tracking.as_ref()) else { return };
        let redirect = tracking.redirect;
        let receiver = redirect.unwrap_or(id);
        let (receiver, push) = match clients.get(&receiver) {
            Some(client) if client.protocol == Protocol::Resp3 => (client, vec!["invalidate".into(), keys]),
            Some(client) if redirect.is_some() && client.is_in_subscribed_mode() => {
                (client, vec!["message".into(), "__redis__:invalidate".into(), keys])
            }
            Some(_) => return,
            None => {
                let Some(client) = clients.get_mut(&id) else { return };
                client.tracking.get_or_insert_default().is_redirect_broken = true;
                if client.protocol == Protocol::Resp2 {
                    return;
                }
                (&*client, vec!["tracking-redir-broken".into(), receiver.into()])
            }
        };
        self.outbox.push(receiver, &Reply::Push(push), by);
    }
}
