//! Scripts and functions: Redis's side of Lua.
//!
//! A Lua heap cannot be cloned. So all that lasts (sources, flags, what one script leaves the next) is in
//! [`Sources`], which is part of the server's state, and [`Machines`] only holds what can be rebuilt from it.

mod api;
mod budget;
mod cache;
pub mod client_side;
mod flags;
mod from_lua;
mod inspect;
mod library;
mod machine;
mod registration;
mod run;
mod to_lua;

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_lua::Carryover;

pub use budget::INSTRUCTIONS_PER_MILLISECOND;
pub use cache::{ScriptCache, sha_of};
pub use flags::ScriptFlags;
pub use inspect::{SourceFacts, SourceFault};
pub use library::{Libraries, Library};
pub use machine::Machines;
pub use run::{Invocation, Script};

/// EVAL's scripts and FCALL's functions live in separate Lua states, and are killed by separate commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Realm {
    Scripts,
    Functions,
}

#[derive(Clone, Debug, Default, BorshSerialize, BorshDeserialize)]
pub struct Sources {
    pub cache: Rc<ScriptCache>,
    pub libraries: Rc<Libraries>,
    carryover: [Carryover; 2],
}

impl Sources {
    /// What stays until a client removes it.
    pub fn size(&self) -> u64 {
        self.cache.loaded_bytes() + self.libraries.size()
    }

    /// The state of `math.random`.
    pub fn generator(&self) -> impl std::hash::Hash {
        self.carryover[0].random
    }

    /// The two realms share one random generator, and nothing else.
    fn carry_over(&mut self, realm: Realm, left: Carryover) {
        self.carryover.iter_mut().for_each(|carryover| carryover.random.clone_from(&left.random));
        self.carryover[realm as usize] = left;
    }

    fn reset_carryover(&mut self, realm: Realm) {
        let old = std::mem::take(&mut self.carryover[realm as usize]);
        self.carryover[realm as usize].random = old.random;
    }
}

/// Without the libraries.
impl std::hash::Hash for Sources {
    fn hash<H: std::hash::Hasher>(&self, out: &mut H) {
        (&self.cache, &self.carryover).hash(out);
    }
}
