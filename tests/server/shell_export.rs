//! The exported shell script, run on a real Redis.

use std::path::Path;
use std::process::{Command, Output};

use resplay_lab::export::{Export, Exported, Format};
use resplay_lab::transcript::Transcript;
use resplay_tests::redis::Redis;

const ENDLESS: &str = "ann> CONFIG SET lua-time-limit 5\nann> EVAL 'while true do end' 0\n@until busy";
const THEIR_LIBRARY: &str = "#!lua name=theirs\nredis.register_function('wipe', function() end)";

/// The script runs in `folder`, where anything that the shell took for a command would leave a file.
fn command(transcript: &str, redis: &Redis, folder: &Path) -> Command {
    let mut export = Export::new(Transcript::parse(transcript).unwrap(), Format::Shell);
    let Ok(Exported::Done(script)) = export.run(u64::MAX) else { panic!("no script: {:?}", export.hazard()) };
    std::fs::write(folder.join("replay.sh"), script).unwrap();
    let mut command = Command::new("bash");
    command.args(["replay.sh", "127.0.0.1", &redis.port().to_string()]).current_dir(folder);
    command
}

fn replay(transcript: &str, redis: &Redis, options: &[&str]) -> Output {
    command(transcript, redis, tempfile::tempdir().unwrap().path()).args(options).output().unwrap()
}

/// The Bash commands in `meanwhile` take the place of a `@wait 77ms`. To them, `other` is another program.
fn replay_with(transcript: &str, redis: &Redis, meanwhile: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let functions = format!(
        "other() {{ redis-cli -p {} \"$@\"; }}
        sleep() {{ if [[ $1 == 0.077 ]]; then {meanwhile}; else command sleep \"$1\"; fi; }}",
        redis.port()
    );
    std::fs::write(folder.path().join("functions"), functions).unwrap();
    command(transcript, redis, folder.path()).env("BASH_ENV", "functions").output().unwrap()
}

fn ask(redis: &Redis, command: &[&str]) -> String {
    String::from_utf8(redis.connect().unwrap().call(command).unwrap()).unwrap()
}

#[track_caller]
fn assert_fails(output: &Output, cause: &str) {
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(cause),
        "{output:?}"
    );
}

/// Each client is shown what it is shown in Resplay.
fn assert_replays(transcript: &str) -> Redis {
    let (redis, folder) = (Redis::start().unwrap(), tempfile::tempdir().unwrap());
    let output = command(transcript, &redis, folder.path()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    let printed = String::from_utf8(output.stdout).unwrap();
    let heard = Transcript::parse(transcript).unwrap().play_here().unwrap();
    for client in ["ann", "bob", "cy"] {
        let prefix = format!("{client}< ");
        let actual: Vec<&str> = printed.lines().filter_map(|line| line.strip_prefix(&prefix)).collect();
        let expected = heard.iter().filter_map(|step| step.get(client)).flatten();
        let expected: Vec<&String> = expected.filter(|line| *line != "(connection closed)").collect();
        assert_eq!(actual, expected, "{printed}");
    }
    redis
}

#[test]
fn users_text_stays_text() {
    let redis = assert_replays(
        r#"
ann> RPUSH k "it's" 'say "hi"' $(touch${IFS}a) `touch${IFS}b` "'; touch c; '" "one\ntwo\r" "a\x00\xff" 你好 "" \ %s !! -n
ann> RPUSH k 'line
break'
ann> SET "'; touch d; '$(touch e)\n\xff" v
ann> PUBLISH '`touch f`' v
ann> RPUSH k after
"#,
    );
    let values: [&[u8]; 15] = [
        b"it's",
        b"say \"hi\"",
        b"$(touch${IFS}a)",
        b"`touch${IFS}b`",
        b"'; touch c; '",
        b"one\ntwo\r",
        b"a\x00\xff",
        "你好".as_bytes(),
        b"",
        b"\\",
        b"%s",
        b"!!",
        b"-n",
        b"line\nbreak",
        b"after",
    ];
    let expected =
        resplay_core::encode_request(&values.map(|value| resplay_core::Bytes::from(value.to_vec())));
    assert_eq!(redis.connect().unwrap().call(&["LRANGE", "k", "0", "-1"]).unwrap(), expected);
}

#[test]
fn clients_transactions_subscribers_waits_and_files_replay() {
    assert_replays(
        r#"
@file double.lua
-- it's "$(quoted)"
return redis.call('INCRBY', KEYS[1], 2 * ARGV[1])
@end
cy> SELECT 2
cy> SET here 2
cy> SUBSCRIBE news
ann> WATCH n
ann> MULTI
ann> 2 INCR n
bob> redis-cli --eval double.lua n , 21
ann> EXEC
bob> PUBLISH news "hello there"
@repeat bob 5/s "PUBLISH news {n}"
@wait 300ms
@repeat bob 0/s
@interrupt cy
cy> GET here
ann> BLPOP q 0
ann> ECHO woken
bob> RPUSH q job
bob> SET brief v PX 300
@wait 600ms
bob> GET brief
bob> QUIT
bob> CONFIG SET lua-time-limit 20
ann> EVAL "while true do end" 0
@until busy
bob> GET n
bob> SCRIPT KILL
"#,
    );
}

#[test]
fn its_own_libraries_and_a_missing_database_do_not_stop_it() {
    let load = |name, function| {
        format!(
            r##"ann> FUNCTION LOAD "#!lua name={name}\nredis.register_function('{function}', function() end)""##
        )
    };
    assert_replays(&[&load("lib", "f"), &load("LIB", "g"), "ann> FCALL g 0", "ann> MOVE k 16"].join("\n"));
}

#[test]
fn a_word_that_redis_cli_would_take_for_itself_goes_to_the_server() {
    let output = replay("ann> 1 exit\nann> ECHO after", &Redis::start().unwrap(), &["--flush"]);
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("unknown command 'exit'") && printed.contains("ann< \"after\""), "{printed}");
}

#[test]
fn a_server_with_keys_or_libraries_is_left_alone_unless_the_user_insists() {
    for theirs in [["SET", "precious", "1"], ["FUNCTION", "LOAD", THEIR_LIBRARY]] {
        let redis = Redis::start().unwrap();
        ask(&redis, &theirs);
        assert_fails(&replay("ann> SET k v", &redis, &[]), "holds data");
        assert_eq!(ask(&redis, &["EXISTS", "k"]), ":0\r\n");
        assert!(replay("ann> SET k v", &redis, &["--even-with-data"]).status.success());
        assert_eq!(ask(&redis, &["EXISTS", "k"]), ":1\r\n");
    }
}

#[test]
fn each_step_that_would_touch_what_is_not_its_own_is_named_by_line_and_nothing_is_sent() {
    let (redis, folder) = (Redis::start().unwrap(), tempfile::tempdir().unwrap());
    let (mut listener, mut other) = (redis.connect().unwrap(), redis.connect().unwrap());
    listener.call(&["SUBSCRIBE", "news"]).unwrap();
    other.call(&["FUNCTION", "LOAD", THEIR_LIBRARY]).unwrap();
    other.call(&["SET", "it's \n", "1"]).unwrap();
    other.call(&["SELECT", "3"]).unwrap();
    other.call(&["SET", "orders", "1"]).unwrap();
    let steps = [
        ("SET orders fine", None),
        ("FUNCTION FLUSH", Some("FUNCTION FLUSH erases")),
        ("GTE k", Some("GTE is not known")),
        ("COPY orders orders DB 3 REPLACE", Some("the key `orders` in database 3")),
        (r#"DEL "it's \n""#, Some(r"the key `it's \n` in database 0")),
        (r#"EVAL "redis.call('DEL', 'x' .. 1)" 0"#, Some("the keys of this step are known only as it runs")),
        (r##"FUNCTION LOAD REPLACE "#!lua name=theirs\n""##, Some("the library `theirs`")),
        ("FCALL WIPE 0", Some("the function `wipe`")),
        ("PUBLISH news hi", Some("another program listens on `news`")),
        ("PUBLISH other hi", None),
    ];
    let transcript: String = steps.iter().map(|(step, _)| format!("ann> {step}\n")).collect();
    let output = command(&transcript, &redis, folder.path()).arg("--even-with-data").output().unwrap();
    assert_fails(&output, "Nothing was sent");
    assert_eq!(ask(&redis, &["EXISTS", "orders"]), ":0\r\n");

    let script = std::fs::read_to_string(folder.path().join("replay.sh")).unwrap();
    let sends = script.lines().zip(1..).filter(|(line, _)| line.starts_with("send") && line.ends_with('\''));
    let causes =
        sends.zip(steps).filter_map(|((_, line), (_, cause))| Some(format!("replay.sh:{line}: {}", cause?)));
    assert_eq!(causes.inspect(|cause| assert_fails(&output, cause)).count(), 8);
    assert_eq!(String::from_utf8_lossy(&output.stderr).lines().count(), 9);
}

#[test]
fn with_flush_the_server_is_erased_and_every_step_is_sent() {
    let redis = Redis::start().unwrap();
    ask(&redis, &["SET", "n", "5"]);
    let steps = "ann> INCR n\nann> SWAPDB 0 1\nann> CONFIG SET maxmemory 100mb save ''\nann> CLIENT PAUSE 50000 WRITE";
    let settings = ask(&redis, &["CONFIG", "GET", "*"]);
    let output = replay(steps, &redis, &["--flush"]);
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains("ann< (integer) 1"));
    assert!(ask(&redis, &["INFO", "commandstats"]).contains("client|unpause"));
    assert!(ask(&redis, &["INFO"]).contains("db1:keys=1"));
    assert_eq!(sorted_lines(&ask(&redis, &["CONFIG", "GET", "*"])), sorted_lines(&settings));
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn it_stops_before_a_key_that_another_program_has_made_in_the_meantime() {
    for opening in ["ann> GET k", "ann> SET k 1\nann> DEL k"] {
        let redis = Redis::start().unwrap();
        let steps = format!("{opening}\n@wait 77ms\nann> SET k ours");
        assert_fails(&replay_with(&steps, &redis, "other SET k theirs"), "the key `k`");
        assert_eq!(ask(&redis, &["GET", "k"]), "$6\r\ntheirs\r\n");
    }
}

#[test]
fn its_script_is_killed_and_its_settings_are_set_back_however_it_ends() {
    let signal = |name| format!("kill -{name} $$; exec sleep 50");
    for (ending, meanwhile, status) in [
        ("", ":".into(), 0),
        ("@disconnect ann", ":".into(), 0),
        ("", signal("TERM"), 143),
        ("", signal("HUP"), 129),
    ] {
        let redis = Redis::start().unwrap();
        let output = replay_with(&format!("{ENDLESS}\n{ending}\n@wait 77ms"), &redis, &meanwhile);
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        assert!(ask(&redis, &["CONFIG", "GET", "lua-time-limit"]).contains("5000"));
        assert!(ask(&redis, &["INFO", "commandstats"]).contains("script|kill"));
    }
}

#[test]
fn another_programs_script_is_not_killed() {
    let redis = Redis::start().unwrap();
    let meanwhile =
        "other EVAL 'while true do end' 0 &>/dev/null & until other PING | grep -q BUSY; do :; done";
    let steps = "cy> CONFIG SET lua-time-limit 5\n@wait 77ms\nann> EVAL 'while true do end' 0\n@until busy";
    let output = replay_with(&format!("{steps}\nbob> SCRIPT KILL"), &redis, meanwhile);
    assert_fails(&output, "the running script is another program's");
    assert_fails(&output, "Still to do: CONFIG SET lua-time-limit \"5000\"");
    assert!(ask(&redis, &["PING"]).starts_with("-BUSY"));
}

#[test]
fn an_endless_script_is_not_sent_to_a_server_that_could_not_kill_it() {
    let redis = Redis::start().unwrap();
    for limit in ["0", "60000", "3600000"] {
        ask(&redis, &["CONFIG", "SET", "lua-time-limit", limit]);
        let output = replay("ann> EVAL 'while true do end' 0\n@until running", &redis, &["--flush"]);
        assert_fails(&output, "this script could hang it");
    }
}
