//! The RDB files that the user has opened.
//!
//! Steps and races only [name](SnapshotName) one, so no link or saved work holds real data. Every lab and race on this
//! thread finds the data here, and shares it. A name with its checksum always stands for the same data, so nothing that
//! was opened is ever dropped: rewinding may need it.

use std::cell::RefCell;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_core::rdb::{Dataset, Fault, Reader};
use resplay_core::{Millis, limits};
use serde::{Deserialize, Serialize};

const BYTES_PER_FUEL: u64 = 8;

thread_local!(static OPENED: RefCell<Vec<Opened>> = const { RefCell::new(Vec::new()) });

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SnapshotName {
    pub file: String,
    /// The file's CRC-64 in hexadecimal. If it is empty, the last file that was opened under that name is meant.
    pub checksum: String,
}

#[derive(Clone)]
pub struct Opened {
    pub name: SnapshotName,
    pub dataset: Dataset,
    /// 0 if the file does not say.
    pub created_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SnapshotError {
    Unreadable(Fault),
    IsAnAof,
    NoRoom,
    NotOpen(String),
    ServerIsBusy,
    NoPrimary,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unreadable(fault) => fault.fmt(out),
            Self::IsAnAof => write!(out, "the file is an AOF, with commands after its snapshot"),
            Self::NoRoom => write!(
                out,
                "the snapshots opened in this page would exceed {} MB together: reload it first",
                limits::DATA_BYTES >> 20
            ),
            Self::NotOpen(file) => {
                write!(out, "the snapshot {file} is not open: open it under Files in the page")
            }
            Self::NoPrimary => write!(out, "no primary is up to load the snapshot"),
            Self::ServerIsBusy => write!(out, "a snapshot cannot be loaded while a script is running"),
        }
    }
}

impl SnapshotName {
    /// From the words after `@load`.
    pub(crate) fn parse(words: &[&str]) -> Option<Self> {
        let (file, checksum) = match *words {
            [file] => (file, ""),
            [file, checksum] if checksum.len() == 16 && u64::from_str_radix(checksum, 16).is_ok() => {
                (file, checksum)
            }
            _ => return None,
        };
        Some(Self { file: file.into(), checksum: checksum.to_ascii_lowercase() })
    }

    pub fn find(&self) -> Result<Opened, SnapshotError> {
        let is_meant = |opened: &&Opened| match &*self.checksum {
            "" => opened.name.file == self.file,
            checksum => opened.name.checksum == checksum,
        };
        OPENED
            .with_borrow(|all| all.iter().rfind(is_meant).cloned())
            .ok_or_else(|| SnapshotError::NotOpen(self.file.clone()))
    }
}

/// What opening a file came to.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SnapshotSummary {
    pub name: SnapshotName,
    pub keys: u32,
    /// Those of the keys whose time has passed since the file was written.
    pub expired: u32,
}

/// A file that is being opened: first given its bytes, and then run in slices.
pub struct SnapshotFile {
    file: String,
    /// Absent once there are too many.
    bytes: Option<Vec<u8>>,
    reader: Reader,
}

impl SnapshotFile {
    /// `size` is that of the file as far as the host knows, and not one that the file states.
    pub fn new(file: &str, size: u64, now: Millis) -> Self {
        let bytes = (size <= limits::DATA_BYTES).then(|| Vec::with_capacity(size as usize));
        Self { file: file.into(), bytes, reader: Reader::with_defaults(now) }
    }

    /// Returns whether it wants more.
    pub fn append(&mut self, part: &[u8]) -> bool {
        self.bytes.take_if(|bytes| (bytes.len() + part.len()) as u64 > limits::DATA_BYTES);
        self.bytes.as_mut().map(|bytes| bytes.extend_from_slice(part)).is_some()
    }

    pub fn share_done(&self) -> f64 {
        self.reader.position() as f64 / self.bytes.as_ref().map_or(1, Vec::len).max(1) as f64
    }

    /// Works for about `fuel`. There is a summary once the file is open, and its name can be used.
    pub fn run(&mut self, fuel: u64) -> Result<Option<SnapshotSummary>, SnapshotError> {
        let bytes = self.bytes.as_ref().ok_or(SnapshotError::Unreadable(Fault::TooMuchData))?;
        let read = self.reader.read(bytes, fuel.saturating_mul(BYTES_PER_FUEL));
        let Some(loaded) = read.map_err(SnapshotError::Unreadable)? else { return Ok(None) };
        if matches!(bytes.get(loaded.length), Some(b'*' | b'#')) {
            return Err(SnapshotError::IsAnAof);
        }
        let name =
            SnapshotName { file: self.file.clone(), checksum: format!("{:016x}", self.reader.checksum()) };
        let (keys, expired) = (loaded.dataset.key_count() as u32, self.reader.overdue_keys());
        keep(Opened { name: name.clone(), dataset: loaded.dataset, created_at: loaded.header.created_at })?;
        Ok(Some(SnapshotSummary { name, keys, expired }))
    }
}

fn keep(mut opened: Opened) -> Result<(), SnapshotError> {
    OPENED.with_borrow_mut(|all| {
        if let Some(at) = all.iter().position(|known| known.name.checksum == opened.name.checksum) {
            opened.dataset = all.remove(at).dataset;
        }
        let sizes = all.iter().map(|known| known.dataset.size());
        if !all.is_empty() && sizes.sum::<u64>() + opened.dataset.size() > limits::DATA_BYTES {
            return Err(SnapshotError::NoRoom);
        }
        all.push(opened);
        Ok(())
    })
}
