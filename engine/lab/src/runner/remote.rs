//! Plays a transcript on a real Redis, with no I/O of its own.
//!
//! The host asks for the next [`Operation`], carries it out, reports what came of it, and asks again.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use resplay_core::{Bytes, Millis, Stop};
use serde::Serialize;

use super::connection::{Connection, row_of};
use super::{MOST_OUTPUT_BYTES, TIMEOUT_MILLIS, add_lines, check_line, count_races, print_reply};
use crate::cli::{CLOSED, Files, LOCALHOST, Line, could_not_connect};
use crate::network::{NetworkChange, Port};
use crate::transcript::{
    Action, Control, ENDLESS_SCRIPT, Point, Printed, Problem, Status, StepEnd, Transcript,
};

/// Where the server gives no counts of bytes (it is BUSY, or older than Redis 8), twice this much quiet must do.
const QUIET_MILLIS: u32 = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Operation {
    /// Connect, and report to [`RemotePlayback::opened`].
    Open {
        client: String,
    },
    /// With `sees_clients`, a reply is coming that would show the host's own connection, if it has one then.
    Write {
        client: String,
        bytes: Vec<u8>,
        sees_clients: bool,
    },
    Close {
        clients: Vec<String>,
    },
    /// Ask CLIENT LIST on the host's own connection. Then report what has arrived for each client to
    /// [`RemotePlayback::received`], and the list to [`RemotePlayback::listed`].
    ListClients,
    Sleep {
        millis: u32,
    },
    /// Make the server as good as new. Its clients are closed already.
    Fresh,
    /// Only for a host that starts servers of its own.
    #[serde(skip)]
    Network(NetworkChange),
    #[serde(skip)]
    Stop {
        how: Stop,
        server: Option<Port>,
    },
}

/// A part of a step. After each, the server is left to work until the step's [`StepEnd`].
enum Task {
    Send {
        client: String,
        command: Vec<Bytes>,
        times: u32,
    },
    /// One client, or all.
    Close(Option<String>),
    Exit(String),
    Move(String, Port),
    /// Selects the database of a client that has reconnected. The reply is not output.
    Select(String, u8),
    Do(Operation),
}

struct Wait {
    end: StepEnd,
    deadline: Option<Millis>,
    /// How many lists in a row have shown nothing left to do.
    quiet_lists: u32,
    /// What to do before the next list.
    next: Option<Operation>,
}

pub struct RemotePlayback {
    transcript: Rc<Transcript>,
    /// Each with the index of its step.
    tasks: VecDeque<(usize, Task)>,
    at: usize,
    wait: Option<Wait>,
    connections: BTreeMap<String, Connection>,
    /// Those that we have closed, which the server may still list.
    closed: Vec<Connection>,
    /// As last listed. They outlive their connections.
    databases: BTreeMap<String, u8>,
    /// Of the clients that have left the first server.
    ports: BTreeMap<String, Port>,
    is_busy: bool,
    pub printed: Vec<Printed>,
}

impl RemotePlayback {
    /// A step that a real Redis cannot play is found here, before anything is sent.
    pub fn new(transcript: Rc<Transcript>) -> Result<Self, Problem> {
        let (mut printed, mut files, mut tasks) = (count_races(&transcript)?, Files::new(), VecDeque::new());
        for (at, step) in transcript.steps.iter().enumerate() {
            let task = plan(&step.action, &mut files, &mut printed[at]);
            tasks.extend(matches!(step.action, Action::Fresh).then_some((at, Task::Close(None))));
            tasks.push_back((at, task.map_err(|cause| transcript.problem_at(at, cause))?));
        }
        let (connections, closed, databases) = Default::default();
        Ok(Self {
            transcript,
            tasks,
            at: 0,
            wait: None,
            connections,
            closed,
            databases,
            ports: BTreeMap::new(),
            is_busy: false,
            printed,
        })
    }

    /// `now` may be of any clock that counts milliseconds.
    pub fn next_operation(&mut self, now: Millis) -> Result<Option<Operation>, Problem> {
        if let Some(wait) = &mut self.wait {
            if now <= *wait.deadline.get_or_insert(now + Millis::from(TIMEOUT_MILLIS)) {
                return Ok(Some(wait.next.take().unwrap_or(Operation::ListClients)));
            }
            let cause = format!("the server is still at work after {} seconds", TIMEOUT_MILLIS / 1000);
            return Err(self.problem(if self.is_busy { ENDLESS_SCRIPT } else { &cause }));
        }
        let Some((at, task)) = self.tasks.pop_front() else { return Ok(None) };
        self.at = at;
        let operation = match task {
            Task::Send { client, command, times } => {
                let Some(connection) = self.connections.get_mut(&client) else {
                    self.tasks.push_front((at, Task::Send { client: client.clone(), command, times }));
                    return Ok(Some(Operation::Open { client }));
                };
                let sees_clients = sees_clients(&command) && !connection.is_waiting;
                let bytes = connection.send(&command);
                if times > 1 {
                    let again = Task::Send { client: client.clone(), command, times: times - 1 };
                    self.tasks.push_front((at, again));
                }
                Operation::Write { client, bytes, sees_clients }
            }
            Task::Close(Some(client)) => self.close(Some(&client)),
            Task::Close(None) => {
                self.databases.clear();
                self.ports.clear();
                self.close(None)
            }
            Task::Exit(client) => {
                self.databases.remove(&client);
                self.close(Some(&client))
            }
            Task::Move(client, port) => {
                self.ports.insert(client.clone(), port);
                self.tasks.push_front((at, Task::Do(Operation::Open { client: client.clone() })));
                self.close(Some(&client))
            }
            Task::Select(client, db) => {
                let bytes = self.connections.get_mut(&client).map(|it| it.select(db)).unwrap_or_default();
                Operation::Write { client, bytes, sees_clients: false }
            }
            Task::Do(operation) => operation,
        };
        let end = StepEnd::of(&self.transcript.steps, at, self.is_busy);
        self.wait = Some(Wait { end, deadline: None, quiet_lists: 0, next: None });
        Ok(Some(operation))
    }

    /// `identity` is the field that CLIENT LIST knows it by, such as `addr=127.0.0.1:50000` or `id=7`. The counts are
    /// of the bytes that the host has sent and received on it to find that out.
    pub fn opened(&mut self, client: String, identity: String, sent: u64, received: u64) {
        let db = self.databases.remove(&client).filter(|_| !self.transcript.opening.forgets_database);
        if let Some(db @ 1..) = db {
            self.tasks.push_front((self.at, Task::Select(client.clone(), db)));
        }
        self.connections.insert(client, Connection::new(identity, sent, received));
    }

    /// The server that an [`Operation`] of that client is for, unless it is the first.
    pub fn port_of(&self, client: &str) -> Option<Port> {
        self.ports.get(client).copied()
    }

    /// In place of [`Self::opened`], if the server is down. The command that was to be sent is dropped.
    pub fn refused(&mut self, client: &str, port: Port) {
        add_lines(&mut self.printed[self.at], client, &could_not_connect(LOCALHOST, port));
        if self.tasks.front().is_some_and(|(at, task)| *at == self.at && matches!(task, Task::Send { .. })) {
            self.tasks.pop_front();
        }
    }

    /// The clients of a server that was removed go to the first.
    pub fn forget_server(&mut self, port: Port) {
        self.ports.retain(|_, own| *own != port);
    }

    pub fn received(&mut self, client: &str, bytes: &[u8], is_open: bool) -> Result<(), Problem> {
        let Some(connection) = self.connections.get_mut(client) else { return Ok(()) };
        connection.receive(bytes);
        connection.is_closed = !is_open;
        if let Some(wait) = self.wait.as_mut().filter(|_| !bytes.is_empty()) {
            wait.quiet_lists = 0;
        }
        if connection.unread.len() > MOST_OUTPUT_BYTES {
            return Err(self.problem(format!("the server sent over {} MB at once", MOST_OUTPUT_BYTES >> 20)));
        }
        Ok(())
    }

    /// There is no list while the server is BUSY.
    pub fn listed(&mut self, list: Option<&str>) -> Result<(), Problem> {
        let Some(wait) = &mut self.wait else { return Ok(()) };
        let is_quiet = list.is_none_or(|list| {
            self.connections.values().all(|connection| connection.is_served(list))
                && self.closed.iter().all(|connection| row_of(list, &connection.identity).is_none())
        });
        for (client, connection) in &self.connections {
            self.databases
                .extend(list.and_then(|list| connection.database(list)).map(|db| (client.clone(), db)));
        }
        let has_counts = list.is_some_and(|list| list.contains(" tot-net-out="));
        let is_killed = self.connections.values_mut().any(Connection::has_just_killed);
        if is_killed || self.is_busy != list.is_none() {
            (self.is_busy, wait.quiet_lists) = (list.is_none(), 0);
        }
        wait.quiet_lists = if is_quiet { wait.quiet_lists + 1 } else { 0 };
        wait.next = (!has_counts).then_some(Operation::Sleep { millis: QUIET_MILLIS });
        let status = Status {
            // Nothing tells whether the script has written.
            phase: (self.is_busy && !is_killed).then_some(Point::Unkillable),
            // One list is never enough: timeouts, and the commands that a woken client had pipelined, run at the end
            // of a turn of the server's loop.
            is_settled: wait.quiet_lists >= if has_counts { 2 } else { 3 },
            moves: None,
        };
        if !wait.end.is_reached(status) {
            return Ok(());
        }
        let end = wait.end;
        self.end_task(end, status).map_err(|cause| self.problem(cause))
    }

    /// The host has started the server again after a SHUTDOWN. As in a lab, its clients connect again.
    pub fn restarted(&mut self) {
        for client in self.connections.keys().rev().cloned() {
            self.tasks.push_front((self.at, Task::Do(Operation::Open { client })));
        }
    }

    /// Drops the steps that are left. The operations that follow close all clients, and wait until they are gone.
    pub fn stop(&mut self) {
        let (end, next) = (StepEnd::leaving_script(), Some(self.close(None)));
        (self.tasks, self.wait) = (VecDeque::new(), Some(Wait { end, deadline: None, quiet_lists: 0, next }));
    }

    /// At the step that is under way.
    pub fn problem(&self, cause: impl Into<String>) -> Problem {
        self.transcript.problem_at(self.at, cause)
    }

    fn close(&mut self, only: Option<&String>) -> Operation {
        let closing = self.connections.extract_if(.., |client, _| only.is_none_or(|only| only == client));
        let (clients, connections): (Vec<_>, Vec<_>) = closing.unzip();
        self.closed.extend(connections);
        Operation::Close { clients }
    }

    fn end_task(&mut self, end: StepEnd, status: Status) -> Result<(), String> {
        let (step, printed) = (&self.transcript.steps[self.at], &mut self.printed[self.at]);
        self.connections.retain(|client, connection| {
            if let resp @ [_, ..] = &connection.take_whole_frames()[..] {
                add_lines(printed, client, &print_reply(step, resp, std::mem::take(&mut connection.style)));
            }
            if connection.is_closed {
                add_lines(printed, client, CLOSED);
            }
            !connection.is_closed
        });
        self.closed.clear();
        self.wait = None;
        if self.tasks.front().is_some_and(|&(at, _)| at == self.at) {
            return Ok(());
        }
        // The step's `@until` lines are done with it.
        while self.tasks.front().is_some_and(|&(at, _)| at < end.next) {
            self.tasks.pop_front();
        }
        end.check(status)
    }
}

fn sees_clients(command: &[Bytes]) -> bool {
    let is_about_others = command.get(1).is_some_and(|word| word.is("list") || word.is("kill"));
    command[0].is("info") || (command[0].is("client") && is_about_others)
}

/// Output that needs no server goes straight to `printed`.
fn plan(action: &Action, files: &mut Files, printed: &mut Printed) -> Result<Task, String> {
    match action {
        Action::Type { client, text, .. } => match check_line(text, files)? {
            Ok(Line::Send { command, times }) => {
                return Ok(Task::Send { client: client.clone(), command, times });
            }
            Ok(Line::Exit) => return Ok(Task::Exit(client.clone())),
            Ok(Line::Connect { port, .. }) => return Ok(Task::Move(client.clone(), port)),
            Ok(Line::Empty | Line::Help(_) | Line::Clear) => {}
            Err(complaint) => add_lines(printed, client, complaint),
        },
        Action::Wait(span) | Action::Jump(span) => {
            let millis = u32::try_from(*span).ok().filter(|&millis| millis <= TIMEOUT_MILLIS);
            let millis = millis.ok_or("on a real Redis a wait is real, and may last a minute at most")?;
            return Ok(Task::Do(Operation::Sleep { millis }));
        }
        Action::Control { client, control: Control::Disconnect | Control::Reconnect | Control::Remove } => {
            return Ok(Task::Close(Some(client.clone())));
        }
        Action::Network(change) => return Ok(Task::Do(Operation::Network(change.clone()))),
        &Action::Stop { how, server } => return Ok(Task::Do(Operation::Stop { how, server })),
        Action::Fresh => return Ok(Task::Do(Operation::Fresh)),
        Action::File { name, source } => _ = files.insert(name.clone(), source.clone()),
        Action::RemoveFile(name) => _ = files.remove(name),
        Action::Race(_)
        | Action::Clients(_)
        | Action::Until(Point::Idle | Point::Busy | Point::Unkillable) => {}
        Action::Load(_) | Action::Until(_) | Action::Control { .. } => {
            return Err("this directive works on Resplay only".into());
        }
    }
    Ok(Task::Do(Operation::Sleep { millis: 0 }))
}
