//! A server's [`State`] as bytes, from which another process carries on with the very same replies.
//!
//! The state itself is written with borsh, without its keys. They follow in [`KeyParts`], so that neither side is held
//! up for long by a large one. An image is good only in the build that wrote it, and must never be stored.

use std::cell::RefCell;
use std::io::{Error, ErrorKind, Read, Result, Write};

use borsh::{BorshDeserialize, BorshSerialize};
use rand_pcg::Pcg32;

use crate::config::{Config, Settings};
use crate::random::Random;
use crate::server::keyspace::{DATABASES, Entry, Keyspace};
use crate::server::scripting::{Libraries, Library, ScriptFlags};
use crate::shared::SharedDict;
use crate::table::{self, Command, Flags};
use crate::{Bytes, State};

/// A part ends with the key that takes it past this.
const PART_BYTES: usize = 64 * 1024;

/// Where in a state the rows of a part belong. A database's keys that expire come first, because their own order
/// decides what eviction picks.
#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
struct Place {
    keyspace: u8,
    db: u8,
    is_volatile: bool,
}

pub struct KeyParts {
    keyspaces: Vec<Keyspace>,
    /// Two for each database.
    tables_done: usize,
    rows_done: usize,
}

impl Iterator for KeyParts {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let (database, is_volatile) = (self.tables_done / 2, self.tables_done.is_multiple_of(2));
            let (keyspace, db) =
                (database / usize::from(DATABASES), (database % usize::from(DATABASES)) as u8);
            if self.rows_done < self.keyspaces.get(keyspace)?.db(db).key_count(is_volatile) {
                return Some(self.write_part(Place { keyspace: keyspace as u8, db, is_volatile }));
            }
            (self.tables_done, self.rows_done) = (self.tables_done + 1, 0);
        }
    }
}

impl KeyParts {
    fn write_part(&mut self, place: Place) -> Result<Vec<u8>> {
        let (mut part, database) =
            (borsh::to_vec(&place)?, self.keyspaces[usize::from(place.keyspace)].db(place.db));
        while part.len() < PART_BYTES
            && let Some((key, entry)) = database.key_at(self.rows_done, place.is_volatile)
        {
            key.serialize(&mut part)?;
            if !place.is_volatile {
                entry.serialize(&mut part)?;
            }
            self.rows_done += 1;
        }
        Ok(part)
    }
}

impl State {
    pub fn key_parts(&self) -> KeyParts {
        let keyspaces = self.clone().keyspaces_mut().map(|keyspace| keyspace.clone()).collect();
        KeyParts { keyspaces, tables_done: 0, rows_done: 0 }
    }

    /// Takes the parts in the order that they were written.
    pub fn add_key_part(&mut self, mut part: &[u8]) -> Result<()> {
        let Place { keyspace, db, is_volatile } = Place::deserialize(&mut part)?;
        let keyspace =
            self.keyspaces_mut().nth(keyspace.into()).filter(|_| db < DATABASES).ok_or_else(invalid)?;
        while !part.is_empty() {
            let key = Bytes::deserialize(&mut part)?;
            if is_volatile {
                keyspace.db_mut(db).expect_volatile(&key);
            } else {
                keyspace.db_mut(db).insert(&key, Entry::deserialize(&mut part)?);
            }
        }
        Ok(())
    }

    fn keyspaces_mut(&mut self) -> impl Iterator<Item = &mut Keyspace> {
        let visible = self.visible.as_mut();
        std::iter::once(&mut self.keyspace).chain(self.disk.keyspaces_mut()).chain(visible)
    }
}

fn invalid() -> Error {
    ErrorKind::InvalidData.into()
}

/// Writes a type as the simpler value that it can be made from.
macro_rules! written_as {
    ($($type:ty, $simpler:ty: $to:expr, $from:expr;)*) => {$(
        impl BorshSerialize for $type {
            fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
                ($to as fn(&Self) -> $simpler)(self).serialize(out)
            }
        }

        impl BorshDeserialize for $type {
            fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
                ($from as fn($simpler) -> Option<Self>)(<$simpler>::deserialize_reader(input)?).ok_or_else(invalid)
            }
        }
    )*};
}

written_as! {
    Config, Settings: |config| config.settings().clone(), |settings| Some(settings.into());
    Flags, u32: |flags| flags.bits(), Flags::from_bits;
    ScriptFlags, u8: |flags| flags.bits(), ScriptFlags::from_bits;
    Random, (u64, u64):
        |random| (random.0.state(), random.0.stream()),
        |(state, stream)| Some(Random(Pcg32::from_state(state, stream)));
    Libraries, Vec<Library>: |libraries| libraries.iter().cloned().collect(), |all| {
        let mut libraries = Libraries::default();
        all.into_iter().try_for_each(|library| libraries.add(library)).ok().map(|()| libraries)
    };
}

impl BorshSerialize for Command {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        self.name.serialize(out)
    }
}

impl BorshDeserialize for &'static Command {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        table::find(&Vec::deserialize_reader(input)?).ok_or_else(invalid)
    }
}

impl<V: BorshSerialize + Clone> BorshSerialize for SharedDict<V> {
    fn serialize<W: Write>(&self, out: &mut W) -> Result<()> {
        self.len().serialize(out)?;
        self.iter().try_for_each(|row| row.serialize(out))
    }
}

impl<V: BorshDeserialize + Clone> BorshDeserialize for SharedDict<V> {
    fn deserialize_reader<R: Read>(input: &mut R) -> Result<Self> {
        let mut dict = Self::default();
        for _ in 0..usize::deserialize_reader(input)? {
            dict.insert(&Bytes::deserialize_reader(input)?, V::deserialize_reader(input)?);
        }
        Ok(dict)
    }
}

pub(crate) fn optional_name(input: &mut impl Read) -> Result<Option<&'static str>> {
    Ok(Option::deserialize_reader(input)?.map(lasting))
}

pub(crate) fn by_name<V: BorshDeserialize, Table>(input: &mut impl Read) -> Result<Table>
where
    Table: FromIterator<(&'static str, V)>,
{
    let rows = Vec::<(String, V)>::deserialize_reader(input)?;
    Ok(rows.into_iter().map(|(name, value)| (lasting(name), value)).collect())
}

/// The name of a command, a setting or a type. There are few, and each is kept once. A command's is that of its row,
/// because statistics go by its address.
fn lasting(name: String) -> &'static str {
    thread_local!(static KEPT: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) });
    if let Some(command) = table::find(name.as_bytes()) {
        return command.name;
    }
    KEPT.with_borrow_mut(|kept| {
        kept.iter().copied().find(|known| *known == name).unwrap_or_else(|| *kept.push_mut(name.leak()))
    })
}
