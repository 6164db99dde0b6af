//! One piece of a lab's work: a terminal takes its next line, or else the server does a piece of its own, or else
//! the clock moves on to the next thing that is due.

use resplay_core::{Activity, Bytes, ClientId, Output, encode_request};

use super::terminal::{Pending, Terminal};
use super::{Lab, LabOutput, Notice, TimelineStep, limits};
use crate::cli::remark::{is_remark, remark_in};
use crate::cli::{
    LOCALHOST, Line, MAX_REPEAT, Refusal, Style, help, is_of_module, later_feature, port_option, print,
};

/// Next to Lua instructions at 1 each. They are high because the page has to take in and draw each output.
const FUEL_PER_OUTPUT: u64 = 100;
/// Only some copies of a watched lab put out events, and all must count alike.
const FUEL_PER_WATCHED_WORK: u64 = 200;
const FUEL_PER_HELP: u64 = 20_000;
const BYTES_PER_FUEL: usize = 2;
/// How much of a line the timeline keeps, to name its step.
const STEP_CHARS: usize = 60;

impl Lab {
    /// Returns whether there was anything to do.
    pub(super) fn work_once(&mut self) -> bool {
        self.advance_idle_clock();
        let outputs_before = self.outputs.len();
        let ready = self.state.terminals.iter().position(Terminal::is_ready);
        if let Some(at) = ready.filter(|_| !self.is_network_settling()) {
            self.run_terminal(at);
        } else if self.state.server_has_work {
            // A watched lab must be able to stop between the end of an EXEC, which may be free, and the next command.
            let activity = if self.tapped.is_some() {
                self.network.first_mut().run_one_step()
            } else {
                self.network.run(1)
            };
            self.state.server_has_work = activity == Activity::Working;
            self.collect();
        } else if self.network.next_deadline().is_some_and(|deadline| deadline <= self.state.now) {
            self.outputs.push(LabOutput::NewCause);
            self.state.server_has_work = true;
        } else if !self.run_simulated_client() {
            return false;
        }
        self.outputs[outputs_before..].iter().for_each(|output| self.state.writer.observe(output));
        self.state.fuel_used += match self.tapped {
            Some(_) => FUEL_PER_WATCHED_WORK,
            None => 1 + self.outputs[outputs_before..].iter().map(fuel_for).sum::<u64>(),
        };
        true
    }

    fn run_terminal(&mut self, at: usize) {
        let terminal = self.state.terminals[at].id;
        if self.state.terminals[at].is_about_to_take_a_line() {
            self.end_step();
            self.note_line(at);
        }
        let line = match self.state.terminals[at].take_next() {
            None => return,
            Some(Pending::Command { command, times }) => Ok(Line::Send { command, times }),
            Some(Pending::Line(text)) => {
                let step = TimelineStep::Line { terminal, text: text.chars().take(STEP_CHARS).collect() };
                self.begin_step(step, self.state.now);
                self.outputs.push(LabOutput::Input { terminal, text: text.to_string() });
                self.hint_about(at, &text);
                self.parse_line(at, &text)
            }
            Some(Pending::Repeated(text)) => {
                let line = self.parse_line(at, &text);
                self.outputs.push(LabOutput::Repeated { terminal, text });
                line
            }
        };
        match line {
            Ok(Line::Empty) => {}
            Ok(Line::Send { command, times }) => self.send_command(at, command, times),
            Ok(Line::Clear) => self.outputs.push(LabOutput::Clear { terminal }),
            Ok(Line::Exit) => {
                self.notify(at, Notice::Exited);
                self.close_connection(at);
                self.state.terminals[at].db = 0;
            }
            Ok(Line::Connect { host, port }) => {
                self.move_terminal(at, port);
                self.complain_if_unconnected(at, &host);
            }
            Ok(Line::Help(topic)) => {
                self.state.fuel_used += FUEL_PER_HELP;
                match help(&topic) {
                    Some(text) => self.answer(at, text, false),
                    None => self.notify(
                        at,
                        Notice::UnknownHelpTopic { topic: Bytes::from(topic.join(&b' ')).to_string() },
                    ),
                }
            }
            Err(Refusal::Invalid(complaint)) => self.answer(at, complaint.into(), true),
            Err(Refusal::TooManyRepeats) => self.notify(at, Notice::TooManyRepeats { limit: MAX_REPEAT }),
            Err(Refusal::UnknownFile(name)) => self.notify(at, Notice::UnknownFile { name }),
            Err(Refusal::UnknownOption(option)) => self.notify(at, Notice::UnknownOption { option }),
        }
    }

    /// Among several servers, `redis-cli -p 6380 …` first moves the terminal there.
    fn parse_line(&mut self, at: usize, text: &str) -> Result<Line, Refusal> {
        let line = Line::parse(text, &self.state.files)?;
        if self.network.has_several()
            && let Some(port) = port_option(text).filter(|&port| port != self.state.terminals[at].server)
        {
            if line == Line::Empty {
                return Ok(Line::Connect { host: LOCALHOST.into(), port });
            }
            self.move_terminal(at, port);
        }
        Ok(line)
    }

    fn hint_about(&mut self, at: usize, line: &str) {
        let first_word = |text: &str| text.split(' ').next().unwrap_or_default().to_string();
        if is_of_module(&first_word(line)) {
            self.notify(at, Notice::NoModules { command: first_word(line) });
        } else if let Some(feature) = later_feature(&first_word(line)) {
            self.notify(at, Notice::ComesLater { feature });
        } else if let Some(remark) = remark_in(line).map(|at| &line[at..]).filter(|rest| is_remark(rest)) {
            let mark = remark.split(|it: char| it == ' ' || it.is_alphanumeric()).next().unwrap_or_default();
            self.notify(at, Notice::RemarkSent { mark: mark.into() });
        }
    }

    fn send_command(&mut self, at: usize, command: Vec<Bytes>, times: u32) {
        if self.state.terminals[at].connection.is_none() {
            self.reconnect(at);
            if self.complain_if_unconnected(at, LOCALHOST) {
                return;
            }
        }
        let terminal = &mut self.state.terminals[at];
        terminal.send_again(&command, times - 1);
        if let Some(connection) = &mut terminal.connection {
            self.network.receive(terminal.server, connection.client, &encode_request(&command));
            self.state.writer.count_sent(terminal.id);
            connection.awaited = Some(command);
            self.state.server_has_work = true;
            self.collect();
        }
    }

    /// Passes on what the server has to say.
    pub(super) fn collect(&mut self) {
        let (mut closed, mut has_restarted) = (Vec::new(), false);
        while let Some((server, output)) = self.network.poll() {
            let Some(output) = self.tap(output) else { continue };
            match output {
                Output::Request { .. } | Output::Dial { .. } => {}
                Output::Reply { client, bytes } => self.pass_on(client, bytes, false),
                Output::Push { client, bytes } => self.pass_on(client, bytes, true),
                Output::Event(event) => self.outputs.push(LabOutput::Event { server, event }),
                Output::Shutdown => has_restarted = true,
                Output::Closed { client } => {
                    let Some(at) = self.place_of_client(client) else { continue };
                    self.set_connection(at, None);
                    self.notify(at, Notice::ClosedByServer);
                    closed.push(at);
                }
            }
        }
        if has_restarted {
            closed.sort_unstable();
            closed.into_iter().for_each(|at| self.reconnect(at));
        }
        self.drop_overflowing_readers();
    }

    /// Gives the output back unless it is for a watched lab's program alone.
    fn tap(&mut self, output: Output) -> Option<Output> {
        let is_own = match output {
            Output::Event(_) | Output::Shutdown => return Some(output),
            Output::Request { .. } | Output::Dial { .. } => false,
            Output::Reply { client, .. } | Output::Push { client, .. } | Output::Closed { client } => {
                self.tapped.is_some() && self.place_of_client(client).is_some()
            }
        };
        let Some(tapped) = &mut self.tapped else { return Some(output) };
        let own = is_own.then(|| output.clone());
        tapped.push(output);
        own
    }

    pub(super) fn place_of_client(&self, client: ClientId) -> Option<usize> {
        self.state.terminals.iter().position(|terminal| terminal.client() == Some(client))
    }

    fn pass_on(&mut self, client: ClientId, resp: Vec<u8>, is_push: bool) {
        if let Some(at) = self.place_of_client(client) {
            let terminal = &mut self.state.terminals[at];
            let server = self.network.server(terminal.server);
            terminal.db = server.and_then(|server| server.database_of(client)).unwrap_or(terminal.db);
            self.deliver(at, resp, is_push);
        }
    }

    pub(super) fn show(&mut self, at: usize, resp: Vec<u8>, is_push: bool) {
        let Terminal { id, connection: Some(connection), .. } = &mut self.state.terminals[at] else { return };
        let is_error = resp.starts_with(b"-");
        let command = connection.awaited.take_if(|_| !is_push).unwrap_or_default();
        match command.first() {
            Some(name) if name.is("monitor") && resp == b"+OK\r\n" => connection.is_monitoring = true,
            Some(name) if name.is("reset") && !is_error => connection.is_monitoring = false,
            _ => {}
        }
        if !resp.is_empty() {
            let style = Style::of(&command);
            let text = print(&resp, style, limits::REPLY);
            self.outputs.push(LabOutput::Reply { terminal: *id, text, is_error, is_push, resp, style });
        }
    }
}

fn fuel_for(output: &LabOutput) -> u64 {
    match output {
        LabOutput::Input { text, .. } | LabOutput::Repeated { text, .. } | LabOutput::Reply { text, .. } => {
            FUEL_PER_OUTPUT + (text.len() / BYTES_PER_FUEL) as u64
        }
        // Which steps get one depends on those that were thinned out, and must not change what follows.
        LabOutput::Checkpoint { .. } => 0,
        _ => FUEL_PER_OUTPUT,
    }
}
