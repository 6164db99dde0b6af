use resplay_core::Event;
use resplay_core::browse::{KeyListing, KeyQuery, Looks, Picture};
use resplay_core::event::KeyEffect;

use crate::{ANN, Bench};

fn bench_after(lines: &[&str]) -> Bench {
    let mut bench = Bench::start();
    for line in lines {
        let reply = bench.call(ANN, line);
        assert!(!reply.starts_with('-'), "{line}: {reply}");
    }
    bench
}

fn list(bench: &Bench, filter: &str) -> KeyListing {
    let places = bench.server.search_keys(0, filter, u32::MAX).places;
    bench.server.list_keys(&KeyQuery { filter, places: &places, ..KeyQuery::default() })
}

fn picture(bench: &Bench, name: &str) -> Picture {
    bench.server.list_keys(&KeyQuery { names: &[name.into()], ..KeyQuery::default() }).keys.remove(0).picture
}

#[test]
fn looking_leaves_no_trace() {
    let mut bench = bench_after(&["PFADD seen a b c", "SET brief v EX 60", "RPUSH jobs a"]);
    bench.server.set_time(5000);
    bench.run(u64::MAX);
    let mut unseen = Bench::start();
    unseen.server = resplay_core::Server::resume(bench.server.checkpoint().unwrap());

    assert_eq!(list(&bench, "").keys[1].millis_left, Some(55_000.0));
    assert!(matches!(picture(&bench, "seen"), Picture::HyperLogLog { estimate: 3.0, .. }));
    assert_eq!(bench.server.fuel_used(), unseen.server.fuel_used());
    for line in ["OBJECT IDLETIME jobs", "INFO stats", "GET seen"] {
        assert_eq!(bench.call(ANN, line), unseen.call(ANN, line));
    }
}

#[test]
fn a_filter_is_a_pattern_or_a_part_of_a_name() {
    let bench = bench_after(&[r#"MSET user:1 a user:22 b "a\\b" c "" d"#]);
    let names = |filter| list(&bench, filter).keys.into_iter().map(|key| key.name).collect::<Vec<_>>();
    assert_eq!(names("ser"), ["user:22", "user:1"]);
    assert_eq!(names("user:?"), ["user:1"]);
    assert_eq!(names("\\"), ["a\\b"]);
    assert_eq!(names("").len(), 4);
}

#[test]
fn a_search_of_many_keys_comes_in_stretches_and_misses_none() {
    let bench = bench_after(&[r#"EVAL "for i = 1, 10000 do redis.call('SET', 'key:' .. i, i) end" 0"#]);
    let (mut left, mut matches, mut stretches) = (u32::MAX, 0, 0);
    while left > 0 {
        let stretch = bench.server.search_keys(0, "*7", left);
        assert!(stretch.places.len() <= 24);
        (left, matches, stretches) = (stretch.left, matches + stretch.matches, stretches + 1);
    }
    assert_eq!((matches, stretches), (1000, 3));
}

#[test]
fn a_large_value_gives_its_ends_and_its_size() {
    let fill = r#"EVAL "for i = 1, 1000 do redis.call('RPUSH', 'list', i) end" 0"#;
    let bench = bench_after(&[fill, "SETBIT bits 8000000 1"]);
    let Picture::List { length: 1000, head, tail } = picture(&bench, "list") else { panic!("not the list") };
    assert_eq!([head, tail], [["1", "2", "3"], ["998", "999", "1000"]]);
    let Picture::String { length: 1_000_001, looks: Looks::Binary, bytes, text } = picture(&bench, "bits")
    else {
        panic!("not the bits")
    };
    assert!(bytes.len() == 6 && text.len() < 1000);
}

#[test]
fn a_key_is_found_under_the_spelling_that_events_use() {
    let bench = bench_after(&[r#"SET "\xff\"\n" 7"#]);
    assert!(matches!(picture(&bench, r#"\xff"\n"#), Picture::String { looks: Looks::Number, .. }));
}

#[test]
fn a_change_says_whether_the_key_came_or_went() {
    use KeyEffect::{Changed, Created, Removed};
    let mut bench = bench_after(&["SET a 1", "SET a 2", "RENAME a b", "RPUSH c x", "LPOP c"]);
    let effects = bench.events().into_iter().filter_map(|event| match event {
        Event::KeyChanged { effect, .. } => Some(effect),
        _ => None,
    });
    assert_eq!(effects.collect::<Vec<_>>(), [Created, Changed, Removed, Created, Created, Changed, Removed]);
}
