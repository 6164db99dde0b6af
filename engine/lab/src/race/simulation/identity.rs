//! When two points of a race are the same: whatever can follow one can follow the other, and ends the same way.

use std::hash::Hash;
use std::mem::discriminant;

use resplay_core::Fingerprint;

use super::{COPIED_BYTES_PER_FUEL, Phase, Simulation};
use crate::race::access::Sight;
use crate::race::{Next, limits};

pub struct Identity {
    pub digest: [u8; 20],
    /// Twins can trade places, so the digest lists the clients in an order of its own. This is each one's place in it.
    pub places: [u8; limits::CLIENTS],
}

impl Simulation {
    /// There is none once the race has shown that it can tell any two points apart.
    pub fn identity(&mut self) -> Option<Identity> {
        let servers = 0..self.server_count();
        let bytes = servers.clone().map(|server| self.server(server).data_bytes()).sum::<u64>()
            + self.database.bytes();
        if bytes > limits::COMPARED_BYTES
            || !servers.clone().all(|server| self.server_mut(server).has_fingerprint())
        {
            self.observer.sight = Sight::Everything;
        }
        let Sight::Data(details) = self.observer.sight else { return None };
        let mut whole = Fingerprint(Vec::with_capacity(256));
        // With the steps in it, no point can follow itself, and all ways to a point are equally long.
        (self.steps, &self.database.rows, self.condition.counts_reads.then_some(self.database.reads))
            .hash(&mut whole);
        for server in servers.map(|server| self.server(server)) {
            server.fingerprint_data(details, &mut whole);
            server.fingerprint_common(&mut whole);
            if self.may_restart() {
                server.fingerprint_disk(details, &mut whole);
            }
        }
        if self.servers.is_some() {
            self.fingerprint_network(&mut whole);
        }

        let clients: Vec<_> = (0..self.clients.len()).map(|client| self.fingerprint_of(client)).collect();
        let (mut places, mut order) = ([0; limits::CLIENTS], [0; limits::CLIENTS]);
        for (client, own) in clients.iter().enumerate() {
            let place = clients.iter().zip(0..).filter(|&other| other < (own, client)).count();
            (places[client], order[place]) = (place as u8, client);
        }
        order[..clients.len()].iter().for_each(|&client| clients[client].0.hash(&mut whole));
        self.fuel_used += whole.0.len() as u64 / COPIED_BYTES_PER_FUEL;
        Some(Identity { digest: whole.digest(), places })
    }

    fn fingerprint_network(&self, out: &mut Fingerprint) {
        (self.situation, self.now, self.network.next_deadline()).hash(out);
        for server in 0..self.server_count() {
            (self.server(server).is_down(), self.waiting_for(server)).hash(out);
            self.server(server).fingerprint_replication(out);
        }
    }

    fn fingerprint_of(&self, client: usize) -> Fingerprint {
        let (state, mut out) = (self.clients[client], Fingerprint(Vec::with_capacity(64)));
        (state.memo, discriminant(&state.phase), self.next(client).map(discriminant)).hash(&mut out);
        if matches!(state.phase, Phase::Finished | Phase::Gone) {
            if self.condition.sees_results {
                self.result(client).hash(&mut out);
            }
            return out;
        }
        state.node.hash(&mut out);
        if let (Phase::Ready { since }, Some(Next::Sleep(span))) = (state.phase, self.next(client)) {
            self.now.max(since + span).hash(&mut out);
        }
        for open in self.connections.iter().filter(|open| open.client == client) {
            (open.number, open.server, open.is_broken).hash(&mut out);
            self.server(open.server).fingerprint_connection(open.id, &mut out);
        }
        out
    }
}
