//! What the client gets when a script returns or fails.

use resplay_lua::{Context as Lua, Location, Table, Value, number};

use crate::error::{Error, Result, until_nul};
use crate::limits;
use crate::protocol::{Protocol, Reply, check_size, write_bulk, write_header, write_line};

/// Redis walks a result on the Lua stack, where a list takes one of these, a set or a map's value three, and a
/// map's key four.
const STACK_SLOTS: usize = 7995;

/// The text of an error that the script did not catch.
pub fn error_text<'gc>(lua: Lua<'gc>, error: Value<'gc>) -> Vec<u8> {
    match error {
        Value::Table(table) => match lua.to_string(inherited(lua, table, "err")) {
            Some(text) => until_nul(&text).to_vec(),
            None => b"ERR unknown error".into(),
        },
        other => [b"ERR ", until_nul(&lua.describe(other))].concat(),
    }
}

/// An error object may get its text from its class. No Lua code can run any more, so only tables are followed.
fn inherited<'gc>(lua: Lua<'gc>, object: Table<'gc>, name: &str) -> Value<'gc> {
    let class = |table: &Table<'gc>| match table.metatable()?.field(lua, "__index") {
        Value::Table(class) => Some(class),
        _ => None,
    };
    let fields = std::iter::successors(Some(object), class).map(|table| table.field(lua, name));
    fields.take(100).find(|field| !field.is_nil()).unwrap_or_default()
}

/// Adds which script failed, and where.
pub fn located(text: &[u8], script: &[u8], Location { source, line }: &Location) -> Error {
    Error::multiline(
        [text, b" script: ", script, b", on ", until_nul(source), format!(":{line}.").as_bytes()].concat(),
    )
}

/// Tables may be cyclic, so this works without recursion, and writes the client's protocol directly.
pub fn reply<'gc>(lua: Lua<'gc>, result: Value<'gc>, script: Protocol, client: Protocol) -> Result<Reply> {
    if let Value::Number(number) = result {
        return Ok(Reply::Integer(number::to_integer(number)));
    }
    if let Value::Table(table) = result
        && let Value::String(text) = table.field(lua, "err")
    {
        return Err(until_nul(&text).to_vec().into());
    }
    let mut encoder = Encoder { lua, script, client, out: Vec::new(), open: Vec::new(), elements: 0 };
    encoder.write(result, 0)?;
    while let Some(Open { items, slots, is_map }) = encoder.open.last_mut() {
        let is_key = *is_map && items.len() % 2 == 0;
        match (items.next(), *slots + usize::from(is_key)) {
            (Some(item), slots) => encoder.write(item, slots)?,
            (None, _) => drop(encoder.open.pop()),
        }
    }
    Ok(Reply::Encoded(encoder.out))
}

struct Encoder<'gc> {
    lua: Lua<'gc>,
    script: Protocol,
    client: Protocol,
    out: Vec<u8>,
    open: Vec<Open<'gc>>,
    elements: usize,
}

/// A list, map or set whose header is written.
struct Open<'gc> {
    items: std::vec::IntoIter<Value<'gc>>,
    slots: usize,
    is_map: bool,
}

impl<'gc> Encoder<'gc> {
    fn write(&mut self, value: Value<'gc>, slots: usize) -> Result<()> {
        let simple = match value {
            _ if slots >= STACK_SLOTS => Error::new("ERR reached lua stack limit").into(),
            Value::Number(number) => Reply::Integer(number::to_integer(number)),
            Value::Boolean(yes) if self.script == Protocol::Resp3 && self.client == Protocol::Resp3 => {
                Reply::Encoded(if yes { b"#t\r\n" } else { b"#f\r\n" }.into())
            }
            Value::Boolean(yes) if yes || self.script == Protocol::Resp3 => yes.into(),
            Value::String(text) => {
                write_bulk(&mut self.out, &text);
                return check_size(&self.out);
            }
            Value::Table(table) => {
                self.write_table(table, slots)?;
                return check_size(&self.out);
            }
            _ => Reply::Nil,
        };
        simple.write(self.client, &mut self.out)
    }

    /// A field with a special name makes the table that kind of reply. Otherwise it is a list, up to its first nil.
    fn write_table(&mut self, table: Table<'gc>, slots: usize) -> Result<()> {
        let (lua, resp3) = (self.lua, self.client == Protocol::Resp3);
        let field = |name| table.field(lua, name);
        if let Value::String(text) = field("err") {
            write_line(&mut self.out, b'-', until_nul(&text));
        } else if let Value::String(text) = field("ok") {
            write_line(&mut self.out, b'+', until_nul(&text));
        } else if let Value::Number(number) = field("double") {
            Reply::Float(number).write(self.client, &mut self.out)?;
        } else if let Value::String(digits) = field("big_number") {
            let digits = crate::error::one_line(digits.to_vec());
            if resp3 { write_line(&mut self.out, b'(', &digits) } else { write_bulk(&mut self.out, &digits) }
        } else if let Value::Table(verbatim) = field("verbatim_string")
            && let [Value::String(format), Value::String(text)] =
                ["format", "string"].map(|name| verbatim.field(lua, name))
        {
            self.write_verbatim(until_nul(&format), &text);
        } else if let Value::Table(map) = field("map") {
            let items: Vec<_> = map.entries(lua).flat_map(<[Value; 2]>::from).collect();
            let header = if resp3 { (b'%', items.len() / 2) } else { (b'*', items.len()) };
            self.open(header, Open { items: items.into_iter(), slots: slots + 3, is_map: true })?;
        } else if let Value::Table(set) = field("set") {
            let items: Vec<_> = set.entries(lua).map(|(member, _)| member).collect();
            let header = (if resp3 { b'~' } else { b'*' }, items.len());
            self.open(header, Open { items: items.into_iter(), slots: slots + 3, is_map: false })?;
        } else {
            let items: Vec<_> =
                (1_usize..).map(|index| table.get(lua, index)).take_while(|item| !item.is_nil()).collect();
            self.open(
                (b'*', items.len()),
                Open { items: items.into_iter(), slots: slots + 1, is_map: false },
            )?;
        }
        Ok(())
    }

    fn write_verbatim(&mut self, format: &[u8], text: &[u8]) {
        let start = self.out.len();
        if self.client == Protocol::Resp3 {
            write_bulk(&mut self.out, &[&[format, b"   "].concat()[..3], b":", text].concat());
            self.out[start] = b'=';
        } else {
            write_bulk(&mut self.out, text);
        }
    }

    fn open(&mut self, (marker, count): (u8, usize), open: Open<'gc>) -> Result<()> {
        self.elements += open.items.len();
        if self.elements > limits::GENERATED_ELEMENTS {
            let limit = limits::GENERATED_ELEMENTS;
            return Err(format!("ERR the script's result exceeds Resplay's limit of {limit} elements").into());
        }
        write_header(&mut self.out, marker, count as i64);
        self.open.push(open);
        Ok(())
    }
}
