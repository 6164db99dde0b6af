//! The code blocks of a whole document.

use resplay_lab::reader::{Budget, Note, NoteBlock, read_notes};

/// In `document`, a line of `~~~` and a language opens a block, and one of `~~~` closes it.
fn notes(document: &str) -> Vec<Note> {
    let pieces: Vec<&str> = document.split("~~~").collect();
    let block = |pair: &[&str]| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        NoteBlock { language: language.into(), text: text.into(), before: pair[0].into() }
    };
    read_notes(&pieces.chunks_exact(2).map(block).collect::<Vec<_>>(), Budget::for_page())
}

/// Each block's transcript, from the number of its server on.
fn labs(document: &str) -> Vec<String> {
    let lab =
        |note: &Note| Some(note.for_lab()?.transcript.split_once('.')?.1.trim_end().replace('\n', " | "));
    notes(document).iter().map(|note| lab(note).unwrap_or_default()).collect()
}

#[test]
fn only_sessions_are_taken() {
    let is_taken =
        |language: &str, text: &str| !matches!(notes(&format!("~~~{language}\n{text}\n~~~"))[0], Note::Other);
    for text in [
        "127.0.0.1:6379> ping",
        "redis-cli ping",
        "cd /tmp\n./redis-cli get k",
        "set k v",
        "> PING",
        "multi\nexec",
        "script kill",
        "eval 'return 1' 0",
        "ann> GET k",
        "type k\n(error) x",
        "ZRANGEBYLEX z [a [b",
    ] {
        assert!(["", "bash", "Shell", "text", "console"].iter().all(|it| is_taken(it, text)), "{text}");
        assert!(!is_taken("python", text), "{text}");
    }
    for text in [
        "npm install redis",
        "$ redis-server --port 7000",
        "redis-cli",
        "$ redis-cli --version",
        "set -e\necho hi",
        "echo hello",
        "set DEBUG=* & node app.js",
        "ping localhost",
        "save 900 1\nsave 300 10",
        "appendonly yes",
        "GET /users/1",
        "COPY . /app",
        "mysql> select 1;",
        "SET NAMES utf8;",
        "SET key value [EX seconds]",
        "redis> GET <key>",
        "> Set the table",
        "eval \"$(ssh-agent)\" x",
        "1) \"a\"\n2) \"b\"",
        "get k\nprint(k)",
        "time make",
        "shutdown now",
    ] {
        assert!(!is_taken("", text), "{text}");
    }
}

#[test]
fn blocks_go_on_unless_their_output_shows_that_they_start_afresh() {
    let counts = [1, 2, 1, 2, 9].map(|count| format!("~~~\nINCR n\n(integer) {count}\n~~~")).concat();
    let servers: String = labs(&counts).iter().map(|lab| &lab[..1]).collect();
    assert_eq!(servers, "00111");
}

#[test]
fn a_block_gets_another_client_while_the_first_is_taken_up() {
    let blocks = [
        "subscribe a",
        "publish a 1",
        "psubscribe b*",
        "blpop q 0",
        "unsubscribe a",
        "eval 'while(true) do end' 0",
        "script kill",
    ];
    let labs = labs(&blocks.map(|text| format!("~~~\n{text}\n~~~")).concat());
    let clients: Vec<&str> = labs.iter().map(|lab| lab[4..].split('>').next().unwrap()).collect();
    assert_eq!(clients, ["redis", "redis2", "redis2", "redis3", "redis", "redis", "redis4"]);
    assert!(labs[5].ends_with("@until busy") && labs[6].starts_with('0'));
}

#[test]
fn a_lua_block_is_the_file_that_the_text_names() {
    for document in [
        "Save this as `limit.lua`:~~~lua\nreturn 7\n~~~",
        "保存为limit.lua：~~~lua\nreturn 7\n~~~ and then other.lua ~~~lua\nreturn 8\n~~~",
        "~~~sh\nvim limit.lua\n~~~ with ~~~lua\nreturn 7\n~~~",
        "~~~lua\nreturn 7\n~~~ Call it limit.lua.",
        "~~~lua\nreturn 7\n~~~",
    ] {
        let lab = labs(&format!("{document}~~~sh\nredis-cli --eval /tmp/limit.lua\n~~~")).pop().unwrap();
        assert!(lab.starts_with("0 | @file limit.lua | return 7 | @end"), "{document}: {lab}");
    }
    let named_inside = labs("See other.lua ~~~lua\n-- a.lua\nreturn 7\n~~~ ~~~\nredis-cli --eval a.lua\n~~~");
    assert!(named_inside[1].contains("return 7"));
    assert!(matches!(notes("~~~sh\nredis-cli --eval a.lua\n~~~")[0], Note::Skipped(_)));
}

#[test]
fn a_lab_keeps_the_authors_words() {
    let block = "~~~\n$ cd /tmp\n// Two.\n> RPUSH q a b # 两个\n(integer) 2\n> ECHO '# a'\n\n>\n~~~";
    assert_eq!(notes(block)[0].for_lab().unwrap().asides, "$ cd /tmp\n// Two.\n> RPUSH q a b # 两个");
}
