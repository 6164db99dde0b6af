//! Commands that work on a key of any type.

pub mod dump;
pub mod existence;
pub mod expiry;
pub mod object;
pub mod sort;
pub mod transfer;
