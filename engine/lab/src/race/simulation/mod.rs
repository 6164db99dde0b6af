//! A race's servers and its clients, moved one step at a time. The rules of a race are all here.

mod connections;
mod ending;
mod identity;
mod servers;
mod setup;

use resplay_core::{ClientId, Event, Fingerprint, Millis, Options, Output, Server, encode_request};

use super::access::{Access, CLOCK, COMMON, Observer};
use super::database::{Database, Query};
use super::memo::{Memo, Next, NodeId, Plan, Returned};
use super::moves::port_of;
use super::program::{LuaProgram, is_impersonal};
use super::{Fault, Move, Need, Part, Race, limits};
use crate::network::{Network, NetworkState};
use crate::transcript::race::Servers;
use crate::transcript::{Action, DEFAULT_OPENING};
use connections::Connection;
use ending::Condition;
pub use ending::Ending;
pub use identity::Identity;
use servers::{OWN_COMMANDS, OWN_COMMANDS_CAUSE, Situation};

/// What the server's own fuel leaves out, next to Lua instructions at 1 each.
const FUEL_PER_STEP: u64 = 200;
const COPIED_BYTES_PER_FUEL: u64 = 16;

#[derive(Clone, Copy)]
pub struct ClientState {
    /// Its own place, or that of its first twin: a client that would do the same after the same replies.
    memo: usize,
    node: NodeId,
    pub phase: Phase,
    /// The bits of all the keys that it has ever watched.
    watched: u64,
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
    /// With one memo for twins, and one node for all the replies that a program does not look at.
    MergedLua,
    Hosted,
}

/// A point that the simulation can go back to.
pub struct Saved {
    network: NetworkState,
    situation: Situation,
    clients: Vec<ClientState>,
    connections: Vec<Connection>,
    database: Database,
    now: Millis,
    pub steps: usize,
    /// The size of its data, which the next write may have to copy.
    pub bytes: u64,
}

pub struct Simulation {
    pub network: Network,
    pub servers: Option<Servers>,
    pub situation: Situation,
    memos: Vec<Memo>,
    /// None if the host runs the programs.
    programs: Vec<LuaProgram>,
    parts: Vec<Part>,
    connections: Vec<Connection>,
    /// The connection that was last sent a command, even if that closed it.
    last_used: Option<ClientId>,
    pub clients: Vec<ClientState>,
    pub now: Millis,
    pub steps: usize,
    /// The least time that any schedule so far has had until a deadline, such as a key's.
    pub shortest_deadline: Option<Millis>,
    /// Whether Redis has made a random choice in any schedule so far. Only a race of hosted programs keeps track.
    pub has_drawn: bool,
    /// The commands of the starting state.
    pub setup: Vec<String>,
    /// What was loaded before them.
    pub snapshot: Option<crate::snapshots::SnapshotName>,
    /// The words that a trace shows the keys of, if not the newest.
    pub shown_keys: Option<Vec<String>>,
    /// What each client got during the last step, in order.
    pub replies: Vec<(usize, Vec<u8>)>,
    /// Of the last step, each with its server, if the network has a listener.
    pub events: Vec<(usize, Event)>,
    /// What the last step did to the network, as directives. At first, how its servers were arranged.
    pub changes: Vec<Action>,
    /// How the servers that run the starting state were made.
    pub changes_before_setup: Vec<Action>,
    /// Of the last step.
    pub access: Access,
    pub observer: Observer,
    pub database: Database,
    condition: Condition,
    ignores_dropped_replies: bool,
    empty: NetworkState,
    fuel_at_start: u64,
    fuel_used: u64,
}

impl Simulation {
    pub fn new(race: &Race, programs: Programs) -> Result<Self, Fault> {
        Self::starting_at(DEFAULT_OPENING.start, race, programs)
    }

    pub fn hosted(race: &Race, now: Millis) -> Result<Self, Fault> {
        if race.servers.is_some() {
            return Err(Part::Whole.fault(None, "a race of real programs has one server"));
        }
        Self::starting_at(now, race, Programs::Hosted)
    }

    fn starting_at(now: Millis, race: &Race, programs: Programs) -> Result<Self, Fault> {
        race.check_size().and(race.check()).map_err(|message| Part::Whole.fault(None, &message))?;
        let (snapshot, setup) = super::real_data::split_off(&race.setup)?;
        // Its keys have the time left that they had then.
        let now = snapshot.as_ref().map(|it| it.created_at).filter(|&time| time > 0).unwrap_or(now);
        let options = Options { seed: DEFAULT_OPENING.seed, now, script_ceiling: None };
        let mut network = if race.servers.is_some() {
            Network::new(options)
        } else {
            Network::around(Server::new(options), options)
        };
        snapshot.iter().for_each(|it| network.first_mut().adopt_snapshot(it.dataset.clone()));
        let mut simulation = Self {
            empty: network.state_to_look_at(),
            network,
            servers: race.servers,
            situation: Situation::at_first(race.servers),
            changes: Vec::new(),
            changes_before_setup: Vec::new(),
            memos: Vec::new(),
            programs: Vec::new(),
            parts: Vec::new(),
            connections: Vec::new(),
            last_used: None,
            clients: Vec::new(),
            now,
            steps: 0,
            shortest_deadline: None,
            has_drawn: false,
            setup: Vec::new(),
            shown_keys: None,
            snapshot: snapshot.map(|it| it.name),
            replies: Vec::new(),
            events: Vec::new(),
            access: Access::default(),
            observer: Observer::new(race.servers.is_some()),
            database: Database::default(),
            condition: Condition::new(race)?,
            ignores_dropped_replies: matches!(programs, Programs::MergedLua),
            fuel_at_start: 0,
            fuel_used: 0,
        };
        simulation.set_up(&setup)?;
        for (client, (name, place)) in race.clients().enumerate() {
            let (part, program) = (Part::Program { place, client: name.into() }, &race.programs[place]);
            if !matches!(programs, Programs::Hosted) {
                let lua = LuaProgram::new(part.clone(), name, &program.source, race.is_eval, client + 1)?;
                simulation.programs.push(lua.with_servers(race.servers));
            }
            let has_twins = matches!(programs, Programs::MergedLua)
                && !race.is_eval
                && !simulation.condition.sees_results
                && is_impersonal(&program.source);
            let first_twin = race
                .clients()
                .position(|(_, other)| has_twins && race.programs[other].source == program.source);
            let (memo, node) = (first_twin.unwrap_or(client), NodeId::default());
            simulation.parts.push(part);
            simulation.clients.push(ClientState { memo, node, phase: Phase::Thinking, watched: 0 });
            if race.servers.is_none() {
                simulation.connection(client, 0);
            }
        }
        simulation.memos.resize(simulation.clients.len(), Memo::new());
        simulation.fuel_at_start = simulation.network.fuel_used();
        // A function library's local variables cannot be saved, so every schedule starts without them.
        simulation.network.restore(simulation.network.state_to_look_at());
        simulation.settle()?;
        Ok(simulation)
    }

    /// What the client does next, or is blocked in.
    pub fn next(&self, client: usize) -> Option<&Next> {
        let ClientState { memo, node, .. } = self.clients[client];
        self.memos[memo].next(node)
    }

    pub fn move_of(&self, client: usize) -> Option<NextMove> {
        match (self.clients.get(client)?.phase, self.next(client)?) {
            (Phase::Ready { since }, Next::Sleep(span)) => Some(NextMove::WaitUntil(since + span)),
            (Phase::Ready { .. }, _) => Some(NextMove::Send),
            (Phase::Blocked, Next::Command { connection, .. }) => {
                self.timeout_of(client, *connection).map(NextMove::WaitUntil)
            }
            _ => None,
        }
    }

    /// All that can happen next, one bit for each.
    pub fn ready_moves(&self) -> u64 {
        let clients = (0..self.clients.len()).filter(|&client| self.move_of(client).is_some());
        let clients = clients.map(|client| Move::Client(client).bit()).sum();
        self.servers.map_or(clients, |servers| self.with_servers_moves(servers, clients))
    }

    /// Makes the move with this number, which must be ready. A client that cannot move does nothing.
    pub fn step(&mut self, number: usize) -> Result<(), Fault> {
        let step = self.move_of(number);
        if step.is_none() && number < limits::CLIENTS {
            return Ok(());
        }
        self.replies.clear();
        self.events.clear();
        self.changes.clear();
        self.steps += 1;
        // Handshakes are not judged.
        for server in 0..self.server_count() {
            self.server_mut(server).take_calls();
        }
        let is_entangled = self.is_replicated() || self.situation.faults_left > 0;
        self.access = if is_entangled { Access::EVERYTHING } else { Access { reads: CLOCK, writes: 0 } };
        match step {
            Some(step) => self.move_client(number, step)?,
            None => self.move_server(number)?,
        }
        self.settle()
    }

    fn move_client(&mut self, client: usize, step: NextMove) -> Result<(), Fault> {
        let (state, then, common) = (self.clients[client], self.now, self.common());
        if let NextMove::WaitUntil(time) = step {
            self.now = self.now.max(time);
            self.pass_time();
            if state.phase != Phase::Blocked {
                self.give_reply(client, &[]);
            }
        } else if let Some(Next::Command { connection, words }) = self.next(client) {
            let request = encode_request(words);
            self.send(client, *connection, &request);
        } else if let Some(Next::Database(query)) = self.next(client) {
            self.ask_database(client, &query.clone());
        }
        self.serve(client, state.node)?;
        let mut watched = state.watched;
        self.note_calls(&mut watched)
            .map_err(|cause| self.parts[client].fault(self.memos[state.memo].line(state.node), cause))?;
        self.clients[client].watched = watched;
        if self.common() != common {
            self.access.writes |= COMMON;
        }
        if self.now != then || self.replies.iter().any(|(other, _)| *other != client) {
            self.access = Access::EVERYTHING;
        }
        Ok(())
    }

    fn ask_database(&mut self, client: usize, query: &Query) {
        let row = self.observer.bit_of(None, query.key());
        self.access.add(Access { reads: row, writes: if matches!(query, Query::Get(_)) { 0 } else { row } });
        let reply = self.database.run(query);
        self.give_reply(client, &reply);
        if !reply.is_empty() {
            self.replies.push((client, reply));
        }
    }

    fn common(&self) -> Fingerprint {
        let mut common = Fingerprint(Vec::with_capacity(256));
        (0..self.server_count()).for_each(|server| self.server(server).fingerprint_common(&mut common));
        common
    }

    fn chance(&self) -> Vec<u8> {
        let mut chance = Fingerprint(Vec::new());
        if self.programs.is_empty() {
            self.server(0).fingerprint_chance(&mut chance);
        }
        chance.0
    }

    /// `watched` has the keys that the caller has ever watched. An error says why a call has no place in a race.
    fn note_calls(&mut self, watched: &mut u64) -> Result<(), &'static str> {
        for server in 0..self.server_count() {
            for call in self.server_mut(server).take_calls() {
                if self.servers.is_some() {
                    if !self.is_own(call.client) {
                        continue;
                    }
                    if OWN_COMMANDS.contains(&call.command.name) {
                        return Err(OWN_COMMANDS_CAUSE);
                    }
                }
                let access = self.observer.note(server, &call);
                self.access.add(access);
                match call.command.name {
                    "watch" => *watched |= access.reads,
                    "exec" => self.access.reads |= *watched,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Lets the servers deal with what the client did at `node`.
    fn serve(&mut self, client: usize, node: NodeId) -> Result<(), Fault> {
        let chance = self.chance();
        if !self.finish_work() {
            return Err(self.parts[client].over_budget(self.memos[self.clients[client].memo].line(node)));
        }
        self.has_drawn |= self.chance() != chance;
        let left = self.server(0).next_deadline().map(|deadline| deadline - self.now);
        self.shortest_deadline = self.shortest_deadline.into_iter().chain(left).min();
        Ok(())
    }

    /// Returns whether the schedule's budget was enough.
    fn finish_work(&mut self) -> bool {
        let is_done = self.work(self.fuel_at_start + limits::BUDGET);
        while let Some((port, output)) = self.network.poll() {
            match output {
                Output::Reply { client, bytes } => self.take_reply(client, bytes),
                Output::Closed { client } => self.take_closing(client),
                Output::Event(event) => self.events.push((usize::from(port - port_of(0)), event)),
                _ => {}
            }
        }
        is_done
    }

    fn give_reply(&mut self, client: usize, reply: &[u8]) {
        let state = &mut self.clients[client];
        (state.node, state.phase) = (self.memos[state.memo].follow(state.node, reply), Phase::Thinking);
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
            self.memos[client]
                .fill(self.clients[client].node, Plan { actions, line: None, ignores_reply: false });
        }
        self.settle()
    }

    /// Takes each client that got a reply on to its next step or its end, as far as that is known.
    fn settle(&mut self) -> Result<(), Fault> {
        while let Some(client) = self.asking() {
            let ClientState { memo, node, .. } = self.clients[client];
            match self.next(client) {
                None => {
                    let Some(program) = self.programs.get_mut(client) else { break };
                    let mut plan = program.plan(&self.memos[memo], node)?;
                    plan.ignores_reply &= self.ignores_dropped_replies;
                    self.memos[memo].fill(node, plan);
                }
                Some(Next::Command { .. } | Next::Sleep(_) | Next::Database(_)) => {
                    self.clients[client].phase = Phase::Ready { since: self.now };
                }
                Some(Next::Finish | Next::Return(_) | Next::GiveUp) => {
                    self.clients[client].phase = Phase::Finished
                }
                Some(Next::Crash | Next::Fail(_)) => {
                    self.clients[client].phase = Phase::Gone;
                    for closed in self.connections.extract_if(.., |open| open.client == client) {
                        self.network.disconnect(port_of(closed.server), closed.id);
                    }
                    self.serve(client, node)?;
                }
                Some(Next::Handshake { connection, words }) => {
                    let request = encode_request(words);
                    let connection = self.connection(client, *connection);
                    self.receive(connection, &request);
                    self.give_reply(client, &[]);
                    self.serve(client, node)?;
                }
            }
        }
        Ok(())
    }

    /// The error that the client's program ended with.
    pub fn failure(&self, client: usize) -> Option<&str> {
        if let Next::Fail(message) = self.next(client)? { Some(message) } else { None }
    }

    pub fn result(&self, client: usize) -> Option<&Returned> {
        if let Next::Return(result) = self.next(client)? { Some(result) } else { None }
    }

    /// Returns whether the server was done before its fuel reached `limit`.
    fn work(&mut self, limit: u64) -> bool {
        let before = self.network.fuel_used();
        self.network.run(limit.saturating_sub(before));
        self.fuel_used += FUEL_PER_STEP + self.network.fuel_used() - before;
        self.network.fuel_used() < limit
    }

    /// There is none once a library's function has run.
    pub fn save(&mut self) -> Option<Saved> {
        let network = self.network.checkpoint()?;
        let bytes = network.bytes_apart_from(&self.empty);
        self.fuel_used += bytes / COPIED_BYTES_PER_FUEL;
        Some(Saved {
            network,
            situation: self.situation,
            clients: self.clients.clone(),
            connections: self.connections.clone(),
            database: self.database.clone(),
            now: self.now,
            steps: self.steps,
            bytes,
        })
    }

    pub fn restore(&mut self, saved: &Saved) {
        self.fuel_used += FUEL_PER_STEP + saved.bytes / COPIED_BYTES_PER_FUEL;
        self.network.restore(saved.network.clone());
        self.situation = saved.situation;
        self.clients.clone_from(&saved.clients);
        self.connections.clone_from(&saved.connections);
        self.database.clone_from(&saved.database);
        (self.now, self.steps) = (saved.now, saved.steps);
    }

    pub fn fuel_used(&self) -> u64 {
        self.fuel_used + self.programs.iter().map(|program| program.fuel_used).sum::<u64>()
    }

    pub fn remembered_bytes(&self) -> usize {
        self.memos.iter().map(|memo| memo.bytes).sum()
    }
}
