//! Plays transcripts on a real Redis of their own. [`RemotePlayback`] decides what to do, and this does it.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::time::{Duration, Instant};

use resplay_core::Millis;
use resplay_lab::network::NetworkChange;
use resplay_lab::runner::{Operation, RemotePlayback};
use resplay_lab::transcript::{Printed, Problem, Transcript};

use crate::redis::{Connection, TIMEOUT};
use crate::servers::Servers;

/// Returns what was printed during each step.
pub fn play_on_redis(transcript: &Rc<Transcript>) -> Result<Vec<Printed>, Problem> {
    let mut playback = RemotePlayback::new(transcript.clone())?;
    let mut host = Host::start().map_err(|error| playback.problem(error.to_string()))?;
    let start = Instant::now();
    while let Some(operation) = playback.next_operation(start.elapsed().as_millis() as Millis)? {
        host.carry_out(operation, &mut playback).map_err(|error| match error.downcast::<Problem>() {
            Ok(problem) => *problem,
            Err(error) => playback.problem(match error.downcast_ref().map(io::Error::kind) {
                Some(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    format!("Redis said nothing for {TIMEOUT:?}")
                }
                _ => error.to_string(),
            }),
        })?;
    }
    Ok(playback.printed)
}

struct Host {
    servers: Servers,
    clients: BTreeMap<String, Connection>,
}

impl Host {
    fn start() -> io::Result<Self> {
        Ok(Self { servers: Servers::start()?, clients: BTreeMap::new() })
    }

    fn carry_out(
        &mut self,
        operation: Operation,
        playback: &mut RemotePlayback,
    ) -> Result<(), Box<dyn Error>> {
        let first = self.servers.first_port();
        match operation {
            Operation::Open { client } => {
                let port = playback.port_of(&client).unwrap_or(first);
                match self.servers.connect(port)? {
                    Some(connection) => {
                        playback.opened(client.clone(), connection.identity()?, 0, 0);
                        self.clients.insert(client, connection);
                    }
                    None => playback.refused(&client, port),
                }
            }
            Operation::Write { client, bytes, sees_clients } => {
                let port = playback.port_of(&client).unwrap_or(first);
                if sees_clients {
                    self.servers.withdraw(port)?;
                }
                let connection = self.clients.get_mut(&client).expect("it was opened");
                connection.send_bytes(&self.servers.real_command(port, bytes)?)?;
                if sees_clients {
                    connection.receive()?;
                }
            }
            Operation::Close { clients } => self.clients.retain(|client, _| !clients.contains(client)),
            Operation::ListClients => {
                self.servers.settle()?;
                let (list, has_restarted) = self.servers.list_clients()?;
                if has_restarted {
                    playback.restarted();
                }
                for (client, connection) in &mut self.clients {
                    let is_open = connection.receive_arrived()?;
                    playback.received(
                        client,
                        &self.servers.named_reply(connection.take_unread()),
                        is_open,
                    )?;
                }
                let is_busy = list.starts_with("-BUSY");
                if list.starts_with('-') && !is_busy {
                    return Err(format!("the recorder needs CLIENT LIST, which gave {}", list.trim()).into());
                }
                playback.listed((!is_busy).then_some(&list))?;
            }
            Operation::Sleep { millis } => self.servers.sleep(Duration::from_millis(millis.into())),
            Operation::Fresh => *self = Self::start()?,
            Operation::Stop { how, server } => {
                if self.servers.stop(server.unwrap_or(first), how)? {
                    playback.restarted();
                }
            }
            Operation::Network(change) => {
                if let NetworkChange::RemoveServer { port } = change {
                    playback.forget_server(port);
                }
                self.servers.change(change)?;
            }
        }
        Ok(())
    }
}
