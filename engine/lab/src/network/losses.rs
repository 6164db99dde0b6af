//! Finds the writes that a client was told had succeeded, and that a failover or a full synchronization then took away.
//!
//! No reply depends on any of this.

use std::collections::VecDeque;
use std::rc::Rc;

use resplay_core::replication::{RecentWrite, ReplicationChange};
use resplay_core::{Event, Server};

use super::{Node, Port};

/// For each server, and for the list of the lost.
const KEPT_WRITES: usize = 1000;

#[derive(Clone, Default)]
pub struct Losses {
    /// Oldest first, each with the server that acknowledged it.
    pub lost: VecDeque<(Port, Rc<RecentWrite>)>,
    records: Vec<Record>,
}

/// What is known of one server. Unlike the server's own memory, it outlives a crash.
#[derive(Clone, Default)]
struct Record {
    port: Port,
    /// Its own clients' writes.
    acknowledged: VecDeque<Rc<RecentWrite>>,
    last_seen: Option<Rc<RecentWrite>>,
    /// The primary that it last synchronized with, until it is promoted.
    source: Option<Port>,
}

fn keep_latest<T>(list: &mut VecDeque<T>, count: usize) {
    list.drain(..list.len().saturating_sub(count));
}

impl Losses {
    pub fn note_writes(&mut self, port: Port, server: &Server) {
        let record = self.record(port);
        let seen = record.last_seen.as_ref().map(|write| (write.history, write.offset));
        let new =
            server.recent_writes().rev().take_while(|write| Some((write.history, write.offset)) != seen);
        for write in new.collect::<Vec<_>>().into_iter().rev() {
            let write = record.last_seen.insert(Rc::new(write.clone()));
            let is_message =
                write.command.first().is_some_and(|name| name.is("publish") || name.is("spublish"));
            if write.by.is_some() && !is_message {
                record.acknowledged.push_back(write.clone());
            }
        }
        keep_latest(&mut record.acknowledged, KEPT_WRITES);
    }

    pub fn observe(&mut self, port: Port, event: &Event, nodes: &[Node]) {
        let server_at = |port| nodes.iter().find(|node| node.port == port).map(|node| &node.server);
        let Some(server) = server_at(port) else { return };
        match event {
            // What it lost may still be on a replica, so that is judged later. A log brings writes back under a new id.
            Event::Restarted { lost_changes, .. } => {
                let acknowledged = &mut self.record(port).acknowledged;
                acknowledged.retain(|write| !server.has_write(write));
                keep_latest(acknowledged, (*lost_changes).try_into().unwrap_or(usize::MAX));
            }
            Event::Replication { change: ReplicationChange::Promoted } => {
                let mut source = self.record(port).source.take();
                // Servers may follow each other in a ring.
                for _ in nodes {
                    let Some(old) = source.filter(|&old| old != port) else { break };
                    self.judge(old, server);
                    // The others are safe, and two ids will not tell so after the next failover.
                    self.record(old).acknowledged.clear();
                    source = self.record(old).source;
                }
            }
            Event::Replication {
                change: ReplicationChange::FullSync { .. } | ReplicationChange::PartialSync,
            } => {
                let source = server.replication_view().primary.map(|primary| primary.port);
                self.record(port).source = source;
                self.judge(port, server);
                if let Some((port, primary)) = source.zip(source.and_then(server_at)) {
                    self.judge(port, primary);
                }
                // A replica that was promoted may have gone back to its old primary.
                self.lost.retain(|(_, write)| !server.has_write(write));
            }
            _ => {}
        }
    }

    pub fn forget(&mut self, port: Port) {
        self.record(port).source = None;
    }

    /// What the server at `port` acknowledged is lost unless `heir` has it.
    fn judge(&mut self, port: Port, heir: &Server) {
        for write in std::mem::take(&mut self.record(port).acknowledged) {
            if heir.has_write(&write) {
                self.record(port).acknowledged.push_back(write);
            } else {
                self.lost.push_back((port, write));
            }
        }
        keep_latest(&mut self.lost, KEPT_WRITES);
    }

    fn record(&mut self, port: Port) -> &mut Record {
        let at = self.records.iter().position(|record| record.port == port).unwrap_or_else(|| {
            self.records.push(Record { port, ..Record::default() });
            self.records.len() - 1
        });
        &mut self.records[at]
    }
}
