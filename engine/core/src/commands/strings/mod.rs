//! Strings.

pub mod conditions;
pub mod counters;
pub mod lcs;
mod lifetime;
pub mod ranges;
pub mod read;
pub mod write;
