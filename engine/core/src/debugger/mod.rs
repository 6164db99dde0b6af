//! The script debugger: one EVAL or FCALL, run a line at a time on a copy of the server.
//!
//! The run is deterministic, so a step back starts again from the copy and stops one line sooner.

mod variables;
mod view;

use std::collections::VecDeque;

use resplay_lua::{Context as Lua, Goal};
pub use view::{DebugCall, DebugPhase, DebugView};

use crate::protocol::Protocol;
use crate::server::scripting::{Machines, Realm};
use crate::{Bytes, ClientId, Event, Output, Server, State, encode_request};

/// What one step of the server counts for at least. Tracing takes time that it does not charge as fuel.
const LEAST_WORK: u64 = 2000;
/// A traced line takes several times as long as a plain one, so a tight loop would reach its budget only after half a minute.
const LINES_IN_MOVE: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DebugMove {
    Into,
    Over,
    Out,
    Back,
    Continue,
}

pub struct Debugger {
    start: Start,
    run: Run,
    breakpoints: Vec<u32>,
    /// Where the run is heading. Nothing, while it stands still.
    goal: Option<Goal>,
    /// How many lines the run had come to when the last move forward began.
    moved_from: Option<u64>,
}

struct Start {
    state: State,
    db: u8,
    protocol: Protocol,
    request: Vec<u8>,
}

struct Run {
    server: Server,
    client: ClientId,
    /// Known once the script has started.
    realm: Option<Realm>,
    instructions: u64,
    is_over_budget: bool,
    calls: VecDeque<DebugCall>,
    call_count: u32,
    /// What the call that is being made has done so far.
    changes: Vec<view::DebugChange>,
    change_count: u32,
    failed_line: Option<u32>,
    reply: Option<Vec<u8>>,
    /// No reply will come: the script was parked at the ceiling, or clients are paused.
    is_stuck: bool,
}

impl Server {
    /// Prepares to debug `command` as `client` would send it. There is no copy in the middle of a script or EXEC.
    pub fn debug(&self, client: Option<ClientId>, command: &[Bytes]) -> Option<Debugger> {
        let mut state = self.job.is_none().then(|| self.state_to_look_at())?;
        let sender = client.and_then(|client| state.clients.get(&client));
        let (db, protocol) = sender.map_or((0, Protocol::Resp2), |client| (client.db, client.protocol));
        for client in state.clients.values_mut() {
            client.input = Default::default();
        }
        let start = Start { state, db, protocol, request: encode_request(command) };
        Some(Debugger { run: Run::new(&start), start, breakpoints: Vec::new(), goal: None, moved_from: None })
    }
}

impl Debugger {
    pub fn set_breakpoints(&mut self, lines: Vec<u32>) {
        self.run.with_lua(|lua| lua.tracer().set_breakpoints(&lines));
        self.breakpoints = lines;
    }

    /// Only takes note: [`Self::run`] does the work. `Into` also halts a run that is under way.
    pub fn make(&mut self, wish: DebugMove) {
        let goal = match wish {
            DebugMove::Into => Goal::Into,
            DebugMove::Over => Goal::Over,
            DebugMove::Out => Goal::Out,
            DebugMove::Continue => Goal::Breakpoint,
            DebugMove::Back => {
                let step = match self.goal {
                    Some(Goal::Step(step)) => step - 1,
                    _ => self.run.steps().saturating_sub(u64::from(!self.run.is_over())),
                };
                self.run = Run::new(&self.start);
                Goal::Step(step.max(1))
            }
        };
        self.moved_from = (wish != DebugMove::Back).then(|| self.run.steps());
        self.aim(goal);
    }

    fn is_long_move(&mut self) -> bool {
        self.moved_from.is_some_and(|from| self.run.steps() >= from + LINES_IN_MOVE)
    }

    fn aim(&mut self, goal: Goal) {
        self.goal = Some(goal).filter(|_| !self.run.is_over());
        self.run.with_lua(|lua| lua.tracer().aim(goal));
    }

    /// Works for about `fuel`, and returns whether there is more to do.
    pub fn run(&mut self, mut fuel: u64) -> bool {
        while let Some(goal) = self.goal.filter(|_| fuel > 0) {
            let (had_started, was_over_budget) = (self.run.realm.is_some(), self.run.is_over_budget);
            fuel = fuel.saturating_sub(self.run.step().max(LEAST_WORK));
            if self.run.is_over() || self.run.with_lua(|lua| lua.tracer().is_stopped()) == Some(true) {
                self.goal = None;
            } else if !had_started {
                self.set_breakpoints(self.breakpoints.clone());
                self.aim(goal);
            } else if self.is_long_move()
                || (self.run.is_over_budget && !was_over_budget && self.moved_from.is_some())
            {
                self.aim(Goal::Into);
            }
        }
        self.goal.is_some()
    }

    /// In RESP, once the script has ended.
    pub fn reply(&self) -> Option<&[u8]> {
        self.run.reply.as_deref()
    }
}

impl Run {
    fn new(start: &Start) -> Self {
        let mut server = Server::resume(start.state.clone());
        server.machines = Machines::traced();
        server.listen(true);
        let client = server.connect_in(start.db);
        server.client(client).protocol = start.protocol;
        server.client(client).is_authenticated = true;
        server.receive(client, &start.request);
        Self {
            server,
            client,
            realm: None,
            instructions: 0,
            is_over_budget: false,
            calls: VecDeque::new(),
            call_count: 0,
            changes: Vec::new(),
            change_count: 0,
            failed_line: None,
            reply: None,
            is_stuck: false,
        }
    }

    fn is_over(&self) -> bool {
        self.reply.is_some() || self.is_stuck
    }

    fn with_lua<T>(&mut self, visit: impl for<'gc> FnOnce(Lua<'gc>) -> T) -> Option<T> {
        Some(self.server.machines.get(self.realm?).vm.enter(visit))
    }

    fn steps(&mut self) -> u64 {
        self.with_lua(|lua| lua.tracer().steps()).unwrap_or(0)
    }

    /// Returns the fuel that it took.
    fn step(&mut self) -> u64 {
        let before = self.server.fuel_used();
        self.is_stuck = !self.server.step();
        if let Some(script) = self.server.running_script() {
            (self.realm, self.instructions) = (Some(script.realm), script.budget.used(&self.server.state));
            let vm = &mut self.server.machines.get(script.realm).vm;
            let host_fuel = self.instructions.saturating_sub(vm.fuel_used());
            vm.enter(|lua| lua.tracer().host_fuel = host_fuel);
        }
        while let Some(output) = self.server.poll() {
            match output {
                Output::Reply { client, bytes } if client == self.client => self.reply = Some(bytes),
                Output::Event(Event::ScriptOverBudget { .. }) => self.is_over_budget = true,
                Output::Event(Event::ScriptEnded { instructions, line, .. }) => {
                    (self.instructions, self.failed_line) = (instructions, line);
                    self.with_lua(|lua| lua.tracer().settle(instructions));
                }
                Output::Event(event) if self.realm.is_some() => self.note(event),
                _ => {}
            }
        }
        self.server.fuel_used().saturating_sub(before)
    }
}
