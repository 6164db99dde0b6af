//! Plays one history on both servers, a step at a time, up to the first difference.

use std::io::ErrorKind;
use std::time::Instant;

use resplay_core::snapshot::{ClientActivity, Snapshot};
use resplay_core::{Bytes, ClientId, Millis, Options, Output, Server, encode_request};
use resplay_lab::resp::{Token, frames};
use resplay_tests::redis::{Connection, Redis, TIMEOUT};

use super::agreement::{
    adds_at_current_time, answers_agree, forks_state, is_lexical, key_sorted_by_weights, may_lose_order,
    messages_agree,
};
use super::{CLIENTS, Step};
use crate::effects::{self, Follower, wall_clock};

/// After the history's own clients: one that hears every keyspace notification, and one that runs the servers.
const OBSERVER: usize = CLIENTS.len();
pub const OPERATOR: usize = OBSERVER + 1;
/// And last, what a replica is sent.
const FOLLOWER: usize = OPERATOR + 1;

const DEFAULTS: &str = "CONFIG SET save '' notify-keyspace-events KEAmnocSTIV hash-max-listpack-entries 512 \
    set-max-intset-entries 512 set-max-listpack-entries 128 zset-max-listpack-entries 128 list-max-listpack-size -2 \
    stream-node-max-entries 100 hll-sparse-max-bytes 3000";
/// A step is left out if it makes something happen this soon, since only one server's clock runs by itself.
const SOON: Millis = 200_000;
const LARGEST_OUTPUT: usize = 100_000;

pub struct Difference {
    pub step: usize,
    pub heard_by: &'static str,
    pub real: Vec<u8>,
    pub ours: Vec<u8>,
    pub timed_out: bool,
}

pub struct Comparison {
    engine: Server,
    pairs: Vec<ClientPair>,
    keeps_order: bool,
    /// Those of our engine so far.
    effects: Vec<u8>,
}

struct ClientPair {
    real: Connection,
    real_id: i64,
    ours: ClientId,
    /// The command whose reply comes next.
    last: Step,
}

fn is_blocked(snapshot: &Snapshot, client: usize) -> bool {
    matches!(snapshot.clients[client].activity, ClientActivity::Blocked { .. })
}

impl Comparison {
    /// Also gives the number of commands that were compared.
    pub fn play(redis: &Redis, follower: &mut Follower, history: &[Step]) -> (u64, Option<Difference>) {
        let mut comparison = Self::new(redis);
        follower.start(redis, &mut comparison.engine);
        let mut compared = 0;
        for (index, step) in history.iter().enumerate() {
            match comparison.step(step) {
                Ok(was_played) => compared += u64::from(was_played),
                Err(difference) => return (compared, Some(Difference { step: index, ..difference })),
            }
        }
        let (step, heard_by) = (history.len() - 1, "a replica");
        let difference = effects::difference(&follower.take(redis), &comparison.effects);
        (compared, difference.map(|(real, ours)| Difference { step, heard_by, real, ours, timed_out: false }))
    }

    /// Our server after the history, which Redis has played too.
    pub fn engine_after(redis: &Redis, history: &[Step]) -> Server {
        let mut comparison = Self::new(redis);
        for step in history {
            assert!(comparison.step(step).is_ok(), "the servers differ at {step:?}");
        }
        comparison.engine
    }

    fn new(redis: &Redis) -> Self {
        for kind in ["normal", "pubsub"] {
            redis.connect().unwrap().call(&["CLIENT", "KILL", "TYPE", kind]).unwrap();
        }
        let mut engine = Server::new(Options { now: wall_clock(), ..Options::default() });
        let pairs = (0..=OPERATOR).map(|client| {
            let mut real = redis.connect().unwrap();
            let id = real.call(&["CLIENT", "ID"]).unwrap();
            let Ok(Token::Integer(real_id)) = Token::read(&mut &id[..]) else {
                panic!("CLIENT ID gave {id:?}")
            };
            ClientPair { real, real_id, ours: engine.connect(), last: Step::new(client, "PING") }
        });
        let mut comparison = Self { pairs: pairs.collect(), engine, keeps_order: true, effects: Vec::new() };
        let set_up = [DEFAULTS, "FLUSHALL", "SAVE"].map(|line| Step::new(OPERATOR, line));
        for step in set_up.iter().chain([&Step::new(OBSERVER, "PSUBSCRIBE __*")]) {
            let ours = comparison.run_ours(step.client, &step.words).swap_remove(step.client);
            assert_eq!(
                Bytes::from(comparison.pairs[step.client].real.call(&step.words).unwrap()),
                ours.into(),
                "{step:?}"
            );
        }
        comparison
    }

    /// Returns what each client heard.
    fn run_ours(&mut self, client: usize, words: &[Bytes]) -> Vec<Vec<u8>> {
        self.engine.receive(self.pairs[client].ours, &encode_request(words));
        self.engine.run(u64::MAX);
        let mut heard = vec![Vec::new(); FOLLOWER + 1];
        while let Some(output) = self.engine.poll() {
            if let Output::Reply { client, bytes } | Output::Push { client, bytes } = output {
                heard[self.pairs.iter().position(|pair| pair.ours == client).unwrap_or(FOLLOWER)]
                    .extend(bytes);
            }
        }
        heard
    }

    /// Returns whether the step was played. Our engine goes first, and is wound back if the step cannot be compared.
    fn step(&mut self, step: &Step) -> Result<bool, Difference> {
        let before = self.engine.snapshot();
        if is_blocked(&before, step.client) {
            return self.unblock_if_all_wait(&before, step.client).map(|()| false);
        }
        if forks_state(step, matches!(before.clients[step.client].activity, ClientActivity::Queueing { .. }))
        {
            return Ok(false);
        }
        // A hash table decides which key's waiters SWAPDB serves first.
        let wakes_by_chance = before.waiting_lines.len() > 1
            && step.words.iter().any(|word| word.is("SWAPDB") || word.is("EXEC"));
        if wakes_by_chance || (!self.keeps_order && is_lexical(step)) {
            return Ok(false);
        }
        let now = wall_clock();
        self.engine.set_time(now);
        let checkpoint = self.engine.checkpoint().unwrap();
        if let Some(key) = key_sorted_by_weights(step) {
            let kind = self.run_ours(step.client, &["TYPE".into(), key.clone()]).swap_remove(step.client);
            self.engine = Server::resume(checkpoint.clone());
            if kind != b"+list\r\n" {
                return Ok(false);
            }
        }
        let mut heard = self.run_ours(step.client, &step.words);
        let meets_our_limit =
            |bytes: &Vec<u8>| bytes.len() > LARGEST_OUTPUT || bytes.windows(7).any(|word| word == b"Resplay");
        if self.engine.next_deadline().is_some_and(|at| at < now + SOON) || heard.iter().any(meets_our_limit)
        {
            self.engine = Server::resume(checkpoint);
            return Ok(false);
        }
        self.keeps_order &= !may_lose_order(step);
        let pair = &mut self.pairs[step.client];
        pair.last = step.clone();
        pair.real.send(&step.words).unwrap();

        let mut early = Vec::new();
        if adds_at_current_time(step) {
            // The ID in Redis's reply tells what time it was there.
            early = pair.real.read_frame().unwrap();
            self.engine = Server::resume(checkpoint);
            self.engine.set_time(time_of_id(&early).filter(|&time| time <= wall_clock()).unwrap_or(now));
            heard = self.run_ours(step.client, &step.words);
        }
        self.effects.extend(&heard[FOLLOWER]);
        self.compare(step.client, early, &heard, &before).map(|()| true)
    }

    fn unblock_if_all_wait(&mut self, before: &Snapshot, client: usize) -> Result<(), Difference> {
        if !(0..CLIENTS.len()).all(|client| is_blocked(before, client)) {
            return Ok(());
        }
        let unblock = |id: i64| Step::new(OPERATOR, &format!("CLIENT UNBLOCK {id}")).words;
        let (real, ours) = (unblock(self.pairs[client].real_id), unblock(self.pairs[client].ours.0.into()));
        self.pairs[OPERATOR].real.send(&real).unwrap();
        let heard = self.run_ours(OPERATOR, &ours);
        self.compare(OPERATOR, Vec::new(), &heard, before)
    }

    /// Reads from Redis as many frames as our engine gave each client. One too many shows at that client's next step.
    fn compare(
        &mut self,
        actor: usize,
        mut early: Vec<u8>,
        heard: &[Vec<u8>],
        before: &Snapshot,
    ) -> Result<(), Difference> {
        let after = self.engine.snapshot();
        if is_blocked(&after, actor) {
            self.await_block(actor, !heard[actor].is_empty())?;
        }
        for client in [actor].into_iter().chain((0..=OBSERVER).filter(|&client| client != actor)) {
            let (pair, ours) = (&mut self.pairs[client], &heard[client]);
            let (mut real, mut timed_out) = (std::mem::take(&mut early), false);
            if client == OBSERVER {
                real = notifications(&mut pair.real);
            }
            while client != OBSERVER
                && !timed_out
                && frames(&real).count() < frames(ours).count()
                && (!real.starts_with(b"-") || frames(&real).next() == frames(ours).next())
            {
                match pair.real.read_frame() {
                    Err(error) if error.kind() == ErrorKind::WouldBlock => timed_out = true,
                    frame => real.extend(
                        frame.unwrap_or_else(|error| panic!("Redis left after {:?}: {error}", pair.last)),
                    ),
                }
            }
            let agree = if client == actor || is_blocked(before, client) {
                answers_agree(&pair.last, &real, ours, self.keeps_order)
            } else {
                messages_agree(&real, ours)
            };
            if !agree {
                let heard_by = CLIENTS.get(client).unwrap_or(&"a subscriber to every notification");
                return Err(Difference { step: 0, heard_by, real, ours: ours.clone(), timed_out });
            }
        }
        Ok(())
    }

    fn await_block(&mut self, client: usize, hears_messages: bool) -> Result<(), Difference> {
        let (id, start) = (self.pairs[client].real_id.to_string(), Instant::now());
        while start.elapsed() < TIMEOUT && (hears_messages || !self.pairs[client].real.has_arrived().unwrap())
        {
            let line = self.pairs[OPERATOR].real.call(&["CLIENT", "LIST", "ID", &id]).unwrap();
            if line.windows(7).any(|word| word == b"flags=b")
                || line.windows(8).any(|word| word == b"flags=Pb")
            {
                return Ok(());
            }
        }
        let real = self.pairs[client].real.read_frame().unwrap();
        Err(Difference {
            step: 0,
            heard_by: CLIENTS[client],
            real,
            ours: b"(blocked)".into(),
            timed_out: false,
        })
    }
}

/// All that the observer has been sent so far.
fn notifications(observer: &mut Connection) -> Vec<u8> {
    observer.send(&["PING"]).unwrap();
    let frames = std::iter::repeat_with(|| observer.read_frame().unwrap());
    frames.take_while(|frame| frame != b"*2\r\n$4\r\npong\r\n$0\r\n\r\n").flatten().collect()
}

fn time_of_id(reply: &[u8]) -> Option<Millis> {
    let Token::Bulk(id) = frames(reply).next()?.token else { return None };
    str::from_utf8(id).ok()?.split_once('-')?.0.parse().ok()
}
