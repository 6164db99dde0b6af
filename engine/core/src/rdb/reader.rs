//! Reading a whole snapshot, in slices. It builds a [`Dataset`] of its own, so a fault leaves nothing half loaded.

use std::rc::Rc;

use crc::{Digest, Table};

use super::fault::{Fault, Result, require};
use super::input::Input;
use super::read_value::{Rules, ValueReader};
use super::{CRC, Dataset, Header, VERSION, tag};
use crate::config::Config;
use crate::number::parse_integer;
use crate::server::keyspace::{DATABASES, Entry, Usage};
use crate::server::scripting::Machines;
use crate::{Bytes, Millis, limits};

/// Earlier files end without one.
const FIRST_VERSION_WITH_CHECKSUM: u16 = 5;
/// The work of a record or an item, beside that of its bytes.
const STEP_COST: u64 = 64;

#[derive(Clone, Debug)]
pub struct Loaded {
    /// It has the keys that are overdue, too. A server's clock removes them.
    pub dataset: Dataset,
    pub header: Header,
    /// How many bytes the snapshot took. An AOF goes on after them.
    pub length: usize,
}

/// Reads all that a server can have saved, which may be a little more than it takes from a client.
pub fn read(file: &[u8], config: &Config, now: Millis) -> Result<Loaded> {
    let mut reader = Reader::new(config, now, limits::DATA_BYTES + limits::SPARE_DATA_BYTES);
    loop {
        if let Some(loaded) = reader.read(file, u64::MAX)? {
            return Ok(loaded);
        }
    }
}

pub struct Reader {
    rules: Rules,
    now: Millis,
    /// Keys count as last used when the file was written, so that it gives the same data whenever it is read.
    is_timeless: bool,
    overdue_keys: u32,
    /// The most that the keys and values may count as.
    limit: u64,
    position: usize,
    /// Of the bytes before `position`.
    digest: Digest<'static, u64, Table<16>>,
    /// Absent until the start has been read.
    version: Option<u16>,
    header: Header,
    dataset: Dataset,
    machines: Machines,
    db: u8,
    next: KeyFacts,
    /// The key that is being read.
    open: Option<(Bytes, ValueReader)>,
}

/// What the records before a key say about it.
#[derive(Default)]
struct KeyFacts {
    expires_at: Option<Millis>,
    idle_seconds: u64,
    frequency: Option<u8>,
}

impl Reader {
    pub(crate) fn new(config: &Config, now: Millis, limit: u64) -> Self {
        Self {
            rules: Rules::new(config, limit),
            now,
            is_timeless: false,
            overdue_keys: 0,
            limit,
            position: 0,
            digest: CRC.digest(),
            version: None,
            header: Header::default(),
            dataset: Dataset::default(),
            machines: Machines::default(),
            db: 0,
            next: KeyFacts::default(),
            open: None,
        }
    }

    /// For a user's file, on a server with the default settings.
    pub fn with_defaults(now: Millis) -> Self {
        Self { is_timeless: true, ..Self::new(&Config::default(), now, limits::DATA_BYTES) }
    }

    /// How many bytes have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Of the bytes that have been read.
    pub fn checksum(&self) -> u64 {
        self.digest.clone().finalize()
    }

    /// How many of the keys so far have a deadline that has passed.
    pub fn overdue_keys(&self) -> u32 {
        self.overdue_keys
    }

    /// Goes on for about `bytes` of data. `file` is the whole file, each time. After a result or a fault it is spent.
    pub fn read(&mut self, file: &[u8], bytes: u64) -> Result<Option<Loaded>> {
        let mut input = Input(&file[self.position..]);
        let (mut work, mut has_ended) = (0, false);
        while work < bytes && !has_ended {
            let (size, unread) = (self.size(), input.0.len());
            has_ended = self.step(&mut input)?;
            work += STEP_COST + self.size().saturating_sub(size).max((unread - input.0.len()) as u64);
        }
        let end = file.len() - input.0.len();
        self.digest.update(&file[self.position..end]);
        self.position = end;
        if !has_ended {
            return Ok(None);
        }
        if self.version >= Some(FIRST_VERSION_WITH_CHECKSUM) {
            // It is 0 under `rdbchecksum no`.
            require([0, self.checksum()].contains(&input.little_endian(8)?))?;
        }
        let (dataset, mut header) = (std::mem::take(&mut self.dataset), std::mem::take(&mut self.header));
        header.replication.take_if(|point| point.id.is_empty());
        Ok(Some(Loaded { dataset, header, length: file.len() - input.0.len() }))
    }

    fn size(&self) -> u64 {
        self.limit - self.rules.room + self.open.as_ref().map_or(0, |(_, value)| value.size())
    }

    /// Returns whether that was the last record.
    fn step(&mut self, input: &mut Input) -> Result<bool> {
        if self.version.is_none() {
            self.version = Some(read_version(input)?);
        } else if let Some((key, value)) = self.open.take_if(|(_, value)| !value.has_more()) {
            self.add_key(&key, value, input)?;
        } else if let Some((_, value)) = &mut self.open {
            value.read_item(input, &self.rules)?;
        } else {
            return self.read_record(input);
        }
        Ok(false)
    }

    fn read_record(&mut self, input: &mut Input) -> Result<bool> {
        match input.byte()? {
            tag::END => return Ok(true),
            tag::DATABASE => match input.length()? {
                db if db < DATABASES.into() => self.db = db as u8,
                db => return Err(Fault::Database(db)),
            },
            tag::EXPIRY_SECONDS => self.next.expires_at = Some(input.integer(4)? * 1000),
            tag::EXPIRY_MILLIS => self.next.expires_at = Some(input.integer(8)?).filter(|&at| at != -1),
            tag::IDLE_SECONDS => self.next.idle_seconds = input.length()?,
            tag::FREQUENCY => self.next.frequency = Some(input.byte()?),
            tag::DATABASE_SIZES => _ = (input.length()?, input.length()?),
            tag::SLOT_SIZES => _ = (input.length()?, input.length()?, input.length()?),
            tag::FACT => self.note_fact(&input.string()?, input.string()?),
            tag::LIBRARY => Rc::make_mut(&mut self.dataset.libraries)
                .add_source(&input.string()?, &mut self.machines)
                .map_err(Fault::Library)?,
            tag::LIBRARY_EARLY => return Err(Fault::Library(super::payload::EARLY_LIBRARY)),
            tag::MODULE_DATA => skip_module_data(input)?,
            tag::MODULE_KEY_DATA => return Err(Fault::ForeignType("module-metadata".into())),
            form @ ..=tag::ARRAY => {
                self.open = Some((input.string()?, ValueReader::start(form, input, &self.rules)?))
            }
            _ => return Err(Fault::Damaged),
        }
        Ok(false)
    }

    fn note_fact(&mut self, name: &[u8], value: Bytes) {
        let (header, number) = (&mut self.header, parse_integer(&value).unwrap_or(0).max(0));
        match name {
            b"ctime" => header.created_at = number.saturating_mul(1000),
            b"aof-base" | b"aof-preamble" => header.is_aof_base = number != 0,
            b"repl-id" => header.replication.get_or_insert_default().id = value,
            b"repl-offset" => header.replication.get_or_insert_default().offset = number as u64,
            b"repl-stream-db" => header.replication.get_or_insert_default().db = number as u8 % DATABASES,
            _ => {}
        }
    }

    fn add_key(&mut self, key: &Bytes, value: ValueReader, input: &mut Input) -> Result<()> {
        let (value, facts) = (value.finish(input, &self.rules)?, std::mem::take(&mut self.next));
        if value.is_spent() {
            return Ok(());
        }
        self.overdue_keys += u32::from(facts.expires_at.is_some_and(|at| at <= self.now));
        let loaded_at = if self.is_timeless { self.header.created_at } else { self.now };
        let usage = Usage::new(loaded_at);
        let entry = Entry {
            value,
            expires_at: facts.expires_at.map(|at| at.max(0)),
            used_at: loaded_at - facts.idle_seconds.min(loaded_at as u64 / 1000) as Millis * 1000,
            usage: facts.frequency.map_or(usage, |frequency| usage.with_frequency(frequency)),
        };
        self.rules.room = self.rules.room.checked_sub(entry.size(key)).ok_or(Fault::TooMuchData)?;
        require(self.dataset.keyspace.db_mut(self.db).insert(key, entry).is_none())
    }
}

fn read_version(input: &mut Input) -> Result<u16> {
    let is_cut_short = !input.0.is_empty() && b"REDIS00".starts_with(&input.0[..input.0.len().min(7)]);
    let start = input.take(9).map_err(|fault| if is_cut_short { fault } else { Fault::NotASnapshot })?;
    let number = |digits| str::from_utf8(digits).ok()?.parse::<u16>().ok();
    match (start.strip_prefix(b"REDIS").and_then(number), start.strip_prefix(b"VALKEY").and_then(number)) {
        (Some(version @ 1..=VERSION), _) => Ok(version),
        (Some(1..), _) | (_, Some(_)) => Err(Fault::LaterVersion(start.into())),
        _ => Err(Fault::NotASnapshot),
    }
}

/// What a module saves apart from keys. Redis 8's own modules write some even if nothing has used them.
fn skip_module_data(input: &mut Input) -> Result<()> {
    let _module = input.length()?;
    loop {
        match input.length()? {
            0 => return Ok(()),
            1 | 2 => _ = input.length()?,
            3 => _ = input.take(4)?,
            4 => _ = input.take(8)?,
            5 => _ = input.block()?,
            _ => return Err(Fault::Damaged),
        }
    }
}
