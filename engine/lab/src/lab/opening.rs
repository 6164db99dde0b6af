//! Taking a script from a terminal's line, or from the server's cache, into the editor.

use resplay_core::{Bytes, SourceFacts};
use serde::{Deserialize, Serialize};

use super::{Input, Lab};
use crate::cli::{Files, Line, Paste, Refusal, Script, ScriptCall};
use crate::transcript::stringify::word;

/// How much of the latest typed text, and of the scripts that it calls, is read for a cached script's last call.
const SEARCHED_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum ScriptOrigin {
    Line { line: String },
    Cache { sha: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct OpenedScript {
    pub source: String,
    /// In redis-cli's quoting, as is `argv`.
    pub keys: String,
    pub argv: String,
    /// Makes the same call, and needs neither the cache nor a file.
    pub line: String,
}

impl Lab {
    /// Whether `line` calls a script that is there to be opened. A file that it names is taken to exist.
    pub fn calls_script(&self, line: &str) -> bool {
        match Line::parse(line, &Files::new()) {
            Err(Refusal::UnknownFile(_)) => line.contains("--eval"),
            Ok(Line::Send { command, .. }) => ScriptCall::of(&command)
                .and_then(|call| self.source_of(&call.script, &self.state.files))
                .is_some(),
            _ => false,
        }
    }

    /// There is none if the script is not known, or is not UTF-8. A cached one comes with its last call's words.
    pub fn open_script(&self, origin: &ScriptOrigin, files: &Files) -> Option<OpenedScript> {
        let call = match origin {
            ScriptOrigin::Line { line } => call_in(line, files)?,
            ScriptOrigin::Cache { sha } => {
                let script = Script::Sha(sha.as_str().into());
                let never_called =
                    ScriptCall { script, is_read_only: false, keys: vec![], arguments: vec![] };
                self.last_call(sha.as_bytes()).unwrap_or(never_called)
            }
        };
        let source = self.source_of(&call.script, files)?;
        let joined = |words: &[Bytes]| words.iter().map(|it| word(it)).collect::<Vec<_>>().join(" ");
        let name = if call.is_read_only { "EVAL_RO" } else { "EVAL" };
        let head = [name.into(), source.as_str().into(), (call.keys.len() as i64).into()];
        let line = joined(&[&head[..], &call.keys, &call.arguments].concat());
        Some(OpenedScript { source, keys: joined(&call.keys), argv: joined(&call.arguments), line })
    }

    fn source_of(&self, script: &Script, files: &Files) -> Option<String> {
        let text = |source: &[u8]| str::from_utf8(source).ok().map(String::from);
        match script {
            Script::Source(source) => text(source),
            Script::Sha(sha) => {
                match self.network.servers().find_map(|(_, server)| server.cached_script(sha)) {
                    Some(source) => text(source),
                    None => {
                        files.values().find(|source| SourceFacts::of(source.as_bytes()).sha == *sha).cloned()
                    }
                }
            }
        }
    }

    fn last_call(&self, sha: &[u8]) -> Option<ScriptCall> {
        let typed = self.history.journal.entries().iter().rev().filter_map(|entry| match &entry.input {
            Input::Submit { text, .. } => Some(text),
            _ => None,
        });
        let mut room = SEARCHED_BYTES;
        for line in typed.flat_map(|text| Paste::read(text).commands.into_iter().rev()) {
            room = room.checked_sub(line.len())?;
            let Some(call) = call_in(&line, &self.state.files) else { continue };
            let called = match &call.script {
                Script::Sha(sha) => sha.clone(),
                Script::Source(source) => {
                    room = room.saturating_sub(source.len());
                    SourceFacts::of(source).sha
                }
            };
            if *called == *sha {
                return Some(call);
            }
        }
        None
    }
}

fn call_in(line: &str, files: &Files) -> Option<ScriptCall> {
    let Ok(Line::Send { command, .. }) = Line::parse(line, files) else { return None };
    ScriptCall::of(&command)
}
