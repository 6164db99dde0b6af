//! MEMORY. Sizes are the ones that `maxmemory` counts: near to Redis's, and the same on every target.

use super::info::human_size;
use crate::commands::help;
use crate::commands::prelude::*;
use crate::server::keyspace::STARTUP_MEMORY;

pub const COMMANDS: &[Command] = &[
    Command::container("memory", "Asks what takes up memory."),
    Command::new("memory|usage", -3, "readonly", usage)
        .keys(2, 2, 1)
        .help("key [SAMPLES count]", "Estimates the bytes that a key and its value take."),
    Command::control("memory|stats", 2, "", stats).help("", "Gives the totals of the memory in use."),
    Command::control("memory|doctor", 2, "", doctor).help("", "Says in words how much memory is in use."),
    Command::new("memory|malloc-stats", 2, "", |_, _| {
        Ok(Reply::Verbatim("Stats not supported for the current allocator".into()))
    })
    .help("", "Says that this allocator keeps no statistics."),
    Command::new("memory|purge", 2, "", |_, _| Ok(Reply::OK))
        .help("", "Does nothing here. Redis hands unused memory back to the system."),
    help::row("memory|help"),
];

/// Every value knows its size, so there is nothing to sample.
fn usage(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let key = args.next()?;
    while args.unread().len() >= 2 && args.keyword("SAMPLES") {
        if args.integer()? < 0 {
            return Err(Error::SYNTAX);
        }
    }
    args.finish()?;
    Ok(ctx.stored_database().get(key).map(|entry| entry.size(key)).into())
}

fn stats(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let state = ctx.state();
    let (keys, dataset) = (state.keyspace.key_count(), state.keyspace.size());
    Ok(Reply::map([
        ("peak.allocated", state.peak_memory().0),
        ("total.allocated", state.used_memory()),
        ("startup.allocated", STARTUP_MEMORY),
        ("overhead.total", STARTUP_MEMORY),
        ("keys.count", keys),
        ("keys.bytes-per-key", dataset / keys.max(1)),
        ("dataset.bytes", dataset),
    ]))
}

fn doctor(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let state = ctx.state();
    let verdict = if state.is_out_of_memory() {
        "That is over the limit, so commands that could add data are refused."
    } else {
        "There is room for more."
    };
    Ok(Reply::Verbatim(format!("Memory in use: {}. {verdict}\n", human_size(state.used_memory())).into()))
}
