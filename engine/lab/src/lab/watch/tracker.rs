//! Runs a watched lab, and says who did what. Leader and followers run it alike, and so count alike.

use std::collections::BTreeMap;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{Bytes, ClientId, Millis, Output};
use serde::Serialize;

use super::history::Journal;
use super::{Moment, OutOfStep, WatchInput};
use crate::cli::is_routine;
use crate::lab::{Input, Lab, LabOutput, TerminalError, TerminalId};
use crate::network::FIRST_PORT;

/// A program's connection has no terminal. For the views it has the id of one, this far above its client's.
const PROGRAM_TERMINALS: u32 = 1 << 30;
const NAME_CHARS: usize = 60;

/// A connection, as it was called at some time.
#[derive(Clone, Debug, PartialEq, Serialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Program {
    pub terminal: TerminalId,
    pub client: ClientId,
    pub name: String,
    /// What it shares with the other connections of its pool: the name that it gave, or its library's.
    pub pool: String,
    /// It is no program at all, but one of the page's terminals.
    pub is_typed: bool,
}

pub enum Act {
    Command(Vec<Bytes>),
    Closed,
}

pub enum Fact<'a> {
    /// Every act that is not routine is a step of the timeline, and so is a jump.
    Acted {
        who: &'a Rc<Program>,
        act: Act,
        is_routine: bool,
        before: Moment,
    },
    Jumped {
        millis: Millis,
        before: Moment,
    },
    Heard {
        who: &'a Rc<Program>,
        resp: Vec<u8>,
        is_push: bool,
    },
    /// An input, or a piece of work, is over.
    Reached {
        lab: &'a mut Lab,
        moment: Moment,
    },
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
struct Connection {
    who: Rc<Program>,
    /// It has sent only what is routine.
    is_fresh: bool,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Tracker {
    connections: BTreeMap<ClientId, Connection>,
    pub started_at: Millis,
    pub entries: u64,
    pub commands: u64,
    pub steps: u64,
    /// Whether the lab puts out events, which cost more than the commands themselves.
    #[borsh(skip)]
    is_heard: bool,
    /// How many commands went by without them.
    #[borsh(skip)]
    pub unheard: u64,
}

impl Tracker {
    pub fn new(started_at: Millis) -> Self {
        Self { started_at, ..Self::default() }
    }

    pub fn moment(&self, lab: &Lab) -> Moment {
        Moment {
            fuel_used: lab.fuel_used(),
            now: lab.state.now,
            entries: self.entries,
            commands: self.commands,
        }
    }

    /// The programs' connections, each with whether it has sent more than its handshake.
    pub fn programs(&self) -> impl Iterator<Item = (&Program, bool)> {
        let all = self.connections.values().map(|connection| (&*connection.who, !connection.is_fresh));
        all.filter(|(who, _)| !who.is_typed)
    }

    /// Brings the clock to the time at which an input is taken.
    pub fn prepare_for_input(lab: &mut Lab) {
        lab.advance_idle_clock();
        lab.move_clock(lab.now());
    }

    pub fn apply(
        &mut self,
        lab: &mut Lab,
        input: &WatchInput,
        on: &mut impl FnMut(Fact),
    ) -> Result<(), TerminalError> {
        Self::prepare_for_input(lab);
        let before = self.moment(lab);
        self.entries += 1;
        let mut outcome = Ok(());
        match input {
            WatchInput::Accept { address } => self.accept(lab.network.first_mut().connect_from(address)),
            WatchInput::Receive { client, bytes } => lab.network.first_mut().receive(*client, bytes),
            WatchInput::HangUp(client) => lab.network.first_mut().disconnect(*client),
            WatchInput::Overflow(client) => lab.network.first_mut().drop_for_lost_output(*client),
            WatchInput::Kill(client) => lab.network.first_mut().kill(*client),
            WatchInput::Describe(facts) => lab.network.first_mut().describe_host(facts.clone()),
            WatchInput::Typed { input, files } => {
                match input {
                    Input::Submit { text, .. } | Input::Repeat { line: text, .. } => {
                        lab.set_files_for(text, files)
                    }
                    Input::Jump { millis } => {
                        self.steps += 1;
                        on(Fact::Jumped { millis: *millis, before });
                    }
                    _ => {}
                }
                outcome = lab.apply(input.clone());
            }
        }
        if !matches!(input, WatchInput::Typed { .. } | WatchInput::Describe(_)) {
            lab.state.server_has_work = true;
            if self.is_heard && !matches!(input, WatchInput::Receive { .. }) {
                lab.outputs.push(LabOutput::NewCause);
            }
        }
        lab.collect();
        self.report(lab, before, on);
        outcome
    }

    /// Returns whether there was anything to do.
    pub fn work(&mut self, lab: &mut Lab, on: &mut impl FnMut(Fact)) -> bool {
        lab.advance_idle_clock();
        let (before, first_output) = (self.moment(lab), lab.outputs.len());
        let had_work = lab.work_once();
        if let Some(Output::Request { client, words }) =
            lab.tapped.iter().flatten().find(|it| matches!(it, Output::Request { .. }))
        {
            let (client, may_rename) = (*client, words[0].is("client") || words[0].is("hello"));
            self.meet(lab, client, may_rename, first_output);
        }
        self.report(lab, before, on);
        had_work
    }

    /// Replays the journal towards `goal` for about `fuel`, and returns whether there is more to do. The lab puts out
    /// events from the command with the number `heard_from` on.
    pub fn replay(
        &mut self,
        lab: &mut Lab,
        journal: &Journal,
        (goal, heard_from): (Moment, u64),
        fuel: u64,
        on: &mut impl FnMut(Fact),
    ) -> Result<bool, OutOfStep> {
        let limit = lab.fuel_used().saturating_add(fuel);
        loop {
            let entry = journal.get(self.entries).filter(|_| self.entries < goal.entries);
            let (fuel_used, now) =
                entry.map_or((goal.fuel_used, goal.now), |entry| (entry.fuel_used, entry.now));
            lab.state.target_time = now.max(lab.state.now);
            while lab.fuel_used() < fuel_used {
                if lab.fuel_used() >= limit {
                    return Ok(true);
                }
                // Half of a script's events would make no sense to a view.
                if self.is_heard != (self.commands >= heard_from) && lab.job().is_none() {
                    self.is_heard = !self.is_heard;
                    lab.network.first_mut().listen(self.is_heard);
                }
                if !self.work(lab, on) {
                    break;
                }
            }
            if lab.fuel_used() != fuel_used {
                return Err(OutOfStep);
            }
            let Some(entry) = entry else {
                lab.advance_idle_clock();
                self.report(lab, goal, on);
                return Ok(false);
            };
            // The leader was refused alike.
            _ = self.apply(lab, &entry.input, on);
        }
    }

    /// For a copy of this that goes with a lab which was just restored, and so is silent.
    pub fn silenced(&self) -> Self {
        Self { is_heard: false, ..self.clone() }
    }

    fn accept(&mut self, client: ClientId) {
        let terminal = TerminalId(PROGRAM_TERMINALS.wrapping_add(client.0));
        let who = Program {
            terminal,
            client,
            name: format!("client-{}", client.0),
            pool: "client".into(),
            is_typed: false,
        };
        self.connections.insert(client, Connection { who: Rc::new(who), is_fresh: true });
    }

    fn report(&mut self, lab: &mut Lab, before: Moment, on: &mut impl FnMut(Fact)) {
        let mut tapped = lab.tapped.take().unwrap_or_default();
        for output in tapped.drain(..) {
            match output {
                Output::Request { client, words } => self.report_request(client, words, before, on),
                Output::Reply { client, bytes } => self.report_heard(client, bytes, false, on),
                Output::Push { client, bytes } => self.report_heard(client, bytes, true, on),
                Output::Closed { client } => {
                    let Some(Connection { who, is_fresh }) = self.connections.remove(&client) else {
                        continue;
                    };
                    self.steps += u64::from(!is_fresh);
                    on(Fact::Acted { who: &who, act: Act::Closed, is_routine: is_fresh, before });
                }
                Output::Dial { .. } | Output::Shutdown | Output::Event(_) => {}
            }
        }
        lab.tapped = Some(tapped);
        let moment = self.moment(lab);
        on(Fact::Reached { lab, moment });
    }

    fn report_heard(&self, client: ClientId, resp: Vec<u8>, is_push: bool, on: &mut impl FnMut(Fact)) {
        if let Some(Connection { who, .. }) = self.connections.get(&client) {
            on(Fact::Heard { who, resp, is_push });
        }
    }

    fn report_request(
        &mut self,
        client: ClientId,
        words: Vec<Bytes>,
        before: Moment,
        on: &mut impl FnMut(Fact),
    ) {
        let Some(Connection { who, is_fresh }) = self.connections.get_mut(&client) else { return };
        let is_routine = !who.is_typed && is_routine(&words, *is_fresh);
        *is_fresh &= is_routine;
        self.commands += 1;
        self.unheard += u64::from(!self.is_heard);
        self.steps += u64::from(!is_routine);
        on(Fact::Acted { who, act: Act::Command(words), is_routine, before });
    }

    /// Finds out who has just sent a command, and tells the views, ahead of that command's events.
    fn meet(&mut self, lab: &mut Lab, client: ClientId, may_rename: bool, first_output: usize) {
        if let Some(terminal) = lab.state.terminals.iter().find(|terminal| terminal.client() == Some(client))
        {
            let who = Program {
                terminal: terminal.id,
                client,
                name: terminal.name.clone(),
                pool: terminal.name.clone(),
                is_typed: true,
            };
            self.connections.insert(client, Connection { who: Rc::new(who), is_fresh: false });
            return;
        }
        if may_rename {
            self.rename(lab, client);
        }
        if let Some(Connection { who, .. }) =
            self.connections.get(&client).filter(|it| self.is_heard && !it.who.is_typed)
        {
            let introduction = [
                LabOutput::NewCause,
                LabOutput::Named { terminal: who.terminal, name: who.name.clone() },
                LabOutput::Connection { terminal: who.terminal, client: Some(client), server: FIRST_PORT },
            ];
            lab.outputs.splice(first_output..first_output, introduction);
        }
    }

    /// A name that another connection has already gets the client's number, as a library's always does.
    fn rename(&mut self, lab: &Lab, client: ClientId) {
        let (Some((own, library)), Some(old)) =
            (lab.server().names_of(client), self.connections.get(&client))
        else {
            return;
        };
        // go-redis calls itself `go-redis(,go1.26)`.
        let library = library.split(|&byte| byte == b'(').next().unwrap_or_default();
        let Some(pool) = [own, library].into_iter().find(|name| !name.is_empty()) else { return };
        let pool: String = String::from_utf8_lossy(pool).chars().take(NAME_CHARS).collect();
        if pool == old.who.pool {
            return;
        }
        let is_free = !own.is_empty() && self.connections.values().all(|other| other.who.name != pool);
        let name = if is_free { pool.clone() } else { format!("{pool}-{}", client.0) };
        let who = Rc::new(Program { name, pool, ..*old.who });
        self.connections.entry(client).and_modify(|connection| connection.who = who);
    }
}
