//! The connected clients, in the order of their ids.

use std::cell::Cell;
use std::ops::Index;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::ClientId;
use crate::client::Client;

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Clients {
    /// Boxed, so that closing one moves little.
    all: Vec<(ClientId, Box<Client>)>,
    /// The place that was last asked for. One command asks for its client about a dozen times.
    last_place: Cell<usize>,
}

impl Clients {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn keys(&self) -> impl Iterator<Item = &ClientId> {
        self.all.iter().map(|(id, _)| id)
    }

    pub fn values(&self) -> impl Iterator<Item = &Client> {
        self.all.iter().map(|(_, client)| &**client)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Client> {
        self.all.iter_mut().map(|(_, client)| &mut **client)
    }

    pub fn get(&self, id: &ClientId) -> Option<&Client> {
        Some(&self.all[self.place_of(*id)?].1)
    }

    pub fn get_mut(&mut self, id: &ClientId) -> Option<&mut Client> {
        let place = self.place_of(*id)?;
        Some(&mut self.all[place].1)
    }

    /// Its id must be the highest yet.
    pub fn push(&mut self, client: Client) {
        self.all.push((client.id, Box::new(client)));
    }

    pub fn remove(&mut self, id: &ClientId) -> Option<Box<Client>> {
        Some(self.all.remove(self.place_of(*id)?).1)
    }

    #[inline(always)]
    fn place_of(&self, id: ClientId) -> Option<usize> {
        let last = self.last_place.get();
        if self.all.get(last).is_some_and(|(other, _)| *other == id) { Some(last) } else { self.search(id) }
    }

    fn search(&self, id: ClientId) -> Option<usize> {
        let place = self.all.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        self.last_place.set(place);
        Some(place)
    }
}

impl Index<&ClientId> for Clients {
    type Output = Client;

    fn index(&self, id: &ClientId) -> &Client {
        self.get(id).expect("the client is connected")
    }
}
