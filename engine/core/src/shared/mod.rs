//! Collections whose clones share whatever neither side has changed.
//!
//! A checkpoint or a SAVE is a clone of all the data. With ordinary collections, the next write would copy a
//! whole database or a whole large value. With these it copies a page.

mod dict;
mod index;
mod pages;
mod ranked;
mod sorted;

pub use dict::SharedDict;
pub use ranked::Ranked;
pub use sorted::SortedMap;
