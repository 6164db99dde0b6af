//! The boundary between the engine and JavaScript. It converts and forwards, and decides nothing.

mod engine;
mod host;

pub use engine::{Engine, OutputKind};
