//! Whether output is what a transcript expects: wildcards, and lists in any order.

use super::pairing::pair_off;
use crate::cli::tidy::{Quoting, without_colours};
use crate::cli::{ANY_LINES, ANY_TEXT};

/// The most numbers that the place in an `@any-order` may have. It bounds the recursion below.
const DEEPEST_PLACE: usize = 16;

/// One line of expected output.
pub struct Expected {
    /// The index of its line in the transcript.
    pub index: usize,
    /// As written, less its `name< `.
    pub text: String,
    comparable: String,
    is_literal: bool,
}

impl Expected {
    pub fn new(index: usize, text: &str) -> Self {
        // redis-cli prints a value's own colour codes as escapes, so real ones are never data here.
        let text = &Quoting::Output.tidy(&without_colours(text));
        let literal = text.strip_prefix('\\');
        let comparable = comparable(literal.unwrap_or(text));
        Self { index, text: text.trim_end().into(), comparable, is_literal: literal.is_some() }
    }

    pub fn fits(&self, line: &str) -> bool {
        self.line().fits(&comparable(line))
    }

    /// The one line that fits, if it has no wildcard.
    pub fn exact(&self) -> Option<&str> {
        self.text.strip_prefix('\\').or_else(|| (!looks_special(&self.text)).then_some(&self.text))
    }

    fn line(&self) -> Line<'_> {
        Line { text: &self.comparable, is_literal: self.is_literal }
    }
}

/// Whether `line` would be read as something else than itself, were it written with no `\` before it.
pub fn looks_special(line: &str) -> bool {
    line.starts_with('\\') || line.contains(ANY_TEXT) || line.trim() == ANY_LINES
}

/// redis-cli prints `\xe4\xbd\xa0` where we print `你`, so both sides are compared as escapes.
fn comparable(line: &str) -> String {
    let mut escaped = String::new();
    for byte in line.trim_end().bytes() {
        if byte.is_ascii() {
            escaped.push(byte.into())
        } else {
            escaped.extend(byte.escape_ascii().map(char::from))
        }
    }
    escaped
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Unit {
    Elements,
    Pairs,
    Frames,
}

pub struct AnyOrder {
    unit: Unit,
    /// The way down to the list: the number of an element at each level, or nothing for all of them.
    place: Vec<Option<usize>>,
}

impl AnyOrder {
    pub fn parse(words: &[&str]) -> Option<Self> {
        let (unit, rest) = match words {
            [word] if word.eq_ignore_ascii_case("frames") => (Unit::Frames, &[][..]),
            [word, rest @ ..] if word.eq_ignore_ascii_case("pairs") => (Unit::Pairs, rest),
            rest => (Unit::Elements, rest),
        };
        let level = |word: &str| {
            if word == "*" { Some(None) } else { word.parse().ok().filter(|&number| number > 0).map(Some) }
        };
        let place: Vec<_> = match rest {
            [] => Vec::new(),
            [place] => place.split('.').map(level).collect::<Option<_>>()?,
            _ => return None,
        };
        (place.len() <= DEEPEST_PLACE).then_some(Self { unit, place })
    }
}

pub fn holds(expected: &[Expected], actual: &[String], orders: &[AnyOrder]) -> bool {
    let expected: Vec<Line> =
        expected.iter().map(Expected::line).filter(|line| !line.text.is_empty()).collect();
    let actual: Vec<String> = actual.iter().map(|line| comparable(line)).collect();
    let actual: Vec<Line> = actual.iter().map(|text| Line { text, is_literal: true }).collect();
    if in_order(&expected, &actual) {
        return true;
    }
    let (mut expected, mut actual) = (frames(&expected), frames(&actual));
    let orders: Vec<&AnyOrder> = orders.iter().collect();
    if orders.iter().any(|order| order.unit == Unit::Frames) {
        in_order(&take_counts(&mut expected), &take_counts(&mut actual))
            && pair_off(&clues(&expected, 1), &clues(&actual, 1), |own, other| {
                same_block(&expected[own], &actual[other], &orders, 0)
            })
    } else {
        expected.len() == actual.len()
            && expected.iter().zip(&actual).all(|(expected, actual)| same_block(expected, actual, &orders, 0))
    }
}

#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    is_literal: bool,
}

/// The lines of one frame or element.
type Block<'a> = Vec<Line<'a>>;

impl<'a> Line<'a> {
    fn is_any_lines(&self) -> bool {
        !self.is_literal && self.text.trim_start() == ANY_LINES
    }

    fn fits(&self, actual: &str) -> bool {
        if self.is_literal {
            return self.text == actual;
        }
        let parts: Vec<&[u8]> = self.text.split(ANY_TEXT).map(str::as_bytes).collect();
        has_parts(&parts, actual.as_bytes(), |expected, actual| expected == actual)
    }

    /// The number of a line such as ` 2) "b"`, and the column where its element starts.
    fn numbering(&self) -> Option<(usize, usize)> {
        let mark = self.text.find([')', '~', '#'])?;
        self.text[mark + 1..]
            .starts_with(' ')
            .then_some((self.text[..mark].trim_start().parse().ok()?, mark + 2))
    }

    fn from(&self, column: usize) -> Self {
        Self { text: self.text.get(column..).unwrap_or(self.text), ..*self }
    }

    /// What a line that fits must have after all its numbers, which change with the order. A wildcard gives none.
    fn clue(&self) -> Option<&'a str> {
        let mut line = *self;
        while let Some((_, start)) = line.numbering() {
            line = line.from(start);
        }
        Some(line.text.trim_start()).filter(|text| self.is_literal || !looks_special(text))
    }

    fn indentation(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }
}

fn in_order(expected: &[Line], actual: &[Line]) -> bool {
    let parts: Vec<&[Line]> = expected.split(Line::is_any_lines).collect();
    has_parts(&parts, actual, |expected, actual| expected.fits(actual.text))
}

/// Whether `whole` is `parts`, with anything at all between one and the next.
fn has_parts<T>(parts: &[&[T]], mut whole: &[T], fits: impl Fn(&T, &T) -> bool) -> bool {
    let is_at = |part: &[T], whole: &[T], at: usize| {
        whole.get(at..at + part.len()).is_some_and(|found| part.iter().zip(found).all(|(a, b)| fits(a, b)))
    };
    let [first, middle @ .., last] = parts else {
        return parts.first().is_some_and(|only| only.len() == whole.len() && is_at(only, whole, 0));
    };
    if !is_at(first, whole, 0) {
        return false;
    }
    whole = &whole[first.len()..];
    for part in middle {
        let Some(at) = (0..=whole.len()).find(|&at| is_at(part, whole, at)) else { return false };
        whole = &whole[at + part.len()..];
    }
    whole.len().checked_sub(last.len()).is_some_and(|at| is_at(last, whole, at))
}

/// A frame goes on over the lines that are indented under it, or that carry on its numbering.
fn frames<'a>(lines: &[Line<'a>]) -> Vec<Block<'a>> {
    let mut frames: Vec<Block> = Vec::new();
    for line in lines {
        let frame = frames.last_mut().filter(|frame| {
            frame[0].numbering().is_some_and(|(_, column)| {
                line.is_any_lines()
                    || line.indentation() >= column
                    || line.numbering().is_some_and(|(number, _)| number > 1)
            })
        });
        match frame {
            Some(frame) => frame.push(*line),
            None => frames.push(vec![*line]),
        }
    }
    frames
}

/// UNSUBSCRIBE counts down whichever name comes first, so its counts stay in order when its frames do not.
fn take_counts<'a>(frames: &mut [Block<'a>]) -> Block<'a> {
    let unsubscribes =
        frames.iter_mut().filter(|frame| frame.len() == 3 && frame[0].text.ends_with("unsubscribe\""));
    unsubscribes.filter_map(Vec::pop).collect()
}

/// Splits a list into the lines above it (a map's key) and its elements, less their numbers.
fn elements<'a>(block: &[Line<'a>]) -> (Block<'a>, Vec<Block<'a>>) {
    let (mut above, mut elements, mut column) = (Vec::new(), Vec::<Block>::new(), usize::MAX);
    for line in block {
        match (line.numbering().filter(|_| line.indentation() < column), elements.last_mut()) {
            (Some((_, start)), _) => {
                column = start;
                elements.push(vec![line.from(start)]);
            }
            (None, Some(element)) => element.push(line.from(column.min(line.indentation()))),
            (None, None) => above.push(*line),
        }
    }
    (above, elements)
}

/// `orders` are those whose place leads to this block or further down.
fn same_block(expected: &[Line], actual: &[Line], orders: &[&AnyOrder], depth: usize) -> bool {
    if orders.is_empty() {
        return in_order(expected, actual);
    }
    let mark =
        |block: &[Line]| block.iter().find_map(|line| Some(line.text.as_bytes()[line.numbering()?.1 - 2]));
    let ((expected_above, expected_elements), (actual_above, actual_elements)) =
        (elements(expected), elements(actual));
    if mark(expected) != mark(actual)
        || !in_order(&expected_above, &actual_above)
        || expected_elements.len() != actual_elements.len()
    {
        return in_order(expected, actual);
    }
    let same_element = |at: usize, actual: &Block| {
        let leads_here = |order: &&AnyOrder| {
            order.place.get(depth).is_some_and(|level| level.is_none_or(|number| number == at + 1))
        };
        let below: Vec<&AnyOrder> = orders.iter().copied().filter(leads_here).collect();
        same_block(&expected_elements[at], actual, &below, depth + 1)
    };
    let here = orders.iter().find(|order| order.place.len() == depth && order.unit != Unit::Frames);
    let width = match here.map(|order| order.unit) {
        None => return actual_elements.iter().enumerate().all(|(at, element)| same_element(at, element)),
        // In a RESP3 map, each element is a pair already.
        Some(Unit::Pairs) if mark(actual) != Some(b'#') => 2,
        Some(_) => 1,
    };
    let groups: Vec<&[Block]> = actual_elements.chunks(width).collect();
    pair_off(&clues(&expected_elements, width), &clues(&actual_elements, width), |own, other| {
        groups[own].len() == groups[other].len()
            && groups[other]
                .iter()
                .enumerate()
                .all(|(offset, element)| same_element(own * width + offset, element))
    })
}

/// For each group of `width` blocks, the texts that any group that fits it must have too.
fn clues<'a>(blocks: &[Block<'a>], width: usize) -> Vec<Vec<&'a str>> {
    let of_group = |group: &[Block<'a>]| group.iter().flatten().filter_map(Line::clue).collect();
    blocks.chunks(width).map(of_group).collect()
}
