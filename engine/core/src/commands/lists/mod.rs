//! Lists.

pub mod ends;
pub mod positions;
