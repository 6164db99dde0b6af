//! Packs the engine's wasm for the page's download, a quarter smaller than gzip does.
//!
//! The build runs [`pack`]. The page runs [`unpack`], which is a small wasm module of its own.

mod strands;

use lzma_rust2::{LzmaOptions, LzmaReader, LzmaWriter, Read, Write};

// These settings of LZMA gave the smallest result.
const CONTEXT_BITS: u32 = 2;
const POSITION_BITS: u32 = 0;
const DICTIONARY_BYTES: u32 = 1 << 21;

/// `effort` goes from 0 to 9.
pub fn pack(wasm: &[u8], effort: u32) -> lzma_rust2::Result<Vec<u8>> {
    let options = LzmaOptions {
        lc: CONTEXT_BITS,
        lp: POSITION_BITS,
        pb: POSITION_BITS,
        dict_size: DICTIONARY_BYTES,
        ..LzmaOptions::with_preset(effort)
    };
    let strands = strands::part(wasm);
    let lengths = strands.iter().flat_map(|strand| (strand.len() as u32).to_le_bytes()).collect();
    let mut writer = LzmaWriter::new_no_header(lengths, &options, false)?;
    writer.write_all(&strands.concat())?;
    writer.finish()
}

/// Gives nothing if `packed` is cut short.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let (lengths, packed) = packed.split_at_checked(4 * strands::COUNT)?;
    let lengths: [usize; _] =
        std::array::from_fn(|at| u32::from_le_bytes(lengths.as_chunks().0[at]) as usize);
    let mut bytes = vec![0; lengths.iter().sum()];
    let len = bytes.len() as u64;
    let reader =
        LzmaReader::new(packed, len, CONTEXT_BITS, POSITION_BITS, POSITION_BITS, DICTIONARY_BYTES, None);
    reader.ok()?.read_exact(&mut bytes).ok()?;
    let mut rest = &bytes[..];
    Some(strands::join(lengths.map(|length| rest.split_off(..length).unwrap_or_default())))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One function, which returns `local 0 + 300`.
    const MODULE: &[u8] = b"\0asm\x01\0\0\0\x01\x06\x01\x60\x01\x7f\x01\x7f\x03\x02\x01\0\
        \x0a\x0a\x01\x08\0\x20\0\x41\xac\x02\x6a\x0b";

    #[test]
    fn operands_leave_their_opcodes() {
        let strands = strands::part(MODULE);
        assert!(strands.contains(&b"\0\x20\x41\x6a\x0b".into()) && strands.contains(&b"\xac\x02".into()));
    }

    #[test]
    fn any_bytes_come_back_as_they_were() {
        for (at, byte) in (0..MODULE.len()).flat_map(|at| [0, 0x0a, 0x0e, 0x28, 0xff].map(|byte| (at, byte)))
        {
            let mut changed = MODULE.to_vec();
            changed[at] = byte;
            for bytes in [&changed[..], &changed[..=at]] {
                assert_eq!(strands::join(strands::part(bytes).each_ref().map(Vec::as_slice)), bytes);
            }
        }
    }

    #[test]
    fn what_was_packed_opens_unless_it_is_cut_short() {
        let packed = pack(MODULE, 9).unwrap();
        assert_eq!(unpack(&packed).unwrap(), MODULE);
        assert_eq!(unpack(&packed[..packed.len() - 8]), None);
    }
}
