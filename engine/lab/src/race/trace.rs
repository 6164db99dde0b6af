//! One schedule, or the beginning of one, with all that a view draws of it.

use resplay_core::browse::{KeyQuery, KeySnapshot};
use resplay_core::{Bytes, Event};
use serde::Serialize;

use super::memo::Next;
use super::simulation::{NextMove, Phase, Programs, Simulation};
use super::{Ending, Fault, Race};
use crate::cli::{Cap, Files, Style, print};
use crate::transcript::{Action, snapshot_on, stringify};

const SHOWN_REPLY: Cap = Cap { lines: 6, bytes: 200 };
const SHOWN_WORDS: usize = 12;
const SHOWN_CALLS: usize = 12;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceTrace"))]
pub struct Trace {
    /// The newest keys of database 0 before the first step, the oldest of them first.
    pub keys: Vec<KeySnapshot>,
    /// Of the database beside Redis, as keys and values.
    pub rows: Vec<(Bytes, Bytes)>,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceTurn[]"))]
    pub turns: Vec<Turn>,
    /// Of each client, after the last turn.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceStanding[]"))]
    pub standings: Vec<Standing>,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceEnding | null"))]
    pub ending: Option<Ending>,
    /// What the last turn, or the condition after it, ran into.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceFault | null"))]
    pub fault: Option<Fault>,
    /// The race, and then the starting state and these turns as ordinary steps.
    pub transcript: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceTurn"))]
pub struct Turn {
    pub client: usize,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceAct"))]
    pub act: Act,
    /// The first few commands that scripts ran meanwhile.
    pub calls: Vec<Vec<Bytes>>,
    /// To the client that moved unless it is blocked, and to those that it woke.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceAnswer[]"))]
    pub answers: Vec<Answer>,
    /// The clients that crashed or were dropped.
    pub gone: Vec<usize>,
    /// The places in `keys` of those that were written, even if with the value that they had.
    pub written: Vec<usize>,
    pub keys: Vec<KeySnapshot>,
    pub rows: Vec<(Bytes, Bytes)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceAct"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Act {
    Command {
        words: Vec<Bytes>,
    },
    /// The first word is the function, such as `db.get`.
    Database {
        words: Vec<Bytes>,
    },
    Sleep {
        millis: f64,
    },
    /// It waits out the timeout of the command that it is blocked in.
    Timeout,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceAnswer"))]
pub struct Answer {
    pub client: usize,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceStanding"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Standing {
    Ready {
        #[cfg_attr(feature = "typescript", tsify(type = "RaceAct"))]
        act: Act,
    },
    Blocked,
    Finished,
    Gone,
}

impl Trace {
    /// It stops at a client that cannot move.
    pub fn of(race: &Race, schedule: &[u8]) -> Result<Self, Fault> {
        let trace = Self::showing(race, schedule, None)?;
        if !race.setup.lines().any(|line| snapshot_on(line).is_some()) {
            return Ok(trace);
        }
        // Real data has too many keys to show, and its newest have nothing to do with the race.
        let ready = trace
            .standings
            .iter()
            .filter_map(|it| if let Standing::Ready { act } = it { Some(act) } else { None });
        let acts = trace.turns.iter().map(|turn| &turn.act).chain(ready);
        let commands =
            acts.filter_map(|act| if let Act::Command { words } = act { Some(words) } else { None });
        let commands = commands.chain(trace.turns.iter().flat_map(|turn| &turn.calls));
        Self::showing(
            race,
            schedule,
            Some(commands.flat_map(|words| words.iter().skip(1)).map(Bytes::to_string).collect()),
        )
    }

    fn showing(race: &Race, schedule: &[u8], shown_keys: Option<Vec<String>>) -> Result<Self, Fault> {
        let mut simulation = Simulation::new(race, Programs::Lua)?;
        simulation.shown_keys = shown_keys;
        simulation.server.listen(true);
        let names: Vec<&str> = race.clients().map(|(name, _)| name).collect();
        let start =
            simulation.snapshot.as_ref().map(|_| format!("@start {}\n", simulation.now)).unwrap_or_default();
        let mut trace = Self {
            keys: keys(&simulation),
            rows: simulation.database.rows.clone(),
            turns: Vec::new(),
            standings: Vec::new(),
            ending: None,
            fault: None,
            transcript: format!("{start}{race}\n{}", opening(&simulation, &names)),
        };
        for client in schedule.iter().take(super::limits::STEPS).map(|&client| usize::from(client)) {
            let Some(act) = act_of(&simulation, client).filter(|_| trace.fault.is_none()) else { break };
            trace.take_turn(&mut simulation, &names, client, act);
        }
        trace.standings = (0..names.len()).map(|client| standing(&simulation, client)).collect();
        if trace.fault.is_none() {
            match simulation.ending(simulation.ready_clients()) {
                Ok(ending) => trace.ending = ending,
                Err(fault) => trace.fault = Some(fault),
            }
        }
        Ok(trace)
    }

    fn take_turn(&mut self, simulation: &mut Simulation, names: &[&str], client: usize, act: Act) {
        let (before, then) = (simulation.clients.clone(), simulation.now);
        if let (Act::Command { .. }, Some(Next::Command { words, .. })) = (&act, simulation.next(client)) {
            self.transcript += &stringify::line(names[client], &stringify::command(words), &Files::new());
        }
        if let Act::Database { words } = &act {
            self.transcript.extend(["# ", names[client], ": ", &stringify::command(words), "\n"]);
        }
        self.fault = simulation.step(client).err();
        if let span @ 1.. = simulation.now - then {
            self.transcript += &stringify::action(&Action::Jump(span));
        }
        let has_gone =
            |at: &usize| simulation.clients[*at].phase == Phase::Gone && before[*at].phase != Phase::Gone;
        let gone: Vec<usize> = (0..names.len()).filter(has_gone).collect();
        self.transcript.extend(gone.iter().flat_map(|&at| ["@disconnect ", names[at], "\n"]));
        let answer = |(client, reply): &(usize, Vec<u8>)| Answer {
            client: *client,
            text: print(reply, Style::default(), SHOWN_REPLY),
        };
        let calls = simulation.events.iter().filter_map(|event| match event {
            Event::ScriptCalled { command, .. } => Some(shown(command)),
            _ => None,
        });
        let keys = keys(simulation);
        let is_written = |at: &usize| {
            let name = keys[*at].name.as_bytes();
            simulation
                .events
                .iter()
                .any(|event| matches!(event, Event::KeyChanged { db: 0, key, .. } if **key == *name))
        };
        self.turns.push(Turn {
            client,
            act,
            calls: calls.take(SHOWN_CALLS).collect(),
            answers: simulation.replies.iter().map(answer).collect(),
            gone,
            written: (0..keys.len()).filter(is_written).collect(),
            keys,
            rows: simulation.database.rows.clone(),
        });
    }
}

/// The starting state has a connection of its own, as in the search, under a name that no client has.
fn opening(simulation: &Simulation, names: &[&str]) -> String {
    let mut text = format!("@pause\n@clients {}\n", names.join(" "));
    text.extend(simulation.snapshot.iter().map(|snapshot| snapshot.directive()));
    let mut name = String::from("setup");
    while names.contains(&&*name) {
        name.push('_');
    }
    text.extend(simulation.setup.iter().map(|command| stringify::line(&name, command, &Files::new())));
    if !simulation.setup.is_empty() {
        text.extend(["@remove ", &name, "\n"]);
    }
    text
}

fn act_of(simulation: &Simulation, client: usize) -> Option<Act> {
    Some(match (simulation.move_of(client)?, simulation.next(client)?) {
        (NextMove::Send, Next::Command { words, .. }) => Act::Command { words: shown(words) },
        (_, Next::Database(query)) => Act::Database { words: query.words() },
        (_, Next::Sleep(millis)) => Act::Sleep { millis: *millis as f64 },
        _ => Act::Timeout,
    })
}

fn standing(simulation: &Simulation, client: usize) -> Standing {
    match (act_of(simulation, client), simulation.clients[client].phase) {
        (Some(act), _) => Standing::Ready { act },
        (None, Phase::Finished) => Standing::Finished,
        (None, Phase::Gone) => Standing::Gone,
        (None, _) => Standing::Blocked,
    }
}

fn shown(words: &[Bytes]) -> Vec<Bytes> {
    let rest = (words.len() > SHOWN_WORDS).then(|| "…".into());
    words.iter().take(SHOWN_WORDS).cloned().chain(rest).collect()
}

fn keys(simulation: &Simulation) -> Vec<KeySnapshot> {
    if let Some(names) = &simulation.shown_keys {
        return simulation.server.list_keys(&KeyQuery { names, ..KeyQuery::default() }).keys;
    }
    let mut places = simulation.server.search_keys(0, "", u32::MAX).places;
    places.reverse();
    simulation.server.list_keys(&KeyQuery { places: &places, ..KeyQuery::default() }).keys
}
