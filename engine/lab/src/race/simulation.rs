//! A server and a race's clients on it, moved one step at a time. The rules of a race are all here.

use resplay_core::snapshot::ClientActivity;
use resplay_core::{Bytes, ClientId, Event, Millis, Options, Output, Server, State, encode_request};
use serde::Serialize;

use super::program::{Next, Node, NodeId, ProgramTree};
use super::{Fault, Part, Race, limits};
use crate::cli::{Files, Line, Paste};
use crate::resp::Token;
use crate::transcript::DEFAULT_OPENING;

/// What the server's own fuel leaves out, next to Lua instructions at 1 each.
const FUEL_PER_STEP: u64 = 200;
const COPIED_BYTES_PER_FUEL: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(rename = "RaceEnding"))]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    Holds,
    Broken,
    /// A client is blocked, and nobody is left to wake it.
    Hung,
    /// It reached [`limits::STEPS`].
    Unfinished,
}

#[derive(Clone, Copy)]
pub struct ClientState {
    connection: ClientId,
    node: NodeId,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// A sleep counts from `since`, so two that overlap do not add up.
    Ready {
        since: Millis,
    },
    Blocked,
    Finished,
    /// It crashed, or the server hung up on it.
    Gone,
}

/// What a client would do if it moved now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextMove {
    Send,
    /// It sleeps, or waits out the timeout of the command that it is blocked in.
    WaitUntil(Millis),
}

/// A point that the simulation can go back to.
pub struct Saved {
    state: State,
    clients: Vec<ClientState>,
    now: Millis,
    pub steps: usize,
    /// The size of its data, which the next write may have to copy.
    pub bytes: u64,
}

pub struct Simulation {
    pub server: Server,
    trees: Vec<ProgramTree>,
    pub clients: Vec<ClientState>,
    pub now: Millis,
    pub steps: usize,
    /// The commands of the starting state.
    pub setup: Vec<String>,
    /// What each client got during the last step, in order.
    pub replies: Vec<(usize, Vec<u8>)>,
    /// Of the last step, if the server has a listener.
    pub events: Vec<Event>,
    condition: Vec<u8>,
    /// Its reply cannot tell: nothing and `false` are both nil.
    condition_returns_nothing: bool,
    empty: State,
    fuel_at_start: u64,
    fuel_used: u64,
}

impl Simulation {
    pub fn new(race: &Race) -> Result<Self, Fault> {
        race.check_size().and(race.check_clients()).map_err(|message| Part::Whole.fault(None, &message))?;
        let now = DEFAULT_OPENING.start;
        let server = Server::new(Options { seed: DEFAULT_OPENING.seed, now, script_ceiling: None });
        let mut simulation = Self {
            empty: server.state_to_look_at(),
            server,
            trees: Vec::new(),
            clients: Vec::new(),
            now,
            steps: 0,
            setup: Vec::new(),
            replies: Vec::new(),
            events: Vec::new(),
            condition: encode_request(&["EVAL", &race.condition, "0"].map(Bytes::from)),
            condition_returns_nothing: resplay_lua::returns_nothing(race.condition.as_bytes()),
            fuel_at_start: 0,
            fuel_used: 0,
        };
        if race.condition.trim().is_empty() {
            return Err(Part::Condition.fault(None, "it is empty, and must return true or false"));
        }
        simulation.set_up(&race.setup)?;
        for (client, (name, place)) in race.clients().enumerate() {
            simulation.trees.push(ProgramTree::new(
                name,
                place,
                &race.programs[place].source,
                race.is_eval,
                client + 1,
            )?);
            let connection = simulation.server.connect();
            simulation.clients.push(ClientState {
                connection,
                node: NodeId::default(),
                phase: Phase::Finished,
            });
            simulation.arrive(client, NodeId::default());
        }
        simulation.fuel_at_start = simulation.server.fuel_used();
        // A function library's local variables cannot be saved, so every schedule starts without them.
        simulation.server.restore(simulation.server.state_to_look_at());
        Ok(simulation)
    }

    fn set_up(&mut self, text: &str) -> Result<(), Fault> {
        let paste = Paste::read(text);
        if let Some(&index) = paste.unprompted.first() {
            let cause = "this looks like a command, but lacks a prompt such as the others have";
            return Err(Part::Setup.fault(Some(index as u32 + 1), cause));
        }
        let connection = self.server.connect();
        for (command, &index) in paste.commands.iter().zip(&paste.starts) {
            let fault = |message: &str| Part::Setup.fault(Some(index as u32 + 1), message);
            let Ok(Line::Send { command, times }) = Line::parse(command, &Files::new()) else {
                return Err(fault("this is not a command, or its quotes do not match"));
            };
            for _ in 0..times {
                let reply = self.ask(connection, &encode_request(&command), limits::BUDGET);
                let reply = reply.ok_or_else(|| fault("this command blocks, or takes too long"))?;
                if let Ok(Token::Error(text)) = Token::read(&mut &*reply) {
                    return Err(fault(&String::from_utf8_lossy(text)));
                }
            }
        }
        self.setup = paste.commands;
        self.server.disconnect(connection);
        self.work(limits::BUDGET);
        Ok(())
    }

    pub fn node(&self, client: usize) -> &Node {
        self.trees[client].at(self.clients[client].node)
    }

    pub fn move_of(&self, client: usize) -> Option<NextMove> {
        let state = self.clients.get(client)?;
        match (state.phase, &self.node(client).next) {
            (Phase::Ready { since }, Next::Sleep(span)) => Some(NextMove::WaitUntil(since + span)),
            (Phase::Ready { .. }, _) => Some(NextMove::Send),
            (Phase::Blocked, _) => self.timeout_of(state.connection).map(NextMove::WaitUntil),
            (Phase::Finished | Phase::Gone, _) => None,
        }
    }

    fn timeout_of(&self, connection: ClientId) -> Option<Millis> {
        match self.server.snapshot().clients.iter().find(|client| client.id == connection)?.activity {
            ClientActivity::Blocked { millis_left, .. } => {
                Some(self.now.saturating_add(millis_left? as Millis))
            }
            // CLIENT PAUSE holds it.
            _ => self.server.next_deadline(),
        }
    }

    /// The clients that can move, one bit for each.
    pub fn ready_clients(&self) -> u32 {
        (0..self.clients.len())
            .filter(|&client| self.move_of(client).is_some())
            .map(|client| 1 << client)
            .sum()
    }

    /// Does nothing if the client cannot move.
    pub fn step(&mut self, client: usize) -> Result<(), Fault> {
        let Some(step) = self.move_of(client) else { return Ok(()) };
        self.replies.clear();
        self.events.clear();
        self.steps += 1;
        let (state, line) = (self.clients[client], self.node(client).line);
        if let NextMove::WaitUntil(time) = step {
            self.now = self.now.max(time);
            self.server.set_time(self.now);
            if state.phase != Phase::Blocked {
                self.resume(client, &[])?;
            }
        } else if let Next::Command { words, .. } = &self.node(client).next {
            self.server.receive(state.connection, &encode_request(words));
            self.clients[client].phase = Phase::Blocked;
        }
        if !self.work(self.fuel_at_start + limits::BUDGET) {
            return Err(self.trees[client].part.over_budget(line));
        }
        while let Some(output) = self.server.poll() {
            self.take_output(output)?;
        }
        Ok(())
    }

    fn take_output(&mut self, output: Output) -> Result<(), Fault> {
        let place = |id| self.clients.iter().position(|state| state.connection == id);
        match output {
            Output::Reply { client, bytes } => {
                let Some(client) = place(client) else { return Ok(()) };
                let outcome = self.resume(client, &bytes);
                self.replies.push((client, bytes));
                return outcome;
            }
            Output::Closed { client } => {
                if let Some(client) = place(client).filter(|&at| self.clients[at].phase != Phase::Finished) {
                    self.clients[client].phase = Phase::Gone;
                }
            }
            Output::Event(event) => self.events.push(event),
            Output::Push { .. } | Output::Shutdown => {}
        }
        Ok(())
    }

    fn resume(&mut self, client: usize, reply: &[u8]) -> Result<(), Fault> {
        let node = self.trees[client].follow(self.clients[client].node, reply)?;
        self.arrive(client, node);
        Ok(())
    }

    fn arrive(&mut self, client: usize, node: NodeId) {
        let state = &mut self.clients[client];
        state.node = node;
        state.phase = match self.trees[client].at(node).next {
            Next::Finish => Phase::Finished,
            Next::Crash => {
                self.server.disconnect(state.connection);
                Phase::Gone
            }
            Next::Command { .. } | Next::Sleep(_) => Phase::Ready { since: self.now },
        };
    }

    /// How the schedule ends, if it ends here. Asking the condition may change the data.
    pub fn ending(&mut self, ready: u32) -> Result<Option<Ending>, Fault> {
        if ready != 0 {
            return Ok((self.steps >= limits::STEPS).then_some(Ending::Unfinished));
        }
        if self.clients.iter().any(|state| state.phase == Phase::Blocked) {
            return Ok(Some(Ending::Hung));
        }
        let (connection, request) = (self.server.connect(), self.condition.clone());
        let reply = self.ask(connection, &request, self.server.fuel_used() + limits::BUDGET);
        match Token::read(&mut &*reply.ok_or_else(|| Part::Condition.over_budget(None))?) {
            Ok(Token::Integer(1)) => Ok(Some(Ending::Holds)),
            Ok(Token::Nil) if self.condition_returns_nothing => {
                Err(Part::Condition.fault(None, "it returns nothing, and must return true or false"))
            }
            Ok(Token::Integer(0) | Token::Nil) => Ok(Some(Ending::Broken)),
            Ok(Token::Error(text)) => Err(Part::Condition.lua_fault(None, text)),
            _ => Err(Part::Condition.fault(None, "it must return true or false")),
        }
    }

    fn ask(&mut self, connection: ClientId, request: &[u8], fuel_limit: u64) -> Option<Vec<u8>> {
        self.server.receive(connection, request);
        self.work(fuel_limit).then_some(())?;
        std::iter::from_fn(|| self.server.poll()).find_map(|output| match output {
            Output::Reply { client, bytes } if client == connection => Some(bytes),
            _ => None,
        })
    }

    /// Returns whether the server was done before its fuel reached `limit`.
    fn work(&mut self, limit: u64) -> bool {
        let before = self.server.fuel_used();
        self.server.run(limit.saturating_sub(before));
        self.fuel_used += FUEL_PER_STEP + self.server.fuel_used() - before;
        self.server.fuel_used() < limit
    }

    /// There is none once a library's function has run.
    pub fn save(&mut self) -> Option<Saved> {
        let state = self.server.checkpoint()?;
        let bytes = state.bytes_apart_from(&self.empty);
        self.fuel_used += bytes / COPIED_BYTES_PER_FUEL;
        Some(Saved { state, clients: self.clients.clone(), now: self.now, steps: self.steps, bytes })
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.fuel_used += FUEL_PER_STEP + saved.bytes / COPIED_BYTES_PER_FUEL;
        self.server.restore(saved.state.clone());
        self.clients.clone_from(&saved.clients);
        (self.now, self.steps) = (saved.now, saved.steps);
    }

    pub fn fuel_used(&self) -> u64 {
        self.fuel_used + self.trees.iter().map(|tree| tree.fuel_used).sum::<u64>()
    }

    pub fn remembered_bytes(&self) -> usize {
        self.trees.iter().map(|tree| tree.bytes).sum()
    }
}
