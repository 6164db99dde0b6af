//! The `cmsgpack` library: MessagePack without its binary and extension types.

mod pack;
mod unpack;

use crate::{Context, IntoValue, Table, Value, native::Native};

const FUNCTIONS: [(&str, Native); 4] = [
    ("pack", pack::pack),
    ("unpack", unpack::unpack),
    ("unpack_one", unpack::unpack_one),
    ("unpack_limit", unpack::unpack_limit),
];

/// What scripts can read about the library that Redis embeds.
const LABELS: [(&str, &str); 4] = [
    ("_NAME", "cmsgpack"),
    ("_VERSION", "lua-cmsgpack 0.4.0"),
    ("_COPYRIGHT", "Copyright (C) 2012, Salvatore Sanfilippo"),
    ("_DESCRIPTION", "MessagePack C implementation for Lua"),
];

pub fn open(ctx: Context) -> Table {
    let functions = FUNCTIONS.map(|(name, native)| (name, Value::Function(ctx.function(native))));
    let labels = LABELS.map(|(name, text)| (name, text.into_value(ctx)));
    Table::from_fields(ctx, functions.into_iter().chain(labels))
}
