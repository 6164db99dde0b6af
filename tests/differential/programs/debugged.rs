//! Runs random programs in the debugger, with random moves and a look at every frame, and again in the ordinary way.

use fastrand::Rng;
use resplay_core::debugger::{DebugMove, DebugPhase};
use resplay_core::{Activity, Bytes, Event, Options, Output, Server, encode_request};

use super::{grammar::Grammar, program::Program};
use crate::setting;

const MOVES: usize = 150;

/// The reply, and the instructions used.
fn ordinary(mut server: Server, command: &[Bytes]) -> (Vec<u8>, f64) {
    let client = server.connect();
    server.listen(true);
    server.receive(client, &encode_request(command));
    while server.run(u64::MAX) != Activity::Idle {}
    let mut result = (Vec::new(), 0.0);
    while let Some(output) = server.poll() {
        match output {
            Output::Reply { bytes, .. } => result.0 = bytes,
            Output::Event(Event::ScriptEnded { instructions, .. }) => result.1 = instructions as f64,
            _ => {}
        }
    }
    result
}

fn debugged(server: &Server, command: &[Bytes], rng: &mut Rng) -> (Vec<u8>, f64) {
    let mut debugger = server.debug(None, command).unwrap();
    for count in 0.. {
        debugger.make(match rng.u8(..100) {
            _ if count > MOVES => DebugMove::Continue,
            0 => DebugMove::Back,
            1..=3 if count > 20 => DebugMove::Out,
            4..=20 => DebugMove::Over,
            _ => DebugMove::Into,
        });
        while debugger.run(u64::MAX) {}
        let view = debugger.view(0, &[]);
        if view.phase == DebugPhase::Ended {
            assert_eq!(view.instructions_by_line.iter().sum::<f64>(), view.instructions);
            return (debugger.reply().unwrap().to_vec(), view.instructions);
        }
        let opened: Vec<_> = view.variables.into_iter().map(|row| row.path).collect();
        (0..view.stack.len()).for_each(|frame| drop(debugger.view(frame, &opened)));
    }
    unreachable!()
}

#[test]
fn a_debug_run_gives_the_reply_of_an_ordinary_one() {
    let (grammar, first_seed) = (Grammar::load(), setting("SEED", 0));
    let mut widest_gap = 0.0_f64;
    for seed in first_seed..first_seed + setting("PROGRAMS", 96) {
        let source = Program::generate(&grammar, seed).source();
        let command = ["EVAL", &source, "0"].map(Bytes::from);
        let server = Server::new(Options::default());
        let (reply, instructions) = debugged(&server, &command, &mut Rng::with_seed(seed));
        let (expected, usual) = ordinary(server, &command);
        assert_eq!(reply.escape_ascii().to_string(), expected.escape_ascii().to_string(), "SEED={seed}");
        assert!(
            (0.99 * usual..=1.01 * usual).contains(&instructions),
            "SEED={seed}: {instructions} for {usual}"
        );
        widest_gap = widest_gap.max((1.0 - instructions / usual).abs());
    }
    println!("the counts of instructions differ by at most {:.2}%", 100.0 * widest_gap);
}
