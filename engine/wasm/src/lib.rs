//! The boundary between the engine and JavaScript. It converts and forwards, and decides nothing.

mod check;
mod debugger;
mod embed;
mod engine;
mod grade;
mod guard;
mod heap;
mod host;
mod keys;
mod lab;
mod output;
mod race;
mod time;
mod transcript;
mod views;

pub use engine::Engine;
pub use lab::Lab;
pub use output::OutputKind;
