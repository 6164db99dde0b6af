//! What an editor wants to know about a source, and what the server holds. Asking changes nothing.

use resplay_lua::Vm;
use serde::Serialize;

use super::library::library_name;
use super::machine::Machine;
use super::{Realm, ScriptFlags, flags, sha_of};
use crate::{Bytes, Server, limits};

/// How many scripts, libraries, and functions of one library are listed.
const LISTED: usize = 30;
const OPENING_BYTES: usize = 80;
/// A library is tried whenever typing pauses, so for much less long than a real load may take.
const TRIAL_FUEL: u64 = 500_000;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceFacts {
    pub sha: Bytes,
    /// Its `#!` line gives a name, so it is for FUNCTION LOAD and not for EVAL.
    pub is_library: bool,
    pub library_name: Option<Bytes>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct SourceFault {
    /// It is in a library that compiles, and fails as it loads.
    pub is_in_loading: bool,
    pub line: u32,
    pub message: Bytes,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ScriptStore {
    pub scripts: Vec<StoredScript>,
    pub script_count: u32,
    pub libraries: Vec<StoredLibrary>,
    pub library_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct StoredScript {
    pub sha: Bytes,
    /// How its source begins, with its line breaks, since they end comments.
    pub opening: String,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct StoredLibrary {
    pub name: Bytes,
    pub sha: Bytes,
    pub functions: Vec<StoredFunction>,
    pub function_count: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct StoredFunction {
    pub name: Bytes,
    pub flags: Vec<String>,
}

impl SourceFacts {
    pub fn of(source: &[u8]) -> Self {
        Self { sha: sha_of(source), is_library: is_library(source), library_name: library_name(source).ok() }
    }
}

fn opening_of(source: &[u8]) -> String {
    let start = String::from_utf8_lossy(&source[..source.len().min(OPENING_BYTES)]);
    // The cut may have gone through a character.
    if source.len() > OPENING_BYTES {
        format!("{}…", start.trim_end_matches('\u{fffd}'))
    } else {
        start.into()
    }
}

fn is_library(source: &[u8]) -> bool {
    let shebang = &source[..source.len() - flags::code(source).len()];
    shebang.windows(5).any(|word| word.eq_ignore_ascii_case(b"name="))
}

impl SourceFault {
    /// What the server would find wrong with the `#!` line or the syntax, or on a line of a library as it loads.
    /// Only a library's top level runs, which can reach no data.
    pub fn find(source: &[u8]) -> Option<Self> {
        let refusal = if is_library(source) {
            library_name(source).err()
        } else {
            ScriptFlags::of_script(source).err()
        };
        if let Some(error) = refusal {
            return Some(Self { is_in_loading: false, line: 1, message: error.text().into() });
        }
        let code = Some(flags::code(source)).filter(|_| source.len() <= limits::SCRIPT_BYTES)?;
        // With an empty name, the compiler's message is `:LINE: TEXT`.
        let Some(complaint) = Vm::new(|_| Vec::new()).enter(|lua| lua.compile(code, b"=").err()) else {
            return is_library(source).then(|| Self::in_loading(source))?;
        };
        let mut fields = complaint.splitn(3, |&byte| byte == b':').skip(1);
        let line = str::from_utf8(fields.next()?).ok()?.parse().ok()?;
        Some(Self { is_in_loading: false, line, message: fields.next()?.trim_ascii_start().into() })
    }

    fn in_loading(library: &[u8]) -> Option<Self> {
        let trial = Machine::new(Realm::Functions).register_within(library, TRIAL_FUEL);
        Some(Self {
            is_in_loading: true,
            line: trial.failed_line?,
            message: trial.functions.err()?.text().into(),
        })
    }
}

impl Server {
    /// The scripts and libraries that came last, the latest first.
    pub fn script_store(&self) -> ScriptStore {
        let (cache, libraries) = (&self.state.sources.cache, &self.state.sources.libraries);
        let scripts = cache
            .iter()
            .rev()
            .take(LISTED)
            .map(|(sha, script)| StoredScript { sha: sha.clone(), opening: opening_of(&script.source) });
        ScriptStore {
            scripts: scripts.collect(),
            script_count: cache.len() as u32,
            libraries: libraries.iter().rev().take(LISTED).map(StoredLibrary::of).collect(),
            library_count: libraries.iter().len() as u32,
        }
    }

    pub fn has_script(&self, sha: &[u8]) -> bool {
        self.cached_script(sha).is_some()
    }

    pub fn cached_script(&self, sha: &[u8]) -> Option<&Bytes> {
        self.state.sources.cache.get(sha).map(|script| &script.source)
    }

    pub fn library_named(&self, name: &[u8]) -> Option<StoredLibrary> {
        self.state.sources.libraries.iter().find(|library| *library.name == *name).map(StoredLibrary::of)
    }
}

impl StoredLibrary {
    fn of(library: &super::Library) -> Self {
        let functions = library.functions.iter().take(LISTED).map(|function| StoredFunction {
            name: function.name.clone(),
            flags: function.flags.names().map(|(name, _)| name).collect(),
        });
        Self {
            name: library.name.clone(),
            sha: library.sha.clone(),
            functions: functions.collect(),
            function_count: library.functions.len() as u32,
        }
    }
}
