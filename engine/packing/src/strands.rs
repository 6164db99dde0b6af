//! Sorts the bytes of a wasm module by kind, and puts them back.
//!
//! The same runs of instructions come again and again, but with other locals and offsets. Apart, each kind repeats
//! itself, and packs 7% smaller.

#[derive(Clone, Copy)]
enum Strand {
    OutsideCode,
    Sizes,
    Opcodes,
    Labels,
    Locals,
    Offsets,
    Constants,
    WideConstants,
}
use Strand::*;

pub const COUNT: usize = WideConstants as usize + 1;

const PREAMBLE_BYTES: usize = 8;
const CODE_SECTION: u8 = 10;

pub fn part(wasm: &[u8]) -> [Vec<u8>; COUNT] {
    let (mut strands, mut bytes) = (<[Vec<u8>; COUNT]>::default(), wasm.iter());
    let next = |strand| bytes.next().copied().inspect(|&byte| strands[strand as usize].push(byte));
    Walk { next, at: 0 }.module();
    strands
}

pub fn join(strands: [&[u8]; COUNT]) -> Vec<u8> {
    let mut wasm = Vec::with_capacity(strands.iter().map(|strand| strand.len()).sum());
    let mut strands = strands.map(<[u8]>::iter);
    let next = |strand| strands[strand as usize].next().copied().inspect(|&byte| wasm.push(byte));
    Walk { next, at: 0 }.module();
    wasm
}

/// Tells each byte's strand from the bytes before it, until `next` has no more. Both directions take the same
/// walk, so an instruction that it misreads only packs less well.
struct Walk<F> {
    next: F,
    at: usize,
}

impl<F: FnMut(Strand) -> Option<u8>> Walk<F> {
    fn module(&mut self) -> Option<()> {
        self.bytes(OutsideCode, PREAMBLE_BYTES)?;
        loop {
            let (section, size) = (self.byte(OutsideCode)?, self.number(OutsideCode)?);
            match section {
                CODE_SECTION => (0..self.number(Sizes)?).try_for_each(|_| self.function()),
                _ => self.bytes(OutsideCode, size),
            }?;
        }
    }

    fn function(&mut self) -> Option<()> {
        let end = self.number(Sizes)?.saturating_add(self.at);
        let kinds_of_locals = self.number(Opcodes)?;
        self.numbers(Opcodes, kinds_of_locals.saturating_mul(2))?;
        while self.at < end {
            match self.byte(Opcodes)? {
                // block, loop, if, call, global.get and global.set
                0x02..=0x04 | 0x10 | 0x23 | 0x24 => self.numbers(Opcodes, 1),
                // br and br_if
                0x0c | 0x0d => self.numbers(Labels, 1),
                // br_table, with its default
                0x0e => self.number(Labels).and_then(|cases| self.numbers(Labels, cases.saturating_add(1))),
                // call_indirect
                0x11 => self.numbers(Opcodes, 2),
                // local.get, local.set and local.tee
                0x20..=0x22 => self.numbers(Locals, 1),
                // Loads and stores, with their alignment
                0x28..=0x3e => self.byte(Opcodes).and_then(|_| self.numbers(Offsets, 1)),
                // i32.const, i64.const and f64.const
                0x41 => self.numbers(Constants, 1),
                0x42 => self.numbers(WideConstants, 1),
                0x44 => self.bytes(WideConstants, 8),
                _ => Some(()),
            }?;
        }
        Some(())
    }

    fn byte(&mut self, strand: Strand) -> Option<u8> {
        self.at += 1;
        (self.next)(strand)
    }

    fn bytes(&mut self, strand: Strand, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.byte(strand).map(drop))
    }

    /// LEB128. Only sizes and counts are of use, and they fit 32 bits on any platform.
    fn number(&mut self, strand: Strand) -> Option<usize> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte(strand)?;
            number |= u32::from(byte & 0x7f).wrapping_shl(shift);
            shift += 7;
            if byte < 0x80 {
                return Some(number as usize);
            }
        }
    }

    fn numbers(&mut self, strand: Strand, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number(strand).map(drop))
    }
}
