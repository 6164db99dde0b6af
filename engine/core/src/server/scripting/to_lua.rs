//! What a script gets back from `redis.call`.

use resplay_lua::{Context as Lua, IntoValue, MEMORY_LIMIT, Table, TableError, Value};

use super::Realm;
use crate::Bytes;
use crate::error::until_nul;
use crate::number::format_float;
use crate::protocol::{Protocol, Reply};

/// Marks an error that INFO has already counted.
pub const COUNTED: &str = "ignore_error_stats_update";

type Converted<'gc> = Result<Value<'gc>, TableError>;

pub fn one_field<'gc>(lua: Lua<'gc>, name: &str, value: impl IntoValue<'gc>) -> Value<'gc> {
    Value::Table(Table::from_fields(lua, [(name, value.into_value(lua))]))
}

/// `{err = text}`. A text of one word has no code, and gets ERR.
pub fn error_table<'gc>(lua: Lua<'gc>, text: &[u8]) -> Table<'gc> {
    let text = until_nul(text);
    let (code, mut message) = match text.iter().position(|&byte| byte == b' ') {
        Some(space) => (&text[..space], &text[space + 1..]),
        None => (&b"ERR"[..], text),
    };
    while let [b'\r' | b'\n', rest @ ..] | [rest @ .., b'\r' | b'\n'] = message {
        message = rest;
    }
    Table::from_fields(lua, [("err", [code, message].join(&b' ')[..].into_value(lua))])
}

/// The keys or the other arguments, which a script finds in the global `name` and a function as a parameter.
pub fn input<'gc>(lua: Lua<'gc>, realm: Realm, name: &str, words: &[Bytes]) -> Converted<'gc> {
    // A script has nowhere to keep a table, so the next can have the same one. A library has its local variables.
    let table = match (realm, lua.globals().field(lua, name)) {
        (Realm::Functions, _) => Table::new(lua),
        (Realm::Scripts, Value::Table(table)) => table,
        (Realm::Scripts, _) => {
            let table = Table::new(lua);
            lua.set_global(name, table);
            table
        }
    };
    table.renew_as_list(lua, words)?;
    Ok(Value::Table(table))
}

/// `protocol` is the script's own, which `redis.setresp` chooses. The client's plays no part.
pub fn reply<'gc>(lua: Lua<'gc>, reply: &Reply, protocol: Protocol) -> Converted<'gc> {
    Converter { lua, resp3: protocol == Protocol::Resp3, room: MEMORY_LIMIT }.convert(reply)
}

struct Converter<'gc> {
    lua: Lua<'gc>,
    resp3: bool,
    /// A reply may repeat one shared value many times, and Lua needs a copy of each.
    room: usize,
}

impl<'gc> Converter<'gc> {
    fn convert(&mut self, reply: &Reply) -> Converted<'gc> {
        let (lua, resp3) = (self.lua, self.resp3);
        Ok(match reply {
            Reply::Status(text) => one_field(lua, "ok", &**text),
            Reply::Error(error) => {
                let table = error_table(lua, error.text());
                table.set(lua, COUNTED, true)?;
                Value::Table(table)
            }
            Reply::Integer(number) => number.into_value(lua),
            Reply::Verbatim(text) if resp3 => {
                let fields = [("string", self.string(text)?), ("format", "txt".into_value(lua))];
                one_field(lua, "verbatim_string", Table::from_fields(lua, fields))
            }
            Reply::Decimal(digits) if resp3 => one_field(lua, "double", crate::number::parse_float(digits)),
            Reply::Bulk(bytes) | Reply::Verbatim(bytes) | Reply::Decimal(bytes) => self.string(bytes)?,
            Reply::Float(number) if resp3 => one_field(lua, "double", *number),
            Reply::Float(number) => format_float(*number).as_str().into_value(lua),
            Reply::Nil | Reply::NilArray if !resp3 => Value::Boolean(false),
            Reply::Nil | Reply::NilArray | Reply::Sequence(_) | Reply::Encoded(_) => Value::Nil,
            Reply::Set(members) if resp3 => {
                let set = Table::new(lua);
                for member in members {
                    set.set(lua, self.convert(member)?, true)?;
                }
                one_field(lua, "set", set)
            }
            Reply::Array(items) | Reply::Set(items) | Reply::Push(items) => {
                self.list(items, Self::convert)?
            }
            Reply::Map(pairs) | Reply::Groups(pairs) if resp3 => {
                let map = Table::new(lua);
                for (key, value) in pairs {
                    map.set(lua, self.convert(key)?, self.convert(value)?)?;
                }
                one_field(lua, "map", map)
            }
            Reply::Map(pairs) | Reply::Pairs(pairs) if !resp3 => {
                self.list(pairs.iter().flat_map(|(first, second)| [first, second]), Self::convert)?
            }
            Reply::Map(pairs) | Reply::Pairs(pairs) | Reply::Groups(pairs) => {
                self.list(pairs, |this, (first, second)| this.list([first, second], Self::convert))?
            }
        })
    }

    fn string(&mut self, bytes: &[u8]) -> Converted<'gc> {
        self.room = self.room.checked_sub(bytes.len() + 32).ok_or(TableError::OutOfMemory)?;
        Ok(bytes.into_value(self.lua))
    }

    fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut convert: impl FnMut(&mut Self, T) -> Converted<'gc>,
    ) -> Converted<'gc> {
        let items = items.into_iter();
        let table = Table::with_capacity(self.lua, items.size_hint().0, 0)?;
        for (index, item) in items.enumerate() {
            table.set(self.lua, index + 1, convert(self, item)?)?;
        }
        Ok(Value::Table(table))
    }
}
