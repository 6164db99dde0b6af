//! A HyperLogLog as the string that Redis stores, byte for byte, since users GET and SET it.
//!
//! The header is `HYLL`, the encoding, three spare bytes and the last count. Then come the registers,
//! sparse or dense. Dense ones take six bits each, lowest bit first.

use std::ops::Range;

use super::estimate::{REGISTERS, Registers};
use super::sparse::{self, Outcome, Run};
use crate::error::{Error, Result};

const MAGIC: &[u8] = b"HYLL";
const ENCODING: usize = 4;
const DENSE: u8 = 0;
const SPARSE: u8 = 1;
/// Little-endian. Its top bit says that it is out of date.
const CACHED_COUNT: Range<usize> = 8..HEADER;
const HEADER: usize = 16;
const DENSE_BYTES: usize = HEADER + REGISTERS * 6 / 8;

const CORRUPT: Error = Error::new("INVALIDOBJ Corrupted HLL object detected");

/// Bytes whose header has been checked. Sparse runs are only found corrupt when they are read.
pub struct Sketch<B>(B);

pub fn empty() -> Vec<u8> {
    [MAGIC, &[SPARSE], &[0; HEADER - ENCODING - 1], &sparse::empty()].concat()
}

impl<B: AsRef<[u8]>> Sketch<B> {
    pub fn new(string: B) -> Result<Self> {
        let bytes = string.as_ref();
        let has_header = bytes.len() >= HEADER && bytes.starts_with(MAGIC);
        if has_header && matches!((bytes[ENCODING], bytes.len()), (SPARSE, _) | (DENSE, DENSE_BYTES)) {
            Ok(Self(string))
        } else {
            Err(Error::new("WRONGTYPE Key is not a valid HyperLogLog string value."))
        }
    }

    pub fn is_dense(&self) -> bool {
        self.0.as_ref()[ENCODING] == DENSE
    }

    pub fn cached_count(&self) -> Option<i64> {
        Some(i64::from_le_bytes(self.0.as_ref()[CACHED_COUNT].try_into().ok()?)).filter(|&count| count >= 0)
    }

    pub fn runs(&self) -> impl Iterator<Item = Run> {
        sparse::runs(self.0.as_ref(), HEADER).map(|(_, run)| run)
    }

    /// Raises each of `registers` that is lower than this sketch's.
    pub fn merge_into(&self, registers: &mut Registers) -> Result<()> {
        if self.is_dense() {
            for (index, register) in registers.iter_mut().enumerate() {
                *register = self.dense_rank(index).max(*register);
            }
            return Ok(());
        }
        let mut rest = &mut registers[..];
        for run in self.runs() {
            let covered = rest.split_off_mut(..run.len).ok_or(CORRUPT)?;
            if run.rank > 0 {
                covered.iter_mut().for_each(|register| *register = run.rank.max(*register));
            }
        }
        if rest.is_empty() { Ok(()) } else { Err(CORRUPT) }
    }

    pub fn registers(&self) -> Result<Registers> {
        let mut registers = [0; REGISTERS];
        self.merge_into(&mut registers).and(Ok(registers))
    }

    fn dense_rank(&self, index: usize) -> u8 {
        let (at, shift) = dense_place(index);
        let bytes = self.0.as_ref();
        (u32::from_le_bytes([bytes[at], bytes[at + 1], bytes[at + 2], 0]) >> shift) as u8 & 0x3f
    }
}

/// Four registers share three bytes. Returns where those start, and the register's first bit in them.
fn dense_place(index: usize) -> (usize, usize) {
    (HEADER + index / 4 * 3, index % 4 * 6)
}

impl Sketch<&mut Vec<u8>> {
    pub fn cache_count(&mut self, count: i64) {
        self.0[CACHED_COUNT].copy_from_slice(&count.to_le_bytes());
    }

    pub fn forget_count(&mut self) {
        self.0[CACHED_COUNT.end - 1] |= 0x80;
    }

    /// Returns whether the register was lower than `rank`.
    pub fn raise(&mut self, index: usize, rank: u8, max_sparse_bytes: u64) -> Result<bool> {
        if !self.is_dense() && rank <= sparse::MAX_RANK {
            match sparse::raise(self.0, HEADER, index, rank, max_sparse_bytes) {
                Outcome::Unchanged => return Ok(false),
                Outcome::Raised => {
                    self.forget_count();
                    return Ok(true);
                }
                Outcome::Corrupt => return Err(CORRUPT),
                Outcome::Full => {}
            }
        }
        self.make_dense()?;
        Ok(self.raise_dense(index, rank))
    }

    /// Returns whether it was sparse.
    pub fn make_dense(&mut self) -> Result<bool> {
        if self.is_dense() {
            return Ok(false);
        }
        let registers = self.registers()?;
        self.0.truncate(HEADER);
        self.0.resize(DENSE_BYTES, 0);
        self.0[ENCODING] = DENSE;
        for (index, &rank) in registers.iter().enumerate() {
            self.raise_dense(index, rank);
        }
        Ok(true)
    }

    fn raise_dense(&mut self, index: usize, rank: u8) -> bool {
        let old = self.dense_rank(index);
        if rank > old {
            let (at, shift) = dense_place(index);
            let flips = (u32::from(old ^ rank) << shift).to_le_bytes();
            self.0[at..at + 3].iter_mut().zip(flips).for_each(|(byte, flip)| *byte ^= flip);
        }
        rank > old
    }
}
