//! What the server has to say, laid out so that JavaScript can read it in place.

use std::str::Utf8Chunk;

use resplay_core::Output;
use wasm_bindgen::prelude::*;

/// Output is handed over in portions of at most this size, or else one reply by itself. So much of it is never held twice.
const PORTION_BYTES: usize = 64 * 1024;
/// Comparing a longer push with the one before takes more time than reading it again.
const SHORT_PUSH_BYTES: usize = 256;

#[wasm_bindgen]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputKind {
    Reply,
    Push,
    Closed,
    Shutdown,
}

#[derive(Default)]
pub struct Portion {
    /// An [`OutputKind`], a client, and a start and an end in `bytes`. Short pushes that repeat share their place.
    pub records: Vec<[u32; 4]>,
    pub bytes: Vec<u8>,
    /// What did not fit.
    next: Option<(OutputKind, u32, Vec<u8>)>,
    /// The last question to [`Self::text_offset`], and its answer.
    counted: (usize, usize),
}

impl Portion {
    pub fn refill(&mut self, mut poll: impl FnMut() -> Option<Output>) {
        self.records.clear();
        self.bytes.clear();
        self.bytes.shrink_to(2 * PORTION_BYTES);
        self.counted = (0, 0);
        let mut last_push = 0..0;
        while let Some((kind, client, bytes)) = self.next.take().or_else(|| next_output(&mut poll)) {
            let mut place = self.bytes.len()..self.bytes.len() + bytes.len();
            let is_full = place.end + size_of_val(&self.records[..]) > PORTION_BYTES;
            let is_short_push = kind == OutputKind::Push && bytes.len() <= SHORT_PUSH_BYTES;
            if is_full && !self.records.is_empty() {
                self.next = Some((kind, client, bytes));
                break;
            } else if is_full {
                self.bytes = bytes;
            } else if is_short_push && self.bytes[last_push.clone()] == bytes {
                place = last_push.clone();
            } else {
                self.bytes.extend_from_slice(&bytes);
            }
            self.records.push([kind as u32, client, place.start as u32, place.end as u32]);
            if is_short_push {
                last_push = place;
            }
        }
    }

    /// Where a byte lands in the JavaScript string that all the bytes decode to. It, or the one before, must be ASCII.
    pub fn text_offset(&mut self, offset: usize) -> usize {
        let (earlier, units) = self.counted;
        let between = utf16_length(&self.bytes[earlier.min(offset)..earlier.max(offset)]);
        self.counted = (offset, if offset < earlier { units - between } else { units + between });
        self.counted.1
    }
}

fn next_output(poll: &mut impl FnMut() -> Option<Output>) -> Option<(OutputKind, u32, Vec<u8>)> {
    loop {
        return Some(match poll()? {
            Output::Reply { client, bytes } => (OutputKind::Reply, client.0, bytes),
            Output::Push { client, bytes } => (OutputKind::Push, client.0, bytes),
            Output::Closed { client } => (OutputKind::Closed, client.0, Vec::new()),
            Output::Shutdown => (OutputKind::Shutdown, 0, Vec::new()),
            Output::Request { .. } | Output::Dial { .. } | Output::Event(_) => continue,
        });
    }
}

/// `TextDecoder` puts one U+FFFD for each invalid chunk. This must not allocate: JavaScript holds views of the memory.
fn utf16_length(bytes: &[u8]) -> usize {
    let of_chunk = |chunk: Utf8Chunk| chunk.valid().encode_utf16().count() + chunk.invalid().len().min(1);
    if bytes.is_ascii() { bytes.len() } else { bytes.utf8_chunks().map(of_chunk).sum() }
}
