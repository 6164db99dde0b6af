//! What stands inside quotes reaches the server byte for byte.

use resplay_lab::embed::EmbedSteps;
use resplay_lab::transcript::{Transcript, Unstated};
use resplay_lab::{Input, Lab};

use crate::session::{ANN, lab, typed};
use crate::transcripts::differences;

/// Each with how redis-cli prints it.
const VALUES: &[(&str, &str)] = &[
    ("10\u{a0}km", r"10\xc2\xa0km"),
    ("10\u{202f}km", r"10\xe2\x80\xafkm"),
    ("\x1b[31mred\x1b[0m", r"\x1b[31mred\x1b[0m"),
    ("a \t\nb", r"a \t\nb"),
    ("a\n\u{a0}b\u{a0}\x1b[m \n\u{feff}c", r"a\n\xc2\xa0b\xc2\xa0\x1b[m \n\xef\xbb\xbfc"),
    ("\u{3000}a\tb\u{3000}\n\u{3000}", "\u{3000}a\\tb\u{3000}\\n\u{3000}"),
];

fn assert_holds(text: &str) {
    assert_eq!(differences(text, Unstated::Anything), [], "{text}");
}

/// What `lab` saves, followed by `more`.
fn saved(lab: &Lab, more: &str) -> String {
    lab.transcript(false).unwrap() + more
}

#[test]
fn a_value_is_sent_as_it_stands_from_a_terminal_a_transcript_an_embed_and_saved_work() {
    for (value, printed) in VALUES {
        for quote in ['"', '\''] {
            let set = format!("SET\u{a0}k\u{a0}{quote}{value}{quote}\u{a0}NX");
            let get = format!("ann> GET k\n\"{printed}\"\n");
            let lab = &mut lab(0);
            typed(lab, ANN, &set);
            assert_holds(&saved(lab, &get));
            assert_holds(&format!("ann> {set}\n{get}"));
            assert_holds(&format!("\u{a0} ann> {}\n{get}", set.replace('\n', "\n \u{a0}")));
            for embedded in [set.clone(), format!("ann> {set}")] {
                assert_holds(&format!("{}\n{get}", EmbedSteps::new(&embedded).unwrap().1.text_from(0)));
            }
        }
    }
}

#[test]
fn expected_output_tells_a_no_break_space_from_a_plain_one() {
    assert_holds("ann> EVAL 'return {ARGV[1]}' 0 'a\u{a0}b'\n1)\u{a0}\"a\u{a0}b\"");
    assert_holds(
        "ann> EVAL 'return {err = ARGV[1]}' 0 \"E can't be 'a\u{a0}b'\"\n(error) E can't\u{a0}be 'a\u{a0}b'",
    );
    for text in ["ann> ECHO 'a b'\n\"a\u{a0}b\"", "ann> SET k 'a\u{a0}b'\nann> STRLEN k\n(integer) 3"] {
        assert!(differences(text, Unstated::Anything)[0].message.contains("hint: a no-break space"));
    }
}

#[test]
fn the_strings_of_a_script_stay_and_the_code_between_them_is_tidied() {
    let script = "-- it's\u{a0}\n\u{a0}return\u{a0}{'a\u{a0}b',\u{a0}[=[c]]\u{a0} \nd]=]} ";
    let output = r#"1) "a\xc2\xa0b"
2) "c]]\xc2\xa0 \nd""#;
    assert_holds(&format!("@file a.lua\n{script}\n@end\nann> redis-cli --eval a.lua\n{output}"));
    assert_holds(
        "@race\nSET k 'a\n\u{a0}'\n@client ann bob\n\u{a0}redis.call('APPEND', 'k', [[\u{a0}]])\n@condition\n\
         return\u{a0}redis.call('STRLEN', 'k') == 8\n@end\n0 of 2 schedules break the condition",
    );
}

#[test]
fn what_a_terminal_adds_to_every_line_is_dropped_inside_quotes_too() {
    assert_holds("ann> ECHO 'a  \nb'  \n\"a\\nb\"  ");
    assert_holds("\x1b[1mann> ECHO \x1b[33m'a\x1b[m\n\x1b[33mb'\x1b[m\n\x1b[2m\"a\\nb\"\x1b[m");
}

#[test]
fn a_simulated_client_replays_what_it_sent_in_the_version_that_saved_it() {
    let lab = &mut lab(0);
    lab.apply(Input::Repeat { terminal: ANN, line: "SET k 'a\u{a0}b'".into(), per_second: 1.0 }).unwrap();
    typed(lab, ANN, "");
    assert_holds(&saved(lab, "bob> STRLEN k\n(integer) 4"));
    assert_holds("@version 1\n@clients ann\n@repeat ann 1/s \"SET k 'a\\xc2\\xa0b'\"\nbob> GET k\n\"a b\"");
}

#[test]
fn a_value_may_hold_what_looks_like_a_shells_prompt() {
    assert!(Transcript::parse("% redis-cli ECHO it's\n% redis-cli ECHO it's").is_err());
    assert_holds("@version 1\nann> ECHO 'Type\n% redis-cli PING'\n\"Type\\n% redis-cli PING\"");
}
