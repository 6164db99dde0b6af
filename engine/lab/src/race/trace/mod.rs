//! One schedule, or the beginning of one, with all that a view draws of it.

mod steps;

use resplay_core::browse::{KeyQuery, KeySnapshot};
use resplay_core::{Bytes, Event};
use serde::Serialize;

use super::fault::is_connection_error;
use super::memo::{Next, Returned};
use super::moves::port_of;
use super::simulation::{NextMove, Phase, Programs, Simulation};
use super::{Ending, Fault, Move, Race, limits};
use crate::cli::{Cap, Style, print};
use crate::resp::Token;
use crate::transcript::snapshot_on;
use steps::Steps;

const SHOWN_REPLY: Cap = Cap { lines: 6, bytes: 200 };
const SHOWN_WORDS: usize = 12;
const SHOWN_CALLS: usize = 12;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceTrace"))]
pub struct Trace {
    /// Before the first step.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceServerData[]"))]
    pub servers: Vec<ServerData>,
    /// Of the database beside Redis, as keys and values.
    pub rows: Vec<(Bytes, Bytes)>,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceTurn[]"))]
    pub turns: Vec<Turn>,
    /// Of each client, after the last turn.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceStanding[]"))]
    pub standings: Vec<Standing>,
    /// What else could happen after the last turn, each with the number of its [`Move`].
    #[cfg_attr(feature = "typescript", tsify(type = "[number, RaceAct][]"))]
    pub events: Vec<(usize, Act)>,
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
    /// The number of its [`Move`].
    pub mover: usize,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceAct"))]
    pub act: Act,
    /// The first few commands that scripts ran meanwhile.
    pub calls: Vec<Vec<Bytes>>,
    /// To the client that moved unless it is blocked, and to those that it woke.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceAnswer[]"))]
    pub answers: Vec<Answer>,
    /// The clients that crashed or were dropped.
    pub gone: Vec<usize>,
    /// What the programs that have just finished returned.
    #[cfg_attr(feature = "typescript", tsify(type = "RaceAnswer[]"))]
    pub results: Vec<Answer>,
    #[cfg_attr(feature = "typescript", tsify(type = "RaceServerData[]"))]
    pub servers: Vec<ServerData>,
    pub rows: Vec<(Bytes, Bytes)>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceServerData"))]
pub struct ServerData {
    #[cfg_attr(feature = "typescript", tsify(type = "RaceRole"))]
    pub role: Role,
    /// The newest keys of database 0, the oldest of them first.
    pub keys: Vec<KeySnapshot>,
    /// The places in `keys` of those that the step wrote, even if with the value that they had.
    pub written: Vec<usize>,
    /// The deliveries that are on their way to it.
    pub waiting: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceRole"))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Alone,
    Primary,
    Replica,
    Down,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceAct"))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Act {
    Command {
        words: Vec<Bytes>,
        port: u16,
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
    Deliver {
        port: u16,
        commands: Vec<Vec<Bytes>>,
    },
    /// A replica that has connected anew catches up with its primary.
    Sync {
        port: u16,
    },
    Promote {
        port: u16,
    },
    Crash {
        port: u16,
    },
    Restart {
        port: u16,
    },
    End,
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
    /// It stops at a move that cannot be made.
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
            acts.filter_map(|act| if let Act::Command { words, .. } = act { Some(words) } else { None });
        let commands = commands.chain(trace.turns.iter().flat_map(|turn| &turn.calls));
        let names = commands.flat_map(|words| words.iter().skip(1)).map(Bytes::to_string).collect();
        Self::showing(race, schedule, Some(names))
    }

    fn showing(race: &Race, schedule: &[u8], shown_keys: Option<Vec<String>>) -> Result<Self, Fault> {
        let mut simulation = Simulation::new(race, Programs::Lua)?;
        simulation.shown_keys = shown_keys;
        let start =
            simulation.snapshot.as_ref().map(|_| format!("@start {}\n", simulation.now)).unwrap_or_default();
        simulation.network.listen(true);
        let mut steps = Steps::new(race, &simulation);
        let mut trace = Self {
            servers: servers(&simulation),
            rows: simulation.database.rows.clone(),
            turns: Vec::new(),
            standings: Vec::new(),
            events: Vec::new(),
            ending: None,
            fault: None,
            transcript: String::new(),
        };
        for mover in schedule.iter().take(limits::STEPS).map(|&mover| usize::from(mover)) {
            let Some(act) = act_of(&simulation, mover).filter(|_| trace.fault.is_none()) else { break };
            trace.take_turn(&mut simulation, &mut steps, mover, act);
        }
        trace.transcript = format!("{start}{race}\n{}", steps.text());
        trace.standings = (0..simulation.clients.len()).map(|client| standing(&simulation, client)).collect();
        let others = limits::CLIENTS..u64::BITS as usize;
        trace.events = others.filter_map(|mover| Some((mover, act_of(&simulation, mover)?))).collect();
        if trace.fault.is_none() {
            match simulation.ending(simulation.ready_moves()) {
                Ok(ending) => trace.ending = ending,
                Err(fault) => trace.fault = Some(fault),
            }
        }
        Ok(trace)
    }

    fn take_turn(&mut self, simulation: &mut Simulation, steps: &mut Steps, mover: usize, act: Act) {
        let (before, then) = (simulation.clients.clone(), simulation.now);
        if matches!(act, Act::Command { .. } | Act::Database { .. }) {
            steps.note_request(simulation, mover);
        }
        self.fault = simulation.step(mover).err();
        let has_become = |phase| {
            let clients = simulation.clients.iter().zip(&before).enumerate();
            clients
                .filter(move |(_, (now, before))| now.phase == phase && before.phase != phase)
                .map(|(at, _)| at)
        };
        let gone: Vec<usize> = has_become(Phase::Gone).collect();
        steps.note_outcome(simulation, simulation.now - then, &gone);
        let answer = |(client, reply): &(usize, Vec<u8>)| Answer {
            client: *client,
            text: match Token::read(&mut &reply[..]) {
                Ok(Token::Error(text)) if is_connection_error(text) => String::from_utf8_lossy(text).into(),
                _ => print(reply, Style::default(), SHOWN_REPLY),
            },
        };
        let result = |client| Some(Answer { client, text: in_lua(simulation.result(client)?) });
        let calls = simulation.events.iter().filter_map(|(_, event)| match event {
            Event::ScriptCalled { command, .. } => Some(shown(command)),
            _ => None,
        });
        self.turns.push(Turn {
            mover,
            act,
            calls: calls.take(SHOWN_CALLS).collect(),
            answers: simulation.replies.iter().map(answer).collect(),
            gone,
            results: has_become(Phase::Finished).filter_map(result).collect(),
            servers: servers(simulation),
            rows: simulation.database.rows.clone(),
        });
    }

    /// Those that the primary, or else the first server, has in the end.
    pub fn into_last_keys(mut self) -> Vec<KeySnapshot> {
        let mut servers = self.turns.pop().map_or(self.servers, |turn| turn.servers);
        servers.swap_remove(servers.iter().position(|server| server.role == Role::Primary).unwrap_or(0)).keys
    }
}

/// There is none unless the move with this number can be made now.
fn act_of(simulation: &Simulation, mover: usize) -> Option<Act> {
    Some(match Move::numbered(mover).filter(|next| simulation.ready_moves() & next.bit() != 0)? {
        Move::Client(client) => match (simulation.move_of(client)?, simulation.next(client)?) {
            (NextMove::Send, Next::Command { connection, words }) => {
                Act::Command { words: shown(words), port: port_of(simulation.server_of(client, *connection)) }
            }
            (_, Next::Database(query)) => Act::Database { words: query.words() },
            (_, Next::Sleep(millis)) => Act::Sleep { millis: *millis as f64 },
            _ => Act::Timeout,
        },
        Move::Deliver(server) if simulation.is_in_step(server) => Act::Deliver {
            port: port_of(server),
            commands: commands_in(simulation.waiting_for(server).first()?),
        },
        Move::Deliver(server) => Act::Sync { port: port_of(server) },
        Move::Promote(server) => Act::Promote { port: port_of(server) },
        Move::Crash(server) => Act::Crash { port: port_of(server) },
        Move::Restart(server) => Act::Restart { port: port_of(server) },
        Move::End => Act::End,
    })
}

/// The first few, less the SELECT with which a primary begins.
fn commands_in(mut stream: &[u8]) -> Vec<Vec<Bytes>> {
    let mut commands: Vec<Vec<Bytes>> = Vec::new();
    while let Ok(token) = Token::read(&mut stream) {
        match (token, commands.last_mut()) {
            (Token::Bulk(word), Some(command)) => command.push(word.into()),
            _ => commands.push(Vec::new()),
        }
    }
    let is_routine = |words: &[Bytes]| matches!(words, [name, db] if name.is("select") && db.is("0"));
    commands.iter().filter(|words| !is_routine(words)).take(SHOWN_CALLS).map(|words| shown(words)).collect()
}

fn in_lua(result: &Returned) -> String {
    match result {
        Returned::Boolean(yes) => yes.to_string(),
        Returned::Number(bits) => resplay_lua::number::format(f64::from_bits(*bits)).to_string(),
        Returned::Text(text) => {
            format!("'{}'", String::from_utf8_lossy(&text[..text.len().min(SHOWN_REPLY.bytes)]))
        }
    }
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

fn servers(simulation: &Simulation) -> Vec<ServerData> {
    (0..simulation.server_count()).map(|server| data_of(simulation, server)).collect()
}

fn data_of(simulation: &Simulation, place: usize) -> ServerData {
    let server = simulation.server(place);
    let keys = if let Some(names) = &simulation.shown_keys {
        server.list_keys(&KeyQuery { names, ..KeyQuery::default() }).keys
    } else {
        let mut places = server.search_keys(0, "", u32::MAX).places;
        places.reverse();
        server.list_keys(&KeyQuery { places: &places, ..KeyQuery::default() }).keys
    };
    let is_written = |at: &usize| {
        let name = keys[*at].name.as_bytes();
        let mut events = simulation.events.iter().filter(|(server, _)| *server == place);
        events.any(|(_, event)| matches!(event, Event::KeyChanged { db: 0, key, .. } if **key == *name))
    };
    let role = match simulation.servers {
        _ if server.is_down() => Role::Down,
        Some(servers) if servers.is_replicated && place == simulation.situation.primary => Role::Primary,
        Some(servers) if servers.is_replicated => Role::Replica,
        _ => Role::Alone,
    };
    let waiting = simulation.waiting_for(place).len();
    ServerData { role, written: (0..keys.len()).filter(is_written).collect(), keys, waiting }
}
