//! When a schedule is over, and what the condition says of it.

use resplay_core::{Bytes, encode_request};
use serde::Serialize;

use super::{Phase, Simulation};
use crate::race::database::CONDITION_PRELUDE;
use crate::race::{Fault, Next, Part, limits};
use crate::resp::Token;
use crate::transcript::race::Tally;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceEnding"))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Holds,
    Broken,
    /// A client is blocked, and nobody is left to wake it.
    Hung,
    /// A program ended with an error. One in Lua never does: its error is a [`Fault`].
    Failed,
    /// It reached [`limits::STEPS`], or a program was given up.
    Unfinished,
}

impl From<Ending> for Tally {
    fn from(ending: Ending) -> Self {
        let one_if = |kind| u64::from(ending == kind);
        Self {
            schedules: 1,
            broken: one_if(Ending::Broken),
            hung: one_if(Ending::Hung),
            failed: one_if(Ending::Failed),
            unfinished: one_if(Ending::Unfinished),
            ..Self::default()
        }
    }
}

pub struct Condition {
    script: Bytes,
    /// Its reply cannot tell: nothing and `false` are both nil.
    returns_nothing: bool,
    uses_database: bool,
    pub counts_reads: bool,
}

impl Condition {
    pub fn new(source: &str) -> Result<Self, Fault> {
        if source.trim().is_empty() {
            return Err(Part::Condition.fault(None, "it is empty, and must return true or false"));
        }
        let counts_reads = source.contains("db.reads");
        let uses_database = counts_reads || source.contains("db.get");
        Ok(Self {
            script: [if uses_database { CONDITION_PRELUDE } else { "" }, source].concat().into(),
            returns_nothing: resplay_lua::returns_nothing(source.as_bytes()),
            uses_database,
            counts_reads,
        })
    }
}

impl Simulation {
    /// How the schedule ends, if it ends here. Asking the condition may change the data.
    pub fn ending(&mut self, ready: u32) -> Result<Option<Ending>, Fault> {
        if ready != 0 {
            return Ok((self.steps >= limits::STEPS).then_some(Ending::Unfinished));
        }
        if (0..self.clients.len()).any(|client| self.failure(client).is_some()) {
            return Ok(Some(Ending::Failed));
        }
        if (0..self.clients.len()).any(|client| self.next(client) == Some(&Next::GiveUp)) {
            return Ok(Some(Ending::Unfinished));
        }
        if self.clients.iter().any(|state| state.phase == Phase::Blocked) {
            return Ok(Some(Ending::Hung));
        }
        let mut words = vec!["EVAL".into(), self.condition.script.clone(), "0".into()];
        if self.condition.uses_database {
            words.extend(self.database.arguments(self.condition.counts_reads));
        }
        let connection = self.server.connect();
        self.server.take_calls();
        let reply = self.ask(connection, &encode_request(&words), self.server.fuel_used() + limits::BUDGET);
        self.server.take_calls().iter().for_each(|call| _ = self.observer.note(call));
        match Token::read(&mut &*reply.ok_or_else(|| Part::Condition.over_budget(None))?) {
            Ok(Token::Integer(1)) => Ok(Some(Ending::Holds)),
            Ok(Token::Nil) if self.condition.returns_nothing => {
                Err(Part::Condition.fault(None, "it returns nothing, and must return true or false"))
            }
            Ok(Token::Integer(0) | Token::Nil) => Ok(Some(Ending::Broken)),
            Ok(Token::Error(text)) => Err(Part::Condition.lua_fault(None, text)),
            _ => Err(Part::Condition.fault(None, "it must return true or false")),
        }
    }
}
