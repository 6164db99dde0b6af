//! SORT: the elements of a list, set or sorted set in order, joined with other keys through patterns.

use std::cmp::Ordering;

use crate::commands::prelude::*;
use crate::commands::quicksort::quicksort;
use crate::error::until_nul;
use crate::limits;
use crate::number::parse_float;
use crate::server::context::Origin;
use crate::table::Flags;
use crate::value::{List, SortedSet, Text, Value};

pub const COMMANDS: &[Command] = &[
    Command::new("sort", -2, "write denyoom", sort).key().found_keys(destination).help(
        "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA] [STORE destination]",
        "Sorts the elements of a list, set or sorted set, and can store the result as a list.",
    ),
    Command::new("sort_ro", -2, "readonly", sort).key().found_keys(|_| Some(Vec::new())).help(
        "key [BY pattern] [LIMIT offset count] [GET pattern [GET pattern ...]] [ASC|DESC] [ALPHA]",
        "Sorts the elements of a list, set or sorted set, and never writes.",
    ),
];

/// The position of the key after the last STORE.
fn destination(argv: &[Bytes]) -> Option<Vec<usize>> {
    let (mut at, mut found) = (2, None);
    while let [word, _, ..] = argv.get(at..).unwrap_or_default() {
        if word.is("STORE") {
            found = Some(at + 1);
        }
        at += if word.is("LIMIT") { 3 } else { 1 + usize::from(word.is("BY") || word.is("GET")) };
    }
    Some(Vec::from_iter(found))
}

#[derive(Default)]
struct Options<'a> {
    by: Option<&'a Bytes>,
    /// Asked for by a BY pattern with no star.
    is_unsorted: bool,
    offset: usize,
    count: Option<usize>,
    gets: Vec<&'a Bytes>,
    is_descending: bool,
    is_alphabetic: bool,
    store: Option<&'a Bytes>,
}

impl<'a> Options<'a> {
    fn read(mut args: Args<'a>) -> Result<Self> {
        let mut options = Self::default();
        let size = |number: i64| (number >= 0).then(|| usize::try_from(number).unwrap_or(usize::MAX));
        while !args.is_empty() {
            if let Some(is_descending) = args.choice(&[("ASC", false), ("DESC", true)]) {
                options.is_descending = is_descending;
            } else if args.keyword("ALPHA") {
                options.is_alphabetic = true;
            } else if args.unread().len() > 2 && args.keyword("LIMIT") {
                (options.offset, options.count) = (size(args.integer()?).unwrap_or(0), size(args.integer()?));
            } else if args.keyword("BY") {
                options.is_unsorted |= !until_nul(options.by.insert(args.next()?)).contains(&b'*');
            } else if args.keyword("GET") {
                options.gets.push(args.next()?);
            } else if args.command.flags.contains(Flags::WRITE) && args.keyword("STORE") {
                options.store = Some(args.next()?);
            } else {
                return Err(Error::SYNTAX);
            }
        }
        Ok(options)
    }
}

/// Follows patterns to other keys, and keeps count of the bytes that this touches.
#[derive(Default)]
struct Lookups {
    bytes: usize,
}

impl Lookups {
    /// `#` is the element itself. Otherwise it replaces the first star, and `->field` reaches into a hash.
    fn follow(&mut self, ctx: &mut Context, pattern: &Bytes, element: &Bytes) -> Result<Option<Bytes>> {
        let found = look_up(ctx, pattern, element);
        let bytes = pattern.len() + element.len() + found.as_ref().map_or(0, |value| value.len());
        ctx.charge_bytes(bytes + 64);
        self.bytes += bytes;
        limits::check_visited_bytes(self.bytes).and(Ok(found))
    }
}

fn look_up(ctx: &mut Context, pattern: &Bytes, element: &Bytes) -> Option<Bytes> {
    let visible = until_nul(pattern);
    if visible == b"#" {
        return Some(element.clone());
    }
    let star = visible.iter().position(|&byte| byte == b'*')?;
    let arrow = (star + 1..visible.len().saturating_sub(2)).find(|&at| visible[at..].starts_with(b"->"));
    let key = [&pattern[..star], element, &pattern[star + 1..arrow.unwrap_or(pattern.len())]].concat();
    match (&ctx.read_entry(&key.into())?.value, arrow) {
        (Value::Text(text), None) => Some(Text::to_bytes(text)),
        (Value::Hash(hash), Some(arrow)) => hash.get(&pattern[arrow + 2..]).cloned(),
        _ => None,
    }
}

fn sort(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let mut options = Options::read(args)?;
    let mut lookups = Lookups::default();
    let mut elements = elements(ctx, key, &mut options)?;
    if !options.is_unsorted {
        elements = sorted(ctx, elements, &options, &mut lookups)?;
    }
    let chosen = elements.iter().skip(options.offset).take(options.count.unwrap_or(usize::MAX));
    if chosen.len().saturating_mul(options.gets.len()) > limits::GENERATED_ELEMENTS {
        let limit = limits::GENERATED_ELEMENTS;
        return Err(format!("ERR the result exceeds Resplay's limit of {limit} elements").into());
    }
    let mut results = Vec::new();
    for element in chosen {
        if options.gets.is_empty() {
            results.push(Some(element.clone()));
        }
        for pattern in &options.gets {
            results.push(lookups.follow(ctx, pattern, element)?);
        }
    }
    let Some(target) = options.store else { return Ok(Reply::array(results)) };
    let len = results.len();
    let list =
        List::from_elements(results.into_iter().map(Option::unwrap_or_default).collect(), ctx.config());
    // Redis counts each element as a change.
    ctx.store_result(target, list, "sortstore", len);
    Ok(len.into())
}

/// In the order that an unsorted reply has.
fn elements(ctx: &mut Context, key: &Bytes, options: &mut Options) -> Result<Vec<Bytes>> {
    let value = ctx.read_entry(key).map(|entry| entry.value.clone());
    let mut elements: Vec<Bytes> = match &value {
        None => Vec::new(),
        Some(Value::List(list)) => list.iter().cloned().collect(),
        Some(Value::Set(set)) => set.members().cloned().collect(),
        Some(Value::SortedSet(set)) => set.iter().map(|(member, _)| member.clone()).collect(),
        Some(_) => return Err(Error::WRONG_TYPE),
    };
    ctx.charge(elements.len());
    match &value {
        // A set's own order may differ on a replica, so Redis lets it reach neither data nor scripts.
        Some(Value::Set(_))
            if options.is_unsorted && (options.store.is_some() || ctx.origin == Origin::Script) =>
        {
            (options.is_unsorted, options.is_alphabetic, options.by) = (false, true, None);
        }
        Some(Value::Set(_)) => {}
        _ if options.is_unsorted && options.is_descending => elements.reverse(),
        _ => {}
    }
    // Sorting leaves a sorted set as a skiplist.
    if matches!(value, Some(Value::SortedSet(set)) if set.is_compact()) {
        ctx.update(key, |set: &mut SortedSet, edit| {
            set.make_room(usize::MAX, edit.config);
            Ok(())
        })?;
    }
    Ok(elements)
}

struct Weighed {
    element: Bytes,
    weight: Option<Bytes>,
    score: f64,
}

fn sorted(
    ctx: &mut Context,
    elements: Vec<Bytes>,
    options: &Options,
    lookups: &mut Lookups,
) -> Result<Vec<Bytes>> {
    let (mut rows, mut all_numbers) = (Vec::with_capacity(elements.len()), true);
    for element in elements {
        let mut weight = match options.by {
            Some(pattern) => lookups.follow(ctx, pattern, &element)?,
            None => Some(element.clone()),
        };
        ctx.charge_bytes(element.len());
        let score =
            weight.as_ref().filter(|_| !options.is_alphabetic).map_or(Some(0.0), |text| parse_float(text));
        all_numbers &= score.is_some();
        // For a reply Redis compares C strings, which end at a NUL. For STORE it compares all the bytes.
        if let Some(text) = weight.as_mut().filter(|text| options.store.is_none() && text.contains(&0)) {
            *text = until_nul(text).into();
        }
        rows.push(Weighed { element, weight, score: score.unwrap_or_default() });
    }
    if !all_numbers {
        return Err(Error::new("ERR One or more scores can't be converted into double"));
    }
    ctx.charge(rows.len() * rows.len().max(1).ilog2() as usize / 4);
    let compare = &|first: &Weighed, second: &Weighed| {
        let order = if options.is_alphabetic {
            first.weight.cmp(&second.weight)
        } else {
            let by_score = first.score.partial_cmp(&second.score).unwrap_or(Ordering::Equal);
            by_score.then_with(|| first.element.cmp(&second.element))
        };
        if options.is_descending { order.reverse() } else { order }
    };
    let is_cut = options.offset > 0 || options.count.is_some_and(|count| count < rows.len());
    if options.by.is_some() && is_cut {
        quicksort(&mut rows, compare);
    } else {
        rows.sort_by(compare);
    }
    Ok(rows.into_iter().map(|row| row.element).collect())
}
