//! A reply on one short line, for a view to put beside its command.

use serde::Serialize;

use crate::Bytes;
use crate::protocol::{Protocol, Reply};

/// Items stop once the line is this long, and so does any one string.
const ROOM: usize = 120;
/// An error ends with the script and the line that it came from.
const ERROR_ROOM: usize = 400;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ShortReply {
    /// Such as `OK`, `(integer) 3` or `["a", (nil), 3]`.
    pub text: String,
    pub is_error: bool,
}

impl ShortReply {
    pub(crate) fn of(reply: &Reply) -> Self {
        Self::of_resp(&reply.encode(Protocol::Resp2))
    }

    pub(crate) fn of_resp(mut resp: &[u8]) -> Self {
        let is_error = resp.starts_with(b"-");
        let mut text = String::from(if resp.starts_with(b":") { "(integer) " } else { "" });
        write_value(&mut resp, &mut text);
        Self { text, is_error }
    }
}

/// A script's reply is already encoded, and may be RESP3. Each level adds a bracket, so `ROOM` bounds the depth.
fn write_value(resp: &mut &[u8], out: &mut String) -> Option<()> {
    let marker = *resp.split_off_first()?;
    let line = resp.split_off(..resp.iter().position(|&byte| byte == b'\r')?)?;
    resp.split_off(..2)?;
    match (marker, str::from_utf8(line).ok().and_then(|line| line.parse::<usize>().ok())) {
        (b'$' | b'=', Some(length)) => {
            let text = resp.split_off(..length)?;
            resp.split_off(..2)?;
            out.extend(["\"", &clipped(text, ROOM), "\""]);
        }
        (b'*' | b'~' | b'>' | b'%', Some(count)) => {
            let is_map = marker == b'%';
            out.push(if is_map { '{' } else { '[' });
            for index in 0..count << usize::from(is_map) {
                if index > 0 {
                    out.push_str(if is_map && index % 2 == 1 { ": " } else { ", " });
                }
                if out.len() >= ROOM {
                    out.push('…');
                    return None;
                }
                write_value(resp, out)?;
            }
            out.push(if is_map { '}' } else { ']' });
        }
        (b'$' | b'*' | b'_', _) => out.push_str("(nil)"),
        (b'#', _) => out.push_str(if line == b"t" { "(true)" } else { "(false)" }),
        _ => out.push_str(&clipped(line, if marker == b'-' { ERROR_ROOM } else { ROOM })),
    }
    Some(())
}

pub(crate) fn clipped(text: &[u8], room: usize) -> String {
    let starts_character = |at: &usize| text.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    let cut = (room..room + 4).find(starts_character).unwrap_or(room).min(text.len());
    Bytes::from(&text[..cut]).to_string() + if cut < text.len() { "…" } else { "" }
}
