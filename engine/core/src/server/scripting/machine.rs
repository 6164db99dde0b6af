//! The Lua states, and the compiled code in them. They can be thrown away between scripts.

use resplay_lua::{Context as Lua, Handle, Vm};

use super::{Realm, api, flags, sha_of};
use crate::error::{Error, Result};
use crate::{Bytes, Dict, Server, limits, memory};

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Machines([Option<Machine>; 2]);

pub struct Machine {
    pub vm: Vm,
    /// By name. The chunks of scripts are in the VM's cache.
    libraries: Dict<Bytes, LoadedLibrary>,
    /// The libraries keep more than they may.
    is_full: bool,
    is_traced: bool,
}

struct LoadedLibrary {
    /// In the order that it registered them.
    functions: Vec<Handle>,
    has_run: bool,
    /// A digest of the local variables that the functions could reach before any of them ran.
    captured: Option<Bytes>,
}

fn captured_by(functions: &[Handle], vm: &mut Vm) -> Option<Bytes> {
    let captured = vm.enter(|lua| lua.captured_by(functions.iter().map(|function| lua.fetch(function))))?;
    Some(sha_of(&captured.0))
}

impl Machines {
    pub fn get(&mut self, realm: Realm) -> &mut Machine {
        self.0[realm as usize].get_or_insert_with(|| Machine::new(realm))
    }

    /// For the debugger. They can run one script or one library.
    pub fn traced() -> Self {
        Self(
            [Realm::Scripts, Realm::Functions]
                .map(|realm| Some(Machine { is_traced: true, ..Machine::new(realm) })),
        )
    }

    /// A library's name may stand for other code in another state. A script's SHA cannot.
    pub fn forget_libraries(&mut self) {
        self.0[Realm::Functions as usize] = None;
    }

    /// A function that has run may have changed its library's local variables, which its source does not show.
    pub fn can_be_rebuilt(&mut self) -> bool {
        let Some(Machine { vm, libraries, .. }) = &mut self.0[Realm::Functions as usize] else { return true };
        libraries.values().filter(|library| library.has_run).all(|library| {
            library.captured.is_some() && library.captured == captured_by(&library.functions, vm)
        })
    }
}

fn missing_global(name: Option<&[u8]>) -> Vec<u8> {
    match name {
        Some(name) => [b"Script attempted to access nonexistent global variable '", name, b"'"].concat(),
        None => b"Second argument to luaProtectedTableError must be a string or number".into(),
    }
}

impl Machine {
    pub(super) fn new(realm: Realm) -> Self {
        let mut vm = Vm::new(missing_global);
        vm.enter(|lua| api::install(lua, realm));
        if realm == Realm::Functions {
            vm.set_aside(limits::KEPT_LUA_BYTES);
        }
        Self { vm, libraries: Dict::default(), is_full: false, is_traced: false }
    }

    /// The script's chunk, compiled now if this machine does not have it.
    pub fn script(&mut self, sha: &Bytes, source: &[u8]) -> Result<Handle> {
        if let Some(chunk) = self.vm.cached(sha) {
            return Ok(chunk);
        }
        self.tidy();
        let chunk = self.compile(source, "@user_script", "ERR Error compiling script (new function): ")?;
        self.vm.cache(sha, chunk.clone());
        Ok(chunk)
    }

    pub fn compile(&mut self, source: &[u8], name: &str, if_wrong: &str) -> Result<Handle> {
        let chunk = self.vm.enter(|lua| {
            let compile = if self.is_traced { Lua::compile_traced } else { Lua::compile };
            compile(lua, flags::code(source), name.as_bytes()).map(|chunk| lua.keep(chunk))
        });
        chunk.map_err(|message| Error::quoting(if_wrong, &message, ""))
    }

    /// Called whenever what the machine keeps may have changed.
    pub fn tidy(&mut self) {
        self.is_full = !self.vm.shrink_to(limits::KEPT_LUA_BYTES);
    }

    pub fn check_room_for_libraries(&self) -> Result<()> {
        if self.is_full {
            let what = "the compiled code and local variables of libraries";
            return Err(memory::refusal(what, limits::KEPT_LUA_BYTES as u64));
        }
        Ok(())
    }

    pub fn keep(&mut self, library: &Bytes, functions: Vec<Handle>) {
        let captured = captured_by(&functions, &mut self.vm);
        self.libraries.insert(library.clone(), LoadedLibrary { functions, has_run: false, captured });
    }

    /// A function that is about to run.
    pub fn function(&mut self, library: &Bytes, index: usize) -> Option<Handle> {
        let library = self.libraries.get_mut(library)?;
        library.has_run = true;
        library.functions.get(index).cloned()
    }

    pub fn forget(&mut self, library: &Bytes) {
        self.libraries.swap_remove(library);
    }

    pub fn forget_all(&mut self) {
        self.libraries.clear();
    }
}

impl Server {
    /// Compiling cannot pause, so its size is limited. It is charged by size, whether or not a machine is warm.
    pub(super) fn charge_compiling(&mut self, source: &[u8]) -> Result<()> {
        check_source_size(source)?;
        self.state.fuel_used += 4 * source.len() as u64;
        Ok(())
    }

    /// Redis starts a new Lua state on a flush.
    pub(super) fn reset_realm(&mut self, realm: Realm) {
        self.machines.0[realm as usize] = None;
        self.state.sources.reset_carryover(realm);
    }
}

pub(super) fn check_source_size(source: &[u8]) -> Result<()> {
    if source.len() > limits::SCRIPT_BYTES {
        return Err(
            format!("ERR the script exceeds Resplay's limit of {} MB", limits::SCRIPT_BYTES >> 20).into()
        );
    }
    Ok(())
}
