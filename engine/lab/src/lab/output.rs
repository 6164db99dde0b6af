//! What a lab tells the page.

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::{ClientId, Event, Snapshot, Stop};
use serde::{Deserialize, Serialize};

use crate::cli::Style;
use crate::network::{NetworkChange, NetworkSnapshot, Port};
use crate::transcript::ScriptFile;
use crate::transcript::race::Race;

/// It stays the same through renaming and reconnecting, and is never reused.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TerminalId(pub u32);

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum LabOutput {
    /// A line, at the moment that the terminal gets to it.
    Input {
        terminal: TerminalId,
        text: String,
    },
    /// A line that the terminal sends by itself, because of [`Input::Repeat`](super::Input::Repeat).
    Repeated {
        terminal: TerminalId,
        text: String,
    },
    /// What follows has a new cause that is not a line: a deadline, a jump of the clock or a change to a terminal.
    NewCause,
    /// The terminal was added or renamed.
    Named {
        terminal: TerminalId,
        name: String,
    },
    Removed {
        terminal: TerminalId,
    },
    /// The lab kept a copy of itself here. Whoever folds these outputs can [attach](super::Lab::attach) the result.
    Checkpoint {
        step: u32,
    },
    /// What redis-cli would print. A push is what no command of this terminal asked for, such as a message.
    Reply {
        terminal: TerminalId,
        text: String,
        is_error: bool,
        is_push: bool,
        /// As the server sent it. Empty if the terminal itself answered.
        #[serde(skip)]
        resp: Vec<u8>,
        #[serde(skip)]
        style: Style,
    },
    Notice {
        terminal: TerminalId,
        notice: Notice,
    },
    Clear {
        terminal: TerminalId,
    },
    /// The client that the terminal is from now on, if any. It comes before any event that names that client.
    Connection {
        terminal: TerminalId,
        client: Option<ClientId>,
        server: Port,
    },
    /// This and the next come before what follows from them.
    Stopped {
        server: Port,
        how: Stop,
    },
    Network {
        change: NetworkChange,
    },
    /// A transcript that is being played has come to a document, for its host to show.
    FileSet {
        file: ScriptFile,
        is_open: bool,
    },
    FileRemoved {
        name: String,
    },
    RaceSet {
        race: Race,
    },
    /// Stands for so many `ScriptCalled` events of the running script.
    CallsLeftOut {
        count: u32,
    },
    Event {
        server: Port,
        #[cfg_attr(feature = "typescript", tsify(type = "EngineEvent"))]
        event: Event,
    },
}

/// Something that the terminal has to say for itself. The page puts it into words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Notice {
    /// The user ended the connection. The next command opens a new one.
    Disconnected,
    /// After QUIT, CLIENT KILL or SHUTDOWN. The next command opens a new connection.
    ClosedByServer,
    Reconnected,
    /// After `exit`. The next command starts afresh, in database 0.
    Exited,
    /// The terminal read too slowly, and lost its connection and its backlog.
    BacklogOverflowed {
        limit_bytes: u32,
    },
    /// Ctrl-C swapped the connection for a new one in the same database.
    Interrupted,
    /// Lines that were waiting for their turn will not run.
    LinesDropped {
        count: u32,
    },
    /// In a pasted block with prompts, lines that had none were taken for copied output.
    OutputSkipped {
        count: u32,
    },
    /// In the same, this line and some `more` below it look like commands, and had no prompt that is known.
    CommandSkipped {
        line: u32,
        more: u32,
    },
    /// What looks like a remark was sent as arguments, as redis-cli would send it.
    RemarkSent {
        mark: String,
    },
    /// The command is a module's.
    NoModules {
        command: String,
    },
    /// The command belongs to Sentinel or Cluster.
    ComesLater {
        feature: &'static str,
    },
    /// None of the text was taken.
    PasteTooLarge {
        limit_bytes: u32,
    },
    TooManyRepeats {
        limit: u32,
    },
    UnknownFile {
        name: String,
    },
    /// An option of `redis-cli` that does not work here.
    UnknownOption {
        option: String,
    },
    UnknownHelpTopic {
        topic: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct LabSnapshot {
    pub terminals: Vec<TerminalSnapshot>,
    /// The one that was asked for.
    pub server: Snapshot,
    /// Absent with one server.
    pub network: Option<NetworkSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TerminalSnapshot {
    pub id: TerminalId,
    pub name: String,
    pub server: Port,
    pub client: Option<ClientId>,
    /// The lines and repeats that wait for a reply to the one before.
    pub pending_lines: u32,
    pub repeat: Option<RepeatSnapshot>,
    /// Present while the terminal reads its messages at a set rate.
    pub reader: Option<ReaderSnapshot>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RepeatSnapshot {
    pub line: String,
    pub per_second: f64,
    /// How many times it was sent so far.
    pub rounds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ReaderSnapshot {
    pub per_second: f64,
    /// The messages that the server has sent and the terminal has not read.
    pub backlog: u32,
    pub backlog_bytes: u32,
    /// Past this many bytes the connection is closed.
    pub limit_bytes: u32,
}
