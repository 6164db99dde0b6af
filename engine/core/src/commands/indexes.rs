//! Stretches that are given by their first and last index, where -1 is the last of all.

use std::ops::Range;

/// In a list or a sorted set.
pub fn positions(start: i64, stop: i64, len: usize) -> Range<usize> {
    let len = len as i64;
    let from_head = |index: i64| if index < 0 { index + len } else { index };
    let end = from_head(stop).saturating_add(1).clamp(0, len);
    from_head(start).clamp(0, end) as usize..end as usize
}

/// In a string. Unlike in a list, an end that lies before the first offset still takes that one in.
pub fn span(start: i64, end: i64, len: usize) -> Range<usize> {
    let len = len as i64;
    let from_front = |offset: i64| if offset < 0 { (offset + len).max(0) } else { offset.min(len) };
    let (start, end) = (from_front(start), (from_front(end) + 1).min(len));
    start.min(end) as usize..end as usize
}
