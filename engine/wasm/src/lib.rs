//! The boundary between the engine and JavaScript. It converts and forwards, and decides nothing.
//!
//! A call that the input makes fail throws a [refusal](host::refusal).

mod check;
mod debugger;
mod embed;
mod engine;
mod grade;
mod guard;
mod heap;
mod host;
mod lab;
mod output;
mod process_race;
mod query;
mod race;
mod reader;
mod snapshot_file;
mod time;
mod transcript;
mod watch;

pub use engine::Engine;
pub use lab::Lab;
pub use output::OutputKind;
