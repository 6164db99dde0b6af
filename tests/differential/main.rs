//! Seeded random input, played on real Redis and on our engine. See `docs/testing.md`.

mod effects;
mod histories;
mod printing;
mod programs;
mod protocol;
mod races;
mod scripts;

/// A number from the environment, with which a run is made longer or repeated.
fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name)
        .map_or(default, |value| value.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}
