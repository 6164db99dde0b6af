//! The search that merges and reduces, against the one that walks every schedule.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use resplay_lab::race::{Method, Search};
use resplay_lab::transcript::race::{Program, Race, Servers, Tally};

/// How many schedules the programs' steps may make, if none blocks or ends early.
const MOST_SCHEDULES: usize = 2600;
/// With more, the plain search is slow.
const MOST_PLAIN_SCHEDULES: u64 = 130;
const MERGING: Method = Method::ReducingAfter(usize::MAX);

/// `r` sends a command, and folds its reply into `n`. It is short for the source's sake: a line is a phrase.
const PRELUDE: &str = "local n = 0 \
    local function note(reply) n = tonumber(redis.sha1hex(n .. cjson.encode(reply)):sub(1, 4), 16) end \
    local function r(...) note(redis.pcall(...)) end\n";

/// Each with its steps, by theme: phrases meet often only if they are few. `$` is one of two keys.
const THEMES: &[&[(usize, &str)]] = &[
    &[
        (1, "r('GET', '$')"),
        (1, "redis.pcall('INCR', '$')"),
        (1, "redis.pcall('SET', '$', n)"),
        (1, "if redis.call('EXISTS', '$') == 1 then return end"),
        (1, "r('RENAME', 'a', 'b')"),
        (1, "r('DBSIZE')"),
        (1, "redis.call('FLUSHDB')"),
        (1, "redis.call('SELECT', 1)"),
        (0, "crash()"),
    ],
    &[
        (4, "r('WATCH', '$') r('MULTI') r('INCR', 'c') r('EXEC')"),
        (3, "r('WATCH', '$') r('MULTI') r('EXEC')"),
        (3, "redis.call('MULTI') redis.call('INCR', '$') redis.call('EXEC')"),
        (1, "redis.call('SET', '$', 1)"),
        (1, "redis.call('DEL', '$')"),
        (1, "redis.call('PING')"),
    ],
    &[
        (2, "r('BLPOP', '$', 1)"),
        (1, "r('BLPOP', '$', 0)"),
        (1, "redis.call('BLMOVE', 'a', 'b', 'LEFT', 'LEFT', 0)"),
        (1, "redis.call('RPUSH', '$', 'x')"),
        (1, "redis.call('RPUSH', '$', ARGV[1])"),
        (1, "r('LLEN', '$')"),
        (1, "sleep(600)"),
    ],
    &[
        (1, "redis.call('SET', '$', 1, 'PX', 1000)"),
        (1, "r('PTTL', '$')"),
        (3, "r('WATCH', '$') r('MULTI') r('EXEC')"),
        (1, "redis.call('PING')"),
        (1, "sleep(600)"),
        (1, "sleep(1000)"),
    ],
    &[
        (1, "r('EVAL', 'return redis.call(\"INCR\", \"$\")', 0)"),
        (1, "r('EVAL', 'return redis.call(\"GET\", \"a\") or redis.call(\"INCR\", \"b\")', 0)"),
        (1, "r('EVAL', 'return math.ran' .. 'dom(1000)', 0)"),
        (1, "redis.call('EVAL', 'return 1', 0)"),
        (1, "r('EVALSHA', redis.sha1hex('return 1'), 0)"),
        (1, "r('FCALL', 'next', 0)"),
        (1, "redis.call('DEL', '$')"),
        (0, "n = n + math.random(1000)"),
    ],
    &[
        (1, "redis.call('SADD', '$', 'x', 'y')"),
        (1, "redis.call('SADD', '$', 'z')"),
        (1, "r('SPOP', '$')"),
        (1, "r('SRANDMEMBER', 'full')"),
        (1, "r('SMEMBERS', '$')"),
        (1, "r('KEYS', '*')"),
        (1, "r('TIME')"),
        (1, "r('CLIENT', 'ID')"),
        (1, "r('SORT', 'full', 'BY', 'nosort', 'GET', '*')"),
    ],
    &[
        (1, "redis.call('XADD', 'log', '*', 'n', n)"),
        (1, "r('XREADGROUP', 'GROUP', 'g', 'c', 'COUNT', 1, 'BLOCK', 0, 'STREAMS', 'log', '>')"),
        (1, "r('XREAD', 'BLOCK', 0, 'STREAMS', 'log', '\\36')"),
        (1, "redis.call('ZADD', 'ranks', 1, '$')"),
        (1, "r('ZPOPMIN', 'ranks')"),
        (1, "redis.call('HSET', 'fields', '$', n)"),
        (1, "r('HGETALL', 'fields')"),
    ],
    &[
        (1, "n = n + (db.get('$') or 7)"),
        (1, "db.set('$', n + 1)"),
        (1, "db.del('$')"),
        (1, "r('GET', '$')"),
        (1, "redis.call('SET', '$', n)"),
    ],
];

/// For races of two or three servers. Each is one step, and `$` is one of two keys.
const ON_SERVERS: &[&str] = &[
    "r('INCR', '$')",
    "redis.pcall('SET', '$', 1)",
    "redis.pcall('SET', '$', 1, 'PX', 1000)",
    "redis.pcall('DEL', '$')",
    "r('WAIT', 1, 1500)",
    "r('WAIT', 1, 0)",
    "r('BLPOP', '$', 0)",
    "redis.pcall('RPUSH', '$', 'x')",
    "r('EVAL', 'return redis.call(\"INCR\", \"$\")', 0)",
    "note(servers[6380].pcall('GET', '$'))",
    "note(servers[6380].pcall('INCR', '$'))",
    "note(servers[6379].pcall('GET', '$'))",
    "sleep(1000)",
];

/// As [`CONDITION`], on the clients' results and on every server.
const CONDITION_ON_SERVERS: &str = "local seen = {results.c0 or 0, results.c1 or 0} \
    for _, server in pairs(servers) do seen[#seen + 1] = server.pcall('MGET', 'a', 'b') end \
    return redis.sha1hex(cjson.encode(seen)) > '8'";

const SETUP: &str = "SADD full a b c d e\nXGROUP CREATE log g 0 MKSTREAM\ndb.set('a', 1)\n\
    FUNCTION LOAD \"#!lua name=l\\nlocal n = 0 redis.register_function('next', function() n = n + 1 return n end)\"";

/// Tosses a coin on the state at the end: what each client has seen, which it leaves in the database, and some keys.
const CONDITION: &str = "local seen = {} \
    for _, key in ipairs{'a', 'b', 'seen0', 'seen1', 'seen2'} do seen[#seen + 1] = db.get(key) end \
    for _, key in ipairs{'a', 'b', 'c'} do \
        seen[#seen + 1] = {redis.pcall('GET', key), redis.pcall('LRANGE', key, 0, -1), redis.call('PTTL', key)} \
    end \
    return redis.sha1hex(cjson.encode(seen) .. coin) > '8'";

fn schedules(lengths: impl Iterator<Item = usize>) -> usize {
    let steps = lengths.flat_map(|length| 1..=length).zip(1..);
    steps.fold(1, |count: usize, (own, all)| count.saturating_mul(all) / own)
}

/// The programs of a race, each with how many clients run it.
fn programs() -> impl Strategy<Value = Vec<(String, usize)>> {
    let of_theme = |theme: &'static [(usize, &str)]| {
        let phrase = (prop::sample::select(theme), prop::sample::select(&["a", "b"]));
        prop::collection::vec((prop::collection::vec(phrase, 1..=3), 1..=2_usize), 2..=3)
    };
    let steps =
        |phrases: &[((usize, &str), &str)]| 1 + phrases.iter().map(|((steps, _), _)| steps).sum::<usize>();
    prop::sample::select(THEMES)
        .prop_flat_map(of_theme)
        .prop_filter("too long", move |programs| {
            schedules(programs.iter().flat_map(|(phrases, clients)| vec![steps(phrases); *clients]))
                <= MOST_SCHEDULES
        })
        .prop_map(|programs| {
            let line = |((_, phrase), key): &((usize, &str), &str)| phrase.replace('$', key) + "\n";
            programs.iter().map(|(phrases, clients)| (phrases.iter().map(line).collect(), *clients)).collect()
        })
}

fn race_of(programs: &[(String, usize)], coin: u8) -> Race {
    let program = |(place, (phrases, clients)): (usize, &(String, usize))| Program {
        clients: (0..*clients).map(|client| format!("c{place}{client}")).collect(),
        source: format!("{PRELUDE}{phrases}db.set('seen{place}', n)"),
    };
    let programs = programs.iter().enumerate().map(program).collect();
    Race {
        setup: SETUP.into(),
        programs,
        condition: format!("local coin = {coin} {CONDITION}"),
        ..Race::default()
    }
}

fn race_on_servers() -> impl Strategy<Value = Race> {
    let phrase = (prop::sample::select(ON_SERVERS), prop::sample::select(&["a", "a", "b"]));
    let phrases = |most| prop::collection::vec(phrase.clone(), 1..=most);
    let servers = (prop::sample::select(&[2, 2, 2, 3]), prop::bool::weighted(0.7), 0..=1_u8, any::<bool>());
    (servers, phrases(2), phrases(1), prop::bool::weighted(0.25)).prop_map(
        |(servers, first, second, are_twins)| {
            let (count, is_replicated, faults, may_crash) = servers;
            let program = |name: &str, phrases: &[(&str, &str)]| {
                let lines: String =
                    phrases.iter().map(|(phrase, key)| phrase.replace('$', key) + "\n").collect();
                Program { clients: vec![name.into()], source: format!("{PRELUDE}{lines}return n") }
            };
            Race {
                servers: Some(Servers { count, is_replicated, faults, may_crash, may_restart: !may_crash }),
                programs: vec![
                    program("c0", &first),
                    program("c1", if are_twins && count == 2 { &first } else { &second }),
                ],
                // Clients that the condition can tell apart cannot trade places.
                condition: CONDITION_ON_SERVERS
                    .replace("results", if are_twins && may_crash { "({})" } else { "results" }),
                ..Race::default()
            }
        },
    )
}

fn search(method: Method, race: &Race) -> Search {
    let mut search = Search::by(method, race).unwrap();
    while search.run(50_000).unwrap() {}
    search
}

fn kinds(tally: Tally) -> [bool; 4] {
    [tally.is_complete, tally.broken > 0, tally.hung > 0, tally.broken + tally.hung < tally.schedules]
}

/// `points` says when the reduction begins.
fn compare(race: Race, points: usize) -> Result<(), TestCaseError> {
    let merged = search(MERGING, &race);
    prop_assert!(merged.tally().is_complete && !merged.tally().is_uncounted, "{}", race);
    if merged.tally().schedules <= MOST_PLAIN_SCHEDULES {
        let plain = search(Method::Plain, &race);
        prop_assert_eq!(
            (merged.tally(), merged.shortest_bad()),
            (plain.tally(), plain.shortest_bad()),
            "{}",
            race
        );
    }

    // It can meet no state that the other has not, so with as many it has met them all.
    let reduced = search(Method::ReducingAfter(points), &race);
    let findings = |search: &Search| {
        (search.states_judged(), kinds(search.tally()), search.shortest_bad().map(<[u8]>::len))
    };
    prop_assert_eq!(findings(&reduced), findings(&merged), "{}", race);
    prop_assert!(reduced.tally().is_uncounted || reduced.tally() == merged.tally(), "{}", race);
    Ok(())
}

#[test]
fn conflicts_that_chance_seldom_makes_are_found() {
    let races: [&[(&str, usize)]; 6] = [
        &[("r('WATCH', 'a') r('MULTI') r('EXEC')", 1), ("redis.call('SET', 'a', 1)", 1)],
        &[
            ("redis.call('PING') sleep(600) redis.call('SET', 'a', 1, 'EXAT', '4000000000')", 1),
            ("sleep(600)", 1),
        ],
        &[("r('BLPOP', 'a', 1)", 2), ("redis.call('RPUSH', 'a', 'x')", 1)],
        &[
            ("r('BLPOP', 'a', 0)", 1),
            ("r('BLPOP', 'a', 0) n = n + 1", 1),
            ("redis.call('RPUSH', 'a', 'x', 'y')", 1),
        ],
        &[("redis.call('SET', 'a', 1) r('KEYS', '[ab]')", 1), ("redis.call('SET', 'b', 1)", 1)],
        &[("redis.call('SADD', 'a', 'x') r('SMEMBERS', 'a')", 1), ("redis.call('SADD', 'a', 'y')", 1)],
    ];
    for programs in races {
        let programs: Vec<_> =
            programs.iter().map(|(phrases, clients)| (format!("{phrases}\n"), *clients)).collect();
        (0..4).for_each(|coin| compare(race_of(&programs, coin), 0).unwrap());
    }
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        ..Config::default()
    }
}

proptest! {
    #![proptest_config(config(70))]

    #[test]
    fn merging_keeps_the_count_and_reducing_keeps_every_outcome(
        programs in programs(),
        points in prop_oneof![Just(0), 1..30_usize],
    ) {
        compare(race_of(&programs, 0), points)?;
    }
}

proptest! {
    #![proptest_config(config(24))]

    #[test]
    fn deliveries_and_faults_are_merged_and_reduced_as_soundly(race in race_on_servers()) {
        compare(race, 0)?;
    }
}
