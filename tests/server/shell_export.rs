//! The exported shell script, run on a real Redis.

use std::path::Path;
use std::process::{Command, Output};

use resplay_lab::transcript::{Export, Exported, Format, Transcript};
use resplay_tests::redis::Redis;

/// The script runs in `folder`, where anything that the shell took for a command would leave a file.
fn replay(transcript: &str, redis: &Redis, folder: &Path, options: &[&str]) -> Output {
    let mut export = Export::new(Transcript::parse(transcript).unwrap(), Format::Shell);
    let Ok(Exported::Done(script)) = export.run(u64::MAX) else { panic!("no script") };
    std::fs::write(folder.join("replay.sh"), script).unwrap();
    let arguments = ["replay.sh", "127.0.0.1", &redis.port().to_string()];
    Command::new("bash").args(arguments).args(options).current_dir(folder).output().unwrap()
}

/// Each client is shown what it is shown in Resplay.
fn assert_replays(transcript: &str) -> Redis {
    let (redis, folder) = (Redis::start().unwrap(), tempfile::tempdir().unwrap());
    let output = replay(transcript, &redis, folder.path(), &[]);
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
ann> exit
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
fn a_server_with_data_is_left_alone_unless_the_user_insists() {
    let (redis, folder) = (Redis::start().unwrap(), tempfile::tempdir().unwrap());
    let mut connection = redis.connect().unwrap();
    connection.call(&["SET", "precious", "1"]).unwrap();
    let refused = replay("ann> SET k v", &redis, folder.path(), &[]);
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("holds data"));
    assert_eq!(connection.call(&["DBSIZE"]).unwrap(), b":1\r\n");
    assert!(replay("ann> SET k v", &redis, folder.path(), &["--even-with-data"]).status.success());
    assert_eq!(connection.call(&["DBSIZE"]).unwrap(), b":2\r\n");
}
