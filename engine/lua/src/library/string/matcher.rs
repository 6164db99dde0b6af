//! Matches Lua patterns by backtracking, in steps so small that it can pause between any two.
//!
//! The pattern is read as it is matched, never ahead: 5.1 reports a malformed item only when a match
//! gets that far.

use std::ops::Range;

use gc_arena::Collect;

use super::class::Class;
use crate::{
    Context, Str, Value,
    error::until_nul,
    library::{new_string, pieces::PIECE},
    native::{Call, Error, Result},
};

const MAX_CAPTURES: usize = 32;
/// How many quantifiers a match may have passed. Lua has no limit, and overflows the C stack.
const MAX_CHOICES: usize = 200_000;

pub enum Progress {
    Found,
    NotFound,
    Paused,
}

#[derive(Collect)]
#[collect(no_drop)]
pub struct Matcher<'gc> {
    pub subject: Str<'gc>,
    pattern: Str<'gc>,
    /// The part of the pattern that counts: after the anchor, and before any zero byte.
    #[collect(require_static)]
    items: Range<usize>,
    attempt: Attempt,
}

impl<'gc> Matcher<'gc> {
    /// `gmatch` passes false for `may_anchor`: it takes a leading `^` literally.
    pub fn new(ctx: Context<'gc>, subject: Str<'gc>, pattern: Str<'gc>, may_anchor: bool) -> Self {
        ctx.charge(8 + pattern.len() / 4);
        let items = usize::from(may_anchor && pattern.starts_with(b"^"))..until_nul(&pattern).len();
        Matcher { subject, pattern, items, attempt: Attempt::default() }
    }

    pub fn is_anchored(&self) -> bool {
        self.items.start > 0
    }

    /// Looks for the next match at this offset or later.
    pub fn seek(&mut self, offset: usize) {
        self.attempt.restart(offset);
    }

    pub fn advance(&mut self, call: &Call<'gc, '_>) -> Result<'gc, Progress> {
        let (subject, pattern) = (self.subject.as_bytes(), &self.pattern.as_bytes()[self.items.clone()]);
        let input = Input { ctx: call.ctx, subject, pattern };
        while self.attempt.start <= subject.len() {
            if self.attempt.item == pattern.len() {
                // `gsub` may now call Lua, which may start another match, and so on.
                self.attempt.choices.truncate(0);
                self.attempt.choices.shrink_to(16);
                return Ok(Progress::Found);
            }
            if call.should_pause() {
                return Ok(Progress::Paused);
            }
            call.ctx.charge(1);
            if !self.attempt.step(&input)? && !self.attempt.backtrack(&input)? {
                if self.is_anchored() {
                    break;
                }
                self.attempt.restart(self.attempt.start + 1);
            }
        }
        Ok(Progress::NotFound)
    }

    /// Where the match lies in the subject.
    pub fn span(&self) -> Range<usize> {
        self.attempt.start..self.attempt.at
    }

    /// Where the search for the following match begins.
    pub fn next_offset(&self) -> usize {
        self.attempt.at + usize::from(self.span().is_empty())
    }

    pub fn capture_count(&self) -> usize {
        self.attempt.captures.len()
    }

    /// Counts from 0. In a pattern without captures, the whole match stands in for the first.
    pub fn capture(&self, index: usize) -> Result<'gc, Capture> {
        match self.attempt.captures.get(index) {
            Some(_) if self.attempt.is_unclosed(index) => Err(Error::message("unfinished capture")),
            Some(capture) => Ok(capture.clone()),
            None if index == 0 => Ok(Capture::Text(self.span())),
            None => Err(Error::message("invalid capture index")),
        }
    }

    pub fn value(&self, ctx: Context<'gc>, index: usize) -> Result<'gc, Value<'gc>> {
        match self.capture(index)? {
            Capture::Text(span) => new_string(ctx, &self.subject[span]),
            Capture::Position(offset) => Ok(Value::Number(offset as f64 + 1.0)),
        }
    }

    /// The captures, or else the whole match.
    pub fn values(&self, ctx: Context<'gc>) -> Result<'gc, Vec<Value<'gc>>> {
        (0..self.capture_count().max(1)).map(|index| self.value(ctx, index)).collect()
    }
}

#[derive(Clone)]
pub enum Capture {
    Text(Range<usize>),
    Position(usize),
}

struct Input<'gc, 'a> {
    ctx: Context<'gc>,
    subject: &'a [u8],
    pattern: &'a [u8],
}

impl<'gc, 'a> Input<'gc, 'a> {
    fn class(&self, item: usize) -> Result<'gc, Class<'a>> {
        let class = Class::read(&self.pattern[item..])?;
        self.ctx.charge(class.length() / 4);
        Ok(class)
    }

    fn has(&self, class: Class, at: usize) -> bool {
        self.subject.get(at).is_some_and(|&byte| class.accepts(byte))
    }
}

/// A try at matching from one offset of the subject.
#[derive(Default, Collect)]
#[collect(require_static)]
struct Attempt {
    start: usize,
    /// The offsets reached in the subject and in the pattern.
    at: usize,
    item: usize,
    captures: Vec<Capture>,
    /// One bit for each capture whose `)` is still to come.
    unclosed: u32,
    choices: Vec<Choice>,
    /// How far past `at` an item that needs several steps has looked, and for `%b` how deep it is.
    scanned: usize,
    depth: usize,
}

/// A quantifier that could match differently. Groups never repeat, so a count and a mask are enough to
/// put the captures back.
struct Choice {
    alternative: Alternative,
    at: usize,
    item: usize,
    capture_count: usize,
    unclosed: u32,
}

enum Alternative {
    /// Give back one byte, down to this offset. `item` is the one after the quantifier.
    Fewer { floor: usize },
    /// Take one more byte. `item` is the quantified one.
    More,
}

impl Attempt {
    fn restart(&mut self, offset: usize) {
        (self.start, self.at, self.item, self.unclosed) = (offset, offset, 0, 0);
        self.captures.clear();
    }

    fn is_unclosed(&self, capture: usize) -> bool {
        self.unclosed >> capture & 1 == 1
    }

    /// Moves past `bytes` of the subject and `length` of the pattern.
    fn pass(&mut self, bytes: usize, length: usize) -> bool {
        self.at += bytes;
        self.item += length;
        true
    }

    /// Works on the current item. Returns false if it cannot match here.
    fn step<'gc>(&mut self, input: &Input<'gc, '_>) -> Result<'gc, bool> {
        match input.pattern[self.item..] {
            [b'(', ..] if self.captures.len() == MAX_CAPTURES => Err(Error::message("too many captures")),
            [b'(', b')', ..] => {
                self.captures.push(Capture::Position(self.at));
                Ok(self.pass(0, 2))
            }
            [b'(', ..] => {
                self.unclosed |= 1 << self.captures.len();
                self.captures.push(Capture::Text(self.at..self.at));
                Ok(self.pass(0, 1))
            }
            [b')', ..] => self.close_capture(),
            [b'$'] => Ok(self.at == input.subject.len() && self.pass(0, 1)),
            [b'%', b'b', open, close, ..] => Ok(self.balanced(input, open, close)),
            [b'%', b'b', ..] => Err(Error::message("unbalanced pattern")),
            [b'%', b'f', b'[', ..] => self.frontier(input),
            [b'%', b'f', ..] => Err(Error::message("missing '[' after '%f' in pattern")),
            [b'%', digit @ b'0'..=b'9', ..] => self.back_reference(input, digit.wrapping_sub(b'1').into()),
            _ => self.quantified(input),
        }
    }

    fn close_capture<'gc>(&mut self) -> Result<'gc, bool> {
        let innermost =
            self.unclosed.checked_ilog2().ok_or_else(|| Error::message("invalid pattern capture"))?;
        self.unclosed ^= 1 << innermost;
        if let Capture::Text(span) = &mut self.captures[innermost as usize] {
            span.end = self.at;
        }
        Ok(self.pass(0, 1))
    }

    fn balanced(&mut self, input: &Input, open: u8, close: u8) -> bool {
        let rest = &input.subject[self.at..];
        if rest.first() != Some(&open) {
            return false;
        }
        let from = std::mem::take(&mut self.scanned).max(1);
        let mut depth = std::mem::take(&mut self.depth).max(1);
        let to = rest.len().min(from + PIECE);
        let end = rest[from..to].iter().position(|&byte| {
            depth = if byte == close { depth - 1 } else { depth + usize::from(byte == open) };
            depth == 0
        });
        input.ctx.charge_bytes(end.unwrap_or(to - from));
        match end {
            Some(end) => self.pass(from + end + 1, 4),
            None if to == rest.len() => false,
            None => {
                (self.scanned, self.depth) = (to, depth);
                true
            }
        }
    }

    fn frontier<'gc>(&mut self, input: &Input<'gc, '_>) -> Result<'gc, bool> {
        let set = input.class(self.item + 2)?;
        let before = input.subject[..self.at].last().copied().unwrap_or(0);
        let after = input.subject.get(self.at).copied().unwrap_or(0);
        Ok(!set.accepts(before) && set.accepts(after) && self.pass(0, 2 + set.length()))
    }

    fn back_reference<'gc>(&mut self, input: &Input<'gc, '_>, index: usize) -> Result<'gc, bool> {
        match self.captures.get(index).filter(|_| !self.is_unclosed(index)) {
            Some(Capture::Text(span)) => {
                let text = &input.subject[span.clone()];
                input.ctx.charge_bytes(text.len());
                Ok(input.subject[self.at..].starts_with(text) && self.pass(text.len(), 2))
            }
            Some(Capture::Position(_)) => Ok(false),
            None => Err(Error::message("invalid capture index")),
        }
    }

    fn quantified<'gc>(&mut self, input: &Input<'gc, '_>) -> Result<'gc, bool> {
        let class = input.class(self.item)?;
        let (least, most) = match input.pattern.get(self.item + class.length()) {
            Some(b'?') => (0, 1),
            Some(b'*') => (0, usize::MAX),
            Some(b'+') => (1, usize::MAX),
            Some(b'-') => {
                self.remember(Alternative::More)?;
                return Ok(self.pass(0, class.length() + 1));
            }
            _ => return Ok(input.has(class, self.at) && self.pass(1, class.length())),
        };
        let window = PIECE.div_ceil(class.length()).min(most);
        let ahead = input.subject[self.at + self.scanned..].iter().take(window);
        let run = ahead.take_while(|&&byte| class.accepts(byte)).count();
        input.ctx.charge(run * (class.length() + 2) / 16);
        self.scanned += run;
        if run == window && self.scanned < most {
            return Ok(true);
        }
        let (count, floor) = (std::mem::take(&mut self.scanned), self.at + least);
        self.pass(count, class.length() + 1);
        if count > least {
            self.remember(Alternative::Fewer { floor })?;
        }
        Ok(count >= least)
    }

    fn remember<'gc>(&mut self, alternative: Alternative) -> Result<'gc, ()> {
        if self.choices.len() == MAX_CHOICES {
            return Err(Error::message("pattern too complex"));
        }
        let Attempt { at, item, unclosed, .. } = *self;
        self.choices.push(Choice { alternative, at, item, capture_count: self.captures.len(), unclosed });
        Ok(())
    }

    /// Takes the latest choice differently. Returns false if none is left.
    fn backtrack<'gc>(&mut self, input: &Input<'gc, '_>) -> Result<'gc, bool> {
        while let Some(choice) = self.choices.pop() {
            input.ctx.charge(1);
            (self.at, self.item, self.unclosed) = (choice.at, choice.item, choice.unclosed);
            self.captures.truncate(choice.capture_count);
            match choice.alternative {
                Alternative::Fewer { floor } => {
                    self.at -= 1;
                    if self.at > floor {
                        self.remember(choice.alternative)?;
                    }
                    return Ok(true);
                }
                Alternative::More if input.has(input.class(self.item)?, self.at) => {
                    return Ok(self.pass(1, 0));
                }
                Alternative::More => {}
            }
        }
        Ok(false)
    }
}
