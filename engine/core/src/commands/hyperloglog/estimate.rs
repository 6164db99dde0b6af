//! The mathematics: which register an element raises, and the count that the registers suggest.

pub const REGISTERS: usize = 1 << INDEX_BITS;
const INDEX_BITS: u32 = 14;
const RANK_BITS: usize = 64 - INDEX_BITS as usize;

/// One byte for each register.
pub type Registers = [u8; REGISTERS];

/// The element's register, and the place of the first 1 in the rest of its hash.
pub fn observe(element: &[u8]) -> (usize, u8) {
    let hash = murmur_hash_64a(element, 0xadc8_3b19);
    let rank = (hash >> INDEX_BITS | 1 << RANK_BITS).trailing_zeros() + 1;
    ((hash % REGISTERS as u64) as usize, rank as u8)
}

fn murmur_hash_64a(bytes: &[u8], seed: u64) -> u64 {
    let multiply = |value: u64| value.wrapping_mul(0xc6a4_a793_5bd1_e995);
    let fold = |value: u64| value ^ value >> 47;
    let (words, tail) = bytes.as_chunks();
    let mut hash = seed ^ multiply(bytes.len() as u64);
    for word in words {
        hash = multiply(hash ^ multiply(fold(multiply(u64::from_le_bytes(*word)))));
    }
    if !tail.is_empty() {
        hash = multiply(hash ^ tail.iter().rev().fold(0, |high, &byte| high << 8 | u64::from(byte)));
    }
    fold(multiply(fold(hash)))
}

/// Ertl's estimator, from "New cardinality estimation algorithms for HyperLogLog sketches" (2017).
pub fn cardinality(registers: &Registers) -> i64 {
    let mut histogram = [0.0; 64];
    for &rank in registers {
        histogram[usize::from(rank)] += 1.0;
    }
    let size = REGISTERS as f64;
    let saturated = size * tau((size - histogram[RANK_BITS + 1]) / size);
    let sum = histogram[1..=RANK_BITS].iter().rev().fold(saturated, |sum, count| (sum + count) * 0.5);
    let alpha = std::f64::consts::LOG2_E / 2.0;
    let estimate = (alpha * size * size / (sum + size * sigma(histogram[0] / size))).round();
    // Only made-up registers get this far, and the lowest integer is what x86 then gives.
    if estimate < i64::MAX as f64 { estimate as i64 } else { i64::MIN }
}

fn sigma(mut x: f64) -> f64 {
    if x == 1.0 {
        return f64::INFINITY;
    }
    let mut weight = 0.5;
    converge(x, || {
        (x, weight) = (x * x, weight * 2.0);
        x * weight
    })
}

fn tau(mut x: f64) -> f64 {
    if x == 0.0 {
        return 0.0;
    }
    let mut weight = 1.0;
    let sum = converge(1.0 - x, || {
        (x, weight) = (x.sqrt(), weight * 0.5);
        -(1.0 - x) * (1.0 - x) * weight
    });
    sum / 3.0
}

/// Adds terms until one no longer changes the sum.
fn converge(mut sum: f64, mut next_term: impl FnMut() -> f64) -> f64 {
    loop {
        let next = sum + next_term();
        if next == sum {
            return sum;
        }
        sum = next;
    }
}
