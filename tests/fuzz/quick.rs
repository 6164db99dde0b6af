//! Gives each target every input that once broke it, and a few seeded changes to its seeds.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use fastrand::Rng;
use libtest_mimic::{Arguments, Failed, Trial};
use resplay_fuzz::{TARGETS, Target, dictionary, with_edges};

const CASES: usize = 200;

fn main() {
    let mut trials: Vec<Trial> =
        TARGETS.iter().map(|target| Trial::test(target.name, || try_changed_seeds(target))).collect();
    let faults = Path::new(env!("CARGO_MANIFEST_DIR")).join("faults");
    for entry in fs::read_dir(faults).expect("the folder is there") {
        let path = entry.expect("the folder can be read").path();
        let name = path.file_name().expect("it is a file").to_string_lossy().into_owned();
        let target = TARGETS.iter().find(|target| name.split('-').next() == Some(target.name));
        let target = target.expect("the name of a fault starts with its target's");
        trials.push(Trial::test(name, move || attempt(target, &fs::read(path)?)));
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn try_changed_seeds(target: &Target) -> Result<(), Failed> {
    let (seeds, words, mut rng) = ((target.seeds)(), dictionary(target.name), Rng::with_seed(1));
    let cases = std::env::var("CASES").map_or(Ok(CASES), |cases| cases.parse())?;
    (0..cases).try_for_each(|_| {
        let mut input = with_edges(rng.choice(&seeds).ok_or("there is no seed")?, &mut rng);
        for _ in 0..rng.usize(..4) {
            let start = rng.usize(..=input.len());
            let end = input.len().min(start + rng.usize(..3));
            let patch = match rng.u8(..3) {
                0 => vec![rng.u8(..)],
                1 => words[rng.usize(..words.len())].clone().into(),
                _ => Vec::new(),
            };
            input.splice(start..end, patch);
        }
        attempt(target, &input)
    })
}

fn attempt(target: &Target, input: &[u8]) -> Result<(), Failed> {
    catch_unwind(|| (target.run)(input))
        .map_err(|_| format!("The input was b\"{}\"", input.escape_ascii()).into())
}
