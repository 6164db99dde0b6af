//! Unions, intersections and differences of sets.
//!
//! Each builds its result the way Redis does, because the way decides the result's encoding and order.

use crate::commands::prelude::*;
use crate::config::Config;
use crate::limits::COMBINED_MEMBERS;
use crate::value::{Set, SetEncoding};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Union,
    Intersection,
    Difference,
}

impl Operation {
    /// About how many members it looks at, given the size of each input.
    pub fn cost(self, sizes: impl ExactSizeIterator<Item = usize>) -> Result<usize> {
        let members = match self {
            Self::Intersection => sizes.len().saturating_mul(sizes.min().unwrap_or(0)),
            Self::Union | Self::Difference => sizes.fold(0, usize::saturating_add),
        };
        if members > COMBINED_MEMBERS {
            return Err(format!("ERR the inputs exceed Resplay's limit of {COMBINED_MEMBERS} members").into());
        }
        Ok(members)
    }
}

pub fn list(ctx: &mut Context, mut args: Args, operation: Operation) -> Result<Reply> {
    with_sets(ctx, args.rest(), operation, |sets, config| {
        // Redis sorts a union or a difference of intsets, and promises no order otherwise.
        let are_intsets = sets.iter().all(|set| set.is_encoded_as(SetEncoding::Intset));
        let encoding = if are_intsets { SetEncoding::Intset } else { SetEncoding::Hashtable };
        match operation {
            Operation::Union => Reply::set(union(sets, encoding, config).members()),
            Operation::Intersection => Reply::set(intersection(sets)),
            Operation::Difference => Reply::set(difference(sets, encoding, config).members()),
        }
    })
}

pub fn store(ctx: &mut Context, mut args: Args, operation: Operation) -> Result<Reply> {
    let destination = args.next()?;
    let result = with_sets(ctx, args.rest(), operation, |sets, config| match operation {
        Operation::Union => union(sets, SetEncoding::Intset, config),
        Operation::Difference => difference(sets, SetEncoding::Intset, config),
        Operation::Intersection => {
            let mut result = Set::from_members(SetEncoding::Listpack, intersection(sets), config);
            result.prefer_intset(config);
            result
        }
    })?;
    let len = result.len();
    ctx.store_result(destination, result, args.command.name, 1);
    Ok(len.into())
}

pub fn sintercard(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let count = args.count(1, Error::NUMKEYS_TOO_SMALL)?;
    let keys = args.take(count).or(Err(Error::NUMKEYS_TOO_LARGE))?;
    let limit = read_limit(args)?;
    with_sets(ctx, keys, Operation::Intersection, |sets, _| intersection(sets).take(limit).count().into())
}

/// Reads `[LIMIT limit]`, where 0 means none.
pub fn read_limit(mut args: Args) -> Result<usize> {
    let mut limit = 0;
    while args.keyword("LIMIT") {
        limit = args.count(0, Error::new("ERR LIMIT can't be negative"))?;
    }
    args.finish()?;
    Ok(if limit == 0 { usize::MAX } else { limit })
}

/// Reads the keys, pays for going through them, and hands them to `work`. A missing key is an empty set.
fn with_sets<T>(
    ctx: &mut Context,
    keys: &[Bytes],
    operation: Operation,
    work: impl FnOnce(&[&Set], &Config) -> T,
) -> Result<T> {
    let sizes = ctx.read_all(keys)?.into_iter().map(|set| set.map_or(0, Set::len));
    let cost = operation.cost(sizes)?;
    ctx.charge(cost);
    let empty = Set::default();
    let sets: Result<Vec<_>> = keys.iter().map(|key| Ok(ctx.peek(key)?.unwrap_or(&empty))).collect();
    Ok(work(&sets?, ctx.config()))
}

fn union(sets: &[&Set], encoding: SetEncoding, config: &Config) -> Set {
    Set::from_members(encoding, sets.iter().flat_map(|set| set.members()), config)
}

/// In the order of the smallest set.
fn intersection<'a>(sets: &[&'a Set]) -> impl Iterator<Item = &'a Bytes> {
    let smallest = sets.iter().copied().min_by_key(|set| set.len());
    let members = smallest.into_iter().flat_map(Set::members);
    members.filter(|member| sets.iter().all(|set| set.contains(member)))
}

fn difference(sets: &[&Set], encoding: SetEncoding, config: &Config) -> Set {
    let [first, others @ ..] = sets else { return Set::default() };
    let others: Vec<_> = others.iter().filter(|set| set.len() > 0).collect();
    let lookups = (others.len() as u64 + 1) * first.len() as u64;
    if lookups / 2 <= sets.iter().map(|set| set.len() as u64).sum() {
        let kept = first.members().filter(|member| !others.iter().any(|set| set.contains(member)));
        return Set::from_members(encoding, kept, config);
    }
    let mut result = Set::from_members(encoding, first.members(), config);
    for member in others.iter().flat_map(|set| set.members()) {
        result.remove(member);
    }
    result
}
