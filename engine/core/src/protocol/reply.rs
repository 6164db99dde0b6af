//! A reply says what it means (a map, a set, a float), and the client's protocol decides how it looks.

use std::borrow::Cow;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::error::{Error, Result};
use crate::number::format_float;
use crate::{Bytes, limits};

/// Most replies fit in this, and so never have to grow.
pub const SHORT_REPLY_BYTES: usize = 60;

/// The most that encoding adds to a string.
pub const BULK_FRAME_BYTES: usize = 13;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
#[borsh(use_discriminant = true)]
pub enum Protocol {
    #[default]
    Resp2 = 2,
    Resp3 = 3,
}

#[derive(Clone, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Reply {
    Status(Cow<'static, str>),
    Error(Error),
    Integer(i64),
    Bulk(Bytes),
    /// Text for people, such as INFO's. RESP2: a bulk string.
    Verbatim(Bytes),
    /// RESP2: a bulk string.
    Float(f64),
    /// A float that is already printed, with more digits than an `f64` holds. RESP2: a bulk string.
    Decimal(Bytes),
    Nil,
    /// The nil that stands where an array would. RESP3 has only one nil.
    NilArray,
    Array(Vec<Reply>),
    /// RESP2: an array.
    Set(Vec<Reply>),
    /// RESP2: an array.
    Push(Vec<Reply>),
    /// RESP2: one flat array.
    Map(Vec<(Reply, Reply)>),
    /// An array of two-element arrays, as WITHSCORES gives. RESP2: one flat array.
    Pairs(Vec<(Reply, Reply)>),
    /// A map, as XREAD gives. RESP2: an array of two-element arrays.
    Groups(Vec<(Reply, Reply)>),
    /// Several replies to one command, as SUBSCRIBE gives, or none at all.
    Sequence(Vec<Reply>),
    /// Bytes that are already in the client's protocol.
    Encoded(Vec<u8>),
}

impl Reply {
    pub const OK: Self = Self::status("OK");
    /// Not a byte is sent.
    pub const NONE: Self = Self::Sequence(Vec::new());

    pub const fn status(text: &'static str) -> Self {
        Self::Status(Cow::Borrowed(text))
    }

    pub fn bulk(bytes: impl Into<Bytes>) -> Self {
        Self::Bulk(bytes.into())
    }

    pub fn array<Item: Into<Self>>(items: impl IntoIterator<Item = Item>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }

    pub fn set<Item: Into<Self>>(items: impl IntoIterator<Item = Item>) -> Self {
        Self::Set(items.into_iter().map(Into::into).collect())
    }

    pub fn map<K: Into<Self>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    /// The pairs if an option such as WITHSCORES asked for them, and otherwise only the first of each.
    pub fn pairs_if(
        is_paired: bool,
        pairs: impl Iterator<Item = (impl Into<Self>, impl Into<Self>)>,
    ) -> Self {
        if is_paired {
            Self::Pairs(pairs.map(|(first, second)| (first.into(), second.into())).collect())
        } else {
            Self::array(pairs.map(|(first, _)| first))
        }
    }

    pub fn encode(&self, protocol: Protocol) -> Vec<u8> {
        let mut out = Vec::with_capacity(SHORT_REPLY_BYTES);
        if let Err(error) = self.write(protocol, &mut out) {
            return Self::Error(error).encode(protocol);
        }
        out
    }

    /// Appends the reply to `out`, unless that makes `out` larger than a reply may be.
    pub fn write(&self, protocol: Protocol, out: &mut Vec<u8>) -> Result<()> {
        let resp3 = protocol == Protocol::Resp3;
        let marked = |marker| if resp3 { marker } else { b'*' };
        match self {
            Self::Status(text) => write_line(out, b'+', text.as_bytes()),
            Self::Error(error) => out.extend([b"-", error.text(), b"\r\n"].concat()),
            Self::Integer(number) => write_header(out, b':', *number),
            Self::Verbatim(text) if resp3 => {
                write_header(out, b'=', text.len() as i64 + 4);
                out.extend_from_slice(&[b"txt:", &text[..], b"\r\n"].concat());
            }
            Self::Decimal(digits) if resp3 => write_line(out, b',', digits),
            Self::Bulk(bytes) | Self::Verbatim(bytes) | Self::Decimal(bytes) => write_bulk(out, bytes),
            Self::Float(number) if resp3 => write_line(out, b',', format_float(*number).as_bytes()),
            Self::Float(number) => write_bulk(out, format_float(*number).as_bytes()),
            Self::Nil | Self::NilArray if resp3 => write_line(out, b'_', b""),
            Self::Nil => write_header(out, b'$', -1),
            Self::NilArray => write_header(out, b'*', -1),
            Self::Array(items) => write_items(out, b'*', items, protocol)?,
            Self::Set(items) => write_items(out, marked(b'~'), items, protocol)?,
            Self::Push(items) => write_items(out, marked(b'>'), items, protocol)?,
            Self::Map(pairs) | Self::Pairs(pairs) | Self::Groups(pairs) => {
                let (marker, count, nested) = match (self, resp3) {
                    (Self::Pairs(_), true) | (Self::Groups(_), false) => (b'*', pairs.len(), true),
                    (_, true) => (b'%', pairs.len(), false),
                    (_, false) => (b'*', pairs.len() * 2, false),
                };
                write_header(out, marker, count as i64);
                for (first, second) in pairs {
                    if nested {
                        write_header(out, b'*', 2);
                    }
                    first.write(protocol, out)?;
                    second.write(protocol, out)?;
                }
            }
            Self::Sequence(replies) => replies.iter().try_for_each(|reply| reply.write(protocol, out))?,
            Self::Encoded(bytes) => out.extend_from_slice(bytes),
        }
        check_size(out)
    }
}

pub fn check_size(encoded: &[u8]) -> Result<()> {
    check_length(encoded.len())
}

pub fn check_length(bytes: usize) -> Result<()> {
    if bytes > limits::REPLY_BYTES {
        return Err(
            format!("ERR the reply exceeds Resplay's limit of {} MB", limits::REPLY_BYTES >> 20).into()
        );
    }
    Ok(())
}

/// Asked before elements are taken out of a value, because a reply that is too large would lose them. It errs on
/// the safe side: `frame` is the most that the reply adds to each, and the key may come too.
pub fn check_room_for_taken<'a>(
    key: &Bytes,
    elements: impl Iterator<Item = &'a Bytes>,
    frame: usize,
) -> Result<()> {
    let sizes = elements.map(|element| element.len() + frame);
    check_length(sizes.fold(key.len() + SHORT_REPLY_BYTES, usize::saturating_add))
}

fn write_items(out: &mut Vec<u8>, marker: u8, items: &[Reply], protocol: Protocol) -> Result<()> {
    write_header(out, marker, items.len() as i64);
    items.iter().try_for_each(|item| item.write(protocol, out))
}

/// A line break inside the text would end the line early, so it becomes a space.
pub fn write_line(out: &mut Vec<u8>, marker: u8, text: &[u8]) {
    let start = out.len();
    out.push(marker);
    out.extend_from_slice(text);
    for byte in &mut out[start..] {
        if matches!(byte, b'\r' | b'\n') {
            *byte = b' ';
        }
    }
    out.extend_from_slice(b"\r\n");
}

pub fn write_header(out: &mut Vec<u8>, marker: u8, number: i64) {
    match number {
        0..=9 => out.extend_from_slice(&[marker, b'0' + number as u8, b'\r', b'\n']),
        _ => write_line(out, marker, itoa::Buffer::new().format(number).as_bytes()),
    }
}

pub fn write_bulk(out: &mut Vec<u8>, bytes: &[u8]) {
    out.reserve(bytes.len() + 16);
    write_header(out, b'$', bytes.len() as i64);
    out.extend_from_slice(bytes);
    out.extend_from_slice(b"\r\n");
}

macro_rules! reply_from {
    ($($type:ty => |$value:ident| $reply:expr,)*) => {$(
        impl From<$type> for Reply {
            fn from($value: $type) -> Self {
                $reply
            }
        }
    )*};
}

reply_from! {
    i64 => |number| Self::Integer(number),
    u64 => |count| Self::Integer(count as i64),
    usize => |count| Self::Integer(count as i64),
    bool => |yes| Self::Integer(yes.into()),
    f64 => |number| Self::Float(number),
    Bytes => |bytes| Self::Bulk(bytes),
    &Bytes => |bytes| Self::bulk(bytes),
    &str => |text| Self::bulk(text),
    String => |text| Self::bulk(text),
    Error => |error| Self::Error(error),
}

impl<T: Into<Reply>> From<Option<T>> for Reply {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}
