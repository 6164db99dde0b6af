//! Compares output as people copy and retype it. Only the form may differ from what was printed: never a value.

use resplay_core::split_words;

use super::looks::is_ellipsis;
use crate::cli::remark::{is_aside, is_chinese, is_remark};
use crate::cli::tidy::Quoting;
use crate::cli::{ANY_LINES, ANY_TEXT, Shape};
use crate::transcript::expected::{AnyOrder, Expected, holds};

/// The ways in which a reply is commonly written down.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Typed,
    /// `"OK"`, as the examples on redis.io have it.
    QuotedStatus,
    /// `1) "a"`, but `2` for `(integer) 2`.
    NoLabels,
    /// `1) a`
    NoQuotes,
    /// `redis-cli --raw`
    Raw,
}

/// The words of the `@any-order` that a command needs, if Redis promises no order for its reply.
pub fn order_of(words: &[&str]) -> Option<AnyOrder> {
    AnyOrder::parse(match words {
        ["keys" | "smembers" | "sinter" | "sunion" | "sdiff" | "hkeys" | "hvals", ..]
        | ["pubsub", "channels" | "shardchannels", ..] => &[],
        ["hgetall", ..] | ["config", "get", ..] => &["pairs"],
        ["scan" | "sscan", ..] => &["2"],
        ["hscan" | "zscan", ..] => &["pairs", "2"],
        _ => return None,
    })
}

pub fn holds_loosely(expected: &[Expected], actual: &[String], orders: &[AnyOrder]) -> bool {
    let retyped = |change: &dyn Fn(usize, &str) -> String| -> Vec<Expected> {
        expected
            .iter()
            .enumerate()
            .map(|(at, line)| Expected::new(line.index, &change(at, &line.text)))
            .collect()
    };
    let (tidy, flat) = (retyped(&|_, line| tidied(line)), retyped(&|_, line| tidied(line.trim_start())));
    // The headings of INFO look like comments, so they are often left out.
    let has_headings = expected.iter().any(|line| line.text.starts_with("\\#"));
    let actual = actual.iter().filter(|line| has_headings || !line.starts_with("# "));
    let forms = [Form::Typed, Form::QuotedStatus, Form::NoLabels, Form::NoQuotes, Form::Raw];
    forms.into_iter().any(|form| {
        let lines: Vec<String> = actual.clone().flat_map(|line| written(line, form)).collect();
        let unindented: Vec<String> = lines.iter().map(|line| line.trim_start().into()).collect();
        let on_one_line = |separator| [unindented.join(separator)];
        let numbered = |at: usize, line: &str| format!("{}) {line}", at + 1);
        holds(expected, &lines, orders)
            || holds(&tidy, &lines, orders)
            || holds(&flat, &unindented, orders)
            || match form {
                Form::Raw => {
                    let lines: Vec<String> =
                        lines.iter().enumerate().map(|(at, it)| numbered(at, it)).collect();
                    !orders.is_empty() && holds(&retyped(&numbered), &lines, orders)
                }
                _ => lines.len() > 1 && [", ", " "].iter().any(|it| holds(expected, &on_one_line(it), &[])),
            }
    })
}

/// Splits ` 1) 2) "a"` after its numbers.
fn numbers_and_value(line: &str) -> (&str, &str) {
    let mut value = line.trim_start();
    while Shape::is_numbered(value) {
        value = value.split_once(' ').unwrap_or_default().1.trim_start();
    }
    line.split_at(line.len() - value.len())
}

/// A line that was printed, in that form. A raw string may have several lines, and a raw nil has none.
fn written(line: &str, form: Form) -> Vec<String> {
    let (numbers, value) = numbers_and_value(line);
    let string =
        split_words(value.as_bytes()).ok().filter(|words| words.len() == 1 && value.starts_with('"'));
    let unlabelled =
        ["(integer) ", "(double) ", "(error) "].iter().find_map(|label| value.strip_prefix(label));
    let value = match (form, string, unlabelled) {
        (Form::QuotedStatus, None, _) if !value.starts_with(['(', '"']) => format!("\"{value}\""),
        (Form::NoQuotes | Form::Raw, Some(string), _) => String::from_utf8_lossy(&string[0]).into(),
        (Form::NoLabels | Form::NoQuotes | Form::Raw, _, Some(rest)) => rest.into(),
        (Form::Raw, ..) if value == "(nil)" || value.starts_with("(empty ") => String::new(),
        _ => value.into(),
    };
    let line = if form == Form::Raw { value } else { format!("{numbers}{value}") };
    line.lines().map(str::trim_end).filter(|line| !line.is_empty()).map(String::from).collect()
}

/// A stated line as redis-cli would have printed it, less any remark.
pub fn tidied(line: &str) -> String {
    if is_ellipsis(line) {
        return ANY_LINES.into();
    }
    let line = respaced(line);
    let (numbers, value) = numbers_and_value(&line);
    let value = match without_remark(value) {
        "(empty list or set)" | "(empty list)" => "(empty array)".into(),
        "nil" => "(nil)".into(),
        error
            if error.starts_with("(error) ") && error.ends_with(['.', '…']) && !error.ends_with(ANY_TEXT) =>
        {
            let cut = error.strip_suffix("...").or(error.strip_suffix('…'));
            cut.map_or(error.into(), |start| format!("{}{ANY_TEXT}", start.trim_end_matches(['.', '…', ' '])))
        }
        value => match value.strip_prefix('“').and_then(|value| value.strip_suffix('”')) {
            Some(inside) => format!("\"{inside}\""),
            None => value.into(),
        },
    };
    format!("{numbers}{value}")
}

/// With one space in `1)"a"` and in `(integer)1`. Very old versions printed `1. "a"`.
fn respaced(line: &str) -> String {
    let after_digits = line.trim_start().trim_start_matches(|it: char| it.is_ascii_digit());
    let (number, rest) = line.split_at(line.len() - after_digits.len());
    let element = rest.strip_prefix([')', '）']).or(rest.strip_prefix(". ").filter(|it| it.starts_with('"')));
    let line = match element.filter(|_| !number.trim().is_empty()) {
        Some(element) if !element.starts_with("  ") => format!("{number}) {}", element.trim_start()),
        _ => line.into(),
    };
    match line.split_once("(integer)").filter(|(before, _)| !before.contains('"')) {
        Some((before, number)) => format!("{before}(integer) {}", number.trim_start()),
        None => line,
    }
}

fn without_remark(value: &str) -> &str {
    let inside_quotes =
        if value.starts_with('"') { Quoting::Output.string_length(value).unwrap_or(0) } else { 0 };
    let is_error = value.starts_with("(error)");
    // So that a long line takes no longer than a short one, a remark starts within a few words.
    let starts = value[inside_quotes..].match_indices([' ', '\t', '#', '/', '（']).take(64);
    let mut splits = starts.map(|(at, _)| value.split_at(inside_quotes + at));
    let is_remark_after = |&(reply, rest): &(&str, &str)| {
        let words = rest.trim_start();
        let is_whole = !is_error && Shape::of(reply).is_some_and(|shape| shape != Shape::Field);
        let is_set_off = rest.starts_with("  ") || rest.starts_with('\t');
        let is_wording =
            words.starts_with(is_chinese) || (is_set_off && words.starts_with(char::is_alphabetic));
        // `=>` belongs to a map, and a number may be the start of a raw string.
        let is_labelled = !reply.starts_with(|first: char| first.is_ascii_digit());
        !reply.is_empty()
            && !words.starts_with("=>")
            && ((rest != words && is_remark(words))
                || (is_whole && is_labelled && (is_aside(words) || is_wording)))
    };
    splits.find(is_remark_after).map_or(value, |(reply, _)| reply.trim_end())
}
