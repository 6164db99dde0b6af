//! A frame's variables as rows of text, with the fields of opened tables under them. No metamethod is called.

use resplay_lua::{Context as Lua, Table, Value, number};
use serde::Serialize;

use crate::short_reply::clipped;

const LISTED_FIELDS: usize = 100;
const STRING_BYTES: usize = 200;
/// A table's summary takes no more fields once it is this long.
const SUMMARY_BYTES: usize = 60;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DebugVariable {
    #[cfg_attr(feature = "typescript", tsify(type = "'local' | 'upvalue' | 'global' | 'field' | 'more'"))]
    pub kind: &'static str,
    /// Names the row from one stop to the next.
    pub path: String,
    /// How many tables it is inside.
    pub level: u32,
    pub name: String,
    pub value: String,
    pub can_open: bool,
}

struct Rows<'a> {
    rows: Vec<DebugVariable>,
    opened: &'a [String],
}

pub fn list(lua: Lua, depth: u32, has_globals: bool, opened: &[String]) -> Vec<DebugVariable> {
    let mut rows = Rows { rows: Vec::new(), opened };
    let mut add = |kind, name: String, value| rows.add(lua, kind, format!("{kind} {name}"), 0, name, value);
    for variable in lua.variables(depth) {
        add(
            if variable.is_upvalue { "upvalue" } else { "local" },
            clipped(&variable.name, STRING_BYTES),
            variable.value,
        );
    }
    for name in ["KEYS", "ARGV"].into_iter().filter(|_| has_globals) {
        add("global", name.into(), lua.globals().field(lua, name));
    }
    rows.rows
}

impl Rows<'_> {
    /// Each level has to be opened by name, so a table that holds itself ends too.
    fn add<'gc>(
        &mut self,
        lua: Lua<'gc>,
        kind: &'static str,
        path: String,
        level: u32,
        name: String,
        value: Value<'gc>,
    ) {
        let (text, table) = match value {
            Value::Table(table) => (summary(lua, table), Some(table)),
            _ => (brief(value), None),
        };
        let table = table.filter(|table| table.metatable().is_some() || table.entries(lua).next().is_some());
        let can_open = table.is_some();
        self.rows.push(DebugVariable { kind, path: path.clone(), level, name, value: text, can_open });
        let Some(table) = table.filter(|_| self.opened.contains(&path)) else { return };
        for (index, (key, value)) in table.entries(lua).take(LISTED_FIELDS + 1).enumerate() {
            let (kind, name) = (if index < LISTED_FIELDS { "field" } else { "more" }, key_name(key));
            // Keys that are tables or functions all look alike.
            let step = if matches!(key, Value::String(_) | Value::Number(_)) {
                name.clone()
            } else {
                index.to_string()
            };
            let value = if index < LISTED_FIELDS { value } else { Value::Nil };
            self.add(lua, kind, format!("{path} {step}"), level + 1, name, value);
        }
        if let Some(metatable) = table.metatable() {
            self.add(
                lua,
                "field",
                format!("{path} ()"),
                level + 1,
                "(metatable)".into(),
                Value::Table(metatable),
            );
        }
    }
}

fn brief(value: Value) -> String {
    match value {
        Value::Boolean(boolean) => boolean.to_string(),
        Value::Number(value) => String::from_utf8_lossy(number::format(value).as_ref()).into(),
        Value::String(text) => format!("\"{}\"", clipped(&text, STRING_BYTES)),
        Value::Table(_) => "{…}".into(),
        Value::Null => "cjson.null".into(),
        _ => value.type_name().into(),
    }
}

/// As a table constructor would spell the key.
fn key_name(key: Value) -> String {
    match key {
        Value::String(name)
            if name.first().is_some_and(|first| !first.is_ascii_digit())
                && name
                    .iter()
                    .take(STRING_BYTES)
                    .all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_') =>
        {
            clipped(&name, STRING_BYTES)
        }
        _ => format!("[{}]", brief(key)),
    }
}

fn summary<'gc>(lua: Lua<'gc>, table: Table<'gc>) -> String {
    let mut text = String::from("{");
    for (place, (key, value)) in (1..).zip(table.entries(lua)) {
        text += if place > 1 { ", " } else { "" };
        if text.len() > SUMMARY_BYTES {
            text.push('…');
            break;
        }
        if key != Value::Number(f64::from(place)) {
            text += &(key_name(key) + " = ");
        }
        text += &brief(value);
    }
    text + "}"
}
