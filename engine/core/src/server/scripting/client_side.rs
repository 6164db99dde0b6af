//! A script's Lua with no server behind it, for a host that sends each `redis.call` as a client would.

use resplay_lua::{Context as Lua, Vm};

use super::Realm;
use super::api::{Api, Wish};
pub use super::from_lua::error_text;
use super::machine::Machine;
use crate::Bytes;

/// The numbers of `redis.call` and `redis.pcall`.
pub const CALLS: [u32; 2] = [0, 1];

/// It has the libraries and the `redis` table of EVAL, whose functions have numbers below 100.
pub fn new_vm() -> Vm {
    Machine::new(Realm::Scripts).vm
}

/// Answers the call that the VM waits on, unless it is a command. That comes back, with whether `pcall` made it.
pub fn serve(lua: Lua, function: u32) -> Option<(Vec<Bytes>, bool)> {
    match Api::numbered(function).serve(lua) {
        Wish::Command { argv, is_protected } => return Some((argv, is_protected)),
        Wish::SetProtocol(_) => lua.raise_message("redis.setresp works inside a script only"),
        Wish::Nothing | Wish::Log { .. } | Wish::SetTargets(_) => {}
    }
    None
}
