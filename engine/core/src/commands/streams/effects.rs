//! What reading and claiming do to a group hangs on the time, so their effects state the outcome.

use crate::commands::prelude::*;
use crate::value::stream::{Group, StreamId};

/// Gathers effects while a group is being edited.
pub struct GroupEffects<'a> {
    key: &'a Bytes,
    name: &'a Bytes,
    /// How the command spelt the ID that it is dealing with, if it named that.
    pub spelling: Option<&'a Bytes>,
    /// Absent if nobody wants them.
    gathered: Option<Vec<Vec<Bytes>>>,
}

impl<'a> GroupEffects<'a> {
    pub fn new(ctx: &Context, key: &'a Bytes, name: &'a Bytes) -> Self {
        Self { key, name, spelling: None, gathered: ctx.wants_effects().then(Vec::new) }
    }

    pub fn is_empty(&self) -> bool {
        self.gathered.as_ref().is_none_or(Vec::is_empty)
    }

    /// A pending entry as it stands now. Where the stream no longer has the entry, this takes it off the list.
    pub fn pending(&mut self, group: &Group, id: StreamId, last_delivered: StreamId) {
        let Some(gathered) = &mut self.gathered else { return };
        let Some(pending) = group.pending().get(&id) else { return };
        let owner = pending.owner.clone().unwrap_or_default();
        let id = self.spelling.cloned().unwrap_or_else(|| id.to_string().into());
        let options =
            words!["TIME", pending.delivered_at, "RETRYCOUNT", pending.deliveries, "FORCE", "JUSTID"];
        let mut words = words!["XCLAIM", self.key, self.name, owner, "0", id; options];
        words.extend(words!["LASTID", last_delivered.to_string()]);
        gathered.push(words);
    }

    /// How far the group has read.
    pub fn position(&mut self, group: &Group) {
        let Some(gathered) = &mut self.gathered else { return };
        let (id, read) =
            (group.last_delivered.to_string(), group.entries_read.map_or(-1, |read| read as i64));
        gathered.push(words!["XGROUP", "SETID", self.key, self.name, id, "ENTRIESREAD", read]);
    }

    pub fn new_consumer(&mut self, consumer: &Bytes) {
        let Some(gathered) = &mut self.gathered else { return };
        gathered.push(words!["XGROUP", "CREATECONSUMER", self.key, self.name, consumer]);
    }

    /// They take the place of the command, even if there are none.
    pub fn send(self, ctx: &mut Context) {
        ctx.withhold_effect();
        self.gathered.into_iter().flatten().for_each(|words| ctx.effect(|_| words));
    }
}
