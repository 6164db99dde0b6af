//! Picking elements by chance, for SRANDMEMBER, SPOP, HRANDFIELD and ZRANDMEMBER.

use super::prelude::*;
use crate::random::Random;
use crate::{Dict, limits};

#[derive(Clone, Copy)]
pub struct Sample {
    /// A negative count allows repeats.
    count: i64,
    /// Whether each element comes with its value or score.
    pub is_paired: bool,
}

impl Sample {
    /// Reads `[count [paired]]`. Without a count, the reply is one element and not an array.
    pub fn read(mut args: Args, paired: Option<&str>) -> Result<Option<Self>> {
        if args.is_empty() {
            return Ok(None);
        }
        if paired.is_none() && args.unread().len() > 1 {
            return Err(Error::SYNTAX);
        }
        let count = args.bounded(-i64::MAX..=i64::MAX)?;
        let is_paired = paired.is_some_and(|word| args.keyword(word));
        args.finish()?;
        if is_paired && count.abs() > i64::MAX / 2 {
            return Err(Error::new("ERR value is out of range"));
        }
        Ok(Some(Self { count, is_paired }))
    }

    /// Positions in a collection of `len` elements, which must not be empty.
    pub fn positions(self, len: usize, random: &mut Random) -> Result<Vec<usize>> {
        let count = usize::try_from(self.count.unsigned_abs()).unwrap_or(usize::MAX);
        if self.count >= 0 {
            return Ok(distinct_positions(count, len, random));
        }
        let limit = limits::GENERATED_ELEMENTS / if self.is_paired { 2 } else { 1 };
        if count > limit {
            return Err(format!("ERR the count exceeds Resplay's limit of {limit}").into());
        }
        Ok((0..count).map(|_| random.below(len)).collect())
    }

    pub fn reply(self, picked: impl Iterator<Item = (impl Into<Reply>, impl Into<Reply>)>) -> Reply {
        Reply::pairs_if(self.is_paired, picked)
    }
}

/// Up to `count` different positions below `len`. Asked for all of them, it gives them in order.
pub fn distinct_positions(count: usize, len: usize, random: &mut Random) -> Vec<usize> {
    if count >= len {
        return (0..len).collect();
    }
    // The first steps of a shuffle. Only the places that it disturbs are stored, so `len` costs nothing.
    let mut moved = Dict::default();
    let draw = |drawn| {
        let place = drawn + random.below(len - drawn);
        let displaced = moved.get(&drawn).copied().unwrap_or(drawn);
        moved.insert(place, displaced).unwrap_or(place)
    };
    (0..count).map(draw).collect()
}
