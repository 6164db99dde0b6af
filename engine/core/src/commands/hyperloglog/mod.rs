//! HyperLogLog: counting distinct elements, approximately, in a string of at most 12 KB.

mod estimate;
mod sketch;
mod sparse;

use estimate::{REGISTERS, Registers, cardinality, observe};
use sketch::Sketch;

use super::prelude::*;
use crate::server::keyspace::Edit;
use crate::value::Text;
use crate::{Dict, DictSet, limits};

/// What one pass over the registers is charged.
const PASS: usize = REGISTERS / 16;

pub const COMMANDS: &[Command] = &[
    Command::new("pfadd", -2, "write denyoom fast", pfadd)
        .key()
        .help("key [element [element ...]]", "Shows elements to a HyperLogLog, and says whether it changed."),
    Command::new("pfcount", -2, "readonly may_replicate", pfcount).keys(1, -1, 1).help(
        "key [key ...]",
        "Estimates how many distinct elements the HyperLogLogs have seen between them.",
    ),
    Command::new("pfmerge", -2, "write denyoom", pfmerge)
        .keys(1, -1, 1)
        .help("destkey [sourcekey [sourcekey ...]]", "Adds to one HyperLogLog all that others have seen."),
    Command::new("pfdebug", 3, "write denyoom admin", pfdebug)
        .keys(2, 2, 1)
        .help("subcommand key", "Looks inside a HyperLogLog, with ENCODING, DECODE, GETREG or TODENSE."),
    Command::new("pfselftest", 1, "admin", pfselftest)
        .help("", "Checks that a HyperLogLog's two encodings agree, and that its estimate is close."),
];

/// What PFCOUNT would answer, if the string is a HyperLogLog.
pub fn estimate_of(string: &[u8]) -> Option<i64> {
    let sketch = Sketch::new(string).ok()?;
    sketch.cached_count().or_else(|| Some(cardinality(&sketch.registers().ok()?)))
}

fn view(text: Option<&Text>) -> Result<Option<Sketch<&[u8]>>> {
    text.map(|text| Sketch::new(&text[..])).transpose()
}

/// Edits the sketch, which starts empty if the key is missing.
fn edit_sketch<R>(
    ctx: &mut Context,
    key: &Bytes,
    work: impl FnOnce(&mut Sketch<&mut Vec<u8>>, &mut Edit) -> Result<R>,
) -> Result<R> {
    let exists = view(ctx.peek(key)?)?.is_some();
    ctx.upsert(key, |text: &mut Text, edit| {
        if !exists {
            *text = Text::Buffer(sketch::empty());
        }
        work(&mut Sketch::new(text.buffer())?, edit)
    })
}

fn pfadd(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    let len = ctx.peek::<Text>(key)?.map(|text| text.len());
    // Finding a sparse register takes a walk, so none is offered a rank that it has already had.
    let mut offered = Dict::<usize, u8>::default();
    let mut walks = 0;
    let reply = edit_sketch(ctx, key, |sketch, edit| {
        let mut changes = usize::from(len.is_none());
        for (index, rank) in args.rest().iter().map(|element| observe(element)) {
            let highest = offered.entry(index).or_default();
            if rank > *highest {
                *highest = rank;
                walks += usize::from(!sketch.is_dense());
                changes += usize::from(sketch.raise(index, rank, edit.config.hll_sparse_max_bytes)?);
            }
        }
        if changes > 0 {
            sketch.forget_count();
        }
        edit.changed("pfadd", changes);
        Ok((changes > 0).into())
    });
    ctx.charge_bytes(walks.saturating_mul(len.unwrap_or(0) + walks));
    reply
}

/// The highest rank of each register, and whether any of the sketches is dense.
fn union(ctx: &mut Context, keys: &[Bytes]) -> Result<(Registers, bool)> {
    let (mut registers, mut any_dense) = ([0; REGISTERS], false);
    let mut merged = DictSet::default();
    for key in keys {
        if let Some(sketch) = view(ctx.read(key)?)?.filter(|_| merged.insert(key)) {
            sketch.merge_into(&mut registers)?;
            any_dense |= sketch.is_dense();
        }
    }
    ctx.charge(PASS * (merged.len() + 1));
    Ok((registers, any_dense))
}

fn pfcount(ctx: &mut Context, args: Args) -> Result<Reply> {
    let [key] = args.unread() else { return Ok(cardinality(&union(ctx, args.unread())?.0).into()) };
    if let Some(count) = view(ctx.read(key)?)?.map_or(Some(0), |sketch| sketch.cached_count()) {
        return Ok(count.into());
    }
    ctx.charge(PASS);
    // The count is kept in the string, so this read breaks a watch.
    edit_sketch(ctx, key, |sketch, edit| {
        let count = cardinality(&sketch.registers()?);
        sketch.cache_count(count);
        edit.changed_unannounced();
        Ok(count.into())
    })
}

fn pfmerge(ctx: &mut Context, args: Args) -> Result<Reply> {
    let (registers, any_dense) = union(ctx, args.unread())?;
    let raised = registers.iter().enumerate().filter(|(_, rank)| **rank > 0);
    ctx.charge_bytes(if any_dense { REGISTERS } else { raised.clone().count().pow(2) });
    edit_sketch(ctx, &args.unread()[0], |sketch, edit| {
        if any_dense {
            sketch.make_dense()?;
        }
        for (index, &rank) in raised {
            sketch.raise(index, rank, edit.config.hll_sparse_max_bytes)?;
        }
        sketch.forget_count();
        edit.changed("pfadd", 1);
        Ok(Reply::OK)
    })
}

fn pfdebug(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let subcommand = args.next()?;
    if subcommand.is("SIMD") {
        let state = args.choice(&[("ON", "enabled"), ("OFF", "disabled")]);
        return state.map(Reply::status).ok_or(Error::new("ERR Argument must be ON or OFF"));
    }
    let key = args.next()?;
    ctx.charge(PASS);
    let sketch = view(ctx.peek(key)?)?.ok_or(Error::new("ERR The specified key does not exist"))?;
    if subcommand.is("ENCODING") {
        Ok(Reply::status(if sketch.is_dense() { "dense" } else { "sparse" }))
    } else if subcommand.is("DECODE") {
        if sketch.is_dense() {
            return Err(Error::new("ERR HLL encoding is not sparse"));
        }
        let runs = sketch.runs().take(limits::GENERATED_ELEMENTS);
        Ok(runs.map(|run| format!("{run} ")).collect::<String>().trim_end().into())
    } else if subcommand.is("TODENSE") || subcommand.is("GETREG") {
        edit_sketch(ctx, key, |sketch, edit| {
            let was_sparse = sketch.make_dense()?;
            if was_sparse {
                edit.changed_unwatched(None, 1);
            }
            if subcommand.is("TODENSE") {
                return Ok(was_sparse.into());
            }
            Ok(Reply::array(sketch.registers()?.iter().map(|&rank| i64::from(rank))))
        })
    } else {
        Err(Error::quoting("ERR Unknown PFDEBUG subcommand '", subcommand, "'"))
    }
}

fn pfselftest(ctx: &mut Context, _: Args) -> Result<Reply> {
    const ELEMENTS: i64 = 1000;
    ctx.charge(ELEMENTS as usize * 100);
    let fill = |max_sparse_bytes| {
        let mut bytes = sketch::empty();
        let mut sketch = Sketch::new(&mut bytes)?;
        for (index, rank) in (0..ELEMENTS).map(|element| observe(&element.to_le_bytes())) {
            sketch.raise(index, rank, max_sparse_bytes)?;
        }
        sketch.registers()
    };
    let (dense, sparse) = (fill(0)?, fill(u64::MAX)?);
    let passes = dense == sparse && (cardinality(&dense) - ELEMENTS).abs() < ELEMENTS / 20;
    if passes { Ok(Reply::OK) } else { Err(Error::new("TESTFAILED the encodings or the estimate are off")) }
}
