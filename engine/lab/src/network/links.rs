//! The connections between servers, what is on its way over each, and how each pair is linked.

use std::collections::VecDeque;
use std::rc::Rc;

use resplay_core::{ClientId, Millis};

use super::Port;

/// A connection breaks once more than this waits in one direction, as at Redis's limit for a replica's output buffer.
const MOST_WAITING_BYTES: u64 = 256 << 20;
/// Roughly what a packet takes besides its bytes.
const BYTES_PER_PACKET: u64 = 64;
const LISTENER: usize = 1;

/// It belongs to a pair of servers, and so outlives their connections.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Link {
    pub delay: Millis,
    pub flow: Flow,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Open,
    /// What the server that was dialled says is handed over only on request.
    Held,
    /// Nothing passes, and neither side is told.
    Cut,
}

#[derive(Clone)]
pub enum Packet {
    Open,
    Bytes(Rc<[u8]>),
    Close,
}

impl Packet {
    fn size(&self) -> u64 {
        BYTES_PER_PACKET + if let Self::Bytes(bytes) = self { bytes.len() as u64 } else { 0 }
    }
}

#[derive(Clone, Default)]
struct End {
    port: Port,
    /// A listener has none before it has accepted.
    client: Option<ClientId>,
    is_closed: bool,
    /// Each with the time that it was sent.
    sent: VecDeque<(Millis, Packet)>,
    sent_bytes: u64,
    /// How many of them may pass although the link is held.
    released: usize,
}

impl End {
    fn send(&mut self, now: Millis, packet: Packet) {
        self.sent_bytes += packet.size();
        self.sent.push_back((now, packet));
    }

    fn lose_sent(&mut self) {
        (self.sent, self.sent_bytes, self.released) = Default::default();
    }
}

/// Names an end until a connection is added or removed.
#[derive(Clone, Copy)]
pub struct Place {
    connection: usize,
    side: usize,
}

impl Place {
    fn opposite(self) -> Self {
        Self { side: 1 - self.side, ..self }
    }
}

#[derive(Clone, Default)]
pub struct Links {
    /// Those that are not as new, by their ports in rising order.
    changed: Vec<([Port; 2], Link)>,
    /// The dialler's end, and the listener's.
    connections: Vec<[End; 2]>,
}

fn in_order([first, second]: [Port; 2]) -> [Port; 2] {
    [first.min(second), first.max(second)]
}

impl Links {
    pub fn between(&self, ports: [Port; 2]) -> Link {
        self.changed.iter().find(|(pair, _)| *pair == in_order(ports)).map(|it| it.1).unwrap_or_default()
    }

    pub fn set(&mut self, ports: [Port; 2], link: Link) {
        self.changed.retain(|(pair, _)| *pair != in_order(ports));
        self.changed.extend((link != Link::default()).then_some((in_order(ports), link)));
    }

    pub fn forget(&mut self, port: Port) {
        self.changed.retain(|(pair, _)| !pair.contains(&port));
    }

    pub fn bytes(&self) -> u64 {
        self.connections.iter().flatten().map(|end| end.sent_bytes).sum()
    }

    pub fn dial(&mut self, from: Port, client: ClientId, to: Port, now: Millis) {
        let mut dialler = End { port: from, client: Some(client), ..End::default() };
        dialler.send(now, Packet::Open);
        self.connections.push([dialler, End { port: to, ..End::default() }]);
    }

    pub fn accept(&mut self, place: Place, client: ClientId) {
        self.end_mut(place).client = Some(client);
    }

    pub fn place_of(&self, client: ClientId) -> Option<Place> {
        self.places().find(|&place| self.end(place).client == Some(client))
    }

    /// Returns whether there was room.
    pub fn send(&mut self, from: Place, bytes: &[u8], now: Millis) -> bool {
        let has_room = self.end(from).sent_bytes <= MOST_WAITING_BYTES;
        if has_room && !bytes.is_empty() && !self.end(from.opposite()).is_closed {
            self.end_mut(from).send(now, Packet::Bytes(bytes.into()));
        }
        has_room
    }

    /// What that end sent still arrives, unless the link keeps it waiting.
    pub fn close(&mut self, place: Place, now: Millis) {
        let is_stuck = self.link_of(place).flow != Flow::Open;
        let other = self.end_mut(place.opposite());
        other.lose_sent();
        if other.is_closed || other.client.is_none() {
            self.connections.remove(place.connection);
            return;
        }
        let end = self.end_mut(place);
        if is_stuck {
            end.lose_sent();
        }
        end.is_closed = true;
        end.send(now, Packet::Close);
    }

    /// Drops the bytes that have left `port` and not arrived.
    pub fn lose_sent_by(&mut self, port: Port) {
        let ends = self.connections.iter_mut().flatten();
        ends.filter(|end| end.port == port && !end.is_closed).for_each(End::lose_sent);
    }

    /// Lets so many of the oldest pieces through a held link.
    pub fn release(&mut self, from: Port, to: Port, count: usize) {
        for [dialler, listener] in &mut self.connections {
            if (listener.port, dialler.port) == (from, to) && !listener.is_closed {
                listener.released = listener.released.saturating_add(count).min(listener.sent.len());
            }
        }
    }

    pub fn next_arrival(&self) -> Option<Millis> {
        self.next_sender().map(|(time, _)| time)
    }

    /// Takes the packet that arrives next. It comes with the end that it is for, and that end's port and client.
    pub fn take_next(&mut self) -> Option<(Packet, Place, Port, Option<ClientId>)> {
        let (_, from) = self.next_sender()?;
        let end = self.end_mut(from);
        let (_, packet) = end.sent.pop_front()?;
        end.sent_bytes -= packet.size();
        end.released = end.released.saturating_sub(1);
        let to = self.end(from.opposite());
        Some((packet, from.opposite(), to.port, to.client))
    }

    /// Each piece with the time that it was sent.
    pub fn waiting(&self, from: Port, to: Port) -> impl Iterator<Item = (Millis, &[u8])> {
        let places = self.places().filter(move |&place| self.ports_of(place) == [from, to]);
        places.flat_map(|place| &self.end(place).sent).filter_map(|(time, packet)| match packet {
            Packet::Bytes(bytes) => Some((*time, &**bytes)),
            Packet::Open | Packet::Close => None,
        })
    }

    fn next_sender(&self) -> Option<(Millis, Place)> {
        let arrival = |place: Place| {
            let end = self.end(place);
            let ((time, packet), link) = (end.sent.front()?, self.link_of(place));
            let passes = match link.flow {
                Flow::Open => true,
                Flow::Held => place.side != LISTENER || end.released > 0 || matches!(packet, Packet::Close),
                Flow::Cut => false,
            };
            passes.then_some((time + link.delay, place))
        };
        self.places().filter_map(arrival).min_by_key(|(time, _)| *time)
    }

    fn places(&self) -> impl Iterator<Item = Place> + use<> {
        (0..self.connections.len() * 2).map(|at| Place { connection: at / 2, side: at % 2 })
    }

    fn ports_of(&self, place: Place) -> [Port; 2] {
        [self.end(place).port, self.end(place.opposite()).port]
    }

    fn link_of(&self, place: Place) -> Link {
        self.between(self.ports_of(place))
    }

    fn end(&self, place: Place) -> &End {
        &self.connections[place.connection][place.side]
    }

    fn end_mut(&mut self, place: Place) -> &mut End {
        &mut self.connections[place.connection][place.side]
    }
}
