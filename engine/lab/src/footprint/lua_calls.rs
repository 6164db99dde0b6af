//! The calls that stand in a script's text. A real server may take a branch that the dry run did not.

use resplay_core::Bytes;

/// For each `redis.call` or `redis.pcall`, its command and subcommand, as far as they are written out.
pub fn calls_in(source: &[u8]) -> impl Iterator<Item = Vec<Bytes>> {
    source.split(|&byte| byte == b'.').skip(1).filter_map(|after_dot| {
        let rest = after_dot.strip_prefix(b"call").or_else(|| after_dot.strip_prefix(b"pcall"))?;
        let is_longer_name = rest.first().is_some_and(|&byte| is_in_name(byte));
        (!is_longer_name).then(|| leading_strings(rest))
    })
}

pub fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn leading_strings(call: &[u8]) -> Vec<Bytes> {
    let arguments = call.trim_ascii_start().strip_prefix(b"(").unwrap_or_default();
    let strings = arguments.split_inclusive(|byte| b",)".contains(byte)).take(2).map_while(|argument| {
        // Without its comma or bracket, it is the start of a longer expression.
        let (b',' | b')', argument) = argument.split_last()? else { return None };
        match argument.trim_ascii() {
            [b'"', text @ .., b'"'] | [b'\'', text @ .., b'\''] => Some(text.into()),
            _ => None,
        }
    });
    strings.collect()
}
