//! What can happen next in a schedule: a client moves, or something happens to a server.

use super::limits::{CLIENTS, SERVERS};
use crate::network::{FIRST_PORT, Port};

/// A race knows its servers by their places.
pub fn port_of(server: usize) -> Port {
    FIRST_PORT + server as Port
}

/// Each has the place of its client or server. A schedule lists them by [`Self::number`], and a set of them has a
/// bit for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Client(usize),
    /// Only faults are left to happen, and none does.
    End,
    /// This replica gets the oldest thing that its primary has sent.
    Deliver(usize),
    /// This replica takes the place of a primary that is down.
    Promote(usize),
    Crash(usize),
    Restart(usize),
}

const OF_A_SERVER: [fn(usize) -> Move; 4] = [Move::Deliver, Move::Promote, Move::Crash, Move::Restart];

impl Move {
    pub fn numbered(number: usize) -> Option<Self> {
        match number {
            ..CLIENTS => Some(Self::Client(number)),
            CLIENTS => Some(Self::End),
            _ => {
                let rank = number - CLIENTS - 1;
                Some(OF_A_SERVER.get(rank / SERVERS)?(rank % SERVERS))
            }
        }
    }

    pub fn number(self) -> usize {
        let (kind, server) = match self {
            Self::Client(client) => return client,
            Self::End => return CLIENTS,
            Self::Deliver(server) => (0, server),
            Self::Promote(server) => (1, server),
            Self::Crash(server) => (2, server),
            Self::Restart(server) => (3, server),
        };
        CLIENTS + 1 + kind * SERVERS + server
    }

    pub fn bit(self) -> u64 {
        1 << self.number()
    }
}
