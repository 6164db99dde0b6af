//! What a follower has seen pass between the clients and the server. No password gets in here.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use resplay_core::{Bytes, Millis};

use super::Moment;
use super::passwords::Passwords;
use super::tracker::{Act, Fact, Program};
use crate::cli::{Cap, Files, Line, Style, print};
use crate::lab::{Lab, LabOutput, TerminalId, limits};
use crate::transcript::stringify;

pub const MOST_ROWS: usize = 100_000;
const MOST_BYTES: usize = 48 << 20;
/// How much of a reply is kept.
const KEPT: Cap = Cap { lines: 200, bytes: 4096 };

pub struct Row {
    /// Its own number if it is a step, or else that of the last step.
    pub step: u64,
    pub is_step: bool,
    /// Counts the rows of one connection or terminal that are not routine.
    pub place: u64,
    pub kind: Kind,
    pub before: Moment,
    /// Where the timeline shows it as done.
    pub after: Moment,
    /// It came while a script kept the server BUSY.
    pub is_amid_script: bool,
}

pub enum Kind {
    Command { who: Rc<Program>, words: Vec<Bytes>, reply: Option<Heard> },
    Push { who: Rc<Program>, push: Heard },
    Closed { who: Rc<Program> },
    Jump { millis: Millis },
}

pub struct Heard {
    /// The start of it.
    pub resp: Vec<u8>,
    /// A long one is printed at once, since only so much of it is kept.
    printed: Option<String>,
    /// The fuel used before it came.
    pub came_after: u64,
}

impl Heard {
    fn new(resp: Vec<u8>, style: impl FnOnce() -> Style, came_after: u64) -> Self {
        match resp.get(..KEPT.bytes) {
            Some(start) => {
                Self { resp: start.to_vec(), printed: Some(print(&resp, style(), KEPT)), came_after }
            }
            None => Self { resp, printed: None, came_after },
        }
    }

    pub fn text(&self, style: Style) -> String {
        self.printed.clone().unwrap_or_else(|| print(&self.resp, style, KEPT))
    }

    pub fn is_error(&self) -> bool {
        self.resp.starts_with(b"-")
    }

    fn bytes(&self) -> usize {
        self.resp.capacity() + self.printed.as_ref().map_or(0, String::len)
    }
}

impl Row {
    pub fn who(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Command { who, .. } | Kind::Push { who, .. } | Kind::Closed { who } => Some(who),
            Kind::Jump { .. } => None,
        }
    }

    fn bytes(&self) -> usize {
        match &self.kind {
            Kind::Command { words, reply, .. } => {
                words.iter().map(|word| word.len() + 16).sum::<usize>()
                    + reply.as_ref().map_or(0, Heard::bytes)
            }
            Kind::Push { push, .. } => push.bytes(),
            Kind::Closed { .. } | Kind::Jump { .. } => 0,
        }
    }
}

#[derive(Default)]
struct Conversation {
    rows: u64,
    /// The serial of the command that awaits its reply.
    awaited: Option<u64>,
}

pub struct Traffic {
    pub rows: VecDeque<Row>,
    /// That of the first row. A row keeps its serial when earlier ones go.
    pub first_serial: u64,
    pub steps: u64,
    pub passwords: Passwords,
    bytes: usize,
    conversations: BTreeMap<TerminalId, Conversation>,
    /// The serial of the step that is not over, and the time up to which it lasts.
    open_step: Option<(u64, Millis)>,
    moment: Moment,
    is_in_job: bool,
    /// How many of the lab's outputs have been looked through for passwords.
    outputs_seen: usize,
    has_secret_reply: bool,
}

impl Traffic {
    pub fn new(steps: u64, moment: Moment) -> Self {
        Self {
            rows: VecDeque::new(),
            first_serial: 0,
            steps,
            passwords: Passwords::default(),
            bytes: 0,
            conversations: BTreeMap::new(),
            open_step: None,
            moment,
            is_in_job: false,
            outputs_seen: 0,
            has_secret_reply: false,
        }
    }

    /// The place among the rows of the step with this number.
    pub fn place_of_step(&self, step: u64) -> Option<usize> {
        let at = self.rows.partition_point(|row| row.step < step);
        self.rows.get(at).is_some_and(|row| row.is_step && row.step == step).then_some(at)
    }

    /// Call before each run, since the host may have drained the lab.
    pub fn begin_run(&mut self, lab: &Lab) {
        self.outputs_seen = lab.outputs.len();
    }

    pub fn take(&mut self, fact: Fact) {
        match fact {
            Fact::Acted { who, act: Act::Command(mut words), is_routine, before } => {
                self.passwords.hide_in_command(&mut words);
                let serial =
                    self.add(Kind::Command { who: who.clone(), words, reply: None }, !is_routine, before);
                self.conversations.entry(who.terminal).or_default().awaited = Some(serial);
            }
            Fact::Acted { who, act: Act::Closed, is_routine, before } => {
                self.add(Kind::Closed { who: who.clone() }, !is_routine, before);
                if !who.is_typed {
                    self.conversations.remove(&who.terminal);
                }
            }
            Fact::Jumped { millis, before } => {
                let serial = self.add(Kind::Jump { millis }, true, before);
                self.open_step = Some((serial, before.now.saturating_add(millis)));
            }
            Fact::Heard { who, resp, is_push } => self.hear(who, resp, is_push),
            Fact::Reached { lab, moment } => {
                self.reach(lab, moment);
                self.hide_passwords_in_terminals(lab);
            }
        }
    }

    /// Lets go of the rows that are past the limits, or that began before `earliest`.
    pub fn forget(&mut self, earliest: Option<&Moment>) {
        while let Some(row) = self.rows.front()
            && (self.rows.len() > MOST_ROWS
                || (self.bytes > MOST_BYTES && self.rows.len() > 1)
                || earliest.is_some_and(|earliest| earliest.is_after(&row.before)))
        {
            self.bytes -= row.bytes();
            self.rows.pop_front();
            self.first_serial += 1;
        }
    }

    fn row_mut(&mut self, serial: u64) -> Option<&mut Row> {
        self.rows.get_mut(usize::try_from(serial.checked_sub(self.first_serial)?).ok()?)
    }

    /// Returns its serial.
    fn add(&mut self, kind: Kind, is_step: bool, before: Moment) -> u64 {
        let serial = self.first_serial + self.rows.len() as u64;
        self.steps += u64::from(is_step);
        let mut row = Row {
            step: self.steps,
            is_step,
            place: 0,
            kind,
            before,
            after: before,
            is_amid_script: self.is_in_job,
        };
        if let Some(who) = row.who() {
            let conversation = self.conversations.entry(who.terminal).or_default();
            conversation.rows += u64::from(is_step || matches!(row.kind, Kind::Push { .. }));
            row.place = conversation.rows;
        }
        if is_step {
            self.open_step = Some((serial, Millis::MIN));
        }
        self.bytes += row.bytes();
        self.rows.push_back(row);
        serial
    }

    fn hear(&mut self, who: &Rc<Program>, mut resp: Vec<u8>, is_push: bool) {
        let came_after = self.moment.fuel_used;
        let awaited =
            self.conversations.get_mut(&who.terminal).and_then(|it| it.awaited.take_if(|_| !is_push));
        let place = awaited.and_then(|serial| usize::try_from(serial.checked_sub(self.first_serial)?).ok());
        let Some(Kind::Command { words, reply, .. }) = place.map(|at| &mut self.rows[at].kind) else {
            // A protocol error answers no command, and a long wait can outlast its row.
            self.add(
                Kind::Push { who: who.clone(), push: Heard::new(resp, Style::default, came_after) },
                false,
                self.moment,
            );
            return;
        };
        if (words[0].is("config") || words[0].is("exec"))
            && let Some(hidden) = self.passwords.hide_in_reply(&resp)
        {
            (resp, self.has_secret_reply) = (hidden, true);
        }
        self.bytes += reply.insert(Heard::new(resp, || Style::of(words), came_after)).bytes();
    }

    /// A command's step lasts for as long as its script or EXEC does, and a jump's until all that it made due is done.
    fn reach(&mut self, lab: &Lab, moment: Moment) {
        (self.moment, self.is_in_job) = (moment, lab.is_running_job());
        let Some((serial, until)) = self.open_step else { return };
        if let Some(row) = self.row_mut(serial) {
            row.after = moment;
        }
        let is_jumping = until > Millis::MIN && (moment.now < until || !lab.is_settled(None));
        if !self.is_in_job && !is_jumping {
            self.open_step = None;
        }
    }

    /// What the user types is traffic too, and a second page shows it.
    fn hide_passwords_in_terminals(&mut self, lab: &mut Lab) {
        for output in &mut lab.outputs[self.outputs_seen..] {
            match output {
                LabOutput::Input { text, .. } | LabOutput::Repeated { text, .. } => {
                    if let Ok(Line::Send { mut command, .. }) = Line::parse(text, &Files::new())
                        && self.passwords.hide_in_command(&mut command)
                    {
                        *text = stringify::command(&command);
                    }
                }
                LabOutput::Reply { text, resp, style, .. } if self.has_secret_reply => {
                    if let Some(hidden) = self.passwords.hide_in_reply(resp) {
                        *text = print(&hidden, *style, limits::REPLY);
                    }
                }
                _ => {}
            }
        }
        (self.outputs_seen, self.has_secret_reply) = (lab.outputs.len(), false);
    }
}
