//! Lua 5.1 on piccolo.
//!
//! piccolo supplies the bytecode interpreter, closures, coroutines and the collector. This crate
//! supplies what makes the language 5.1: the compiler, tables, operators, errors and libraries.
//! A host starts at [`Vm`]; the author of a library function starts at the `native` module.

mod captured;
mod compiler;
mod context;
mod debug;
mod error;
mod host;
mod library;
mod meter;
mod native;
pub mod number;
mod runtime;
mod serials;
mod table;
mod value;
mod vm;

pub use captured::Captured;
pub use compiler::returns_nothing;
pub use context::Context;
pub use debug::{Goal, StackFrame, TRACER_PAUSE, Tracer, Variable};
pub use error::until_nul;
pub use host::Handle;
pub use library::{Carryover, FUEL_PER_MILLISECOND};
pub use meter::MEMORY_LIMIT;
pub use runtime::frames::Location;
pub use table::{Table, TableError};
pub use value::{Coroutine, Function, IntoValue, Str, Value};
pub use vm::{Status, Vm};
