//! The script cache: sources by their SHA, for EVALSHA.

use std::collections::VecDeque;
use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_lua::Handle;

use super::{Realm, ScriptFlags};
use crate::error::Result;
use crate::server::ControlContext;
use crate::{Bytes, Dict, Server, limits, memory};

/// Redis keeps this many of the scripts that came through EVAL, and all that came through SCRIPT LOAD.
const EVAL_SCRIPTS_KEPT: usize = 500;

pub fn sha_of(source: &[u8]) -> Bytes {
    sha1_smol::Sha1::from(source).digest().to_string().into()
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct CachedScript {
    pub source: Bytes,
    pub flags: Option<ScriptFlags>,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct ScriptCache {
    scripts: Dict<Bytes, CachedScript>,
    /// The scripts that may be evicted, least recently run first.
    evictable: VecDeque<Bytes>,
    evictable_bytes: u64,
    loaded_bytes: u64,
}

impl ScriptCache {
    pub fn get(&self, sha: &[u8]) -> Option<&CachedScript> {
        self.scripts.get(sha)
    }

    /// The script with this SHA in any letter case, and the cache's own copy of the SHA, which is quick to compare.
    pub fn find(&self, sha: &[u8]) -> Option<(Bytes, CachedScript)> {
        let found = self
            .scripts
            .get_key_value(sha)
            .or_else(|| self.scripts.get_key_value(&sha.to_ascii_lowercase()[..]));
        found.map(|(sha, script)| (sha.clone(), script.clone()))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Bytes, &CachedScript)> {
        self.scripts.iter()
    }

    pub fn len(&self) -> usize {
        self.scripts.len()
    }

    pub fn size(&self) -> u64 {
        self.evictable_bytes + self.loaded_bytes
    }

    pub fn loaded_bytes(&self) -> u64 {
        self.loaded_bytes
    }

    /// Returns the SHA of a script that had to go.
    fn evict_one(&mut self) -> Option<Bytes> {
        if self.evictable.len() <= EVAL_SCRIPTS_KEPT && self.evictable_bytes <= limits::EVAL_SCRIPT_BYTES {
            return None;
        }
        let oldest = self.evictable.pop_front()?;
        self.evictable_bytes -= memory::entry_size(&self.scripts.swap_remove(&oldest)?.source);
        Some(oldest)
    }
}

impl ControlContext<'_> {
    /// Compiles and keeps a script, unless it is there already. Only EVAL's may be evicted later.
    pub fn cache_script(&mut self, sha: &Bytes, source: &Bytes, is_evictable: bool) -> Result<()> {
        if self.state().sources.cache.get(sha).is_some() {
            return Ok(());
        }
        let script = CachedScript { source: source.clone(), flags: ScriptFlags::of_script(source)? };
        self.server.charge_compiling(source)?;
        let size = memory::entry_size(source);
        if !is_evictable {
            if self.server.state.sources.cache.loaded_bytes + size > limits::LOADED_SCRIPT_BYTES {
                return Err(memory::refusal("loaded scripts", limits::LOADED_SCRIPT_BYTES));
            }
            self.server.state.check_room(size)?;
        }
        self.server.machines.get(Realm::Scripts).script(sha, source)?;

        let Server { state, machines, .. } = &mut *self.server;
        let cache = Rc::make_mut(&mut state.sources.cache);
        cache.scripts.insert(sha.clone(), script);
        if is_evictable {
            cache.evictable.push_back(sha.clone());
            cache.evictable_bytes += size;
        } else {
            cache.loaded_bytes += size;
        }
        while let Some(evicted) = cache.evict_one() {
            machines.get(Realm::Scripts).vm.uncache(&evicted);
            state.stats.evicted_scripts += 1;
        }
        Ok(())
    }

    /// The code of a cached script that is about to run, which makes it the last to be evicted.
    pub fn script_code(&mut self, sha: &Bytes, source: &Bytes) -> Result<Handle> {
        let evictable = &self.server.state.sources.cache.evictable;
        if evictable.back().is_some_and(|last| last != sha)
            && let Some(place) = evictable.iter().rposition(|other| other == sha)
        {
            let evictable = &mut Rc::make_mut(&mut self.server.state.sources.cache).evictable;
            evictable.remove(place);
            evictable.push_back(sha.clone());
        }
        self.server.machines.get(Realm::Scripts).script(sha, source)
    }

    pub fn flush_scripts(&mut self) {
        self.server.state.sources.cache = Rc::default();
        self.server.reset_realm(Realm::Scripts);
    }
}

impl std::hash::Hash for ScriptCache {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        (self.len(), &self.evictable).hash(out);
        self.scripts.keys().for_each(|sha| sha.hash(out));
    }
}
