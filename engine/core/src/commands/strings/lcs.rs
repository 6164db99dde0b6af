//! LCS: the longest common subsequence of two strings.

use crate::commands::prelude::*;
use crate::limits;
use crate::value::Text;

pub const COMMANDS: &[Command] = &[Command::new("lcs", -3, "readonly", lcs).keys(1, 2, 1).help(
    "key1 key2 [LEN] [IDX] [MINMATCHLEN min-match-len] [WITHMATCHLEN]",
    "Finds the longest sequence of bytes that two strings both hold in the same order.",
)];

/// A stretch of the subsequence that is unbroken in both strings.
struct Match {
    starts: [usize; 2],
    len: usize,
}

fn lcs(ctx: &mut Context, mut args: Args) -> Result<Reply> {
    let keys = args.take(2)?;
    for key in keys {
        ctx.read_entry(key);
    }
    let text = |key| match ctx.peek::<Text>(key) {
        Ok(text) => Ok(text.map_or(&[][..], |text| text)),
        Err(_) => Err(Error::new("ERR The specified keys must contain string values")),
    };
    let (first, second) = (text(&keys[0])?, text(&keys[1])?);
    let (mut wants_len, mut wants_positions, mut wants_match_len, mut min_len) = (false, false, false, 0);
    while !args.is_empty() {
        if args.keyword("LEN") {
            wants_len = true;
        } else if args.keyword("IDX") {
            wants_positions = true;
        } else if args.keyword("WITHMATCHLEN") {
            wants_match_len = true;
        } else if args.keyword("MINMATCHLEN") {
            min_len = args.integer()?;
        } else {
            return Err(Error::SYNTAX);
        }
    }
    if wants_len && wants_positions {
        return Err(Error::new("ERR If you want both the length and indexes, please just use IDX."));
    }
    let table_bytes = check_table_size(ctx, first.len() as u64, second.len() as u64)?;
    let matches = find_matches(first, second);
    let len: usize = matches.iter().map(|found| found.len).sum();
    let reply = if wants_positions {
        let listed = matches.iter().filter(|found| found.len as i64 >= min_len).map(|found| {
            let ranges = found.starts.map(|start| Reply::array([start, start + found.len - 1]));
            Reply::array(ranges.into_iter().chain(wants_match_len.then(|| found.len.into())))
        });
        Reply::map([("matches", Reply::array(listed)), ("len", len.into())])
    } else if wants_len {
        len.into()
    } else {
        let parts: Vec<_> =
            matches.iter().rev().map(|found| &first[found.starts[0]..][..found.len]).collect();
        Reply::bulk(parts.concat())
    };
    ctx.charge_bytes(table_bytes);
    Ok(reply)
}

/// Redis refuses by the size of its own table, at four bytes a cell. Returns the size of ours.
fn check_table_size(ctx: &Context, rows: u64, columns: u64) -> Result<usize> {
    if (rows + 1) * (columns + 1) * 4 > ctx.config().proto_max_bulk_len {
        return Err(Error::new(
            "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len",
        ));
    }
    let bytes = (rows + 256) * columns.div_ceil(64) * 8;
    if bytes > limits::LCS_TABLE_BYTES as u64 {
        let limit = limits::LCS_TABLE_BYTES >> 20;
        return Err(format!("ERR transient memory for LCS exceeds Resplay's limit of {limit} MB").into());
    }
    Ok(bytes as usize)
}

/// From the last match to the first, breaking ties as Redis does.
fn find_matches(first: &[u8], second: &[u8]) -> Vec<Match> {
    let (table, words) = (flat_steps(first, second), second.len().div_ceil(64));
    let mut matches: Vec<Match> = Vec::new();
    let (mut rows, mut columns) = (first.len(), second.len());
    while let (Some(row), Some(column)) = (rows.checked_sub(1), columns.checked_sub(1)) {
        if first[row] == second[column] {
            let later = matches.pop_if(|later| later.starts == [rows, columns]);
            matches.push(Match { starts: [row, column], len: later.map_or(0, |later| later.len) + 1 });
            (rows, columns) = (row, column);
        } else if table[rows * words + column / 64] >> (column % 64) & 1 == 1 {
            columns = column;
        } else {
            rows = row;
        }
    }
    matches
}

/// The usual table at one bit a cell, which is 1 where the length is the same as in the cell to its left.
/// A row then follows from the one above by a single long addition (Crochemore and others, 2001).
fn flat_steps(first: &[u8], second: &[u8]) -> Vec<u64> {
    let words = second.len().div_ceil(64);
    let mut occurrences = vec![0_u64; 256 * words];
    for (column, &byte) in second.iter().enumerate() {
        occurrences[usize::from(byte) * words + column / 64] |= 1 << (column % 64);
    }
    let mut table = vec![u64::MAX; (first.len() + 1) * words];
    for (row, &byte) in first.iter().enumerate() {
        let mut carry = false;
        for word in 0..words {
            let (above, equal) = (table[row * words + word], occurrences[usize::from(byte) * words + word]);
            let sum;
            (sum, carry) = above.carrying_add(above & equal, carry);
            table[(row + 1) * words + word] = sum | above & !equal;
        }
    }
    table
}
