//! Reading the four ways in which Redis has packed small elements into one string.

use super::fault::{Fault, Result, require};
use super::input::Input;
use crate::number::parse_integer;
use crate::value::listpack::trailer_size;
use crate::{Bytes, limits};

const END: u8 = 0xff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Packing {
    Intset,
    /// Since Redis 7.
    Listpack,
    Ziplist,
    /// Hashes before Redis 2.6.
    Zipmap,
}

enum Element<'a> {
    Integer(i64),
    Text(&'a [u8]),
}

pub struct Packed<'a> {
    packing: Packing,
    input: Input<'a>,
    /// The bytes of an intset's numbers.
    width: u64,
    /// Absent if there are more than the header can say.
    stated_count: Option<u64>,
    count: u64,
}

/// The string is all there, so an element that goes past its end is damage.
fn inside<T>(result: Result<T>) -> Result<T> {
    result.map_err(|_| Fault::Damaged)
}

impl<'a> Packed<'a> {
    pub fn open(packing: Packing, block: &'a [u8]) -> Result<Self> {
        let mut packed = Self { packing, input: Input(block), width: 0, stated_count: None, count: 0 };
        inside(packed.read_header()).map(|()| packed)
    }

    fn read_header(&mut self) -> Result<()> {
        let (size, input) = (self.input.0.len() as u64, &mut self.input);
        self.stated_count = match self.packing {
            Packing::Intset => {
                self.width = input.little_endian(4)?;
                self.stated_count = Some(input.little_endian(4)?);
                return require(matches!(self.width, 2 | 4 | 8));
            }
            Packing::Zipmap => Some(2 * u64::from(input.byte()?)).filter(|&count| count < 2 * 254),
            Packing::Listpack | Packing::Ziplist => {
                require(input.little_endian(4)? == size)?;
                // Where its last element is.
                input.take(if self.packing == Packing::Ziplist { 4 } else { 0 })?;
                Some(input.little_endian(2)?).filter(|&count| count < 0xffff)
            }
        };
        require(input.0.split_off_last() == Some(&END))
    }

    pub fn has_more(&self) -> Result<bool> {
        let has_more = !self.input.0.is_empty();
        require(has_more || self.stated_count.is_none_or(|stated| stated == self.count)).map(|()| has_more)
    }

    pub fn text(&mut self) -> Result<Bytes> {
        match self.element()? {
            Element::Integer(number) => Ok(number.into()),
            Element::Text(text) if text.len() > limits::STRING_BYTES => Err(Fault::LongString),
            Element::Text(text) => Ok(text.into()),
        }
    }

    pub fn integer(&mut self) -> Result<i64> {
        match self.element()? {
            Element::Integer(number) => Ok(number),
            Element::Text(text) => parse_integer(text).ok_or(Fault::Damaged),
        }
    }

    fn element(&mut self) -> Result<Element<'a>> {
        self.count += 1;
        inside(match self.packing {
            Packing::Intset => self.input.integer(self.width).map(Element::Integer),
            Packing::Listpack => listpack_element(&mut self.input),
            Packing::Ziplist => ziplist_element(&mut self.input),
            Packing::Zipmap => zipmap_element(&mut self.input, self.count.is_multiple_of(2)),
        })
    }
}

fn listpack_element<'a>(input: &mut Input<'a>) -> Result<Element<'a>> {
    let before = input.0.len();
    let element = match input.byte()? {
        number @ ..0x80 => Element::Integer(number.into()),
        length @ 0x80..0xc0 => Element::Text(input.take((length & 0x3f).into())?),
        high @ 0xc0..0xe0 => Element::Integer((i16::from_be_bytes([high, input.byte()?]) << 3 >> 3).into()),
        high @ 0xe0..0xf0 => {
            let length = u16::from_be_bytes([high & 0x0f, input.byte()?]);
            Element::Text(input.take(length.into())?)
        }
        0xf0 => {
            let length = input.little_endian(4)?;
            Element::Text(input.take(length)?)
        }
        form @ 0xf1..=0xf3 => Element::Integer(input.integer((form - 0xef).into())?),
        0xf4 => Element::Integer(input.integer(8)?),
        _ => return Err(Fault::Damaged),
    };
    let size = (before - input.0.len()) as u64;
    // Older versions put a 0 before a size that just fills its bytes.
    let trailer = input.take(trailer_size(size) + u64::from(input.0.first() == Some(&0)))?;
    require(trailer.iter().fold(0, |size, &digit| size << 7 | u64::from(digit & 0x7f)) == size)
        .map(|()| element)
}

/// One byte, or 254 and four more.
fn short_or_long_length(input: &mut Input) -> Result<u64> {
    match input.byte()? {
        END => Err(Fault::Damaged),
        254 => input.little_endian(4),
        short => Ok(short.into()),
    }
}

fn ziplist_element<'a>(input: &mut Input<'a>) -> Result<Element<'a>> {
    // The size of the element before, for reading backwards.
    short_or_long_length(input)?;
    if matches!(input.0.first(), Some(..=0x80)) {
        let length = input.length()?;
        return input.take(length).map(Element::Text);
    }
    let bytes = match input.byte()? {
        0xfe => 1,
        0xc0 => 2,
        0xf0 => 3,
        0xd0 => 4,
        0xe0 => 8,
        small @ 0xf1..=0xfd => return Ok(Element::Integer((small - 0xf1).into())),
        _ => return Err(Fault::Damaged),
    };
    input.integer(bytes).map(Element::Integer)
}

fn zipmap_element<'a>(input: &mut Input<'a>, is_value: bool) -> Result<Element<'a>> {
    let length = short_or_long_length(input)?;
    let unused = if is_value { input.byte()? } else { 0 };
    let text = input.take(length)?;
    input.take(unused.into()).map(|_| Element::Text(text))
}
