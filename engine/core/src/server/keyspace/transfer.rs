//! Giving a value another name or database, with its deadline, as RENAME, MOVE and COPY do.

use super::write::Change;
use super::{DbKey, EventClasses};
use crate::Bytes;
use crate::server::context::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Rename,
    Move,
    Copy,
}

impl Context<'_> {
    /// Replaces whatever `target` holds. Redis then calls the target both `new` and `overwritten`.
    pub fn transfer(&mut self, how: Transfer, source: &Bytes, (db, target): &DbKey) {
        let (departure, arrival) = match how {
            Transfer::Rename => (Some("rename_from"), "rename_to"),
            Transfer::Move => (Some("move_from"), "move_to"),
            Transfer::Copy => (None, "copy_to"),
        };
        let Some(mut entry) = self.database().get(source).cloned() else { return };
        entry.used_at = self.now();
        let type_name = entry.value.type_name();
        let old = self.server.state.keyspace.db_mut(*db).insert(target, entry);
        self.in_db(*db, |ctx| ctx.notify(EventClasses::NEW, "new", target));
        if let Some(event) = departure {
            self.server.state.keyspace.db_mut(self.db).remove(source);
            self.record(source, Change::new(EventClasses::GENERIC, event, 0));
        }
        self.in_db(*db, |ctx| {
            ctx.record(target, Change::new(EventClasses::GENERIC, arrival, 1).creating(old.is_none()));
            if let Some(old) = old {
                ctx.notify_overwritten(target, old.value.type_name() != type_name);
            }
        });
    }
}
