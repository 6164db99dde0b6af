//! The schedules that the race explorer shows, played on real Redis.

use resplay_lab::race::{Act, Ending, Trace, Turn};
use resplay_lab::transcript::race::Race;
use resplay_lab::transcript::{Printed, Transcript, Unstated};
use resplay_tests::remote::play_on_redis;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples");

/// The condition's `db`, in Lua.
fn database_after(story: &Trace) -> String {
    let is_read = |turn: &&Turn| matches!(&turn.act, Act::Database { words } if words[0].is("db.get"));
    let rows = story.turns.last().unwrap().rows.iter().map(|(key, value)| format!("['{key}'] = '{value}', "));
    let (reads, rows) = (story.turns.iter().filter(is_read).count(), rows.collect::<String>());
    format!("local db = {{reads = {reads}, get = function(key) return ({{{rows}}})[key] or false end}}")
}

/// Plays the story, and then asks the condition and reads every key. Both servers must give the same replies.
fn replay(race: &Race, story: &Trace) -> Vec<Printed> {
    let steps = story.transcript.strip_prefix(&race.to_string()).unwrap();
    let mut text = format!("{steps}judge> DBSIZE\n");
    for key in &story.turns.last().unwrap().servers[0].keys {
        text += &match key.kind {
            "string" => format!("judge> GET {}\n", key.name),
            _ => format!("judge> SORT {} ALPHA\n", key.name),
        };
    }
    let condition = format!("{}\n{}", database_after(story), race.condition);
    text += &format!("@file holds.lua\n{condition}\n@end\njudge> redis-cli --eval holds.lua\n");
    let transcript = Transcript::parse(&text).unwrap();
    let heard = play_on_redis(&transcript).unwrap();
    let recorded = Transcript::parse(&transcript.rewrite(&heard)).unwrap();
    assert_eq!(recorded.compare(&recorded.play_here().unwrap(), Unstated::Nothing), [], "{text}");
    heard
}

#[test]
fn each_examples_schedule_ends_the_same_way_on_redis() {
    let mut endings = Vec::new();
    let entries = std::fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    for file in entries.filter(|path| path.is_file()) {
        let transcript = Transcript::parse(&std::fs::read_to_string(file).unwrap()).unwrap();
        // Real servers cannot be made to take deliveries one at a time.
        for race in transcript.races().filter(|race| race.servers.is_none()) {
            let search = race.search().unwrap();
            let story = Trace::of(race, search.shortest_bad().or(search.most_mixed_good()).unwrap()).unwrap();
            let heard = replay(race, &story);
            let verdict = if story.ending == Some(Ending::Holds) { "(integer) 1" } else { "(nil)" };
            assert_eq!(heard.last().unwrap()["judge"], [verdict], "{race}");
            endings.extend(story.ending);
        }
    }
    assert!([Ending::Holds, Ending::Broken, Ending::Hung].iter().all(|ending| endings.contains(ending)));
}
