//! Taking all of a server's data at once, and putting other data in its place.

use std::rc::Rc;

use super::context::Context;
use super::keyspace::DATABASES;
use super::{Server, State};
use crate::rdb::Dataset;
use crate::{ClientId, Event};

impl State {
    pub fn dataset(&self) -> Dataset {
        Dataset { keyspace: self.keyspace.clone(), libraries: Rc::clone(&self.sources.libraries) }
    }
}

impl Server {
    pub fn dataset(&self) -> Dataset {
        self.state.dataset()
    }

    /// As if the user's file had been the server's own `dump.rdb`, except that clients stay.
    pub fn adopt_snapshot(&mut self, dataset: Dataset) {
        self.break_history();
        self.replace_data(dataset, None);
        self.outbox.emit(|| Event::SnapshotLoaded);
    }

    /// Clients see it as they see SWAPDB, and the disk gets it too. No script or transaction may be running.
    pub fn replace_data(&mut self, dataset: Dataset, by: Option<ClientId>) {
        let old = std::mem::replace(&mut self.state.keyspace, dataset.keyspace);
        self.state.sources.libraries = dataset.libraries;
        self.machines.forget_libraries();
        self.state.store_replaced_data();
        for db in 0..DATABASES {
            if !(old.db(db).entries().is_empty() && self.state.keyspace.db(db).entries().is_empty()) {
                Context { by, ..Context::of_server(self, db) }.record_replacement(old.db(db));
            }
        }
        self.invalidate_all();
        self.serve_ready_keys();
    }
}
