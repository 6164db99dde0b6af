//! Reads what a server sends, in RESP2 or RESP3.
//!
//! A frame is a view of its bytes and not a tree, so no depth of nesting can overflow the stack.

use std::fmt;

/// The start of a frame: a whole scalar, or the header of an aggregate, whose elements follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Status(&'a [u8]),
    Error(&'a [u8]),
    Integer(i64),
    Bulk(&'a [u8]),
    /// The text, less its format such as `txt:`.
    Verbatim(&'a [u8]),
    Double(&'a [u8]),
    BigNumber(&'a [u8]),
    Boolean(bool),
    /// Any of `$-1`, `*-1` and `_`.
    Nil,
    /// The count is of frames, so a map has two for each entry.
    Aggregate(Aggregate, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Array,
    Set,
    Map,
    Push,
    Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadError {
    /// More bytes could complete the frame.
    Incomplete,
    Malformed,
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Incomplete => "the reply is cut short",
            Self::Malformed => "the reply is not RESP",
        })
    }
}

impl std::error::Error for ReadError {}

impl<'a> Token<'a> {
    /// Takes one token off the front of `bytes`. After an error `bytes` is as it was.
    pub fn read(bytes: &mut &'a [u8]) -> Result<Self, ReadError> {
        let end = bytes.windows(2).position(|pair| pair == b"\r\n").ok_or(ReadError::Incomplete)?;
        let (marker, line) = bytes[..end].split_first().ok_or(ReadError::Malformed)?;
        let mut rest = &bytes[end + 2..];
        let aggregate = |kind, width| Ok(Self::Aggregate(kind, u64::from(number::<u32>(line)?) * width));
        let token = match (marker, line) {
            (b'_', b"") | (b'$' | b'*', b"-1") => Self::Nil,
            (b'+', _) => Self::Status(line),
            (b'-', _) => Self::Error(line),
            (b':', _) => Self::Integer(number(line)?),
            (b',', _) => Self::Double(line),
            (b'(', _) => Self::BigNumber(line),
            (b'#', b"t" | b"f") => Self::Boolean(line == b"t"),
            (b'$', _) => Self::Bulk(blob(line, &mut rest)?),
            (b'!', _) => Self::Error(blob(line, &mut rest)?),
            (b'=', _) => Self::Verbatim(blob(line, &mut rest)?.get(4..).ok_or(ReadError::Malformed)?),
            (b'*', _) => aggregate(Aggregate::Array, 1)?,
            (b'~', _) => aggregate(Aggregate::Set, 1)?,
            (b'>', _) => aggregate(Aggregate::Push, 1)?,
            (b'%', _) => aggregate(Aggregate::Map, 2)?,
            (b'|', _) => aggregate(Aggregate::Attributes, 2)?,
            _ => return Err(ReadError::Malformed),
        };
        *bytes = rest;
        Ok(token)
    }
}

fn number<T: std::str::FromStr>(digits: &[u8]) -> Result<T, ReadError> {
    str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()).ok_or(ReadError::Malformed)
}

fn blob<'a>(length: &[u8], rest: &mut &'a [u8]) -> Result<&'a [u8], ReadError> {
    let (blob, after) = rest.split_at_checked(number(length)?).ok_or(ReadError::Incomplete)?;
    *rest = match after {
        [b'\r', b'\n', after @ ..] => after,
        [] | [b'\r'] => return Err(ReadError::Incomplete),
        _ => return Err(ReadError::Malformed),
    };
    Ok(blob)
}

/// One whole reply, or one element of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub bytes: &'a [u8],
    pub token: Token<'a>,
    body: &'a [u8],
}

impl<'a> Frame<'a> {
    /// Takes one frame off the front of `bytes`. After an error `bytes` is as it was.
    pub fn read(bytes: &mut &'a [u8]) -> Result<Self, ReadError> {
        let elements = |token| if let Token::Aggregate(_, count) = token { count } else { 0 };
        let mut rest = *bytes;
        let token = Token::read(&mut rest)?;
        let body = rest;
        let mut missing = elements(token);
        while missing > 0 {
            missing = (missing - 1).saturating_add(elements(Token::read(&mut rest)?));
        }
        let frame =
            Self { bytes: &bytes[..bytes.len() - rest.len()], token, body: &body[..body.len() - rest.len()] };
        *bytes = rest;
        Ok(frame)
    }

    /// The elements of an aggregate, with a map's keys and values in turn. A scalar has none.
    pub fn elements(&self) -> impl Iterator<Item = Frame<'a>> + use<'a> {
        frames(self.body)
    }
}

/// The whole frames that `bytes` starts with.
pub fn frames(mut bytes: &[u8]) -> impl Iterator<Item = Frame<'_>> {
    std::iter::from_fn(move || Frame::read(&mut bytes).ok())
}
