//! Why a command got an error or a nil, where no other event says so.

use serde::Serialize;

use crate::error::Error;
use crate::protocol::Reply;
use crate::server::context::Origin;
use crate::server::keyspace::DATABASES;
use crate::table::{Command, Request};
use crate::{Bytes, ClientId, Event, Server};

const NAMED_KEYS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Cause {
    /// The arguments do not fit the command. A subcommand is named as in `config|get`.
    Usage { name: &'static str, syntax: &'static str },
    /// WRONGTYPE. It lists the first key of each type among those that the command named.
    WrongType { keys: Vec<TypedKey> },
    /// The reply was nil, and the key does not exist, though the database `elsewhere` has one of that name.
    NoKey { db: u8, key: Bytes, elsewhere: Option<u8> },
    /// SET with NX found the key.
    KeyExists { key: Bytes },
    /// READONLY. `primary` is the port where writes go.
    ReadOnlyReplica { primary: u16 },
    /// NOREPLICAS.
    TooFewReplicas { good: u32, needed: u32 },
    /// MASTERDOWN.
    PrimaryDown,
    /// The reply was nil, though this replica holds the key: its time is up, and the primary's DEL has not come.
    OverdueOnReplica { key: Bytes },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TypedKey {
    pub key: Bytes,
    pub kind: &'static str,
}

impl Cause {
    pub(crate) fn usage(command: &Command) -> Self {
        Self::Usage { name: command.name, syntax: command.syntax }
    }
}

impl Server {
    /// Inside a script or a transaction a nil is routine, and only a wrong type is reported.
    pub(crate) fn report_cause(
        &mut self,
        client: ClientId,
        origin: Origin,
        db: u8,
        request: &Request,
        reply: &Reply,
    ) {
        let cause = match reply {
            _ if !self.outbox.has_listener => None,
            Reply::Error(error) if *error == Error::WRONG_TYPE => self.wrong_type(db, request),
            _ if origin != Origin::Direct => None,
            Reply::Error(error)
                if *error == Error::SYNTAX || *error == Error::arity(request.command.name) =>
            {
                Some(Cause::usage(request.command))
            }
            Reply::Nil | Reply::NilArray => self.no_key(db, request),
            _ => None,
        };
        if let Some(cause) = cause {
            self.outbox.emit(|| Event::Hindered { client, cause });
        }
    }

    fn wrong_type(&self, db: u8, Request { command, argv }: &Request) -> Option<Cause> {
        let mut keys: Vec<TypedKey> = Vec::new();
        for at in command.keys.positions(argv)? {
            let Some(entry) = self.state.keyspace.db(db).get(&argv[at]) else { continue };
            let kind = entry.value.type_name();
            if keys.len() < NAMED_KEYS && keys.iter().all(|other| other.kind != kind) {
                keys.push(TypedKey { key: argv[at].clone(), kind });
            }
        }
        (!keys.is_empty()).then_some(Cause::WrongType { keys })
    }

    fn no_key(&self, db: u8, Request { command, argv }: &Request) -> Option<Cause> {
        let [at] = command.keys.positions(argv)?[..] else { return None };
        let has_it = |db: &u8| self.state.keyspace.db(*db).get(&argv[at]).is_some();
        if has_it(&db) && self.state.is_replica() && self.state.visible_keys().db(db).get(&argv[at]).is_none()
        {
            return Some(Cause::OverdueOnReplica { key: argv[at].clone() });
        }
        (!has_it(&db)).then(|| Cause::NoKey {
            db,
            key: argv[at].clone(),
            elsewhere: (0..DATABASES).find(has_it),
        })
    }
}
