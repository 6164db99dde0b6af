//! The real servers of one transcript, under the ports that it names.
//!
//! Each really listens on a free loopback port. A server reaches another only through a [`Relay`] of ours, whatever a
//! transcript says.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use resplay_core::Stop;
use resplay_lab::network::{FIRST_PORT, NetworkChange, Port};

use crate::redis::{Connection, Redis, TIMEOUT};
use crate::relay::{Relay, Route};

const HOST: &str = "127.0.0.1";
const SYNC_DELAY: &str = "repl-diskless-sync-delay";

struct Member {
    port: Port,
    redis: Redis,
    /// For our own questions.
    own: Option<Connection>,
    is_down: bool,
    /// How much had been slept when it was first seen to wait for its snapshot.
    waits_since: Option<Duration>,
}

pub struct Servers {
    members: Vec<Member>,
    /// By the server that dials, and the one that it means. A server's relay to itself is the port that it announces.
    relays: BTreeMap<(Port, Port), Relay>,
    slept: Duration,
}

fn field<'a>(info: &'a str, name: &str) -> Option<&'a str> {
    info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'))
}

impl Servers {
    pub fn start() -> io::Result<Self> {
        let mut servers = Self { members: Vec::new(), relays: BTreeMap::new(), slept: Duration::ZERO };
        servers.add(FIRST_PORT, Vec::new())?;
        Ok(servers)
    }

    pub fn first_port(&self) -> Port {
        self.members[0].port
    }

    /// There is none to a server that is down.
    pub fn connect(&mut self, port: Port) -> io::Result<Option<Connection>> {
        self.member(port).ok().filter(|member| !member.is_down).map(|it| it.redis.connect()).transpose()
    }

    /// Our own connection stays away until a command that counts clients has its reply.
    pub fn withdraw(&mut self, port: Port) -> io::Result<()> {
        self.member(port)?.own.take().map(Connection::finish).transpose().map(drop)
    }

    pub fn sleep(&mut self, span: Duration) {
        sleep(span);
        self.slept += span;
    }

    /// CLIENT LIST of all that are up, which MONITOR does not show, and whether a lone server had to start again for it.
    pub fn list_clients(&mut self) -> io::Result<(String, bool)> {
        let (mut lists, mut has_restarted) = (String::new(), false);
        for port in self.ports_up() {
            let mut list = self.ask(port, &["CLIENT", "LIST"])?;
            if list.is_none() && self.members.len() == 1 {
                self.start_again(port)?;
                (list, has_restarted) = (self.ask(port, &["CLIENT", "LIST"])?, true);
            }
            match list.unwrap_or_default() {
                error if error.starts_with('-') => return Ok((error, has_restarted)),
                list => lists += &list,
            }
        }
        Ok((lists, has_restarted))
    }

    /// Waits until each replica has all that it can get without time passing.
    pub fn settle(&mut self) -> io::Result<()> {
        let start = Instant::now();
        for port in if self.members.len() > 1 { self.ports_up() } else { Vec::new() } {
            while !self.has_caught_up(port)? {
                if start.elapsed() > TIMEOUT {
                    return Err(io::Error::other(format!("replica {port} does not catch up")));
                }
                sleep(Duration::from_millis(5));
            }
        }
        Ok(())
    }

    pub fn change(&mut self, change: NetworkChange) -> io::Result<()> {
        match change {
            NetworkChange::AddServer { port, replica_of, mut settings } => {
                if let Some(primary) = replica_of {
                    settings
                        .push(("replicaof".into(), format!("{HOST} {}", self.relay(port, primary)?.port)));
                }
                // The primary must not make this one wait for its snapshot.
                let delay =
                    replica_of.map(|primary| self.swap_setting(primary, SYNC_DELAY, "0")).transpose()?;
                self.add(port, settings)?;
                if let Some((primary, delay)) = replica_of.zip(delay) {
                    self.settle()?;
                    self.swap_setting(primary, SYNC_DELAY, &delay)?;
                }
            }
            NetworkChange::RemoveServer { port } => {
                self.stop(port, Stop::Kill)?;
                self.members.retain(|member| member.port != port);
            }
            NetworkChange::Start { port } => self.start_again(port)?,
            NetworkChange::Slow { ports, millis } => {
                self.change_link(ports, |route| route.delay = Duration::from_millis(millis.into()))?
            }
            NetworkChange::Cut { ports } => self.change_link(ports, |route| route.is_cut = true)?,
            NetworkChange::Heal { ports } => {
                self.change_link(ports, |route| *route = Route { target: route.target, ..Route::default() })?
            }
            NetworkChange::Promote { port } => self.promote(port)?,
            NetworkChange::Hold { .. } | NetworkChange::Deliver { .. } => {
                return Err(io::Error::other("this directive works on Resplay only"));
            }
        }
        Ok(())
    }

    /// A lone server starts again at once, which this returns.
    pub fn stop(&mut self, port: Port, how: Stop) -> io::Result<bool> {
        let member = self.member(port)?;
        if !member.is_down {
            member.redis.stop(how)?;
        }
        self.note_down(port)?;
        let is_lone = self.members.len() == 1;
        if is_lone {
            self.start_again(port)?;
        }
        Ok(is_lone)
    }

    /// Puts our ports in place of the transcript's, in a command for the server at `from`.
    pub fn real_command(&mut self, from: Port, bytes: Vec<u8>) -> io::Result<Vec<u8>> {
        let text = String::from_utf8_lossy(&bytes);
        let mut lines: Vec<&str> = text.split("\r\n").collect();
        let is = |at: usize, word: &str| lines.get(at).is_some_and(|line| line.eq_ignore_ascii_case(word));
        let is_failover = is(2, "failover");
        let host = match (4..lines.len()).find(|&at| is(at, "to")) {
            Some(at) if is_failover => at + 2,
            _ if is(2, "replicaof") || is(2, "slaveof") => 4,
            _ => return Ok(bytes),
        };
        let Some(port) = lines.get(host + 2).and_then(|port| port.parse::<Port>().ok()) else {
            return Ok(bytes);
        };
        if lines[host].len() != HOST.len() || lines[host + 2].len() != 4 {
            return Err(io::Error::other("to record this, name 127.0.0.1 and a port of four digits"));
        }
        let real = self.relay(if is_failover { port } else { from }, port)?.port.to_string();
        (lines[host], lines[host + 2]) = (HOST, &real);
        Ok(lines.join("\r\n").into())
    }

    /// The other way, for what a server says.
    pub fn named_reply(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        for word in bytes.split_mut(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word.len() == 4) {
            if let Some(port) = str::from_utf8(word).ok().and_then(|word| self.named_port(word)) {
                word.copy_from_slice(format!("{port:04}").as_bytes());
            }
        }
        bytes
    }

    fn named_port(&self, real: &str) -> Option<Port> {
        self.relays.iter().find(|(_, relay)| real.parse() == Ok(relay.port)).map(|((_, to), _)| *to)
    }

    fn ports_up(&self) -> Vec<Port> {
        self.members.iter().filter(|member| !member.is_down).map(|member| member.port).collect()
    }

    fn member(&mut self, port: Port) -> io::Result<&mut Member> {
        let member = self.members.iter_mut().find(|member| member.port == port);
        member.ok_or_else(|| io::Error::other(format!("There is no server {port}.")))
    }

    fn add(&mut self, port: Port, mut settings: Vec<(String, String)>) -> io::Result<()> {
        if self.member(port).is_err() {
            if let Some(first) = self.members.first().map(|member| member.port) {
                settings.push(self.announcement(port)?);
                let announcement = self.announcement(first)?;
                self.add(first, vec![announcement])?;
            }
            let redis = Redis::start_with(&settings)?;
            self.members.push(Member { port, redis, own: None, is_down: false, waits_since: None });
            return self.note_up(port);
        }
        self.member(port)?.redis.remember(&settings)?;
        settings.iter().try_for_each(|(name, value)| match value.split_once(' ') {
            Some((host, primary)) if name == "replicaof" => self.ask(port, &[name, host, primary]).map(drop),
            _ => self.swap_setting(port, name, value).map(drop),
        })
    }

    fn start_again(&mut self, port: Port) -> io::Result<()> {
        let member = self.member(port)?;
        if std::mem::take(&mut member.is_down) {
            member.redis.start_again()?;
        }
        self.note_up(port)
    }

    fn note_up(&mut self, port: Port) -> io::Result<()> {
        let target = self.member(port)?.redis.port();
        self.aim_relays(port, Some(target));
        Ok(())
    }

    fn announcement(&mut self, port: Port) -> io::Result<(String, String)> {
        Ok(("replica-announce-port".into(), self.relay(port, port)?.port.to_string()))
    }

    fn note_down(&mut self, port: Port) -> io::Result<()> {
        self.aim_relays(port, None);
        let member = self.member(port)?;
        (member.is_down, member.own, member.waits_since) = (true, None, None);
        Ok(())
    }

    fn aim_relays(&self, port: Port, target: Option<u16>) {
        let relays = self.relays.iter().filter(|((_, to), _)| *to == port);
        relays.for_each(|(_, relay)| relay.change(|route| route.target = target));
    }

    fn relay(&mut self, from: Port, to: Port) -> io::Result<&Relay> {
        if !self.relays.contains_key(&(from, to)) {
            let target = self.member(to).ok().filter(|it| !it.is_down).map(|member| member.redis.port());
            self.relays.insert((from, to), Relay::start(Route { target, ..Route::default() })?);
        }
        Ok(&self.relays[&(from, to)])
    }

    fn change_link(&mut self, [first, second]: [Port; 2], change: impl Fn(&mut Route)) -> io::Result<()> {
        self.relay(first, second)?.change(&change);
        self.relay(second, first)?.change(&change);
        Ok(())
    }

    /// There is no reply from a server that has shut down.
    fn ask(&mut self, port: Port, command: &[&str]) -> io::Result<Option<String>> {
        while let Some(member) = self.member(port).ok().filter(|member| !member.is_down) {
            let own = member.own.take().map_or_else(|| member.redis.connect(), Ok);
            let asked = own.and_then(|mut own| Ok((own.call(command)?, own)));
            match asked.map_err(|error| (error.kind(), error)) {
                Ok((reply, own)) => {
                    member.own = Some(own);
                    return Ok(Some(String::from_utf8_lossy(&reply).into()));
                }
                Err((ErrorKind::ConnectionRefused, _)) => self.note_down(port)?,
                Err((ErrorKind::UnexpectedEof | ErrorKind::BrokenPipe | ErrorKind::ConnectionReset, _)) => {}
                Err((_, error)) => return Err(error),
            }
        }
        Ok(None)
    }

    fn setting(&mut self, port: Port, name: &str) -> io::Result<String> {
        let reply = self.ask(port, &["CONFIG", "GET", name])?.unwrap_or_default();
        Ok(reply.lines().nth(4).unwrap_or_default().into())
    }

    /// Returns the value that it had.
    fn swap_setting(&mut self, port: Port, name: &str, value: &str) -> io::Result<String> {
        let old = self.setting(port, name)?;
        match self.ask(port, &["CONFIG", "SET", name, value])? {
            Some(error) if error.starts_with('-') => Err(io::Error::other(error)),
            _ => Ok(old),
        }
    }

    fn info(&mut self, port: Port) -> io::Result<String> {
        Ok(self.ask(port, &["INFO", "replication"])?.unwrap_or_default())
    }

    fn primary_of(&mut self, port: Port) -> io::Result<Option<Port>> {
        let info = self.info(port)?;
        Ok(field(&info, "master_port").and_then(|real| self.named_port(real)))
    }

    fn promote(&mut self, port: Port) -> io::Result<()> {
        let old = self.primary_of(port)?;
        self.ask(port, &["REPLICAOF", "NO", "ONE"])?;
        for other in self.ports_up() {
            if old.is_some() && self.primary_of(other)? == old {
                let real = self.relay(other, port)?.port.to_string();
                self.ask(other, &["REPLICAOF", HOST, &real])?;
            }
        }
        Ok(())
    }

    fn has_caught_up(&mut self, port: Port) -> io::Result<bool> {
        let Some(primary) = self.primary_of(port)? else { return Ok(true) };
        if !self.relay(port, primary)?.route().is_free() {
            return Ok(true);
        }
        let (theirs, own) = (self.info(primary)?, self.info(port)?);
        let is_linked = field(&own, "master_link_status") == Some("up");
        let is_locked_out = self.setting(primary, "requirepass")? != self.setting(port, "masterauth")?;
        if theirs.is_empty() {
            return Ok(!is_linked);
        } else if !is_linked && (is_locked_out || field(&theirs, "master_link_status") == Some("down")) {
            return Ok(true);
        }
        let announced = self.relay(port, port)?.port;
        let is_listed = |state| theirs.contains(&format!("port={announced},state={state}"));
        if is_listed("wait_bgsave") && !is_linked {
            let delay = Duration::from_secs(self.setting(primary, SYNC_DELAY)?.parse().unwrap_or(0));
            let slept = self.slept;
            return Ok(slept < *self.member(port)?.waits_since.get_or_insert(slept) + delay);
        }
        let is_level =
            ["master_replid", "master_repl_offset"].iter().all(|it| field(&own, it) == field(&theirs, it));
        if is_linked {
            self.member(port)?.waits_since = None;
        }
        // A primary stays in FAILOVER only while its target lags.
        let is_failing_over = field(&theirs, "master_failover_state").is_some_and(|it| it != "no-failover");
        Ok(is_linked && is_listed("online") && is_level && !is_failing_over)
    }
}
