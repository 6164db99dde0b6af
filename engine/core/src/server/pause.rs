//! CLIENT PAUSE: commands are left unread until the pause ends, and the data stays exactly as it is.

use borsh::{BorshDeserialize, BorshSerialize};

use super::{ControlContext, Server, State};
use crate::table::{Flags, Request};
use crate::{ClientId, Millis};

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Pause {
    /// It is 0 if only a failover holds writes back, for as long as that takes.
    until: Millis,
    /// Otherwise only writes wait.
    stops_all: bool,
    /// In the order that they were stopped.
    stopped: Vec<ClientId>,
}

impl State {
    pub(super) fn end_of_pause(&self) -> Option<Millis> {
        self.pause
            .as_ref()
            .map(|pause| pause.until)
            .filter(|&at| at > 0 || self.replication.failover.is_none())
    }

    /// Whether a command with these effects has to wait.
    pub(crate) fn is_paused_for(&self, effects: Flags) -> bool {
        let may_write = effects.intersects(Flags::WRITE | Flags::MAY_REPLICATE);
        self.pause.as_ref().is_some_and(|pause| pause.stops_all || may_write)
    }
}

impl ControlContext<'_> {
    /// A second pause can only make the first longer or stricter.
    pub fn pause(&mut self, until: Millis, stops_all: bool) {
        let (now, pause) = (self.now(), self.server.state.pause.get_or_insert_default());
        pause.stops_all = stops_all || (pause.stops_all && pause.until > now);
        pause.until = pause.until.max(until);
    }

    pub fn unpause(&mut self) {
        self.server.unpause();
    }
}

impl Server {
    /// Makes the pause's end the next deadline. The rest of a transaction must not see what is overdue.
    fn unpause(&mut self) {
        let Some(pause) = &mut self.state.pause else { return };
        pause.until = self.state.clock.now;
        for id in std::mem::take(&mut pause.stopped) {
            if let Some(client) = self.state.clients.get_mut(&id) {
                client.is_paused = false;
                self.schedule(id);
            }
        }
    }

    pub(super) fn end_pause(&mut self) {
        self.unpause();
        self.state.pause = self.state.replication.failover.as_ref().map(|_| Pause::default());
        self.state.stop_hiding_if_done();
        self.state.replication.is_stirred = true;
    }

    pub(super) fn end_pause_for_failover(&mut self) {
        if self.state.end_of_pause() == Some(0) {
            self.unpause();
        }
    }

    /// Gives the request back to its client, to be read again after the pause.
    pub(crate) fn hold(&mut self, id: ClientId, request: Request) {
        self.state.pause.as_mut().expect("only a pause holds commands").stopped.push(id);
        let client = self.client(id);
        client.is_paused = true;
        client.input.put_back(request.argv);
    }
}
