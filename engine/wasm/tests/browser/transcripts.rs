//! The native tests' transcripts again, where sizes have 32 bits and the stack is small.

use include_dir::{Dir, include_dir};
use resplay_lab::transcript::{Problem, Transcript, Unstated};
use wasm_bindgen_test::{console_log, wasm_bindgen_test};

static TRANSCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../tests/transcripts");

#[wasm_bindgen_test]
fn every_transcript_gives_what_redis_gave() {
    let files: Vec<_> = TRANSCRIPTS.find("**/*.redis").unwrap().filter_map(|entry| entry.as_file()).collect();
    assert!(!files.is_empty(), "no transcript was embedded");
    let mut failures = Vec::new();
    for file in files {
        let path = file.path().display();
        // The log is shown only on failure. After a trap, its last line names the transcript.
        console_log!("{path}");
        if let Err(problem) = play(file.contents_utf8().unwrap()) {
            failures.push(format!("{path}: {problem}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Fails with the first difference.
fn play(text: &str) -> Result<(), Problem> {
    let transcript = Transcript::parse(text)?;
    let printed = transcript.play_here()?;
    transcript.compare(&printed, Unstated::Nothing).into_iter().next().map_or(Ok(()), Err)
}
