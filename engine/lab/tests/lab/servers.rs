//! Several servers in one lab: terminals, links, and what the Servers view is told.

use resplay_core::Millis;
use resplay_lab::check::Check;
use resplay_lab::export::{Export, Format};
use resplay_lab::network::{NetworkChange, NetworkSnapshot};
use resplay_lab::reader::{pasted, pasted_on_servers};
use resplay_lab::runner::{Playback, Purpose};
use resplay_lab::transcript::Transcript;
use resplay_lab::{Input, Lab};

use crate::session::{ANN, shown, typed};

const PAIR: &str = "@server 6380 replica-of 6379\n@clients ann bob\nbob> connect 127.0.0.1 6380\n";

pub fn played(text: &str) -> Lab {
    let (mut lab, mut playback) = Playback::new(Transcript::parse_to_open(text).unwrap(), Purpose::Test);
    assert!(!playback.run(&mut lab, 500_000_000).unwrap());
    lab.drain();
    lab
}

fn pair(steps: &str) -> Lab {
    played(&format!("{PAIR}{steps}"))
}

fn network(lab: &Lab) -> NetworkSnapshot {
    lab.snapshot().network.unwrap()
}

/// Each as `6379 ann: SET k v`.
fn lost(lab: &Lab) -> Vec<String> {
    let lost = network(lab).lost.into_iter().map(|write| {
        let words: Vec<_> = write.command.iter().map(ToString::to_string).collect();
        format!("{} {}: {}", write.server, write.by.unwrap().0, words.join(" "))
    });
    lost.collect()
}

fn problems(text: &str) -> Vec<String> {
    match Check::new(text).and_then(|check| check.on_resplay()) {
        Ok(verdict) => verdict.differences.iter().map(ToString::to_string).collect(),
        Err(problem) => vec![problem.to_string()],
    }
}

#[test]
fn a_failover_hands_out_a_lock_twice_and_lists_the_lost_write() {
    let lab =
        pair("ann> SET kept 1\n@cut 6379 6380\nann> SET lock ann NX\nann> PUBLISH c hi\n@promote 6380\n");
    let ann = lab.snapshot().terminals[0].client.unwrap().0;
    assert_eq!(lost(&lab), [format!("6379 {ann}: SET lock ann NX")]);
    let shared = lab.transcript(false).unwrap();
    assert_eq!(problems(&format!("{shared}bob> SET lock bob NX\nOK\nann> GET lock\n\"ann\"\n")), [""; 0]);
}

#[test]
fn an_old_primary_that_rejoins_loses_what_it_took_meanwhile() {
    let lab =
        pair("ann> SET kept 1\n@promote 6380\nann> SET late 1\nann> REPLICAOF localhost 6380\n@wait 7s\n");
    assert_eq!(lost(&lab).len(), 1);
    assert!(lost(&lab)[0].ends_with("SET late 1"));
}

#[test]
fn nothing_is_lost_once_a_promoted_replica_goes_back() {
    let steps = "@cut 6379 6380\nann> SET k 1\n@promote 6380\n@heal 6379 6380\n";
    assert_eq!(lost(&pair(steps)).len(), 1);
    assert_eq!(lost(&pair(&format!("{steps}bob> REPLICAOF 127.0.0.1 6379\n@wait 7s\n"))), [""; 0]);
}

#[test]
fn a_primary_that_restarts_empty_loses_its_writes_only_when_it_wipes_its_replica() {
    let steps = "ann> SET k 1\n@kill 6379\n@start-server 6379\n";
    assert_eq!(lost(&pair(steps)), [""; 0]);
    assert_eq!(lost(&pair(&format!("{steps}@wait 7s\n"))).len(), 1);
    let logged = format!("@server 6379 appendonly yes appendfsync always\n{steps}@wait 7s\n");
    assert_eq!(lost(&pair(&logged)), [""; 0]);
}

#[test]
fn a_slow_link_shows_each_write_on_its_way_and_the_keys_that_differ() {
    let mut lab = pair("ann> SADD s a b\n@slow 6379 6380 500ms\nann> SET a 1\n@wait 200ms\nann> SET b 2\n");
    let left = |lab: &Lab| network(lab).on_their_way.iter().map(|it| it.millis_left).collect::<Vec<_>>();
    let differing = |lab: &Lab| {
        let rows = lab.network().compared_keys().rows.into_iter();
        rows.filter(|row| row.differs).map(|row| row.key).collect::<Vec<_>>()
    };
    assert_eq!((left(&lab), differing(&lab)), (vec![Some(300), Some(500)], vec!["b".into(), "a".into()]));
    shown(&mut lab, Input::Jump { millis: 300 });
    assert_eq!((left(&lab), differing(&lab)), (vec![Some(200)], vec!["b".into()]));
    shown(&mut lab, Input::Network { change: NetworkChange::Cut { ports: [6380, 6379] } });
    assert_eq!(left(&lab), [None]);
    shown(&mut lab, Input::Network { change: NetworkChange::Heal { ports: [6379, 6380] } });
    assert_eq!((left(&lab), differing(&lab)), (vec![], vec![]));
}

#[test]
fn a_held_link_delivers_one_write_at_a_time_and_a_crash_loses_the_rest() {
    let steps = "@hold 6379 6380\nann> 4 INCR n\nbob> GET n\n(nil)\n@deliver 6379 6380\nbob> GET n\n\"1\"\n\
                 @deliver 6379 6380 2\n@kill 6379\n@heal 6379 6380\nbob> GET n\n\"3\"\n";
    assert_eq!(problems(&format!("{PAIR}{steps}")), [""; 0]);
}

#[test]
fn a_pasted_block_gives_the_replies_of_its_lines_typed_one_by_one() {
    let mut lab = pair("");
    let output = typed(&mut lab, ANN, "SET k v\nconnect localhost 6380\nGET k\nredis-cli -p 6379 DEL k");
    let replies: Vec<_> = output.iter().filter(|line| line.starts_with("1:")).collect();
    assert_eq!(replies, ["1: OK", "1: \"v\"", "1: (integer) 1"]);
    assert!(!lab.transcript(false).unwrap().contains("@until"));
}

#[test]
fn pasted_lines_go_to_the_servers_that_they_name() {
    let text = "db:6380> SET k v\n$ redis-cli -p 6379 SET k v\nOK\ndb:6380> GET k\n";
    let output = typed(&mut pair(""), ANN, &pasted(text, true).unwrap());
    let replies: Vec<_> = output.iter().filter_map(|line| line.strip_prefix("1: ")).collect();
    assert!(replies[0].contains("READONLY") && replies[1..] == ["OK", "\"v\""], "{output:?}");
}

#[test]
fn a_busy_server_holds_up_no_other() {
    let steps = "@server 6381\nann> connect 127.0.0.1 6381\nann> CONFIG SET lua-time-limit 1\n\
                 ann> EVAL 'while true do end' 0\n@until busy\ncy> SET k v\nOK\nbob> GET k\n\"v\"\n";
    assert_eq!(problems(&format!("{PAIR}{steps}")), [""; 0]);
}

#[test]
fn a_year_passes_quickly_and_the_link_is_still_up() {
    const YEAR: Millis = 365 * 86_400_000;
    let mut lab = pair("");
    shown(&mut lab, Input::Jump { millis: YEAR });
    assert_eq!(lab.now(), lab.journal().start + YEAR);
    assert_eq!(typed(&mut lab, ANN, "SET k v\nWAIT 1 0").last().unwrap(), "1: (integer) 1");
}

#[test]
fn servers_divide_the_memory() {
    let fill = |key| format!("ann> SETRANGE {key} 60000000 x\n(integer) 60000001\n");
    let (full, more) = (["a", "b", "c"].map(fill).concat(), "@server 1\n@server 2\n@server 3\n@server 4\n");
    let refused = problems(&format!("{full}{more}@server 5\n"));
    assert!(refused[0].contains("Server 6379 holds too much"), "{refused:?}");
    let no_room = "ann> SET d 1\n(error) OOM no more room for [..] limit is 170 MB\n";
    assert_eq!(problems(&format!("{more}@server 5\n{full}{no_room}")), [""; 0]);
}

#[test]
fn a_change_that_cannot_be_made_names_its_line_and_its_cause() {
    let eight: String = (6381..6387).map(|port| format!("@server {port}\n")).collect();
    for (steps, cause) in [
        (&*eight, "line 9: A lab has 7 servers at most."),
        ("@cut 6379 6399\n", "line 4: There is no server 6399."),
        ("@kill 6399\n", "line 4: There is no server 6399."),
        ("@promote 6379\n", "line 4: Server 6379 is not a replica."),
        ("@kill 6380\n@promote 6380\n", "line 5: Server 6380 is down."),
        ("@slow 6379 6380 2m\n", "line 4: A link's delay is a minute at most."),
        ("@remove-server 6379\n@remove-server 6380\n", "line 5: A lab needs one server."),
        ("@server 6381 port 7000\n", "line 4: A server keeps its port."),
        ("@cut 6379\n", "line 4: `@cut` is written as `@cut 6379 6380`"),
    ] {
        assert_eq!(problems(&format!("{PAIR}{steps}")), [cause]);
    }
}

#[test]
fn several_servers_are_never_sent_to_a_real_redis() {
    let transcript = Transcript::parse("ann> PING\nann> connect example 6380\n").unwrap();
    let problem = Export::new(transcript, Format::Shell).run(u64::MAX).unwrap_err();
    assert_eq!(problem.to_string(), "line 2: this step takes several servers, so it runs on Resplay only");
}

#[test]
fn a_session_about_replication_runs_on_the_servers_that_its_prompts_name() {
    let session = include_str!("samples/servers.txt");
    for text in [session.into(), format!("\u{feff}{}", session.replace('\n', "\r\n"))] {
        assert_eq!(problems(&text), [""; 0]);
        let lab = played(&pasted_on_servers(&text).unwrap());
        assert_eq!(lab.network().ports().collect::<Vec<_>>(), [6379, 6381, 6380]);
    }
    assert_eq!(
        problems(&session.replace("\"Taipei\"", "\"Osaka\"")).len(),
        session.matches("\"Taipei\"").count()
    );
}

#[test]
fn a_pasted_failover_has_time_to_end_and_a_stopped_primary_stays_down() {
    let start = "127.0.0.1:6380> SLAVEOF 127.0.0.1 6379\nOK\n127.0.0.1:6379> SET a 1\nOK\n127.0.0.1:6379> ";
    for end in ["FAILOVER\nOK", "SHUTDOWN NOSAVE\nnot connected> exit\n127.0.0.1:6380> SLAVEOF NO ONE\nOK"] {
        assert_eq!(problems(&format!("{start}{end}\n127.0.0.1:6380> INCR a\n(integer) 2\n")), [""; 0]);
    }
}

#[test]
fn prompts_and_connect_choose_among_servers_that_directives_added() {
    let session = "@server 6380\nSET k first\nOK\nconnect 127.0.0.1 6380\nGET k\n(nil)\n\
                   127.0.0.1:6379> GET k\n\"first\"\n127.0.0.1:6380> GET k\n(nil)\n";
    assert_eq!(problems(session), [""; 0]);
}

#[test]
fn other_sessions_stay_on_one_server_whatever_ports_they_name() {
    let session =
        "127.0.0.1:6380> SET k v\nOK\n10.0.0.7:7001> GET k\n\"v\"\n$ redis-cli -p 7002 GET k\n\"v\"\n";
    assert_eq!((problems(session), pasted_on_servers(session)), (vec![], None));
    let moved = "127.0.0.1:6379> SET k v\nOK\n127.0.0.1:6379> connect db2 6380\ndb2:6380> GET k\n\"v\"\n";
    assert_eq!(problems(moved), [""; 0]);
    let stored = "@version 1\n127.0.0.1:6380> connect a 1\n(error) ERR unknown command [..]\n";
    assert_eq!(problems(stored), [""; 0]);
}
