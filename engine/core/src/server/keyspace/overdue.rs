//! What comes due during CLIENT PAUSE is hidden from readers, but stays stored until the pause ends.
//!
//! Nothing writes during a pause. So readers get a copy of the keys from which each overdue thing is taken
//! in silence, and lookups still need not check deadlines. Afterwards it expires in the usual way.

use super::{Database, Edit, Keyspace};
use crate::server::context::Context;
use crate::{Bytes, State};

impl State {
    /// The keys as commands see them.
    pub(crate) fn visible_keys(&self) -> &Keyspace {
        self.pause.as_ref().and_then(|pause| pause.visible.as_ref()).unwrap_or(&self.keyspace)
    }
}

impl Context<'_> {
    /// As [`Self::database`], with what is overdue. Redis shows that to a few commands, such as DBSIZE.
    pub fn stored_database(&self) -> &Database {
        self.server.state.keyspace.db(self.db)
    }

    /// Takes the place of [`Self::expire`] during a pause. A hash stays, even if no field of it is left.
    pub fn hide_overdue(&mut self, key: &Bytes) {
        let is_whole_key = self.expires_at(key).is_some_and(|at| at <= self.now());
        let State { pause, keyspace, clock, config, random, .. } = &mut self.server.state;
        let Some(pause) = pause else { return };
        let visible = pause.visible.get_or_insert_with(|| keyspace.clone()).db_mut(self.db);
        if is_whole_key {
            visible.remove(key);
            self.break_watches(key, "expired");
        } else {
            visible.modify(key, |entry| {
                entry.value.expire_parts(&mut Edit::new(clock.now, config, random, entry.value.events()))
            });
        }
    }
}
