//! The sizes of Redis's compact encoding. Nothing is stored in it here, but thresholds are measured by it.

use crate::number::parse_integer;

/// The header and the end marker.
pub const EMPTY_SIZE: u64 = 7;

pub fn element_size(element: &[u8]) -> u64 {
    if let Some(number) = parse_integer(element) {
        return integer_size(number);
    }
    let length = element.len() as u64;
    let header = match length {
        ..64 => 1,
        64..4096 => 2,
        _ => 5,
    };
    header + length + trailer_size(header + length)
}

/// Each element ends with its own size, seven bits to a byte, for reading backwards.
pub fn trailer_size(size: u64) -> u64 {
    (size.ilog2() / 7 + 1).into()
}

pub fn integer_size(number: i64) -> u64 {
    match number {
        0..128 => 2,
        -4096..4096 => 3,
        -32_768..32_768 => 4,
        -8_388_608..8_388_608 => 5,
        -2_147_483_648..2_147_483_648 => 6,
        _ => 10,
    }
}
