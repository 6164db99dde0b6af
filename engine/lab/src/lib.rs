//! What stands between the server and a person: terminals, redis-cli's ways, transcripts and replay.
//!
//! Start at [`Lab`], which the page drives. Like the server, nothing here does I/O or reads a clock.
//!
//! A module imports only from the rows below its own, which `tests/lab/layers.rs` holds.
//!
//! | Modules | Job |
//! |---|---|
//! | [`check`], [`embed`], [`export`], [`grade`] | What is asked of a transcript |
//! | [`footprint`] | What a transcript would touch on a real Redis |
//! | [`reader`] | Reads sessions and documents as people write them |
//! | [`runner`] | Plays a transcript, on a lab or on a real Redis |
//! | `lab`, [`race`] | Terminals around the servers; the search for schedules that break a condition |
//! | [`transcript`] | The text format. It runs nothing. |
//! | [`network`] | Servers and the links between them |
//! | [`cli`] | redis-cli's ways of reading and printing |
//! | [`resp`], [`snapshots`] | Reads replies; keeps the RDB files that the user has opened |

pub mod check;
pub mod cli;
pub mod embed;
pub mod export;
pub mod footprint;
pub mod grade;
mod lab;
pub mod network;
pub mod race;
pub mod reader;
pub mod resp;
pub mod runner;
pub mod snapshots;
pub mod transcript;

pub use lab::{
    Change, Entry, Input, Journal, Lab, LabOutput, LabSnapshot, Notice, OpenedScript, ReaderSnapshot,
    RepeatSnapshot, ScriptOrigin, Seek, TerminalError, TerminalId, TerminalSnapshot, TimelineStep, limits,
    watch,
};
