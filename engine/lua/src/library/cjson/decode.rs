//! `cjson.decode`.

use gc_arena::Collect;

use super::{
    ARRAY_MARK,
    settings::{Home, Settings},
    tokens::{Token, Tokens},
};
use crate::{
    Context, Table, Value,
    native::{Call, Error, Flow, MAX_VALUES, Outcome, Result, Task},
};

pub fn decode<'gc>(call: &mut Call<'gc, '_>, home: Home<'gc>) -> Outcome<'gc> {
    super::expect_one_argument(call)?;
    let (text, settings) = (call.string(1)?, home.settings(call.ctx));
    if matches!(*text, [0, _, ..] | [_, 0, ..]) {
        return Err(Error::message("JSON parser does not support UTF-16 or UTF-32"));
    }
    let tokens = Tokens::new(text, settings.reads_invalid_numbers);
    call.start(Decoding { settings, tokens, open: Vec::new(), expected: Expected::FirstValue })
}

#[derive(Collect)]
#[collect(no_drop)]
struct Decoding<'gc> {
    #[collect(require_static)]
    settings: Settings,
    tokens: Tokens<'gc>,
    open: Vec<Container<'gc>>,
    expected: Expected<'gc>,
}

#[derive(Clone, Copy, Collect)]
#[collect(no_drop)]
enum Expected<'gc> {
    FirstValue,
    Value,
    FirstKey,
    Key,
    Colon,
    AfterItem,
    AfterField,
    End(Value<'gc>),
}

impl Expected<'_> {
    fn name(self) -> &'static str {
        match self {
            Expected::FirstValue | Expected::Value => "value",
            Expected::FirstKey | Expected::Key => "object key string",
            Expected::Colon => "colon",
            Expected::AfterItem => "comma or array end",
            Expected::AfterField => "comma or object end",
            Expected::End(_) => "the end",
        }
    }
}

#[derive(Collect)]
#[collect(no_drop)]
struct Container<'gc> {
    table: Table<'gc>,
    /// Where the next value goes: a number in an array, a string in an object.
    key: Value<'gc>,
    /// How many values Redis has on Lua's stack inside it, which limits nesting whatever the settings.
    held: usize,
}

impl<'gc> Task<'gc> for Decoding<'gc> {
    fn resume(&mut self, call: &mut Call<'gc, '_>) -> Outcome<'gc> {
        let ctx = call.ctx;
        while !call.should_pause() {
            let Some(token) = self.tokens.step(ctx)? else { continue };
            self.expected = match (self.expected, token, self.open.last_mut()) {
                (Expected::End(value), Token::End, _) => return call.give(value),
                (Expected::FirstValue | Expected::Value, Token::Scalar(value), _) => {
                    self.store(ctx, value)?
                }
                (Expected::FirstValue | Expected::Value, Token::Punctuation(b'['), _) => {
                    self.open_array(ctx)?
                }
                (Expected::FirstValue | Expected::Value, Token::Punctuation(b'{'), _) => {
                    self.descend(ctx, Value::Nil, 2)?;
                    Expected::FirstKey
                }
                (Expected::FirstKey | Expected::Key, Token::Scalar(key @ Value::String(_)), Some(object)) => {
                    object.key = key;
                    Expected::Colon
                }
                (Expected::Colon, Token::Punctuation(b':'), _) => Expected::Value,
                (Expected::AfterItem, Token::Punctuation(b','), _) => Expected::Value,
                (Expected::AfterField, Token::Punctuation(b','), _) => Expected::Key,
                (Expected::FirstValue | Expected::AfterItem, Token::Punctuation(b']'), Some(container))
                | (Expected::FirstKey | Expected::AfterField, Token::Punctuation(b'}'), Some(container)) => {
                    let finished = Value::Table(container.table);
                    self.open.pop();
                    self.store(ctx, finished)?
                }
                (expected, found, _) => {
                    let (expected, found, character) =
                        (expected.name(), found.name(), self.tokens.character());
                    let message = format!("Expected {expected} but found {found} at character {character}");
                    return Err(Error::message(message));
                }
            };
        }
        Ok(Flow::Pause)
    }
}

impl<'gc> Decoding<'gc> {
    fn store(&mut self, ctx: Context<'gc>, value: Value<'gc>) -> Result<'gc, Expected<'gc>> {
        let Some(container) = self.open.last_mut() else { return Ok(Expected::End(value)) };
        container.table.set(ctx, container.key, value)?;
        let Value::Number(index) = &mut container.key else { return Ok(Expected::AfterField) };
        *index += 1.0;
        Ok(Expected::AfterItem)
    }

    fn open_array(&mut self, ctx: Context<'gc>) -> Result<'gc, Expected<'gc>> {
        let (table, held) = self.descend(ctx, Value::Number(1.0), 1)?;
        if self.settings.marks_arrays {
            if held + 2 > MAX_VALUES {
                return Err(Error::message("max lua stack reached"));
            }
            let metatable = Table::from_fields(ctx, [(ARRAY_MARK, Value::Boolean(true))]);
            metatable.make_read_only();
            table.set_metatable(ctx, Some(metatable))?;
        }
        Ok(Expected::FirstValue)
    }

    fn descend(
        &mut self,
        ctx: Context<'gc>,
        key: Value<'gc>,
        holds: usize,
    ) -> Result<'gc, (Table<'gc>, usize)> {
        let (level, held) = (self.open.len() + 1, self.open.last().map_or(1, |outer| outer.held) + holds);
        if level > self.settings.decode_max_depth as usize || held >= MAX_VALUES {
            let character = self.tokens.character();
            let message = format!("Found too many nested data structures ({level}) at character {character}");
            return Err(Error::message(message));
        }
        let table = Table::new(ctx);
        self.open.push(Container { table, key, held });
        Ok((table, held))
    }
}
