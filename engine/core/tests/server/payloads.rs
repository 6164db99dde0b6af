use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use resplay_core::{encode_request, split_words};

use crate::{ANN, Bench};

/// A line for each kind of payload of each version: the command that restores it, and what must then hold.
const SAMPLES: &str = include_str!("payloads-v1.txt");

fn samples() -> impl Iterator<Item = [&'static str; 3]> {
    SAMPLES.lines().map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

#[test]
fn payloads_of_version_1_still_open() {
    assert_eq!(samples().count(), 7);
    for [restore, question, answer] in samples() {
        let mut bench = Bench::start();
        assert_eq!([bench.call(ANN, restore), bench.call(ANN, question)], ["+OK", answer]);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_forged_payload_is_refused_or_harmless(
        sample in 0..7_usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..3),
    ) {
        let [restore, question, _] = samples().nth(sample).unwrap();
        let mut words = split_words(restore.as_bytes()).unwrap();
        let signed = words.pop().unwrap();
        let mut payload = signed[..signed.len() - 8].to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut payload) = byte;
        }
        payload.extend(&sha1_smol::Sha1::from(&payload).digest().bytes()[..8]);
        words.push(payload.into());

        let mut bench = Bench::start();
        bench.server.receive(ANN, &encode_request(&words));
        bench.run(u64::MAX);
        let reply = bench.heard(ANN);
        prop_assert!(reply == "+OK" || reply.starts_with("-ERR"), "{reply}");
        prop_assert!(!bench.call(ANN, question).is_empty());
    }
}
