//! Numbers at the edges, which changes to single digits would seldom reach.

use fastrand::Rng;

const EDGES: &str = "0 1 -1 2 -2 63 64 65 255 65536 2147483647 2147483648 -2147483648 4294967295 4294967296 \
    9007199254740993 9223372036854775807 9223372036854775806 -9223372036854775807 -9223372036854775808 \
    9223372036854775 9223370236854775807 4611686018427387904 18446744073709551615 281474976710655 1800000000001 \
    inf -inf nan 1e308 -1e308 5e-324 1e4932 0.5 -0 180 85.05112878";

/// Swaps about two of the input's numbers for such ones.
pub fn with_edges(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let edges: Vec<&str> = EDGES.split(' ').collect();
    let is_numeral = |byte: &u8| byte.is_ascii_digit() || *byte == b'-';
    let pieces: Vec<&[u8]> = input.chunk_by(|left, right| is_numeral(left) == is_numeral(right)).collect();
    let is_number = |piece: &[u8]| piece.last().is_some_and(u8::is_ascii_digit);
    let numbers = pieces.iter().filter(|piece| is_number(piece)).count();
    let mut changed = Vec::new();
    for piece in pieces {
        if !is_number(piece) || rng.usize(..numbers) >= 2 {
            changed.extend(piece);
            continue;
        }
        // A stream's id has two parts.
        let parts = if piece[1..].contains(&b'-') { 2 } else { 1 };
        let parts: Vec<&str> = (0..parts).map(|_| edges[rng.usize(..edges.len())]).collect();
        changed.extend(parts.join("-").bytes());
    }
    changed
}
