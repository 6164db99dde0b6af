//! What stands between the server and a person: redis-cli's ways, and transcripts.
//!
//! Like the server, nothing here does I/O or reads a clock.

pub mod cli;
pub mod resp;
pub mod transcript;
