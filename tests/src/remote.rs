//! Plays transcripts on a real Redis of their own. [`RemotePlayback`] decides what to do, and this does it.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::rc::Rc;
use std::thread::sleep;
use std::time::{Duration, Instant};

use resplay_core::Millis;
use resplay_lab::runner::{Operation, RemotePlayback};
use resplay_lab::transcript::{Printed, Problem, Transcript};

use crate::redis::{Connection, Redis, TIMEOUT};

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
    redis: Redis,
    /// For CLIENT LIST, which MONITOR does not show.
    own: Option<Connection>,
    clients: BTreeMap<String, Connection>,
}

impl Host {
    fn start() -> io::Result<Self> {
        Ok(Self { redis: Redis::start()?, own: None, clients: BTreeMap::new() })
    }

    fn carry_out(
        &mut self,
        operation: Operation,
        playback: &mut RemotePlayback,
    ) -> Result<(), Box<dyn Error>> {
        match operation {
            Operation::Open { client } => {
                let connection = self.redis.connect()?;
                playback.opened(client.clone(), format!("addr={}", connection.address()?), 0, 0);
                self.clients.insert(client, connection);
            }
            Operation::Write { client, bytes, sees_clients } => {
                // Our own connection stays away until such a command has its reply, so that it is never counted.
                self.own.take_if(|_| sees_clients).map(Connection::finish).transpose()?;
                let connection = self.clients.get_mut(&client).expect("it was opened");
                connection.send_bytes(&bytes)?;
                if sees_clients {
                    connection.receive()?;
                }
            }
            Operation::Close { clients } => self.clients.retain(|client, _| !clients.contains(client)),
            Operation::ListClients => {
                let list = self.list_clients(playback)?;
                for (client, connection) in &mut self.clients {
                    let is_open = connection.receive_arrived()?;
                    playback.received(client, &connection.take_unread(), is_open)?;
                }
                let is_busy = list.starts_with("-BUSY");
                if list.starts_with('-') && !is_busy {
                    return Err(format!("the recorder needs CLIENT LIST, which gave {}", list.trim()).into());
                }
                playback.listed((!is_busy).then_some(&list))?;
            }
            Operation::Sleep { millis } => sleep(Duration::from_millis(millis.into())),
            Operation::Fresh => *self = Self::start()?,
        }
        Ok(())
    }

    /// As in the page, a server that has shut down comes back from its last save.
    fn list_clients(&mut self, playback: &mut RemotePlayback) -> io::Result<String> {
        loop {
            let own = self.own.take().map_or_else(|| self.redis.connect(), Ok);
            let asked = own.and_then(|mut own| Ok((own.call(&["CLIENT", "LIST"])?, own)));
            match asked.map_err(|error| (error.kind(), error)) {
                Ok((reply, own)) => {
                    self.own = Some(own);
                    return Ok(String::from_utf8_lossy(&reply).into());
                }
                Err((ErrorKind::ConnectionRefused, _)) => {
                    self.redis.start_again()?;
                    playback.restarted();
                }
                Err((ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset, _)) => {}
                Err((_, error)) => return Err(error),
            }
        }
    }
}
