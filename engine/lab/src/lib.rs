//! What stands between the server and a person: terminals, redis-cli's ways, transcripts and replay.
//!
//! Start at [`Lab`], which the page drives. Like the server, nothing here does I/O or reads a clock.

pub mod cli;
pub mod grade;
mod lab;
pub mod race;
pub mod resp;
pub mod transcript;

pub use lab::{
    Change, Entry, Input, Journal, Lab, LabOutput, LabSnapshot, Notice, ReaderSnapshot, RepeatSnapshot, Seek,
    Step, TerminalError, TerminalId, TerminalSnapshot, limits,
};
