//! CONFIG's parameters, defaults and rules against the real server's.

use std::collections::BTreeMap;

use resplay_core::parameters;
use resplay_tests::redis::Redis;

use crate::engine::{Engine, frame, text, text_of};

/// The real server is started with its own values for these.
const PLACE: [&str; 3] = ["bind", "port", "dir"];

/// With a valid value, the real server would listen elsewhere or ask the machine for something.
const ONLY_REFUSALS: [&str; 4] = ["port", "tls-port", "maxclients", "oom-score-adj"];

const REFUSED_EVERYWHERE: [&str; 4] = ["two words", "1.5", "-9223372036854775808", "9223372036854775807"];

const VALUES: &str = "|0|1|-1|+1|01|2|100|300|512|65536|2147483648|99999999999999999999|1k|2KB|3mb|99999999999gb|k|\
                      10%|0%|101%|x%|YES|no|1 2|1 2 3|0 1|1 -1|1  2|1 2 3000|1.50 2|now save|save nosave|default now|\
                      cpu net|KEA|Egx|AKEmnocSTIV|g$lshzxetdnoc|a-b.c|C|{x}|{title}|replica 1mb 2mb 3|master 1 1 1|\
                      normal x 1 1";

fn settings(reply: &[u8]) -> BTreeMap<String, String> {
    let words: Vec<_> = frame(reply).elements().map(text).collect();
    words.chunks(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
}

#[test]
fn parameters_and_defaults_are_those_of_redis() {
    let redis = Redis::start().unwrap();
    let mut real = settings(&redis.connect().unwrap().call(&["CONFIG", "GET", "*"]).unwrap());
    let ours = settings(&Engine::start().call(&["CONFIG", "GET", "*"]));
    for name in PLACE {
        real.insert(name.into(), ours[name].clone());
    }
    assert_eq!(ours, real);
}

#[test]
fn values_are_refused_or_respelt_as_by_redis() {
    let redis = Redis::start().unwrap();
    let (mut real, mut engine) = (redis.connect().unwrap(), Engine::start());
    let mut differences = Vec::new();
    for parameter in parameters::all().iter().filter(|parameter| parameter.name != "bind") {
        let mut values = REFUSED_EVERYWHERE.to_vec();
        if !ONLY_REFUSALS.contains(&parameter.name) {
            values.extend(VALUES.split('|').chain(parameter.rule.split(' ').skip(1)));
        }
        let name = parameter.alias.unwrap_or(parameter.name);
        for value in values {
            // In one transaction with the way back, so that a limit of one byte never gets to act.
            let (set, get) = (["CONFIG", "SET", name, value], ["CONFIG", "GET", parameter.name]);
            let before = settings(&real.call(&get).unwrap())[parameter.name].clone();
            let steps: [&[&str]; 4] = [&["MULTI"], &set, &get, &["CONFIG", "SET", name, &before]];
            for step in steps {
                real.call(step).unwrap();
                engine.call(step);
            }
            let compared = if PLACE.contains(&name) { 1 } else { 2 };
            let outcome = |reply: &[u8]| frame(reply).elements().take(compared).map(text).collect::<Vec<_>>();
            let (ours, theirs) = (outcome(&engine.call(&["EXEC"])), outcome(&real.call(&["EXEC"]).unwrap()));
            if ours != theirs {
                differences.push(format!("{name} {value:?}: {ours:?}, but Redis gives {theirs:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_client_past_maxclients_is_turned_away() {
    let redis = Redis::start().unwrap();
    let (mut real, mut engine) = (redis.connect().unwrap(), Engine::start());
    let limit = ["CONFIG", "SET", "maxclients", "1"];
    assert_eq!(engine.call(&limit), real.call(&limit).unwrap());
    let late = engine.server.connect();
    assert_eq!(text_of(&engine.read(late)), text_of(&redis.connect().unwrap().read_frame().unwrap()));
    engine.server.connect_in(3);
    engine.server.connect_from("127.0.0.1:50000");
    assert_eq!(engine.server.snapshot().clients.len(), 1);
}
