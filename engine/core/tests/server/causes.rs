use resplay_core::Event;
use resplay_core::cause::{Cause, TypedKey};

use crate::{ANN, Bench};

/// What is reported for the last of the commands.
fn causes(commands: &[&str]) -> Vec<Cause> {
    let mut bench = Bench::start();
    for command in commands {
        bench.events();
        bench.call(ANN, command);
    }
    let cause = |event| if let Event::Hindered { cause, .. } = event { Some(cause) } else { None };
    bench.events().into_iter().filter_map(cause).collect()
}

#[test]
fn a_wrong_type_names_one_key_of_each_type() {
    let keys = vec![TypedKey { key: "a".into(), kind: "set" }, TypedKey { key: "c".into(), kind: "list" }];
    for last in ["SUNION none a b c", r#"EVAL "redis.call('SUNION', 'a', 'c')" 0"#] {
        let expected = Cause::WrongType { keys: keys.clone() };
        assert_eq!(causes(&["SADD a 1", "SADD b 1", "RPUSH c 1", last]), [expected]);
    }
}

#[test]
fn arguments_that_do_not_fit_bring_the_syntax() {
    for (command, expected) in [("GET", "get"), ("SET k v SOON", "set"), ("MSET a 1 b", "mset")] {
        assert!(
            matches!(causes(&[command])[..], [Cause::Usage { name, .. }] if name == expected),
            "{command}"
        );
    }
}

#[test]
fn a_nil_says_whether_the_key_is_missing_or_in_the_way() {
    let no_key = |db, elsewhere| [Cause::NoKey { db, key: "k".into(), elsewhere }];
    assert_eq!(causes(&["GET k"]), no_key(0, None));
    assert_eq!(causes(&["SET k v", "SELECT 2", "GET k"]), no_key(2, Some(0)));
    assert_eq!(causes(&["SET k v", "SET k w NX"]), [Cause::KeyExists { key: "k".into() }]);
    for last in ["HGET h other", "SET k v GET", "BLPOP k 0", "EVAL 'return nil' 1 k"] {
        assert_eq!(causes(&["HSET h f v", last]), [], "{last}");
    }
}
