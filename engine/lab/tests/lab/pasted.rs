//! Sessions as people write them pass, and never with an output that is wrong.

use resplay_lab::check::Check;
use resplay_lab::reader::{Budget, NoteBlock, pasted, read_notes};
use resplay_lab::transcript::Transcript;

use crate::session::{ANN, lab, typed};

/// What `resplay check` would report.
fn problems(text: &str) -> Vec<String> {
    match Check::new(text).and_then(|check| check.on_resplay()) {
        Ok(verdict) => verdict.differences.iter().map(ToString::to_string).collect(),
        Err(problem) => vec![problem.to_string()],
    }
}

/// `«right|wrong»` marks an output. The text must pass, and must fail with any one of them wrong.
fn passes_only_if_right(sessions: &[&str]) {
    let mut faults = Vec::new();
    for session in sessions {
        let with_wrong = |wrong: usize| -> String {
            let pieces = session.split(['«', '»']).enumerate();
            let chosen = |(at, piece): (usize, &str)| match piece.split_once('|').filter(|_| at % 2 == 1) {
                Some((right, other)) => if at == wrong { other } else { right }.to_string(),
                None => piece.into(),
            };
            pieces.map(chosen).collect()
        };
        assert!(session.contains('«'), "{session}");
        for text in [with_wrong(0), format!("\u{feff}{}\r\n", with_wrong(0).replace('\n', "\r\n"))] {
            faults.extend(problems(&text).first().map(|problem| format!("{text}\nfails at {problem}")));
        }
        let wrong = (0..session.matches('«').count()).map(|count| with_wrong(2 * count + 1));
        faults.extend(wrong.filter(|text| problems(text).is_empty()).map(|text| format!("{text}\npasses")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn each_sample_passes_and_fails_once_any_output_is_changed() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lab/samples/pasted");
    let mut changes = 0;
    for file in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        assert_eq!(problems(&text), [""; 0], "{text}");
        let lines: Vec<&str> = text.lines().collect();
        for (at, line) in lines.iter().enumerate() {
            let is_other = line.is_empty()
                || line.contains(['>', '$']) && !line.contains("=>")
                || ["--", "//", "...", "Two", "Warning", "redis-cli", "RPUSH", "LPUSH", "LRANGE", "(2.04s)"]
                    .iter()
                    .any(|start| line.starts_with(start));
            let output = line.rsplit("=> ").next().unwrap().split("   #").next().unwrap();
            let wrong = ["wrong", "\"wrong\"", "(integer) 77", "77", "1) \"wrong\"", &format!("{output}0")];
            for wrong in wrong.iter().filter(|_| !is_other) {
                let changed = format!("{}{wrong}", &line[..line.rfind(output).unwrap()]);
                let changed = [&lines[..at], &[&*changed], &lines[at + 1..]].concat().join("\n");
                assert!(!problems(&changed).is_empty(), "{changed}");
                changes += 1;
            }
        }
    }
    assert!(changes > 450, "{changes}");
}

#[test]
fn no_mixture_of_odd_pieces_panics_and_a_lab_can_read_what_is_made_of_it() {
    let pieces: Vec<&str> = "\n~\n~\n~ ~ ~> ~$ ~redis-cli ~echo ~cat ~GET k~BLPOP q 1~subscribe ~# ~// ~=> ~'~\"~\\~|~<<~<~;~$(cat a)~$'~`~\
        -n ~-x ~--eval ~1) ~(nil)~（~两个任务~……~^C~@raw~ann< ~# wait 1s~docker ~sleep 1~é"
        .split('~')
        .collect();
    let mut state = 1_u64;
    let mut piece = || {
        state = state * 48271 % 0x7fff_ffff;
        pieces[state as usize % pieces.len()]
    };
    for round in 0..3000 {
        let text = ["> ", "$ redis-cli ", "> PING\n"][round % 3].to_string()
            + &(0..8).map(|_| piece()).collect::<String>();
        pasted(&text, false);
        let block = NoteBlock { language: "redis".into(), text: text.clone(), before: String::new() };
        if let Some(lab) = read_notes(&[block], Budget::for_page())[0].for_lab() {
            assert_eq!(Transcript::parse(&lab.transcript).err(), None, "{text:?}");
        }
    }
}

#[test]
fn a_remark_after_a_command_is_not_sent() {
    for remark in [
        "# two jobs",
        "  #two",
        "## two",
        "#两个任务",
        "＃ 两个",
        "// it's two",
        "//两个任务",
        "-- \"two\" jobs",
        "--两个",
        "/* two */",
        "<- two jobs",
        "<-- two",
        "← two",
        "; two jobs",
        "（两个任务）",
        "  (two jobs)",
        "   添加两个任务",
        "-> adds two jobs",
    ] {
        passes_only_if_right(&[
            &format!("> RPUSH q a b {remark}\n(integer) «2|9»"),
            &format!("rpush q a b {remark}\nllen q\n(integer) «2|9»"),
        ]);
    }
    passes_only_if_right(&[
        "> SET k \"v\"//设置\nOK\n> GET k#获取\n\"«v|w»\"\n> RPUSH q a# 一个\n> LPOP q\n\"«a|b»\"",
        "> SET k v 设置一个值\nOK\n> GET k (read it)\n\"«v|w»\"",
        "> HSET h f # no value\n(error) ERR wrong number of arguments for '«hset|set»' command",
        "$ redis-cli RPUSH q a // it's one\n(integer) «1|4»\n$ redis-cli RPUSH q b -- and two\n(integer) «2|5»",
        "ann> MULTI\nann> RPUSH q a # one\nQUEUED\n@wait 1s\nann> EXEC\n1) (integer) «1|2»",
    ]);
}

#[test]
fn what_only_looks_like_a_remark_is_sent() {
    passes_only_if_right(&[
        "> RPUSH q a # b\n(integer) «3|2»",
        "> RPUSH q a # b\n> RPUSH r a # one\n(integer) 1\n> LLEN q\n(integer) «3|2»",
        "> SET user#张三 1\n> GET user#张三\n\"«1|2»\"",
        "> SADD tags #redis #缓存 #db\n(integer) «3|1»",
        "> RPUSH names 张三 欧阳娜娜\n(integer) «2|1»",
        "> HSET colours red #ff0000 url http://a/b\n(integer) «2|1»",
        "> SET k \"a # b\"\n> GET k\n\"«a # b|a»\"",
        "> RPUSH l 1\n> SORT l GET # GET #\n1) \"1\"\n«2) \"1\"|»",
        "> RPUSH l a -> b\n> LLEN l\n(integer) «3|2»",
        "> ZADD z 1 a 2 b\n> ZCOUNT z (1 2\n(integer) «1|2»",
        "@version 2\n> RPUSH q a # b\n(integer) «3|1»",
    ]);
}

#[test]
fn a_line_that_nothing_decides_is_named() {
    let doubts = |text| Check::new(text).unwrap().outline.doubts;
    let doubt = &doubts("> PING\n> RPUSH q a b # two jobs")[0];
    assert!(doubt.line == 2 && doubt.message.starts_with("`# two jobs` is taken for a remark"), "{doubt}");
    assert_eq!(doubts("> RPUSH q a b # two jobs\n(integer) 2\n> GET k # no value"), []);
}

#[test]
fn an_ending_that_may_be_a_remark_is_never_sent_unannounced() {
    let doubts = |text: &str| Check::new(text).unwrap().outline.doubts;
    for (line, ending) in [
        ("SET name tom（设置名字）\nOK", "（设置名字）` is sent"),
        ("SADD s a b 添加两个元素", "添加两个元素` is sent"),
        ("RPUSH q a b    add two jobs", "add two jobs` is sent"),
        ("SET a 1;", ";` is sent"),
        ("RPUSH q a b (two jobs)", "(two jobs)` is taken for a remark"),
    ] {
        assert!(doubts(&format!("> {line}"))[0].message.starts_with(&format!("`{ending}")), "{line}");
    }
    assert_eq!(doubts("> SET motto 好好学习\n> SET a \"1;\"\n> SADD s a 添加元素\n(integer) 2"), []);
    passes_only_if_right(&[
        "> SET a 1\n> INCR a # (integer) «2|5»",
        "$ redis-cli GET a  # «(nil)|(integer) 0»",
    ]);
}

#[test]
fn output_may_be_retyped_but_not_changed() {
    passes_only_if_right(&[
        "> INCR n\n(integer) «1|2» // first\n> INCR n\n(integer)«2|1»#第二次\n> INCR n\n(integer) «3|31» 第三次",
        "> SET k v\n«OK|NO»  <- done\n> GET k\n“«v|w»”\n> GET k\n\"«v|v #»\"（值）\n> GET no\n«nil|null»",
        "> SET k 5\n\"OK\"\n> GET k\n«5|(integer) 5»\n> INCR k\n«6|\"6\"»",
        "> SET k 'a b'\n> GET k\n«a b|a»\n> GET k\n«a b|a b c d»",
        "> RPUSH l a b\n> LRANGE l 0 -1\n1) «a|b»\n2) b\n> LRANGE l 0 -1\n1)\"a\"\n2)\"«b|c»\"",
        "> RPUSH l a b\n> LRANGE l 0 -1\na\n«b|b\nand one more.»\n> LRANGE l 0 -1\n«a\nb|b\na»",
        "> KEYS *\n«(empty list or set)|(nil)»",
        "> SET k v\n> LPOP k\n«WRONGTYPE|ERR» Operation against a key holding the wrong kind of value",
        "> SET k v\n> LPOP k\n(error) «WRONGTYPE|NOAUTH» Operation against…",
        "> XADD s 1-1 f v\n> XRANGE s - +\n1) 1) \"1-1\"\n2) 1) \"f\"\n2) \"«v|w»\"",
        "> RPUSH l a b c d\n> LRANGE l 0 -1\n1) \"a\"\n……\n4) \"«d|c»\"\n> LRANGE l 0 -1\n1) \"«a|b»\"\n(省略)",
        "> SADD s a b c\n> SMEMBERS s\n1) \"c\"\n2) \"a\"\n3) \"«b|a»\"\n> SMEMBERS s\nb\nc\n«a|d»",
        "> HSET h a 1 b 2\n> HGETALL h\n1) \"b\"\n2) \"«2|1»\"\n3) \"a\"\n4) \"1\"",
        "> MSET a 1 b 2\n> SCAN 0\n1) \"0\"\n2) 1) \"b\"\n   2) \"«a|c»\"",
        "> SET k v\n> INFO keyspace\n# «Keyspace|Memory»\ndb0:keys=«1|2»,[..]\n> INFO keyspace\ndb0:keys=«1|2»,[..]",
        "> SET k 张三\n> GET k\n«张三|李四»\n> GET k\n\n«张三|李四王五赵六»",
        "SET g 'hello world'\nGET g\n«hello world|hello there»\nGET g\n«hello world|get lost»",
    ]);
}

#[test]
fn a_reply_may_follow_an_arrow() {
    for arrow in ["=>", "->", "-->", "→", "# =>", "#=>", "// =>", "\n=>", "\n# =>"] {
        passes_only_if_right(&[&format!(
            "> SET k v {arrow} «OK|NO»\n> RPUSH l a b {arrow} «2|4»\n> LRANGE l 0 -1 {arrow} 1) \"a\", 2) \"«b|c»\""
        )]);
    }
    passes_only_if_right(&["$ redis-cli INCR n # => «1|2»", "> GET k => «(nil)|some other long value»"]);
}

#[test]
fn prompts_comments_and_prose_have_many_spellings() {
    for prompt in [
        "",
        ">",
        ">>> ",
        "ann>",
        "$ ",
        "redis 127.0.0.1:6379> ",
        "valkey 127.0.0.1:6379> ",
        "127.0.0.1:6379 > ",
        "redis /tmp/redis.sock> ",
        "127.0.0.1:6379＞",
        "  ",
    ] {
        passes_only_if_right(&[&format!(
            "{prompt}INCR n\n(integer) «1|2»\n{prompt}INCR n\n{prompt}GET n\n\"«2|1»\""
        )]);
    }
    for between in [
        "-- again",
        "--再来一次",
        "//again",
        "/* again */",
        "; again",
        "\nSet it once more:\n",
        "Now we do it again",
        "\n然后再加一次：\n",
        "再执行一次看看",
        "\nWe use INCR once more.\n",
        "\n接着用 INCR 命令加一\n",
        "------",
    ] {
        passes_only_if_right(&[
            &format!("{between}\n> INCR n\n(integer) «1|2»\n{between}\n> INCR n\n(integer) «2|1»"),
            &format!("incr n\n(integer) «1|2»\n{between}\nincr n\n(integer) «2|1»"),
        ]);
    }
    passes_only_if_right(&[
        "> PING\nPONG\n\nSo far so good.\n«|(integer) 1»",
        "> PING\nPONG\n«|Then type $ redis-cli INCR n»",
        "> INCR n\n然后开始事务：\n> PING\nPONG\nMULTI 开启事务\n> MULTI\n«OK|QUEUED»",
        "> SET name “tom”\n> GET name\n\"«tom|tim»\"",
        "> SCRIPT LOAD 'return\n1'\n\"«e0e1|e0e2»f9fabfc9d4800c877a703b823ac0578ff8db\"",
    ]);
}

#[test]
fn a_shells_line_is_read_and_never_run() {
    for start in [
        "redis-cli",
        "./src/redis-cli",
        "$ sudo redis-cli",
        "# redis-cli",
        "> redis-cli",
        "keydb-cli",
        "ann@mac ~ % valkey-cli -h db.example -p 6380 --tls",
        "$ REDISCLI_AUTH=x redis-cli -a $PASS",
        "$ docker compose exec redis redis-cli",
        "docker exec -it redis-cli redis-cli",
        "$ kubectl exec db-0 -- redis-cli",
        "[root@主机 src]# redis-cli -u redis://db.example:6379/0",
        "$ cd /tmp && redis-cli \\\n  -c",
        "C:\\Redis>redis-cli.exe",
    ] {
        passes_only_if_right(&[&format!("{start} INCRBY n 2\n(integer) «2|3»")]);
    }
    passes_only_if_right(&[
        "$ redis-cli ECHO \"a \\\"b\\\" \\$c\"'d'$'\\x41'\n\"«a \\\"b\\\" $cdA|a»\"",
        "$ redis-cli -u redis://h/2 SET k v\n$ redis-cli -n 2\n> GET k\n«\"v\"|(nil)»\n> quit\n$ redis-cli GET k\n«(nil)|\"v\"»",
        "$ redis-cli CONFIG SET requirepass p\n$ redis-cli PING\n«(error) NOAUTH Authentication required.|PONG x»",
        "$ echo -e 'INCR n\\nINCR n' | redis-cli\n(integer) «1|2»\n(integer) «2|1»",
        "$ redis-cli <<EOF\nRPUSH l a b\nLRANGE l 0 -1\nEOF\n(integer) «2|1»\n1) \"a\"\n2) \"«b|c»\"",
        "$ echo -n hi | redis-cli -x SET k\nOK\n$ redis-cli <<< 'STRLEN k'\n«2|3»",
        "$ redis-cli SET k v EX 2; sleep 3\nOK\n$ redis-cli GET k\n«(nil)|\"v\"»",
        "$ redis-server &\n[1] 4242\n$ redis-cli -r 2 INCR n\n(integer) 1\n(integer) «2|3»",
        "$ cat > a.lua <<'EOF'\nreturn 7\nEOF\n$ redis-cli EVAL \"$(cat a.lua)\" 0\n(integer) «7|8»\n\
         $ redis-cli --eval ./a.lua\n(integer) «7|8»",
        "$ redis-cli -3 HSET h a 1\n$ redis-cli -3 HGETALL h\n1# \"a\" => \"«1|2»\"",
    ]);
    for (line, cause) in [
        ("$ redis-cli SET k $HOME", "the value of `$HOME`"),
        ("$ redis-cli KEYS '*' | xargs redis-cli DEL", "needs one"),
        ("$ sh -c 'redis-cli INCR n'", "needs one"),
        ("$ redis-cli --bigkeys", "`--bigkeys` does not work"),
    ] {
        let problem = problems(&format!("$ redis-cli PING\n{line}")).concat();
        assert!(problem.starts_with("line 2") && problem.contains(cause), "{line}: {problem}");
    }
}

#[test]
fn a_client_that_waits_times_out_or_is_joined_by_another() {
    passes_only_if_right(&[
        "> BRPOP q 1.5\n«(nil)|1) \"q\"»\n(1.53s)\n> XREAD BLOCK 100 STREAMS s $\n(nil)\n> BLMPOP 1 1 q LEFT\n(nil)",
        "> RPUSH q a\n> BLPOP q 1\n«1) \"q\"\n2) \"a\"|(nil)»",
        "> BLPOP q «1|0»\n(nil)",
        "> BLPOP q 0\n1) \"q\"\n2) \"«a|b»\"\n(8.1s)\n> RPUSH q a\n(integer) 1",
        "> SUBSCRIBE c\n1) \"subscribe\"\n2) \"c\"\n3) (integer) 1\n1) \"message\"\n2) \"c\"\n3) \"«hi|ho»\"\n\
         > PUBLISH c hi\n(integer) «1|0»\n> PUBLISH c more",
        "> SUBSCRIBE c\n^C\n> PUBLISH c hi\n(integer) «0|1»",
        "> SUBSCRIBE c\n> GET k\n(error) ERR Can't execute '«get|set»'[..]",
        "> CONFIG SET lua-time-limit 5\n> EVAL 'while true do end' 0\n> PING\n(error) «BUSY|ERR» [..]\n> SCRIPT KILL\nOK",
    ]);
}

#[test]
fn time_passes_where_the_text_says_how_much_and_the_output_shows_it() {
    for words in
        ["# wait 4 seconds", "// 4秒后", "(4s later)", "（等待 4 秒）", "\nAfter 4000 ms, look again:\n"]
    {
        passes_only_if_right(&[&format!("> SET k v EX 10\nOK\n{words}\n> TTL k\n(integer) «6|7»")]);
    }
    passes_only_if_right(&[
        "> SET k v EX 5 # 5 秒后过期\n> TTL k\n(integer) «5|4»\n> GET k # «5|4» 秒后\n(nil)",
        "$ redis-cli PING\n$ rcli GET k\n«no such program|\"v\"»",
    ]);
}

#[test]
fn a_block_that_needs_what_resplay_lacks_is_skipped() {
    let skipped = |text| {
        let mut check = Check::new(text).unwrap();
        check.skip_if_lacking();
        check.outline.skipped.map(|problem| problem.to_string())
    };
    assert_eq!(
        skipped("> PING\nJSON.SET d $ 1\nOK").unwrap(),
        "line 2: `JSON.SET` needs modules, which Resplay lacks"
    );
    for text in ["bf.add f a", "> FT.SEARCH i *", "> ACL SETUSER ann\nOK", "$ redis-cli -c CLUSTER NODES"] {
        assert!(skipped(text).is_some(), "{text}");
    }
    for text in ["> ACL WHOAMI", "> CLUSTER INFO\n(error) ERR This instance has cluster support disabled"] {
        assert_eq!(skipped(text), None);
    }
}

#[test]
fn a_paste_is_read_and_a_typed_line_stays_literal_with_a_hint() {
    let shown = |text: &str| typed(&mut lab(0), ANN, &pasted(text, false).unwrap_or(text.into()));
    assert_eq!(
        shown("RPUSH q a # one"),
        ["1> RPUSH q a # one", "1! RemarkSent { mark: \"#\" }", "1: (integer) 3"]
    );
    assert_eq!(shown("127.0.0.1:6379> RPUSH q a # one"), ["1> RPUSH q a", "1: (integer) 1"]);
    assert_eq!(shown("// Go.\nRPUSH q a # one\nLLEN q")[..2], ["1> RPUSH q a", "1: (integer) 1"]);
    assert_eq!(shown("INCR n\n(integer) 1")[..2], ["1! OutputSkipped { count: 1 }", "1> INCR n"]);
    assert_eq!(shown("INCR n // one\nGTE n")[2], "1> GTE n");
    assert_eq!(shown("docker exec -it db valkey-cli -n 2 PING")[..3], ["1> SELECT 2", "1: OK", "1> PING"]);
    assert_eq!(shown("sentinel masters")[1], "1! ComesLater { feature: \"Sentinel\" }");
    assert_eq!(shown("JSON.GET d")[1], "1! NoModules { command: \"JSON.GET\" }");
}
