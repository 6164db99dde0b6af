//! A watched lab: what its programs get, what a page makes of the same journal, and what it can save of that.

use std::collections::BTreeMap;

use proptest::prelude::*;
use resplay_core::{ClientId, Millis, Output, encode_request, split_words};
use resplay_lab::cli::{Style, print};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::Transcript;
use resplay_lab::watch::{
    ExcerptError, Filter, Follower, Image, Leader, Order, Past, TrafficKind, TrafficRow,
};
use resplay_lab::{Input, Lab, LabOutput, TerminalId, limits};

use crate::session::{START, submit, typed};

const YOU: TerminalId = TerminalId(1);
const MUCH: u64 = 50_000_000;

struct Programs {
    leader: Leader,
    clients: BTreeMap<&'static str, ClientId>,
    now: Millis,
    /// Every reply and push, as redis-cli would print it.
    heard: Vec<(ClientId, String)>,
}

impl Programs {
    fn new() -> Self {
        Self { leader: Leader::new(1, START), clients: BTreeMap::new(), now: START, heard: Vec::new() }
    }

    fn client(&mut self, name: &'static str) -> ClientId {
        *self.clients.entry(name).or_insert_with(|| self.leader.connect_from("127.0.0.1:1"))
    }

    /// The lines go as one pipeline. Returns what that client hears.
    fn send(&mut self, name: &'static str, lines: &str) -> Vec<String> {
        let (client, before) = (self.client(name), self.heard.len());
        self.leader.receive(client, &requests(lines));
        self.run(MUCH);
        self.heard[before..].iter().filter(|(to, _)| *to == client).map(|(_, text)| text.clone()).collect()
    }

    fn order(&mut self, order: Order) {
        self.leader.obey(order).unwrap();
        self.run(MUCH);
    }

    fn wait(&mut self, millis: Millis) {
        self.now += millis;
        self.leader.set_time(self.now);
        self.run(MUCH);
    }

    fn run(&mut self, fuel: u64) {
        let limit = self.leader.progress() + fuel;
        while self.leader.run(fuel.min(10_000)) && self.leader.progress() < limit {}
        while let Some(output) = self.leader.poll() {
            match output {
                Output::Reply { client, bytes } | Output::Push { client, bytes } => {
                    self.heard.push((client, print(&bytes, Style::Typed, limits::REPLY)))
                }
                Output::Closed { client } => self.clients.retain(|_, open| *open != client),
                _ => {}
            }
        }
    }
}

fn requests(lines: &str) -> Vec<u8> {
    lines.lines().flat_map(|line| encode_request(&split_words(line.as_bytes()).unwrap())).collect()
}

fn give(input: Input) -> Order {
    Order::Give { input, files: Vec::new() }
}

struct Page {
    lab: Lab,
    follower: Follower,
}

impl Page {
    fn open(programs: &Programs) -> Self {
        let mut parts = programs.leader.image().unwrap().map(Result::unwrap);
        let mut image = Image::new(&parts.next().unwrap()).unwrap();
        parts.for_each(|part| image.add(&part).unwrap());
        let (lab, follower) = Follower::new(image);
        let mut page = Self { lab, follower };
        page.catch_up(programs);
        page
    }

    fn catch_up(&mut self, programs: &Programs) {
        loop {
            let had = self.follower.entries_had();
            self.follower.take_news(&programs.leader.news(had).unwrap().unwrap()).unwrap();
            while self.follower.run(&mut self.lab, 7000).unwrap() {}
            if self.follower.entries_had() == had {
                return;
            }
        }
    }

    fn rows(&self, filter: Filter) -> Vec<TrafficRow> {
        self.follower.list(&Filter { count: 1000, ..filter }, None).rows
    }

    fn lines(&self, filter: Filter) -> Vec<String> {
        self.rows(filter).iter().map(line_of).collect()
    }

    fn step_of(&self, command: &str) -> u64 {
        self.rows(Filter::default()).iter().find(|row| line_of(row).contains(command)).unwrap().step
    }

    fn excerpt(&mut self, first: u64) -> Result<String, ExcerptError> {
        let (lab, past) = arrived(self.follower.before_step(first));
        self.follower.excerpt(&lab, &past, self.follower.status(&self.lab).steps)
    }
}

fn line_of(row: &TrafficRow) -> String {
    let name = row.who.as_ref().map_or("", |who| &who.name);
    match &row.what {
        TrafficKind::Command { text, reply, .. } => {
            format!("{name}> {text} = {}", reply.as_deref().unwrap_or("…"))
        }
        TrafficKind::Push { text, .. } => format!("{name}< {}", text.replace('\n', " ")),
        TrafficKind::Closed => format!("{name} left"),
        TrafficKind::Jump { millis } => format!("{millis} ms"),
    }
}

fn arrived(seek: Option<(Lab, Past)>) -> (Lab, Past) {
    let (mut lab, mut past) = seek.unwrap();
    while past.run(&mut lab, 3000).unwrap() {}
    (lab, past)
}

/// The lab at the end of the transcript, and all that its terminals were sent.
fn played(transcript: &str) -> (Lab, Vec<String>) {
    let (mut lab, mut playback) =
        Playback::new(Transcript::parse_to_open(transcript).unwrap(), Purpose::Open);
    while playback.run_through(&mut lab, playback.steps() - 1, MUCH).unwrap() {}
    let reply = |output| if let LabOutput::Reply { text, .. } = output { Some(text) } else { None };
    let replies = lab.drain().into_iter().filter_map(reply).collect();
    (lab, replies)
}

#[test]
fn connections_are_named_and_their_handshakes_are_folded_away() {
    let mut programs = Programs::new();
    programs.send("a", "HELLO 3\nCLIENT SETINFO LIB-NAME go-redis(,go1.26)\nSELECT 1\nPING\nSET k 1");
    programs.send("b", "CLIENT SETNAME worker\nCLIENT NO-SUCH-THING\nAUTH wrong");
    programs.send("c", "HELLO 2 SETNAME worker\nGET k\nSELECT 1\nPING\nQUIT");
    programs.send("d", "GET k");
    programs.send("e", "PING\nQUIT");
    let page = Page::open(&programs);
    let lines = page.lines(Filter::default());
    assert_eq!(lines[0], "go-redis-2> SET k 1 = OK");
    assert!(lines[1].starts_with("worker> CLIENT NO-SUCH-THING = (error)"), "{lines:?}");
    assert!(lines[2].starts_with("worker> AUTH <hidden-1> = (error) ERR AUTH"), "{lines:?}");
    assert_eq!(
        lines[3..],
        ["worker-4> GET k = (nil)", "worker-4> SELECT 1 = OK", "worker-4 left", "client-5> GET k = (nil)"]
    );
    assert_eq!(page.lines(Filter { shows_routine: true, ..Filter::default() }).len(), 18);
    assert_eq!(page.follower.status(&page.lab).steps, 6);
}

#[test]
fn the_traffic_is_filtered_by_client_command_key_and_channel() {
    let mut programs = Programs::new();
    programs.send("a", "CLIENT SETNAME w-1\nPSUBSCRIBE news.*");
    programs.send("b", "CLIENT SETNAME w-12\nSET user:1 news\nGETDEL user:1\nGET user:2\nPUBLISH news.it user\nEVAL return 1 user:3 x\nEVALSHA f 0");
    let page = Page::open(&programs);
    let found = |client: &str, command: &str, name: &str| -> Vec<String> {
        let filter =
            Filter { client: client.into(), command: command.into(), name: name.into(), ..Filter::default() };
        page.lines(filter).iter().map(|line| line.split(' ').nth(1).unwrap().into()).collect()
    };
    assert_eq!(found("W-1", "", ""), ["PSUBSCRIBE", "1)"]);
    assert_eq!(found("", "get, set", ""), ["SET", "GET"]);
    assert_eq!(found("", "eval", ""), ["EVAL", "EVALSHA"]);
    assert_eq!(found("", "ge", ""), ["GETDEL", "GET"]);
    assert_eq!(found("", "", "user"), ["SET", "GETDEL", "GET", "EVAL"]);
    assert_eq!(found("", "", "*:[23]"), ["GET", "EVAL"]);
    assert_eq!(found("", "", "news"), ["PSUBSCRIBE", "PUBLISH", "1)"]);
    assert_eq!(found("w-12", "publish", "news"), ["PUBLISH"]);
}

#[test]
fn the_user_can_type_pause_jump_and_drop_a_connection() {
    let mut programs = Programs::new();
    programs.send("a", "SET lock 1 EX 10\nBLPOP jobs 0");
    programs.order(Order::Pause);
    programs.wait(60_000);
    programs.order(give(submit(YOU, "RPUSH jobs first")));
    assert_eq!(programs.send("a", "TTL lock"), ["(integer) 10"]);
    programs.order(give(Input::Jump { millis: 4000 }));
    programs.order(Order::Resume);
    programs.wait(1000);
    assert_eq!(programs.send("a", "TTL lock"), ["(integer) 5"]);
    programs.order(Order::Drop { client: 2 });
    assert!(programs.clients.is_empty());
    let lines = Page::open(&programs).lines(Filter::default());
    assert_eq!(
        lines[1..3],
        ["client-2> BLPOP jobs 0 = 1) \"jobs\"\n2) \"first\"", "you> RPUSH jobs first = (integer) 1"]
    );
    assert_eq!([&lines[4], &lines[6]], ["4000 ms", "client-2 left"]);
}

#[test]
fn the_past_is_as_it_was_and_a_script_sees_what_had_expired_by_its_time() {
    let mut programs = Programs::new();
    programs.send("a", "SET short 1 PX 100\nBLPOP jobs 0");
    programs.wait(200);
    programs.send("b", "EVAL \"return redis.call('EXISTS', 'short')\" 0\nRPUSH jobs x");
    let mut page = Page::open(&programs);
    let keys = |page: &mut Page, (mut lab, past): (Lab, Past)| {
        page.follower.branch_off(&mut lab, &past);
        typed(&mut lab, YOU, "EXISTS short").pop().unwrap()
    };
    let (after_blocking, before_script) =
        (arrived(page.follower.after_step(2)), arrived(page.follower.before_step(3)));
    let rows = page.follower.list(&Filter { count: 9, ..Filter::default() }, Some(&after_blocking.1)).rows;
    assert_eq!(line_of(rows.last().unwrap()), "client-2> BLPOP jobs 0 = …");
    assert_eq!(keys(&mut page, after_blocking), "1: (integer) 1");
    assert_eq!(keys(&mut page, before_script), "1: (integer) 0");
}

#[test]
fn a_copy_has_no_program_on_it_and_its_transcript_makes_the_same_data() {
    let mut programs = Programs::new();
    programs.send(
        "a",
        "RPUSH l a b\nXADD s 1-1 f v\nSET n 1 EX 100\nCONFIG SET requirepass sesame\nSUBSCRIBE news",
    );
    let mut page = Page::open(&programs);
    let (mut lab, past) = arrived(page.follower.after_step(5));
    page.follower.branch_off(&mut lab, &past);
    assert_eq!(typed(&mut lab, YOU, "PUBLISH news hi")[1], "1: (integer) 0");
    typed(&mut lab, YOU, "INCR n");
    assert!(lab.look_back(0).is_some());
    let transcript = lab.transcript(false).unwrap();
    assert!(!transcript.contains("sesame"), "{transcript}");
    let questions = "LRANGE l 0 -1\nXLEN s\nGET n\nTTL n\nCONFIG GET requirepass";
    assert_eq!(typed(&mut played(&transcript).0, YOU, questions), typed(&mut lab, YOU, questions));
}

#[test]
fn an_excerpt_plays_as_the_programs_heard_it_from_the_middle_of_what_they_were_doing() {
    let mut programs = Programs::new();
    let sha = programs.send("w", "SCRIPT LOAD \"return redis.call('INCR', 'n')\"").remove(0);
    programs.send("w", "SCRIPT LOAD 'return 1 -- unused'\nZADD z 1.5 a -inf b\nHSET h f 1\nHEXPIRE h 9 FIELDS 1 f\nSET \"\\x00 k\" \"\\xff\" EX 2");
    programs.send("sub", "HELLO 3\nCLIENT SETNAME bull:queue\nSUBSCRIBE news");
    programs.send("late", "SELECT 2\nBLPOP jobs 3");
    programs.send("tx", "WATCH n\nMULTI\nINCR n");
    programs.send("w", "SET n 5");
    programs.wait(1000);
    let from = programs.heard.len();
    programs.send(
        "w",
        &format!(
            "PUBLISH news hi\nEVALSHA {sha} 0\nZRANGE z 0 -1 WITHSCORES\nHTTL h FIELDS 1 f\nGET \"\\x00 k\""
        ),
    );
    programs.send("tx", "EXEC");
    programs.wait(1999);
    programs.send("new", "SELECT 2\nEXISTS jobs");
    programs.wait(2);
    programs.send("late", "DBSIZE");
    let mut page = Page::open(&programs);
    let transcript = page.excerpt(page.step_of("PUBLISH")).unwrap();
    let heard: Vec<_> = programs.heard[from..].iter().map(|(_, text)| text.clone()).collect();
    let replies = played(&transcript).1;
    assert_eq!(replies[replies.len() - heard.len()..], heard, "{transcript}");
    assert!(
        transcript.contains("bull-queue> SUBSCRIBE news") && !transcript.contains("unused"),
        "{transcript}"
    );
}

#[test]
fn an_excerpt_keeps_a_server_busy_for_as_long_as_it_was() {
    let mut programs = Programs::new();
    programs.send("a", "CONFIG SET lua-time-limit 1");
    let a = programs.client("a");
    programs.leader.receive(a, &requests("EVAL 'while true do end' 0"));
    programs.run(300_000);
    programs.send("b", "GET k\nSCRIPT KILL");
    programs.send("b", "GET k");
    let heard: Vec<_> = programs.heard.iter().map(|(_, text)| text.clone()).collect();
    assert!(heard[1].contains("BUSY"), "{heard:?}");
    assert_eq!(played(&Page::open(&programs).excerpt(1).unwrap()).1, heard);
}

#[test]
fn a_command_that_waited_behind_a_transaction_comes_after_it_and_not_amid_it() {
    let mut programs = Programs::new();
    programs.send("a", "MULTI\nINCR n\nEXEC\nEVAL 'return 1' 0");
    let mut page = Page::open(&programs);
    let (lab, _) = arrived(page.follower.before_step(4));
    assert!(lab.debug(None, "EVAL 'return 1' 0", &Default::default()).is_some());
    let transcript = page.excerpt(1).unwrap();
    assert!(!transcript.contains("@until"), "{transcript}");
}

#[test]
fn no_password_is_shown_or_saved_and_the_wrong_one_still_fails() {
    let mut programs = Programs::new();
    programs.send("admin", "MULTI\nCONFIG SET requirepass sesame\nCONFIG GET requirepass\nEXEC");
    programs.send("a", "AUTH sesamy\nGET k\nAUTH default sesame\nSET k 1");
    programs.send("b", "HELLO 2 AUTH default sesame\nGET k");
    programs.order(give(submit(YOU, "AUTH sesame\nCONFIG GET require*")));
    let mut page = Page::open(&programs);
    let from_start = page.excerpt(1).unwrap();
    let from_middle = page.excerpt(page.step_of("GET k")).unwrap();
    let (mut past_lab, _) = arrived(page.follower.after_step(2));
    let outputs = [page.lab.drain(), past_lab.drain()].concat();
    let shown = format!(
        "{:?} {outputs:?} {:?}",
        page.rows(Filter { shows_routine: true, ..Filter::default() }),
        past_lab.snapshot()
    );
    for text in [&shown, &from_start, &from_middle] {
        assert!(text.contains("<hidden-1>") && !text.contains("sesam"), "{text}");
    }
    let replies = played(&from_start).1.join("\n");
    assert!(
        replies.contains("WRONGPASS") && replies.contains("NOAUTH") && replies.contains("\"1\""),
        "{replies}"
    );
    let replies = played(&from_middle).1.join("\n");
    assert!(replies.contains("NOAUTH") && replies.contains("\"1\""), "{replies}");
}

#[test]
fn an_excerpt_that_cannot_be_made_says_why() {
    let mut programs = Programs::new();
    programs.send("a", "SETRANGE big 5000000 x\nGET k");
    for _ in 0..limits::TERMINALS {
        let client = programs.leader.connect_from("127.0.0.1:1");
        programs.leader.receive(client, &requests("GET k"));
    }
    programs.run(MUCH);
    let mut page = Page::open(&programs);
    assert_eq!(page.excerpt(2), Err(ExcerptError::TooMuchData));
    assert_eq!(page.excerpt(1), Err(ExcerptError::TooManyClients));
}

#[test]
fn old_history_goes_and_a_late_page_has_the_same_server() {
    let mut programs = Programs::new();
    let mut early = Page::open(&programs);
    let value = "v".repeat(1 << 20);
    programs.send("a", "SADD s a b c d e f g h\nEVAL 'math.random()' 0");
    for round in 0..80 {
        let client = programs.client("a");
        programs.leader.receive(client, &encode_request(&["SET", &format!("k{}", round % 3), &value]));
        programs.run(MUCH);
        if round < 70 {
            early.catch_up(&programs);
        }
    }
    assert!(programs.leader.news(0).is_none());
    let drawn = programs.send("a", "SPOP s\nEVAL 'return math.random(1000000)' 0");
    early.catch_up(&programs);
    for page in [early, Page::open(&programs)] {
        let status = page.follower.status(&page.lab);
        assert!(status.steps == 84 && (20..80).contains(&status.first_step), "{status:?}");
        assert!(page.follower.after_step(status.first_step).is_some());
        assert!(page.follower.after_step(status.first_step - 1).is_none());
        let lines = page.lines(Filter { command: "spop eval".into(), ..Filter::default() });
        assert!(
            lines.iter().zip(&drawn).all(|(line, reply)| line.ends_with(reply)) && lines.len() == 2,
            "{lines:?}"
        );
    }
}

const LINES: [&str; 16] = [
    "INCR n",
    "SET t 1 PX 30\nTIME",
    "BLPOP q 0.05",
    "RPUSH q 1 2",
    "SUBSCRIBE news",
    "PUBLISH news hi",
    "WATCH n\nMULTI\nINCR n",
    "EXEC",
    "SADD s 1 2 3 x\nSPOP s",
    "EVAL 'for i = 1, 9000 do end return redis.call(\"INCR\", \"n\")' 0",
    "CLIENT PAUSE 20 WRITE",
    "CLIENT KILL TYPE pubsub",
    "CLIENT ID",
    "XADD x * f v",
    "QUIT",
    "SHUTDOWN SAVE",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Inputs come in the middle of work, and the page looks in at any time.
    #[test]
    fn a_page_sees_the_very_replies_that_the_programs_got(
        moves in prop::collection::vec((0..9_usize, 0..LINES.len(), 0..25_i64, 0..3000_u64), 1..60),
    ) {
        let mut programs = Programs::new();
        let mut page = Page::open(&programs);
        for (kind, line, millis, fuel) in moves {
            programs.now += millis;
            programs.leader.set_time(programs.now);
            match kind {
                0 => page.catch_up(&programs),
                1 => programs.leader.obey(give(submit(YOU, LINES[line]))).unwrap(),
                2 => programs.leader.obey(give(Input::Jump { millis })).unwrap(),
                3 => programs.leader.obey(give(Input::Repeat { terminal: YOU, line: "INCR r".into(), per_second: 100.0 })).unwrap(),
                _ => {
                    let client = programs.client(["a", "b", "c"][kind % 3]);
                    requests(LINES[line]).chunks(19).for_each(|part| programs.leader.receive(client, part));
                }
            }
            programs.run(fuel);
        }
        page.catch_up(&programs);
        // The server learns the time only when it has work.
        let untimed = |snapshot| resplay_core::Snapshot { now: 0, ..snapshot };
        prop_assert_eq!(untimed(page.lab.snapshot().server), untimed(programs.leader.server().snapshot()));
        let mut seen: Vec<_> = page.follower.list(&Filter { count: 9999, shows_routine: true, ..Filter::default() }, None).rows
            .into_iter()
            .filter_map(|row| match row.what {
                TrafficKind::Command { reply: Some(text), .. } | TrafficKind::Push { text, .. } => Some((row.who?.client, text)),
                _ => None,
            })
            .collect();
        let mut heard = programs.heard.clone();
        seen.sort();
        heard.sort();
        prop_assert_eq!(seen, heard);
        let status = page.follower.status(&page.lab);
        for step in (1..=status.steps).step_by(5) {
            arrived(page.follower.after_step(step));
            arrived(page.follower.before_step(step));
        }
    }
}
