//! What tests need in order to hold Resplay to real Redis: a real server, and a way to play transcripts on it.

pub mod files;
pub mod redis;
mod relay;
pub mod remote;
mod servers;
