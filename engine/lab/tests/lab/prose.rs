//! Text that is neither a step nor output: rewriting never takes it, and a command in it is never passed over.

use resplay_lab::cli::Paste;
use resplay_lab::transcript::{Transcript, Unstated};

use crate::session::{ANN, lab, typed};
use crate::transcripts::differences;

/// The new text, and the lines that were left and named.
fn updated(text: &str) -> (String, Vec<usize>) {
    let transcript = Transcript::parse(text).unwrap();
    let heard = transcript.play_here().unwrap();
    (transcript.rewrite(&heard), transcript.edits(&heard).left.iter().map(|problem| problem.line).collect())
}

const SHELL_PROMPTS: &[&str] = &[
    "$ redis-cli",
    "% redis-cli",
    "ann@mac ~ % redis-cli",
    "ann@mac my notes % redis-cli",
    "ann@mac redis-cli % src/redis-cli",
    "mac% redis-cli",
    "Anns-MacBook:notes ann$ redis-cli",
    "bash-5.2$ redis-cli",
    "ann@host:~/notes$ ./redis-cli",
    "[root@host src]# /usr/bin/redis-cli",
    "/data # redis-cli",
    "(venv) ann@host:~$ redis-cli",
    "(base) (.venv) $ redis-cli",
    "(base) PS C:\\Users\\ann> redis-cli",
    "PS C:\\Program Files\\Redis> .\\redis-cli.exe",
    "PS /home/ann> redis-cli",
    "C:\\Users\\O'Neil>redis-cli",
    "D:\\工具\\My Redis>REDIS-CLI.EXE",
    "ann@mac ~/notes (main) [1]> redis-cli",
    "➜  ~ redis-cli",
    "➜  notes git:(main) ✗ redis-cli",
    "❯ redis-cli",
    "└─$ redis-cli",
    "\x1b[32mann@mac\x1b[0m\u{a0}~\u{a0}%\u{a0}redis-cli",
];

#[test]
fn a_command_after_any_shells_prompt_is_run() {
    for prompt in SHELL_PROMPTS {
        let session = |value| format!("{prompt} SET a 1\nOK\n{prompt} GET a\n\"{value}\"\n");
        assert_eq!(differences(&session(1), Unstated::Nothing), [], "{prompt}");
        assert_eq!(differences(&session(2), Unstated::Anything)[0].line, 3, "{prompt}");
        assert_eq!(updated(&session(2)), (session(1), vec![]), "{prompt}");
        assert_eq!(typed(&mut lab(0), ANN, &session(2)).last().unwrap(), "1: \"1\"", "{prompt}");
    }
}

const NOT_RUN: &[&str] = &[
    "INCR n",
    "incr n",
    "3 INCR n",
    "- INCR n",
    "$ INCR n",
    ">INCR n",
    "ann>incr n",
    ">>> INCR n",
    "valkey 127.0.0.1:6379> INCR n",
    "redis /tmp/redis.sock> INCR n",
    "JSON.SET doc $ 1",
    "redis-cli INCR n",
    "redis-cli.exe --eval a.lua",
    "$ valkey-cli incr n",
    "$ sudo redis-cli INCR n",
    "$ docker exec -it cache redis-cli INCR n",
    "$ echo 'INCR n' | redis-cli",
    "// $ redis-cli INCR n",
    "Then type $ redis-cli INCR n",
    "🚀 notes redis-cli INCR n",
];

#[test]
fn a_command_that_is_not_run_is_named_wherever_it_stands() {
    for line in NOT_RUN {
        let above = Transcript::parse(&format!("A title\n{line}\nann> PING")).err().expect(line);
        assert!(above.line == 2 && above.message.contains("put a prompt"), "{line}: {above}");

        let below = format!("ann> PING\nPONG\n{line}\n(integer) 1\nann> GET n\n\"1\"\n");
        let problem = &differences(&below, Unstated::Anything)[0];
        assert!(problem.line == 3 && problem.message.contains("put a prompt"), "{line}: {problem}");
        assert_eq!(updated(&below), (below.clone(), vec![3]));
        assert_eq!(Paste::read(&below).unprompted, [2], "{line}");
    }
    assert_eq!(
        typed(&mut lab(0), ANN, "> PING\nPONG\nSET a 1\nGET a")[..2],
        ["1! OutputSkipped { count: 1 }", "1! CommandSkipped { line: 3, more: 1 }"]
    );
}

#[test]
fn a_race_names_a_command_that_its_starting_state_would_lack() {
    let text = "@race\n> SET a 1\nSET b 2\n@client ann bob\nreturn 1\n@condition\nreturn true\n@end";
    let problem = Transcript::parse(text).unwrap().play_here().unwrap_err();
    assert!(problem.line == 3 && problem.message.contains("lacks a prompt"), "{problem}");
}

#[test]
fn output_gives_away_a_command_that_was_taken_for_a_title_or_a_comment() {
    for (text, line, cause) in [
        ("r.incr('n')\n(integer) 1\nann> PING", 2, "looks like output"),
        ("GTE a\n\"1\"\nann> PING", 2, "looks like output"),
        ("ann> PING\n# redis-cli GET a\n\"1\"", 2, "a shell's prompt"),
    ] {
        let problem = Transcript::parse(text).err().expect(text);
        assert!(problem.line == line && problem.message.contains(cause), "{text:?} gave {problem}");
    }
}

#[test]
fn a_title_is_still_a_title() {
    for title in [
        "Set up the data:",
        "\"Hello, world\"",
        "Using redis-cli",
        "Run redis-cli --help to see the options.",
        "$ redis-server --port 7000",
        "$ docker exec -it cache redis-cli -p 7000",
        "Redis > Keys",
        "# redis-cli FLUSHALL",
    ] {
        assert_eq!(differences(&format!("{title}\nann> PING\nPONG"), Unstated::Nothing), [], "{title}");
    }
}

#[test]
fn prose_under_a_command_is_left_and_named() {
    for prose in [
        "So the value is there.",
        "Set it again:",
        "Example",
        "\"A quotation.\"",
        "OK",
        "1984",
        "2) Then look again",
        "2) Profit",
        "(see above)",
        "(integer) 1 is what we get",
        "note:this",
        "\\newpage",
        "-->",
        "x< y holds here",
        "值就在那里",
    ] {
        let text = |value| format!("ann> ECHO a\n\"{value}\"\n{prose}\nann> ECHO a\n\"{value}\"\n");
        assert_eq!(updated(&text("b")), (text("a"), vec![3]));
    }
}

#[test]
fn output_that_has_no_one_place_is_left_whole() {
    for (text, line) in [
        ("ann> ECHO a\nwhich gives\n\"b\"\n", 2),
        ("ann> EVAL 'return {1, 2}' 0\n1) \"a\"\nand then\n2) \"b\"\n", 3),
        ("ann> PING\n\n\"A quotation.\"\n", 3),
        ("ann> PING\nPONG\n\n1) string\n2) list\n", 4),
        ("ann> INCR n\n(integer) 1   # with a remark\n", 2),
        ("> to be, or not to be\n", 1),
        ("> Set the table\n", 1),
        ("> A quotation\n", 1),
    ] {
        assert_eq!(updated(text), (text.into(), vec![line]));
    }
    assert_eq!(
        updated("> ping\n> NOSUCH\n").0,
        "> ping\nPONG\n> NOSUCH\n(error) ERR unknown command 'NOSUCH'\n"
    );
}

#[test]
fn old_output_of_every_shape_is_replaced() {
    for (command, old) in [
        ("PING", "(error) ERR it can't be"),
        ("PING", "QUEUED"),
        ("PING", "5"),
        ("PING", "\n(nil)"),
        ("PING", "\\# Server"),
        ("PING", " 9) 1) \"a\"\n    2) (double) -1.5e3\n10) (empty array)"),
        ("PING", "1# \"a\" => (true)\n2# (integer) 1 =>\n   1~ \"c\""),
        ("PING", "\"[..]\"\n...\n(connection closed)"),
        ("PING", "$-1\\r\\n"),
        ("PING", "bob< -> invalidate: 'a'\ncy< 1.5 [0 lua] \"GET\" \"a\""),
        ("2 ECHO a", "\"b\"\n\"c\""),
        ("EVAL 'return {1}' 0", "1) readonly\n2) @fast"),
        ("INFO keyspace", "\\# Keyspace\ndb0:keys=1,expires=0\n\n\\# Modules"),
        ("EVAL 'return {ok = \"took 2 tries\"}' 0", "took 10 tries"),
    ] {
        let (text, left) = updated(&format!("ann> {command}\n{old}\n"));
        assert!(left.is_empty() && differences(&text, Unstated::Nothing).is_empty(), "{text}");
    }
}

#[test]
fn lines_that_hold_and_comments_keep_their_bytes_and_their_places() {
    let text = |word| {
        format!(
            "\u{feff}ann>\u{a0}SUBSCRIBE c \n...\nbob> PUBLISH c hi\n# For bob:\n(integer)\u{a0}1 \n# For ann:\n\
             ann< 1) \"message\"\t\nann< 2) \"c\"\n# What was sent:\nann< 3) \"{word}\"\n"
        )
    };
    assert_eq!(updated(&text("ho")), (text("hi"), vec![]));
}
