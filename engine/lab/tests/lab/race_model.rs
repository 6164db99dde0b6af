//! The explorer against an enumeration that shares nothing with it: no Lua, no saved states, and a new server for
//! every beginning of a schedule.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use resplay_core::{ClientId, Millis, Options, Output, Server, encode_request};
use resplay_lab::resp::Token;
use resplay_lab::transcript::race::{Program, Race, Tally};

const SLEEP: Millis = 600;
const MOST_STEPS: usize = 8;

/// A program has one variable, `n`, which holds the last reply as a number.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Op {
    Call(&'static str),
    WriteOneMore,
    ReturnIfPositive,
    Sleep,
    Crash,
}

fn phrase() -> impl Strategy<Value = Vec<Op>> {
    use Op::*;
    prop::sample::select(vec![
        vec![Call("GET a"), WriteOneMore],
        vec![Call("GET a"), ReturnIfPositive],
        vec![Call("INCR a")],
        vec![Call("SET a 1 PX 1000")],
        vec![Call("WATCH a"), Call("MULTI"), Call("INCR a"), Call("EXEC"), ReturnIfPositive],
        vec![Call("RPUSH q x")],
        vec![Call("BLPOP q 0")],
        vec![Call("BLPOP q 1"), WriteOneMore],
        vec![Sleep],
        vec![Crash],
    ])
}

fn lua(ops: &[Op]) -> String {
    let line = |op: &Op| match op {
        Op::Call(command) => format!("n = number(redis.call('{}'))\n", command.replace(' ', "', '")),
        Op::WriteOneMore => "n = number(redis.call('SET', 'a', n + 1))\n".into(),
        Op::ReturnIfPositive => "if n > 0 then return end\n".into(),
        Op::Sleep => format!("sleep({SLEEP})\n"),
        Op::Crash => "crash()\n".into(),
    };
    let number = "local function number(x) return type(x) == 'table' and #x or tonumber(x) or 0 end";
    format!("local n = 0 {number}\n{}", ops.iter().map(line).collect::<String>())
}

fn number(mut reply: &[u8]) -> i64 {
    match Token::read(&mut reply).unwrap() {
        Token::Integer(number) => number,
        Token::Bulk(digits) => str::from_utf8(digits).unwrap().parse().unwrap(),
        Token::Aggregate(_, length) => length as i64,
        _ => 0,
    }
}

struct Client<'a> {
    id: ClientId,
    ops: &'a [Op],
    n: i64,
    is_waiting: bool,
    since: Millis,
}

impl Client<'_> {
    fn skip_what_takes_no_step(&mut self) {
        loop {
            match self.ops.first() {
                Some(Op::ReturnIfPositive) if self.n <= 0 => self.ops = &self.ops[1..],
                Some(Op::ReturnIfPositive | Op::Crash) => self.ops = &[],
                _ => return,
            }
        }
    }

    fn go_on(&mut self, now: Millis) {
        (self.ops, self.is_waiting, self.since) = (&self.ops[1..], false, now);
        self.skip_what_takes_no_step();
    }

    fn can_move(&self) -> bool {
        self.ops.first().is_some_and(|&op| !self.is_waiting || op != Op::Call("BLPOP q 0"))
    }
}

fn play<'a>(programs: &'a [Vec<Op>], schedule: &[usize]) -> (Server, Vec<Client<'a>>) {
    let (mut server, mut now) = (Server::new(Options::default()), 0);
    let client = |ops: &'a Vec<Op>| Client { id: server.connect(), ops, n: 0, is_waiting: false, since: 0 };
    let mut clients: Vec<Client> = programs.iter().map(client).collect();
    clients.iter_mut().for_each(Client::skip_what_takes_no_step);
    for &mover in schedule {
        let client = &mut clients[mover];
        match client.ops[0] {
            _ if client.is_waiting => now = now.max(client.since + 1000),
            Op::Sleep => {
                now = now.max(client.since + SLEEP);
                client.go_on(now);
            }
            op => {
                let text = if let Op::Call(text) = op { text } else { &format!("SET a {}", client.n + 1) };
                server.receive(client.id, &encode_request(&text.split(' ').collect::<Vec<_>>()));
                (client.is_waiting, client.since) = (true, now);
            }
        }
        server.set_time(now);
        server.run(u64::MAX);
        while let Some(Output::Reply { client, bytes }) = server.poll() {
            let client = clients.iter_mut().find(|other| other.id == client).unwrap();
            client.n = number(&bytes);
            client.go_on(now);
        }
    }
    (server, clients)
}

fn enumerate(
    programs: &[Vec<Op>],
    goal: i64,
    schedule: &[usize],
    tally: &mut Tally,
    bad: &mut Vec<Vec<usize>>,
) {
    let (mut server, clients) = play(programs, schedule);
    let movers: Vec<usize> = (0..clients.len()).filter(|&at| clients[at].can_move()).collect();
    for &mover in &movers {
        enumerate(programs, goal, &[schedule, &[mover]].concat(), tally, bad);
    }
    if movers.is_empty() {
        let judge = server.connect();
        server.receive(judge, b"GET a\r\n");
        server.run(u64::MAX);
        let Some(Output::Reply { bytes, .. }) = server.poll() else { panic!("GET has a reply") };
        let hangs = clients.iter().any(|client| client.is_waiting);
        let breaks = !hangs && number(&bytes) != goal;
        tally.schedules += 1;
        tally.hung += u64::from(hangs);
        tally.broken += u64::from(breaks);
        bad.extend((hangs || breaks).then(|| schedule.to_vec()));
    }
}

fn programs() -> impl Strategy<Value = Vec<Vec<Op>>> {
    let program = prop::collection::vec(phrase(), 1..=3).prop_map(|phrases| phrases.concat());
    let steps = |programs: &Vec<Vec<Op>>| {
        programs.iter().flatten().filter(|op| !matches!(op, Op::ReturnIfPositive | Op::Crash)).count()
    };
    prop::collection::vec(program, 2..=3)
        .prop_filter("too long", move |programs| steps(programs) <= MOST_STEPS)
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_explorer_agrees_with_a_naive_enumeration(programs in programs(), goal in 0..3_i64, slice in 1..5000_u64) {
        let (mut tally, mut bad) = (Tally { is_complete: true, ..Tally::default() }, Vec::new());
        enumerate(&programs, goal, &[], &mut tally, &mut bad);

        let program = |(at, ops): (usize, &Vec<Op>)| Program { clients: vec![format!("c{at}")], source: lua(ops) };
        let race = Race {
            programs: programs.iter().enumerate().map(program).collect(),
            condition: format!("return tonumber(redis.call('GET', 'a') or 0) == {goal}"),
            ..Race::default()
        };
        let mut search = resplay_lab::race::Search::new(&race).unwrap();
        while search.run(slice).unwrap() {}
        prop_assert_eq!(search.tally(), tally, "{}", race);
        let shortest = search.shortest_bad().map(|schedule| schedule.iter().map(|&at| usize::from(at)).collect());
        prop_assert_eq!(shortest, bad.into_iter().min_by_key(Vec::len));
    }
}
