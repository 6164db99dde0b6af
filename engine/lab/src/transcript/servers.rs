//! Reads and writes the directives about servers and links.

use resplay_core::Stop;

use super::directive::duration;
use super::stringify::{self, word};
use super::{Action, Problem, Transcript};
use crate::cli::{Files, Line};
use crate::network::{NetworkChange, Port};

pub const STOPS: [(Stop, &str); 3] =
    [(Stop::Shutdown, "shutdown"), (Stop::Kill, "kill"), (Stop::PowerCut, "power-cut")];
const REPLICA_OF: &str = "replica-of";

impl Transcript {
    /// For whatever sends it to a user's own Redis.
    pub(crate) fn need_one_server(&self) -> Result<(), Problem> {
        let moves = |text| matches!(Line::parse(text, &Files::new()), Ok(Line::Connect { .. }));
        for (at, step) in self.steps.iter().enumerate() {
            let cause = match &step.action {
                Action::Stop { .. } => "stops the server",
                Action::Network(_) => "takes several servers",
                Action::Type { text, .. } if moves(text) => "takes several servers",
                _ => continue,
            };
            return Err(self.problem_at(at, format!("this step {cause}, so it runs on Resplay only")));
        }
        Ok(())
    }
}

pub fn port(word: &str) -> Option<Port> {
    word.parse().ok().filter(|&port| port > 0)
}

pub fn read(name: &str, arguments: &[&str]) -> Option<NetworkChange> {
    let (first, rest) = arguments.split_first()?;
    let first = port(first)?;
    let ports = || Some([first, port(rest.first()?)?]);
    Some(match (name, rest) {
        ("server", [word, primary, settings @ ..]) if word.eq_ignore_ascii_case(REPLICA_OF) => {
            NetworkChange::AddServer {
                port: first,
                replica_of: Some(port(primary)?),
                settings: pairs(settings)?,
            }
        }
        ("server", _) => NetworkChange::AddServer { port: first, replica_of: None, settings: pairs(rest)? },
        ("remove-server", []) => NetworkChange::RemoveServer { port: first },
        ("start-server", []) => NetworkChange::Start { port: first },
        ("promote", []) => NetworkChange::Promote { port: first },
        ("cut", [_]) => NetworkChange::Cut { ports: ports()? },
        ("hold", [_]) => NetworkChange::Hold { ports: ports()? },
        ("heal", [_]) => NetworkChange::Heal { ports: ports()? },
        ("slow", [_, delay @ ..]) => {
            NetworkChange::Slow { ports: ports()?, millis: duration(&delay.concat())?.try_into().ok()? }
        }
        ("deliver", [to]) => NetworkChange::Deliver { from: first, to: port(to)?, count: 1 },
        ("deliver", [to, count]) => {
            NetworkChange::Deliver { from: first, to: port(to)?, count: count.parse().ok()? }
        }
        _ => return None,
    })
}

fn pairs(words: &[&str]) -> Option<Vec<(String, String)>> {
    words.chunks(2).map(|pair| Some((pair[0].into(), (*pair.get(1)?).into()))).collect()
}

pub fn write_stop(how: Stop, server: Option<Port>) -> String {
    let name = STOPS.into_iter().find(|(own, _)| *own == how).map_or("", |(_, name)| name);
    server.map_or(format!("@{name}"), |port| format!("@{name} {port}"))
}

pub fn write(change: &NetworkChange) -> String {
    let (name, ports, rest): (_, &[Port], Vec<String>) = match change {
        NetworkChange::AddServer { port, replica_of, settings } => {
            let primary = replica_of.iter().flat_map(|primary| [REPLICA_OF.into(), primary.to_string()]);
            let settings = settings.iter().flat_map(|(name, value)| [name, value]);
            ("@server", &[*port], primary.chain(settings.map(|it| word(it.as_bytes()))).collect())
        }
        NetworkChange::RemoveServer { port } => ("@remove-server", &[*port], vec![]),
        NetworkChange::Start { port } => ("@start-server", &[*port], vec![]),
        NetworkChange::Promote { port } => ("@promote", &[*port], vec![]),
        NetworkChange::Cut { ports } => ("@cut", ports, vec![]),
        NetworkChange::Hold { ports } => ("@hold", ports, vec![]),
        NetworkChange::Heal { ports } => ("@heal", ports, vec![]),
        NetworkChange::Slow { ports, millis } => {
            ("@slow", ports, vec![stringify::duration((*millis).into())])
        }
        NetworkChange::Deliver { from, to, count } => {
            ("@deliver", &[*from, *to], (*count != 1).then(|| count.to_string()).into_iter().collect())
        }
    };
    ports.iter().map(Port::to_string).chain(rest).fold(name.into(), |line: String, word| line + " " + &word)
}
