//! Script files and races on their way into a transcript and back.

use resplay_lab::cli::Files;
use resplay_lab::race::limits;
use resplay_lab::transcript::race::{Program, Race};
use resplay_lab::transcript::{Documents, ScriptFile, Transcript, Unstated};

use crate::session::{ANN, lab, typed};

fn documents_in(text: &str) -> Documents {
    Transcript::parse_to_open(text).unwrap().documents()
}

fn file(name: &str, source: &str) -> ScriptFile {
    ScriptFile { name: name.into(), source: source.into(), ..ScriptFile::default() }
}

fn race(source: &str) -> Race {
    Race { programs: vec![Program { clients: vec!["ann".into()], source: source.into() }], ..Race::default() }
}

fn holds(text: &str) -> bool {
    let transcript = Transcript::parse(text).unwrap();
    transcript.compare(&transcript.play_here().unwrap(), Unstated::Nothing).is_empty()
}

#[test]
fn documents_come_back_as_they_were_written() {
    let fields = ScriptFile {
        keys: "a \"b c\" '".into(),
        argv: "\u{a0}\\x00".into(),
        breakpoints: vec![1, 20],
        ..file("my file.lua", "return 1\r\n@end\n")
    };
    let documents = Documents {
        files: vec![fields, file("empty.lua", "")],
        open_file: Some("empty.lua".into()),
        races: vec![
            race("local text = [[\n@end\n  \\@client\n]]"),
            race(&"x".repeat(limits::TEXT_BYTES + 1)),
        ],
    };
    let text = documents.written_after(&lab(7).transcript(false).unwrap()).unwrap();
    assert!(text.starts_with("@version 2\n"));
    assert_eq!(documents_in(&text), documents);
    assert!(documents.races[1].search().is_err());
}

#[test]
fn steps_keep_the_text_that_ran_and_no_other() {
    let mut lab = lab(7);
    let mut run = |line: &str, files: &[(&str, &str)]| {
        let files: Files = files.iter().map(|&(name, source)| (name.into(), source.into())).collect();
        lab.set_files_for(line, &files);
        typed(&mut lab, ANN, line).pop().unwrap()
    };
    assert!(run("redis-cli --eval late.lua", &[]).contains("UnknownFile"));
    run("PING", &[("a.lua", "return 'draft'"), ("secret.lua", "return 'draft'")]);
    assert_eq!(run("redis-cli --eval scripts/a.lua", &[("a.lua", "return 1")]), "1: (integer) 1");
    assert!(run("redis-cli --eval a.lua", &[]).contains("UnknownFile"));

    let files = vec![file("late.lua", "return 3"), file("a.lua", "return 2")];
    let documents = Documents { files, ..Documents::default() };
    let text = documents.written_after(&lab.transcript(false).unwrap()).unwrap();
    assert!(!text.contains("draft"), "{text}");
    assert_eq!(documents_in(&text), documents);
    let heard = Transcript::parse(&text).unwrap().play_here().unwrap();
    let replies: Vec<_> = heard.iter().filter_map(|heard| heard.get("ann")).flatten().collect();
    assert_eq!(replies, ["PONG", "(integer) 1"]);
}

/// Users have such files. If this fails, do not write the sample anew.
#[test]
fn version_2_still_opens_whole() {
    let text = include_str!("samples/saved-2.redis");
    let Documents { files, open_file, races } = documents_in(text);
    let add = ScriptFile {
        keys: "total".into(),
        argv: "5 \"two words\"".into(),
        breakpoints: vec![2],
        ..file("add.lua", "local by = ARGV[1] * 2\nreturn redis.call('INCRBY', KEYS[1], by)\n")
    };
    assert_eq!(files, [file("草稿.lua", "return 'never run'"), add]);
    assert_eq!((open_file.as_deref(), &*races[0].claim), (Some("草稿.lua"), "both count"));
    assert!(holds(text));
}
