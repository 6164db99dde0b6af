//! What the handler of a control command works with: one about connections, transactions, pub/sub, scripts or the
//! server itself.
//!
//! It may read any of the state, but changes it only through named operations. Those on connections and settings are
//! here. The others stand beside what they change, as in `pubsub.rs` and `disk/`.

use std::ops::{Deref, DerefMut};

use super::State;
use super::context::Context;
use crate::activity::slow::SlowCommands;
use crate::client::{Client, Link};
use crate::error::Result;
use crate::event::TransactionOutcome;
use crate::stats::Stats;
use crate::{Bytes, ClientId};

pub struct ControlContext<'a>(pub(super) Context<'a>);

impl<'a> Deref for ControlContext<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        &self.0
    }
}

impl DerefMut for ControlContext<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl ControlContext<'_> {
    pub fn state(&self) -> &State {
        &self.server.state
    }

    pub fn stats(&mut self) -> &mut Stats {
        &mut self.server.state.stats
    }

    pub fn slow_commands(&mut self) -> &mut SlowCommands {
        &mut self.server.state.slow
    }

    /// The client that sent the command.
    pub fn client(&mut self) -> &mut Client {
        let id = self.client_id();
        self.server.client(id)
    }

    /// Changes one of the client's names, unless there is no room for the new one.
    pub fn rename(&mut self, which: fn(&mut Client) -> &mut Bytes, new: Bytes) -> Result<()> {
        let (before, after) = (which(self.client()).len() as u64, new.len() as u64);
        let state = &mut self.server.state;
        state.check_room_for_names(after.saturating_sub(before))?;
        state.name_bytes = state.name_bytes - before + after;
        *which(self.client()) = new;
        Ok(())
    }

    /// Drops the client's queued commands, if it has any, and its watches.
    pub fn discard(&mut self) {
        let id = self.client_id();
        self.server.end_transaction(id, TransactionOutcome::Discarded);
    }

    /// Returns false if the client is a monitor already.
    pub fn start_monitoring(&mut self) -> bool {
        let (id, monitors) = (self.client_id(), &mut self.server.state.monitors);
        (!monitors.contains(&id)).then(|| monitors.push(id)).is_some()
    }

    /// Ends the client's subscriptions, tracking and monitoring.
    pub fn stop_pushes(&mut self) {
        let id = self.client_id();
        self.server.stop_pushes(id);
    }

    /// A client that closes itself still gets its reply.
    pub fn close(&mut self, id: ClientId) {
        if id == self.client_id() { self.client().link = Link::Closing } else { self.server.close(id) }
    }
}
