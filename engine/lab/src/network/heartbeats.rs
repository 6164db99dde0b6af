//! Linked servers ping each other every second. They rest while no client does anything, so that a year passes quickly.

use resplay_core::Millis;

use super::Network;

/// Long enough for a link to time out, and for the replica to synchronize again.
const AWAKE_MILLIS: Millis = 3 * 60_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Heartbeats {
    /// No server has dialled yet.
    #[default]
    Unused,
    Until(Millis),
    Resting,
    Off,
}

impl Heartbeats {
    pub fn end(self) -> Option<Millis> {
        if let Self::Until(end) = self { Some(end) } else { None }
    }
}

impl Network {
    /// From now on there are no pings, and no link times out.
    pub fn rest_for_good(&mut self) {
        self.rest_heartbeats(Heartbeats::Off);
    }

    pub(super) fn rest_heartbeats(&mut self, how: Heartbeats) {
        self.shared.heartbeats = how;
        self.nodes.iter_mut().for_each(|node| node.server.rest_heartbeats(true));
    }

    pub(super) fn start_heartbeats(&mut self) {
        if self.shared.heartbeats == Heartbeats::Unused {
            self.shared.heartbeats = Heartbeats::Until(self.now() + AWAKE_MILLIS);
        }
    }

    pub(super) fn wake_heartbeats(&mut self) {
        match self.shared.heartbeats {
            Heartbeats::Unused | Heartbeats::Off => return,
            Heartbeats::Resting => self.nodes.iter_mut().for_each(|node| node.server.rest_heartbeats(false)),
            Heartbeats::Until(_) => {}
        }
        self.shared.heartbeats = Heartbeats::Until(self.now() + AWAKE_MILLIS);
    }
}
