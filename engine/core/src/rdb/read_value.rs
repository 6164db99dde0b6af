//! Reading a value in any form that Redis has written, an item at a time, so that a large one can take many slices.

use super::fault::{Fault, Result, require, signed};
use super::input::Input;
use super::packed::{Packed, Packing};
use super::{read_stream, tag};
use crate::config::Config;
use crate::number::parse_float_loosely;
use crate::server::keyspace::Expiry;
use crate::value::{End, Hash, Kind, List, Set, SetEncoding, SortedSet, Stream, Text, Value};
use crate::{Bytes, Millis};

/// Redis keeps a field's deadline in 48 bits.
const LAST_FIELD_DEADLINE: u64 = (1 << 48) - 1;

pub struct Rules {
    pub config: Config,
    /// Redis unpacks what came packed if it has too many elements, but not for a long one.
    for_packed: Config,
    /// The most that the value may count as.
    pub room: u64,
}

impl Rules {
    pub fn new(config: &Config, room: u64) -> Self {
        let mut for_packed = config.clone();
        for_packed.hash_max_listpack_value = u64::MAX;
        for_packed.set_max_listpack_value = u64::MAX;
        for_packed.zset_max_listpack_value = u64::MAX;
        Self { config: config.clone(), for_packed, room }
    }

    pub fn check_room(&self, size: u64) -> Result<()> {
        if size > self.room { Err(Fault::TooMuchData) } else { Ok(()) }
    }
}

enum Partial {
    Text(Bytes),
    List(List),
    Set(Set),
    SortedSet(SortedSet),
    Hash(Hash),
    Stream(Box<Stream>),
}

pub struct ValueReader {
    form: u8,
    value: Partial,
    /// An item is an element, or a string of packed ones.
    items_left: u64,
    packing: Option<Packing>,
    /// What the deadlines of a hash's fields are counted from.
    earliest: u64,
}

impl ValueReader {
    pub fn start(form: u8, input: &mut Input, rules: &Rules) -> Result<Self> {
        use tag::*;
        let value = match form {
            STRING => Partial::Text(input.string()?),
            LIST | LIST_ZIPLIST | LIST_OF_ZIPLISTS | LIST_OF_LISTPACKS => Partial::List(List::default()),
            SET | SET_INTSET => Partial::Set(Set::default()),
            SET_LISTPACK => Partial::Set(Set::empty(SetEncoding::Listpack)),
            ZSET_TEXT_SCORES | ZSET | ZSET_ZIPLIST | ZSET_LISTPACK => {
                Partial::SortedSet(SortedSet::default())
            }
            HASH
            | HASH_ZIPMAP
            | HASH_ZIPLIST
            | HASH_LISTPACK
            | HASH_EXPIRING_EARLY..=HASH_LISTPACK_EXPIRING => Partial::Hash(Hash::default()),
            STREAM_1 | STREAM_2 | STREAM_3 | STREAM_4 | STREAM_5 => Partial::Stream(Box::default()),
            MODULE_EARLY | MODULE => return Err(Fault::ForeignType(module_type(input)?)),
            ARRAY => return Err(Fault::ForeignType("array".into())),
            _ => return Err(Fault::Damaged),
        };
        let packing = match form {
            SET_INTSET => Some(Packing::Intset),
            HASH_ZIPMAP => Some(Packing::Zipmap),
            LIST_ZIPLIST | ZSET_ZIPLIST | HASH_ZIPLIST | LIST_OF_ZIPLISTS => Some(Packing::Ziplist),
            HASH_LISTPACK | ZSET_LISTPACK | LIST_OF_LISTPACKS | SET_LISTPACK => Some(Packing::Listpack),
            HASH_LISTPACK_EXPIRING_EARLY | HASH_LISTPACK_EXPIRING => Some(Packing::Listpack),
            _ => None,
        };
        let earliest =
            if matches!(form, HASH_EXPIRING | HASH_LISTPACK_EXPIRING) { input.little_endian(8)? } else { 1 };
        let items_left = match form {
            STRING => 0,
            LIST_OF_ZIPLISTS | LIST_OF_LISTPACKS => input.length()?,
            _ if packing.is_some() => 1,
            _ => input.length()?,
        };
        let mut reader = Self { form, value, items_left, packing, earliest };
        reader.choose_encoding(&rules.config);
        Ok(reader)
    }

    fn choose_encoding(&mut self, config: &Config) {
        match (&mut self.value, self.form) {
            (Partial::List(list), tag::LIST_OF_ZIPLISTS | tag::LIST_OF_LISTPACKS) if self.items_left > 1 => {
                list.expand()
            }
            (Partial::List(list), tag::LIST_ZIPLIST) => list.expand(),
            (Partial::Set(set), tag::SET) if self.items_left > config.set_max_intset_entries => {
                *set = Set::empty(SetEncoding::Hashtable);
            }
            // It becomes compact at the end, if it can: that would lose the sign of a zero.
            (Partial::SortedSet(set), tag::ZSET | tag::ZSET_TEXT_SCORES) => set.make_room(usize::MAX, config),
            (Partial::Hash(hash), tag::HASH_EXPIRING_EARLY..) => hash.allow_deadlines(),
            _ => {}
        }
    }

    pub fn has_more(&self) -> bool {
        self.items_left > 0
    }

    pub fn size(&self) -> u64 {
        match &self.value {
            Partial::Text(text) => text.len() as u64,
            Partial::List(list) => list.size(),
            Partial::Set(set) => set.size(),
            Partial::SortedSet(set) => set.size(),
            Partial::Hash(hash) => hash.size(),
            Partial::Stream(stream) => stream.size(),
        }
    }

    pub fn read_item(&mut self, input: &mut Input, rules: &Rules) -> Result<()> {
        self.items_left -= 1;
        let node = if self.form == tag::LIST_OF_LISTPACKS { input.length()? } else { tag::LISTPACK_NODE };
        match (self.packing, node) {
            (Some(packing), tag::LISTPACK_NODE) => {
                self.read_packed(Packed::open(packing, &input.block()?)?, rules)?
            }
            (None, _) | (_, tag::ONE_ELEMENT_NODE) => self.read_element(input, rules)?,
            _ => return Err(Fault::Damaged),
        }
        rules.check_room(self.size())
    }

    fn read_element(&mut self, input: &mut Input, rules: &Rules) -> Result<()> {
        let config = &rules.config;
        match &mut self.value {
            Partial::Text(_) => {}
            Partial::List(list) => list.push(End::Right, input.string()?),
            Partial::Set(set) => require(set.insert(&input.string()?, config))?,
            Partial::SortedSet(set) => {
                let member = input.string()?;
                let score = if self.form == tag::ZSET {
                    f64::from_bits(input.little_endian(8)?)
                } else {
                    text_score(input)?
                };
                add_member(set, &member, score, config)?;
            }
            Partial::Hash(hash) => {
                let expiry = match if self.form == tag::HASH { 0 } else { input.length()? } {
                    0 => Expiry::Keep,
                    offset => Expiry::At(field_deadline(self.earliest.saturating_add(offset - 1))?),
                };
                require(hash.insert(&input.string()?, &input.string()?, expiry, config))?;
            }
            Partial::Stream(stream) => read_stream::read_node(input, &mut stream.log, rules)?,
        }
        Ok(())
    }

    fn read_packed(&mut self, mut packed: Packed, rules: &Rules) -> Result<()> {
        let config = if self.form == tag::HASH_ZIPMAP { &rules.config } else { &rules.for_packed };
        let mut deadlines = Vec::new();
        while packed.has_more()? {
            let element = packed.text()?;
            match &mut self.value {
                Partial::List(list) => list.push(End::Right, element),
                Partial::Set(set) => require(set.insert(&element, config))?,
                Partial::SortedSet(set) => add_member(set, &element, parse_score(&packed.text()?)?, config)?,
                Partial::Hash(hash) => {
                    require(hash.insert(&element, &packed.text()?, Expiry::Keep, config))?;
                    if self.form >= tag::HASH_EXPIRING_EARLY
                        && let at @ 1.. = packed.integer()? as u64
                    {
                        deadlines.push((element, field_deadline(at)?));
                    }
                }
                Partial::Text(_) | Partial::Stream(_) => {}
            }
            rules.check_room(self.size())?;
        }
        if let Partial::Hash(hash) = &mut self.value {
            // A compact hash puts a field before those with the same deadline, so going backwards keeps the order.
            for (name, at) in deadlines.iter().rev() {
                hash.set_deadline(name, Some(*at));
            }
        }
        Ok(())
    }

    /// The value may have no elements, which old versions of Redis could save.
    pub fn finish(self, input: &mut Input, rules: &Rules) -> Result<Value> {
        let config = &rules.config;
        Ok(match self.value {
            Partial::Text(text) => Text::Whole(text).into(),
            Partial::List(mut list) => {
                list.expect(&[], config);
                list.into()
            }
            Partial::Set(set) => set.into(),
            Partial::SortedSet(set) if self.packing.is_none() && set.could_be_compact(config) => {
                SortedSet::from_members(set.iter().cloned(), config).into()
            }
            Partial::SortedSet(set) => set.into(),
            Partial::Hash(hash) => hash.into(),
            Partial::Stream(mut stream) => {
                read_stream::read_rest(input, &mut stream, self.form, rules)?;
                (*stream).into()
            }
        })
    }
}

fn field_deadline(at: u64) -> Result<Millis> {
    require(at <= LAST_FIELD_DEADLINE).and(signed(at))
}

fn add_member(set: &mut SortedSet, member: &Bytes, score: f64, config: &Config) -> Result<()> {
    let before = set.len();
    require(!score.is_nan())?;
    set.insert(member, score, config);
    require(set.len() > before)
}

fn parse_score(text: &[u8]) -> Result<f64> {
    parse_float_loosely(text).ok_or(Fault::Damaged)
}

fn text_score(input: &mut Input) -> Result<f64> {
    match input.byte()? {
        253 => Ok(f64::NAN),
        254 => Ok(f64::INFINITY),
        255 => Ok(f64::NEG_INFINITY),
        length => parse_score(input.take(length.into())?),
    }
}

/// A type's ID is its name in nine letters of six bits, and ten bits of version.
fn module_type(input: &mut Input) -> Result<Bytes> {
    const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let id = input.length()?;
    require(id > u32::MAX.into())?;
    Ok(std::array::from_fn::<_, 9, _>(|at| LETTERS[(id >> (58 - 6 * at)) as usize & 63])[..].into())
}
