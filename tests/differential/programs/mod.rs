//! Runs random Lua programs on our engine and on a real Redis, and compares the replies byte for byte.
//!
//! `PROGRAMS` says how many, and `SEED` is the seed of the first. Each further one takes the next seed.

mod calls;
mod debugged;
mod grammar;
mod program;

use resplay_core::{Activity, ClientId, Options, Output, Server, encode_request};
use resplay_tests::redis::{Connection, Redis};

use self::{grammar::Grammar, program::Program};
use crate::setting;

const QUICK_BATCH: u64 = 600;
const REPORTED: usize = 12;

struct Servers {
    ours: Server,
    client: ClientId,
    real: Connection,
}

impl Servers {
    /// The replies of Redis and of our engine.
    fn run(&mut self, program: &Program) -> [Vec<u8>; 2] {
        let request = encode_request(&["EVAL", &program.source(), "0"]);
        self.real.send_bytes(&request).expect("Redis takes the program");
        self.ours.receive(self.client, &request);
        while self.ours.run(u64::MAX) != Activity::Idle {}
        let mut ours = Vec::new();
        while let Some(output) = self.ours.poll() {
            if let Output::Reply { bytes, .. } = output {
                ours.extend(bytes);
            }
        }
        let real = self.real.read_frame().unwrap_or_else(|error| panic!("{error}: {:#?}", program.steps));
        [real, ours].map(without_address)
    }

    /// Drops the steps that the difference does not need, and shows the rest with where the replies part.
    fn explain(&mut self, mut program: Program, mut replies: [Vec<u8>; 2]) -> String {
        for index in (0..program.steps.len()).rev() {
            let step = program.steps.remove(index);
            match self.run(&program) {
                [real, ours] if real == ours => program.steps.insert(index, step),
                still_different => replies = still_different,
            }
        }
        let replies = replies.map(|reply| reply.escape_ascii().to_string());
        let [real, ours] = replies
            .each_ref()
            .map(|reply| reply.split("\\r\\n").filter(|line| !line.starts_with(['*', '$'])));
        let (real, ours) =
            real.zip(ours).find(|(real, ours)| real != ours).unwrap_or((&replies[0], &replies[1]));
        format!("{}\n  Redis: {real}\n  ours:  {ours}", program.steps.join("\n"))
    }
}

/// An uncaught error that is a function or a coroutine is shown by its address.
fn without_address(reply: Vec<u8>) -> Vec<u8> {
    let start =
        [&b"-ERR function: 0x"[..], b"-ERR thread: 0x"].into_iter().find(|start| reply.starts_with(start));
    start.map_or(reply, <[u8]>::to_vec)
}

#[test]
fn random_programs_get_the_reply_that_redis_gives() {
    compare(setting("PROGRAMS", QUICK_BATCH), Program::generate);
}

fn compare(count: u64, generate: fn(&Grammar, u64) -> Program) {
    let first_seed = setting("SEED", 0);
    let (grammar, redis) = (Grammar::load(), Redis::start().unwrap());
    let mut ours = Server::new(Options::default());
    let mut servers = Servers { client: ours.connect(), ours, real: redis.connect().unwrap() };
    let (mut differences, mut failures) = (0, 0);
    for seed in first_seed..first_seed + count {
        let program = generate(&grammar, seed);
        let [real, ours] = servers.run(&program);
        failures += u64::from(real.starts_with(b"-"));
        if real != ours {
            differences += 1;
            if differences <= REPORTED {
                println!("SEED={seed}\n{}\n", servers.explain(program, [real, ours]));
            }
        }
    }
    println!("{count} programs, of which {failures} end in an error: {differences} differ");
    assert_eq!(differences, 0);
    assert!(count < 100 || failures < count / 4, "too few programs run to their end to prove much");
}
