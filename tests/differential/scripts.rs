//! Scripts whose steps or replies are too large, or too binary, for a transcript.

use resplay_core::{Bytes, ClientId, Options, Output, Server, encode_request};
use resplay_lab::resp::Token;
use resplay_tests::redis::{Connection, Redis};

struct Both {
    real: Connection,
    engine: Server,
    client: ClientId,
    _redis: Redis,
}

impl Both {
    fn start() -> Self {
        let (redis, mut engine) = (Redis::start().unwrap(), Server::new(Options::default()));
        Self { real: redis.connect().unwrap(), client: engine.connect(), engine, _redis: redis }
    }

    fn ours<Word: AsRef<[u8]>>(&mut self, command: &[Word]) -> Vec<u8> {
        self.engine.receive(self.client, &encode_request(command));
        self.engine.run(u64::MAX);
        let Some(Output::Reply { bytes, .. }) = self.engine.poll() else { panic!("no reply") };
        bytes
    }

    /// Gives the string in the reply, if it is one.
    fn agree(&mut self, command: &[&str]) -> String {
        let real = self.real.call(command).unwrap();
        assert!(self.ours(command) == real, "{command:?} should give {:?}", Bytes::from(real));
        String::from_utf8_lossy(bulk(&real)).into()
    }
}

fn bulk(mut reply: &[u8]) -> &[u8] {
    if let Ok(Token::Bulk(bytes)) = Token::read(&mut reply) { bytes } else { &[] }
}

#[test]
fn a_cyclic_result_ends_at_the_same_depth() {
    let mut both = Both::start();
    for cycle in ["t[1] = t", "t.map = {a = t}", "t.set = {[t] = 1}", "t[1] = 7 t[2] = {map = {[t] = 1}}"] {
        both.agree(&["EVAL", &format!("local t = {{}} {cycle} return t"), "0"]);
    }
}

#[test]
fn the_cache_evicts_only_the_scripts_of_eval_that_ran_longest_ago() {
    let mut both = Both::start();
    let sha =
        |both: &mut Both, script: &str| both.agree(&["EVAL", "return redis.sha1hex(ARGV[1])", "0", script]);
    let shas = ["return 'loaded'", "return 'rerun'", "return 'run, then loaded'", "return 0", "return 505"]
        .map(|script| sha(&mut both, script));
    both.agree(&["SCRIPT", "LOAD", "return 'loaded'"]);
    both.agree(&["EVAL", "return 'rerun'", "0"]);
    both.agree(&["EVAL", "return 'run, then loaded'", "0"]);
    both.agree(&["SCRIPT", "LOAD", "return 'run, then loaded'"]);
    for number in 0..510 {
        both.agree(&["EVAL", &format!("return {number}"), "0"]);
        if number == 250 {
            both.agree(&["EVALSHA", &shas[1], "0"]);
        }
        both.agree(&["SCRIPT", "EXISTS", &shas[0], &shas[1], &shas[2], &shas[3], &shas[4]]);
    }
}

#[test]
fn each_policy_of_function_restore_does_the_same() {
    let library = |name, function, result| {
        format!("#!lua name={name}\nredis.register_function('{function}', function() return {result} end)")
    };
    let mut both = Both::start();
    both.agree(&["FUNCTION", "LOAD", &library("a", "f", 1)]);
    both.agree(&["FUNCTION", "DUMP"]);
    let payload = both.ours(&["FUNCTION", "DUMP"]);
    for (name, function) in [("a", "f"), ("a", "g"), ("b", "f"), ("b", "g")] {
        for policy in [None, Some("APPEND"), Some("replace"), Some("FLUSH")] {
            both.agree(&["FUNCTION", "FLUSH"]);
            both.agree(&["FUNCTION", "LOAD", &library(name, function, 2)]);
            let restore = [&b"FUNCTION"[..], b"RESTORE", bulk(&payload)];
            let restore: Vec<_> = restore.into_iter().chain(policy.map(str::as_bytes)).collect();
            let (ours, real) = (both.ours(&restore), both.real.call(&restore).unwrap());
            assert_eq!(Bytes::from(ours), real.into(), "{name} {function} {policy:?}");
            both.agree(&["FCALL", "f", "0"]);
            both.agree(&["FCALL", "g", "0"]);
        }
    }
}
