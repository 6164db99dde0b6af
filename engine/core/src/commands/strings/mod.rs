//! Strings.

pub mod conditions;
pub mod counters;
mod lifetime;
pub mod ranges;
pub mod read;
pub mod write;
