//! The Lua in typed lines, and the scripts that they open.

use resplay_core::SourceFacts;
use resplay_lab::cli::{Files, QuotedLua};
use resplay_lab::{Lab, ScriptOrigin};

use crate::session::{ANN, BOB, lab, typed};

/// Each script in `text`, as it was typed.
fn typed_lua(text: &str) -> Vec<String> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let stretch = |QuotedLua { source, places }: &QuotedLua| {
        assert_eq!(places.len(), source.encode_utf16().count() + 1);
        String::from_utf16(&units[places[0] as usize..places[places.len() - 1] as usize]).unwrap()
    };
    QuotedLua::all_in(text).iter().map(stretch).collect()
}

fn opened(lab: &Lab, origin: ScriptOrigin) -> Option<[String; 4]> {
    let files = Files::from([("a.lua".into(), "return 'a'".into())]);
    lab.open_script(&origin, &files).map(|it| [it.source, it.keys, it.argv, it.line])
}

fn sha(source: &str) -> String {
    SourceFacts::of(source.as_bytes()).sha.to_string()
}

#[test]
fn lua_is_found_in_each_command_that_takes_it() {
    for (text, lua) in [
        (r#"eval "return \"😀\\n\x41\"" 0"#, r#"return \"😀\\n\x41\""#),
        ("3 EVAL_RO 'return\n1' 1 EVAL", "return\n1"),
        ("redis-cli -p 1 SCRIPT LOAD return", "return"),
        (r##"FUNCTION LOAD REPLACE "#!lua name=a\nx()""##, r"#!lua name=a\nx()"),
        ("ann> SET 😀 你好\nOK\nbob> EVAL \"return 1\" 0\n(integer) 1", "return 1"),
    ] {
        assert_eq!(typed_lua(text), [lua]);
    }
    for text in ["SET EVAL return", "EVAL", "EVAL '' 0", r#"EVAL "\xff" 0"#, "EVAL 'return", "SCRIPT LOAD"] {
        assert_eq!(typed_lua(text), [""; 0], "{text}");
    }
}

#[test]
fn a_line_opens_its_script_with_its_keys_and_arguments() {
    let mut lab = lab(1);
    typed(&mut lab, ANN, "SCRIPT LOAD return");
    let by_sha = format!("evalsha_ro {} 1 k", sha("return").to_uppercase());
    for (line, expected) in [
        (
            r#"EVAL "x()" 2 , 'b c' "\xff" ''"#,
            ["x()", r#", "b c""#, r#""\xff" """#, r#"EVAL x() 2 , "b c" "\xff" """#],
        ),
        (&by_sha, ["return", "k", "", "EVAL_RO return 1 k"]),
        ("redis-cli --eval a.lua k , 1", ["return 'a'", "k", "1", r#"EVAL "return 'a'" 1 k 1"#]),
        ("EVAL return 9 a", ["return", "", "a", "EVAL return 0 a"]),
        ("EVAL return", ["return", "", "", "EVAL return 0"]),
    ] {
        assert!(lab.calls_script(line), "{line}");
        assert_eq!(opened(&lab, ScriptOrigin::Line { line: line.into() }).unwrap(), expected);
    }
    for line in ["GET k", "EVAL", r#"EVAL "\xff" 0"#, &format!("EVALSHA {} 0", sha("unknown"))] {
        assert!(!lab.calls_script(line), "{line}");
        assert_eq!(opened(&lab, ScriptOrigin::Line { line: line.into() }), None);
    }
}

#[test]
fn a_cached_script_opens_with_the_words_of_its_last_call() {
    let mut lab = lab(1);
    let cached = |lab: &Lab| opened(lab, ScriptOrigin::Cache { sha: sha("return") }).map(|[.., line]| line);
    assert_eq!(cached(&lab), None);
    typed(&mut lab, ANN, "SCRIPT LOAD return");
    assert_eq!(cached(&lab).unwrap(), "EVAL return 0");
    typed(&mut lab, ANN, "EVAL return 1 first");
    typed(&mut lab, BOB, &format!("EVALSHA {} 1 k a\nEVAL 'return 2' 1 other", sha("return")));
    assert_eq!(cached(&lab).unwrap(), "EVAL return 1 k a");
}
