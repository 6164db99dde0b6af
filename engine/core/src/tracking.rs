//! Client-side caching: the server tells a client when a key that it may have cached changes.
//!
//! As in Redis, keys are tracked by name alone, whatever their database.

use crate::protocol::{Protocol, Reply};
use crate::shared::SortedMap;
use crate::table::{Flags, Request};
use crate::{Bytes, ClientId, Dict, Server, State};

const FUEL_PER_FORGOTTEN_KEY: u64 = 20;

/// What one client asked for with CLIENT TRACKING.
#[derive(Clone, Debug, Default)]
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

#[derive(Clone, Debug, Default)]
pub struct Trackers {
    /// Who has read each key since it last changed. Clients that left or stopped tracking are not cleared out.
    pub readers: Dict<Bytes, SortedMap<ClientId>>,
    pub broadcast_to: SortedMap<ClientId>,
    /// The keys that changed during this command, for each client and prefix.
    unsent: SortedMap<(ClientId, Bytes), SortedMap<Bytes>>,
}

impl Trackers {
    pub fn has_unsent(&self) -> bool {
        !self.unsent.is_empty()
    }
}

impl State {
    /// Redis heeds `tracking-table-max-keys` only while some client has tracking on.
    pub(crate) fn tracks_too_many_keys(&self) -> bool {
        (1..self.trackers.readers.len() as u64).contains(&self.config.tracking_table_max_keys)
            && self.clients.values().any(|client| client.tracking.is_some())
    }
}

impl Server {
    pub(crate) fn stop_tracking(&mut self, id: ClientId) {
        self.client(id).tracking = None;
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
            self.state.trackers.readers.entry(argv[at].clone()).or_default().insert(id, ());
        }
    }

    /// Invalidates one key early if too many are tracked, and returns whether it did. As in Redis this comes
    /// between commands, so a transaction or script can go over the limit, and NOLOOP does not silence it.
    pub(crate) fn step_tracking_limit(&mut self) -> bool {
        let state = &mut self.state;
        if !state.tracks_too_many_keys() {
            return false;
        }
        state.fuel_used += FUEL_PER_FORGOTTEN_KEY;
        let readers = &state.trackers.readers;
        let key = readers.keys()[state.random.below(readers.len())].clone();
        self.tell_readers(&key, None);
        true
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
            {
                trackers.unsent.get_or_default(&(id, prefix.clone())).insert(key.clone(), ());
            }
        }
        if !trackers.readers.is_empty() {
            self.tell_readers(key, by);
        }
    }

    /// After a flush, every tracking client is told to drop all that it has.
    pub(crate) fn invalidate_all(&mut self) {
        self.state.trackers.readers.clear();
        for id in self.state.clients.keys().copied().collect::<Vec<_>>() {
            self.send_invalidation(id, Reply::Nil, None);
        }
    }

    /// Sends what BCAST clients have coming, and returns whether there was anything.
    pub(crate) fn step_broadcasts(&mut self) -> bool {
        let Some(((id, _), keys)) = self.state.trackers.unsent.pop_first() else { return false };
        self.send_invalidation(id, Reply::array(keys.keys()), None);
        true
    }

    fn tell_readers(&mut self, key: &Bytes, by: Option<ClientId>) {
        for &id in self.state.trackers.readers.swap_remove(key).unwrap_or_default().keys() {
            let tracking = self.state.clients.get(&id).and_then(|client| client.tracking.as_ref());
            let is_own_change = by == Some(id);
            if tracking
                .is_some_and(|tracking| tracking.prefixes.is_empty() && !(tracking.noloop && is_own_change))
            {
                self.send_invalidation(id, Reply::array([key]), by);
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
