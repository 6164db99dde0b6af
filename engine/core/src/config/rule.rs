//! Checks a parameter's new value, and gives it the spelling that CONFIG GET reports.

use super::{Parameter, Settings};
use crate::number::{parse_float, parse_integer};
use crate::server::keyspace::EventClasses;
use crate::{Bytes, limits};

/// The error is the reason alone, without the name of the parameter.
type Checked<T = String> = Result<T, String>;

pub fn check(parameter: &Parameter, value: &Bytes, settings: &Settings) -> Checked<Bytes> {
    let text = &*String::from_utf8_lossy(value);
    let (rule, details) = parameter.rule.split_once(' ').unwrap_or((parameter.rule, ""));
    let checked = match rule {
        "flag" => flag(value),
        "integer" => within(parse_integer(value).ok_or(NOT_INTEGER)?, details),
        "memory" => within(size(text).ok_or(NOT_MEMORY)? as i64, details),
        "size" => Ok(size(text).ok_or(NOT_MEMORY)?.to_string()),
        "size-or-percent" => size_or_percent(text),
        "one-of" => choice(text, details).map(String::from),
        "any-of" => choices(text, details),
        "event-classes" => Ok(EventClasses::from_letters(value).ok_or(NOT_A_CLASS)?.letters()),
        "save-points" => save_points(text),
        "buffer-limits" => buffer_limits(text, &settings.typed::<String>(parameter.name)),
        "oom-scores" => oom_scores(text),
        "percentiles" => percentiles(text),
        _ => return text_fault(rule, text).map_or(Ok(value.clone()), |fault| Err(fault.into())),
    };
    Ok(adjust(parameter.name, checked?, settings)?.into())
}

const NOT_INTEGER: &str = "argument couldn't be parsed into an integer";
const NOT_MEMORY: &str = "argument must be a memory value";
const NOT_A_CLASS: &str = "Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.";

/// What a single parameter adds to its rule.
fn adjust(name: &str, value: String, settings: &Settings) -> Checked {
    let number = value.parse::<u64>().unwrap_or_default();
    match name {
        "hz" => Ok(number.clamp(1, 500).to_string()),
        "repl-backlog-size" => Ok(number.max(16_384).to_string()),
        "tls-cluster" | "tls-replication" if value == "yes" => {
            Err("Unable to update TLS configuration. Check server logs.".into())
        }
        "array-sparse-kmax" if (1..=settings.typed("array-sparse-kmin")).contains(&number) => {
            Err(format!("{name} must be greater than array-sparse-kmin when non-zero"))
        }
        "array-sparse-kmin" if (1..=number).contains(&settings.typed("array-sparse-kmax")) => {
            Err(format!("{name} must be less than array-sparse-kmax"))
        }
        "oom-score-adj" if value == "relative" => Ok("yes".into()),
        "array-slice-size" if !number.is_power_of_two() => Err(format!("{name} must be a power of two")),
        "shutdown-on-sigint" | "shutdown-on-sigterm" if value.starts_with("save nosave") => {
            Err("shutdown options SAVE and NOSAVE can't be used simultaneously".into())
        }
        "cluster-slot-stats-enabled" | "key-memory-histograms"
            if value.contains("yes") || value.contains("mem") =>
        {
            Err("memory tracking cannot be enabled at runtime".into())
        }
        _ => Ok(value),
    }
}

fn words(text: &str) -> Vec<&str> {
    if text.is_empty() { Vec::new() } else { text.split(' ').collect() }
}

fn flag(value: &Bytes) -> Checked {
    let word = ["yes", "no"].into_iter().find(|word| value.is(word));
    Ok(word.ok_or("argument must be 'yes' or 'no'")?.into())
}

fn within(number: i64, range: &str) -> Checked {
    let mut ends = range.split(' ').filter_map(|end| end.parse().ok());
    let (min, max) = (ends.next().unwrap_or(0), ends.next().unwrap_or(i64::MAX));
    if !(min..=max).contains(&number) {
        return Err(format!("argument must be between {min} and {max} inclusive"));
    }
    Ok(number.to_string())
}

/// `1k` is 1000 and `1kb` is 1024. As in Redis, too many digits saturate and too large a unit wraps.
fn size(text: &str) -> Option<u64> {
    let (digits, unit) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit = match &*unit.to_ascii_lowercase() {
        "" | "b" => 1,
        "k" => 1_000,
        "m" => 1_000_000,
        "g" => 1_000_000_000,
        "kb" => 1 << 10,
        "mb" => 1 << 20,
        "gb" => 1 << 30,
        _ => return None,
    };
    Some(if digits.is_empty() { 0 } else { digits.parse().unwrap_or(u64::MAX).wrapping_mul(unit) })
}

/// Redis keeps a percentage as a negative size, and takes a size that overflows for one.
fn size_or_percent(text: &str) -> Checked {
    let percent = text.strip_suffix('%').and_then(|digits| parse_integer(digits.as_bytes()));
    let negated = percent.filter(|&percent| percent >= 0).map(|percent| -percent);
    match size(text)
        .map(|size| size as i64)
        .or(negated)
        .ok_or("argument must be a memory or percent value")?
    {
        size @ 0.. => Ok(size.to_string()),
        negated @ -100.. => Ok(format!("{}%", -negated)),
        _ => Err("percentage argument must be less or equal to 100".into()),
    }
}

fn choice<'a>(text: &str, known: &'a str) -> Checked<&'a str> {
    let found = known.split(' ').find(|word| word.eq_ignore_ascii_case(text));
    found.ok_or_else(|| format!("argument(s) must be one of the following: {}", known.replace(' ', ", ")))
}

/// The first of the `known` words stands for none of the others.
fn choices(text: &str, known: &str) -> Checked {
    let chosen = text.split(' ').map(|word| choice(word, known)).collect::<Checked<Vec<_>>>()?;
    let known = words(known);
    let in_order: Vec<_> = known[1..].iter().copied().filter(|word| chosen.contains(word)).collect();
    Ok(if in_order.is_empty() { known[0].into() } else { in_order.join(" ") })
}

fn save_points(text: &str) -> Checked {
    let words = words(text);
    let points = words.chunks(2).map(|point| match (point[0].parse::<i64>(), point.get(1)?.parse::<i64>()) {
        (Ok(seconds @ 1..), Ok(changes @ 0..)) => Some(format!("{seconds} {changes}")),
        _ => None,
    });
    Ok(points.collect::<Option<Vec<_>>>().ok_or("Invalid save parameters")?.join(" "))
}

/// Classes of client that `text` does not name keep their `current` limits.
fn buffer_limits(text: &str, current: &str) -> Checked {
    let mut limits: Vec<String> = words(current).chunks(4).map(|class| class.join(" ")).collect();
    let words = words(text);
    let (classes, []) = words.as_chunks() else {
        return Err("Wrong number of arguments in buffer limit configuration.".into());
    };
    for [class, hard, soft, seconds] in classes {
        let (place, class) = match &*class.to_ascii_lowercase() {
            "normal" => (0, "normal"),
            "slave" | "replica" => (1, "slave"),
            "pubsub" => (2, "pubsub"),
            _ => return Err("Invalid client class specified in buffer limit configuration.".into()),
        };
        let (Some(hard), Some(soft), Ok(seconds)) = (size(hard), size(soft), seconds.parse::<u32>()) else {
            return Err("Error in hard, soft or soft_seconds setting in buffer limit configuration.".into());
        };
        limits[place] = format!("{class} {hard} {soft} {seconds}");
    }
    Ok(limits.join(" "))
}

fn oom_scores(text: &str) -> Checked {
    let words = words(text);
    if words.len() != 3 {
        return Err("wrong number of arguments".into());
    }
    let score = |word: &&str| {
        let score = if word.is_empty() { 0 } else { word.parse().ok()? };
        (-2000..=2000).contains(&score).then_some(score)
    };
    let scores: Option<Vec<_>> = words.iter().map(|word| Some(score(word)?.to_string())).collect();
    Ok(scores.ok_or("Invalid oom-score-adj-values, elements must be between -2000 and 2000.")?.join(" "))
}

fn percentiles(text: &str) -> Checked {
    let words = words(text);
    if words.len() > limits::PERCENTILES {
        return Err(format!("Resplay takes up to {} percentiles", limits::PERCENTILES));
    }
    let checked = words.into_iter().map(|word| match parse_float(word.as_bytes()) {
        Some(percentile @ 0.0..=100.0) => Ok(((percentile * 1e6).round() / 1e6).to_string()),
        Some(_) => Err("latency-tracking-info-percentiles parameters should sit between [0.0,100.0]"),
        None => Err("Invalid latency-tracking-info-percentiles parameters"),
    });
    Ok(checked.collect::<Result<Vec<_>, _>>()?.join(" "))
}

/// What is wrong with a value that is stored as it was sent.
fn text_fault(rule: &str, text: &str) -> Option<&'static str> {
    let has_only = |marks: &str| text.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c));
    let bad_host = "Hostnames may only contain alphanumeric characters, hyphens or dots";
    let (is_valid, fault) = match rule {
        "hostname" => (has_only("-."), bad_host),
        "address" => (has_only("-.:"), bad_host),
        "node-name" => (has_only("-./:_"), "Announced human node name contained invalid character"),
        "locale" => (["", "C", "POSIX", "C.UTF-8"].contains(&text), "Invalid locale name"),
        "title" => (is_title_template(text), "template format is invalid or contains unknown variables"),
        _ => return None,
    };
    (!is_valid).then_some(fault)
}

fn is_title_template(text: &str) -> bool {
    let variables = "title listen-addr server-mode config-file port tls-port unixsocket";
    let names_a_variable =
        |rest: &str| rest.split_once('}').is_some_and(|(name, _)| words(variables).contains(&name));
    !text.replace("{title}", "").trim().is_empty()
        && text.replace("{{", "").split('{').skip(1).all(names_a_variable)
}
