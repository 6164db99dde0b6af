//! Questions that show whether another program has something that a step needs. They change nothing.

use resplay_core::Bytes;
use serde::{Serialize, Serializer};

use super::resource::{DATABASES, Resource};

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Probe {
    /// Of the step that needs it.
    pub line: usize,
    #[serde(skip)]
    pub db: u32,
    #[serde(serialize_with = "as_bytes")]
    #[cfg_attr(feature = "typescript", tsify(type = "number[][]"))]
    pub command: Vec<Bytes>,
    /// The step is refused if a line of the reply fits this regular expression, in any letter case. It means the
    /// same to JavaScript and to `grep -E`.
    pub bad_sign: String,
    pub cause: String,
    #[serde(skip)]
    pub subject: Subject,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Data,
    OtherPrograms,
    /// These matter also on a server that is all ours.
    Settings,
}

fn as_bytes<S: Serializer>(words: &[Bytes], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(words.iter().map(|word| &word[..]))
}

impl Resource {
    pub(super) fn probes(&self, line: usize) -> Vec<Probe> {
        use Subject::{Data, OtherPrograms, Settings};
        let probe = |subject, command: &str, argument: Option<Bytes>, bad_sign: &str| Probe {
            line,
            db: 0,
            command: command.split(' ').map(Bytes::from).chain(argument).collect(),
            bad_sign: bad_sign.into(),
            cause: self.clash(),
            subject,
        };
        let patterns = || probe(OtherPrograms, "PUBSUB NUMPAT", None, "^[1-9]");
        vec![match self {
            // Most servers lack such a database, and would refuse to select it.
            Self::Key { db: db @ DATABASES.., .. } => {
                probe(Data, "INFO keyspace", None, &format!("^db{db}:"))
            }
            Self::Key { db, name } => Probe { db: *db, ..probe(Data, "EXISTS", Some(name.clone()), "^1$") },
            Self::AnyKey => probe(Data, "INFO keyspace", None, "keys="),
            Self::Library(name) => probe(Data, "FUNCTION LIST LIBRARYNAME", Some(as_glob(name)), "."),
            Self::Function(name) => probe(Data, "FUNCTION LIST", None, &format!("^{name}$")),
            Self::Waiters => probe(OtherPrograms, "INFO clients", None, "^blocked_clients:[1-9]"),
            Self::Script(sha) => probe(OtherPrograms, "SCRIPT EXISTS", Some(sha.clone()), "^1$"),
            Self::Channel(name) => probe(OtherPrograms, "PUBSUB CHANNELS", Some(as_glob(name)), "."),
            Self::ShardChannel(name) => {
                probe(OtherPrograms, "PUBSUB SHARDCHANNELS", Some(as_glob(name)), ".")
            }
            Self::Patterns => patterns(),
            Self::AnyChannel => return vec![patterns(), probe(OtherPrograms, "PUBSUB CHANNELS", None, ".")],
            Self::TimeLimit => {
                probe(Settings, "CONFIG GET lua-time-limit", None, "^(0|[6-9][0-9]{4}|[0-9]{6,})$")
            }
            Self::RunningScript | Self::Setting(_) => return Vec::new(),
        }]
    }

    /// Why a step that needs this is not sent.
    pub(super) fn clash(&self) -> String {
        match self {
            Self::Key { db, name } => {
                format!("the key `{name}` in database {db} does not belong to these steps")
            }
            Self::Library(name) => format!("the library `{name}` does not belong to these steps"),
            Self::Function(name) => format!("the function `{name}` does not belong to these steps"),
            Self::Channel(name) | Self::ShardChannel(name) => format!("another program listens on `{name}`"),
            Self::AnyKey => {
                "the keys of this step are known only as it runs, and the server holds others".into()
            }
            Self::Waiters => {
                "another program is blocked on some key, and could take what this step writes".into()
            }
            Self::Script(sha) => {
                format!("the server has the script {sha} already, and would run it unrehearsed")
            }
            Self::RunningScript => "the last script to start is another program's".into(),
            Self::TimeLimit => {
                "the server's lua-time-limit is 0 or a minute or more, so this script could hang it".into()
            }
            Self::Patterns => "another program listens by a pattern, and could get this message".into(),
            Self::AnyChannel => {
                "another program listens, and may rely on the notifications as they are".into()
            }
            Self::Setting(name) => format!("the setting `{name}` does not belong to these steps"),
        }
    }
}

fn as_glob(name: &[u8]) -> Bytes {
    let escaped =
        name.iter().flat_map(|&byte| br"*?[\".contains(&byte).then_some(b'\\').into_iter().chain([byte]));
    escaped.collect::<Vec<_>>().into()
}
