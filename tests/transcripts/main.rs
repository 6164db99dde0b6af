//! Plays every transcript in this folder on our engine, as a test named after its file.

use std::path::Path;

use libtest_mimic::{Arguments, Failed, Trial};
use resplay_lab::transcript::{Transcript, Unstated};
use resplay_tests::files::{read, report, transcripts_folder, transcripts_in};

/// One fault tends to spoil the steps after it, so only the first few are worth reading.
const REPORTED: usize = 12;

fn main() {
    let folder = transcripts_folder();
    let files = transcripts_in(&folder).expect("the transcripts can be listed");
    let trials = files.into_iter().map(|path| {
        let name = path.strip_prefix(&folder).unwrap_or(&path).with_extension("");
        Trial::test(name.display().to_string(), move || play(&path))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn play(path: &Path) -> Result<(), Failed> {
    let transcript = Transcript::parse(&read(path)?).map_err(|problem| report(path, &[problem]))?;
    let printed = transcript.play_here().map_err(|problem| report(path, &[problem]))?;
    let problems = transcript.compare(&printed, Unstated::Nothing);
    match problems.len() {
        0 => Ok(()),
        count => {
            Err(format!("{}\nDifferences: {count}", report(path, &problems[..count.min(REPORTED)])).into())
        }
    }
}
