//! The effects that a replica is sent. Random histories compare them too; here are the cases that those leave out.

use std::time::SystemTime;

use resplay_core::{Bytes, ClientId, Millis, Options, Output, Server, encode_request, split_words};
use resplay_lab::resp::{Token, frames};
use resplay_tests::redis::{Connection, Redis};

/// Makes a SYNC start at once, and keeps PINGs out of the stream.
const SETTINGS: &str =
    "CONFIG SET repl-diskless-sync no repl-ping-replica-period 1000000 repl-timeout 2000000";
/// Its effects start and end what is compared.
const START: &str = "FLUSHALL";
const END: &str = "SPUBLISH end-of-effects now";
/// How far the two clocks may drift apart on a busy machine.
const DRIFT: u64 = 60_000;

pub fn wall_clock() -> Millis {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as Millis
}

fn words(line: &str) -> Vec<Bytes> {
    split_words(line.as_bytes()).unwrap()
}

/// A connection that real Redis takes for a replica.
pub struct Follower(Connection);

impl Follower {
    pub fn of(redis: &Redis) -> Self {
        let mut stream = redis.connect().unwrap();
        stream.call(&words(SETTINGS)).unwrap();
        stream.send(&["SYNC"]).unwrap();
        stream.skip_snapshot().unwrap();
        Self(stream)
    }

    /// Empties both servers, and makes our engine's follower. What that is sent from now on counts.
    pub fn start(&mut self, redis: &Redis, engine: &mut Server) -> ClientId {
        redis.connect().unwrap().call(&[START]).unwrap();
        self.take(redis);
        let (follower, operator) = (engine.connect_from("127.0.0.1:1"), engine.connect());
        engine.rest_heartbeats(true);
        send(engine, operator, SETTINGS);
        send(engine, follower, "SYNC");
        send(engine, operator, START);
        engine.disconnect(operator);
        engine.run(u64::MAX);
        while engine.poll().is_some() {}
        follower
    }

    /// All effects since it was last asked.
    pub fn take(&mut self, redis: &Redis) -> Vec<u8> {
        redis.connect().unwrap().call(&words(END)).unwrap();
        let (all, end) =
            (std::iter::repeat_with(|| self.0.read_frame().unwrap()), encode_request(&words(END)));
        let mut effects: Vec<_> = all.take_while(|frame| *frame != end).collect();
        // That SELECT is for the mark.
        effects.pop_if(|last| *last == encode_request(&["SELECT", "0"]));
        effects.concat()
    }
}

fn send(engine: &mut Server, client: ClientId, line: &str) {
    engine.receive(client, &encode_request(&words(line)));
    engine.run(u64::MAX);
}

fn commands(stream: &[u8]) -> Vec<Vec<Bytes>> {
    let word = |token| {
        if let Token::Bulk(word) = token { Bytes::from(word) } else { panic!("{token:?} is no word") }
    };
    frames(stream).map(|frame| frame.elements().map(|element| word(element.token)).collect()).collect()
}

/// For `MINID ~` with DELREF or ACKED, Redis may name an entry that it has trimmed, which its replicas then keep.
fn without_inexact_id(mut words: Vec<Bytes>) -> Vec<Bytes> {
    let at = words.windows(3).position(|three| three[0].is("MINID") && three[1].is("="));
    if let Some(at) = at.filter(|_| words.iter().any(|word| word.is("DELREF") || word.is("ACKED"))) {
        words.remove(at + 2);
    }
    words
}

/// Both streams from the first effect that differs. Only times that a clock decided may differ a little.
pub fn difference(real: &[u8], ours: &[u8]) -> Option<(Vec<u8>, Vec<u8>)> {
    let time = |word: &Bytes| str::from_utf8(word).ok()?.parse::<u64>().ok().filter(|&time| time > 1 << 40);
    let agree = |(real, ours): (&Bytes, &Bytes)| {
        real == ours || time(real).zip(time(ours)).is_some_and(|(real, ours)| real.abs_diff(ours) <= DRIFT)
    };
    let [real, ours] =
        [real, ours].map(|stream| commands(stream).into_iter().map(without_inexact_id).collect::<Vec<_>>());
    let is_same =
        |(real, ours): &(&Vec<_>, &Vec<_>)| real.len() == ours.len() && real.iter().zip(*ours).all(agree);
    let same = real.iter().zip(&ours).take_while(is_same).count();
    let rest = |all: &[Vec<Bytes>]| {
        all[same..].iter().map(|words| words.join(&b' ')).collect::<Vec<_>>().join(&b'|')
    };
    (same < real.len().max(ours.len())).then(|| (rest(&real), rest(&ours)))
}

/// Plays the lines on both servers. One that starts with `&` blocks a client of its own, and `await LINE` lets time pass
/// until that line's reply is 0.
fn compare(lines: &str) {
    let redis = Redis::start().unwrap();
    let mut engine = Server::new(Options { now: wall_clock(), ..Options::default() });
    let mut follower = Follower::of(&redis);
    let our_follower = follower.start(&redis, &mut engine);
    let (mut real, ours, mut blocked) = (redis.connect().unwrap(), engine.connect(), Vec::new());
    let mut now = wall_clock();
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if let Some(line) = line.strip_prefix("& ") {
            let (mut waiter, our_waiter) = (redis.connect().unwrap(), engine.connect());
            let mut info = || String::from_utf8(real.call(&["CLIENT", "LIST"]).unwrap()).unwrap();
            let before = info().matches("flags=b").count();
            waiter.send(&words(line)).unwrap();
            while info().matches("flags=b").count() == before {}
            send(&mut engine, our_waiter, line);
            blocked.push(waiter);
        } else if let Some(line) = line.strip_prefix("await ") {
            while real.call(&words(line)).unwrap() != b":0\r\n" {}
            now += 1000;
            engine.set_time(now);
            engine.run(u64::MAX);
        } else {
            real.call(&words(line)).unwrap();
            send(&mut engine, ours, line);
        }
    }
    let sent = std::iter::from_fn(|| engine.poll()).filter_map(|output| match output {
        Output::Push { client, bytes } if client == our_follower => Some(bytes),
        _ => None,
    });
    let (real, ours) = (follower.take(&redis), sent.flatten().collect::<Vec<_>>());
    assert!(!real.is_empty());
    if let Some((real, ours)) = difference(&real, &ours) {
        panic!("Redis: {}\nours:  {}", real.escape_ascii(), ours.escape_ascii());
    }
}

#[test]
fn a_client_that_waited_sends_what_it_then_did() {
    compare(
        "& BLMOVE a b LEFT right 0
        & BRPOPLPUSH b c 0
        & BLPOP z c 0
        & BLMPOP 0 2 z a RIGHT COUNT 5
        RPUSH a 1 2 3
        & BZPOPMAX ranks 0
        & BZMPOP 0 1 ranks MIN COUNT 2
        MULTI
        ZADD ranks 1 a 2 b
        ZADD ranks 3 c 4 d
        EXEC
        XGROUP CREATE log g $ MKSTREAM
        & XREADGROUP GROUP g ann BLOCK 0 STREAMS log >
        & XREADGROUP GROUP g bob NOACK BLOCK 0 STREAMS log >
        XADD log 1-1 a 1
        XADD log 1-* a 2",
    );
}

#[test]
fn what_a_stream_decides_is_spelt_out() {
    compare(
        "XADD log 1 a 1
        XADD log 2 a 2
        XADD log MINID 2 3 a 3
        XADD log MINID ~ 3 LIMIT 9 3-* a 4
        XGROUP CREATE log g 0
        XREADGROUP GROUP g ann COUNT 2 STREAMS log >
        XREADGROUP GROUP g bob STREAMS log 0
        XCLAIM log g bob 0 2 3-1 FORCE
        XDEL log 2
        XAUTOCLAIM log g cy 0 0
        XCLAIM log g cy 0 9 LASTID 8
        XTRIM log MAXLEN ~ 0
        XADD log 99999999999999 a 1
        XADD log IDMP shop 1 * a 1
        XADD log IDMP shop 1 * a 1",
    );
}

#[test]
fn what_expires_is_deleted() {
    compare(
        "SET a 1 PX 1
        await DBSIZE
        SELECT 3
        HSETEX h PX 20 FIELDS 1 a 1
        await DBSIZE
        CONFIG SET lazyfree-lazy-expire yes
        PSETEX a 1 1
        await DBSIZE
        MSET a 1 b 1 c 1 d 1
        EXPIRE a 0
        SET b 1 PXAT 1
        GETEX c EXAT 1
        INCREX d EXAT 1",
    );
}

#[test]
fn what_is_evicted_is_deleted() {
    compare(
        "SET a 1 EX 1000
        SET b 1
        CONFIG SET maxmemory-policy volatile-ttl maxmemory 1
        await EXISTS a
        CONFIG SET maxmemory-policy allkeys-random lazyfree-lazy-eviction yes
        await DBSIZE",
    );
}

#[test]
fn a_script_goes_as_its_writes_and_a_library_as_its_source() {
    compare(
        r##"EVAL "redis.call('GET', 'a')" 0
        EVAL "redis.call('SET', 'a', 1)" 0
        EVAL "redis.call('INCR', 'a') redis.call('SELECT', 2) redis.call('SETEX', 'a', 500, 1) error('late')" 0
        EVAL "redis.set_repl(redis.REPL_AOF) redis.call('INCR', 'a') redis.set_repl(redis.REPL_REPLICA) redis.call('INCR', 'b')" 0
        MULTI
        EVAL "redis.call('PUBLISH', 'news', 1) redis.set_repl(redis.REPL_NONE) redis.call('INCR', 'a')" 0
        INCR a
        FLUSHALL
        EXEC
        SCRIPT LOAD "return 1"
        SCRIPT FLUSH
        FUNCTION LOAD "#!lua name=lib\nredis.register_function('f', function() redis.call('INCR', 'a') end)"
        FCALL f 0
        FUNCTION DELETE lib
        FUNCTION DELETE lib
        FUNCTION FLUSH"##,
    );
}

#[test]
fn what_chance_chose_is_named() {
    compare(
        "SADD one a
        SPOP one
        SADD all a b c
        SPOP all 0
        SPOP all 3",
    );
    let mut engine = Server::new(Options::default());
    let (follower, client) = (engine.connect_from("127.0.0.1:1"), engine.connect());
    send(&mut engine, client, SETTINGS);
    send(&mut engine, follower, "SYNC");
    send(&mut engine, client, "EVAL \"for n = 1, 3000 do redis.call('SADD', 's', n) end\" 0");
    while engine.poll().is_some() {}
    send(&mut engine, client, "SPOP s 1500");
    let (mut popped, mut effects) = (Vec::new(), Vec::new());
    while let Some(output) = engine.poll() {
        match output {
            Output::Reply { bytes, .. } => popped = commands(&bytes).concat(),
            Output::Push { bytes, .. } => effects.extend(commands(&bytes)),
            _ => {}
        }
    }
    let removal = |members: &[Bytes]| [&words("SREM s"), members].concat();
    assert_eq!(effects, [words("MULTI"), removal(&popped[..1024]), removal(&popped[1024..]), words("EXEC")]);
}
