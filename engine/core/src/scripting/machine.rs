//! The Lua states, and the compiled code in them. They can be thrown away between scripts.

use resplay_lua::{Captured, Context as Lua, Handle, Vm};

use super::{Realm, api, flags};
use crate::error::{Error, Result};
use crate::{Bytes, Dict, Server, limits};

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Machines([Option<Machine>; 2]);

pub struct Machine {
    pub vm: Vm,
    /// By a script's SHA, or by a library's name.
    units: Dict<Bytes, Unit>,
    is_traced: bool,
}

struct Unit {
    /// A script's one chunk, or a library's functions in the order that it registered them.
    functions: Vec<Handle>,
    has_run: bool,
    /// The local variables that the functions could reach before any of them ran.
    captured: Option<Captured>,
}

fn captured_by(functions: &[Handle], vm: &mut Vm) -> Option<Captured> {
    vm.enter(|lua| lua.captured_by(functions.iter().map(|function| lua.fetch(function))))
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
        let Some(Machine { vm, units, .. }) = &mut self.0[Realm::Functions as usize] else { return true };
        units
            .values()
            .filter(|unit| unit.has_run)
            .all(|unit| unit.captured.is_some() && unit.captured == captured_by(&unit.functions, vm))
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
        Self { vm, units: Dict::default(), is_traced: false }
    }

    /// The script's chunk, compiled now if this machine has not seen it.
    pub fn script(&mut self, sha: &Bytes, source: &[u8]) -> Result<Handle> {
        if let Some(chunk) = self.function(sha, 0) {
            return Ok(chunk);
        }
        let chunk = self.compile(source, "@user_script", "ERR Error compiling script (new function): ")?;
        self.keep(sha, vec![chunk.clone()]);
        Ok(chunk)
    }

    pub fn compile(&mut self, source: &[u8], name: &str, if_wrong: &str) -> Result<Handle> {
        let chunk = self.vm.enter(|lua| {
            let compile = if self.is_traced { Lua::compile_traced } else { Lua::compile };
            compile(lua, flags::code(source), name.as_bytes()).map(|chunk| lua.keep(chunk))
        });
        chunk.map_err(|message| Error::quoting(if_wrong, &message, ""))
    }

    pub fn keep(&mut self, unit: &Bytes, functions: Vec<Handle>) {
        let captured = captured_by(&functions, &mut self.vm);
        self.units.insert(unit.clone(), Unit { functions, has_run: false, captured });
    }

    /// A function that is about to run.
    pub fn function(&mut self, unit: &Bytes, index: usize) -> Option<Handle> {
        let unit = self.units.get_mut(unit)?;
        unit.has_run = true;
        unit.functions.get(index).cloned()
    }

    pub fn forget(&mut self, unit: &Bytes) {
        self.units.swap_remove(unit);
    }
}

impl Server {
    /// Compiling cannot pause, so its size is limited. It is charged by size, whether or not a machine is warm.
    pub(super) fn charge_compiling(&mut self, source: &[u8]) -> Result<()> {
        if source.len() > limits::SCRIPT_BYTES {
            return Err(format!(
                "ERR the script exceeds Resplay's limit of {} MB",
                limits::SCRIPT_BYTES >> 20
            )
            .into());
        }
        self.state.fuel_used += 4 * source.len() as u64;
        Ok(())
    }

    /// Redis starts a new Lua state on a flush.
    pub(super) fn reset_realm(&mut self, realm: Realm) {
        self.machines.0[realm as usize] = None;
        self.state.sources.reset_carryover(realm);
    }
}
