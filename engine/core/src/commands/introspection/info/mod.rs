//! INFO, with Redis's sections and fields in Redis's order.
//!
//! A figure that this server cannot know is left out and never made up. `docs/commands.md` lists those.

mod keys;
mod memory;
mod replication;
mod server;
mod stats;

use std::fmt::{Display, Write};

pub use memory::human_size;

use crate::State;
use crate::commands::prelude::*;

pub const COMMANDS: &[Command] = &[Command::control("info", -1, "loading stale", info).help(
    "[section [section ...]]",
    "Gives the server's figures: clients, memory, keys, commands and errors.",
)];

/// The title, whether INFO gives it by default, and what writes it.
type Section = (&'static str, bool, fn(&State, &mut Report));

const SECTIONS: &[Section] = &[
    ("Server", true, server::server),
    ("Clients", true, server::clients),
    ("Memory", true, memory::memory),
    ("Persistence", true, server::persistence),
    ("Threads", true, |_, _| {}),
    ("Stats", true, stats::stats),
    ("Replication", true, replication::replication),
    ("CPU", true, server::cpu),
    ("Hotkeys", true, |_, _| {}),
    ("Modules", true, |_, _| {}),
    ("Commandstats", false, stats::commandstats),
    ("Errorstats", true, stats::errorstats),
    ("Latencystats", false, stats::latencystats),
    ("Cluster", true, |_, report| report.zeros("cluster_enabled")),
    ("Keyspace", true, keys::keyspace),
    ("Keysizes", true, keys::keysizes),
];

#[derive(Default)]
struct Report {
    text: String,
    keys_visited: usize,
}

impl Report {
    fn add(&mut self, fields: &[(&str, &dyn Display)]) {
        for (name, value) in fields {
            self.line(format_args!("{name}:{value}"));
        }
    }

    /// For the counts of what never happens here, such as forks. The names have spaces between them.
    fn zeros(&mut self, names: &str) {
        names.split(' ').for_each(|name| self.add(&[(name, &0)]));
    }

    fn line(&mut self, line: impl Display) {
        _ = write!(self.text, "{line}\r\n");
    }
}

/// A quotient with two decimals.
fn ratio(dividend: u64, divisor: u64) -> String {
    format!("{:.2}", dividend as f64 / divisor.max(1) as f64)
}

fn info(ctx: &mut ControlContext, args: Args) -> Result<Reply> {
    let asks_for = |name| args.unread().iter().any(|word| word.is(name));
    let wants_all = asks_for("all") || asks_for("everything");
    let wants_default = args.is_empty() || asks_for("default");
    let mut report = Report::default();
    for &(title, is_default, write) in SECTIONS {
        if wants_all || (wants_default && is_default) || asks_for(title) {
            if !report.text.is_empty() {
                report.line("");
            }
            report.line(format_args!("# {title}"));
            write(ctx.state(), &mut report);
        }
    }
    ctx.charge(report.keys_visited);
    Ok(Reply::Verbatim(report.text.into()))
}
