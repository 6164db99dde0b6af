//! Unions, intersections and differences of sorted sets. A plain set may take part, with 1 for every score.

use std::cmp::Ordering;

use super::store;
use crate::commands::prelude::*;
use crate::commands::sets::algebra::Operation::{self, Difference, Intersection, Union};
use crate::commands::sets::algebra::read_limit;
use crate::number::parse_float;
use crate::shared::SharedDict;
use crate::value::{Scored, SortedSet, Value};

const LISTING: &str =
    "numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX|COUNT>] [WITHSCORES]";
const STORING: &str =
    "destination numkeys key [key ...] [WEIGHTS weight [weight ...]] [AGGREGATE <SUM|MIN|MAX|COUNT>]";

pub const COMMANDS: &[Command] = &[
    Command::new("zunion", -3, "readonly", |ctx, args| combine(ctx, args, Union, None))
        .counted_keys(1, 1)
        .help(LISTING, "Lists the members that are in any of the sorted sets, with their scores combined."),
    Command::new("zinter", -3, "readonly", |ctx, args| combine(ctx, args, Intersection, None))
        .counted_keys(1, 1)
        .help(LISTING, "Lists the members that are in all of the sorted sets, with their scores combined."),
    Command::new("zdiff", -3, "readonly", |ctx, args| combine(ctx, args, Difference, None))
        .counted_keys(1, 1)
        .help(
            "numkeys key [key ...] [WITHSCORES]",
            "Lists the members of the first sorted set that are in none of the others.",
        ),
    Command::new("zunionstore", -4, "write denyoom", |ctx, args| combine_into(ctx, args, Union))
        .key()
        .counted_keys(2, 1)
        .help(STORING, "Saves what ZUNION would list as a sorted set."),
    Command::new("zinterstore", -4, "write denyoom", |ctx, args| combine_into(ctx, args, Intersection))
        .key()
        .counted_keys(2, 1)
        .help(STORING, "Saves what ZINTER would list as a sorted set."),
    Command::new("zdiffstore", -4, "write denyoom", |ctx, args| combine_into(ctx, args, Difference))
        .key()
        .counted_keys(2, 1)
        .help("destination numkeys key [key ...]", "Saves what ZDIFF would list as a sorted set."),
    Command::new("zintercard", -3, "readonly", zintercard).counted_keys(1, 1).help(
        "numkeys key [key ...] [LIMIT limit]",
        "Counts the members that are in all of the sorted sets.",
    ),
];

struct Input {
    /// A set or a sorted set, unless the key is missing.
    value: Option<Value>,
    weight: f64,
}

impl Input {
    fn len(&self) -> usize {
        match &self.value {
            Some(Value::Set(set)) => set.len(),
            Some(Value::SortedSet(set)) => set.len(),
            _ => 0,
        }
    }

    fn score(&self, member: &[u8]) -> Option<f64> {
        match &self.value {
            Some(Value::Set(set)) => set.contains(member).then_some(1.0),
            Some(Value::SortedSet(set)) => set.score(member),
            _ => None,
        }
    }

    fn members(&self) -> impl Iterator<Item = (&Bytes, f64)> {
        (0..self.len()).filter_map(|at| match &self.value {
            Some(Value::Set(set)) => Some((set.at(at), 1.0)),
            Some(Value::SortedSet(set)) => Some(set.scores().at(at)).map(|(member, score)| (member, *score)),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Aggregate {
    Sum,
    Min,
    Max,
    Count,
}

impl Aggregate {
    fn weigh(self, input: &Input, score: f64) -> f64 {
        if self == Self::Count { input.weight } else { input.weight * score }
    }

    fn merge(self, total: f64, score: f64) -> f64 {
        match self {
            Self::Sum | Self::Count => zero_if_nan(total + score),
            Self::Min if score < total => score,
            Self::Max if score > total => score,
            Self::Min | Self::Max => total,
        }
    }
}

fn zero_if_nan(score: f64) -> f64 {
    if score.is_nan() { 0.0 } else { score }
}

/// Reads `numkeys key ...`, and pays for going through the keys. Types are checked before any option is.
fn read_inputs(ctx: &mut Context, args: &mut Args, operation: Operation) -> Result<Vec<Input>> {
    let count = args.integer()?;
    if count < 1 {
        return Err(format!("ERR at least 1 input key is needed for '{}' command", args.command.name).into());
    }
    let mut inputs = Vec::new();
    for key in args.take(count.try_into().unwrap_or(usize::MAX))? {
        let value = ctx.read_entry(key).map(|entry| entry.value.clone());
        if !matches!(value, None | Some(Value::Set(_) | Value::SortedSet(_))) {
            return Err(Error::WRONG_TYPE);
        }
        inputs.push(Input { value, weight: 1.0 });
    }
    ctx.charge(operation.cost(inputs.iter().map(Input::len))?);
    Ok(inputs)
}

fn combine_into(ctx: &mut Context, mut args: Args, operation: Operation) -> Result<Reply> {
    let destination = args.next()?;
    combine(ctx, args, operation, Some(destination))
}

fn combine(
    ctx: &mut Context,
    mut args: Args,
    operation: Operation,
    destination: Option<&Bytes>,
) -> Result<Reply> {
    use Aggregate::{Count, Max, Min, Sum};
    let mut inputs = read_inputs(ctx, &mut args, operation)?;
    let (mut aggregate, mut with_scores) = (Sum, false);
    while !args.is_empty() {
        if operation != Difference && args.keyword("WEIGHTS") {
            for (weight, input) in args.take(inputs.len())?.iter().zip(&mut inputs) {
                input.weight = parse_float(weight).ok_or(Error::new("ERR weight value is not a float"))?;
            }
        } else if operation != Difference && args.keyword("AGGREGATE") {
            let choices = [("SUM", Sum), ("MIN", Min), ("MAX", Max), ("COUNT", Count)];
            aggregate = args.choice(&choices).ok_or(Error::SYNTAX)?;
        } else if destination.is_none() && args.keyword("WITHSCORES") {
            with_scores = true;
        } else {
            return Err(Error::SYNTAX);
        }
    }
    if operation != Difference {
        // Redis starts with the smallest, and a sum of floats depends on its order.
        inputs.sort_by_key(Input::len);
    }
    let mut members = match operation {
        Union => union(&inputs, aggregate),
        Intersection => intersection(&inputs, aggregate).collect(),
        Difference => difference(&inputs),
    };
    members.sort_unstable_by(|a, b| (a.1, &a.0).partial_cmp(&(b.1, &b.0)).unwrap_or(Ordering::Equal));
    Ok(match destination {
        Some(destination) => {
            store(ctx, destination, SortedSet::from_members(members, ctx.config()), args.command.name, 1)
        }
        None => Reply::pairs_if(with_scores, members.into_iter()),
    })
}

fn zintercard(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let mut inputs = read_inputs(ctx, &mut args, Intersection)?;
    let limit = read_limit(args)?;
    inputs.sort_by_key(Input::len);
    Ok(intersection(&inputs, Aggregate::Count).take(limit).count().into())
}

fn union(inputs: &[Input], aggregate: Aggregate) -> Vec<Scored> {
    let mut totals = SharedDict::default();
    for input in inputs {
        for (member, score) in input.members() {
            let score = zero_if_nan(aggregate.weigh(input, score));
            match totals.get_mut(member) {
                Some(total) => *total = aggregate.merge(*total, score),
                None => _ = totals.insert(member, score),
            }
        }
    }
    listed(&totals)
}

fn listed(scores: &SharedDict<f64>) -> Vec<Scored> {
    scores.iter().map(|(member, score)| (member.clone(), *score)).collect()
}

fn intersection(inputs: &[Input], aggregate: Aggregate) -> impl Iterator<Item = Scored> {
    let (first, others) = (&inputs[0], &inputs[1..]);
    first.members().filter_map(move |(member, score)| {
        let total = others.iter().try_fold(zero_if_nan(aggregate.weigh(first, score)), |total, input| {
            Some(aggregate.merge(total, aggregate.weigh(input, input.score(member)?)))
        });
        Some((member.clone(), total?))
    })
}

fn difference(inputs: &[Input]) -> Vec<Scored> {
    let mut kept = SharedDict::default();
    inputs[0].members().for_each(|(member, score)| _ = kept.insert(member, score));
    for input in &inputs[1..] {
        if input.len() < kept.len() {
            input.members().for_each(|(member, _)| _ = kept.swap_remove(member));
        } else {
            for place in (0..kept.len()).rev() {
                let member = kept.at(place).0.clone();
                if input.score(&member).is_some() {
                    kept.swap_remove(&member);
                }
            }
        }
    }
    listed(&kept)
}
