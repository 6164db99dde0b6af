//! A transcript's steps, given one at a time to a lab on which a reader may type between two of them.
//!
//! A [`Playback`] runs each, so it ends where it does in a check. The replies are the same as long as the host lets no
//! time pass between steps, and no script run on that a step has left running: see [`Lab::run_around_job`].

use std::rc::Rc;

use resplay_core::table::{self, Flags};
use serde::Serialize;

use crate::cli::{DEFAULT_CLIENT, leading_command};
use crate::lab::{Lab, limits};
use crate::network::{FIRST_PORT, NetworkChange};
use crate::reader::read_to_open;
use crate::runner::{Playback, Purpose};
use crate::transcript::{
    Action, Comments, Control, Kind, Point, Problem, Reading, ScriptFile, Step, Transcript, stringify,
};

/// A step as a reader sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct EmbedStep {
    #[cfg_attr(
        feature = "typescript",
        tsify(
            type = r#""command" | "wait" | "jump" | "directive" | "file" | "race" | "cut" | "unseen" | "setup""#
        )
    )]
    pub kind: &'static str,
    /// Who sends the command, or the name of the file.
    pub name: String,
    /// The command, the span to wait, the directive or the file's source.
    pub text: String,
    /// What the transcript says that the command's own client will see.
    pub output: String,
}

pub struct EmbedSteps {
    transcript: Rc<Transcript>,
    playback: Playback,
}

impl EmbedSteps {
    /// The lab to give them to comes with them.
    pub fn new(text: &str) -> Result<(Lab, Self), Problem> {
        Ok(Self::playing(Self::read(text)?, Purpose::Embed))
    }

    /// For the transcript of a shared link, which a lab wrote of itself.
    ///
    /// Its races stand last, whenever its author looked at them. Beside commands they are not what it is about, so
    /// they become its set-up: the reader finds them in their view, and is not taken there.
    pub fn of_link(text: &str) -> Result<(Lab, Self), Problem> {
        let mut transcript = Self::read(text)?;
        let has_commands = transcript.steps.iter().any(|step| matches!(step.action, Action::Type { .. }));
        if let Some(Transcript { steps, .. }) = Rc::get_mut(&mut transcript).filter(|_| has_commands) {
            let count = steps.iter().rev().take_while(|step| matches!(step.action, Action::Race(_))).count();
            steps.rotate_right(count);
            steps[..count].iter_mut().for_each(|step| step.is_setup = true);
        }
        Ok(Self::playing(transcript, Purpose::EmbeddedLink))
    }

    fn playing(transcript: Rc<Transcript>, purpose: Purpose) -> (Lab, Self) {
        let (lab, playback) = Playback::new(transcript.clone(), purpose);
        (lab, Self { transcript, playback })
    }

    fn read(text: &str) -> Result<Rc<Transcript>, Problem> {
        if text.len() > limits::TRANSCRIPT_BYTES {
            return Err(Problem::at(
                0,
                format!("a transcript has {} bytes at most", limits::TRANSCRIPT_BYTES),
            ));
        }
        let transcript = read_to_open(text).or_else(|problem| without_commands(text).ok_or(problem))?;
        if let Some(step) = transcript.steps.iter().find(|step| matches!(step.action, Action::Fresh)) {
            return Err(Problem::at(
                step.lines.start,
                "a lab cannot start afresh: begin another at each `@fresh`",
            ));
        }
        Ok(transcript)
    }

    pub fn is_paused(&self) -> bool {
        self.transcript.opening.is_paused
    }

    /// The steps from `index` on, to be put after the transcript of the lab that was given those before.
    pub fn text_from(&self, index: usize) -> String {
        self.transcript.steps.iter().skip(index).map(|step| stringify::action(&step.action)).collect()
    }

    pub fn comments(&self) -> Comments {
        self.transcript.comments()
    }

    pub fn files_before(&self, index: usize) -> Vec<ScriptFile> {
        self.transcript.files_before(index)
    }

    /// One for each step.
    pub fn all(&self) -> Vec<EmbedStep> {
        let mut all: Vec<EmbedStep> = self.transcript.steps.iter().map(|step| self.shown(step)).collect();
        // The explorer shows one race at a time, so the reader must ask for the next.
        for later in all.iter_mut().filter(|step| step.kind == "race").skip(1) {
            later.kind = "directive";
        }
        all
    }

    /// Those that the reader sees: all but the ones of the set-up alone, and names given later.
    pub fn clients(&self) -> Vec<String> {
        let (mut clients, mut later) = (Vec::new(), Vec::new());
        for step in &self.transcript.steps {
            let names = match &step.action {
                Action::Clients(names) => &names[..],
                Action::Type { client, .. } if !step.is_setup => std::slice::from_ref(client),
                Action::Control { control: Control::Rename(name), .. } => {
                    later.push(name);
                    continue;
                }
                _ => continue,
            };
            for name in names {
                if !clients.contains(name) && !later.contains(&name) && clients.len() <= limits::TERMINALS {
                    clients.push(name.clone());
                }
            }
        }
        clients
    }

    /// Those that must not connect before their own step, because a reply could tell. The others have a terminal from
    /// the start.
    pub fn latecomers(&self) -> Vec<String> {
        let steps = &self.transcript.steps;
        let is_command = |step: &Step| !step.is_setup && step.client().is_some();
        let among_commands =
            steps.iter().position(is_command).unwrap_or(0)..steps.iter().rposition(is_command).unwrap_or(0);
        let first_telling =
            steps.iter().position(|step| !step.is_setup && concerns_connections(&step.action));
        let is_late = |name: &String| {
            let introduces = |step: &Step| match &step.action {
                Action::Clients(names) => names.contains(name),
                _ => step.client() == Some(name),
            };
            steps.iter().position(introduces).is_some_and(|at| match steps[at].action {
                Action::Clients(_) => among_commands.contains(&at),
                _ => first_telling.is_some_and(|telling| telling < at),
            })
        };
        self.clients().into_iter().filter(is_late).collect()
    }

    /// The view for a reader to look at before the first step: that of the first step with a view of its own.
    pub fn first_view(&self) -> &'static str {
        let view = |step: &Step| match &step.action {
            Action::Network(NetworkChange::AddServer { port, .. }) if *port != FIRST_PORT => Some("servers"),
            _ if step.is_setup => None,
            Action::Type { text, .. } if text.starts_with("redis-cli") && text.contains("--eval") => {
                Some("scripts")
            }
            Action::Type { text, .. } => {
                let command = table::find(leading_command(text)?.as_bytes())?;
                match table::all().find(|(_, row)| row.name == command.name)?.0 {
                    _ if command.flags.contains(Flags::BLOCKING) => Some("queues"),
                    "scripting" => Some("scripts"),
                    group => ["pubsub", "transactions"].into_iter().find(|&view| view == group),
                }
            }
            Action::Race(_) => Some("race"),
            Action::Stop { .. } => Some("disk"),
            _ => None,
        };
        self.transcript.steps.iter().find_map(view).unwrap_or("keys")
    }

    /// Begins a step, which [`Self::run`] brings to its end.
    pub fn give(&mut self, lab: &mut Lab, index: usize) -> Result<(), Problem> {
        let Some(step) = self.transcript.steps.get(index) else { return Ok(()) };
        // The step above it has already run to that point.
        if index > 0 && matches!(step.action, Action::Until(point) if point != Point::Idle) {
            return Ok(());
        }
        self.playback.begin_at(lab, index).map_err(|message| Problem::at(step.lines.start, message))
    }

    /// Works on the step that was last given for about `fuel`, and returns whether there is more to do.
    pub fn run(&mut self, lab: &mut Lab, fuel: u64) -> bool {
        // For this purpose, only beginning a step can fail.
        !self.playback.is_between_steps() && self.playback.run(lab, fuel).unwrap_or(false)
    }

    fn shown(&self, step: &Step) -> EmbedStep {
        let implied = (step.modifiers.reading == Reading::Implied).then(|| stringify::action(&step.action));
        let line = implied.as_ref().unwrap_or(&self.transcript.source.lines[step.lines.start]).trim();
        let (kind, name, text) = match &step.action {
            _ if step.is_setup => ("setup", step.client().unwrap_or_default(), ""),
            Action::Type { client, text, .. } => ("command", &**client, &**text),
            Action::Wait(_) | Action::Jump(_) => {
                let kind = if matches!(step.action, Action::Wait(_)) { "wait" } else { "jump" };
                (kind, "", line.split_once(char::is_whitespace).unwrap_or_default().1.trim())
            }
            Action::File { name, source } => ("file", &**name, &**source),
            Action::Race(_) => ("race", "", line),
            Action::Until(Point::Moves(_)) => ("cut", "", ""),
            Action::Until(_) | Action::Clients(_) | Action::RemoveFile(_) => ("unseen", "", ""),
            _ => ("directive", "", line),
        };
        let mut output = String::new();
        for expected in step.outputs.get(name).into_iter().flatten().filter(|_| kind == "command") {
            output.extend([expected.text.strip_prefix('\\').unwrap_or(&expected.text), "\n"]);
        }
        output.pop();
        EmbedStep { kind, name: name.into(), text: text.into(), output }
    }
}

/// Whether it can count the connections, or lead to a new one, which takes the next id.
fn concerns_connections(action: &Action) -> bool {
    match action {
        Action::Type { text, .. } => leading_command(text).is_some_and(|word| {
            ["client", "info", "quit", "shutdown"].iter().any(|name| word.eq_ignore_ascii_case(name))
        }),
        Action::Control { control, .. } => {
            matches!(control, Control::Disconnect | Control::Reconnect | Control::Interrupt)
        }
        _ => false,
    }
}

/// A lab may be empty, for its reader to type in. Text that is neither a step nor a comment is a mistake, though.
fn without_commands(text: &str) -> Option<Rc<Transcript>> {
    let transcript = Transcript::parse_to_open(&format!("{text}\n@clients {DEFAULT_CLIENT}")).ok()?;
    let (mut lines, steps) = (transcript.source.lines.iter().enumerate(), &transcript.steps);
    let is_in_step = |index| steps.iter().any(|step| step.lines.contains(&index));
    lines
        .all(|(index, line)| !matches!(Kind::of(line), Kind::Output) || is_in_step(index))
        .then_some(transcript)
}
