//! LZF, with which Redis compresses long strings. It is runs of literal bytes, and references to earlier bytes.
//!
//! Any choice of references would decompress. These are the ones that Redis chooses, so that DUMP gives its bytes.

const LONGEST_RUN: usize = 32;
const LONGEST_MATCH: usize = 264;
const FARTHEST_MATCH: usize = 8192;

/// Nothing, unless the result has exactly `length` bytes.
pub fn decompress(mut input: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut out = Vec::new();
    while let Some(&control) = input.split_off_first().filter(|_| out.len() <= length) {
        let (kind, low) = (usize::from(control >> 5), usize::from(control & 31));
        if kind == 0 {
            out.extend_from_slice(input.split_off(..=low)?);
            continue;
        }
        let mut left = 2 + kind + if kind == 7 { usize::from(*input.split_off_first()?) } else { 0 };
        let start = out.len().checked_sub(1 + (low << 8) + usize::from(*input.split_off_first()?))?;
        // A match may reach into the bytes that it adds.
        while left > 0 {
            let count = left.min(out.len() - start);
            out.extend_from_within(start..start + count);
            left -= count;
        }
    }
    (out.len() == length).then_some(out)
}

#[derive(Default)]
pub struct Compressor {
    /// Where three bytes were last seen, by their hash. Places count on through all inputs, so it is never cleared.
    seen: Vec<u32>,
    start: u32,
}

impl Compressor {
    /// Nothing, if it would save too little. `input` has more than 20 bytes.
    pub fn compress(&mut self, input: &[u8]) -> Option<Vec<u8>> {
        self.seen.resize(1 << 16, 0);
        let (mut out, mut run_start, mut at) = (Vec::new(), 0, 0);
        while at + 2 < input.len() {
            let earlier = self.note(input, at);
            if earlier == 0 || at - earlier > FARTHEST_MATCH || input[earlier..][..3] != input[at..][..3] {
                at += 1;
                continue;
            }
            write_runs(&mut out, &input[run_start..at]);
            let most = match input.len() - at - 2 {
                left @ ..=16 => left.max(3),
                left => left.clamp(19, LONGEST_MATCH),
            };
            let length = (3..most).find(|&n| input[earlier + n] != input[at + n]).unwrap_or(most);
            let distance = at - earlier - 1;
            out.push(((length - 2).min(7) << 5 | distance >> 8) as u8);
            out.extend(length.checked_sub(9).map(|more| more as u8));
            out.push(distance as u8);
            at += length;
            run_start = at;
            if at + 2 < input.len() {
                self.note(input, at - 2);
                self.note(input, at - 1);
            }
        }
        self.start += input.len() as u32;
        let literals = at - run_start;
        let is_worthwhile = out.len() + literals + literals / LONGEST_RUN + 8 <= input.len();
        is_worthwhile.then(|| {
            write_runs(&mut out, &input[run_start..]);
            out
        })
    }

    /// Returns the last place in this input with the same hash, or 0.
    fn note(&mut self, input: &[u8], at: usize) -> usize {
        let three = u32::from_be_bytes([0, input[at], input[at + 1], input[at + 2]]);
        let slot = &mut self.seen[usize::from((three >> 8).wrapping_sub(three * 5) as u16)];
        std::mem::replace(slot, self.start + at as u32).saturating_sub(self.start) as usize
    }
}

fn write_runs(out: &mut Vec<u8>, literals: &[u8]) {
    for run in literals.chunks(LONGEST_RUN) {
        out.push(run.len() as u8 - 1);
        out.extend_from_slice(run);
    }
}
