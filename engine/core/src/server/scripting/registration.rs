//! Running a library's top level, which may do little but call `redis.register_function`.

use resplay_lua::{Context as Lua, Handle, Status, Table, Value};

use super::api::{Api, Wish, loading_globals};
use super::library::{BAD_NAME, Function, is_valid_name};
use super::machine::Machine;
use super::run::own_line;
use super::{INSTRUCTIONS_PER_MILLISECOND, ScriptFlags, from_lua};
use crate::error::{Error, Result};
use crate::{Bytes, Dict};

/// Redis allows a library 500 ms to load.
const LOADING_FUEL: u64 = 500 * INSTRUCTIONS_PER_MILLISECOND;
const LOG_LINES_KEPT: usize = 1000;

pub struct Registration {
    pub functions: Result<Vec<(Function, Handle)>>,
    /// The line at fault, if the top level ran into an error.
    pub failed_line: Option<u32>,
    pub log: Vec<(u8, Bytes)>,
    pub fuel_used: u64,
}

impl Machine {
    pub fn register(&mut self, source: &[u8]) -> Registration {
        self.register_within(source, LOADING_FUEL)
    }

    pub fn register_within(&mut self, source: &[u8], fuel: u64) -> Registration {
        let (mut log, mut failed_line) = (Vec::new(), None);
        let chunk = match self.compile(source, "@user_function", "ERR Error compiling function: ") {
            Ok(chunk) => chunk,
            Err(error) => return Registration { functions: Err(error), failed_line, log, fuel_used: 0 },
        };
        self.vm.enter(|lua| {
            lua.use_globals(loading_globals(lua));
            lua.start(lua.fetch(&chunk), &[]);
        });
        let functions = match self.run_top_level(fuel, &mut log, &mut failed_line) {
            Err(error) => Err(Error::quoting("ERR Error registering functions: ", error.text(), "")),
            Ok(functions) if functions.is_empty() => Err(Error::new("ERR No functions registered")),
            Ok(functions) => Ok(functions.into_values().collect()),
        };
        self.vm.stop();
        self.vm.enter(|lua| lua.use_globals(lua.globals()));
        self.tidy();
        Registration { functions, failed_line, log, fuel_used: self.vm.fuel_used() }
    }

    /// `pcall` is out of a loading library's sight, so any error ends the load.
    fn run_top_level(
        &mut self,
        fuel: u64,
        log: &mut Vec<(u8, Bytes)>,
        failed_line: &mut Option<u32>,
    ) -> Result<Dict<Bytes, (Function, Handle)>> {
        let mut functions = Dict::default();
        loop {
            let fuel = fuel.checked_sub(self.vm.fuel_used()).filter(|&fuel| fuel > 0);
            match self.vm.run(fuel.ok_or(Error::new("ERR FUNCTION LOAD timeout"))?) {
                Status::OutOfFuel => {}
                Status::Finished => return Ok(functions),
                Status::Failed(location) => {
                    *failed_line = location.as_ref().and_then(own_line);
                    return Err(self
                        .vm
                        .enter(|lua| from_lua::error_text(lua, lua.values().pop().unwrap_or_default()))
                        .into());
                }
                Status::HostCall(id) if Api::numbered(id) == Api::RegisterFunction => {
                    *failed_line = self.vm.enter(|lua| own_line(&lua.location()));
                    let (function, handle) = self.vm.enter(register_function)?;
                    if functions.insert(function.name.clone(), (function, handle)).is_some() {
                        return Err(Error::new("ERR Function already exists in the library"));
                    }
                    *failed_line = None;
                }
                Status::HostCall(id) => {
                    if let Wish::Log { level, message } = self.vm.enter(|lua| Api::numbered(id).serve(lua))
                        && log.len() < LOG_LINES_KEPT
                    {
                        log.push((level, message));
                    }
                }
            }
        }
    }
}

fn refusal(before: &str, after: &str) -> Error {
    format!("ERR {before}redis.register_function{after}").into()
}

fn text<'gc>(lua: Lua<'gc>, value: Value<'gc>, role: &str) -> Result<Bytes> {
    lua.to_string(value).map(|text| text.as_bytes().into()).ok_or_else(|| refusal(role, " must be a string"))
}

fn callback<'gc>(lua: Lua<'gc>, value: Value<'gc>, role: &str) -> Result<Handle> {
    if let Value::Function(function) = value {
        Ok(lua.keep(function))
    } else {
        Err(refusal(role, " must be a function"))
    }
}

fn register_function(lua: Lua) -> Result<(Function, Handle)> {
    let (function, handle) = match lua.values()[..] {
        [Value::Table(named)] => named_arguments(lua, named)?,
        [_] => {
            let rule =
                " with a single argument is only applicable to Lua table (representing named arguments).";
            return Err(refusal("calling ", rule));
        }
        [name, code] => {
            let name = text(lua, name, "first argument to ")?;
            (
                Function { name, description: None, flags: ScriptFlags::empty() },
                callback(lua, code, "second argument to ")?,
            )
        }
        _ => return Err(refusal("wrong number of arguments to ", "")),
    };
    lua.charge(100 + function.name.len() + function.description.as_ref().map_or(0, |text| text.len()));
    lua.answer(&[]);
    if is_valid_name(&function.name) { Ok((function, handle)) } else { Err(BAD_NAME) }
}

fn named_arguments<'gc>(lua: Lua<'gc>, named: Table<'gc>) -> Result<(Function, Handle)> {
    let (mut name, mut description, mut handle, mut flags) = (None, None, None, ScriptFlags::empty());
    for (key, value) in named.entries(lua) {
        let key =
            lua.to_string(key).ok_or_else(|| refusal("named argument key given to ", " is not a string"))?;
        match (&key.to_ascii_lowercase()[..], value) {
            (b"function_name", _) => name = Some(text(lua, value, "function_name argument given to ")?),
            (b"description", _) => description = Some(text(lua, value, "description argument given to ")?),
            (b"callback", _) => handle = Some(callback(lua, value, "callback argument given to ")?),
            (b"flags", Value::Table(list)) => flags = read_flags(lua, list)?,
            (b"flags", _) => {
                return Err(refusal("flags argument to ", " must be a table representing function flags"));
            }
            _ => return Err(refusal("unknown argument given to ", "")),
        }
    }
    let name = name.ok_or_else(|| refusal("", " must get a function name argument"))?;
    Ok((
        Function { name, description, flags },
        handle.ok_or_else(|| refusal("", " must get a callback argument"))?,
    ))
}

fn read_flags<'gc>(lua: Lua<'gc>, list: Table<'gc>) -> Result<ScriptFlags> {
    let names = (1_usize..).map(|index| list.get(lua, index)).take_while(|name| !name.is_nil());
    let flags = names.map(|name| ScriptFlags::named(&lua.to_string(name)?.to_ascii_lowercase()));
    flags.collect::<Option<_>>().ok_or(Error::new("ERR unknown flag given"))
}
