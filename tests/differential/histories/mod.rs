//! Random histories of several clients: every reply, message, keyspace notification and effect must agree.

mod agreement;
mod comparison;
mod generator;
mod grammar;
mod logs;
mod replica;
mod snapshots;
mod words;

use std::collections::BTreeMap;
use std::fmt::Write;

use resplay_core::Bytes;
use resplay_tests::redis::Redis;

use crate::effects::Follower;
use crate::setting;
use comparison::{Comparison, Difference};
use generator::Generator;

const CLIENTS: [&str; 3] = ["ann", "bob", "cy"];
/// A run stops after this many kinds of difference.
const REPORTED: usize = 12;

#[derive(Clone, Debug)]
struct Step {
    client: usize,
    words: Vec<Bytes>,
}

impl Step {
    fn new(client: usize, line: &str) -> Self {
        Self { client, words: resplay_core::split_words(line.as_bytes()).unwrap() }
    }

    fn name(&self) -> String {
        self.words[0].to_string().to_lowercase()
    }
}

#[test]
fn random_histories_get_the_same_replies_notifications_and_effects() {
    let redis = Redis::start().unwrap();
    let generator = Generator::new(&redis, std::env::var("GROUPS_TO_PLAY").ok());
    let follower = &mut Follower::of(&redis);
    let (mut seed, mut compared) = (setting("SEED", 0), 0);
    let mut reports = BTreeMap::new();
    while compared < setting("COMMANDS", 20_000) && reports.len() < REPORTED {
        let history = generator.history(seed);
        let (count, difference) = Comparison::play(&redis, follower, &history);
        compared += count;
        if let Some(difference) = difference {
            reports.entry(history[difference.step].name()).or_insert_with(|| {
                let (history, difference) = shrink(&redis, follower, history, difference);
                report(seed, &history, &difference)
            });
        }
        seed += 1;
    }
    println!("compared {compared} commands");
    assert!(reports.is_empty(), "{}", reports.into_values().collect::<String>());
}

/// Drops the steps that the difference does not need.
fn shrink(
    redis: &Redis,
    follower: &mut Follower,
    mut history: Vec<Step>,
    mut difference: Difference,
) -> (Vec<Step>, Difference) {
    history.truncate(difference.step + 1);
    let mut size = history.len() / 2;
    // Replaying a wait for a reply that never comes would take too long.
    while size > 0 && !difference.timed_out {
        let mut at = 0;
        while at + size < history.len() {
            let shorter = [&history[..at], &history[at + size..]].concat();
            match Comparison::play(redis, follower, &shorter)
                .1
                .filter(|found| found.step + 1 == shorter.len())
            {
                Some(found) => (history, difference) = (shorter, found),
                None => at += size,
            }
        }
        size /= 2;
    }
    (history, difference)
}

/// The steps as a transcript, ready to be recorded.
fn report(seed: u64, history: &[Step], difference: &Difference) -> String {
    let quoted = |word: &Bytes| match word.escape_ascii().to_string() {
        plain if !plain.is_empty() && !plain.contains(['\\', ' ']) => plain,
        escaped => format!("\"{escaped}\""),
    };
    let mut text = format!("\n# SEED={seed}\n");
    for step in history {
        writeln!(
            text,
            "{}> {}",
            CLIENTS[step.client],
            step.words.iter().map(quoted).collect::<Vec<_>>().join(" ")
        )
        .unwrap();
    }
    let shown = |bytes: &[u8]| {
        bytes.escape_ascii().to_string().replace("\\r\\n", " ").chars().take(900).collect::<String>()
    };
    let Difference { heard_by, real, ours, .. } = difference;
    text + &format!("# what {heard_by} heard\n# Redis: {}\n# ours:  {}\n", shown(real), shown(ours))
}
