//! A stretch of a sorted set, given by ranks, scores or names.

use std::ops::Range;

use super::Order;
use crate::commands::indexes::positions;
use crate::commands::prelude::*;
use crate::error::until_nul;
use crate::number::{parse_float_loosely, parse_integer};
use crate::value::{Scored, SortedSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum By {
    Rank,
    Score,
    Name,
}

pub enum Interval<'a> {
    /// Both are included, and a negative one counts from the far end.
    Ranks(i64, i64),
    Between(Cut<'a>, Cut<'a>),
}

/// A place between members. The flag says that it lies after the members that equal the score or name.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Cut<'a> {
    Bottom,
    Score(f64, bool),
    Name(&'a [u8], bool),
    Top,
}

impl<'a> Cut<'a> {
    fn parse(by: By, text: &'a [u8], is_max: bool) -> Option<Self> {
        match (by, text) {
            (By::Score, [b'(', score @ ..]) => Some(Self::Score(parse_float_loosely(score)?, !is_max)),
            (By::Score, score) => Some(Self::Score(parse_float_loosely(score)?, is_max)),
            (_, [b'(', name @ ..]) => Some(Self::Name(name, !is_max)),
            (_, [b'[', name @ ..]) => Some(Self::Name(name, is_max)),
            _ if until_nul(text) == b"-" => Some(Self::Bottom),
            _ if until_nul(text) == b"+" => Some(Self::Top),
            _ => None,
        }
    }

    fn is_above(self, (member, score): &Scored) -> bool {
        match self {
            Self::Bottom => false,
            Self::Score(..) => Self::Score(*score, false) < self,
            Self::Name(..) => Cut::Name(member, false) < self,
            Self::Top => true,
        }
    }
}

impl<'a> Interval<'a> {
    pub fn parse(by: By, min: &'a [u8], max: &'a [u8]) -> Result<Self> {
        let between = || Some(Self::Between(Cut::parse(by, min, false)?, Cut::parse(by, max, true)?));
        let ranks = || Some(Self::Ranks(parse_integer(min)?, parse_integer(max)?));
        match by {
            By::Rank => ranks().ok_or(Error::NOT_INTEGER),
            By::Score => between().ok_or(Error::new("ERR min or max is not a float")),
            By::Name => between().ok_or(Error::new("ERR min or max not valid string range item")),
        }
    }

    /// The members inside, as places counted in `order`, without the first `skip`.
    pub fn places(&self, set: &SortedSet, order: Order, skip: usize) -> Range<usize> {
        let len = set.len();
        let Range { start, end } = match *self {
            Self::Ranks(first, last) => positions(first, last, len),
            Self::Between(min, max)
                if min >= max || !max.is_above(set.at(0)) || min.is_above(set.at(len - 1)) =>
            {
                0..0
            }
            Self::Between(min, max) if set.is_compact() && !matches!(min, Cut::Score(..)) => {
                return walk(set, min, max, order, skip);
            }
            Self::Between(min, max) => {
                let [start, end] = [min, max].map(|cut| set.partition_point(|member| cut.is_above(member)));
                order.ranks(start..end, len)
            }
        };
        start.saturating_add(skip).min(end)..end
    }
}

/// Goes member by member, as Redis does in a listpack. That shows when names are asked for although the
/// scores differ, so that the names are not in order.
fn walk(set: &SortedSet, min: Cut, max: Cut, order: Order, skip: usize) -> Range<usize> {
    let member = |place| set.at(order.ranks(place..place + 1, set.len()).start);
    let (near, far) = if order == Order::Rising { (min, max) } else { (max, min) };
    let first_past = |cut: Cut, from: usize| {
        let is_past = |&place: &usize| cut.is_above(member(place)) == (order == Order::Falling);
        (from..set.len()).find(is_past).unwrap_or(set.len())
    };
    let first = first_past(near, 0);
    if first_past(far, first) == first {
        return 0..0;
    }
    let start = first.saturating_add(skip).min(set.len());
    start..first_past(far, start)
}
