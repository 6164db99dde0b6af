//! Strings seen as rows of bits. Bit 0 is the highest bit of the first byte, and zeros lie past the end.

pub mod bits;
pub mod combine;
pub mod fields;

use super::prelude::*;
use super::strings::ranges::allow_growth;
use crate::server::keyspace::Edit;
use crate::value::Text;

const BAD_OFFSET: Error = Error::new("ERR bit offset is not an integer or out of range");

fn check_offset(ctx: &Context, offset: Option<i64>) -> Result<u64> {
    let offset = offset.and_then(|offset| u64::try_from(offset).ok());
    offset.filter(|offset| offset / 8 < ctx.config().proto_max_bulk_len).ok_or(BAD_OFFSET)
}

fn get_bit(bytes: &[u8], offset: u64) -> bool {
    let byte = usize::try_from(offset / 8).ok().and_then(|at| bytes.get(at));
    byte.is_some_and(|byte| byte << (offset % 8) >= 0x80)
}

fn set_bit(bytes: &mut [u8], offset: u64, bit: bool) {
    let (byte, mask) = (&mut bytes[(offset / 8) as usize], 0x80 >> (offset % 8));
    *byte = if bit { *byte | mask } else { *byte & !mask };
}

/// Makes the string long enough to hold `last_bit`, and tells `work` whether that made it grow.
fn edit_bits<R>(
    ctx: &mut Context,
    key: &Bytes,
    last_bit: u64,
    work: impl FnOnce(&mut [u8], bool, &mut Edit) -> R,
) -> Result<R> {
    let len = ctx.peek::<Text>(key)?.map_or(0, |text| text.len());
    let end = allow_growth(ctx, len, last_bit / 8 + 1)?;
    ctx.upsert(key, |text: &mut Text, edit| Ok(work(text.padded_to(end), end > len, edit)))
}
