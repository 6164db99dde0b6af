//! The stream: effects as bytes, which move the offset, fill the backlog and go to every replica.

use std::rc::Rc;

use super::view::RecentWrite;
use crate::number::parse_integer;
use crate::server::effects::{Effect, Targets};
use crate::{Bytes, Server, encode_request, limits};

const RECENT_WRITES: usize = 1000;
const SHOWN_WORDS: usize = 8;

impl Server {
    /// A replica passes on its primary's stream as it came, and adds nothing of its own.
    pub(in crate::server) fn replicate(&mut self, effects: &[Effect]) {
        if self.state.is_replica() {
            return;
        }
        let history = &mut self.state.replication.history;
        if history.backlog.is_some() {
            self.extend_stream(effects);
        } else {
            // Only the append-only file listens. Redis then counts commands, so that WAITAOF has something to wait for.
            history.offset += effects.len() as i64;
        }
        let state = &mut self.state;
        if let Some(client) = effects.last().and_then(|effect| state.clients.get_mut(&effect.by?)) {
            client.written_offset = state.replication.history.offset;
        }
    }

    /// For what belongs to no database, such as PING.
    pub(super) fn tell_replicas(&mut self, words: Vec<Bytes>) {
        if !self.state.is_replica() && self.state.replication.history.backlog.is_some() {
            self.extend_stream(&[relayed(words)]);
        }
    }

    pub(super) fn extend_stream(&mut self, effects: &[Effect]) {
        let replication = &mut self.state.replication;
        let history = &mut replication.history;
        let mut bytes = Vec::new();
        for Effect { db, words, by, .. } in effects.iter().filter(|it| it.targets.contains(Targets::REPLICAS))
        {
            if let Some(db) = *db
                && replication.stream_db.replace(db) != Some(db)
            {
                bytes.extend(encode_request(&["SELECT".into(), Bytes::from(i64::from(db))]));
            }
            bytes.extend(encode_request(words));
            if words[0].is("SELECT") {
                replication.stream_db = words.get(1).and_then(|db| parse_integer(db)?.try_into().ok());
            } else if !["MULTI", "EXEC", "PING", "REPLCONF"].iter().any(|name| words[0].is(name)) {
                let recent = Rc::make_mut(&mut replication.recent);
                if recent.len() == RECENT_WRITES {
                    recent.pop_front();
                }
                recent.push_back(Rc::new(RecentWrite {
                    history: history.id,
                    offset: history.offset + bytes.len() as i64,
                    db: replication.stream_db.unwrap_or(0),
                    command: words.iter().take(SHOWN_WORDS).map(Bytes::shown_part).collect(),
                    by: *by,
                }));
            }
        }
        if bytes.is_empty() {
            return;
        }
        history.offset += bytes.len() as i64;
        let size = self.state.config.repl_backlog_size.min(limits::BACKLOG_BYTES);
        history.backlog.get_or_insert_default().add(&bytes, size as usize);
        self.send_to_replicas(&bytes);
    }
}

/// A command that goes into the stream as it is.
pub(super) fn relayed(words: Vec<Bytes>) -> Effect {
    Effect { db: None, words, by: None, targets: Targets::REPLICAS }
}
