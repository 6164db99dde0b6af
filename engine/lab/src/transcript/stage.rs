//! Plays transcripts on our own engine.

use std::collections::BTreeMap;

use resplay_core::snapshot::ScriptPhase;
use resplay_core::{Activity, Bytes, ClientId, Millis, Options, Output, Server, encode_request};

use super::{Received, Settled, Stage, Until};

/// 15 January 2027, 08:00 UTC.
const START: Millis = 1_800_000_000_000;
const SLICE: u64 = 100_000;
const MOST_SLICES: usize = 3000;

pub struct LabStage {
    server: Server,
    now: Millis,
    clients: BTreeMap<String, ClientId>,
}

impl Default for LabStage {
    fn default() -> Self {
        let server = Server::new(Options { seed: 0, now: START, script_ceiling: Some(60_000) });
        Self { server, now: START, clients: BTreeMap::new() }
    }
}

impl Stage for LabStage {
    fn send(&mut self, client: &str, command: &[Bytes]) -> Result<(), String> {
        let id = *self.clients.entry(client.into()).or_insert_with(|| self.server.connect());
        self.server.receive(id, &encode_request(command));
        Ok(())
    }

    fn disconnect(&mut self, client: &str) -> Result<(), String> {
        if let Some(id) = self.clients.remove(client) {
            self.server.disconnect(id);
        }
        Ok(())
    }

    fn wait(&mut self, span: Millis) -> Result<(), String> {
        self.now += span;
        self.server.set_time(self.now);
        Ok(())
    }

    fn fresh(&mut self) -> Result<(), String> {
        *self = Self::default();
        Ok(())
    }

    fn settle(&mut self, until: Until) -> Result<Settled, String> {
        let is_busy = |server: &Server| {
            server.snapshot().script.is_some_and(|script| script.phase != ScriptPhase::UnderBudget)
        };
        let mut busy_slices = 0;
        (0..MOST_SLICES)
            .find(|_| {
                let is_idle = self.server.run(SLICE) == Activity::Idle;
                busy_slices += usize::from(until == Until::Busy && is_busy(&self.server));
                is_idle || busy_slices > 1
            })
            .ok_or("the script does not end: put `@until busy` after this step")?;
        let mut settled = Settled { received: Vec::new(), is_busy: is_busy(&self.server) };
        let mut closed = Vec::new();
        while let Some(output) = self.server.poll() {
            let (id, received) = match output {
                Output::Reply { client, bytes } | Output::Push { client, bytes } => {
                    (client, Received::Frames(bytes))
                }
                Output::Closed { client } => (client, Received::Closed),
                Output::Shutdown => {
                    self.clients.extend(closed.drain(..).map(|name| (name, self.server.connect())));
                    continue;
                }
                Output::Event(_) => continue,
            };
            let Some(name) = self.clients.iter().find(|(_, own)| **own == id).map(|(name, _)| name.clone())
            else {
                continue;
            };
            if received == Received::Closed {
                self.clients.remove(&name);
                closed.push(name.clone());
            }
            settled.received.push((name, received));
        }
        Ok(settled)
    }
}
