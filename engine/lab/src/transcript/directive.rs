//! Reads the lines that start with `@`.

use resplay_core::{Millis, split_words};

use super::parse::Parser;
use super::{Action, AnyOrder, Control, Point, check_option, servers};
use crate::cli::is_usable_name;
use crate::cli::tidy::Quoting;
use crate::snapshots::SnapshotName;

/// The highest rate of a `@repeat` or a `@read`.
pub const MAX_PER_SECOND: u32 = 1000;
const VERSIONS: [&str; 2] = ["1", "2"];
/// `ms` stands before `s`, which it ends in.
pub const UNITS: [(&str, Millis); 5] =
    [("ms", 1), ("s", 1000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)];
/// A hundred years.
const LONGEST_WAIT: f64 = 36_500.0 * 8.64e7;
/// The end of the year 9999.
pub const LATEST_START: Millis = 253_402_300_799_999;

/// The name of the directive on this line, in lower case, and the words after it.
pub fn directive_on(line: &str) -> Option<(String, &str)> {
    Some(name_and_rest(line.trim().strip_prefix('@')?))
}

/// There is none unless the line is a `@load`. The error says how to write one.
pub fn snapshot_on(line: &str) -> Option<Result<SnapshotName, String>> {
    let (_, rest) = directive_on(line).filter(|(name, _)| name == "load")?;
    let words = split_words(rest.as_bytes()).unwrap_or_default();
    let words: Vec<_> = words.iter().filter_map(|word| str::from_utf8(word).ok()).collect();
    Some(SnapshotName::parse(&words).ok_or_else(|| usage("load")))
}

fn name_and_rest(directive: &str) -> (String, &str) {
    let (name, rest) = directive.split_once(char::is_whitespace).unwrap_or((directive, ""));
    (name.to_ascii_lowercase(), rest.trim())
}

impl Parser<'_> {
    /// Returns the index of the line after the directive.
    pub fn directive(&mut self, index: usize, directive: &str) -> Result<usize, String> {
        let (name, rest) = name_and_rest(directive.trim());
        if let Some(verdict) = check_option(&name, rest) {
            self.options.insert(name, rest.into());
            return verdict.map(|()| index + 1);
        }
        let words = split_words(rest.as_bytes()).map_err(|_| usage(&name))?;
        let words: Vec<_> = words.iter().map(|word| String::from_utf8_lossy(word)).collect();
        let arguments: Vec<&str> = words.iter().map(|word| &**word).collect();
        match (&*name, &arguments[..]) {
            ("version", [other]) if !VERSIONS.contains(other) => Err(format!(
                "this is version {other} of the format, and only versions {} are known here",
                VERSIONS.join(" and ")
            )),
            ("file", [name]) => self.file(index, name),
            ("race", _) => self.race(index, &arguments),
            _ if self.setting(index, &name, &arguments).is_some() => Ok(index + 1),
            _ => {
                let action = self.action(&name, &arguments).ok_or_else(|| usage(&name))?;
                Ok(self.step(index, index + 1, action))
            }
        }
    }

    /// The directives that are not steps.
    fn setting(&mut self, index: usize, name: &str, arguments: &[&str]) -> Option<()> {
        match (name, arguments) {
            ("version", [_]) => {}
            ("setup", []) if self.setup.is_none() => self.setup = Some(index),
            ("end", []) => _ = self.setup.take()?,
            ("forget-database", []) => self.opening.forgets_database = true,
            ("pause", []) => self.opening.is_paused = true,
            ("seed", [seed]) if self.steps.is_empty() => self.opening.seed = seed.parse().ok()?,
            ("start", [time]) if self.steps.is_empty() => {
                self.opening.start = time.parse().ok().filter(|time| (0..=LATEST_START).contains(time))?;
            }
            ("raw", []) => self.modifiers(index).is_raw = true,
            ("any-order", _) => {
                let order = AnyOrder::parse(arguments)?;
                self.modifiers(index).any_order.push(order);
            }
            _ => self.editor.read(name, arguments)?,
        }
        Some(())
    }

    fn action(&self, name: &str, arguments: &[&str]) -> Option<Action> {
        let is_moves = |word: &str| word.eq_ignore_ascii_case("moves") || word.eq_ignore_ascii_case("move");
        if let Some(change) = servers::read(name, arguments) {
            return Some(Action::Network(change));
        }
        if let Some((how, _)) = servers::STOPS.into_iter().find(|(_, own)| *own == name) {
            return match arguments {
                [] => Some(Action::Stop { how, server: None }),
                [port] => Some(Action::Stop { how, server: Some(servers::port(port)?) }),
                _ => None,
            };
        }
        Some(match (name, arguments) {
            ("wait", _) => Action::Wait(duration(&arguments.concat())?),
            ("jump", _) => Action::Jump(duration(&arguments.concat())?),
            ("until", [point]) => Action::Until(Point::named(point)?),
            ("until", [count, unit]) if is_moves(unit) => Action::Until(Point::Moves(count.parse().ok()?)),
            ("fresh", []) => Action::Fresh,
            ("file", [name, source]) => Action::File { name: (*name).into(), source: (*source).into() },
            ("load", _) => Action::Load(SnapshotName::parse(arguments)?),
            ("remove-file", [name]) => Action::RemoveFile((*name).into()),
            ("clients", [_, ..]) if arguments.iter().all(|name| is_usable_name(name)) => {
                Action::Clients(arguments.iter().map(|&name| name.into()).collect())
            }
            ("type", [client, text]) if is_usable_name(client) => {
                Action::Type { client: (*client).into(), text: (*text).into(), is_verbatim: true }
            }
            (_, [client, rest @ ..]) if self.clients.contains(*client) => {
                Action::Control { client: (*client).into(), control: control(name, rest)? }
            }
            _ => return None,
        })
    }

    fn file(&mut self, index: usize, name: &str) -> Result<usize, String> {
        let lines = &self.source.lines;
        let has_newline = |line| match directive_on(line).filter(|(name, _)| name == "end")?.1 {
            "" => Some(true),
            how => how.eq_ignore_ascii_case("no-newline").then_some(false),
        };
        let end = (index..lines.len()).find_map(|at| Some((at, has_newline(&lines[at])?)));
        let (end, has_newline) = end.ok_or("this file has no `@end` line")?;
        let written: String = (index + 1..end).map(|at| self.source.continued(at, index) + "\n").collect();
        let mut source = Quoting::Lua.tidy(&written);
        if !has_newline {
            source.pop();
        }
        Ok(self.step(index, end + 1, Action::File { name: name.into(), source }))
    }
}

fn control(name: &str, arguments: &[&str]) -> Option<Control> {
    Some(match (name, arguments) {
        ("disconnect", []) => Control::Disconnect,
        ("reconnect", []) => Control::Reconnect,
        ("interrupt", []) => Control::Interrupt,
        ("remove", []) => Control::Remove,
        ("rename", [name]) if is_usable_name(name) => Control::Rename((*name).into()),
        ("repeat", [per_second, line]) => {
            Control::Repeat { line: (*line).into(), per_second: rate(per_second)? }
        }
        ("repeat", [per_second]) if rate(per_second)? == 0.0 => {
            Control::Repeat { line: String::new(), per_second: 0.0 }
        }
        ("read", [per_second]) => Control::Read { per_second: rate(per_second)? },
        _ => return None,
    })
}

/// A rate is kept to a whole number of times a minute.
pub fn per_minute(per_second: f64) -> u64 {
    (per_second * 60.0).round() as u64
}

/// In times a second.
fn rate(text: &str) -> Option<f64> {
    let (count, unit) = text.split_once('/')?;
    let seconds = [("s", 1.0), ("m", 60.0)].iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?.1;
    Some(f64::from(count.parse::<u32>().ok()?) / seconds).filter(|&rate| rate <= MAX_PER_SECOND.into())
}

pub fn duration(text: &str) -> Option<Millis> {
    let text = text.to_ascii_lowercase();
    let (count, unit) = UNITS.iter().find_map(|(suffix, unit)| Some((text.strip_suffix(suffix)?, unit)))?;
    let millis = count.parse::<f64>().ok()? * *unit as f64;
    (0.0..=LONGEST_WAIT).contains(&millis).then(|| millis.round() as Millis)
}

fn usage(directive: &str) -> String {
    const KNOWN: &str = "for a client that has had a prompt or is in `@clients`";
    let most = MAX_PER_SECOND;
    let form = match directive {
        "version" => "`@version 1`",
        "seed" => "`@seed 42`, above the first step",
        "start" => "`@start 1800000000000`, in milliseconds since 1970, above the first step",
        "raw" | "fresh" | "pause" | "forget-database" => "no more than its name",
        "any-order" => {
            "`@any-order`, then `pairs` or `frames` if need be, then a place such as `2` or `3.2` if need be"
        }
        "wait" | "jump" => &format!("`@{directive} 6s`, with one of the units ms, s, m, h and d"),
        "until" => "`@until` and one of running, busy, unkillable, parked and idle, or as `@until 3 moves`",
        "clients" => "`@clients ann bob`, with names of up to 24 letters, digits, `_`, `-` and `.`",
        "type" => "`@type ann \"GET k\"`",
        "disconnect" | "reconnect" | "interrupt" | "remove" => &format!("`@{directive} ann`, {KNOWN}"),
        "rename" => &format!("`@rename ann amy`, {KNOWN}"),
        "repeat" => &format!("`@repeat ann 5/s \"INCR n\"`, at up to {most}/s, {KNOWN}"),
        "read" => &format!("`@read ann 5/s`, at up to {most}/s, {KNOWN}"),
        "file" => "`@file name.lua`, then the script, then `@end`",
        "inputs" => "`@inputs name.lua \"key1 key2\" \"arg1 arg2\"`",
        "breakpoints" => "`@breakpoints name.lua 3 7`",
        "load" => "`@load dump.rdb`",
        "open" => "`@open name.lua`",
        "setup" => "`@setup`, then the steps to hide, then `@end`",
        "remove-file" => "`@remove-file name.lua`",
        "server" => {
            "`@server 6380`, then `replica-of 6379` if need be, then any settings, each with its value"
        }
        "remove-server" | "start-server" | "promote" => &format!("`@{directive} 6380`"),
        "cut" | "hold" | "heal" | "deliver" => &format!("`@{directive} 6379 6380`"),
        "shutdown" | "kill" | "power-cut" => &format!("`@{directive}`, or as `@{directive} 6380`"),
        "slow" => "`@slow 6379 6380 500ms`",
        "client" | "condition" => return format!("this `@{directive}` has no `@race` above it"),
        "end" => return "this `@end` has no `@file` or `@setup` above it".into(),
        _ => return format!("`@{directive}` is not a directive; if it is output, put `\\` before it"),
    };
    format!("`@{directive}` is written as {form}")
}
