//! Hands the target that FUZZ_TARGET names to libFuzzer. It first writes `corpus/` and `dictionary` into the current folder.

#![no_main]

use std::fs;
use std::sync::LazyLock;

use resplay_fuzz::{TARGETS, Target, dictionary, with_edges};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

fn prepare() -> std::io::Result<()> {
    fs::create_dir_all("corpus")?;
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed)?;
    }
    let entry = |word: &String| {
        format!("\"{}\"\n", word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>())
    };
    fs::write("dictionary", dictionary(TARGET.name).iter().map(entry).collect::<String>())
}

libfuzzer_sys::fuzz_target!(init: prepare().expect("the folder can be written"), |input: &[u8]| (TARGET.run)(input));

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let changed = if rng.bool() { with_edges(&buffer[..size], &mut rng) } else { Vec::new() };
    if changed.is_empty() || changed.len() > most || changed == buffer[..size] {
        return libfuzzer_sys::fuzzer_mutate(buffer, size, most);
    }
    buffer[..changed.len()].copy_from_slice(&changed);
    changed.len()
});
