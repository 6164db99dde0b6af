//! One row of the command table.

use super::{Args, Flags};
use crate::Bytes;
use crate::error::{Error, Result};
use crate::number::parse_integer;
use crate::protocol::Reply;
use crate::server::ControlContext;
use crate::server::context::Context;

type DataHandler = fn(&mut Context, Args) -> Result<Reply>;
type ControlHandler = fn(&mut ControlContext, Args) -> Result<Reply>;

#[derive(Debug)]
pub(crate) enum Handler {
    Data(DataHandler),
    Control(ControlHandler),
}

#[derive(Debug)]
pub struct Command {
    /// In lower case. A subcommand is named as in `config|get`.
    pub name: &'static str,
    /// The number of words, the name included. A negative one is a minimum.
    pub arity: i32,
    pub flags: Flags,
    pub keys: Keys,
    /// The arguments, as redis-cli hints them: `key [NX|XX] member [member ...]`.
    pub syntax: &'static str,
    pub summary: &'static str,
    pub has_subcommands: bool,
    pub(super) is_subcommand: bool,
    pub(crate) handler: Handler,
}

/// Where a command's keys stand among its words.
#[derive(Clone, Copy, Debug)]
pub struct Keys {
    /// The fixed range that COMMAND INFO reports. `first` is 0 without one; a negative `last` counts from the end.
    pub first: i32,
    pub last: i32,
    pub step: i32,
    movable: Movable,
}

#[derive(Clone, Copy, Debug)]
enum Movable {
    No,
    Counted { at: usize, step: usize },
    Found(fn(&[Bytes]) -> Option<Vec<usize>>),
}

const fn has_bar(name: &[u8]) -> bool {
    match name {
        [] => false,
        [first, rest @ ..] => *first == b'|' || has_bar(rest),
    }
}

impl Command {
    pub(crate) const fn new(name: &'static str, arity: i32, flags: &str, handler: DataHandler) -> Self {
        Self::row(name, arity, flags, Handler::Data(handler))
    }

    /// A command that needs more than the keys.
    pub(crate) const fn control(
        name: &'static str,
        arity: i32,
        flags: &str,
        handler: ControlHandler,
    ) -> Self {
        Self::row(name, arity, flags, Handler::Control(handler))
    }

    const fn row(name: &'static str, arity: i32, flags: &str, handler: Handler) -> Self {
        let keys = Keys { first: 0, last: 0, step: 0, movable: Movable::No };
        Self {
            name,
            arity,
            flags: Flags::parse(flags),
            keys,
            syntax: "",
            summary: "",
            has_subcommands: false,
            is_subcommand: has_bar(name.as_bytes()),
            handler,
        }
    }

    /// A name such as CONFIG, which does nothing without a subcommand.
    pub(crate) const fn container(name: &'static str, summary: &'static str) -> Self {
        Self::new(name, -2, "", |_, _| Err(Error::SYNTAX)).with_subcommands().help("subcommand", summary)
    }

    pub(crate) const fn with_subcommands(mut self) -> Self {
        self.has_subcommands = true;
        self
    }

    /// The first argument is the only key.
    pub(crate) const fn key(self) -> Self {
        self.keys(1, 1, 1)
    }

    pub(crate) const fn keys(mut self, first: i32, last: i32, step: i32) -> Self {
        self.keys = Keys { first, last, step, movable: self.keys.movable };
        self
    }

    /// The word at position `at` says how many more keys follow it, `step` words apart.
    pub(crate) const fn counted_keys(self, at: usize, step: usize) -> Self {
        self.movable(Movable::Counted { at, step })
    }

    /// `find` gives the positions of more keys, or nothing if the words make no sense.
    pub(crate) const fn found_keys(self, find: fn(&[Bytes]) -> Option<Vec<usize>>) -> Self {
        self.movable(Movable::Found(find))
    }

    const fn movable(mut self, movable: Movable) -> Self {
        self.keys.movable = movable;
        self.flags = self.flags.union(Flags::MOVABLEKEYS);
        self
    }

    pub(crate) const fn help(mut self, syntax: &'static str, summary: &'static str) -> Self {
        self.syntax = syntax;
        self.summary = summary;
        self
    }

    /// For a subcommand, the name of its container.
    pub fn parent(&self) -> Option<&'static str> {
        self.name.split_once('|').map(|(parent, _)| parent)
    }

    /// Whether it can reach more than the keys, the time and the settings.
    pub fn is_control(&self) -> bool {
        matches!(self.handler, Handler::Control(_))
    }

    pub fn accepts(&self, words: usize) -> bool {
        let wanted = self.arity.unsigned_abs() as usize;
        if self.arity < 0 { words >= wanted } else { words == wanted }
    }
}

impl Keys {
    /// Where the number of keys stands, and how many words apart they are.
    pub(crate) fn counted(&self) -> Option<(usize, usize)> {
        if let Movable::Counted { at, step } = self.movable { Some((at, step)) } else { None }
    }

    /// The positions of the keys in `argv`, or nothing if the words make no sense.
    pub fn positions(&self, argv: &[Bytes]) -> Option<Vec<usize>> {
        let mut positions = Vec::new();
        if self.first > 0 {
            let last = if self.last < 0 { argv.len() as i32 + self.last } else { self.last };
            positions.extend((self.first..=last).step_by(self.step as usize).map(|at| at as usize));
        }
        match self.movable {
            Movable::No => {}
            Movable::Found(find) => positions.extend(find(argv)?),
            Movable::Counted { at, step } => {
                let count = usize::try_from(parse_integer(argv.get(at)?)?)
                    .ok()
                    .filter(|&count| count < argv.len())?;
                positions.extend((0..count).map(|index| at + 1 + index * step));
            }
        }
        positions.iter().all(|&at| at < argv.len()).then_some(positions)
    }
}
