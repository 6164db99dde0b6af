//! A real Redis and a second engine follow our engine through random histories, and must hold the same data.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Instant, SystemTime};

use resplay_core::{Bytes, ClientId, Millis, Options, Output, Server, encode_request};
use resplay_lab::resp::Frame;
use resplay_tests::redis::{Connection, Redis, TIMEOUT};

use super::agreement::key_sorted_by_weights;
use super::generator::Generator;
use super::{CLIENTS, Step};
use crate::setting;

const CONTENTS: [&str; 3] = ["EVAL_RO", include_str!("contents.lua"), "0"];
/// Past some of the deadlines that a history sets.
const JUMP: Millis = 1_500_000;

/// Each Redis breaks SORT's ties in the order of its own hash table, and takes its sines from its own C library.
/// It also tells no replica of a string that grew for a BITFIELD whose writes all FAIL.
fn is_repeatable(step: &Step) -> bool {
    key_sorted_by_weights(step).is_none()
        && !step.words.iter().any(|word| word.is("STOREDIST") || word.is("FAIL"))
}

/// Our primary, with its two replicas.
struct Family {
    primary: Server,
    ours: Server,
    /// The primary's end of the link to `ours`, and the other end.
    link: Option<(ClientId, ClientId)>,
    real: Connection,
    listener: TcpListener,
    socket: Option<(ClientId, TcpStream)>,
}

impl Family {
    /// Carries bytes between the servers, and returns the primary's last reply to `asking`.
    fn carry(&mut self, asking: Option<ClientId>) -> Vec<u8> {
        if let Ok((socket, address)) = self.listener.accept() {
            socket.set_nodelay(true).unwrap();
            self.socket = Some((self.primary.connect_from(&address.to_string()), socket));
        }
        if let Some((client, socket)) = &mut self.socket {
            let mut buffer = [0; 4096];
            socket.set_nonblocking(true).unwrap();
            match socket.read(&mut buffer) {
                Ok(count @ 1..) => self.primary.receive(*client, &buffer[..count]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                _ => self.primary.disconnect(*client),
            }
            socket.set_nonblocking(false).unwrap();
        }
        self.primary.run(u64::MAX);
        let mut reply = Vec::new();
        while let Some(output) = self.primary.poll() {
            match output {
                Output::Reply { client, bytes } | Output::Push { client, bytes } => {
                    match (&mut self.socket, self.link) {
                        (Some((to, socket)), _) if *to == client => _ = socket.write_all(&bytes),
                        (_, Some((near, far))) if near == client => self.ours.receive(far, &bytes),
                        _ if asking == Some(client) => reply = bytes,
                        _ => {}
                    }
                }
                Output::Closed { client } => {
                    self.socket.take_if(|(to, _)| *to == client);
                    self.link
                        .take_if(|(near, _)| *near == client)
                        .inspect(|(_, far)| self.ours.disconnect(*far));
                }
                _ => {}
            }
        }
        self.ours.run(u64::MAX);
        while let Some(output) = self.ours.poll() {
            match (output, self.link) {
                (Output::Dial { client, .. }, _) => self.link = Some((self.primary.connect(), client)),
                (Output::Push { bytes, .. }, Some((near, _))) => self.primary.receive(near, &bytes),
                _ => {}
            }
        }
        reply
    }

    fn call(&mut self, words: &[&str]) -> Vec<u8> {
        let client = self.primary.connect();
        self.primary.receive(client, &encode_request(words));
        let reply = self.carry(Some(client));
        self.primary.disconnect(client);
        reply
    }

    fn follow_afresh(&mut self) {
        let port = self.listener.local_addr().unwrap().port().to_string();
        self.real.call(&["REPLICAOF", "NO", "ONE"]).unwrap();
        self.real.call(&["REPLICAOF", "127.0.0.1", &port]).unwrap();
        self.ours.follow(None);
        self.ours.follow(Some(("127.0.0.1", 6379)));
    }

    /// A client that blocks is left waiting, and a new one takes its part.
    fn play(&mut self, history: &[Step]) {
        let mut clients = CLIENTS.map(|_| self.primary.connect());
        let mut waiting = Vec::new();
        for Step { client, words } in history.iter().filter(|step| is_repeatable(step)) {
            self.primary.receive(clients[*client], &encode_request(words));
            if self.carry(Some(clients[*client])).is_empty() {
                waiting.push(std::mem::replace(&mut clients[*client], self.primary.connect()));
            }
            // Settings are not replicated, and this one shows in the bytes of a HyperLogLog.
            if words[0].is("CONFIG") {
                self.call(&["CONFIG", "SET", "hll-sparse-max-bytes", "3000"]);
            }
        }
        waiting.into_iter().chain(clients).for_each(|client| self.primary.disconnect(client));
    }

    fn assert_same_data(&mut self, seed: u64) {
        let started = Instant::now();
        loop {
            self.carry(None);
            let offset = self.primary.replication_view().offset;
            let role = self.real.call(&["ROLE"]).unwrap();
            if role.ends_with(format!("connected\r\n:{offset}\r\n").as_bytes())
                && self.ours.replication_view().offset == offset
            {
                break;
            }
            assert!(started.elapsed() < TIMEOUT, "SEED={seed}: no replica got to {offset}");
        }
        let reader = self.ours.connect();
        self.ours.receive(reader, &encode_request(&CONTENTS));
        self.ours.run(u64::MAX);
        let Some(Output::Reply { bytes: ours, .. }) = self.ours.poll() else { panic!("no reply") };
        let keys = |mut reply: &[u8]| -> Vec<String> {
            assert!(reply.starts_with(b"*"), "{}", Bytes::from(reply));
            Frame::read(&mut reply)
                .unwrap()
                .elements()
                .map(|key| key.bytes.escape_ascii().to_string())
                .collect()
        };
        let held = keys(&self.call(&CONTENTS));
        for (name, copy) in [("Redis", keys(&self.real.call(&CONTENTS).unwrap())), ("ours", keys(&ours))] {
            held.iter().zip(&copy).for_each(|(held, copy)| assert_eq!(held, copy, "SEED={seed}, {name}"));
            assert_eq!(held.len(), copy.len(), "SEED={seed}, {name}");
        }
    }
}

#[test]
fn replicas_hold_the_same_data_after_random_histories() {
    let redis = Redis::start().unwrap();
    let generator = Generator::new(&redis, None);
    // Our clock is ahead, so that Redis's never makes it hide a key that ours shows.
    let mut now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as Millis + JUMP;
    let [primary, ours] = [6379, 6380].map(|port| {
        let mut server = Server::new(Options { now, ..Options::default() });
        server.join_network(port);
        server.rest_heartbeats(true);
        server
    });
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    listener.set_nonblocking(true).unwrap();
    let mut family =
        Family { primary, ours, link: None, real: redis.connect().unwrap(), listener, socket: None };
    family.real.call(&["CONFIG", "SET", "repl-diskless-load", "swapdb", "save", ""]).unwrap();
    family.call(&["CONFIG", "SET", "repl-diskless-sync-delay", "0"]);
    family.follow_afresh();
    family.assert_same_data(0);

    let (first, count) = (setting("SEED", 0), setting("HISTORIES", 20));
    for seed in first..first + count {
        family.call(&["FLUSHALL"]);
        family.play(&generator.history(seed));
        family.assert_same_data(seed);
        // The same data once more: from a snapshot, or with a gap to fill from the backlog.
        if seed % 2 == 0 {
            family.follow_afresh();
        } else {
            family.call(&["CLIENT", "KILL", "TYPE", "replica"]);
        }
        now += JUMP;
        family.primary.set_time(now);
        family.ours.set_time(now);
        family.call(&["INCR", "rounds"]);
        family.assert_same_data(seed);
    }
    let stats = String::from_utf8(family.call(&["INFO", "stats"])).unwrap();
    assert!(count < 2 || !stats.contains("sync_partial_ok:0"), "{stats}");
}
