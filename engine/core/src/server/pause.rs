//! CLIENT PAUSE: commands are left unread until the pause ends.

use super::Server;
use crate::table::{Flags, Request};
use crate::{ClientId, Millis};

#[derive(Clone, Debug, Default)]
pub struct Pause {
    pub until: Millis,
    /// Otherwise only writes wait.
    stops_all: bool,
    /// In the order that they were stopped.
    stopped: Vec<ClientId>,
}

impl Server {
    /// A second pause can only make the first longer or stricter.
    pub(crate) fn pause(&mut self, until: Millis, stops_all: bool) {
        let pause = self.state.pause.get_or_insert_default();
        pause.until = pause.until.max(until);
        pause.stops_all |= stops_all;
    }

    pub(crate) fn unpause(&mut self) {
        for id in self.state.pause.take().unwrap_or_default().stopped {
            if let Some(client) = self.state.clients.get_mut(&id) {
                client.is_paused = false;
                self.schedule(id);
            }
        }
    }

    /// Gives the request back if it need not wait.
    pub(super) fn hold_if_paused(&mut self, id: ClientId, request: Request) -> Option<Request> {
        let (Some(pause), Some(client)) = (&mut self.state.pause, self.state.clients.get_mut(&id)) else {
            return Some(request);
        };
        if !pause.stops_all
            && !client.effects_of(request.command).intersects(Flags::WRITE | Flags::MAY_REPLICATE)
        {
            return Some(request);
        }
        pause.stopped.push(id);
        client.is_paused = true;
        client.input.put_back(request.argv);
        None
    }
}
