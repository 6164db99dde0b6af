//! Races on several servers, whose schedules have deliveries and faults.

use resplay_lab::race::{Act, Ending, Standing, Trace};
use resplay_lab::transcript::Transcript;
use resplay_lab::transcript::race::{Race, Servers};

use crate::races::{example, outcome, race_in};

fn is_proof(text: &str) -> bool {
    let tally = race_in(text).search().unwrap().tally();
    assert!(tally.is_complete, "{text}");
    tally.is_proof()
}

fn shortest_bad(name: &str) -> Vec<String> {
    let race = race_in(&example(name));
    let trace = Trace::of(&race, race.search().unwrap().shortest_bad().unwrap()).unwrap();
    assert_eq!(trace.ending, Some(Ending::Broken));
    let told = |act: &Act| match act {
        Act::Command { words, port } => format!("{} {port}", words[0]),
        Act::Deliver { port, commands } => format!("{port} gets {}", commands[0][0]),
        Act::Sync { port } => format!("sync {port}"),
        Act::Promote { port } => format!("promote {port}"),
        Act::Crash { port } => format!("crash {port}"),
        Act::Restart { port } => format!("restart {port}"),
        _ => "other".into(),
    };
    trace.turns.iter().map(|turn| told(&turn.act)).collect()
}

#[test]
fn the_classic_failures_are_found() {
    assert_eq!(shortest_bad("replica-stale-read"), ["SET 6379", "GET 6380", "6380 gets SET"]);
    assert_eq!(shortest_bad("replica-lost-write"), ["SET 6379", "crash 6379", "promote 6380"]);
    assert_eq!(shortest_bad("replica-lost-lock"), ["SET 6379", "crash 6379", "promote 6380", "SET 6380"]);
}

#[test]
fn wait_mends_them_if_it_counts_every_replica_that_may_be_promoted() {
    let waiting = |name, after: &str| {
        example(name).replacen(after, &format!("{after} if redis.call('WAIT', 1, 0) < 1 then return end"), 1)
    };
    assert!(is_proof(&waiting("replica-stale-read", "'name', 'new')")));
    assert!(is_proof(&waiting("replica-lost-write", "'order', 'paid')").replace("1, 0)", "1, 100)")));
    assert!(is_proof(&example("replica-wait")));
    assert!(!is_proof(&example("replica-wait-wrong-one")));
    assert!(is_proof(&example("replica-wait-wrong-one").replace("1, 100) >= 1", "2, 100) >= 2")));
    assert!(!is_proof(&example("replica-wait-restart")));
}

#[test]
fn wait_undoes_nothing_when_it_times_out_and_hangs_without_a_timeout() {
    let race = |timeout| {
        format!(
            "@race\n@replicas 1\n@client ann\nredis.call('SET', 'k', 1) return redis.call('WAIT', 2, {timeout})\n\
             @condition\nreturn results.ann <= 1 and servers[6380].call('GET', 'k') == '1'\n@end"
        )
    };
    assert!(is_proof(&race(100)));
    assert_eq!(outcome(&race(0)), "0 of 2 schedules break the condition\n2 of 2 hang");
}

#[test]
fn a_majority_lock_stands_crashes_but_no_restart_without_a_log() {
    assert!(is_proof(&example("majority-lock").replace("@faults 1", "@faults 3")));
    assert!(shortest_bad("majority-restart").iter().any(|step| step.starts_with("restart")));
    let with_log = "restart\nCONFIG SET appendonly yes\nCONFIG REWRITE\n@client";
    assert!(is_proof(&example("majority-restart").replace("restart\n@client", with_log)));
}

/// Two clients try for a lock on a primary with one replica, worked out with no Redis.
#[derive(Clone, Copy, Default)]
struct Model {
    has_lock: [bool; 2],
    is_down: [bool; 2],
    primary: usize,
    is_on_its_way: bool,
    has_tried: [bool; 2],
    holders: u8,
    faults_left: u8,
}

impl Model {
    /// The schedules that go on from here, and those of them with two holders.
    fn count(self) -> (u64, u64) {
        let mut next = Vec::new();
        let mut add = |change: &dyn Fn(&mut Self)| {
            let mut model = self;
            change(&mut model);
            next.push(model.count());
            next.len()
        };
        let mut moves = 0;
        for client in (0..2).filter(|&client| !self.has_tried[client]) {
            moves = add(&|model| {
                model.has_tried[client] = true;
                if !model.is_down[model.primary] && !model.has_lock[model.primary] {
                    (model.has_lock[model.primary], model.holders) = (true, model.holders + 1);
                    model.is_on_its_way = model.is_down == [false; 2];
                }
            });
        }
        if self.is_on_its_way {
            moves = add(&|model| (model.has_lock[1], model.is_on_its_way) = (true, false));
        }
        if self.primary == 0 && self.is_down == [true, false] {
            moves = add(&|model| model.primary = 1);
        }
        for server in (0..2).filter(|&server| self.faults_left > 0 && !self.is_down[server]) {
            add(&|model| {
                (model.is_down[server], model.is_on_its_way) = (true, false);
                model.faults_left -= 1;
            });
        }
        let ends_here = if moves == 0 { (1, u64::from(self.holders == 2)) } else { (0, 0) };
        next.iter().fold(ends_here, |(all, bad), more| (all + more.0, bad + more.1))
    }
}

#[test]
fn the_counts_are_those_of_a_model_with_no_redis_in_it() {
    for faults_left in 0..=2 {
        let (all, bad) = Model { faults_left, ..Model::default() }.count();
        let text = example("replica-lost-lock").replace("@faults 1", &format!("@faults {faults_left}"));
        assert_eq!(outcome(&text), format!("{bad} of {all} schedules break the condition"));
    }
}

#[test]
fn a_connection_that_broke_says_so_once_so_wait_cannot_vouch_for_a_write_on_another() {
    let text = "@race\n@replicas 1\n@faults 1 restart\n@client ann\n\
        redis.call('SET', 'k', 1)\n\
        local first, second = redis.pcall('PING'), redis.pcall('GET', 'k')\n\
        return first.err ~= nil or second == '1' or second.err ~= nil\n\
        @condition\nreturn results.ann\n@end";
    assert!(is_proof(text));
    assert!(!is_proof(
        &text.replace("first.err ~= nil or second == '1' or second.err ~= nil", "second == '1'")
    ));
}

/// Chooses each move by a generator that starts from `seed`.
fn random_trace(race: &Race, mut seed: usize) -> Trace {
    let mut schedule = Vec::new();
    loop {
        let trace = Trace::of(race, &schedule).unwrap();
        if trace.ending.is_some() {
            return trace;
        }
        let is_ready = |client: &usize| matches!(trace.standings[*client], Standing::Ready { .. });
        let clients = (0..trace.standings.len()).filter(is_ready);
        // Or else the faults would nearly always come first.
        let moves: Vec<_> =
            clients.flat_map(|client| [client; 4]).chain(trace.events.iter().map(|event| event.0)).collect();
        seed = (seed * 75 + 74) % 65537;
        schedule.push(moves[seed % moves.len()] as u8);
    }
}

const ROAMING: &str = "@race\n@replicas 2\n@faults 2 crash restart\nSET n 0\n@client ann bob\n\
    redis.pcall('INCR', 'n') servers[6381].pcall('GET', 'n') redis.pcall('WAIT', 2, 1500)\n\
    redis.pcall('INCR', 'n') servers[6380].pcall('GET', 'n') servers[6379].pcall('GET', 'n')\n\
    @condition\nreturn true\n@end";

#[test]
fn a_schedule_gives_the_same_replies_in_a_lab() {
    let names = ["replica-stale-read", "replica-wait-wrong-one", "replica-wait-restart", "majority-lock"];
    let with_data =
        example("majority-restart").replace("restart\n@client", "restart\nSET lock old NX GET\n@client");
    let texts = names.map(example).into_iter().chain([with_data]).map(|text| (text, 3));
    for (text, seeds) in texts.chain([(ROAMING.into(), 10)]) {
        let race = race_in(&text);
        for trace in (0..seeds).map(|seed| random_trace(&race, seed * 1000)) {
            let steps = trace.transcript.strip_prefix(&race.to_string()).unwrap();
            let printed = Transcript::parse(steps).unwrap().play_here().unwrap();
            // A terminal words a failed connection in its own way, and has more of them.
            let is_reply = |line: &&String| !line.contains("connect");
            for (client, (name, _)) in race.clients().enumerate() {
                let lines = printed.iter().flatten().filter(|(terminal, _)| terminal.starts_with(name));
                let in_lab: Vec<_> = lines.flat_map(|(_, lines)| lines).filter(is_reply).collect();
                let answers = trace.turns.iter().flat_map(|turn| &turn.answers);
                let texts = answers.filter(|answer| answer.client == client).map(|answer| &answer.text);
                assert_eq!(in_lab, texts.filter(is_reply).collect::<Vec<_>>(), "{name} in {steps}");
            }
        }
    }
}

#[test]
fn the_servers_are_written_and_read_back_however_they_were_typed() {
    let race = race_in(&example("replica-wait"));
    for (count, is_replicated) in [(1, false), (3, false), (7, true)] {
        for (faults, may_crash, may_restart) in [(0, true, false), (0, false, true), (5, true, true)] {
            let servers = Some(Servers { count, is_replicated, faults, may_crash, may_restart });
            let race = Race { servers, ..race.clone() };
            assert_eq!(race_in(&race.to_string()), race);
        }
    }
    let loose =
        example("replica-wait").replace("@replicas 1\n@faults 1 crash", "  @FAULTS 1\n\n@Replicas  1 ");
    let loose = race_in(&format!("\u{feff}{}", loose.replace('\n', "\r\n")));
    assert_eq!((loose.servers, loose.setup), (race.servers, race.setup));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let race = |head: &str, program: &str, condition: &str| {
        outcome(&format!("@race\n{head}\n@client ann\n{program}\n@condition\n{condition}\n@end"))
    };
    for (head, program, condition, problem) in [
        ("@replicas 7", "", "return true", "from 1 to 7 servers"),
        ("@servers 0", "", "return true", "from 1 to 7 servers"),
        ("@faults 6", "", "return true", "5 faults at most"),
        ("@faults 1 flood", "", "return true", "line 2 is not clear"),
        ("@servers 2\n@replicas 1", "", "return true", "line 3 is not clear"),
        ("@servers 2\nPING\n@faults 1\nINCR", "", "return true", "line 5: the starting state, line 2: ERR"),
        (
            "@servers 2\nREPLICAOF NO ONE",
            "",
            "return true",
            "line 3: the starting state, line 1: the race itself",
        ),
        (
            "@servers 2",
            "redis.call('SHUTDOWN')",
            "return true",
            "line 4: ann's program, line 1: the race itself",
        ),
        (
            "@replicas 1",
            "servers[6380].call('DEL', 'k')",
            "return true",
            "line 4: ann's program, line 1: READONLY",
        ),
        (
            "@servers 2",
            "servers[6381].call('PING')",
            "return true",
            "line 4: ann's program, line 1: attempt to",
        ),
        (
            "@servers 2\n@faults 1",
            "",
            "return redis.call('PING') and true",
            "line 7: the condition, line 1: Could not connect",
        ),
        (
            "@servers 2",
            "",
            "redis.call('BLPOP', 'k', 0)",
            "line 6: the condition, line 1: this command blocks",
        ),
        ("@servers 2", "", "return 'yes'", "it must return true or false"),
        ("@servers 2", "", "local ok = true", "it returns nothing"),
    ] {
        let outcome = race(head, program, condition);
        assert!(outcome.contains(problem), "{outcome}");
    }
}
