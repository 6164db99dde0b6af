//! Makes a history from a seed: some data, then well-formed and spoilt commands from a few groups.

use fastrand::Rng;
use resplay_core::Bytes;
use resplay_tests::redis::Redis;

use super::agreement::is_exact;
use super::grammar::{self, Argument, Syntax};
use super::words::{JUNK, pick, value};
use super::{CLIENTS, Step};

const STEPS: usize = 150;
const DATA_GROUPS: &str = "string bitmap hyperloglog list set hash sorted-set geo stream generic pubsub";
/// From the other groups, the commands whose replies do not describe the process.
const EXTRAS: &str = "multi exec exec discard watch watch unwatch select swapdb dbsize flushdb ping echo";
/// Their replies are about replicas, Redis's internals or the clock, or are payloads, which `snapshots.rs` compares.
const LEFT_OUT: &str = "migrate wait waitaof pfdebug pfselftest dump restore xidmprecord object|idletime";

const DATA: &[&str] = &[
    "MSET string1 foobar string2 10 stringa 3",
    "RPUSH list1 a b c a 1 2",
    "RPUSH list2 3 10 1 2",
    "SADD set1 a b 1 2",
    "SADD set2 3 1 2 10",
    "HSET hash1 a 1 b 1.5 c x",
    "ZADD sorted-set1 1 a 2 b 2 c 3 d",
    "ZADD sorted-set2 0 a 0 b 0 c 0 1",
    "GEOADD geo1 13.361389 38.115556 a 15.087269 37.502669 b 13.583333 37.316667 c",
    "PFADD hyperloglog1 a b c",
    "XADD stream1 1 a 1",
    "XADD stream1 2 a 2",
    "XADD stream1 3 b 3",
    "XADD stream1 4 a 4",
    "XGROUP CREATE stream1 g 0 MKSTREAM",
    "XGROUP CREATE stream1 h 2 MKSTREAM",
    "XREADGROUP GROUP g c COUNT 2 STREAMS stream1 >",
];

/// Makes small values leave their compact encodings.
const LOW_THRESHOLDS: &str = "CONFIG SET hash-max-listpack-entries 3 set-max-intset-entries 4 set-max-listpack-entries 3 \
    zset-max-listpack-entries 3 list-max-listpack-size 3 stream-node-max-entries 2 hll-sparse-max-bytes 26";

const SCRIPTS: [&str; 3] = [
    "return redis.call(unpack(ARGV))",
    "return {redis.pcall(unpack(ARGV))}",
    "redis.setresp(3) return redis.pcall(unpack(ARGV))",
];

pub struct Generator {
    syntaxes: Vec<Syntax>,
    groups: Vec<String>,
}

impl Generator {
    /// `groups` names, with spaces or commas between them, the groups to play instead of all.
    pub fn new(redis: &Redis, groups: Option<String>) -> Self {
        let mut syntaxes = grammar::ask(redis);
        syntaxes.retain(|syntax| {
            !syntax.name.ends_with("|help") && !LEFT_OUT.split(' ').any(|name| name == syntax.name)
        });
        let groups = groups.as_deref().unwrap_or(DATA_GROUPS).split([' ', ',']).map(String::from).collect();
        Self { syntaxes, groups }
    }

    pub fn history(&self, seed: u64) -> Vec<Step> {
        let rng = &mut Rng::with_seed(seed);
        let groups = [(); 2].map(|()| rng.choice(&self.groups).unwrap());
        let pool: Vec<_> = self.syntaxes.iter().filter(|syntax| groups.contains(&&syntax.group)).collect();

        let mut steps: Vec<_> =
            (0..CLIENTS.len()).filter(|_| rng.bool()).map(|client| Step::new(client, "HELLO 3")).collect();
        steps.extend((rng.u8(..3) == 0).then(|| Step::new(0, LOW_THRESHOLDS)));
        steps.extend(DATA.iter().filter(|_| rng.u8(..8) > 0).map(|line| Step::new(0, line)));
        for _ in 0..STEPS {
            let client = rng.usize(..CLIENTS.len());
            let syntax = if rng.u8(..8) == 0 {
                let name = pick(rng, EXTRAS);
                self.syntaxes.iter().find(|syntax| name.is(&syntax.name)).unwrap()
            } else {
                rng.choice(&pool).unwrap()
            };
            let mut step = Step { client, words: command(rng, syntax) };
            if rng.u8(..10) == 0 && is_exact(&step) {
                step.words.splice(0..0, ["EVAL", rng.choice(SCRIPTS).unwrap(), "0"].map(Bytes::from));
            }
            steps.push(step);
            if rng.u8(..12) == 0 {
                steps.push(Step::new(client, &inspection(rng, syntax)));
            }
        }
        steps
    }
}

/// A look at what replies do not show.
fn inspection(rng: &mut Rng, syntax: &Syntax) -> String {
    let key = format!("{}{}", syntax.group.replace("bitmap", "string"), rng.u8(1..3));
    let look = match (&*syntax.group, rng.u8(..4)) {
        (_, 0) => return "INFO persistence".into(),
        (_, 1) => "OBJECT ENCODING",
        ("string" | "bitmap" | "hyperloglog", _) => "GET",
        _ => "PEXPIRETIME",
    };
    format!("{look} {key}")
}

fn command(rng: &mut Rng, syntax: &Syntax) -> Vec<Bytes> {
    let words = syntax.name.to_uppercase().split('|').map(Bytes::from).collect();
    let mut speller = Speller { repeats: [1, 1, 1, 2, 2, 3][rng.usize(..6)], rng, syntax, words };
    let name_length = speller.words.len();
    speller.sequence(&syntax.arguments);
    let mut words = speller.words;
    if rng.u8(..5) == 0 {
        spoil(rng, &mut words, name_length);
    }
    words
}

fn spoil(rng: &mut Rng, words: &mut Vec<Bytes>, first: usize) {
    if words.len() == first {
        return words.push(pick(rng, JUNK));
    }
    let [at, other] = [(); 2].map(|()| rng.usize(first..words.len()));
    match rng.u8(..9) {
        0 => drop(words.remove(at)),
        1 => words.insert(at, pick(rng, JUNK)),
        2 => words.swap(at, other),
        3 => words.extend(words[at..].to_vec()),
        4 => words[at..].rotate_left(other.saturating_sub(at)),
        5 => words[at] = words[at].to_ascii_lowercase().into(),
        _ => words[at] = pick(rng, JUNK),
    }
}

struct Speller<'a> {
    rng: &'a mut Rng,
    syntax: &'a Syntax,
    /// One number for everything that repeats, so that counts, keys and weights fit together.
    repeats: usize,
    words: Vec<Bytes>,
}

impl Speller<'_> {
    fn sequence(&mut self, arguments: &[Argument]) {
        for argument in arguments {
            if !argument.is("optional") || self.rng.u8(..5) < 2 {
                self.argument(argument);
            }
        }
    }

    fn argument(&mut self, argument: &Argument) {
        for round in 0..if argument.is("multiple") { self.repeats } else { 1 } {
            if round == 0 || argument.is("multiple_token") {
                self.words.extend(argument.token.as_deref().map(Bytes::from));
            }
            match (&*argument.kind, &*argument.name) {
                ("pure-token", _) => {}
                ("block", _) => self.sequence(&argument.parts),
                ("oneof", _) => {
                    let chosen = self.rng.choice(&argument.parts).unwrap();
                    self.argument(chosen);
                }
                (_, "numkeys" | "numfields" | "numids") => self.words.push((self.repeats as i64).into()),
                _ => self.words.push(value(self.rng, self.syntax, argument)),
            }
        }
    }
}
