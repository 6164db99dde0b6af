//! Fuzz targets. Each takes any bytes, and panics if the engine does or if a promise is broken.
//!
//! `quick.rs` gives them a few seeded cases, and `guided.rs` hands one to libFuzzer.

mod commands;
mod edges;
mod probe;
mod scripts;
mod seeds;
mod text;

pub use edges::with_edges;
pub use seeds::dictionary;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Inputs to start from, most of them drawn from the recorded transcripts.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 13] = [
    Target { name: "resp", run: commands::resp, seeds: seeds::resp },
    Target { name: "quoting", run: text::quoting, seeds: seeds::quoting },
    Target { name: "transcript", run: text::transcript, seeds: seeds::transcripts },
    Target { name: "glob", run: commands::glob, seeds: seeds::globs },
    Target { name: "lua", run: scripts::source, seeds: seeds::scripts },
    Target { name: "pattern", run: scripts::pattern, seeds: seeds::patterns },
    Target { name: "cjson", run: scripts::cjson, seeds: seeds::json },
    Target { name: "cmsgpack", run: scripts::cmsgpack, seeds: seeds::msgpack },
    Target { name: "struct", run: scripts::structs, seeds: seeds::structs },
    Target { name: "restore", run: commands::restore, seeds: seeds::payloads },
    Target { name: "snapshot", run: commands::snapshot, seeds: seeds::snapshots },
    Target { name: "log", run: commands::log, seeds: seeds::resp },
    Target { name: "dispatch", run: commands::dispatch, seeds: seeds::histories },
];

/// An input with several parts has one on each line. The last takes the rest, and those that are missing are empty.
fn parts<const COUNT: usize>(input: &[u8]) -> [&[u8]; COUNT] {
    let mut lines = input.splitn(COUNT, |&byte| byte == b'\n');
    std::array::from_fn(|_| lines.next().unwrap_or_default())
}
