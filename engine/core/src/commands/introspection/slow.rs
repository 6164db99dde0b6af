//! SLOWLOG and LATENCY. Durations are counted in work, not measured: see `crate::activity`.

use crate::Dict;
use crate::activity::slow::SlowEntry;
use crate::commands::help;
use crate::commands::prelude::*;
use crate::stats::CommandStats;

const LOG: &str = "admin loading stale";
const LATENCY: &str = "admin noscript loading stale";

pub const COMMANDS: &[Command] = &[
    Command::container("slowlog", "Looks at the commands that took long."),
    Command::control("slowlog|get", -2, LOG, get)
        .help("[count]", "Gives the latest slow commands, newest first."),
    Command::control("slowlog|len", 2, LOG, |ctx, _| Ok(ctx.state().slow.log.len().into()))
        .help("", "Counts the entries of the slow log."),
    Command::control("slowlog|reset", 2, LOG, reset_log).help("", "Empties the slow log."),
    help::row("slowlog|help"),
    Command::container("latency", "Looks at how long commands take."),
    Command::control("latency|latest", 2, LATENCY, latest).help(
        "",
        "Gives the latest and the longest delay of each kind, once `latency-monitor-threshold` is set.",
    ),
    Command::control("latency|history", 3, LATENCY, history).help("event", "Lists the delays of one kind."),
    Command::control("latency|graph", 3, LATENCY, graph)
        .help("event", "Draws the delays of one kind as bars."),
    Command::control("latency|doctor", 2, LATENCY, doctor).help("", "Sums up the delays in words."),
    Command::control("latency|reset", -2, LATENCY, reset_spikes)
        .help("[event [event ...]]", "Forgets the delays of some kinds, or of all."),
    Command::control("latency|histogram", -2, LATENCY, histogram)
        .help("[command [command ...]]", "Counts each command's calls by how long they took."),
    help::row("latency|help"),
];

fn get(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let count = match args.unread().len() {
        0 => 10,
        1 => args.integer_in(-1..=i64::MAX, Error::new("ERR count should be greater than or equal to -1"))?,
        _ => return Err(args.subcommand_error(&ctx.argv[1])),
    };
    let entries = ctx.state().slow.log.iter().take(count.try_into().unwrap_or(usize::MAX));
    Ok(Reply::array(entries.map(|entry| log_entry(entry))))
}

fn log_entry(entry: &SlowEntry) -> Reply {
    Reply::Array(vec![
        entry.id.into(),
        entry.second.into(),
        entry.micros.into(),
        Reply::array(&entry.words),
        Reply::bulk(&entry.client_address),
        Reply::bulk(&entry.client_name),
    ])
}

fn reset_log(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    ctx.slow_commands().clear_log();
    Ok(Reply::OK)
}

fn latest(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    Ok(Reply::array(ctx.state().slow.spikes.iter().filter_map(|(&event, spikes)| {
        let &(second, millis) = spikes.samples.back()?;
        Some(Reply::Array(vec![event.into(), second.into(), millis.into(), spikes.longest.into()]))
    })))
}

fn samples(ctx: &ControlContext, event: &[u8]) -> Vec<(i64, u64)> {
    let spikes = str::from_utf8(event).ok().and_then(|event| ctx.state().slow.spikes.get(event));
    spikes.map_or(Vec::new(), |spikes| spikes.samples.clone().into())
}

fn history(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let samples = samples(ctx, args.next()?).into_iter();
    Ok(Reply::array(samples.map(|(second, millis)| Reply::Array(vec![second.into(), millis.into()]))))
}

fn graph(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let event = args.next()?;
    let samples = samples(ctx, event);
    let longest = samples.iter().map(|&(_, millis)| millis).max();
    let longest =
        longest.ok_or_else(|| Error::quoting("ERR No samples available for event '", event, "'"))?;
    let bars = samples.iter().map(|(second, millis)| {
        let (age, bar) = (ctx.now() / 1000 - second, "#".repeat((millis * 50).div_ceil(longest) as usize));
        format!("{age:>6}s ago {bar} {millis} ms\n")
    });
    Ok(Reply::Verbatim(bars.collect::<String>().into()))
}

fn doctor(ctx: &mut ControlContext, _: Args) -> Result<Reply> {
    let findings = ctx.state().slow.spikes.iter().map(|(event, spikes)| {
        format!(
            "{event}: delays in {} different seconds, the longest of {} ms.\n",
            spikes.samples.len(),
            spikes.longest
        )
    });
    let report = match (findings.collect::<String>(), ctx.config().latency_monitor_threshold) {
        (findings, _) if !findings.is_empty() => findings + "SLOWLOG GET names the commands.\n",
        (_, 0) => {
            "Delays are not being recorded. CONFIG SET latency-monitor-threshold 100 starts that.\n".into()
        }
        (_, threshold) => format!("No command has taken {threshold} ms.\n"),
    };
    Ok(Reply::Verbatim(report.into()))
}

fn reset_spikes(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    let spikes = &mut ctx.slow_commands().spikes;
    let before = spikes.len();
    spikes.retain(|event, _| !args.is_empty() && !args.unread().iter().any(|named| named.is(event)));
    Ok((before - spikes.len()).into())
}

fn histogram(ctx: &mut ControlContext, mut args: Args) -> Result<Reply> {
    let wanted = args.lookups()?;
    let is_wanted = |name: &str| {
        let container = name.split('|').next().unwrap_or_default();
        wanted.is_empty() || wanted.iter().any(|named| named.is(name) || named.is(container))
    };
    let commands = ctx.state().stats.commands.iter();
    let timed = commands.filter(|(name, counters)| !counters.durations.is_empty() && is_wanted(name));
    Ok(Reply::map(timed.map(|(name, counters)| (*name, cumulative_counts(counters)))))
}

fn cumulative_counts(counters: &CommandStats) -> Reply {
    // The last duration that rounds up to a power of two has the count for it.
    let buckets: Dict<_, _> =
        counters.durations.cumulative().map(|(micros, calls)| (micros.next_power_of_two(), calls)).collect();
    let calls = buckets.last().map_or(0, |(_, calls)| *calls);
    Reply::map([("calls", calls.into()), ("histogram_usec", Reply::map(buckets))])
}
