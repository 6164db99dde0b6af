use resplay_core::event::{Awaited, KeyEffect, SubscriptionKind, TransactionOutcome};
use resplay_core::{Bytes, Event, Output};

use crate::{ANN, BOB, Bench};

#[test]
fn a_delivery_names_its_pattern_and_what_each_wildcard_stood_for() {
    let mut bench = Bench::start();
    bench.call(ANN, "PSUBSCRIBE *-s?ort other*");
    bench.call(ANN, "SUBSCRIBE tv-news-sport");
    bench.call(BOB, "PUBLISH tv-news-sport goal");
    let Some(Event::Published { by: Some(BOB), deliveries, .. }) = bench.events().pop() else {
        panic!("no event")
    };
    let routes: Vec<_> = deliveries.iter().map(|delivery| (delivery.client, delivery.via.kind)).collect();
    assert_eq!(routes, [(ANN, SubscriptionKind::Channel), (ANN, SubscriptionKind::Pattern)]);
    let parts: Vec<_> =
        deliveries[1].wildcards.iter().map(|found| format!("{}={}", found.token, found.matched)).collect();
    assert_eq!(parts, ["*=tv-news", "?=p"]);
}

#[test]
fn a_broken_watch_names_the_client_and_the_command() {
    let mut bench = Bench::start();
    bench.call(ANN, "WATCH seat");
    bench.call(BOB, r#"EVAL "redis.call('SET', 'seat', 'taken')" 0"#);
    bench.call(ANN, "MULTI");
    bench.call(ANN, "EXEC");
    let events = bench.events();
    let command = ["SET", "seat", "taken"].map(Bytes::from).to_vec();
    assert!(events.contains(&Event::WatchBroken {
        client: ANN,
        db: 0,
        key: "seat".into(),
        by: Some(BOB),
        command,
        change: "set"
    }));
    assert_eq!(
        events.last(),
        Some(&Event::TransactionEnded { client: ANN, outcome: TransactionOutcome::WatchBroken })
    );
}

#[test]
fn deadlines_pass_in_their_own_order_however_far_the_clock_jumps() {
    let mut bench = Bench::start();
    bench.call(ANN, "SET late v PX 3000");
    bench.call(ANN, "SET early v PX 1000");
    bench.call(BOB, "BLPOP inbox 2");
    assert_eq!(bench.server.next_deadline(), Some(1000));
    bench.events();
    bench.server.set_time(60_000);
    bench.run(u64::MAX);
    let expired = |key: &str| Event::KeyChanged {
        by: None,
        db: 0,
        key: key.into(),
        change: "expired",
        effect: KeyEffect::Removed,
    };
    assert_eq!(
        bench.events(),
        [
            expired("early"),
            Event::GaveUpWaiting { client: BOB, by: None, awaited: Awaited::Element },
            expired("late")
        ]
    );
}

#[test]
fn there_are_no_events_without_a_listener() {
    let mut bench = Bench::start();
    bench.server.listen(false);
    assert_eq!(bench.call(ANN, "SET k v"), "+OK");
    assert_eq!(bench.outputs, Vec::<Output>::new());
}

#[test]
fn views_get_text_as_text_and_other_bytes_as_escapes() {
    assert_eq!(Bytes::from(&b"\xe4\xbd\xa0\xff\n"[..]).to_string(), r"你\xff\n");
    assert_eq!(Bytes::from("好".repeat(1000)).to_string(), "好".repeat(342) + "…");
}
