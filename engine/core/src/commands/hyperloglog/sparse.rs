//! The sparse encoding, which spells the registers as runs of equal values.
//!
//! Runs are edited in place and only tidied nearby, so the bytes depend on the order of the additions.

use std::fmt;

use super::estimate::REGISTERS;

pub const MAX_RANK: u8 = 32;
const MAX_SHORT_ZEROS: usize = 64;
const MAX_REPEATS: usize = 4;
/// How many steps Redis takes, after an edit, to look for runs that it can join.
const TIDYING_STEPS: usize = 5;

#[derive(Clone, Copy)]
pub struct Run {
    pub rank: u8,
    pub len: usize,
    /// The bytes that spell it.
    width: usize,
}

impl Run {
    /// `00llllll` and `01llllll llllllll` are zeros; `1rrrrrll` is a rank. Each number is stored less one.
    fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let tag = *bytes.get(at)?;
        let low = usize::from(tag & 0x3f);
        Some(match tag >> 6 {
            0 => Self { rank: 0, len: low + 1, width: 1 },
            1 => Self {
                rank: 0,
                len: (low << 8 | usize::from(*bytes.get(at + 1).unwrap_or(&0))) + 1,
                width: 2,
            },
            _ => Self { rank: (tag >> 2 & 0x1f) + 1, len: (low & 3) + 1, width: 1 },
        })
    }
}

/// As PFDEBUG DECODE shows it.
impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.rank, self.width) {
            (0, 1) => write!(out, "z:{}", self.len),
            (0, _) => write!(out, "Z:{}", self.len),
            (rank, _) => write!(out, "v:{rank},{}", self.len),
        }
    }
}

fn spell(rank: u8, len: usize) -> Vec<u8> {
    match (rank, len.checked_sub(1)) {
        (_, None) => Vec::new(),
        (0, Some(stored @ ..MAX_SHORT_ZEROS)) => vec![stored as u8],
        (0, Some(stored)) => (0x4000 | stored as u16).to_be_bytes().into(),
        (_, Some(stored)) => vec![0x80 | (rank - 1) << 2 | stored as u8],
    }
}

pub fn empty() -> Vec<u8> {
    spell(0, REGISTERS)
}

/// Each run from the byte at `start` on, with the position of its first byte.
pub fn runs(bytes: &[u8], start: usize) -> impl Iterator<Item = (usize, Run)> {
    let run_at = |at| Some((at, Run::at(bytes, at)?));
    std::iter::successors(run_at(start), move |(at, run)| run_at(at + run.width))
}

pub enum Outcome {
    Unchanged,
    Raised,
    /// The string would grow past `max_bytes`.
    Full,
    Corrupt,
}

/// Raises one register to `rank`, in the runs that begin at `start`.
pub fn raise(bytes: &mut Vec<u8>, start: usize, index: usize, rank: u8, max_bytes: u64) -> Outcome {
    let (mut previous, mut before) = (start, index);
    let found = runs(bytes, start).find(|&(at, run)| {
        let covers = before < run.len;
        if !covers {
            (previous, before) = (at, before - run.len);
        }
        covers
    });
    let Some((at, run)) = found.filter(|(at, run)| at + run.width <= bytes.len()) else {
        return Outcome::Corrupt;
    };
    if run.rank >= rank {
        return Outcome::Unchanged;
    }
    let split = [spell(run.rank, before), spell(rank, 1), spell(run.rank, run.len - before - 1)].concat();
    if split.len() > run.width && (bytes.len() + split.len() - run.width) as u64 > max_bytes {
        return Outcome::Full;
    }
    bytes.splice(at..at + run.width, split);
    tidy(bytes, previous);
    Outcome::Raised
}

fn tidy(bytes: &mut Vec<u8>, mut at: usize) {
    for _ in 0..TIDYING_STEPS {
        let Some(run) = Run::at(bytes, at) else { return };
        match Run::at(bytes, at + run.width) {
            Some(next) if run.rank > 0 && next.rank == run.rank && run.len + next.len <= MAX_REPEATS => {
                bytes.splice(at..at + 2, spell(run.rank, run.len + next.len));
            }
            _ => at += run.width,
        }
    }
}
