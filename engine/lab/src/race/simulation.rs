//! A server and a race's clients on it, moved one step at a time. The rules of a race are all here.

use resplay_core::snapshot::ClientActivity;
use resplay_core::{Bytes, ClientId, Event, Millis, Options, Output, Server, State, encode_request};
use serde::Serialize;

use super::memo::{Memo, Next, NodeId, Plan};
use super::program::LuaProgram;
use super::{Fault, Need, Part, Race, limits};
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
    /// A program ended with an error. One in Lua never does: its error is a [`Fault`].
    Failed,
    /// It reached [`limits::STEPS`], or a program was given up.
    Unfinished,
}

#[derive(Clone, Copy)]
pub struct ClientState {
    pub node: NodeId,
    pub phase: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It has got a reply, and what it does next is not settled yet.
    Thinking,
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

/// Who fills in the clients' memos.
pub enum Programs {
    Lua,
    /// With what is known so far. If that is empty, so is each memo.
    Hosted(Vec<Memo>),
}

#[derive(Clone, Copy)]
struct Connection {
    client: usize,
    /// As its program counts.
    number: usize,
    id: ClientId,
}

/// A point that the simulation can go back to.
pub struct Saved {
    state: State,
    clients: Vec<ClientState>,
    connections: Vec<Connection>,
    now: Millis,
    pub steps: usize,
    /// The size of its data, which the next write may have to copy.
    pub bytes: u64,
}

pub struct Simulation {
    pub server: Server,
    pub memos: Vec<Memo>,
    /// None if the host runs the programs.
    programs: Vec<LuaProgram>,
    parts: Vec<Part>,
    connections: Vec<Connection>,
    pub clients: Vec<ClientState>,
    pub now: Millis,
    pub steps: usize,
    /// The least time that any schedule so far has had until a deadline, such as a key's.
    pub shortest_deadline: Option<Millis>,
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
    pub fn new(race: &Race, programs: Programs) -> Result<Self, Fault> {
        Self::starting_at(DEFAULT_OPENING.start, race, programs)
    }

    pub fn starting_at(now: Millis, race: &Race, programs: Programs) -> Result<Self, Fault> {
        race.check_size().and(race.check_clients()).map_err(|message| Part::Whole.fault(None, &message))?;
        let server = Server::new(Options { seed: DEFAULT_OPENING.seed, now, script_ceiling: None });
        let mut simulation = Self {
            empty: server.state_to_look_at(),
            server,
            memos: Vec::new(),
            programs: Vec::new(),
            parts: Vec::new(),
            connections: Vec::new(),
            clients: Vec::new(),
            now,
            steps: 0,
            shortest_deadline: None,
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
            if let Programs::Lua = programs {
                let source = &race.programs[place].source;
                simulation.programs.push(LuaProgram::new(name, place, source, race.is_eval, client + 1)?);
            }
            simulation.parts.push(Part::Program { place, client: name.into() });
            simulation.clients.push(ClientState { node: NodeId::default(), phase: Phase::Thinking });
            simulation.connection(client, 0);
        }
        if let Programs::Hosted(memos) = programs {
            simulation.memos = memos;
        }
        simulation.memos.resize(simulation.clients.len(), Memo::new());
        simulation.fuel_at_start = simulation.server.fuel_used();
        // A function library's local variables cannot be saved, so every schedule starts without them.
        simulation.server.restore(simulation.server.state_to_look_at());
        simulation.settle()?;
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

    /// What the client does next, or is blocked in.
    pub fn next(&self, client: usize) -> Option<&Next> {
        self.memos[client].next(self.clients[client].node)
    }

    pub fn move_of(&self, client: usize) -> Option<NextMove> {
        match (self.clients.get(client)?.phase, self.next(client)?) {
            (Phase::Ready { since }, Next::Sleep(span)) => Some(NextMove::WaitUntil(since + span)),
            (Phase::Ready { .. }, _) => Some(NextMove::Send),
            (Phase::Blocked, Next::Command { connection, .. }) => {
                self.timeout_of(self.open_connection(client, *connection)?).map(NextMove::WaitUntil)
            }
            _ => None,
        }
    }

    fn open_connection(&self, client: usize, number: usize) -> Option<ClientId> {
        Some(self.connections.iter().find(|open| (open.client, open.number) == (client, number))?.id)
    }

    fn connection(&mut self, client: usize, number: usize) -> ClientId {
        self.open_connection(client, number).unwrap_or_else(|| {
            let id = self.server.connect();
            self.connections.push(Connection { client, number, id });
            id
        })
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
        let state = self.clients[client];
        if let NextMove::WaitUntil(time) = step {
            self.now = self.now.max(time);
            self.server.set_time(self.now);
            if state.phase != Phase::Blocked {
                self.give_reply(client, &[]);
            }
        } else if let Some(Next::Command { connection, words }) = self.next(client) {
            let request = encode_request(words);
            let connection = self.connection(client, *connection);
            self.server.receive(connection, &request);
            self.clients[client].phase = Phase::Blocked;
        }
        self.serve(client, state.node)?;
        self.settle()
    }

    /// Lets the server deal with what the client did at `node`.
    fn serve(&mut self, client: usize, node: NodeId) -> Result<(), Fault> {
        if !self.work(self.fuel_at_start + limits::BUDGET) {
            return Err(self.parts[client].over_budget(self.memos[client].line(node)));
        }
        while let Some(output) = self.server.poll() {
            self.take_output(output);
        }
        let left = self.server.next_deadline().map(|deadline| deadline - self.now);
        self.shortest_deadline = self.shortest_deadline.into_iter().chain(left).min();
        Ok(())
    }

    fn take_output(&mut self, output: Output) {
        let owner = |id| self.connections.iter().find(|open| open.id == id).map(|open| open.client);
        match output {
            Output::Reply { client, bytes } => {
                if let Some(client) = owner(client).filter(|&at| self.clients[at].phase == Phase::Blocked) {
                    self.give_reply(client, &bytes);
                    self.replies.push((client, bytes));
                }
            }
            Output::Closed { client } => {
                if let Some(client) = owner(client).filter(|&at| self.clients[at].phase != Phase::Finished) {
                    self.clients[client].phase = Phase::Gone;
                }
            }
            Output::Event(event) => self.events.push(event),
            Output::Push { .. } | Output::Shutdown => {}
        }
    }

    fn give_reply(&mut self, client: usize, reply: &[u8]) {
        let node = self.memos[client].follow(self.clients[client].node, reply);
        self.clients[client] = ClientState { node, phase: Phase::Thinking };
    }

    /// The client whose program the host must be asked about. Until then, nobody may move.
    pub fn asking(&self) -> Option<usize> {
        self.clients.iter().position(|state| state.phase == Phase::Thinking)
    }

    pub fn need(&self) -> Option<Need<'_>> {
        let client = self.asking()?;
        let memo = &self.memos[client];
        let way = memo.way_to(self.clients[client].node);
        let history = way.into_iter().filter_map(|(node, reply)| Some((memo.next(*node)?, reply)));
        Some(Need { client, history: history.collect() })
    }

    pub fn supply(&mut self, actions: Vec<Next>) -> Result<(), Fault> {
        if let Some(client) = self.asking() {
            self.memos[client].fill(self.clients[client].node, Plan { actions, line: None });
        }
        self.settle()
    }

    /// Takes each client that got a reply on to its next step or its end, as far as that is known.
    fn settle(&mut self) -> Result<(), Fault> {
        while let Some(client) = self.asking() {
            let node = self.clients[client].node;
            match self.next(client) {
                None => {
                    let Some(program) = self.programs.get_mut(client) else { break };
                    let plan = program.plan(&self.memos[client], node)?;
                    self.memos[client].fill(node, plan);
                }
                Some(Next::Command { .. } | Next::Sleep(_)) => {
                    self.clients[client].phase = Phase::Ready { since: self.now };
                }
                Some(Next::Finish | Next::GiveUp) => self.clients[client].phase = Phase::Finished,
                Some(Next::Crash | Next::Fail(_)) => {
                    self.clients[client].phase = Phase::Gone;
                    self.close(|open| open.client == client);
                    self.serve(client, node)?;
                }
                Some(&Next::Close { connection }) => {
                    self.close(|open| (open.client, open.number) == (client, connection));
                    self.serve(client, node)?;
                    self.give_reply(client, &[]);
                }
                Some(Next::Handshake { connection, words }) => {
                    let request = encode_request(words);
                    let connection = self.connection(client, *connection);
                    self.server.receive(connection, &request);
                    self.give_reply(client, &[]);
                    self.serve(client, node)?;
                }
            }
        }
        Ok(())
    }

    fn close(&mut self, is_meant: impl Fn(&Connection) -> bool) {
        for closed in self.connections.extract_if(.., |open| is_meant(open)) {
            self.server.disconnect(closed.id);
        }
    }

    /// The error that the client's program ended with.
    pub fn failure(&self, client: usize) -> Option<&str> {
        if let Next::Fail(message) = self.next(client)? { Some(message) } else { None }
    }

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
        Some(Saved {
            state,
            clients: self.clients.clone(),
            connections: self.connections.clone(),
            now: self.now,
            steps: self.steps,
            bytes,
        })
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.fuel_used += FUEL_PER_STEP + saved.bytes / COPIED_BYTES_PER_FUEL;
        self.server.restore(saved.state.clone());
        self.clients.clone_from(&saved.clients);
        self.connections.clone_from(&saved.connections);
        (self.now, self.steps) = (saved.now, saved.steps);
    }

    pub fn fuel_used(&self) -> u64 {
        self.fuel_used + self.programs.iter().map(|program| program.fuel_used).sum::<u64>()
    }

    pub fn remembered_bytes(&self) -> usize {
        self.memos.iter().map(|memo| memo.bytes).sum()
    }
}
