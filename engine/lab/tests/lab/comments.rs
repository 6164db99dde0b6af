//! Which of a transcript's comments go with which step of a lecture.

use resplay_lab::transcript::{Comments, Transcript};

fn comments(text: &str) -> Comments {
    Transcript::parse(text).unwrap().comments()
}

#[test]
fn comments_become_a_title_an_intro_the_words_of_steps_and_an_ending() {
    let text = "# Locks\n# Why they expire.\n\n# Take it.\nann> SET lock 1\nOK\n\n\
        ## Look,\n# twice.\n#\n# Again.\n@raw\nbob> GET lock\nbob> PING\nPONG\n# That is all.\n";
    let expected = Comments {
        title: "Locks".into(),
        intro: "Why they expire.".into(),
        steps: vec!["Take it.".into(), "Look,\ntwice.\n\nAgain.".into(), String::new()],
        ending: "That is all.".into(),
    };
    assert_eq!(comments(text), expected);
    assert_eq!(comments(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), expected);
}

#[test]
fn a_title_needs_no_mark_and_may_touch_a_directive() {
    assert_eq!(comments("Week 3\n# One.\nann> PING").title, "Week 3");
    assert_eq!(comments("# Week 3\n@clients ann\nann> PING").title, "Week 3");
    assert_eq!(comments("# One.\nann> PING").steps, ["One."]);
}

#[test]
fn the_sections_of_info_and_the_lines_of_a_script_are_no_words() {
    let text = "ann> INFO server\n# Server\nredis_version:8.8.0\n@file a.lua\nreturn\n#KEYS\n@end\nann> PING";
    assert_eq!(comments(text).steps, ["", "", ""]);
}
