//! A server that is written out and read back goes on exactly as one that never was.

use std::collections::BTreeMap;

use resplay_core::{Options, Output, Server, State, encode_request, split_words};
use resplay_tests::files::{read, transcripts_folder, transcripts_in};

const COMMANDS_BETWEEN_IMAGES: usize = 5;
/// It cuts the runaway scripts short.
const FUEL_PER_COMMAND: u64 = 20_000;

fn through_an_image(state: &State) -> State {
    let mut copy: State = borsh::from_slice(&borsh::to_vec(state).unwrap()).unwrap();
    state.key_parts().for_each(|part| copy.add_key_part(&part.unwrap()).unwrap());
    copy
}

fn outputs(server: &mut Server) -> (Vec<Output>, u64) {
    server.run(FUEL_PER_COMMAND);
    let all = std::iter::from_fn(|| server.poll()).filter(|output| !matches!(output, Output::Event(_)));
    (all.collect(), server.fuel_used())
}

/// Only the one that is never copied has a listener, since a page's copy must count alike without one.
#[test]
fn the_commands_of_every_transcript_get_the_same_replies_for_the_same_fuel() {
    let mut images = 0;
    for path in transcripts_in(&transcripts_folder()).unwrap() {
        let options = Options { seed: 7, now: 1_800_000_000_000, script_ceiling: Some(1) };
        let (mut original, mut copy, mut clients) =
            (Server::new(options), Server::new(options), BTreeMap::new());
        original.listen(true);
        let text = read(&path).unwrap();
        let lines =
            text.lines().filter_map(|line| line.split_once("> ").filter(|(name, _)| !name.contains(' ')));
        for (count, (name, line)) in lines.enumerate() {
            let Some(words) = split_words(line.as_bytes()).ok().filter(|words| !words.is_empty()) else {
                continue;
            };
            if count % COMMANDS_BETWEEN_IMAGES == 0
                && let Some(state) = copy.checkpoint()
            {
                copy = Server::resume(through_an_image(&state));
                images += 1;
            }
            if clients.get(name).is_none_or(|&client| original.database_of(client).is_none()) {
                clients.insert(name, original.connect());
                copy.connect();
            }
            for server in [&mut original, &mut copy] {
                server.set_time(options.now + 40 * count as i64);
                server.receive(clients[name], &encode_request(&words));
            }
            assert_eq!(outputs(&mut copy), outputs(&mut original), "{}: {line}", path.display());
        }
    }
    assert!(images > 1000, "only {images} images were made");
}
