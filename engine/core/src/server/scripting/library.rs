//! Function libraries: their names and sources, and the rules for adding one.

use std::rc::Rc;

use borsh::{BorshDeserialize, BorshSerialize};
use resplay_lua::Handle;

use super::flags::shebang;
use super::machine::check_source_size;
use super::{Machines, Realm, ScriptFlags, sha_of};
use crate::error::{Error, Result};
use crate::server::ControlContext;
use crate::shared::SharedDict;
use crate::{Bytes, limits, memory};

pub const BAD_NAME: Error = Error::new(
    "ERR Library names can only contain letters, numbers, or underscores(_) and must be at least one character long",
);

pub fn is_valid_name(name: &[u8]) -> bool {
    !name.is_empty() && name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Library {
    pub name: Bytes,
    pub source: Bytes,
    pub sha: Bytes,
    pub functions: Vec<Function>,
}

impl Library {
    fn size(&self) -> u64 {
        let texts =
            self.functions.iter().flat_map(|function| function.description.iter().chain([&function.name]));
        texts.chain([&self.name, &self.source]).map(memory::entry_size).sum()
    }
}

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Function {
    pub name: Bytes,
    pub description: Option<Bytes>,
    pub flags: ScriptFlags,
}

/// A change is made to a clone, which takes the place of the server's set only if all goes well.
#[derive(Clone, Debug, Default)]
pub struct Libraries {
    by_name: SharedDict<Rc<Library>>,
    /// Each function's library and its place there. Calls ignore letter case, so the names are in lower case.
    functions: SharedDict<(Rc<Library>, usize)>,
    size: u64,
}

impl Libraries {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Library> + DoubleEndedIterator {
        self.by_name.iter().map(|(_, library)| library.as_ref())
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn function(&self, name: &[u8]) -> Option<(Rc<Library>, usize)> {
        self.functions.get(&name.to_ascii_lowercase()).cloned()
    }

    fn remove(&mut self, name: &Bytes) -> bool {
        let Some(library) = self.by_name.shift_remove(name) else { return false };
        for function in &library.functions {
            self.functions.swap_remove(&function.name.to_ascii_lowercase());
        }
        self.size -= library.size();
        true
    }

    /// Adds one from a snapshot. It runs on `machines` only to name its functions.
    pub(crate) fn add_source(&mut self, source: &Bytes, machines: &mut Machines) -> Result<()> {
        let name = library_name(source)?;
        if self.by_name.get(&name).is_some() {
            return Err(Error::quoting("ERR Library '", &name, "' already exists"));
        }
        check_source_size(source)?;
        let registered = machines.get(Realm::Functions).register(source).functions?;
        let functions = registered.into_iter().map(|(function, _)| function).collect();
        self.add(Library { name, source: source.clone(), sha: sha_of(source), functions })
    }

    pub(crate) fn add(&mut self, library: Library) -> Result<()> {
        if let Some(taken) = library.functions.iter().find(|function| self.function(&function.name).is_some())
        {
            return Err(Error::quoting("ERR Function ", &taken.name, " already exists"));
        }
        if self.size + library.size() > limits::LIBRARY_BYTES {
            return Err(memory::refusal("libraries", limits::LIBRARY_BYTES));
        }
        self.size += library.size();
        let library = Rc::new(library);
        // Of two names that differ only in case, the first is the one that is called.
        for (index, function) in library.functions.iter().enumerate().rev() {
            self.functions.insert(&function.name.to_ascii_lowercase().into(), (Rc::clone(&library), index));
        }
        self.by_name.insert(&library.name, Rc::clone(&library));
        Ok(())
    }
}

/// Reads `#!lua name=…`.
pub(super) fn library_name(source: &[u8]) -> Result<Bytes> {
    if !source.starts_with(b"#!") {
        return Err(Error::new("ERR Missing library metadata"));
    }
    let (engine, options) = shebang(source, "ERR Invalid library metadata", "ERR Invalid library metadata")?;
    let mut name = None;
    for option in options {
        let value = option.split_at_checked(5).filter(|(key, _)| key.eq_ignore_ascii_case(b"name="));
        let (_, value) =
            value.ok_or_else(|| Error::quoting("ERR Invalid metadata value given: ", &option, ""))?;
        if name.replace(Bytes::from(value)).is_some() {
            return Err(Error::new("ERR Invalid metadata value, name argument was given multiple times"));
        }
    }
    let name = name.ok_or(Error::new("ERR Library name was not given"))?;
    if !is_valid_name(&name) {
        return Err(BAD_NAME);
    }
    if !engine.is("lua") {
        return Err(Error::quoting("ERR Engine '", &engine, "' not found"));
    }
    Ok(name)
}

impl ControlContext<'_> {
    /// Adds all of the libraries to `base` and makes that the server's set, or changes nothing. Returns their names.
    /// `if_taken` words the refusal of a name that is in use; without it, the new library replaces the old.
    pub fn load_libraries(
        &mut self,
        mut base: Libraries,
        sources: &[Bytes],
        if_taken: Option<fn(&Bytes) -> Error>,
    ) -> Result<Vec<Bytes>> {
        let names = sources.iter().map(|source| library_name(source)).collect::<Result<Vec<_>>>()?;
        for name in &names {
            if let (true, Some(refuse)) = (base.remove(name), if_taken) {
                return Err(refuse(name));
            }
        }
        let keeps_none = base.by_name.is_empty();
        self.server.machines.get(Realm::Functions).check_room_for_libraries()?;
        let compiled =
            names.iter().zip(sources).map(|(name, source)| self.add_library(&mut base, name, source));
        let compiled = compiled.collect::<Result<Vec<_>>>();
        let compiled = compiled.inspect_err(|_| self.server.machines.get(Realm::Functions).tidy())?;
        if keeps_none {
            self.server.machines.get(Realm::Functions).forget_all();
        }
        for (name, handles) in names.iter().zip(compiled) {
            self.server.machines.get(Realm::Functions).keep(name, handles);
            let client = self.client_id();
            self.emit(|| crate::Event::LibraryLoaded { client, name: name.clone() });
        }
        self.set_libraries(base);
        Ok(names)
    }

    /// Returns the code of its functions.
    fn add_library(
        &mut self,
        libraries: &mut Libraries,
        name: &Bytes,
        source: &Bytes,
    ) -> Result<Vec<Handle>> {
        self.server.charge_compiling(source)?;
        let registration = self.server.machines.get(Realm::Functions).register(source);
        self.server.state.fuel_used += registration.fuel_used;
        let client = self.client_id();
        for (level, message) in registration.log {
            self.emit(|| crate::Event::ScriptLogged { client, level, message });
        }
        let (functions, handles) = registration.functions?.into_iter().unzip();
        self.server.machines.get(Realm::Functions).check_room_for_libraries()?;
        libraries.add(Library {
            name: name.clone(),
            source: source.clone(),
            sha: sha_of(source),
            functions,
        })?;
        Ok(handles)
    }

    /// The code of a library's function. A machine that has not seen the library loads it again.
    pub fn function_code(&mut self, library: &Library, index: usize) -> Result<Handle> {
        let machine = self.server.machines.get(Realm::Functions);
        machine.check_room_for_libraries()?;
        if machine.function(&library.name, index).is_none() {
            let functions = machine.register(&library.source).functions?;
            machine.keep(&library.name, functions.into_iter().map(|(_, handle)| handle).collect());
        }
        machine.function(&library.name, index).ok_or(Error::new("ERR Function not found"))
    }

    pub fn delete_library(&mut self, name: &Bytes) -> Result<()> {
        let mut libraries = Libraries::clone(&self.server.state.sources.libraries);
        if !libraries.remove(name) {
            return Err(Error::new("ERR Library not found"));
        }
        self.server.machines.get(Realm::Functions).forget(name);
        self.set_libraries(libraries);
        Ok(())
    }

    pub fn flush_libraries(&mut self) {
        self.set_libraries(Libraries::default());
        self.server.reset_realm(Realm::Functions);
    }

    fn set_libraries(&mut self, libraries: Libraries) {
        self.server.state.sources.libraries = Rc::new(libraries);
        self.server.state.disk.unsaved_changes += 1;
        self.server.machines.get(Realm::Functions).tidy();
    }
}
