//! The standard libraries, as Redis exposes them. `native` explains how to write a function.

mod base;
mod bit;
mod casts;
mod cjson;
mod cmsgpack;
mod collector;
mod coroutine;
mod load;
mod math;
mod numerals;
mod os;
mod pieces;
mod protected;
mod random;
mod repeats;
mod string;
mod structs;
mod survey;
mod table;

pub use self::base::{next, next_item};
pub use self::os::FUEL_PER_MILLISECOND;
use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Context, Table, Value, native::Result};

/// What one script leaves the next. The host can copy it out and put it back, through
/// [`Context::carryover`], so that a VM holds nothing that cannot be rebuilt.
#[derive(Clone, Debug, Default, PartialEq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Carryover {
    collector: collector::Settings,
    /// In Redis this belongs to the process, so a host with several VMs passes it between them.
    pub random: random::Generator,
    cjson: cjson::Settings,
}

type Opener = for<'gc> fn(Context<'gc>) -> Table<'gc>;

/// Each library's global name, and the function that builds its table. The name goes in the list below too.
const LIBRARIES: &[(&str, Opener)] = &[
    ("coroutine", coroutine::open),
    ("table", table::open),
    ("string", string::open),
    ("math", math::open),
    ("os", os::open),
    ("cjson", cjson::open),
    ("struct", structs::open),
    ("cmsgpack", cmsgpack::open),
    ("bit", bit::open),
];

/// The order in which Redis sets its globals, which decides that of `pairs(_G)`. The names that it
/// refuses to set count too, since each takes a node.
const GLOBALS_IN_ORDER: &str = "_G assert collectgarbage dofile error gcinfo getfenv getmetatable loadfile load \
    loadstring next pcall print rawequal rawget rawset select setfenv setmetatable tonumber tostring type unpack \
    xpcall _VERSION ipairs pairs newproxy coroutine table string math debug os cjson struct cmsgpack bit";

/// Builds the table of globals. The caller freezes it, and the libraries with it.
pub fn open(ctx: Context) -> Table {
    let (values, globals) = (base::open(ctx), Table::new(ctx));
    values.define(ctx, "_G", globals);
    for &(name, open) in LIBRARIES {
        let library = open(ctx);
        values.define(ctx, name, library);
        if name == "string" {
            ctx.set_string_methods(library);
        }
    }
    // Redis loads `debug` for its own error handler, and then removes it.
    values.define(ctx, "debug", true);
    for name in GLOBALS_IN_ORDER.split(' ') {
        globals.define(ctx, name, values.field(ctx, name));
    }
    globals.define(ctx, "debug", Value::Nil);
    globals
}

/// A string whose length a script chooses, and which so counts against the memory limit.
fn new_string<'gc>(ctx: Context<'gc>, bytes: &[u8]) -> Result<'gc, Value<'gc>> {
    ctx.reserve(bytes.len())?;
    Ok(Value::String(ctx.string(bytes)))
}
