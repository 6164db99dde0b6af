//! Plays transcripts on a real Redis.
//!
//! The hard part is to know that a reply is not coming. A side connection asks CLIENT LIST how many bytes the
//! server has read from and written to each client, so nothing is guessed from a pause. MONITOR does not show it.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use resplay_core::{Bytes, Millis};
use resplay_lab::runner::{Received, RemoteServer, Settled, Until};

use crate::redis::{Connection, Redis, TIMEOUT};

const LONGEST_SCRIPT: Duration = Duration::from_secs(30);

pub struct RemoteRedis {
    redis: Redis,
    side: Option<Connection>,
    clients: BTreeMap<String, Client>,
}

struct Client {
    connection: Connection,
    /// How many bytes it had received when it sent its last command. With no more since, it is still waiting.
    asked_at: Option<u64>,
}

impl RemoteRedis {
    pub fn start() -> io::Result<Self> {
        Ok(Self { redis: Redis::start()?, side: None, clients: BTreeMap::new() })
    }

    fn client(&mut self, name: &str) -> io::Result<&mut Client> {
        if !self.clients.contains_key(name) {
            let client = Client { connection: self.redis.connect()?, asked_at: None };
            self.clients.insert(name.into(), client);
        }
        Ok(self.clients.get_mut(name).expect("the client was just connected"))
    }

    fn try_send(&mut self, name: &str, command: &[Bytes]) -> io::Result<()> {
        let is_subcommand =
            |name| command[0].is("client") && command.get(1).is_some_and(|word| word.is(name));
        let sees_clients = command[0].is("info") || is_subcommand("list") || is_subcommand("kill");
        // The side connection stays away until such a command has its reply, so that it is never counted.
        if sees_clients && let Some(side) = self.side.take() {
            side.finish()?;
        }
        let client = self.client(name)?;
        let received = Some(client.connection.bytes_received);
        let will_be_answered = std::mem::replace(&mut client.asked_at, received) != received;
        client.connection.send(command)?;
        if sees_clients && will_be_answered {
            client.connection.receive()?;
        }
        Ok(())
    }

    /// The reply to CLIENT LIST, or nothing if the server has shut down.
    fn list_clients(&mut self) -> io::Result<Option<String>> {
        loop {
            let side = self.side.take().map_or_else(|| self.redis.connect(), Ok);
            let asked = side.and_then(|mut side| Ok((side.call(&["CLIENT", "LIST"])?, side)));
            match asked.map_err(|error| (error.kind(), error)) {
                Ok((reply, side)) => {
                    self.side = Some(side);
                    return Ok(Some(String::from_utf8_lossy(&reply).into()));
                }
                Err((ErrorKind::ConnectionRefused, _)) => return Ok(None),
                Err((ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset, _)) => {}
                Err((_, error)) => return Err(error),
            }
        }
    }

    fn try_settle(&mut self, until: Until) -> io::Result<Settled> {
        let start = Instant::now();
        let (mut calm_rounds, mut busy_rounds) = (0, 0);
        while start.elapsed() < TIMEOUT {
            let Some(list) = self.list_clients()? else { return self.start_again() };
            if list.starts_with("-BUSY") {
                busy_rounds += 1;
                match until {
                    // Each answer takes a turn of the server's loop, in which it also serves the others.
                    Until::Busy if busy_rounds > 3 => return self.collect_while_busy(),
                    Until::Busy => {}
                    Until::Idle if start.elapsed() < LONGEST_SCRIPT => sleep(Duration::from_millis(10)),
                    Until::Idle => {
                        return Err(io::Error::other(
                            "the script does not end: put `@until busy` after this step",
                        ));
                    }
                }
            } else if list.starts_with('-') {
                return Err(io::Error::other(format!(
                    "the recorder needs CLIENT LIST, which gave {}",
                    list.trim()
                )));
            } else {
                // Timeouts, and the commands that a woken client had pipelined, run at the end of a turn.
                calm_rounds = if self.is_calm(&list)? { calm_rounds + 1 } else { 0 };
                if calm_rounds == 2 {
                    return self.collect(&list);
                }
            }
        }
        Err(io::Error::other("Redis does not come to rest"))
    }

    /// Whether the server has read all that was sent, and written all that it has to say.
    fn is_calm(&mut self, list: &str) -> io::Result<bool> {
        let mut is_calm = true;
        for Client { connection, .. } in self.clients.values_mut() {
            let is_open = connection.receive_arrived()?;
            is_calm &= match Row::find(list, connection)? {
                Some(row) => {
                    row.number("tot-net-in") == connection.bytes_sent
                        && row.number("tot-net-out") == connection.bytes_received
                        && row.number("obl") + row.number("oll") == 0
                        && !row.is_flushing()
                }
                // Either it is gone, or the server has yet to accept it.
                None => !is_open,
            };
        }
        Ok(is_calm)
    }

    fn collect(&mut self, list: &str) -> io::Result<Settled> {
        let received = self.take_received(|client| Ok(Row::find(list, &client.connection)?.is_some()))?;
        Ok(Settled { received, is_busy: false })
    }

    fn collect_while_busy(&mut self) -> io::Result<Settled> {
        let received = self.take_received(|client| client.connection.receive_arrived())?;
        Ok(Settled { received, is_busy: true })
    }

    /// As in the page, the server comes back from its last save and its clients connect again.
    fn start_again(&mut self) -> io::Result<Settled> {
        self.redis.start_again()?;
        let names: Vec<String> = self.clients.keys().cloned().collect();
        let received = self.take_received(|client| {
            while client.connection.receive()? {}
            Ok(false)
        })?;
        names.iter().try_for_each(|name| self.client(name).map(drop))?;
        Ok(Settled { received, is_busy: false })
    }

    fn take_received(
        &mut self,
        is_open: impl Fn(&mut Client) -> io::Result<bool>,
    ) -> io::Result<Vec<(String, Received)>> {
        let mut received = Vec::new();
        for (name, mut client) in std::mem::take(&mut self.clients) {
            let is_open = is_open(&mut client)?;
            let frames = client.connection.take_unread();
            if !frames.is_empty() {
                received.push((name.clone(), Received::Frames(frames)));
            }
            if is_open {
                self.clients.insert(name, client);
            } else {
                received.push((name, Received::Closed));
            }
        }
        Ok(received)
    }

    fn try_disconnect(&mut self, name: &str) -> io::Result<()> {
        let Some(client) = self.clients.remove(name) else { return Ok(()) };
        let address = format!(" addr={} ", client.connection.address()?);
        drop(client);
        let start = Instant::now();
        while self.list_clients()?.is_some_and(|list| list.contains(&address)) {
            if start.elapsed() > TIMEOUT {
                return Err(io::Error::other("Redis does not let go of the client"));
            }
        }
        Ok(())
    }
}

/// One client's line in CLIENT LIST.
struct Row<'a>(&'a str);

impl<'a> Row<'a> {
    fn find(list: &'a str, connection: &Connection) -> io::Result<Option<Self>> {
        let address = format!(" addr={} ", connection.address()?);
        Ok(list.lines().find(|line| line.contains(&address)).map(Self))
    }

    fn field(&self, name: &str) -> &str {
        let value = self.0.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='));
        value.expect("Redis 8.8 lists this field")
    }

    fn number(&self, name: &str) -> u64 {
        self.field(name).parse().expect("this field is a number")
    }

    /// FLUSHDB and FLUSHALL look blocked while another thread frees the keys, but their reply is coming.
    fn is_flushing(&self) -> bool {
        self.field("flags").contains('b') && self.field("cmd").starts_with("flush")
    }
}

impl RemoteServer for RemoteRedis {
    fn send(&mut self, client: &str, command: &[Bytes]) -> Result<(), String> {
        self.try_send(client, command).map_err(explain)
    }

    fn disconnect(&mut self, client: &str) -> Result<(), String> {
        self.try_disconnect(client).map_err(explain)
    }

    fn wait(&mut self, span: Millis) -> Result<(), String> {
        sleep(Duration::from_millis(span.unsigned_abs()));
        Ok(())
    }

    fn fresh(&mut self) -> Result<(), String> {
        *self = Self::start().map_err(explain)?;
        Ok(())
    }

    fn settle(&mut self, until: Until) -> Result<Settled, String> {
        self.try_settle(until).map_err(explain)
    }
}

fn explain(error: io::Error) -> String {
    match error.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => format!("Redis said nothing for {TIMEOUT:?}"),
        _ => error.to_string(),
    }
}
