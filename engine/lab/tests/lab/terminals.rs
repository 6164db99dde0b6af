//! A terminal behaves like redis-cli.

use resplay_core::Event;
use resplay_lab::cli::{MAX_PASTE_BYTES, Paste, command_table, is_complete};
use resplay_lab::{Input, LabOutput, TerminalError, TerminalId, limits};

use crate::session::{ANN, BOB, CY, START, lab, shown, submit, typed};

#[test]
fn a_pasted_line_waits_for_the_reply_to_the_one_before() {
    let lab = &mut lab(0);
    assert_eq!(typed(lab, ANN, "BLPOP jobs 1\n3 INCR n\nGET n"), ["1> BLPOP jobs 1"]);
    assert_eq!(lab.snapshot().terminals[0].pending_lines, 2);
    assert_eq!(lab.next_deadline(), Some(START + 1000));
    lab.set_time(START + 1000);
    assert_eq!(
        typed(lab, ANN, ""),
        [
            "1: (nil)",
            "1> 3 INCR n",
            "1: (integer) 1",
            "1: (integer) 2",
            "1: (integer) 3",
            "1> GET n",
            "1: \"3\""
        ]
    );
}

#[test]
fn a_session_gives_the_same_commands_however_it_was_copied() {
    for text in [
        "SET k 'a\nb'\nGET k",
        "\u{feff}SET k 'a\r\nb'  \r\n\r\n# it's a comment\r\n  GET\u{a0}k\r\n",
        "SET k 'a\rb'\rGET k",
        "```redis\nSET k 'a\nb'\nGET k\n```",
        "Here's a session\n$ redis-cli\n127.0.0.1:6379> SET k 'a\nb'\nOK\n127.0.0.1:6379[2](TX)> GET k\n\"a\\nb\"\n127.0.0.1:6379> ",
        "    redis> SET k 'a\n    b'\n    OK\n    redis>GET k",
        "> SET k 'a \nb' \nOK \n> GET k ",
        "ann> SET k 'a\nb'\nOK\nbob< 1) \"message\"\n小明> GET k",
    ] {
        let mut commands = Paste::read(text).commands;
        commands.retain(|command| command != "redis-cli");
        assert_eq!(commands, ["SET k 'a\nb'", "GET k"], "{text:?}");
    }
}

#[test]
fn inside_quotes_nothing_is_a_prompt_or_a_comment() {
    let script = "EVAL \"local n = 7 return \n  n> 5 and\n#KEYS\n\n\" 0";
    assert_eq!(Paste::read(script).commands, [script]);
}

#[test]
fn copied_output_is_counted_and_not_run() {
    assert_eq!(
        typed(&mut lab(0), ANN, "redis> ECHO FLUSHALL\n\"FLUSHALL\""),
        ["1! OutputSkipped { count: 1 }", "1> ECHO FLUSHALL", "1: \"FLUSHALL\""]
    );
}

#[test]
fn a_stray_quote_spoils_only_its_own_command() {
    let lab = &mut lab(0);
    assert_eq!(typed(lab, ANN, "ECHO \"a\"b\nPING")[1..], ["1: Invalid argument(s)", "1> PING", "1: PONG"]);
    assert_eq!(
        typed(lab, ANN, "redis> ECHO it's\nredis> PING")[1..],
        ["1: Invalid argument(s)", "1> PING", "1: PONG"]
    );
    assert_eq!(typed(lab, ANN, "ECHO \"a")[1..], ["1: Invalid argument(s)"]);
}

#[test]
fn a_line_is_incomplete_only_while_a_quote_is_open() {
    for text in
        ["ECHO \"a", "ECHO 'a\"\n", "ECHO \"a\\\"", "ECHO \"a\\", "PING\nECHO 'a' \"\nb", "redis> ECHO 'a"]
    {
        assert!(!is_complete(text), "{text:?}");
    }
    for text in ["", "ECHO \"a\nb\"", "ECHO \"it's\"", "# it's", "ECHO \"a\"b", "redis> GET k\n(error) it's"]
    {
        assert!(is_complete(text), "{text:?}");
    }
}

#[test]
fn help_and_clear_work_even_in_subscribed_mode() {
    let lab = &mut lab(0);
    typed(lab, ANN, "SUBSCRIBE a");
    assert_eq!(typed(lab, ANN, "clear")[1], "1 is cleared");
    assert!(typed(lab, ANN, "help")[1].contains("@pubsub"));
    assert!(typed(lab, ANN, "help echo")[1].starts_with("1: ECHO message\n  summary: "));
    assert_eq!(typed(lab, ANN, "HELP pubsub numpat")[1].matches("summary").count(), 1);
    let in_group = command_table().iter().filter(|command| command.group == "transactions").count();
    assert_eq!(typed(lab, ANN, "HELP @Transactions")[1].matches("summary").count(), in_group);
    assert_eq!(typed(lab, ANN, "HELP no such")[1], "1! UnknownHelpTopic { topic: \"no such\" }");
}

#[test]
fn a_repeat_count_has_a_limit() {
    let lab = &mut lab(0);
    for count in ["10001", "99999999999999999999"] {
        assert_eq!(typed(lab, ANN, &format!("{count} PING"))[1..], ["1! TooManyRepeats { limit: 10000 }"]);
    }
    assert_eq!(typed(lab, ANN, "0 PING")[1..], ["1: Invalid redis-cli repeat command option value."]);
}

#[test]
fn eval_runs_a_file_as_it_is_when_the_line_gets_its_turn() {
    let lab = &mut lab(0);
    shown(lab, Input::SetFile { name: "a.lua".into(), source: "return {KEYS[2], ARGV[1]}".into() });
    assert_eq!(
        typed(lab, ANN, "[me@box src]# ./redis-cli -p 6379 --eval ./a.lua x y , z")[1],
        "1: 1) \"y\"\n2) \"z\""
    );
    assert_eq!(typed(lab, ANN, "redis-cli --ldb --eval a.lua")[1], "1! UnknownOption { option: \"--ldb\" }");
    typed(lab, ANN, "BLPOP jobs 0\nredis-cli --eval a.lua");
    shown(lab, Input::RemoveFile { name: "a.lua".into() });
    assert_eq!(typed(lab, BOB, "RPUSH jobs x").last().unwrap(), "1! UnknownFile { name: \"a.lua\" }");
}

#[test]
fn x_takes_the_last_argument_from_a_file() {
    let lab = &mut lab(0);
    shown(lab, Input::SetFile { name: "a.lua".into(), source: "two\nlines".into() });
    for line in ["redis-cli -x ECHO < a.lua", "cat a.lua | redis-cli -x ECHO"] {
        assert_eq!(typed(lab, ANN, line)[1], r#"1: "two\nlines""#);
    }
    assert_eq!(typed(lab, ANN, "redis-cli -x ECHO")[1], "1! UnknownOption { option: \"-x\" }");
    assert_eq!(typed(lab, ANN, "redis-cli RPUSH signs '<' '>'")[1], "1: (integer) 2");
}

#[test]
fn ctrl_c_leaves_any_wait_and_stays_in_the_database() {
    for wait in
        ["BLPOP jobs 0", "SUBSCRIBE a", "MONITOR", "CONFIG SET lua-time-limit 1\nEVAL 'while true do end' 0"]
    {
        let lab = &mut lab(0);
        typed(lab, ANN, &format!("SELECT 3\n{wait}"));
        assert_eq!(shown(lab, Input::Interrupt { terminal: ANN }), ["1! Interrupted"], "{wait}");
        let snapshot = lab.snapshot();
        let client = snapshot.server.clients.last().unwrap();
        assert_eq!((Some(client.id), client.db), (snapshot.terminals[0].client, 3));
    }
}

#[test]
fn ctrl_c_drops_waiting_lines_and_keeps_an_idle_connection() {
    let lab = &mut lab(0);
    typed(lab, ANN, "MULTI");
    lab.apply(submit(ANN, "INCR a\nINCR b")).unwrap();
    assert_eq!(shown(lab, Input::Interrupt { terminal: ANN }), ["1! LinesDropped { count: 2 }"]);
    assert_eq!(typed(lab, ANN, "EXEC")[1], "1: (empty array)");
}

#[test]
fn the_next_command_reconnects() {
    let lab = &mut lab(0);
    assert_eq!(
        typed(lab, ANN, "QUIT\nPING"),
        ["1> QUIT", "1: OK", "1! ClosedByServer", "1> PING", "1! Reconnected", "1: PONG"]
    );
    assert_eq!(shown(lab, Input::Disconnect { terminal: ANN }), ["1! Disconnected"]);
    assert_eq!(lab.snapshot().terminals[0].client, None);
    assert_eq!(typed(lab, ANN, "PING"), ["1> PING", "1! Reconnected", "1: PONG"]);
}

#[test]
fn after_shutdown_those_that_were_connected_come_back() {
    let lab = &mut lab(0);
    shown(lab, Input::Disconnect { terminal: CY });
    assert_eq!(
        typed(lab, BOB, "SHUTDOWN")[1..],
        ["1! ClosedByServer", "2! ClosedByServer", "1! Reconnected", "2! Reconnected"]
    );
    assert_eq!(lab.snapshot().server.clients.len(), 2);
}

#[test]
fn a_client_is_announced_before_any_event_names_it() {
    let mut lab = lab(0);
    lab.apply(submit(ANN, "QUIT\nSHUTDOWN")).unwrap();
    lab.apply(Input::Reconnect { terminal: BOB }).unwrap();
    while lab.run(1000) {}
    let (mut announced, mut connected) = (Vec::new(), Vec::new());
    for output in lab.drain() {
        match output {
            LabOutput::Connection { client, .. } => announced.extend(client),
            LabOutput::Event { event: Event::Connected { client }, .. } => {
                connected.push(client);
                assert_eq!(announced, connected);
            }
            _ => {}
        }
    }
    assert_eq!(connected.len(), 8);
}

#[test]
fn a_name_must_fit_in_a_prompt_and_be_free() {
    let lab = &mut lab(0);
    assert_eq!(lab.add_terminal(" "), Err(TerminalError::EmptyName));
    assert_eq!(lab.add_terminal(&"n".repeat(25)), Err(TerminalError::LongName));
    assert_eq!(lab.add_terminal("<b>"), Err(TerminalError::UnusableName));
    assert_eq!(lab.add_terminal("a b"), Err(TerminalError::UnusableName));
    assert_eq!(
        lab.apply(Input::Rename { terminal: BOB, name: "ann".into() }),
        Err(TerminalError::TakenName("ann".into()))
    );
    assert_eq!(lab.apply(Input::Rename { terminal: ANN, name: "ann".into() }), Ok(()));
    lab.apply(Input::Remove { terminal: CY }).unwrap();
    assert_eq!(lab.apply(submit(CY, "PING")), Err(TerminalError::Unknown(CY)));
    assert_eq!(lab.add_terminal("小明"), Ok(TerminalId(4)));
    let refusal = (0..limits::TERMINALS).find_map(|number| lab.add_terminal(&number.to_string()).err());
    assert_eq!((refusal, lab.snapshot().terminals.len()), (Some(TerminalError::TooMany), limits::TERMINALS));
}

#[test]
fn a_huge_paste_is_refused_whole_and_a_large_one_runs_in_slices() {
    let lab = &mut lab(0);
    assert_eq!(
        typed(lab, ANN, &"INCR n\n".repeat(1_500_000)),
        [format!("1! PasteTooLarge {{ limit_bytes: {MAX_PASTE_BYTES} }}")]
    );
    lab.apply(submit(ANN, &"INCR n\n".repeat(10_000))).unwrap();
    assert!(lab.run(10_000));
    assert!((1..200).contains(&lab.drain().len()));
}

#[test]
fn views_get_the_latest_calls_of_each_script_and_the_count_of_the_rest() {
    let mut lab = lab(0);
    let script = "EVAL \"for i = 1, 100 do redis.call('INCR', 'n') end\" 0";
    lab.apply(submit(ANN, &format!("{script}\n{script}"))).unwrap();
    while lab.run(100_000) {}
    let outputs = lab.drain_for_views();
    let count = |name: &str| outputs.iter().filter(|output| format!("{output:?}").contains(name)).count();
    assert_eq!([count("ScriptCalled"), count("CallsLeftOut { count: 70 }"), count("KeyChanged")], [60, 2, 3]);
}
