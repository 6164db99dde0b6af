//! What a script or function declares about itself, and the `#!` line that carries it.

use crate::error::{Error, Result, until_nul};
use crate::table::Flags;
use crate::{Bytes, split_words};

bitflags::bitflags! {
    /// The last two are about clusters, and change nothing here.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ScriptFlags: u8 {
        const NO_WRITES = 1;
        const ALLOW_OOM = 1 << 1;
        const ALLOW_STALE = 1 << 2;
        const NO_CLUSTER = 1 << 3;
        const ALLOW_CROSS_SLOT_KEYS = 1 << 4;
    }
}

impl ScriptFlags {
    pub fn names(self) -> impl Iterator<Item = (String, Self)> {
        self.iter_names().map(|(name, flag)| (name.to_ascii_lowercase().replace('_', "-"), flag))
    }

    pub fn named(name: &[u8]) -> Option<Self> {
        Self::all().names().find(|(known, _)| known.as_bytes() == name).map(|(_, flag)| flag)
    }

    /// The flags of a command that may do as much as the script.
    pub fn effects(self) -> Flags {
        match (self.contains(Self::NO_WRITES), self.contains(Self::ALLOW_OOM)) {
            (true, _) => Flags::empty(),
            (false, true) => Flags::WRITE,
            (false, false) => Flags::WRITE | Flags::DENYOOM,
        }
    }

    /// A script without a `#!` line declares nothing, and is held to the older, looser rules.
    pub fn of_script(source: &[u8]) -> Result<Option<Self>> {
        if !source.starts_with(b"#!") {
            return Ok(None);
        }
        let (engine, options) =
            shebang(source, "ERR Invalid script shebang", "ERR Invalid engine in script shebang")?;
        if *engine != *b"lua" {
            return Err(Error::quoting("ERR Unexpected engine in script shebang: #!", &engine, ""));
        }
        let mut flags = Self::empty();
        for option in options {
            let unknown = || Error::quoting("ERR Unknown lua shebang option: ", &option, "");
            let names = option.strip_prefix(b"flags=").ok_or_else(unknown)?;
            for name in names.split(|&byte| byte == b',').filter(|_| !names.is_empty()) {
                flags |= Self::named(name)
                    .ok_or_else(|| Error::quoting("ERR Unexpected flag in script shebang: ", name, ""))?;
            }
        }
        Ok(Some(flags))
    }
}

/// The engine and the options on a first line that starts with `#!`.
pub fn shebang(
    source: &[u8],
    if_unended: &'static str,
    if_unbalanced: &'static str,
) -> Result<(Bytes, Vec<Bytes>)> {
    let end = until_nul(source).iter().position(|&byte| byte == b'\n').ok_or(Error::new(if_unended))?;
    let mut words = split_words(&source[..end]).map_err(|_| Error::new(if_unbalanced))?;
    Ok((words.remove(0)[2..].into(), words))
}

/// The source without its `#!` line. The line break stays, so that line numbers are right.
pub fn code(source: &[u8]) -> &[u8] {
    let line_break = source.starts_with(b"#!").then(|| source.iter().position(|&byte| byte == b'\n'));
    &source[line_break.flatten().unwrap_or(0)..]
}
