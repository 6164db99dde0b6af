//! What C's conversions of a double give on x86-64, where the standard leaves them undefined.

use crate::number;

/// `(int) number`
pub fn to_int(number: f64) -> i32 {
    i32::try_from(number::to_integer(number)).unwrap_or(i32::MIN)
}

/// `(unsigned long) number`. The CPU converts only to signed integers, so the compiler takes 2^63 off a
/// large number first and flips the top bit afterwards.
pub fn to_unsigned(number: f64) -> u64 {
    const TOP_BIT: u64 = 1 << 63;
    if number >= TOP_BIT as f64 {
        number::to_integer(number - TOP_BIT as f64) as u64 ^ TOP_BIT
    } else {
        number::to_integer(number) as u64
    }
}

/// The bits of a number as a C `double` (8 bytes) or `float` (4 bytes).
pub fn to_bits(number: f64, size: usize) -> u64 {
    let sign = u64::from(number::is_negative(number)) << (size * 8 - 1);
    sign | match size {
        4 if number.is_nan() => u64::from(f32::NAN.to_bits()),
        4 => u64::from((number.abs() as f32).to_bits()),
        _ => number.abs().to_bits(),
    }
}

/// The reverse of [`to_bits`]. A NaN keeps only its sign, since CPUs treat the rest differently.
pub fn from_bits(bits: u64, size: usize) -> f64 {
    let number = if size == 4 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    if number.is_nan() { number::nan(bits >> (size * 8 - 1) == 1) } else { number }
}

/// The low 64 bits of an integer whose bytes come most significant first.
pub fn from_big_endian<'a>(bytes: impl IntoIterator<Item = &'a u8>) -> u64 {
    bytes.into_iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}
