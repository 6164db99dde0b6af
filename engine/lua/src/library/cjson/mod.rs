//! The `cjson` library.

mod decode;
mod encode;
mod settings;
mod tokens;

use std::cell::Cell;

use gc_arena::Gc;

use self::settings::Home;
pub use self::settings::Settings;
use crate::{
    Context, Table, Value,
    native::{Call, Outcome, Result},
};

/// A field of a metatable that makes its table a JSON array, even when it is empty.
const ARRAY_MARK: &str = "__is_cjson_array";

type Method = for<'gc, 'a, 'b> fn(&'a mut Call<'gc, 'b>, Home<'gc>) -> Outcome<'gc>;

const FUNCTIONS: &[(&str, Method)] = &[
    ("encode", encode::encode),
    ("decode", decode::decode),
    ("encode_sparse_array", settings::encode_sparse_array),
    ("encode_max_depth", |call, home| settings::count(call, home, |it| &mut it.encode_max_depth, i32::MAX)),
    ("decode_max_depth", |call, home| settings::count(call, home, |it| &mut it.decode_max_depth, i32::MAX)),
    ("decode_array_with_array_mt", |call, home| settings::switch(call, home, |it| &mut it.marks_arrays)),
    ("encode_number_precision", |call, home| settings::count(call, home, |it| &mut it.precision, 14)),
    ("encode_keep_buffer", |call, home| settings::switch(call, home, |it| &mut it.keeps_buffer)),
    ("encode_invalid_numbers", settings::encode_invalid_numbers),
    ("decode_invalid_numbers", |call, home| settings::switch(call, home, |it| &mut it.reads_invalid_numbers)),
    ("new", new),
];

pub fn open(ctx: Context) -> Table {
    instance(ctx, Home::Shared)
}

fn new<'gc>(call: &mut Call<'gc, '_>, _: Home<'gc>) -> Outcome<'gc> {
    call.ctx.charge(16 * FUNCTIONS.len());
    call.give(instance(call.ctx, Home::Own(Gc::new(call.ctx.mutation(), Cell::default()))))
}

fn instance<'gc>(ctx: Context<'gc>, home: Home<'gc>) -> Table<'gc> {
    let functions = FUNCTIONS.iter().map(|&(name, method)| {
        (name, Value::Function(ctx.closure(home, move |&home, call| method(call, home))))
    });
    let library = Table::from_fields(ctx, functions);
    library.define(ctx, "null", Value::Null);
    library.define(ctx, "_NAME", "cjson");
    library.define(ctx, "_VERSION", "2.1.0");
    library
}

fn expect_one_argument<'gc>(call: &Call<'gc, '_>) -> Result<'gc, ()> {
    if call.count() == 1 { Ok(()) } else { Err(call.bad_argument(1, "expected 1 argument")) }
}
