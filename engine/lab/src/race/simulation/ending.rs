//! When a schedule is over, and what the condition says of it.

use resplay_core::{Bytes, encode_request};
use serde::Serialize;

use super::{Phase, Simulation};
use crate::race::database::CONDITION_PRELUDE;
use crate::race::memo::{Memo, NodeId, Returned};
use crate::race::program::LuaProgram;
use crate::race::{Fault, Next, Part, Race, limits};
use crate::resp::Token;
use crate::transcript::race::Tally;

const NO_VERDICT: &str = "it must return true or false";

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
    pub sees_results: bool,
    /// In a race that states its servers it runs as a client does, since a script sees only one of them.
    program: Option<LuaProgram>,
    clients: Vec<String>,
}

impl Condition {
    pub fn new(race: &Race) -> Result<Self, Fault> {
        let source = race.condition.as_str();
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
            sees_results: race.servers.is_some() && source.contains("results"),
            program: match race.servers {
                Some(_) => {
                    Some(LuaProgram::new(Part::Condition, "", source, false, 0)?.with_servers(race.servers))
                }
                None => None,
            },
            clients: race.clients().map(|(name, _)| name.into()).collect(),
        })
    }
}

impl Simulation {
    /// How the schedule ends, if it ends here. Asking the condition may change the data.
    pub fn ending(&mut self, ready: u64) -> Result<Option<Ending>, Fault> {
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
        let answer = match self.condition.program.take() {
            Some(mut program) => {
                let answer = self.run_condition(&mut program);
                self.fuel_used += std::mem::take(&mut program.fuel_used);
                self.condition.program = Some(program);
                answer
            }
            None => self.send_condition(),
        };
        match answer? {
            Some(Returned::Boolean(true)) => Ok(Some(Ending::Holds)),
            None if self.condition.returns_nothing => {
                Err(Part::Condition.fault(None, "it returns nothing, and must return true or false"))
            }
            Some(Returned::Boolean(false)) | None => Ok(Some(Ending::Broken)),
            _ => Err(Part::Condition.fault(None, NO_VERDICT)),
        }
    }

    fn send_condition(&mut self) -> Result<Option<Returned>, Fault> {
        let mut words = vec!["EVAL".into(), self.condition.script.clone(), "0".into()];
        if self.condition.uses_database {
            words.extend(self.database.arguments(self.condition.counts_reads));
        }
        let connection = self.connect(0);
        self.server_mut(0).take_calls();
        let reply = self.ask(connection, &encode_request(&words), self.network.fuel_used() + limits::BUDGET);
        self.note_calls(&mut 0).map_err(|cause| Part::Condition.fault(None, cause))?;
        match Token::read(&mut &*reply.ok_or_else(|| Part::Condition.over_budget(None))?) {
            Ok(Token::Integer(number @ (0 | 1))) => Ok(Some(Returned::Boolean(number == 1))),
            Ok(Token::Nil) => Ok(None),
            Ok(Token::Error(text)) => Err(Part::Condition.lua_fault(None, text)),
            _ => Err(Part::Condition.fault(None, NO_VERDICT)),
        }
    }

    fn run_condition(&mut self, program: &mut LuaProgram) -> Result<Option<Returned>, Fault> {
        let Condition { clients, sees_results, counts_reads, .. } = &self.condition;
        let seen = clients.iter().enumerate().filter(|_| *sees_results);
        let results: Vec<_> =
            seen.filter_map(|(client, name)| Some((&**name, self.result(client)?))).collect();
        program.tell(&results, counts_reads.then_some(self.database.reads));
        // Its connections are those of one more client.
        let (client, fuel_limit) = (self.clients.len(), self.network.fuel_used() + limits::BUDGET);
        let (mut memo, mut node) = (Memo::new(), NodeId::default());
        while memo.bytes < limits::REMEMBERED_BYTES {
            let mut plan = program.plan(&memo, node)?;
            let fault = |cause| Part::Condition.fault(plan.line, cause);
            let reply = match plan.actions.pop() {
                Some(Next::Command { connection, words }) => match self.failure_of(client, connection) {
                    Some(error) => error,
                    None => {
                        let connection = self.connection(client, connection);
                        let reply = self.ask(connection, &encode_request(&words), fuel_limit);
                        self.note_calls(&mut 0).map_err(fault)?;
                        reply.ok_or_else(|| fault("this command blocks, or takes too long"))?
                    }
                },
                Some(Next::Database(query)) => self.database.run(&query),
                Some(Next::Return(Returned::Number(bits))) if [0.0, 1.0].contains(&f64::from_bits(bits)) => {
                    return Ok(Some(Returned::Boolean(f64::from_bits(bits) == 1.0)));
                }
                Some(Next::Return(answer)) => return Ok(Some(answer)),
                Some(Next::Finish) => return Ok(None),
                _ => return Err(fault(NO_VERDICT)),
            };
            node = memo.follow(node, &reply);
        }
        Err(Part::Condition.over_budget(None))
    }
}
