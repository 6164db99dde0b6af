//! Writes real Redis's output into transcripts, or checks that it still agrees with them.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::rc::Rc;
use std::sync::Mutex;
use std::thread;

use resplay_lab::transcript::{Printed, Transcript, Unstated};
use resplay_tests::files::{read, report, transcripts_folder, transcripts_in};
use resplay_tests::remote::play_on_redis;

const USAGE: &str = "Usage: scripts/record [--check] [FILE or FOLDER]...

Plays transcripts (all of tests/transcripts by default) on a real Redis 8.8 and writes its output into them.
With --check it changes nothing, and fails if Redis disagrees with one.";

/// Most of a file's time goes in `@wait`, so more run at once than there are cores.
const AT_ONCE: usize = 4;
/// Real time passes between steps, so on a busy machine a key can expire a step early.
const ATTEMPTS: usize = 3;

fn main() -> ExitCode {
    let (options, mut paths): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if options.iter().any(|option| option != "--check") {
        eprintln!("{USAGE}");
        return ExitCode::from(if options == ["--help"] { 0 } else { 2 });
    }
    if paths.is_empty() {
        paths.push(transcripts_folder().display().to_string());
    }
    let files: Vec<PathBuf> =
        match paths.iter().map(|path| transcripts_in(path.as_ref())).collect::<Result<Vec<_>, _>>() {
            Ok(files) => files.concat(),
            Err(error) => {
                eprintln!("{error}");
                return ExitCode::from(2);
            }
        };
    let failures = count_failures(&files, if options.is_empty() { record } else { check });
    println!("Redis agrees with {} of {} transcripts.", files.len() - failures, files.len());
    ExitCode::from(u8::from(failures > 0 || files.is_empty()))
}

fn count_failures(files: &[PathBuf], job: fn(&Path) -> Result<(), String>) -> usize {
    let queue = Mutex::new(files.iter());
    let next = || queue.lock().expect("no worker panics").next();
    let work = || {
        std::iter::from_fn(next)
            .filter_map(|file| job(file).err())
            .inspect(|failure| eprintln!("{failure}"))
            .count()
    };
    thread::scope(|scope| {
        let workers = [(); AT_ONCE].map(|()| scope.spawn(work));
        workers.into_iter().map(|worker| worker.join().expect("no worker panics")).sum()
    })
}

fn play(path: &Path) -> Result<(Rc<Transcript>, Vec<Printed>), String> {
    let transcript = Transcript::parse(&read(path)?).map_err(|problem| report(path, &[problem]))?;
    let printed = play_on_redis(&transcript).map_err(|problem| report(path, &[problem]))?;
    Ok((transcript, printed))
}

fn check(path: &Path) -> Result<(), String> {
    let attempt = || {
        let (transcript, printed) = play(path)?;
        match &transcript.compare(&printed, Unstated::Nothing)[..] {
            [] => Ok(()),
            problems => Err(report(path, problems)),
        }
    };
    (1..ATTEMPTS).fold(attempt(), |outcome, _| outcome.or_else(|_| attempt()))
}

/// What was written is played once more, which finds the replies that change from run to run.
fn record(path: &Path) -> Result<(), String> {
    let (transcript, printed) = play(path)?;
    if transcript.compare(&printed, Unstated::Nothing).is_empty() {
        return Ok(());
    }
    std::fs::write(path, transcript.rewrite(&printed))
        .map_err(|error| format!("{}: {error}", path.display()))?;
    if let left @ [_, ..] = &transcript.edits(&printed).left[..] {
        return Err(report(path, left));
    }
    println!("Recorded {}", path.display());
    let (transcript, printed) = play(path)?;
    match &transcript.compare(&printed, Unstated::Nothing)[..] {
        [] => Ok(()),
        problems => Err(format!(
            "{}\nThat output changes from run to run. Use `[..]`, `...` or `@any-order`, or leave more time.",
            report(path, problems)
        )),
    }
}
